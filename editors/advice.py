"""What the editor offers and explains at a place in a rule file. Lines and columns count from 1."""

from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

from ..compiler.checks.check import Checked
from ..compiler.checks.values import Vocabulary
from ..compiler.checks.weights import is_weighted
from ..compiler.targets.english import English
from ..grammar.nodes import Condition, Correct, Propose, SetName, Span, Text, Weigh
from ..grammar.printer import format_statement, format_value
from ..grammar.rule_parser import STATEMENT_START
from ..grammar.syntax import Form, Token, follow
from ..runtime.engine.reasons import spell_out
from ..runtime.features.registry import SEARCHES, Feature, chosen_names, feature_names, parse_feature
from ..runtime.tags.tagset import UPOS_TAGS, Tagset

#: The grammar's terminals that are offered as they are written.
_KEYWORDS = {"_AND": "AND", "_THEN": "THEN", "EQUALS": "=", "DIFFERS": "!=", "_ADDS": "+=", "_IN": "IN"}
_KEYWORDS |= {"NOT": "NOT IN", "IF": "IF", "ELSE": "ELSE", "SET": "SET", "TAGSET": "TAGSET"}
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
    form: Form = "tree" if file.rules.is_tree else "rules"
    *above, current = lines[max(line - _LOOK_BACK, 0) : line]
    text = current[: column - 1].lstrip()
    if form == "rules":
        text = "\n".join([*above, current[: column - 1]])
        starts = [found.start() for found in STATEMENT_START.finditer(text) if found.end() < len(text)]
        text = text[max(starts, default=0) :]
    tokens, expected = follow(form, text)
    if tokens and tokens[-1].end == len(text) and text[-1] not in "={},() \t\n":
        # The last word may be unfinished.
        tokens, expected = follow(form, text.removesuffix(tokens[-1].text))
    unread = text[tokens[-1].end if tokens else 0 :]
    typed = unread.rpartition("\n")[2].lstrip()
    if "TAGGER" in expected:
        typed = typed.removeprefix("=>").lstrip()
    span = Span(line, column - len(typed.removeprefix("@")), line, column)
    if typed.startswith("#") or (" " in typed and not typed.startswith('"')):
        return span, []
    return span, _offers(file, tokens, expected, typed)


def _offers(file: Checked, tokens: list[Token], expected: set[str], typed: str) -> list[Offer]:
    """What may follow the tokens. The grammar gives the kind of token, and the tokens give its meaning."""
    kinds = [token.kind for token in tokens]
    last = kinds[-1] if kinds else ""
    if "FEATURE" in expected:
        return _features(file)
    if "TAGGER" in expected:
        return _taggers(file)
    if last in ("IF", "_AND") or (typed.startswith("@") and "OTHER_FEATURE" in expected):
        return _features(file) + _chosen_features(file) + _nearest_features(file, typed)
    if last in ("_THEN", "ELSE"):
        return _keywords("Tagger", "Lemma", "Score", "Candidates") + _chosen_features(file, own=True)
    if last == "_IN":
        return [Offer(name, "set", format_statement(each)) for name, each in file.rules.sets.items()]
    if expected.isdisjoint({"STRING", "VALUE"}):
        return _keywords(*(word for kind, word in _KEYWORDS.items() if kind in expected))
    listed = kinds[::-1].index("_OPEN_SET") if "OTHER_FEATURE" not in expected and "_OPEN_SET" in kinds else 0
    names = [token.text for token in tokens[: len(tokens) - listed] if token.kind in ("WORD", "FEATURE")]
    name = names[-1] if names else ""
    if name.lower() in ("tagger", "lemma") and kinds[-3] in ("_THEN", "ELSE"):
        return [*_taggers(file), Offer("Majority", "value")]
    return _values(file, "Tag" if name.lower() == "candidates" else name)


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
