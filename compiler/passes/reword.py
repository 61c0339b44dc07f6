"""Change what a rule tests, and keep as much of its author's wording as still holds."""

from collections.abc import Iterable
from dataclasses import replace

from ...grammar.comments import without_comments
from ...grammar.nodes import Condition, Rule, Term, Text
from ..analysis.regions import Box, Claim, Key, Regions, Values


class Wording:
    """Knows how the given rules write each feature and each claim."""

    def __init__(self, regions: Regions, rules: Iterable[Rule]) -> None:
        self._regions = regions
        terms = {id(term): term for rule in rules for term in rule.conditions}
        self._samples = {_subject(regions.test(term)[0]): term for term in terms.values()}

    def reword(self, rule: Rule, box: Box) -> Rule:
        """The rule with a condition for each test of the box. A lost condition's comment moves to the end."""
        written: dict[Key, list[Term]] = {}
        successors = {_subject(key): key for key in box}
        for term in rule.conditions:
            key = self._regions.test(term)[0]
            written.setdefault(key if key in box else successors.get(_subject(key), key), []).append(term)
        written |= {key: [] for key in box if key not in written}
        terms = []
        remarks: list[str] = []
        for key, old in written.items():
            comments = tuple(comment for term in old for comment in term.comments)
            new = self._saying(old, key, box[key]) if key in box else None
            if isinstance(new, Condition):
                new = replace(new, comments=comments)
            elif not new or new.comments != comments:
                new, remarks = new and without_comments((new,))[0], [*remarks, *comments]
            terms += [new] if new else []
        remarks += rule.comments
        return replace(rule, conditions=tuple(terms), comments=(" ".join(remarks),) if remarks else ())

    def _saying(self, written: list[Term], key: Key, values: Values) -> Term:
        for term in written:
            if self._regions.test(term) == (key, values):
                return term
        [sample] = without_comments((self._samples[_subject(key)],))
        named = key.operand if isinstance(key, Claim) else tuple(sorted(values.named))
        if isinstance(sample, Condition) and isinstance(key, str) and isinstance(named, tuple):
            return Condition(sample.feature, tuple(map(Text, named)), values.negated)
        return replace(sample, negated=values.negated)


def _subject(key: Key) -> Key:
    """What tests share that differ only in their values."""
    return key.feature if isinstance(key, Claim) and isinstance(key.operand, tuple) else key
