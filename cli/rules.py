"""Print a tree or a rule file as IF/THEN rules, or as a 2009 tree."""

from argparse import ArgumentParser, Namespace

from .arguments import add_output


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("rules", metavar="RULES", help="a tree or an IF/THEN file")
    parser.add_argument(
        "--to", choices=("rules", "tree"), default="rules", help="the form to print (default: rules)"
    )
    add_output(parser)


def run(args: Namespace) -> None:
    from ..compiler.to_tree import format_tree
    from ..grammar.parser import read
    from ..grammar.printer import format_rules
    from ..runtime.output import protect, write_text

    protect([args.rules], args.output)
    rules = read(args.rules)
    write_text(args.output, format_tree(rules) if args.to == "tree" else format_rules(rules))
