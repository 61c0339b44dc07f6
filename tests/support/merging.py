"""Small inputs and a short way to merge them."""

from metatag.compiler.build import to_program
from metatag.grammar.parser import parse
from metatag.runtime.merge.files import merge
from metatag.runtime.tags.tagset import TagTable

SECOND = "ELSE Tagger = Tagger2"
TABLE = """\
Ncmsn Noun Case=nominative Number=singular
Ncmsa Noun Case=accusative Number=singular
Ncmsl Noun Case=locative Number=singular
Sl Preposition Case=locative Number=0
Sa Preposition Case=accusative Number=0
Q Particle Case=0 Number=0
"""


def tei(*tokens, doctype=""):
    """A document from word/tag or word/tag/lemma, lone marks, and markup as it is."""
    lines = []
    for token in tokens:
        word, tag, lemma, *_ = [*token.split("/"), "", ""]
        if token.startswith("<"):
            lines.append(token)
        else:
            lines.append(f'<w lemma="{lemma or word}" msd="{tag}">{word}</w>' if tag else f"<c>{word}</c>")
    body = "\n".join(lines)
    return f'{doctype}<TEI xmlns="http://www.tei-c.org/ns/1.0"><s>\n{body}\n</s></TEI>\n'


def merged(folder, inputs, rules=SECOND, table=None, **settings):
    """The output and the summary for some contents, given by file name, or in a list as XML."""
    if not isinstance(inputs, dict):
        inputs = {f"{name}.xml": content for name, content in zip("abcde", inputs)}
    for name, content in inputs.items():
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    program = to_program(parse(rules), table and TagTable(table.split("\n"), "table.tbl"))
    summary = merge([folder / name for name in inputs], program, folder / "out", **settings)
    output = (folder / "out").read_bytes()
    return output if isinstance(next(iter(inputs.values())), bytes) else output.decode(), summary
