"""Print a tree or a rule file as IF/THEN rules, or as a 2009 tree."""

from argparse import ArgumentParser, Namespace
from os import PathLike

from .arguments import add_output


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("rules", metavar="RULES", help="a tree or an IF/THEN file")
    parser.add_argument(
        "--simplify",
        action="store_true",
        help="print fewer, shorter rules that decide the same on every input",
    )
    parser.add_argument(
        "--to", choices=("rules", "tree"), default="rules", help="the form to print (default: rules)"
    )
    add_output(parser)


def convert(path: str | PathLike[str], *, simplify: bool = False, to: str = "rules") -> str:
    """A file's rules as IF/THEN text, or with `to="tree"` as a tree."""
    from ..compiler import passes
    from ..compiler.errors import find_misnamed
    from ..compiler.prune import prune
    from ..compiler.to_tree import format_tree
    from ..grammar.diagnostics import RuleError
    from ..grammar.parser import read
    from ..grammar.printer import format_rules

    rules = read(path)
    # Both rewrites spell sets out, so a misspelt name would vanish without a word.
    if (simplify or to == "tree") and not rules.is_tree:
        errors = [problem for problem in find_misnamed(rules, None) if problem.code in ("E013", "E014")]
        if errors:
            raise RuleError(errors, rules.path, rules.source)
    if simplify:
        # Short rules expand to a far larger tree than they came from, so a tree that stays one is pruned.
        rules = prune(rules) if rules.is_tree and to == "tree" else passes.simplify(rules)
    return format_tree(rules) if to == "tree" else format_rules(rules)


def run(args: Namespace) -> None:
    from ..runtime.output import protect, write_text

    protect([args.rules], args.output)
    write_text(args.output, convert(args.rules, simplify=args.simplify, to=args.to))
