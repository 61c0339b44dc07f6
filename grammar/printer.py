"""Print the AST as IF/THEN text, in the one layout that parses back to the same AST."""

import json
import re
from decimal import Decimal
from functools import lru_cache

from .actions import needs_quotes
from .diagnostics import Diagnostic, RuleError
from .nodes import (
    MAJORITY,
    Action,
    Comment,
    Condition,
    Correct,
    OtherFeature,
    Propose,
    Rule,
    RuleFile,
    SetDefinition,
    SetName,
    Statement,
    TaggerNames,
    TagRow,
    TagsetName,
    Text,
    Weigh,
)
from .rule_parser import is_plain_word

WIDTH = 100
_KEYWORDS = {"if", "and", "then", "else", "in", "not", "set", "tag", "tagset"}
#: Bare, these would look like a feature that lacks its @.
_LIKE_A_FEATURE = re.compile(r"(Prev2?|Next2?|Agree)_.+|.+_[0-9]+|Word|Lower|Shape|(Suf|Pre)fix[0-9]")


def format_rules(rules: RuleFile) -> str:
    """Raises `RuleError` for a tree with a feature that only a tree can spell."""
    for feature in {condition.feature.text: condition.feature for condition in rules.conditions()}.values():
        if not is_plain_word(feature.text):
            message = f"IF/THEN rules cannot name a feature {feature.text}"
            problem = Diagnostic("E011", feature.span, message, "a feature's name is a plain word")
            raise RuleError([problem], rules.path, rules.source)
    parts = []
    for statement, following in zip(rules.statements, [*rules.statements[1:], None]):
        close = (
            following is None
            or (isinstance(statement, Comment) and not statement.detached)
            or (isinstance(statement, TagRow | SetDefinition) and type(statement) is type(following))
        )
        parts.append(format_statement(statement, rules.taggers) + ("\n" if close else "\n\n"))
    return "".join(parts)


def format_statement(statement: Statement, taggers: tuple[str, ...] = ()) -> str:
    match statement:
        case Comment(lines):
            return "\n".join(lines)
        case TagRow(row):
            return f"TAG {row}"
        case TagsetName(path):
            text = f"TAGSET {format_value(path.text)}"
        case TaggerNames(names):
            text = f"TAGGERS {', '.join(name.text for name in names)}"
        case SetDefinition(name, values):
            text = f"SET {name.text} = {_format_values(values)}"
        case Rule():
            text = _format_rule(statement, taggers)
    return _commented(text, statement.comments)


def _format_rule(rule: Rule, taggers: tuple[str, ...]) -> str:
    outcome = format_action(rule.action, taggers) + format_share(rule)
    if not rule.conditions:
        return f"ELSE {outcome}"
    *others, last = rule.conditions
    lines = [_commented(f"{format_condition(c)} AND", c.comments) for c in others]
    lines.append(_commented(format_condition(last), last.comments))
    one_line = f"IF {lines[0]} THEN {outcome}"
    if not others and not last.comments and len(one_line) <= WIDTH:
        return one_line
    return "IF " + "\n   ".join(lines) + f"\nTHEN {outcome}"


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
            depth, test = len(statement.conditions) - 1, statement.conditions[-1]
            value = rules.values(test)[0].text
            node = format_node(depth, test.feature.text, value, statement.tagger, statement.confidence)
            lines += [*("\t" * depth + line for line in waiting), _commented(node, statement.comments)]
            waiting = ()
    return "\n".join([*lines, *waiting, ""])


def format_action(action: Action, taggers: tuple[str, ...] = ()) -> str:
    match action:
        case Correct(part, OtherFeature(name)):
            return f"{part.text} = @{name}"
        case Correct(part, value):
            is_plain = not needs_quotes(part.text, value.text, taggers)
            return f"{part.text} = {format_value(value.text) if is_plain else _quoted(value.text)}"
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


def format_condition(condition: Condition) -> str:
    equals, among = ("!=", "NOT IN") if condition.negated else ("=", "IN")
    match condition.operand:
        case OtherFeature(name):
            test = f"{equals} @{name}"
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
