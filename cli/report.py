"""Write one HTML page, which works offline, on what each rule does to a corpus."""

from argparse import ArgumentParser, Namespace

from .review import INPUTS, add_review, open_texts, say_notes


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="*", metavar="INPUT", help=f"{INPUTS} (default: show only the rules)")
    parser.add_argument("--rules", required=True, help="a tree or an IF/THEN file")
    add_review(parser, "PAGE.html")


def run(args: Namespace) -> int:
    from ..learning.rulebook import Rulebook
    from .report_page import write_report

    rules = Rulebook(args.rules, args.tagset)
    texts = open_texts(args, rules)
    write_report(rules, texts if args.inputs else None, args.output)
    return say_notes(texts)
