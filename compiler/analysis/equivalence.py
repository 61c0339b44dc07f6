"""Whether two rule files decide the same on every input, and an input that tells them apart if not."""

import time
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import chain, count
from typing import Literal, NamedTuple

from ...grammar.nodes import DEFAULT_TAGGER, Choose, Correct, Rule, RuleFile
from ...runtime.tags.tagset import ABSENT, Tagset
from ..checks.weights import is_final, is_weighted
from .constraints import Constraints
from .regions import ANY, Box, Input, TooHard, Value, as_boxes, example, features_in, meet, one_of, value_of
from .solver import Index, before, members

#: The hunt for a realistic example looks at so many pairs of rules, for so many steps each, and stops once
#: it has given up on so many.
_PAIRS, _STEPS, _GIVEN_UP = 300, 600, 10
#: The processor time after which a comparison gives up.
SECONDS = 5

Target = Literal["Tagger", "Lemma"]


class Difference(NamedTuple):
    """An input on which two files choose different taggers."""

    #: A value for every feature that either file tests. "other" stands for one that no rule names.
    features: dict[str, str]
    target: Target
    #: The rule that fires in each file. None where none holds: tagger 2 wins, or the lemma follows the tag.
    old: Rule | None
    new: Rule | None
    #: The features that make the difference. The others only fill in the input.
    telling: tuple[str, ...]
    #: False where every example breaks the tagset or contradicts itself, and None where the search gave up.
    realistic: bool | None


def counter_example(old: RuleFile, new: RuleFile, tagset: Tagset | None = None) -> Difference | None:
    """None exactly where the files choose the same taggers on every input, unknown values included.

    The tagset has no say in that. It serves to pick an example that real tags can give. Raises `TooHard`
    where `SECONDS` gave neither a difference nor a proof.
    """
    deadline = time.thread_time() + SECONDS
    comparisons = [_Comparison(old, new, target, deadline) for target in ("Tagger", "Lemma")]
    fallback = None
    try:
        # A hard pair of rules must not hide a plain difference, so all the easy ones come first.
        for search in (_Comparison.easy_clashes, _Comparison.hard_clashes):
            for comparison in comparisons:
                found = comparison.difference(search(comparison), tagset)
                if found and found.realistic:
                    return found
                if found and (fallback is None or found.realistic is None):
                    fallback = found
    except TooHard:
        if fallback is None:
            raise
        return fallback._replace(realistic=None)
    return fallback


def unmatched(old: RuleFile, new: RuleFile) -> tuple[list[Rule], list[Rule]]:
    """The corrections, weights and proposals of each file that the other lacks.

    A correction sees what those before it did, so it must also stand in the same order. These rules are
    compared by what they say: rules that say otherwise may yet come to the same. Beside weights, a rule
    that chooses a tagger counts too, since it makes its choice final.
    """
    weighted = is_weighted(old) or is_weighted(new)
    rules = [
        [rule for rule in file.rules if not isinstance(rule.action, Choose) or (weighted and is_final(rule))]
        for file in (old, new)
    ]
    said = [
        [(frozenset(box.items()), rule.action) for rule, box in zip(own, as_boxes(file, own))]
        for file, own in zip((old, new), rules)
    ]
    turns = [[each for each in own if isinstance(each[1], Correct)] for own in said]
    blocks = SequenceMatcher(None, turns[0], turns[1]).get_matching_blocks()
    ordered = [{block[side] + n for block in blocks for n in range(block.size)} for side in (0, 1)]
    found: tuple[list[Rule], list[Rule]] = [], []
    for side in (0, 1):
        others, turn = Counter(said[1 - side]), count()
        for rule, each in zip(rules[side], said[side]):
            others[each] -= 1
            if next(turn) not in ordered[side] if isinstance(rule.action, Correct) else others[each] < 0:
                found[side].append(rule)
    return found


class _Clash(NamedTuple):
    """Two rules that choose differently, their overlap, and a part of it that no earlier rule takes."""

    old: int
    new: int
    overlap: Box
    witness: Box


class _Comparison:
    """Both files' rules for one target in one index: the old, then the new, each followed by its default."""

    def __init__(self, old: RuleFile, new: RuleFile, target: Target, deadline: float) -> None:
        self._target = target
        self._rules: list[Rule | None] = []
        boxes: list[Box] = []
        for rules in (old, new):
            self._first_new = len(boxes)
            self._rules += [*rules.choosing(target), None]
            boxes += [*as_boxes(rules, rules.choosing(target)), {}]
        default = DEFAULT_TAGGER if target == "Tagger" else None
        self._winners = [rule.tagger if rule else default for rule in self._rules]
        self._index = Index(boxes, deadline)
        #: The pairs of rules, with their overlap, that `easy_clashes` could not settle.
        self._put_off: list[tuple[int, int, Box]] = []

    def _earlier(self, old: int, new: int) -> int:
        return before(old) | (before(new) ^ before(self._first_new))

    def easy_clashes(self) -> Iterator[_Clash]:
        boxes = self._index.boxes
        open_rules = self._earlier(0, len(boxes))
        twins: dict[frozenset[object], int] = {}
        for new in members(open_rules):
            twins.setdefault(frozenset(boxes[new].items()), new)
        for old in range(self._first_new):
            for new, overlap in self._index.overlaps(boxes[old], open_rules):
                if self._winners[old] != self._winners[new]:
                    try:
                        yield from self._clash(old, new, overlap, _STEPS)
                    except TooHard:
                        self._put_off.append((old, new, overlap))
            # Where its twin holds, no later rule of the old file fires. This makes a small edit cheap.
            if (twin := twins.get(frozenset(boxes[old].items()))) is not None:
                open_rules &= ~(1 << twin)

    def hard_clashes(self) -> Iterator[_Clash]:
        for old, new, overlap in self._put_off:
            yield from self._clash(old, new, overlap, None)

    def _clash(self, old: int, new: int, overlap: Box, steps: int | None) -> Iterator[_Clash]:
        witness = self._index.escape(overlap, self._earlier(old, new), steps)
        if witness is not None:
            yield _Clash(old, new, overlap, witness)

    def difference(self, clashes: Iterator[_Clash], tagset: Tagset | None) -> Difference | None:
        if not (first := next(clashes, None)):
            return None
        names = features_in({key for box in self._index.boxes for key in box})
        constraints = Constraints(self._index.boxes, names, self._target, tagset)
        realistic: bool | None = False
        try:
            if real := self._realistic(chain([first], clashes), constraints):
                return self._describe(*real, constraints.names, True)
        except TooHard:
            realistic = None
        return self._describe(first, first.witness, sorted(names), realistic)

    def _realistic(self, clashes: Iterator[_Clash], constraints: Constraints) -> tuple[_Clash, Box] | None:
        """A clash that real tags can give, if there is one. Raises `TooHard` where that stays open."""
        given_up = 0
        for number, clash in enumerate(clashes):
            if number == _PAIRS or given_up == _GIVEN_UP:
                raise TooHard
            if (bounded := meet(clash.overlap, constraints.bounds)) is not None:
                earlier = self._earlier(clash.old, clash.new)
                try:
                    real = self._index.escape(bounded, earlier, _STEPS, constraints.objection)
                except TooHard:
                    given_up += 1
                    continue
                if real is not None:
                    return clash, real
        if given_up:
            raise TooHard
        return None

    def _describe(self, clash: _Clash, box: Box, names: list[str], realistic: bool | None) -> Difference:
        point = example(box)
        assert point is not None
        if not realistic:
            point = self._plainer(point, names, clash)
        named = {value for box in self._index.boxes for values in box.values() for value in values.named}
        unnamed = (word for n in count(1) if (word := f"other{n if n > 1 else ''}") not in named)
        spelt: dict[Value, str] = {}
        features = {}
        for name in names:
            value = value_of(point, name)
            if value not in spelt:
                spelt[value] = value if isinstance(value, str) else next(unnamed)
            features[name] = spelt[value]
        telling = tuple(dict.fromkeys(name for key in clash.witness for name in sorted(features_in([key]))))
        old, new = self._rules[clash.old], self._rules[clash.new]
        return Difference(features, self._target, old, new, telling, realistic)

    def _plainer(self, point: Input, names: list[str], clash: _Clash) -> Input:
        """The input with "0" for each unnamed value that may as well be absent."""
        fired = 1 << clash.old | 1 << clash.new
        for name in names:
            if name not in point and one_of(ABSENT).within(clash.witness.get(name, ANY)):
                plain = {**point, name: ABSENT}
                if self._index.holding(plain, self._earlier(clash.old, clash.new) | fired) == fired:
                    point = plain
        return point
