"""Whether two rule files decide the same on every input, and an input that tells them apart if not."""

import re
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import chain, count
from typing import NamedTuple

from ...grammar.nodes import (
    DEFAULT_RULE,
    DEFAULT_TAGGER,
    TARGETS,
    Action,
    Choose,
    Correct,
    Rule,
    RuleFile,
    Target,
)
from ...runtime import ir
from ...runtime.tags.tagset import ABSENT, Tagset
from ..checks.weights import is_final, is_weighted
from ..lower import Lowering
from .claims import holds, passes
from .constraints import Constraints
from .lists import in_turn, is_layered
from .regions import (
    ANY,
    Box,
    Claim,
    Input,
    Regions,
    TooHard,
    Value,
    example,
    features_in,
    meet,
    multi_valued,
    one_of,
    value_of,
)
from .solver import Index, before, members

#: The search for a realistic example looks at so many pairs of rules, for so many steps each, and stops once
#: it has given up on so many.
_PAIRS, _STEPS, _GIVEN_UP = 300, 600, 10
#: The processor time after which a comparison gives up.
SECONDS = 5
#: Stands for no rule at all.
_NONE = Rule((), Choose("Tagger", -1))


class Unproved(TooHard):
    """The files may differ, but no input was found on which they surely do. The message says what is open."""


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
    where `SECONDS` gave neither a difference nor a proof, and `Unproved` where more time would not help.
    """
    deadline = time.thread_time() + SECONDS
    several = multi_valued([old, new], tagset)

    def search(targets: Sequence[Target], listed: Callable[[RuleFile, str], list[Rule]]) -> Difference | None:
        # An example in which each feature has one value is the plainer one.
        for attributes in dict.fromkeys([frozenset(), several]):
            regions = [Regions(file, attributes, tagset) for file in (old, new)]
            lists = [[(each, listed(each.file, target)) for each in regions] for target in targets]
            comparisons = [_Comparison(*each, attributes, deadline) for each in zip(lists, targets)]
            if found := _first_difference(comparisons, tagset):
                return found
        return None

    def listed_apart(file: RuleFile, target: str) -> list[Rule]:
        # A layer's ELSE comes after a `Tagger` rule with conditions, but before one without.
        is_late = target == "Tagger" and _fallbacks(file).keys() - {"Tagger"}
        return [rule for rule in file.choosing(target) if rule.conditions or not is_late] + [_NONE]

    if not is_layered(old) and not is_layered(new):
        return search(("Tagger", "Lemma"), RuleFile.choosing)
    if found := search(TARGETS[1:], in_turn):
        return found
    if is_layered(old) != is_layered(new) or fall_back_otherwise(old, new) or search(TARGETS, listed_apart):
        raise Unproved("they choose the same taggers, but may fall back on others where one lacks a layer")
    return None


def fall_back_otherwise(old: RuleFile, new: RuleFile) -> bool:
    """Whether a layer that the winner lacks may come from another tagger in one file than in the other."""
    first, second = ({"Tagger": _winner(DEFAULT_RULE.action)} | _fallbacks(file) for file in (old, new))
    return first != second or (is_layered(old) and _fallbacks(old) != _fallbacks(new))


def _fallbacks(file: RuleFile) -> dict[str, tuple[int, frozenset[object]]]:
    """Each list's ELSE, which also decides where a winner lacks the layer."""
    return {target: _winner(action) for target, action in file.otherwise.items()}


def _first_difference(comparisons: "list[_Comparison]", tagset: Tagset | None) -> Difference | None:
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
    several = multi_valued([old, new])
    said = [list(_meanings(Regions(file, several), own)) for file, own in zip((old, new), rules)]
    turns = [[each for each in own if isinstance(each[1], ir.Correction)] for own in said]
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


def _meanings(regions: Regions, rules: list[Rule]) -> Iterator[tuple[object, ir.Action]]:
    lowering = Lowering(regions.file)
    return ((frozenset(regions.box(rule).items()), lowering.action(rule)) for rule in rules)


class _Clash(NamedTuple):
    """Two rules that choose differently, their overlap, and a part of it that no earlier rule takes."""

    old: int
    new: int
    overlap: Box
    witness: Box


class _Comparison:
    """Both files' rules for one target in one index: the old, then the new, each followed by its default."""

    def __init__(
        self,
        lists: list[tuple[Regions, list[Rule]]],
        target: Target,
        several: frozenset[str],
        deadline: float,
    ) -> None:
        self._target, self._several = target, several
        self._rules: list[Rule | None] = []
        boxes: list[Box] = []
        for regions, rules in lists:
            self._first_new = len(boxes)
            self._rules += [*rules, None]
            boxes += [*map(regions.box, rules), {}]
        default = (DEFAULT_TAGGER, frozenset[object]()) if target == "Tagger" else None
        self._winners = [_winner(rule.action) if rule else default for rule in self._rules]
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
        if self._several:
            return self._describe(first, first.witness, sorted(names), None)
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
        claims = _claims_in(self._index.boxes)
        if not realistic and not claims:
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
        for name in {claim.feature for claim in claims if not claim.options}:
            own = {claim: claim in point for claim in claims if claim.feature == name and not claim.options}
            features[name] = _fitting(own, features[name]) if name not in point else features[name]
        telling = tuple(dict.fromkeys(name for key in clash.witness for name in sorted(features_in([key]))))
        if claims:
            tried = members(self._earlier(clash.old, clash.new) | 1 << clash.old | 1 << clash.new)
            if [n for n in tried if passes(self._index.boxes[n], features)] != [clash.old, clash.new]:
                raise Unproved(f"that depends on which values of {', '.join(telling)} pass their tests")
        halves = self._index.boxes[: self._first_new], self._index.boxes[self._first_new :]
        in_old, in_new = (features_in(key for box in half for key in box) for half in halves)
        if any("(" in name for name in in_old - in_new) and any("(" in name for name in in_new - in_old):
            raise Unproved("their searches are worded differently, and may yet find the same tokens")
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


def _winner(action: Action) -> tuple[int, frozenset[object]]:
    assert isinstance(action, Choose)
    return action.tagger, frozenset(action.weights)


def _claims_in(boxes: Sequence[Box]) -> set[Claim]:
    claims = {key for box in boxes for key in box if isinstance(key, Claim)}
    return claims.union(*(_claims_in(claim.options) for claim in claims))


def _fitting(truths: dict[Claim, bool], unnamed: str) -> str:
    """A guess at a value for which some claims about one feature have these truths."""
    values = sorted(
        claim.operand[0] for claim in truths if truths[claim] and isinstance(claim.operand, tuple)
    )
    patterns = sorted(claim.operand.expression for claim in truths if isinstance(claim.operand, ir.Pattern))
    pieces = ["", "a", "A", "1", *re.findall(r"\w+", " ".join(patterns))[:20]]
    guesses = [",".join(values)] if values else [unnamed, *(a + b for a in pieces for b in pieces if a + b)]
    fits = (each for each in guesses if all(holds(c, {c.feature: each}) == truths[c] for c in truths))
    return next(fits, unnamed)
