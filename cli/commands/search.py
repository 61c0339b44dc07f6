"""Find the tokens of which a condition holds, and print each in its sentence, or count them."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ..arguments import add_jobs, natural
from ..review import RULES, add_review, review_options, say_notes

if TYPE_CHECKING:
    from ...review.search.hits import Search


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "inputs", nargs="+", metavar="INPUT", help="one corpus, or each tagger's file or folder"
    )
    parser.add_argument(
        "--where", required=True, metavar="CONDITION", help="as in a rule; Case_gold reads the gold analysis"
    )
    parser.add_argument("--rules", help=f"{RULES}, to run first (default: take the first input's values)")
    parser.add_argument("--count", action="store_true", help="print the number of hits alone")
    parser.add_argument(
        "--by", action="append", default=[], metavar="FEATURE", help="count by this feature; may be repeated"
    )
    parser.add_argument("--limit", type=natural, metavar="N", help="at most N hits, or N groups")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--tsv", action="store_true", help="print a table for a spreadsheet")
    form.add_argument("--json", action="store_true", help="print JSON")
    add_jobs(parser)
    add_review(parser)


def run(args: Namespace) -> int:
    from ...review.search.hits import search
    from ...runtime.errors import UsageError
    from ...runtime.output import open_output

    if args.count and args.limit and not args.by:
        raise UsageError("--count counts every hit, so it takes no --limit")
    # One core finds the first few hits soonest.
    jobs = 1 if args.limit and not args.by else args.jobs
    found = search(args.inputs, args.where, by=args.by, rules=args.rules, jobs=jobs, **review_options(args))
    found.texts.protect(args.output)
    with open_output(args.output) as file:
        file.writelines(piece.encode(errors="backslashreplace") for piece in _text(found, args))
    return say_notes(found.texts)


def _text(found: "Search", args: Namespace) -> Iterable[str]:
    from ...review.search import text

    if args.by:
        write = text.groups_as_tsv if args.tsv else text.groups_as_json if args.json else text.groups_as_table
        return write(args.by, found.groups()[: args.limit])
    if args.count:
        return [f"{found.count()}\n"]
    listing = text.hits_as_json if args.json else text.hits_as_tsv if args.tsv else text.concordance
    return listing(found, args.limit)
