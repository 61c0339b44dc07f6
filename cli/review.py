"""What the commands that review rules share: their arguments, and the way they end."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ..review.wording import printable
from .arguments import add_output, add_reading, add_tagset, reading_options
from .exits import note

if TYPE_CHECKING:
    from ..review.inputs import Inputs

INPUTS = "a TG3-style file, or each tagger's file or folder"
RULES = "a tree, an IF/THEN file or a compiled module"


def add_review(parser: ArgumentParser, output: str | None = "FILE") -> None:
    add_tagset(parser)
    parser.add_argument("--gold", metavar="FILE", help="the file or folder with the correct tags")
    parser.add_argument("--strict", action="store_true", help="refuse differing words, rather than realign")
    if output:
        add_output(parser, output)
    add_reading(parser)


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def review_options(args: Namespace) -> dict[str, Any]:
    """What `add_review` added, as the keywords of a command's function."""
    return {"gold": args.gold, "tagset": args.tagset, "strict": args.strict, "options": reading_options(args)}


def finish(args: Namespace, texts: "Inputs | None", lines: Sequence[str], data: object) -> int:
    """Write the lines, or the data where JSON was asked for. Returns the exit status."""
    from ..runtime.output import open_output

    assert texts
    texts.protect(args.output)
    text = json.dumps(data, ensure_ascii=False, indent=2) if args.json else "\n".join(map(printable, lines))
    with open_output(args.output) as file:
        file.write(f"{text}\n".encode(errors="backslashreplace"))
    return say_notes(texts)


def say_notes(texts: "Inputs") -> int:
    """Say what the figures leave out. Returns the exit status, which is 1 where a file was skipped."""
    for line in texts.notes():
        note(f"note: {printable(line)}")
    return int(bool(texts.skipped))
