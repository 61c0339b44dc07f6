"""Parse the IF/THEN form. After a mistake, parsing goes on at the next statement."""

import json
import re
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from threading import Lock
from typing import Any
from unicodedata import normalize

from lark import Lark, TextSlice, Token, Transformer, UnexpectedInput, v_args

from .comments import attach_comments
from .diagnostics import Diagnostic
from .mistakes import explain_action, explain_addition, explain_syntax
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
)

_TAGGER = re.compile(r"tagger([1-9][0-9]{0,2})|majority", re.I)
_STATEMENT_START = re.compile(
    r"^[^\S\n]*(if|else|set|tagset|tag)\b(?![^\S\n]*(?:[=,}]|!=|(?:not )?in\b))", re.I | re.M
)

_Values = tuple[tuple[Text, ...], Token]
_Share = tuple[Decimal, int | None, Token]


def _span(first: Any, last: Any) -> Span:
    """From the start of one token or span to the end of another."""
    return Span(first.line, first.column, last.end_line, last.end_column)


def _text(token: Token) -> Text:
    text = json.loads(token, strict=False) if token.type == "STRING" else token.value
    return Text(normalize("NFC", text), _span(token, token))


def _other_feature(token: Token) -> OtherFeature:
    name = _text(token)
    return OtherFeature(name.text[1:], name.span._replace(column=name.span.column + 1))


@v_args(inline=True)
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

    def equality(self, feature: Token, operator: Token, value: Token) -> Condition:
        return Condition(_text(feature), (_text(value),), operator == "!=", _span(feature, value))

    def comparison(self, feature: Token, operator: Token, other: Token) -> Condition:
        return Condition(_text(feature), _other_feature(other), operator == "!=", _span(feature, other))

    def membership(self, feature: Token, negated: Token | None, group: Token | _Values) -> Condition:
        if isinstance(group, Token):
            name = _text(group)
            return Condition(
                _text(feature), SetName(name.text, name.span), bool(negated), _span(feature, group)
            )
        return Condition(_text(feature), group[0], bool(negated), _span(feature, group[1]))

    def values(self, *tokens: Token) -> _Values:
        return tuple(map(_text, tokens[:-1])), tokens[-1]

    def action(self, target: Token, _: Token, value: Token) -> Action | None:
        tagger = _TAGGER.fullmatch(_text(value).text)
        if tagger and target.lower() in ("tagger", "lemma"):
            number = int(tagger[1]) if tagger[1] else MAJORITY
            return Choose("Tagger" if target.lower() == "tagger" else "Lemma", number, _span(target, value))
        if not tagger and target.lower() not in ("tagger", "lemma", "score", "candidates"):
            part = replace(_text(target), text="Tag") if target.lower() == "tag" else _text(target)
            new = _other_feature(value) if value.type == "OTHER_FEATURE" else _text(value)
            return Correct(part, new, _span(target, value))
        self.problems.append(explain_action(_text(target), _text(value)))
        return None

    def addition(self, target: Token, added: Token | _Values) -> Action | None:
        if isinstance(added, Token):
            if target.lower() == "score":
                return Weigh(Decimal(added.replace(",", ".")), _span(target, added))
        elif target.lower() == "candidates":
            return Propose(added[0], _span(target, added[1]))
        self.problems.append(explain_addition(_text(target), isinstance(added, Token)))
        return None

    def share(self, percent: Token, count: Token | None, close: Token) -> _Share:
        return Decimal(percent[:-1].replace(",", ".")), int(count) if count else None, close

    def rule(self, keyword: Token, *parts: Any) -> None:
        *conditions, action, share = parts
        if action:
            confidence, support, last = share or (None, None, action.span)
            self.statements.append(Rule(tuple(conditions), action, confidence, support, _span(keyword, last)))

    def otherwise(self, keyword: Token, action: Action | None, share: _Share | None) -> None:
        self.rule(keyword, action, share)

    def set_definition(self, keyword: Token, name: Token, _: Token, values: _Values) -> None:
        self.statements.append(SetDefinition(_text(name), values[0], _span(keyword, values[1])))

    def tagset_name(self, keyword: Token, path: Token) -> None:
        # A path keeps its accents as typed, since the file system tells the two forms apart.
        name = json.loads(path, strict=False) if path.type == "STRING" else path.value
        self.statements.append(TagsetName(replace(_text(path), text=name), _span(keyword, path)))

    def tag_row(self, row: Token) -> None:
        self.statements.append(TagRow(" ".join(row.split()[1:]), _span(row, row)))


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
        start = 0
        while start < len(source):
            try:
                _PARSER.parse(TextSlice(source, start, len(source)))
                break
            except UnexpectedInput as error:
                problem, offset = explain_syntax(error, source)
                _BUILDER.problems.append(problem)
                following = _STATEMENT_START.search(source, max(source.rfind("\n", 0, offset) + 1, start + 1))
                if following and following.start(1) < offset:
                    following = _STATEMENT_START.search(source, offset)
                start = following.start(1) if following else len(source)
        return attach_comments(_BUILDER.statements, _BUILDER.comments), _BUILDER.problems
