"""Print a tree or a rule file as IF/THEN rules, or as a 2009 tree."""

from argparse import ArgumentParser, Namespace

from ..arguments import add_output

_FORMS = ("rules", "tree")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("rules", metavar="RULES", help="a tree or an IF/THEN file")
    parser.add_argument(
        "--simplify",
        action="store_true",
        help="print fewer, shorter rules that decide the same on every input",
    )
    parser.add_argument("--to", choices=_FORMS, default="rules", help="the form to print (default: rules)")
    add_output(parser)


def run(args: Namespace) -> None:
    from ...compiler.convert import convert_rules

    convert_rules(args.rules, args.output, simplify=args.simplify, to=args.to)
