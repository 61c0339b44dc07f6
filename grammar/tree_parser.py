"""Parse the indented 2009 tree into rules, each node after its children."""

from collections import Counter
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, cast
from unicodedata import normalize

from lark import Lark, Token, UnexpectedInput

from .diagnostics import Diagnostic
from .nodes import DEFAULT_TAGGER, Choose, Comment, Condition, Rule, Span, Statement, Text

_SHAPE = "a node reads: Case_1 = genitive => Tagger2 (0.798)"
_EXPECTED = {
    "TEST": 'a feature, "=" and a value',
    "VERDICT": '"=>" and a tagger, such as Tagger1',
    "SHARE": "a share from 0 to 1 in brackets, at the end of the line",
}


class _Node(NamedTuple):
    line: int
    indent: str
    #: None where the line is malformed.
    parts: "_Parts | None"


class _Parts(NamedTuple):
    feature: str
    value: str
    #: The lengths of the test and of the whole node.
    test_length: int
    length: int
    tagger: int
    percent: Decimal
    comments: tuple[str, ...]


_PARSER = Lark(Path(__file__).with_name("tree.lark").read_text(encoding="utf-8"), parser="lalr")


def parse_tree(source: str) -> tuple[list[Statement], list[Diagnostic]]:
    nodes = []
    problems = []
    comments: dict[int, str] = {}
    for number, line in enumerate(source.split("\n"), 1):
        text = line.strip()
        if text.startswith("#"):
            comments[number] = text
        elif text:
            indent = line[: line.index(text[0])]
            try:
                parts = _parts(text)
            except UnexpectedInput as error:
                parts = None
                problems.append(_malformed(error, text, number, len(indent) + 1))
            # Web pages and word processors indent with no-break spaces.
            nodes.append(_Node(number, indent.replace("\xa0", " "), parts))
    depths = _depths(nodes, problems)
    return _children_first(nodes, depths, comments), problems


@lru_cache(maxsize=4096)
def _parts(text: str) -> _Parts:
    """What a node says, wherever it stands. Trees repeat their lines."""
    test, verdict, share = cast("list[Token]", _PARSER.parse(text).children)
    feature, _, value = test.partition("=")
    tagger = int(verdict.lower().rpartition("r")[2])
    percent = Decimal(share.strip()[1:-1].replace(",", ".")).scaleb(2)
    comment = text[share.end_pos :].strip()
    comments = (comment,) if comment else ()
    return _Parts(feature.rstrip(), value.lstrip(), len(test), len(text), tagger, percent, comments)


def _rule(above: tuple[Condition, ...], parts: _Parts, line: int, column: int) -> Rule:
    feature, value, test_length, length, tagger, percent, comments = parts
    end = column + test_length
    condition = Condition(
        Text(normalize("NFC", feature), Span(line, column, line, column + len(feature))),
        (Text(normalize("NFC", value), Span(line, end - len(value), line, end)),),
        span=Span(line, column, line, end),
    )
    whole = Span(line, column, line, column + length)
    return Rule((*above, condition), Choose("Tagger", tagger, whole), percent, span=whole, comments=comments)


def _malformed(error: UnexpectedInput, text: str, line: int, column: int) -> Diagnostic:
    done = [item for item in error.state.value_stack if isinstance(item, Token)]
    start = len(text) - len(text[done[-1].end_pos if done else 0 :].lstrip())
    expected = list(_EXPECTED.values())[len(done) % len(_EXPECTED)]
    return Diagnostic(
        "E003", Span(line, column + start, line, column + len(text)), f"expected {expected}", _SHAPE
    )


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
    for line, indent, _ in nodes:
        depth = len(indent) // len(unit)
        span = Span(line, 1, line, len(indent) + 1)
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
    path: list[tuple[int, tuple[Condition, ...], list[Statement]]] = []
    above = 0
    for (line, indent, parts), depth in zip(nodes, depths):
        while path and path[-1][0] >= depth:
            statements += path.pop()[2]
        if parts:
            rule = _rule(path[-1][1] if path else (), parts, line, len(indent) + 1)
            remarks = _comment(comments, above, line) if comments else []
            path.append((depth, rule.conditions, [*remarks, rule]))
            above = line
    for _, _, printed in reversed(path):
        statements += printed
    statements += _comment(comments, above, max(comments, default=0) + 1)
    return [*statements, Rule((), Choose("Tagger", DEFAULT_TAGGER))]


def _comment(comments: dict[int, str], after: int, before: int) -> list[Comment]:
    lines = [line for line in range(after + 1, before) if line in comments]
    if not lines:
        return []
    return [Comment(tuple(comments[line] for line in lines), span=Span(lines[0], 1, lines[-1] + 1, 1))]
