"""Parse the indented 2009 tree into rules, each node after its children."""

import re
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise
from typing import Any
from unicodedata import normalize

from lark import UnexpectedInput

from .diagnostics import Diagnostic
from .nodes import DEFAULT_RULE, Choose, Comment, Condition, Rule, Span, Statement, Terms, Text, as_span
from .syntax import follow, lark

#: Each node repeats the tests of those above it, so the work grows with the square of the depth.
MAX_DEPTH = 1_000
_END_OF_CHOICE = re.compile(r"=>\s*Tagger\d+(?=\s*\()", re.I)
_SHAPE = "a node reads: Case_1 = genitive => Tagger2 (0.798)"
_EXPECTED = (
    'a feature, "=" and a value',
    '"=>" and a tagger, such as Tagger1',
    "a share from 0 to 1 in brackets, at the end of the line",
)


@dataclass(slots=True)
class _Node:
    line: int
    indent: str
    #: The tokens of its choice and those of its share, or none where the line is malformed.
    tokens: list[Any]


def parse_tree(source: str) -> tuple[list[Statement], list[Diagnostic]]:
    nodes: list[_Node] = []
    problems = []
    comments: dict[int, str] = {}
    for line, written in enumerate(source.split("\n"), 1):
        text = written.strip()
        if text.startswith("#"):
            comments[line] = text
        elif text:
            # Web pages and word processors indent with no-break spaces.
            indent = written[: written.index(text[0])].replace("\xa0", " ")
            try:
                nodes.append(_Node(line, indent, _tokens(text)))
            except UnexpectedInput:
                nodes.append(_Node(line, indent, []))
                problems.append(_malformed(text, line, len(indent) + 1))
    depths = _depths(nodes, problems)
    for node, depth in zip(nodes, depths):
        if depth == MAX_DEPTH:
            span = Span(node.line, 1, node.line, len(node.indent) + 1)
            message = f"the tree is more than {MAX_DEPTH:,} levels deep"
            return [], [*problems, Diagnostic("E005", span, message, "prune it")]
    return _children_first(nodes, depths, comments), problems


def _tokens(text: str) -> list[Any]:
    """Few of a tree's lines are alike, but most of their halves are, so each half is parsed by itself."""
    cut = found.end() if (found := _END_OF_CHOICE.search(text)) else 0
    return _parsed(text[:cut], "choice") + _parsed(text[cut:], "share")


@lru_cache(maxsize=4096)
def _parsed(text: str, start: str) -> list[Any]:
    return lark("tree").parse(text, start).children


@lru_cache(maxsize=4096)
def _verdict(tagger: str, share: str) -> tuple[int, Decimal]:
    """The tagger's number and the percentage."""
    fraction = Decimal(share.strip()[1:-1].strip().replace(",", "."))
    return int(tagger.lower().partition("tagger")[2]), fraction.scaleb(2)


def _rule(above: Terms, line: int, column: int, tokens: list[Any]) -> Rule:
    feature, value, tagger, share, *comments = tokens
    start, end = column + value.start_pos, column + value.end_pos
    written = feature.rstrip()[:-1].rstrip()
    name = Text(normalize("NFC", written), as_span((line, column, line, column + len(written))))
    wanted = Text(normalize("NFC", value.value), as_span((line, start, line, end)))
    conditions = (*above, Condition(name, (wanted,), False, as_span((line, column, line, end))))
    number, percent = _verdict(tagger.value, share.value)
    whole = as_span((line, column, line, column + tagger.end_pos + share.end_pos))
    action = Choose("Tagger", number, whole)
    return Rule(conditions, action, percent, None, whole, tuple(map(str.strip, comments)))


def _malformed(text: str, line: int, column: int) -> Diagnostic:
    """Blame the first of a node's three parts that is not whole."""
    ends = [token.end for token in follow("tree", text)[0] if token.kind in ("VALUE", "TAGGER")]
    start = len(text) - len(text[ends[-1] if ends else 0 :].lstrip())
    span = Span(line, column + start, line, column + len(text))
    return Diagnostic("E003", span, f"expected {_EXPECTED[len(ends)]}", _SHAPE)


def _depths(nodes: list[_Node], problems: list[Diagnostic]) -> list[int]:
    """The level of each node. One level is a tab, or the file's usual step in spaces."""
    kinds = Counter(node.indent[0] for node in nodes if node.indent)
    if kinds[" "] > kinds["\t"]:
        steps = Counter(len(below.indent) - len(above.indent) for above, below in pairwise(nodes))
        width = max((step for step in sorted(steps) if step > 0), key=steps.__getitem__, default=1)
        unit, name = " " * width, f"{width} spaces" if width > 1 else "one space"
    else:
        unit, name = "\t", "one tab"
    hint = f"in this file, one level is {name}"
    depths: list[int] = []
    previous = -1
    for node in nodes:
        indent = node.indent
        depth = len(indent) // len(unit)
        span = as_span((node.line, 1, node.line, len(indent) + 1))
        if indent != unit * depth:
            mixed = indent.strip(unit[0])
            message = (
                "the indentation mixes tabs and spaces" if mixed else "the indentation is between two levels"
            )
            problems.append(Diagnostic("E004", span, message, hint))
            # Its true level is unknown, so the next line is not blamed for skipping one.
            depth = previous + 1
        elif depth > previous + 1:
            above = f"the node above is at level {previous + 1}" if depths else "it is the first"
            problems.append(
                Diagnostic(
                    "E005", span, f"a level is skipped: this node is at level {depth + 1}, and {above}", hint
                )
            )
        depths.append(depth)
        previous = depth
    return depths


def _children_first(nodes: list[_Node], depths: list[int], comments: dict[int, str]) -> list[Statement]:
    statements: list[Statement] = []
    # The path to the current node: each level's depth, conditions, and what it prints as.
    path: list[tuple[int, Terms, list[Statement]]] = []
    above = 0
    for node, depth in zip(nodes, depths):
        while path and path[-1][0] >= depth:
            statements += path.pop()[2]
        if node.tokens:
            rule = _rule(path[-1][1] if path else (), node.line, len(node.indent) + 1, node.tokens)
            remarks = _comment(comments, above, node.line) if comments else []
            path.append((depth, rule.conditions, [*remarks, rule]))
            above = node.line
    for _, _, printed in reversed(path):
        statements += printed
    statements += _comment(comments, above, max(comments, default=0) + 1)
    return [*statements, DEFAULT_RULE]


def _comment(comments: dict[int, str], after: int, before: int) -> list[Comment]:
    lines = [line for line in range(after + 1, before) if line in comments]
    if not lines:
        return []
    return [Comment(tuple(comments[line] for line in lines), span=Span(lines[0], 1, lines[-1] + 1, 1))]
