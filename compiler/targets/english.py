"""Rules in plain English, for a reader who does not know the rule language."""

from collections.abc import Sequence

from ...grammar.nodes import MAJORITY, Action, Condition, Correct, OtherFeature, Propose, RuleFile, Weigh
from ...runtime.features.registry import YES_OR_NO, Feature, parse_feature
from ...runtime.tags.tagset import ABSENT, Tagset, TagTable

_TOKENS = {
    -2: "the token two back",
    -1: "the previous token",
    0: "this token",
    1: "the next token",
    2: "the token two ahead",
}
_BASES = {"POS": "part of speech", "Tag": "tag"}
#: A reading lists no more values than this.
_LISTED = 12


class English:
    """In a rule that `weighs`, a feature without a tagger's number reads a candidate."""

    def __init__(self, rules: RuleFile, tagset: Tagset, weighs: bool = False) -> None:
        self._rules = rules
        self._own = "candidate" if weighs else "chosen"
        categories = tagset.categories if isinstance(tagset, TagTable) else {}
        names: dict[str, set[str]] = {}
        for tag, category in categories.items():
            names.setdefault(tag[0], set()).add(category.lower())
        #: The category that each first letter stands for, where it stands for only one.
        self._categories = {letter: min(found) for letter, found in names.items() if len(found) == 1}

    def condition(self, condition: Condition) -> str:
        feature = _feature(condition.feature.text)
        if isinstance(condition.operand, OtherFeature):
            verb = "differs from" if condition.negated else "is the same as"
            return f"{self._subject(feature)} {verb} {self._subject(_feature(condition.operand.text))}"
        values = [value.text for value in self._rules.values(condition)]
        if values in (["yes"], ["no"]) and feature.definition.values == YES_OR_NO:
            return self._reading(feature, (values == ["yes"]) != condition.negated)
        if values == [ABSENT] and feature.attribute:
            amount = "some" if condition.negated else "no"
            whose = f"tagger {feature.tagger}" if feature.tagger else f"the {self._own} tag"
            return f"{whose} gives {self._token(feature)} {amount} {_noun(feature)}"
        names = [self._value(feature, value) for value in values[:_LISTED]]
        if len(values) > _LISTED:
            names[-1] = f"any of {len(values) - _LISTED + 1:,} others"
        if not condition.negated:
            return f"{self._subject(feature)} is {_series(names, 'or')}"
        return f"{self._subject(feature)} is {'neither' if names[1:] else 'not'} {_series(names, 'nor')}"

    def _value(self, feature: Feature, value: str) -> str:
        if value == ABSENT and feature.source.column != "word":
            return "absent"
        if feature.base == "POS" and value in self._categories:
            return f"{self._categories[value]} ({value})"
        return value if feature.attribute or feature.base in ("Shape", "Votes") else f"“{value}”"

    def action(self, action: Action) -> str:
        match action:
            case Correct(part, value):
                new = self._subject(_feature(value.text)) if isinstance(value, OtherFeature) else value.text
                return f"change the {_noun(_feature(part.text))} to {new}"
            case Weigh(weight):
                return f"{'lower' if weight < 0 else 'raise'} a candidate tag’s score by {abs(weight):f}"
            case Propose(tags):
                return f"consider {_series([tag.text for tag in tags], 'and')} too"
        whose = "the majority’s" if action.tagger == MAJORITY else f"tagger {action.tagger}’s"
        return f"take {whose} {'lemma' if action.target == 'Lemma' else 'tag'}"

    def _token(self, feature: Feature) -> str:
        if not (landmark := feature.landmark):
            return _TOKENS[feature.offset]
        kind = dict(landmark.kind)
        part_of_speech = kind.pop("POS", "token")
        words = ["the nearest", self._categories.get(part_of_speech, part_of_speech)]
        if kind:
            values = [f"{_noun(_feature(part))} {value}" for part, value in kind.items()]
            words.append(f"of {_series(values, 'and')}")
        if landmark.side:
            words.append(f"{'before' if landmark.side < 0 else 'after'} this token")
        if landmark.in_clause:
            words.append("in the clause")
        if feature.source.column == "word":
            words.append(f"(by tagger {landmark.tagger})")
        return " ".join(words)

    def _subject(self, feature: Feature) -> str:
        return "whether " * (feature.definition.values == YES_OR_NO) + self._reading(feature)

    def _reading(self, feature: Feature, holds: bool = True) -> str:
        verbs = {"is": "is", "agree": "agree"} if holds else {"is": "is not", "agree": "do not agree"}
        whose = f"tagger {feature.tagger}’s" if feature.tagger else f"the {self._own}"
        return feature.definition.reading.format(
            token=self._token(feature), whose=whose, noun=_noun(feature), tagger=feature.tagger, **verbs
        )


def _feature(name: str) -> Feature:
    feature = parse_feature(name)
    assert feature, "the rules have passed their checks"
    return feature


def _noun(feature: Feature) -> str:
    return _BASES.get(feature.base, feature.base.replace("_", " ").lower())


def _series(items: Sequence[str], conjunction: str) -> str:
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}" if items[1:] else "".join(items)
