"""Read rules in either form.

The parser promises that every line is either in the AST or in a diagnostic. Whether the features
and values exist is left to the compiler's checks.
"""

import re
from os import PathLike

from .diagnostics import Diagnostic, RuleError
from .includes import expand
from .nodes import Comment, RuleFile, Span, Terms
from .reading import plain_lines
from .reading import read_source as read_source
from .syntax import STATEMENT_KEYWORDS
from .tree_parser import parse_tree

_FIRST_LINE = re.compile(r"^[^\S\n]*([^#\s].*)", re.M)
_KEYWORD = re.compile(rf"({STATEMENT_KEYWORDS})\b(?!\s*=)", re.I)
_NODE = re.compile(r"^[^\S\n]*[^#\s].*=>", re.M)
_FORMS = "name a file of IF/THEN rules, or a 2009 tree"


def read(path: str | PathLike[str]) -> RuleFile:
    """Parse a tree or an IF/THEN file. Raises `RuleError` with every syntax error."""
    return parse(read_source(path), str(path))


def parse(source: str, path: str = "<rules>") -> RuleFile:
    rules, problems = parse_leniently(source, path)
    if problems:
        raise RuleError(problems, path, rules.source)
    return rules


def parse_condition(source: str, path: str = "<condition>") -> Terms:
    """What may stand between IF and THEN. Raises `RuleError` on a syntax error."""
    from .rule_parser import parse_terms

    terms, problems = parse_terms(source)
    if problems:
        raise RuleError(problems, path, source)
    return terms


def _other_kind(source: str, first_line: str) -> str | None:
    """What a file is that was named in place of the rules."""
    if source.startswith("# metatag module"):
        return "a compiled module"
    if first_line.startswith("<"):
        return "XML"
    return "a corpus or a tag table" if "\t" in first_line and not _KEYWORD.match(first_line) else None


def parse_leniently(source: str, path: str = "<rules>") -> tuple[RuleFile, list[Diagnostic]]:
    """The statements that could be read, and a diagnostic for each that could not."""
    rules, problems = parse_alone(source, path)
    rules, more = expand(rules, parse_alone)
    return rules, sorted(problems + more, key=lambda problem: problem.span)


def parse_alone(source: str, path: str) -> tuple[RuleFile, list[Diagnostic]]:
    """As `parse_leniently`, but the files that this one names are not read."""
    source = plain_lines(source)
    first = _FIRST_LINE.search(source)
    is_tree = bool(first and not _KEYWORD.match(first[1]) and _NODE.search(source))
    if first and not is_tree and (kind := _other_kind(source, first[1])):
        problem = Diagnostic(
            "E002", Span(1, 1, 1, 1), f"the file holds no rules: it looks like {kind}", _FORMS
        )
        return RuleFile((), path, source), [problem]
    if is_tree:
        statements, problems = parse_tree(source)
    else:
        # A tree does not wait for this to load.
        from .rule_parser import parse_rules

        statements, problems = parse_rules(source)
    if not problems and all(isinstance(statement, Comment) for statement in statements):
        hint = "write at least one, such as: ELSE Tagger = Tagger1"
        problems = [Diagnostic("E002", Span(1, 1, 1, 1), "the file holds no rules", hint)]
    return RuleFile(tuple(statements), path, source, is_tree), sorted(problems, key=lambda p: p.span)
