"""Print a tree or a rule file as IF/THEN rules, or as a 2009 tree."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from .arguments import add_output

if TYPE_CHECKING:
    from ..runtime.errors import Pathname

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


def convert_rules(
    rules: "Pathname", output: "Pathname | None" = None, *, simplify: bool = False, to: str = "rules"
) -> None:
    """Write a file's rules as IF/THEN text, or with `to="tree"` as a tree."""
    from ..compiler import passes
    from ..compiler.errors import find_misnamed
    from ..compiler.prune import prune
    from ..compiler.tables import named_tables
    from ..compiler.to_tree import format_tree
    from ..grammar.diagnostics import RuleError
    from ..grammar.parser import read
    from ..grammar.printer import format_rules
    from ..runtime.errors import InputError
    from ..runtime.output import protect, write_text

    if to not in _FORMS:
        raise InputError(f'there is no form "{to}"; it can be {" or ".join(_FORMS)}')
    file = read(rules)
    protect([rules, *named_tables(file)], output)
    # Both rewrites spell sets out, so a misspelt name would vanish without a word.
    if (simplify or to == "tree") and not file.is_tree:
        errors = [problem for problem in find_misnamed(file, None) if problem.code in ("E013", "E014")]
        if errors:
            raise RuleError(errors, file.path, file.source)
    if simplify:
        # Short rules expand to a far larger tree than they came from, so a tree that stays one is pruned.
        file = prune(file) if file.is_tree and to == "tree" else passes.simplify(file)
    write_text(output, format_tree(file) if to == "tree" else format_rules(file))


def run(args: Namespace) -> None:
    convert_rules(args.rules, args.output, simplify=args.simplify, to=args.to)
