"""Edit rules in a browser, and see their effect as you type. It prints its address, and runs until Ctrl-C."""

from argparse import ArgumentParser, Namespace

from ..arguments import add_answers, add_reading, add_tagset, natural, reading_options
from ..review import INPUTS


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help=INPUTS)
    parser.add_argument("--rules", required=True, help="the tree or IF/THEN file to edit")
    add_tagset(parser)
    parser.add_argument("--gold", metavar="FILE", help="the file or folder with the correct tags")
    add_answers(parser, "score by them, and save new answers here")
    parser.add_argument("--strict", action="store_true", help="refuse differing words, rather than realign")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    parser.add_argument("--port", type=natural, metavar="N", help="default: the same for each rule file")
    add_reading(parser)


def run(args: Namespace) -> None:
    from ...editors.workbench.command import workbench

    workbench(
        args.inputs,
        args.rules,
        gold=args.gold,
        answers=args.answers,
        tagset=args.tagset,
        strict=args.strict,
        options=reading_options(args),
        port=args.port,
        no_browser=args.no_browser,
    )
