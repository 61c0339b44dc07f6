"""Merge the bundled Slovene example, and show a few decisions with their rules."""

from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from ..runtime.errors import InputError, Pathname
from ..runtime.merge.files import merge
from ..runtime.output import open_output
from .explain import explanations
from .inputs import Inputs
from .rule_source import RuleSource
from .score import score_program
from .score_text import format_totals
from .text import format_explanation

#: The files that `-o` copies.
FILES = (
    "tagger1.xml",
    "tagger2.xml",
    "gold.xml",
    "tagset.tbl",
    "slovene.rules",
    "majority.rules",
    "decision-tree.txt",
    "answered.tsv",
    "corpus.tg3",
    "labelled.tsv",
    "alignments.txt",
)


#: Words that show a rule on a preposition, a rule on agreement, and the default.
_SHOWN = ("kuhinji", "volje", "sestri")


def demo(output: Pathname | None = None) -> str:
    """Merge the example, and return an account of it. Only a folder given as `output` is written to."""

    example = Path(__file__).resolve().parents[1] / "examples"
    inputs = ["tagger1.xml", "tagger2.xml"]
    with TemporaryDirectory() as scratch, chdir(example):
        merged = Path(scratch, "merged.xml")
        rules, texts = RuleSource("slovene.rules"), Inputs(inputs, "gold.xml")
        lines = [f"$ metatag merge {' '.join(inputs)} --rules slovene.rules -o merged.xml"]
        lines.append(str(merge(inputs, rules.program, merged)))
        files = {path.name: path.read_bytes() for path in [*map(Path, FILES), merged]}
        for word in _SHOWN:
            for explanation in explanations(texts, rules, word=word):
                lines += ["", *format_explanation(explanation, rules)]
        lines += ["", "Against the example's gold tags, which are model-labelled:"]
        lines += format_totals(score_program(texts, rules.program))
    if output:
        _copy({Path(output, name): content for name, content in files.items()})
        arguments = f"{' '.join(inputs)} --gold gold.xml --rules slovene.rules"
        lines += [
            "",
            f"The example and merged.xml are in {output}. There, try:",
            f"  metatag report {arguments} -o report.html",
            "Or edit its rules in a browser, which needs pip install '.[workbench]' in metatag's checkout:",
            f"  metatag workbench {arguments} --answers answers.tsv",
        ]
        return "\n".join(lines)
    return "\n".join(
        [*lines, "", "To get these files, and try your own rules in the workbench: metatag demo -o FOLDER"]
    )


def _copy(contents: dict[Path, bytes]) -> None:
    """Write the files, unless that would replace one that has been edited."""
    for path, content in contents.items():
        if path.exists() and path.read_bytes() != content:
            raise InputError(
                f"{path}: this differs from the example's file, and is kept; name another folder"
            )
    for path, content in contents.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        with open_output(path) as file:
            file.write(content)
