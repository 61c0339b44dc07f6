"""Compile a tree or a rule file to a Python module that runs without metatag."""

from argparse import ArgumentParser, Namespace

from ..arguments import add_output, add_tagset


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("rules", metavar="RULES", help="a tree or an IF/THEN file")
    add_tagset(parser)
    add_output(parser, "MODULE.py")


def run(args: Namespace) -> None:
    from ...compiler.build import compile_rules

    compile_rules(args.rules, args.output, tagset=args.tagset)
