"""Parse the IF/THEN form. After a mistake, parsing goes on at the next statement."""

import json
import re
from copy import copy
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Any
from unicodedata import normalize

from lark import Lark, Token, Transformer, UnexpectedInput
from lark.lexer import LineCounter

from .comments import attach_comments
from .diagnostics import Diagnostic
from .nodes import (
    MAJORITY,
    Action,
    Choose,
    Condition,
    Correct,
    OtherFeature,
    Propose,
    Rule,
    SetDefinition,
    SetName,
    Span,
    Statement,
    TagRow,
    TagsetName,
    Text,
    Weigh,
    as_span,
)
from .syntax_errors import explain_action, explain_addition, explain_syntax

#: How many spellings of names, values and tests are kept. Rule files repeat them.
_REMEMBERED = 1 << 14
_PLAIN_NUMBER = str.maketrans(",−–", ".--")
_TAGGER = re.compile(r"tagger([1-9][0-9]{0,2})|majority", re.I)
_STATEMENT_START = re.compile(
    r"^[^\S\n]*(if|else|set|tagset|tag)\b(?![^\S\n]*(?:[=,}]|!=|(?:not )?in\b))", re.I | re.M
)

_Values = tuple[tuple[Text, ...], Token]


def _span(first: Any, last: Any) -> Span:
    """From the start of one token or span to the end of another."""
    return as_span((first.line, first.column, last.end_line, last.end_column))


def _unquoted(written: str) -> str:
    return str(json.loads(written, strict=False)) if written[0] == '"' else written


@lru_cache(maxsize=_REMEMBERED)
def _meaning(written: str) -> str:
    """A name or a value without its quotes or its @, and with its accents composed."""
    return normalize("NFC", _unquoted(written.removeprefix("@")))


def _text(token: Token) -> Text:
    return Text(_meaning(token.value), _span(token, token))


def _operand(written: str, line: Any, end: Any) -> Text:
    """The value or the other feature that ends at a place."""
    if written[0] == "@":
        return OtherFeature(_meaning(written), as_span((line, end - len(written) + 1, line, end)))
    return Text(_meaning(written), as_span((line, end - len(written), line, end)))


def _equality(feature: Text, negated: bool, operand: Text) -> Condition:
    span = as_span(feature.span[:2] + operand.span[2:])
    return Condition(feature, operand if type(operand) is OtherFeature else (operand,), negated, span)


@lru_cache(maxsize=_REMEMBERED)
def _sides(written: str, joined: bool) -> tuple[str, bool, str, int]:
    """An EQUALITY's feature, whether it is negated, its operand, and its length without an AND."""
    test = written.rstrip()[: -len("AND")].rstrip() if joined else written
    left, _, right = test.partition("=")
    return left.rstrip(" !"), left.endswith("!"), right.lstrip(), len(test)


@lru_cache(maxsize=_REMEMBERED)
def _number(written: str) -> Decimal:
    return Decimal(written.translate(_PLAIN_NUMBER))


class _Builder(Transformer[Token, None]):
    """Collects statements as Lark completes them, so that a later mistake loses none."""

    def __init__(self) -> None:
        self.statements: list[Statement] = []
        self.comments: list[Text] = []
        self.problems: list[Diagnostic] = []

    def comment(self, token: Token) -> Token:
        line, column = token.line or 0, token.column or 0
        self.comments.append(Text(token.rstrip(), Span(line, column, line, column + len(token))))
        return token

    def EQUALITY(self, token: Any) -> Condition:
        name, negated, operand, length = _sides(token.value, token.type == "EQUALITY_AND")
        line, column = token.line, token.column
        feature = Text(_meaning(name), as_span((line, column, line, column + len(name))))
        return _equality(feature, negated, _operand(operand, line, column + length))

    EQUALITY_AND = EQUALITY

    def SCORE(self, token: Token) -> Weigh:
        return Weigh(_number(token.rpartition(" ")[2]), _span(token, token))

    def equality(self, parts: list[Token]) -> Condition:
        feature, operator, last = parts
        operand = _operand(last.value, last.line, last.end_column)
        return _equality(_text(feature), operator.type == "DIFFERS", operand)

    def membership(self, parts: tuple[Token, Token | None, Token | _Values]) -> Condition:
        feature, negated, group = parts
        operand: SetName | tuple[Text, ...]
        if isinstance(group, Token):
            operand, last = SetName(_meaning(group.value), _span(group, group)), group
        else:
            operand, last = group
        return Condition(_text(feature), operand, bool(negated), _span(feature, last))

    def values(self, tokens: list[Token]) -> _Values:
        return tuple(map(_text, tokens[:-1])), tokens[-1]

    def action(self, parts: list[Token]) -> Action | None:
        target, _, last = parts
        name, span = target.lower(), _span(target, last)
        tagger = _TAGGER.fullmatch(last.value.strip('"'))
        if tagger and name in ("tagger", "lemma"):
            number = int(tagger[1]) if tagger[1] else MAJORITY
            return Choose("Tagger" if name == "tagger" else "Lemma", number, span)
        part, value = _text(target), _operand(last.value, last.line, last.end_column)
        if not tagger and name not in ("tagger", "lemma", "score", "candidates"):
            return Correct(replace(part, text="Tag") if name == "tag" else part, value, span)
        self.problems.append(explain_action(part, value))
        return None

    def addition(self, parts: tuple[Token, Token | _Values]) -> Action | None:
        target, added = parts
        if isinstance(added, Token):
            if target.lower() == "score":
                return Weigh(_number(added.value), _span(target, added))
        elif target.lower() == "candidates":
            return Propose(added[0], _span(target, added[1]))
        self.problems.append(explain_addition(_text(target), isinstance(added, Token)))
        return None

    def share(self, parts: tuple[Token, Token | None, Token]) -> tuple[Decimal, int | None, Token]:
        percent, count, close = parts
        return _number(percent[:-1]), int(count) if count else None, close

    def rule(self, parts: list[Any]) -> None:
        keyword, *conditions, action, share = parts
        if action:
            confidence, support, last = share or (None, None, action.span)
            self.statements.append(Rule(tuple(conditions), action, confidence, support, _span(keyword, last)))

    otherwise = rule

    def set_definition(self, parts: tuple[Token, Token, Token, _Values]) -> None:
        keyword, name, _, (values, close) = parts
        self.statements.append(SetDefinition(_text(name), values, _span(keyword, close)))

    def tagset_name(self, parts: list[Token]) -> None:
        keyword, path = parts
        # A path keeps its accents as typed, since the file system tells the two forms apart.
        name = Text(_unquoted(path.value), _span(path, path))
        self.statements.append(TagsetName(name, _span(keyword, path)))

    def tag_row(self, parts: list[Token]) -> None:
        [row] = parts
        self.statements.append(TagRow(normalize("NFC", " ".join(row.split()[1:])), _span(row, row)))


_BUILDER = _Builder()
_BUILDING = Lock()
_PARSER = Lark(
    Path(__file__).with_name("rules.lark").read_text(encoding="utf-8"),
    parser="lalr",
    transformer=_BUILDER,
    lexer_callbacks={"COMMENT": _BUILDER.comment},
)

#: The values that need no quotes.
PLAIN_WORD = re.compile(_PARSER.get_terminal("WORD").pattern.to_regexp())


def parse_rules(source: str) -> tuple[list[Statement], list[Diagnostic]]:
    with _BUILDING:
        _BUILDER.statements, _BUILDER.comments, _BUILDER.problems = [], [], []
        start, place = 0, LineCounter("\n")  # type: ignore[no-untyped-call]
        while start < len(source):
            # Given a slice, Lark would count the lines from the top again after each mistake.
            place.feed(source[place.char_pos : start])
            parser: Any = _PARSER.parse_interactive(source)
            parser.lexer_thread.state.line_ctr = copy(place)
            try:
                parser.resume_parse()
                break
            except UnexpectedInput as error:
                problem, offset = explain_syntax(error, source)
                _BUILDER.problems.append(problem)
                following = _STATEMENT_START.search(source, max(source.rfind("\n", 0, offset) + 1, start + 1))
                if following and following.start(1) < offset:
                    following = _STATEMENT_START.search(source, offset)
                start = following.start(1) if following else len(source)
        return attach_comments(_BUILDER.statements, _BUILDER.comments), _BUILDER.problems
