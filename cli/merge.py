"""Merge taggers' outputs. The result is the first input, with only the decided values changed."""

from argparse import ArgumentParser, Namespace

from .arguments import add_output, add_reading, add_tagset, reading_options
from .guard import note


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "inputs", nargs="+", metavar="INPUT", help="each tagger's file, or one file with all their columns"
    )
    parser.add_argument("--rules", required=True, help="a tree, an IF/THEN file or a compiled module")
    add_tagset(parser)
    add_output(parser)
    parser.add_argument(
        "--strict", action="store_true", help="refuse inputs whose words differ, rather than realign"
    )
    add_reading(parser)


def run(args: Namespace) -> None:
    from ..compiler.load import load_rules
    from ..runtime.merge import merge
    from ..runtime.output import protect

    protect([args.tagset], args.output)
    program = load_rules(args.rules, args.tagset, every_rule=False)
    note(
        merge(
            args.inputs,
            program,
            args.output,
            options=reading_options(args),
            mode="strict" if args.strict else "realign",
        )
    )
