"""Parse the indented 2009 tree into rules, each node after its children."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import cast
from unicodedata import normalize

from lark import Lark, Token, UnexpectedInput

from .diagnostics import Diagnostic
from .nodes import DEFAULT_RULE, Choose, Comment, Condition, Rule, Span, Statement, Text, as_span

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
    #: None where the line is malformed.
    text: str | None
    comments: tuple[str, ...] = ()


@cache
def _parser(start: str) -> Lark:
    return Lark(Path(__file__).with_name("tree.lark").read_text(encoding="utf-8"), parser="lalr", start=start)


def parse_tree(source: str) -> tuple[list[Statement], list[Diagnostic]]:
    nodes: list[_Node] = []
    problems = []
    comments: dict[int, str] = {}
    for token in cast("list[Token]", _parser("tree").parse(source.rstrip()).children):
        line, written = token.end_line or 0, token.rpartition("\n")[2]
        text = written.strip()
        if token.type != "COMMENT":
            # Web pages and word processors indent with no-break spaces.
            indent = written[: written.index(text[0])].replace("\xa0", " ")
            nodes.append(_Node(line, indent, text if token.type == "NODE" else None))
            if token.type == "MALFORMED":
                problems.append(_malformed(text, line, len(indent) + 1))
        elif nodes and nodes[-1].line == line:
            nodes[-1].comments = (text,)
        else:
            comments[line] = text
    return _children_first(nodes, _depths(nodes, problems), comments), problems


# Trees repeat their tests and their verdicts.
@lru_cache(maxsize=4096)
def _test(written: str) -> tuple[str, int, str, int, int]:
    """The feature and its width, the value and its width, and the width of the whole."""
    feature, value = (side.strip() for side in written.split("=", 1))
    return normalize("NFC", feature), len(feature), normalize("NFC", value), len(value), len(written.rstrip())


@lru_cache(maxsize=4096)
def _verdict(written: str) -> tuple[int, Decimal]:
    """The tagger and the percentage."""
    tagger, _, share = "".join(written.split()).partition("(")
    return int(tagger[len("Tagger") :]), Decimal(share[:-1].replace(",", ".")).scaleb(2)


def _rule(above: tuple[Condition, ...], node: _Node, text: str) -> Rule:
    test, _, verdict = text.rpartition("=>")
    feature, feature_width, value, value_width, width = _test(test)
    tagger, percent = _verdict(verdict)
    line, column = node.line, len(node.indent) + 1
    end = column + width
    condition = Condition(
        Text(feature, as_span((line, column, line, column + feature_width))),
        (Text(value, as_span((line, end - value_width, line, end))),),
        False,
        as_span((line, column, line, end)),
    )
    whole = as_span((line, column, line, column + len(text)))
    return Rule((*above, condition), Choose("Tagger", tagger, whole), percent, None, whole, node.comments)


def _malformed(text: str, line: int, column: int) -> Diagnostic:
    done: list[Token] = []
    with suppress(UnexpectedInput):
        done.extend(_parser("node").parse_interactive(text).iter_parse())
    start = len(text) - len(text[sum(map(len, done)) :].lstrip())
    span = Span(line, column + start, line, column + len(text))
    return Diagnostic("E003", span, f"expected {_EXPECTED[len(done)]}", _SHAPE)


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
    path: list[tuple[int, tuple[Condition, ...], list[Statement]]] = []
    above = 0
    for node, depth in zip(nodes, depths):
        while path and path[-1][0] >= depth:
            statements += path.pop()[2]
        if node.text:
            rule = _rule(path[-1][1] if path else (), node, node.text)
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
