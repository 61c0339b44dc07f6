"""Merge the bundled Slovene example, and show a few decisions with their rules."""

from argparse import ArgumentParser, Namespace
from os import PathLike
from pathlib import Path

#: The files that `-o` copies.
FILES = (
    "tagger1.xml",
    "tagger2.xml",
    "gold.xml",
    "tagset.tbl",
    "slovene.rules",
    "majority.rules",
    "decision-tree.txt",
    "corpus.tg3",
    "labelled.tsv",
    "alignments.txt",
)
#: Words that show a rule on a preposition, a rule on agreement, and the default.
_SHOWN = ("kuhinji", "volje", "sestri")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--output", metavar="FOLDER", help="copy the example and its merged file here")


def run(args: Namespace) -> None:
    print(demo(args.output))


def demo(output: str | PathLike[str] | None = None) -> str:
    """Merge the example, and return an account of it. Only a folder given as `output` is written to."""
    from contextlib import chdir
    from tempfile import TemporaryDirectory

    from ..learning.explain import explain
    from ..learning.rulebook import Rulebook
    from ..learning.score import evaluate
    from ..learning.texts import Texts
    from ..runtime.merge import merge
    from .eval import format_totals
    from .explain import format_explanation

    example = Path(__file__).resolve().parent.parent / "examples"
    inputs = ["tagger1.xml", "tagger2.xml"]
    with TemporaryDirectory() as scratch, chdir(example):
        merged = Path(scratch, "merged.xml")
        rules, texts = Rulebook("slovene.rules"), Texts(inputs, "gold.xml")
        lines = [f"$ metatag merge {' '.join(inputs)} --rules slovene.rules -o merged.xml"]
        lines.append(str(merge(inputs, rules.program, merged)))
        files = {path.name: path.read_bytes() for path in [*map(Path, FILES), merged]}
        for word in _SHOWN:
            for explanation in explain(texts, rules, word=word):
                lines += ["", *format_explanation(explanation, rules)]
        lines += ["", "Against the example's gold tags, which are model-labelled:"]
        lines += format_totals(evaluate(texts, rules.program))
    if output:
        _copy({Path(output, name): content for name, content in files.items()})
        review = f"metatag report {' '.join(inputs)} --gold gold.xml --rules slovene.rules -o report.html"
        return "\n".join(
            [*lines, "", f"The example and merged.xml are in {output}. There, try:", f"  {review}"]
        )
    return "\n".join([*lines, "", "To get these files and try your own rules: metatag demo -o FOLDER"])


def _copy(contents: dict[Path, bytes]) -> None:
    """Write the files, unless that would replace one that has been edited."""
    from ..runtime.errors import InputError
    from ..runtime.output import open_output

    for path, content in contents.items():
        if path.exists() and path.read_bytes() != content:
            raise InputError(
                f"{path}: this differs from the example's file, and is kept; name another folder"
            )
    for path, content in contents.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        with open_output(path) as file:
            file.write(content)
