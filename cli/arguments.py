"""Arguments that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..runtime.formats.reader import Options

_READING = {
    "tag_attr": (
        "NAME",
        "the XPOS attribute (msd, msd/XPOS, ana/mte:), or the only layers to read: xpos, upos, feats, ud",
    ),
    "lemma_attr": ("NAME", "the attribute with the lemma (default: lemma)"),
    "columns": ("NAMES", "a column file's columns, as in word,lemma,tag or word,-,tag1,tag2"),
    "encoding": ("NAME", "a column file's encoding (default: utf-8)"),
    "token_element": ("NAMES", "the XML elements that are tokens, as in token,punct"),
    "word_attr": ("NAME", "the attribute with the word (default: the element's text)"),
}


def add_output(parser: ArgumentParser, metavar: str = "FILE") -> None:
    text = "where to write (default: standard output)"
    parser.add_argument("-o", "--output", type=_output, metavar=metavar, help=text)


def _output(name: str) -> str | None:
    if not name:
        raise ArgumentTypeError("the name is empty")
    return None if name == "-" else name


def natural(text: str) -> int:
    """An argument's type: a whole number from 1."""
    if not text.replace(",", "").isdecimal() or not int(text.replace(",", "")):
        raise ArgumentTypeError(f"{text!r} is not a whole number from 1")
    return int(text.replace(",", ""))


def add_jobs(parser: ArgumentParser) -> None:
    parser.add_argument("--jobs", type=natural, metavar="N", help="how many cores to use (default: all)")


def add_tagset(parser: ArgumentParser, required: bool = False) -> None:
    parser.add_argument("--tagset", metavar="TABLE", required=required, help="the tag table")


def add_answers(parser: ArgumentParser, use: str) -> None:
    parser.add_argument("--answers", metavar="FILE", help=f"the answered questions of `metatag ask`: {use}")


def add_reading(parser: ArgumentParser) -> None:
    group = parser.add_argument_group(
        "reading", "Give an option once for all inputs, or once for each, with auto for the default."
    )
    for name, (metavar, text) in _READING.items():
        group.add_argument(f"--{name.replace('_', '-')}", action="append", metavar=metavar, help=text)
    group.add_argument(
        "--names", metavar="NAMES", help="what to call the taggers, in their order: spacy,udpipe"
    )


def reading_options(args: Namespace) -> "list[Options]":
    from ..runtime.errors import UsageError
    from ..runtime.formats.reader import Options

    given: list[list[Any]] = [
        [None if value == "auto" else value for value in getattr(args, name) or [None]] for name in _READING
    ]
    size = max(map(len, given))
    if any(len(values) not in (1, size) for values in given):
        raise UsageError("give each option once, or once for each input")
    rows = ([values[index % len(values)] for values in given] for index in range(size))
    return [Options(**dict(zip(_READING, row)), names=args.names) for row in rows]
