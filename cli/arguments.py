"""Arguments that several commands share."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..runtime.formats.reader import Options

_READING = {
    "tag_attr": (
        "NAME",
        "the attribute with the tag (msd, msd/XPOS, ana/mte:), or one of xpos, upos, feats, ud",
    ),
    "lemma_attr": ("NAME", "the attribute with the lemma (default: lemma)"),
    "columns": ("NAMES", "a column file's columns, as in word,lemma,tag or word,-,tag1,tag2"),
    "encoding": ("NAME", "a column file's encoding (default: utf-8)"),
}


def add_output(parser: ArgumentParser, metavar: str = "FILE") -> None:
    parser.add_argument("-o", "--output", metavar=metavar, help="where to write (default: standard output)")


def add_tagset(parser: ArgumentParser, required: bool = False) -> None:
    parser.add_argument("--tagset", metavar="TABLE", required=required, help="the tag table")


def add_reading(parser: ArgumentParser) -> None:
    group = parser.add_argument_group(
        "reading", "Give an option once for all inputs, or once for each, with auto for the default."
    )
    for name, (metavar, text) in _READING.items():
        group.add_argument(f"--{name.replace('_', '-')}", action="append", metavar=metavar, help=text)


def reading_options(args: Namespace) -> "list[Options]":
    from ..runtime.errors import InputError
    from ..runtime.formats.reader import Options

    given = [
        [None if value == "auto" else value for value in getattr(args, name) or [None]] for name in _READING
    ]
    size = max(map(len, given))
    if any(len(values) not in (1, size) for values in given):
        raise InputError("give each option once, or once for each input")
    rows = ([values[index % len(values)] for values in given] for index in range(size))
    return [Options(tag, lemma, columns, encoding) for tag, lemma, columns, encoding in rows]
