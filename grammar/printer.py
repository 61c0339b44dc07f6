"""Print the AST as IF/THEN text, in the one layout that parses back to the same AST."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from typing import Any

from .actions import needs_quotes
from .diagnostics import Diagnostic, RuleError
from .nodes import (
    MAJORITY,
    Action,
    Allow,
    Comment,
    Condition,
    Confidence,
    Correct,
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
    RuleFile,
    Search,
    SetDefinition,
    SetName,
    Statement,
    TaggedWord,
    TaggerNames,
    TagRow,
    TagsetName,
    Template,
    Term,
    Terms,
    Text,
    Weigh,
    leaves,
)
from .syntax import is_plain_word

WIDTH = 100
_KEYWORDS = {"if", "and", "then", "else", "in", "not", "set", "tag", "tagset"}
#: Bare, these would look like a feature that lacks its @.
_LIKE_A_FEATURE = re.compile(r"(Prev2?|Next2?|Agree)_.+|.+_[0-9]+|Word|Lower|Shape|(Suf|Pre)fix[0-9]")
#: Statements that need no blank line between them.
_LISTED = TagRow, SetDefinition, Include, Allow, Confidence
#: A line of a rule's conditions, and its comments.
_Line = tuple[str, tuple[str, ...]]


def format_rules(rules: RuleFile) -> str:
    """Raises `RuleError` for a tree with a feature that only a tree can spell."""
    for feature in {condition.feature.text: condition.feature for condition in rules.conditions()}.values():
        if not feature.search and not is_plain_word(feature.text):
            message = f"IF/THEN rules cannot name a feature {feature.text}"
            problem = Diagnostic("E011", feature.span, message, "a feature's name is a plain word")
            raise RuleError([problem], rules.path, rules.source)
    parts = []
    groups = _written_together(rules.statements)
    for (statement, *joined), (following, *_) in zip(groups, [*groups[1:], [None]]):
        close = (
            following is None
            or (isinstance(statement, Comment) and not statement.detached)
            or (isinstance(statement, _LISTED) and type(statement) is type(following))
        )
        examples = statement.examples if isinstance(statement, Rule) else ()
        lines = [format_statement(statement, rules.taggers, joined), *map(format_statement, examples)]
        parts.append("\n".join(lines) + ("\n" if close else "\n\n"))
    return "".join(parts)


def _written_together(statements: Sequence[Statement]) -> list[list[Any]]:
    """The statements, with the rules that one `THEN` gave in one group while they differ only in action."""
    groups: list[list[Any]] = []
    for each in statements:
        first: Any = groups[-1][0] if groups else None
        if isinstance(each, Rule) and each.continues and _is_sibling(each, first):
            groups[-1].append(each)
        else:
            groups.append([each])
    return groups


def _is_sibling(rule: Rule, first: Statement) -> bool:
    return isinstance(first, Rule) and first.span == rule.span and replace(first, action=rule.action) == rule


def format_statement(statement: Statement, taggers: tuple[str, ...] = (), joined: Sequence[Rule] = ()) -> str:
    match statement:
        case Comment(lines):
            return "\n".join(lines)
        case TagRow(row):
            return f"TAG {row}"
        case TagsetName(path):
            text = f"TAGSET {format_value(path.text)}"
        case TaggerNames(names):
            text = f"TAGGERS {', '.join(name.text for name in names)}"
        case Include(path):
            text = f"INCLUDE {_quoted(path.text)}"
        case LexiconName(path, columns):
            text = f"LEXICON {_quoted(path.text)}" + (f" COLUMNS {_quoted(columns.text)}" if columns else "")
        case Example():
            text = "\n".join([*statement.above, _format_example(statement)])
        case SetDefinition(name, file=Text(listed)):
            text = f"SET {name.text} FROM {_quoted(listed)}"
        case SetDefinition(name, values):
            text = f"SET {name.text} = {_format_values(values)}"
        case Allow(upos, features):
            text = f"ALLOW {upos} {_format_features(features)}"
        case Confidence(layer, weight, conditions, per_margin):
            where = f" WHERE {format_terms(conditions)}" if conditions else ""
            text = f"CONFIDENCE {layer} += {weight:f}{' * Margin' * per_margin}{where}"
        case Rule():
            label = f"RULE {statement.name.text}\n" if statement.name else ""
            text = label + _format_rule(statement, taggers, joined)
    return _commented(text, statement.comments)


def _format_example(example: Example) -> str:
    opening = "COUNTEREXAMPLE {" if example.is_counter else "EXAMPLE {"
    lines = [""]
    for word in map(_format_word, example.words):
        if lines[-1] and len(opening) + len(lines[-1]) + len(word) >= WIDTH:
            lines.append("")
        lines[-1] += f"{word} "
    return opening + f"\n{' ' * len(opening)}".join(map(str.rstrip, lines)) + "}"


def _format_word(tagged: TaggedWord) -> str:
    inside = "; ".join(map(_format_items, tagged.analyses))
    if tagged.expected:
        inside = f"{inside.rstrip()} => {_format_items(tagged.expected)}".lstrip()
    return _word(tagged.word.text) + (inside and f"({inside})")


def _format_items(items: tuple[Item, ...]) -> str:
    return " ".join("=".join(_word(part.text) for part in (item.name, item.value) if part) for item in items)


def _word(text: str) -> str:
    """In an example, no word is a keyword or a feature."""
    return text if is_plain_word(text) else _quoted(text)


def _format_features(features: Sequence[str]) -> str:
    values: dict[str, list[str]] = {}
    for name, _, value in (feature.partition("=") for feature in features):
        values.setdefault(name, []).append(value)
    return "|".join(f"{name}={','.join(own)}" for name, own in values.items()) or "_"


def _format_rule(rule: Rule, taggers: tuple[str, ...], joined: Sequence[Rule]) -> str:
    outcome = ", ".join(format_action(each.action, taggers) for each in (rule, *joined)) + format_share(rule)
    if not rule.conditions:
        return f"ELSE {outcome}"
    if len(rule.conditions) == 1 and not rule.conditions[0].comments:
        one_line = f"IF {format_terms(rule.conditions)} THEN {outcome}"
        if len(one_line) <= WIDTH:
            return one_line
    either = _bare_either(rule.conditions)
    lines = _option_lines(either) if either else _joined([*map(_lines, rule.conditions)], "AND")
    return "IF " + "\n   ".join(_commented(*line) for line in lines) + f"\nTHEN {outcome}"


def _bare_either(terms: Terms) -> Either | None:
    """An `OR` that is the whole of a condition, and so needs no brackets."""
    return terms[0] if len(terms) == 1 and isinstance(terms[0], Either) and not terms[0].negated else None


def _joined(parts: list[list[_Line]], keyword: str) -> list[_Line]:
    for part in parts[:-1]:
        part[-1] = (f"{part[-1][0]} {keyword}", part[-1][1])
    return [line for part in parts for line in part]


def _lines(term: Term) -> list[_Line]:
    """A term on one line, unless it has alternatives that are long or have comments."""
    text = format_condition(term)
    if isinstance(term, Condition) or not (term.comments or len(text) > WIDTH - 10):
        return [(text, term.comments)]
    return _bracketed(_option_lines(term), "NOT (" if term.negated else "(")


def _option_lines(either: Either) -> list[_Line]:
    options = []
    for terms in either.options:
        text = " AND ".join(map(format_condition, terms))
        fits = len(text) <= WIDTH - 10 and not any(term.comments for term in terms)
        lines: list[_Line] = [(text, ())] if fits else _joined([*map(_lines, terms)], "AND")
        options.append(_bracketed(lines, "(") if terms[1:] and either.options[1:] else lines)
    return _joined(options, "OR")


def _bracketed(lines: list[_Line], opening: str) -> list[_Line]:
    indents = [opening] + [" " * len(opening)] * len(lines)
    *others, (text, comments) = (
        (indent + text, comments) for indent, (text, comments) in zip(indents, lines)
    )
    return [*others, (f"{text})", comments)]


def format_share(rule: Rule) -> str:
    """What follows the action: nothing, or a blank and the confidence."""
    if rule.confidence is None:
        return ""
    return f" ({rule.confidence:f} %{'' if rule.support is None else f' of {rule.support}'})"


def format_node(depth: int, feature: str, value: str, tagger: int, confidence: Decimal | None) -> str:
    """A line of a 2009 tree. It must have a share, so one that favours neither tagger stands in for none."""
    share = Decimal("0.500") if confidence is None else confidence.scaleb(-2)
    return "\t" * depth + f"{feature} = {value} => Tagger{tagger} ({share:f})"


def format_as_written(rules: RuleFile) -> str:
    """A parsed file in its own form, with its comments."""
    if not rules.is_tree:
        return format_rules(rules)
    lines: list[str] = []
    waiting: tuple[str, ...] = ()
    for statement in sorted(rules.statements, key=lambda statement: statement.span):
        if isinstance(statement, Comment):
            waiting += statement.lines
        elif isinstance(statement, Rule) and statement.conditions:
            depth, [test] = len(statement.conditions) - 1, leaves(statement.conditions[-1:])
            value = rules.values(test)[0].text
            node = format_node(depth, test.feature.text, value, statement.tagger, statement.confidence)
            lines += [*("\t" * depth + line for line in waiting), _commented(node, statement.comments)]
            waiting = ()
    return "\n".join([*lines, *waiting, ""])


def format_action(action: Action, taggers: tuple[str, ...] = ()) -> str:
    match action:
        case Correct():
            return ", ".join(_format_edit(edit.part.text, edit.value, taggers) for edit in action.edits)
        case Weigh(weight):
            return f"Score += {weight:f}"
        case Propose(tags):
            return f"Candidates += {_format_values(tags)}"
    if action.weights:
        names = action.names or [f"Tagger{number}" for number, _ in action.weights]
        votes = ", ".join(f"{name}: {weight:f}" for name, (_, weight) in zip(names, action.weights))
        return f"{action.target} = Vote {{{votes}}}"
    if action.tagger == MAJORITY:
        return f"{action.target} = Majority"
    return f"{action.target} = {action.names[0] if action.names else f'Tagger{action.tagger}'}"


def _format_edit(part: str, value: Text, taggers: tuple[str, ...]) -> str:
    match value:
        case Removal():
            return f"REMOVE {part}"
        case OtherFeature(name):
            return f"{part} = @{name}"
        case Template(text):
            return f'{part} = "{text}"'
    spell = _quoted if needs_quotes(part, value.text, taggers) else format_value
    return f"{part} = {spell(value.text)}"


def format_search(search: Search) -> str:
    barrier = f" BARRIER {format_terms(search.barrier)}" if search.barrier else ""
    reads = f"_{search.reads.text}" if search.reads else ""
    return f"{search.direction}({format_terms(search.target)}{barrier}){reads}"


def format_terms(terms: Terms) -> str:
    """A whole condition, on one line but for long sets."""
    either = _bare_either(terms)
    return _format_options(either) if either else " AND ".join(map(format_condition, terms))


def _format_options(either: Either) -> str:
    texts = [" AND ".join(map(format_condition, terms)) for terms in either.options]
    if len(texts) == 1:
        return texts[0]
    return " OR ".join(f"({text})" if terms[1:] else text for text, terms in zip(texts, either.options))


def format_condition(condition: Term) -> str:
    negation = "NOT " if condition.negated else ""
    if isinstance(condition, Either):
        return f"{negation}({_format_options(condition)})"
    if condition.feature.search and not condition.feature.search.reads:
        return negation + condition.feature.text
    equals, among = ("!=", "NOT IN") if condition.negated else ("=", "IN")
    match condition.operand:
        case OtherFeature(name):
            test = f"{equals} @{name}"
        case Pattern(text):
            test = f'{negation}MATCHES "{text}"'
        case SetName(name):
            test = f"{among} {name}"
        case (value,):
            test = f"{equals} {format_value(value.text)}"
        case values:
            test = f"{among} {_format_values(values)}"
    return f"{condition.feature.text} {test}"


@lru_cache(maxsize=4096)
def format_value(value: str) -> str:
    if is_plain_word(value) and value.lower() not in _KEYWORDS and not _LIKE_A_FEATURE.fullmatch(value):
        return value
    return _quoted(value)


def _quoted(value: str) -> str:
    return json.dumps(value, ensure_ascii=False)


def _format_values(values: tuple[Text, ...]) -> str:
    indent = " " * 6
    lines = [""]
    for value in values:
        item = format_value(value.text) + ", "
        if lines[-1] and len(lines[-1]) + len(item) > WIDTH - 30:
            lines.append("")
        lines[-1] += item
    return "{" + f"\n{indent}".join(line.rstrip() for line in lines).removesuffix(",") + "}"


def _commented(text: str, comments: tuple[str, ...]) -> str:
    return f"{text}  " + "\n   ".join(comments) if comments else text
