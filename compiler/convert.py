"""Rewrite a rule file: in the one layout, in its other form, or with fewer rules."""

from ..grammar.diagnostics import RuleError
from ..grammar.formatter import format_source
from ..grammar.parser import read, read_source
from ..grammar.printer import format_rules
from ..runtime.errors import InputError, Pathname
from ..runtime.output import protect, write_text
from . import passes
from .checks.names import find_misnamed
from .passes.prune import prune
from .tagsets import named_files
from .targets.tree import format_tree

_FORMS = ("rules", "tree")


def convert_rules(
    rules: Pathname, output: Pathname | None = None, *, simplify: bool = False, to: str = "rules"
) -> None:
    """Write a file's rules as IF/THEN text, or with `to="tree"` as a tree."""
    if to not in _FORMS:
        raise InputError(f'there is no form "{to}"; it can be {" or ".join(_FORMS)}')
    file = read(rules)
    protect([rules, *named_files(file)], output)
    # Both rewrites spell sets out, so a misspelt name would vanish without a word.
    if (simplify or to == "tree") and not file.is_tree:
        errors = [
            problem for problem in find_misnamed(file, None) if problem.code in ("E013", "E014", "E022")
        ]
        if errors:
            raise RuleError(errors, file.path, file.source)
    if simplify:
        # Short rules expand to a far larger tree than they came from, so a tree that stays one is pruned.
        file = prune(file) if file.is_tree and to == "tree" else passes.simplify(file)
    write_text(output, format_tree(file) if to == "tree" else format_rules(file))


def format_file(rules: Pathname, *, check: bool = False) -> bool:
    """Format a file, or with `check` leave it. Returns whether it needed formatting.

    "-" is read from standard input and written to standard output.
    """
    source = read_source(rules)
    text = format_source(source, str(rules))
    is_standard = str(rules) == "-"
    if (is_standard or text != source) and not check:
        write_text(None if is_standard else rules, text)
    return text != source
