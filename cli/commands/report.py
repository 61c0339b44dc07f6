"""Write one HTML page, which works offline, on what each rule does to a corpus."""

from argparse import ArgumentParser, Namespace

from ..arguments import add_jobs
from ..review import INPUTS, add_review, review_options, say_notes


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="*", metavar="INPUT", help=f"{INPUTS} (default: show only the rules)")
    parser.add_argument("--rules", required=True, help="a tree or an IF/THEN file")
    add_jobs(parser)
    add_review(parser, "PAGE.html")


def run(args: Namespace) -> int:
    from ...review.report.page import report

    found = report(args.inputs, args.rules, args.output, jobs=args.jobs, **review_options(args))
    return say_notes(found.texts) if found.texts else 0
