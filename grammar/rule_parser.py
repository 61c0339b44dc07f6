"""Parse the IF/THEN form. After a mistake, parsing goes on at the next statement."""

import json
import re
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from threading import Lock
from typing import Any, cast
from unicodedata import normalize

from lark import Lark, Token, Transformer, UnexpectedInput

from .actions import combine, read_assignment, read_vote, unfit_names
from .comments import attach_comments
from .diagnostics import Diagnostic, suggest
from .examples import attach_examples
from .nodes import (
    TARGETS,
    Action,
    Allow,
    Condition,
    Confidence,
    Either,
    Example,
    Include,
    Item,
    LexiconName,
    OtherFeature,
    Pattern,
    Propose,
    Removal,
    Rule,
    Search,
    SetDefinition,
    SetName,
    Span,
    Statement,
    TaggedWord,
    TaggerNames,
    TagRow,
    TagsetName,
    Template,
    Terms,
    Text,
    Weigh,
    as_span,
)
from .printer import format_search
from .syntax import STATEMENT_KEYWORDS, lark
from .syntax_errors import explain_addition, explain_syntax

#: How deep brackets and searches may be nested.
MAX_DEPTH = 20
_PLAIN_NUMBER = str.maketrans(",−–", ".--")
STATEMENT_START = re.compile(
    rf"^[^\S\n]*({STATEMENT_KEYWORDS})\b(?![^\S\n]*(?:[=,}}]|!=|(?:not )?in\b))",
    re.I | re.M,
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


def _depth(terms: Terms) -> int:
    searches = [
        name.search for term in terms if type(term) is Condition for name in term.features if name.search
    ]
    inner = [option for term in terms if type(term) is Either for option in term.options]
    return 1 + max(map(_depth, inner + [each.target + each.barrier for each in searches]), default=0)


def _across(first: Span, last: Span) -> Span:
    return as_span(first[:2] + last[2:])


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
        if isinstance(token, Text):
            return token
        line, column = token.line + self.above, token.column
        if token.type == "OTHER_FEATURE":
            kind, column = OtherFeature, column + 1
        span = as_span((line, column, line, token.end_column))
        return kind(_meaning(token.value), span, token.type == "STRING")

    def comment(self, token: Token) -> Token:
        self.comments.append(Text(token.rstrip(), self._span(token, token)))
        return token

    def equality(self, parts: list[Any]) -> Terms:
        feature, value = self._text(parts[0]), self._text(parts[2])
        operand = value if isinstance(value, OtherFeature) else (value,)
        return (Condition(feature, operand, parts[1].type == "DIFFERS", _across(feature.span, value.span)),)

    def membership(self, parts: list[Any]) -> Terms:
        feature, negated, group = self._text(parts[0]), parts[1], parts[2]
        operand: Any
        operand, last = (self._text(group, SetName), group) if isinstance(group, Token) else group
        return (Condition(feature, operand, bool(negated), _across(feature.span, self._span(last, last))),)

    def matching(self, parts: list[Any]) -> Terms:
        feature, negated, token = self._text(parts[0]), parts[1], parts[2]
        pattern = Pattern(normalize("NFC", token[1:-1]), self._span(token, token))
        return (Condition(feature, pattern, bool(negated), _across(feature.span, pattern.span)),)

    def far(self, parts: list[Any]) -> Text:
        opening, target, barrier, close = parts
        span, reads = self._span(opening, close), None
        if close.type == "CLOSE_AND_READ":
            reads = Text(_meaning(close[2:]), span._replace(line=span.end_line, column=close.column + 2))
        search = Search(opening[:-1], self._shallow(target, span), self._shallow(barrier or (), span), reads)
        return Text(format_search(search), span, search=search)

    def other_far(self, parts: list[Text]) -> OtherFeature:
        [name] = parts
        return OtherFeature(name.text, name.span, search=name.search)

    def finding(self, parts: list[Any]) -> Terms:
        feature = self.far(parts)
        return (Condition(feature, (Text("yes"),), False, feature.span),)

    def negation(self, parts: tuple[Token, Terms]) -> Terms:
        keyword, terms = parts
        span = _across(self._span(keyword, keyword), terms[-1].span)
        if len(terms) > 1:
            return (Either((terms,), True, span),)
        [term] = terms
        if isinstance(term, Either) and len(term.options) == 1:
            return term.options[0]
        return (replace(term, negated=not term.negated, span=span),)

    def group(self, parts: tuple[Token, Terms, Token]) -> Terms:
        return self._shallow(parts[1], self._span(parts[0], parts[2]))

    def _shallow(self, terms: Terms, span: Span) -> Terms:
        if _depth(terms) <= MAX_DEPTH:
            return terms
        message = f"conditions are nested more than {MAX_DEPTH} deep"
        self.problems.append(Diagnostic("E006", span, message, "split the rule, or use a set"))
        return (Condition(Text("Word", span), (Text("0", span),), False, span),)

    def both(self, parts: list[Terms]) -> Terms:
        return tuple([term for terms in parts for term in terms])

    def either(self, parts: list[Terms]) -> Terms:
        if len(parts) == 1:
            return parts[0]
        options: list[Terms] = []
        for terms in parts:
            first = terms[0]
            is_flat = len(terms) == 1 and not first.negated
            options += first.options if is_flat and isinstance(first, Either) else [terms]
        return (Either(tuple(options), False, _across(parts[0][0].span, parts[-1][-1].span)),)

    def values(self, tokens: list[Token]) -> _Values:
        return tuple(map(self._text, tokens[:-1])), tokens[-1]

    def _unless_wrong(self, read: Action | Diagnostic) -> Action | None:
        if isinstance(read, Diagnostic):
            self.problems.append(read)
            return None
        return read

    def action(self, parts: list[Any]) -> Action | None:
        target, last = self._text(parts[0]), parts[2]
        if isinstance(last, Token) and last.type == "TEMPLATE":
            last = Template(normalize("NFC", last[1:-1]), self._span(last, last))
        value = self._text(last)
        return self._unless_wrong(
            read_assignment(target, value, _across(target.span, value.span), self.taggers)
        )

    def removal(self, parts: list[Token]) -> Action | None:
        part = self._text(parts[1])
        return self._unless_wrong(
            read_assignment(part, Removal("", part.span), self._span(*parts), self.taggers)
        )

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

    def share(self, parts: tuple[Token, Token, Token | None, Token]) -> tuple[Decimal, int | None, Span]:
        _, percent, count, close = parts
        return _number(percent[:-1]), int(count) if count else None, self._span(close, close)

    def rule(self, parts: list[Any]) -> None:
        label, keyword, conditions, *actions, share = parts
        keyword, name = label or (keyword, None)
        if not all(actions):
            return
        confidence, support, end = share or (None, None, actions[-1].span)
        span = _across(self._span(keyword, keyword), end)
        combined = combine(actions) if actions[1:] else actions
        if isinstance(combined, Diagnostic):
            self.problems.append(combined)
            return
        for number, action in enumerate(combined):
            self.statements.append(Rule(conditions, action, confidence, support, span, (), number > 0, name))

    def otherwise(self, parts: list[Any]) -> None:
        self.rule([*parts[:2], (), *parts[2:]])

    def label(self, parts: list[Token]) -> tuple[Token, Text]:
        return parts[0], self._text(parts[1])

    def example(self, parts: list[Any]) -> None:
        keyword, *words, close = parts
        self.statements.append(
            Example(tuple(words), keyword.lower() != "example", self._span(keyword, close))
        )

    def tagged(self, parts: list[Any]) -> TaggedWord:
        word, analyses = parts
        return TaggedWord(self._text(word), *analyses or ())

    def analyses(self, parts: list[Any]) -> tuple[Any, ...]:
        _, *analyses, expected, _ = parts
        return tuple(analyses) if any(analyses) else (), expected or ()

    def analysis(self, items: list[Item]) -> tuple[Item, ...]:
        return tuple(items)

    expected = analysis

    def item(self, parts: list[Token]) -> Item:
        if len(parts) == 1:
            return Item(None, self._text(parts[0]))
        name, _, *values = parts
        texts = [*map(self._text, values)]
        joined = ",".join(each.text for each in texts)
        return Item(self._text(name), Text(joined, _across(texts[0].span, texts[-1].span)))

    def _path(self, token: Token) -> Text:
        # A path keeps its accents as typed, since the file system tells the two forms apart.
        return Text(_unquoted(token.value), self._span(token, token))

    def include(self, parts: list[Token]) -> None:
        self.statements.append(Include(self._path(parts[1]), self._span(*parts)))

    def lexicon(self, parts: list[Token]) -> None:
        keyword, path, columns = parts
        span = self._span(keyword, columns or path)
        self.statements.append(LexiconName(self._path(path), self._text(columns) if columns else None, span))

    def word_list(self, parts: list[Token]) -> None:
        keyword, name, path = parts
        span = self._span(keyword, path)
        self.statements.append(SetDefinition(self._text(name), (), span, file=self._path(path)))

    def set_definition(self, parts: tuple[Token, Token, Token, _Values]) -> None:
        keyword, name, _, (values, close) = parts
        self.statements.append(SetDefinition(self._text(name), values, self._span(keyword, close)))

    def tagset_name(self, parts: list[Token]) -> None:
        self.statements.append(TagsetName(self._path(parts[1]), self._span(*parts)))

    def tagger_names(self, parts: list[Token]) -> None:
        statement = TaggerNames(tuple(map(self._text, parts[1:])), self._span(parts[0], parts[-1]))
        if any(isinstance(earlier, Rule | TaggerNames) for earlier in self.statements):
            message = "a file has one TAGGERS line, above its first rule"
            self.problems.append(Diagnostic("E009", statement.span, message, "move it to the top"))
        self.problems += unfit_names(statement.names)
        self.taggers = tuple(name.text for name in statement.names)
        self.statements.append(statement)

    def allow(self, parts: list[Token]) -> None:
        keyword, upos, feats = parts
        pairs = (pair.partition("=") for pair in feats.split("|") if pair != "_")
        features = tuple(f"{name}={value}" for name, _, values in pairs for value in values.split(","))
        self.statements.append(Allow(upos.value, features, self._span(keyword, feats)))

    def confidence(self, parts: list[Any]) -> None:
        keyword, layer, weight, *rest = parts
        last = rest[0] if rest else weight
        conditions = () if isinstance(last, Token) else last
        end = conditions[-1].span if conditions else self._span(last, last)
        if layer not in TARGETS[1:]:
            hint = "write UPOS, Feats, XPOS or Lemma"
            self.problems.append(
                suggest("E008", self._text(layer), f"{layer} is no layer", TARGETS[1:], hint)
            )
        span, per_margin = _across(self._span(keyword, keyword), end), bool(rest) and not conditions
        self.statements.append(Confidence(layer.value, _number(weight), conditions, per_margin, span))

    def tag_row(self, parts: list[Token]) -> None:
        keyword, row = parts
        self.statements.append(TagRow(normalize("NFC", " ".join(row.split())), self._span(keyword, row)))


_BUILDER = _Builder()
_BUILDING = Lock()


def parser() -> Lark:
    return lark("rules", _BUILDER)


def parse_terms(source: str) -> tuple[Terms, list[Diagnostic]]:
    """A condition that stands alone."""
    with _BUILDING:
        _BUILDER.reset()
        try:
            return cast("Terms", parser().parse(source, "either")), _BUILDER.problems
        except UnexpectedInput as error:
            return (), [explain_syntax(error, source, 0)[0]]


def parse_rules(source: str) -> tuple[list[Statement], list[Diagnostic]]:
    with _BUILDING:
        _BUILDER.reset()
        while True:
            try:
                parser().parse(source, "start")
                break
            except UnexpectedInput as error:
                problem, offset = explain_syntax(error, source, _BUILDER.above)
            _BUILDER.problems.append(problem)
            # The mistake may be the next statement's keyword, where this statement is unfinished.
            starts = STATEMENT_START.finditer(source, max(source.rfind("\n", 0, offset) + 1, 1))
            start = next((found.start() for found in starts if found.start(1) >= offset), len(source))
            _BUILDER.above += source.count("\n", 0, start)
            source = source[start:]
        statements, astray = attach_examples(attach_comments(_BUILDER.statements, _BUILDER.comments))
        # A rule that could not be read has left its examples alone.
        problems = _BUILDER.problems or astray
        # The builder would keep the statements alive.
        _BUILDER.reset()
        return statements, problems
