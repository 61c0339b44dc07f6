"""Write one HTML page, which works offline, on what each rule does to a corpus."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from .review import INPUTS, add_review, review_options, say_notes

if TYPE_CHECKING:
    from ..learning.profile import Profile
    from ..learning.texts import Paths, Reading
    from ..runtime.errors import Pathname


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="*", metavar="INPUT", help=f"{INPUTS} (default: show only the rules)")
    parser.add_argument("--rules", required=True, help="a tree or an IF/THEN file")
    add_review(parser, "PAGE.html")


def report(
    inputs: "Paths",
    rules: "Pathname",
    output: "Pathname | None" = None,
    *,
    gold: "Pathname | None" = None,
    tagset: "Pathname | None" = None,
    strict: bool = False,
    options: "Reading | None" = None,
) -> "Profile":
    """Write the page, and return how each rule fared. With no inputs, the page shows only the rules."""
    from ..learning.rulebook import Rulebook
    from ..learning.texts import Texts
    from .report_page import write_report

    book = Rulebook(rules, tagset)
    return write_report(book, Texts(inputs, gold, options, strict=strict, rules=book.files), output)


def run(args: Namespace) -> int:
    found = report(args.inputs, args.rules, args.output, **review_options(args))
    return say_notes(found.texts) if found.texts else 0
