"""Edit rules in a browser, and see their effect as you type. It prints its address, and runs until Ctrl-C."""

from argparse import ArgumentParser, Namespace

from ..arguments import add_answers, natural
from ..review import INPUTS, add_review, review_options


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help=INPUTS)
    parser.add_argument("--rules", required=True, help="the tree or IF/THEN file to edit")
    add_answers(parser, "score by them, and save new answers here")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    parser.add_argument("--port", type=natural, metavar="N", help="default: the same for each rule file")
    add_review(parser, output=None)


def run(args: Namespace) -> None:
    from ...editors.workbench.command import workbench

    settings = {name: getattr(args, name) for name in ("answers", "port", "no_browser")}
    workbench(args.inputs, args.rules, **settings, **review_options(args))
