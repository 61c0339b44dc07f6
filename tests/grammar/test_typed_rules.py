"""Rules and trees as people save or type them decide as the clean file does."""

from unicodedata import normalize

import pytest
from merging import SECOND

from metatag import convert_rules, format_file
from metatag.compiler.build import compile_rules
from metatag.compiler.checks.check import check_file, check_source
from metatag.compiler.load import load_rules
from metatag.grammar.formatter import format_source
from metatag.grammar.parser import parse
from metatag.runtime.merge.files import merge

TABLE = "Sž Samostalnik Število=množina\nSe Samostalnik Število=ednina\n"
RULES = f"""\
{"".join(f"TAG {row}" for row in TABLE.splitlines(True))}
SET Časi = {{čas, "že"}}

IF Word IN Časi AND
   Število_1 = množina
THEN Tagger = Tagger1 (91.2 % of 1340)

IF Suffix2 = ša THEN Tagger = Tagger1

IF Lemma_1 = žoga AND Tag_1 = Sž THEN Tagger = Tagger1

ELSE Tagger = Tagger2

IF Lower = še AND Tag = Se THEN Score += -1.25
"""
TREE = """\
Število_1 = množina => Tagger2 (0.500)
\tWord = čas => Tagger1 (0.875)
\tSuffix2 = ša => Tagger1 (1.000)
\tLemma_1 = žoga => Tagger1 (1.000)
Število_1 = 0 => Tagger2 (0.500)
"""
WORDS = [("čas", "x"), ("hiša", "x"), ("žogo", "žoga"), ("še", "x"), ("cas", "x")]
SAVED = {
    "clean": lambda text: text,
    "byte-order mark": lambda text: "\ufeff" + text,
    "joined files": lambda text: "\ufeff# first\n\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "trailing blanks": lambda text: text.replace("\n", " \t\n"),
    "empty lines": lambda text: "\n" + text.replace("\n", "\n \n"),
    "no last line end": str.rstrip,
    "decomposed": lambda text: normalize("NFD", text),
    "no-break spaces": lambda text: text.replace(" ", "\xa0").replace("\t", "\xa0" * 4),
    "decimal commas": lambda text: text.replace(".", ","),
    "minus sign": lambda text: text.replace("-", "−"),
    "dash": lambda text: text.replace("-", "–"),
    "tight": lambda text: text.replace(" = ", "=").replace(" += ", "+=").replace(" => ", "=>"),
}


def winners(write, rules, words, tagset=None, form="NFC"):
    """For each word, whose tag the rules take."""
    typed = [[normalize(form, text) for text in each] for each in words]
    pair = [
        write(
            f"{name}.tsv",
            "word\ttag\tlemma\n" + "".join(f"{word}\t{tag}\t{lemma}\n" for word, lemma in typed),
        )
        for name, tag in (("prvi", "Sž"), ("drugi", "Se"))
    ]
    merge(pair, load_rules(rules, tagset), output := write("merged.tsv", ""))
    return [1 + (line.split("\t")[1] == "Se") for line in output.read_text("utf-8").splitlines()[1:]]


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_a_saved_file_decides_as_the_clean_one(save, form, write):
    rules, tree = write("a.rules", save(RULES)), write("tree.txt", save(TREE))
    assert winners(write, rules, WORDS, form=form) == [1, 1, 1, 1, 2]
    assert winners(write, tree, WORDS, write("a.tbl", TABLE), form) == [1, 1, 1, 2, 2]
    for path, clean in ((rules, RULES), (tree, TREE)):
        assert not check_file(path).diagnostics
        format_file(path)
        assert path.read_text("utf-8").removeprefix("# first\n").split() == clean.replace('"', "").split()


def test_curly_quotes_are_named_and_mended(write):
    rules = write("a.rules", RULES.replace('"že"', "“že”"))
    assert [(found.code, found.fix) for found in check_file(rules).diagnostics] == [("E007", '"že"')]
    format_file(rules)
    assert parse(rules.read_text("utf-8")) == parse(RULES)


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_spaces_and_accents_in_the_path(form, write, run, tmp_path):
    folder, table = normalize(form, "moja pravila č"), normalize(form, "oznake ž.tbl")
    write(f"{folder}/{table}", TABLE)
    rules = write(
        f"{folder}/moja š.rules", f'TAGSET "{table}"\nIF Število_1 = množina THEN Tagger = Tagger1\n{SECOND}'
    )
    run("fmt", rules)
    run("compile", rules, "-o", module := tmp_path / folder / "moj modul č.py")
    assert winners(write, rules, WORDS[:1]) == winners(write, module, WORDS[:1]) == [1]


@pytest.mark.parametrize("encoding", ["cp1250", "utf-16", "utf-16-le"])
@pytest.mark.parametrize(
    "text", [RULES, TREE, "# ž\nELSE Tagger = Tagger1\n"], ids=["rules", "tree", "comment"]
)
def test_another_encoding_is_refused_with_the_remedy(text, encoding, write):
    [found] = check_file(write("a.rules", text.encode(encoding))).diagnostics
    assert (found.code, found.message, found.hint) == (
        "E001",
        "this is not UTF-8 text",
        "save the file as UTF-8",
    )


@pytest.mark.parametrize(
    ("word", "typed"),
    [
        *((word, word) for word in ("NA", "0", "None", "nan", "1.0", "007", "2009-01-02", "and", "a+")),
        *(
            (word, f'"{word}"')
            for word in ("#", "10 000", "10\xa0000", "=", "=>", "@x", "{", "'", "”", "a#b")
        ),
        ('"', r'"\""'),
        ("\\", r'"\\"'),
    ],
)
def test_a_word_stays_a_word(word, typed, write, tmp_path):
    rules = write("a.rules", f"IF Word = {typed} THEN Tagger = Tagger1\nELSE Tagger = Tagger2\n")
    written = [rules, tmp_path / "printed.rules", tmp_path / "short.rules", tmp_path / "a.py"]
    convert_rules(rules, written[1])
    convert_rules(rules, written[2], simplify=True)
    compile_rules(rules, written[3])
    written.append(write("formatted.rules", format_source(rules.read_text("utf-8"))))
    if word.split() == [word]:
        convert_rules(rules, tree := tmp_path / "tree.txt", to="tree")
        written += [tree, write("formatted.txt", format_source(tree.read_text("utf-8")))]
    for path in written:
        assert winners(write, path, [("x", "x"), (word, "x"), ("10", "x")]) == [2, 1, 2], path.name


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("<?xml version='1.0'?>\n<TEI/>", "XML"),
        ("# text = a\n1\ta\ta\tX\n", "a corpus or a tag table"),
        ('# metatag module, format 1\n"""Rules."""\nif x:\n    pass\n', "a compiled module"),
    ],
)
def test_another_kind_of_file_is_named(text, kind):
    [found] = check_source(text).diagnostics
    assert (found.code, found.message) == ("E002", f"the file holds no rules: it looks like {kind}")
