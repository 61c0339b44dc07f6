"""What the editor offers and explains at a place in a rule file. Lines and columns count from 1."""

import re
from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

from ..compiler.checks.check import Checked
from ..compiler.checks.values import Vocabulary
from ..compiler.targets.english import English
from ..compiler.targets.weight_tables import is_weighted
from ..grammar.nodes import Condition, Correct, Propose, SetName, Span, Text, Weigh
from ..grammar.printer import format_statement, format_value
from ..runtime.engine.reasons import spell_out
from ..runtime.features.registry import SEARCHES, Feature, chosen_names, feature_names, parse_feature
from ..runtime.tags.tagset import UPOS_TAGS, Tagset

# Text in the middle of an edit seldom parses, so completion goes by the last few tokens.
_TOKEN = re.compile(r'#.*|"(?:\\.|[^"\\\n])*"?|[!+]=|=>|[=@{},()]|(?:(?!\+=)[^\s=!@{},()"#])+')
_TREE_TOKEN = re.compile(r"^\s*#.*|=>|=|[^\s=]+")
_MARKS = {"=", "!=", "+=", "=>", "@", "{", "}", ",", "(", ")"}
_LOOK_BACK = 200
_LISTED = 40


class Offer(NamedTuple):
    text: str
    #: `keyword`, `feature`, `set` or `value`.
    kind: str
    detail: str = ""


def completions(file: Checked, lines: list[str], line: int, column: int) -> tuple[Span, list[Offer]]:
    """The stretch typed so far of the word at the cursor, and what could stand there.

    `lines` is the present text. `file` gives only the tagset and the sets, so it may be a few keys behind.
    """
    *above, current = lines[max(line - _LOOK_BACK, 0) : line]
    current = current[: column - 1]
    tree = file.rules.is_tree
    tokens = (_TREE_TOKEN if tree else _TOKEN).findall(current)
    if tokens and tokens[-1].lstrip().startswith("#"):
        return Span(line, column, line, column), []
    typed = tokens.pop() if tokens and tokens[-1] not in _MARKS and current.endswith(tokens[-1]) else ""
    if not tree:
        tokens = [token for token in _TOKEN.findall("\n".join(above)) if token[0] != "#"] + tokens
    offers = _in_tree(file, tokens) if tree else _in_rules(file, tokens, typed)
    return Span(line, column - len(typed), line, column), offers


def _in_tree(file: Checked, tokens: list[str]) -> list[Offer]:
    match tokens:
        case []:
            return _features(file)
        case [name, "="]:
            return _values(file, name)
        case [*_, "=>"]:
            return _taggers(file)
    return []


def _in_rules(file: Checked, tokens: list[str], typed: str) -> list[Offer]:
    words = [token.upper() for token in tokens]
    if "{" in words and "}" not in words[(opening := len(words) - words[::-1].index("{") - 1) :]:
        named = [token for token in tokens[:opening] if token.upper() not in ("IN", "NOT")][-1:]
        if words[-1] in ("{", ","):
            return _values(file, "Tag" if named == ["+="] else "".join(named))
    match words:
        case [*_, "THEN" | "ELSE", "TAGGER" | "LEMMA", "="]:
            return [*_taggers(file), Offer("Majority", "value")]
        case [*_, "THEN" | "ELSE", "SCORE" | "CANDIDATES"]:
            return _keywords("+=")
        case [*_, "+="]:
            return []
        case [*_, "=" | "!=", "@"]:
            return _features(file) + _chosen_features(file) + _nearest_features(file, typed)
        case [*_, _, "=" | "!="]:
            return _values(file, tokens[-2])
        case (
            [*_, "THEN" | "ELSE", _, "=", _]
            | [*_, "THEN" | "ELSE", _, "=", "@", _]
            | [*_, "+=", _]
            | [*_, ")"]
            | [*_, "TAGSET", _]
            | []
        ):
            return _keywords("IF", "ELSE", "SET", "TAGSET")
        case [*_, "=" | "!=" | "@" | "IN", _] | [*_, "}"]:
            return _keywords("AND", "THEN", "IF")
        case [*_, "IF" | "AND"]:
            return _features(file) + _chosen_features(file) + _nearest_features(file, typed)
        case [*_, "THEN" | "ELSE"]:
            return _keywords("Tagger", "Lemma", "Score", "Candidates") + _chosen_features(file, own=True)
        case [*_, "IN"]:
            return [Offer(name, "set", format_statement(each)) for name, each in file.rules.sets.items()]
        case [*_, "IF" | "AND", _]:
            return _keywords("=", "!=", "IN", "NOT IN")
    return _keywords("IF", "ELSE")


def _keywords(*words: str) -> list[Offer]:
    return [Offer(word, "keyword") for word in words]


def _tagger_count(file: Checked) -> int:
    features = filter(None, map(parse_feature, {each.feature.text for each in file.rules.conditions()}))
    return max([2, *(f.tagger for f in features), *(rule.tagger for rule in file.rules.choosing("Tagger"))])


def _taggers(file: Checked) -> list[Offer]:
    return [Offer(f"Tagger{number}", "value") for number in range(1, _tagger_count(file) + 1)]


def _features(file: Checked) -> list[Offer]:
    return [Offer(name, "feature") for name in feature_names(file.tagset or Tagset(), _tagger_count(file))]


def _chosen_features(file: Checked, own: bool = False) -> list[Offer]:
    """What corrections test or, with `own`, what they set."""
    features = filter(None, map(parse_feature, chosen_names(file.tagset or Tagset())))
    return [
        Offer(each.name, "feature", "of the chosen tag")
        for each in features
        if not (own and each.source.offset)
    ]


def _nearest_features(file: Checked, typed: str) -> list[Offer]:
    """Features such as `Prev[V]_Case_2`, for a file with weights or a name with a bracket."""
    if "[" not in typed and not is_weighted(file.rules):
        return []
    kinds = Vocabulary(file.tagset).categories or dict.fromkeys(sorted(UPOS_TAGS), "")
    bases = ("Tag", "Lower", *(file.tagset or Tagset()).attributes)
    numbers = range(1, _tagger_count(file) + 1)
    return [
        Offer(f"{side}[{kind}]_{base}_{k}", "feature", f"of the nearest {kinds[kind].lower() or kind}")
        for side, kind, base, k in product(SEARCHES, kinds, bases, numbers)
    ]


def _values(file: Checked, name: str) -> list[Offer]:
    feature = parse_feature(name)
    if feature is None:
        return []
    spell = str if file.rules.is_tree else format_value
    vocabulary = Vocabulary(file.tagset)
    values = sorted(vocabulary.known(feature))
    return [Offer(spell(value), "value", _meaning(file, vocabulary, feature, value)) for value in values]


def _meaning(file: Checked, vocabulary: Vocabulary, feature: Feature, value: str) -> str:
    """What a part of speech or a whole tag stands for."""
    if feature.base == "Tag":
        return spell_out(file.tagset or Tagset(), value)
    return vocabulary.categories.get(value, "") if feature.base == "POS" else ""


def hover(file: Checked, line: int, column: int) -> Text | None:
    """An explanation of the feature, set or value at a place, with the stretch that it explains."""

    def covers(span: Span) -> bool:
        return span[:2] <= (line, column) < span[2:]

    rule = next((rule for rule in file.rules.rules if covers(rule.span)), None)
    if rule is None:
        return None
    action = rule.action
    for condition in [*rule.conditions, action.outcome] if isinstance(action, Correct) else rule.conditions:
        for part in _parts(condition):
            if covers(part.span):
                text = _explain(file, condition, part, isinstance(action, Weigh | Propose))
                return Text(text, part.span) if text else None
    for tag in action.tags if isinstance(action, Propose) else ():
        if covers(tag.span) and (text := spell_out(file.tagset or Tagset(), tag.text)):
            return Text(text, tag.span)
    return None


def _parts(condition: Condition) -> Iterable[Text]:
    operand = condition.operand
    return condition.feature, *(operand if isinstance(operand, tuple) else [operand])


def _explain(file: Checked, condition: Condition, part: Text, weighs: bool) -> str:
    if isinstance(condition.operand, SetName) and condition.operand.text not in file.rules.sets:
        return ""
    if isinstance(part, SetName):
        return format_statement(file.rules.sets[part.text])
    names = condition.features
    features = [feature for name in names if (feature := parse_feature(name.text))]
    # A misspelt name reads as an attribute of the chosen tag.
    unknown = {found.span for found in file.diagnostics if found.code in ("E008", "E011")}
    if len(features) < len(names) or any(name.span in unknown for name in names):
        return ""
    reading = English(file.rules, file.tagset or Tagset(), weighs).condition(condition)
    vocabulary = Vocabulary(file.tagset)
    if part in names:
        values = sorted(vocabulary.known(features[names.index(part)]))
        detail = f"{part.text} can be {', '.join(values)}" if 0 < len(values) <= _LISTED else ""
    else:
        detail = _meaning(file, vocabulary, features[0], part.text)
    # A correction's outcome is written nowhere as a condition.
    return f"{'Holds where' if condition.span.line else 'Afterwards,'} {reading}.\n{detail}".strip()
