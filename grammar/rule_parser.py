"""Parse the IF/THEN form. After a mistake, parsing goes on at the next statement."""

import json
import re
from decimal import Decimal
from functools import lru_cache
from threading import Lock
from typing import Any
from unicodedata import normalize

from lark import Token, Transformer, UnexpectedInput

from .actions import read_assignment, read_vote, unfit_names
from .comments import attach_comments
from .diagnostics import Diagnostic
from .nodes import (
    Action,
    Condition,
    OtherFeature,
    Propose,
    Rule,
    SetDefinition,
    SetName,
    Span,
    Statement,
    TaggerNames,
    TagRow,
    TagsetName,
    Text,
    Weigh,
    as_span,
)
from .syntax import lark
from .syntax_errors import explain_addition, explain_syntax

_PLAIN_NUMBER = str.maketrans(",−–", ".--")
STATEMENT_START = re.compile(
    r"^[^\S\n]*(if|else|set|tagset|taggers|tag)\b(?![^\S\n]*(?:[=,}]|!=|(?:not )?in\b))", re.I | re.M
)

_Values = tuple[tuple[Text, ...], Token]


def _unquoted(written: str) -> str:
    return str(json.loads(written, strict=False)) if written[0] == '"' else written


# Rule files repeat their names and values.
@lru_cache(maxsize=1 << 14)
def _meaning(written: str) -> str:
    """A name or a value without its quotes or its @, and with its accents composed."""
    return normalize("NFC", _unquoted(written.removeprefix("@")))


def _number(written: str) -> Decimal:
    return Decimal(written.translate(_PLAIN_NUMBER))


class _Builder(Transformer[Token, None]):
    """Collects statements as Lark completes them, so that a later mistake loses none."""

    def reset(self) -> None:
        self.statements: list[Statement] = []
        self.comments: list[Text] = []
        self.problems: list[Diagnostic] = []
        self.taggers: tuple[str, ...] = ()
        #: The lines of the file before the text that Lark is reading.
        self.above = 0

    def _span(self, first: Any, last: Any) -> Span:
        return as_span((first.line + self.above, first.column, last.end_line + self.above, last.end_column))

    def _text(self, token: Any, kind: type[Text] = Text) -> Text:
        line, column = token.line + self.above, token.column
        if token.type == "OTHER_FEATURE":
            kind, column = OtherFeature, column + 1
        span = as_span((line, column, line, token.end_column))
        return kind(_meaning(token.value), span, token.type == "STRING")

    def comment(self, token: Token) -> Token:
        self.comments.append(Text(token.rstrip(), self._span(token, token)))
        return token

    def equality(self, parts: list[Token]) -> Condition:
        feature, operator, last = parts
        value = self._text(last)
        operand = value if isinstance(value, OtherFeature) else (value,)
        return Condition(self._text(feature), operand, operator.type == "DIFFERS", self._span(feature, last))

    def membership(self, parts: list[Any]) -> Condition:
        feature, negated, group = parts
        operand: Any
        operand, last = (self._text(group, SetName), group) if isinstance(group, Token) else group
        return Condition(self._text(feature), operand, bool(negated), self._span(feature, last))

    def values(self, tokens: list[Token]) -> _Values:
        return tuple(map(self._text, tokens[:-1])), tokens[-1]

    def _unless_wrong(self, read: Action | Diagnostic) -> Action | None:
        if isinstance(read, Diagnostic):
            self.problems.append(read)
            return None
        return read

    def action(self, parts: list[Token]) -> Action | None:
        target, _, last = parts
        span = self._span(target, last)
        return self._unless_wrong(read_assignment(self._text(target), self._text(last), span, self.taggers))

    def vote(self, parts: list[Any]) -> Action | None:
        target, _, keyword, *voters, close = parts
        span = self._span(target, close)
        return self._unless_wrong(
            read_vote(self._text(target), self._text(keyword), voters, span, self.taggers)
        )

    def voter(self, parts: list[Token]) -> tuple[Text, Decimal]:
        return self._text(parts[0]), _number(parts[1])

    def addition(self, parts: tuple[Token, Token | _Values]) -> Action | None:
        target, added = parts
        if isinstance(added, Token):
            if target.lower() == "score":
                return Weigh(_number(added.value), self._span(target, added))
        elif target.lower() == "candidates":
            return Propose(added[0], self._span(target, added[1]))
        return self._unless_wrong(explain_addition(self._text(target), isinstance(added, Token)))

    def share(self, parts: tuple[Token, Token | None, Token]) -> tuple[Decimal, int | None, Token]:
        percent, count, close = parts
        return _number(percent[:-1]), int(count) if count else None, close

    def rule(self, parts: list[Any]) -> None:
        keyword, *conditions, action, share = parts
        if action:
            confidence, support, last = share or (None, None, None)
            end = self._span(last, last) if last else action.span
            span = as_span((keyword.line + self.above, keyword.column, end.end_line, end.end_column))
            self.statements.append(Rule(tuple(conditions), action, confidence, support, span))

    otherwise = rule

    def set_definition(self, parts: tuple[Token, Token, Token, _Values]) -> None:
        keyword, name, _, (values, close) = parts
        self.statements.append(SetDefinition(self._text(name), values, self._span(keyword, close)))

    def tagset_name(self, parts: list[Token]) -> None:
        keyword, path = parts
        # A path keeps its accents as typed, since the file system tells the two forms apart.
        name = Text(_unquoted(path.value), self._span(path, path))
        self.statements.append(TagsetName(name, self._span(keyword, path)))

    def tagger_names(self, parts: list[Token]) -> None:
        statement = TaggerNames(tuple(map(self._text, parts[1:])), self._span(parts[0], parts[-1]))
        if any(isinstance(earlier, Rule | TaggerNames) for earlier in self.statements):
            message = "a file has one TAGGERS line, above its first rule"
            self.problems.append(Diagnostic("E009", statement.span, message, "move it to the top"))
        self.problems += unfit_names(statement.names)
        self.taggers = tuple(name.text for name in statement.names)
        self.statements.append(statement)

    def tag_row(self, parts: list[Token]) -> None:
        keyword, row = parts
        self.statements.append(TagRow(normalize("NFC", " ".join(row.split())), self._span(keyword, row)))


_BUILDER = _Builder()
_BUILDING = Lock()


def is_plain_word(text: str) -> bool:
    """Whether a value needs no quotes."""
    return bool(re.fullmatch(lark("rules", _BUILDER).get_terminal("WORD").pattern.to_regexp(), text))


def parse_rules(source: str) -> tuple[list[Statement], list[Diagnostic]]:
    with _BUILDING:
        _BUILDER.reset()
        while True:
            try:
                lark("rules", _BUILDER).parse(source)
                break
            except UnexpectedInput as error:
                problem, offset = explain_syntax(error, source, _BUILDER.above)
            _BUILDER.problems.append(problem)
            # The mistake may be the next statement's keyword, where this statement is unfinished.
            starts = STATEMENT_START.finditer(source, max(source.rfind("\n", 0, offset) + 1, 1))
            start = next((found.start() for found in starts if found.start(1) >= offset), len(source))
            _BUILDER.above += source.count("\n", 0, start)
            source = source[start:]
        return attach_comments(_BUILDER.statements, _BUILDER.comments), _BUILDER.problems
