"""Rules in plain English, for a reader who does not know the rule language."""

import re
from collections.abc import Sequence
from copy import copy
from string import digits

from ...grammar.nodes import (
    MAJORITY,
    Action,
    Choose,
    Correct,
    Either,
    OtherFeature,
    Pattern,
    Propose,
    Removal,
    RuleFile,
    Template,
    Term,
    Terms,
    Text,
    Weigh,
)
from ...runtime.features.registry import FOUND, YES_OR_NO, Feature, Landmark, parse_feature
from ...runtime.tags.tagset import ABSENT, Tagset, TagTable

_NEXT_DOOR = {-1: "the previous token", 1: "the next token"}
_NUMBERS = ("", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
#: The names that are not read as they are written.
_NOUNS = {
    "POS": "part of speech",
    "UPOS": "UPOS",
    "XPOS": "XPOS",
    "Feats": "feature list",
    "Tagger": "tag",
    "Deprel": "dependency relation",
    "PronType": "pronoun type",
    "NumType": "numeral type",
    "NumForm": "numeral form",
    "Poss": "possessive feature",
    "Reflex": "reflexive feature",
    "Definite": "definiteness",
    "Negative": "negation",
    "Animate": "animacy",
}
_IS = "is", "is not"
#: The features whose values are said of the token itself, with the verb and its denial.
_VERBS = {
    "Word": _IS,
    "Lower": _IS,
    "Shape": _IS,
    "Suffix": ("ends in", "does not end in"),
    "Prefix": ("begins with", "does not begin with"),
}
_SHAPES = {
    "lower": "in lower case",
    "title": "capitalised",
    "upper": "in capitals",
    "mixed": "in mixed case",
    "number": "a number",
    "punctuation": "punctuation",
}
#: A reading lists no more values than this.
_LISTED = 12


class English:
    """In a rule that `weighs`, a feature without a tagger's number reads a candidate."""

    def __init__(self, rules: RuleFile, tagset: Tagset, weighs: bool = False) -> None:
        self._rules = rules
        self._own = "candidate" if weighs else "chosen"
        self._this = "this token"
        categories = tagset.categories if isinstance(tagset, TagTable) else {}
        names: dict[str, set[str]] = {}
        for tag, category in categories.items():
            names.setdefault(tag[0], set()).add(category.lower())
        #: The category that each first letter stands for, where it stands for only one.
        self._categories = {letter: min(found) for letter, found in names.items() if len(found) == 1}

    def condition(self, condition: Term) -> str:
        if isinstance(condition, Either):
            options = [self._all(option) for option in condition.options]
            if not condition.negated:
                return f"(either {', or '.join(options)})" if options[1:] else options[0]
            return (
                f"(neither {', nor '.join(options)})"
                if options[1:]
                else f"it is not true that ({options[0]})"
            )
        name, operand = condition.feature, condition.operand
        feature = self._feature(name)
        if isinstance(operand, OtherFeature):
            verb = "differs from" if condition.negated else "is the same as"
            return f"{self._subject(name)} {verb} {self._subject(operand)}"
        if isinstance(operand, Pattern):
            verb = "does not match" if condition.negated else "matches"
            return f"{self._subject(name)} {verb} the pattern “{operand.text}”"
        values = [value.text for value in self._rules.values(condition)]
        if feature.definition is FOUND:
            return f"there is {self._token(name, 'no' if condition.negated else 'a')}"
        if feature.base == "Listed" and len(values) == 1:
            return self._listing(name, values[0], condition.negated)
        if values in (["yes"], ["no"]) and feature.definition.values == YES_OR_NO:
            return self._reading(name, (values == ["yes"]) != condition.negated)
        if values == [ABSENT] and feature.attribute:
            amount = "some" if condition.negated else "no"
            whose = self._tagger(feature.tagger) if feature.tagger else f"the {self._own} tag"
            return f"{whose} gives {amount} {_noun(feature.base)} to {self._token(name)}"
        return self._among(name, values, condition.negated)

    def _among(self, name: Text, values: list[str], negated: bool) -> str:
        feature = self._feature(name)
        names = [self._value(feature, value) for value in values[:_LISTED]]
        if len(values) > _LISTED:
            names[-1] = f"any of {len(values) - _LISTED + 1:,} others"
        verbs = _VERBS.get(feature.base.rstrip(digits))
        subject, (verb, denial) = self._token(name) if verbs else self._subject(name), verbs or _IS
        if not negated:
            claim = f"{verb} {_series(names, 'or')}"
        else:
            claim = f"{verb} neither {_series(names, 'nor')}" if names[1:] else f"{denial} {names[0]}"
        return f"{subject} {claim}" + " (ignoring capitals)" * (feature.base == "Lower")

    def _listing(self, name: Text, value: str, negated: bool) -> str:
        tagger, token = self._feature(name).tagger, self._token(name)
        analysis = f"{self._tagger(tagger)}’s analysis" if tagger else f"the {self._own} analysis"
        if value == ABSENT:
            return f"the lexicon {'has' if negated else 'lacks'} {token}"
        if value == "yes":
            return f"the lexicon {'does not list' if negated else 'lists'} {analysis} of {token}"
        if negated:
            return f"the lexicon lacks {token} or lists {analysis} of it"
        return f"the lexicon has {token}, but not with {analysis}"

    def _all(self, terms: Terms) -> str:
        return " and ".join(map(self.condition, terms))

    def _feature(self, name: Text) -> Feature:
        feature = parse_feature(self._rules.numbered(name.text))
        assert feature, "the rules have passed their checks"
        return feature

    def _tagger(self, number: int) -> str:
        names = self._rules.taggers
        return names[number - 1] if 0 < number <= len(names) else f"tagger {number}"

    def _value(self, feature: Feature, value: str) -> str:
        if feature.base == "Shape":
            return _SHAPES.get(value, "absent")
        if value == ABSENT and feature.source.column != "word":
            return "absent"
        if feature.base == "POS" and value in self._categories:
            return f"{self._categories[value]} ({value})"
        return value if feature.attribute or feature.base == "Votes" else f"“{value}”"

    def action(self, action: Action) -> str:
        match action:
            case Correct():
                return _series([self._edit(edit.part, edit.value) for edit in action.edits], "and")
            case Weigh(weight):
                return f"{'lower' if weight < 0 else 'raise'} a candidate tag’s score by {abs(weight):f}"
            case Propose(tags):
                return f"consider {_series([tag.text for tag in tags], 'and')} too"
        return self._choice(action)

    def _choice(self, choice: Choose) -> str:
        if choice.weights:
            weights = [f"{self._tagger(number)} has {weight:f}" for number, weight in choice.weights]
            return f"take the {_noun(choice.target)} with the most votes, where {_series(weights, 'and')}"
        whose = "the majority" if choice.tagger == MAJORITY else self._tagger(choice.tagger)
        return f"take {whose}’s {_noun(choice.target)}"

    def _edit(self, part: Text, value: Text) -> str:
        match value:
            case Removal() | Text("0") if part.text != "Lemma":
                return f"remove the {_noun(part.text)}"
            case OtherFeature():
                new = self._subject(value)
            case Template():
                pieces = [
                    f"group {p} of the pattern" if isinstance(p, int) else f"“{p}”" for p in value.pieces
                ]
                new = " followed by ".join(pieces)
            case _:
                new = f"“{value.text}”" if part.text == "Lemma" else value.text
        return f"change the {_noun(part.text)} to {new}"

    def _token(self, name: Text, article: str = "") -> str:
        """The token that a feature reads. With an article, any token that a search could find."""
        feature = self._feature(name)
        if not (landmark := feature.landmark):
            return self._neighbour(feature.offset)
        if landmark.relation:
            noun = "head" if landmark.relation == "Head" else "dependent"
            words = [article or ("the" if noun == "head" else "the first"), noun, "of", self._this]
        else:
            words = [article or "the nearest", *self._kind(landmark)]
        if landmark.kind and landmark.tagger and feature.source.column == "word":
            words.append(f"(by {self._tagger(landmark.tagger)})")
        if search := name.search:
            inner = copy(self)
            inner._this, inner._own = "that token", "chosen"
            barrier = f", with none on the way where {inner._all(search.barrier)}" if search.barrier else ""
            words.append(f"(where {inner._all(search.target)}{barrier})")
        return " ".join(words)

    def _neighbour(self, offset: int) -> str:
        if self._this == "this token" and offset in _NEXT_DOOR:
            return _NEXT_DOOR[offset]
        if self._this == "this token" and offset:
            return f"the token {_NUMBERS[abs(offset)]} {'back' if offset < 0 else 'ahead'}"
        distance = "just" if offset in _NEXT_DOOR else _NUMBERS[abs(offset)]
        side = "before" if offset < 0 else "after"
        return f"the token {distance} {side} {self._this}" if offset else self._this

    def _kind(self, landmark: Landmark) -> list[str]:
        kind = dict(landmark.kind)
        part_of_speech = kind.pop("POS", "token")
        words = [self._categories.get(part_of_speech, part_of_speech)]
        if kind:
            words.append(f"with {_series([f'{value} {_noun(part)}' for part, value in kind.items()], 'and')}")
        if landmark.side:
            words.append(f"{'before' if landmark.side < 0 else 'after'} {self._this}")
        return [*words, "in the clause"] if landmark.in_clause else words

    def _subject(self, name: Text) -> str:
        return "whether " * (self._feature(name).definition.values == YES_OR_NO) + self._reading(name)

    def _reading(self, name: Text, holds: bool = True) -> str:
        feature = self._feature(name)
        verbs = {"is": "is", "agree": "agree"} if holds else {"is": "is not", "agree": "do not agree"}
        own = "chosen" if feature.landmark else self._own
        tagger = self._tagger(feature.tagger) if feature.tagger else ""
        return feature.definition.reading.format(
            token=self._token(name),
            noun=_noun(feature.base),
            tagger=tagger,
            whose=f"{tagger}’s" if tagger else f"the {own}",
            in_input=tagger and f" in {tagger}’s input",
            **verbs,
        )


def _noun(base: str) -> str:
    """A feature's name in words.

    >>> print(*map(_noun, ["VerbForm", "Owner_Number", "Number[psor]", "Field[misc]"]), sep=", ")
    verb form, owner number, possessor’s number, “misc” field
    """
    name, _, inside = base.removesuffix("]").partition("[")
    if name == "Field":
        return f"“{inside}” field"
    noun = _NOUNS.get(name) or re.sub("_|(?<=[a-z])(?=[A-Z])", " ", name).lower()
    return f"possessor’s {noun}" if inside == "psor" else f"{noun} ({inside})" if inside else noun


def _series(items: Sequence[str], conjunction: str) -> str:
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}" if items[1:] else "".join(items)
