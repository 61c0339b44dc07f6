"""Keep the solver to inputs on which each `Claim` has the truth that the features give it.

The solver first treats claims as free. Each input that it then proposes is checked here, and turned down with
the reason, so that no `OR` is ever multiplied out.
"""

from collections import defaultdict
from collections.abc import Mapping

from ...runtime.ir import Pattern, is_inclusive
from ...runtime.tags.tagset import ABSENT
from .regions import ANY, YES, Box, Claim, Input, Key, Value, Values, one_of, value_of

#: UD's `Person=0` passes a test for either of these.
_LIKE_NONE = {(ABSENT,), ("Zero",)}


class Claims:
    def __init__(self) -> None:
        self._known: set[Claim] = set()
        #: The options of claims, each under a feature and value that it needs, or under None.
        self._options: dict[tuple[str, Value] | None, list[tuple[Claim, Box]]] = defaultdict(list)
        self._patterns: dict[str, list[Claim]] = defaultdict(list)

    def __bool__(self) -> bool:
        return bool(self._known)

    def add(self, key: Key) -> None:
        if not isinstance(key, Claim) or key in self._known:
            return
        self._known.add(key)
        if isinstance(key.operand, Pattern):
            self._patterns[key.feature].append(key)
        for option in key.options:
            for inner in option:
                self.add(inner)
            needed = (name for name in option if isinstance(name, str) and not option[name].negated)
            name = next(needed, None)
            for place in [(name, value) for value in option[name].named] if name else [None]:
                self._options[place].append((key, option))

    def objection(self, point: Input) -> Box | None:
        """A box of impossible inputs around this one, or None where its claims are right."""
        for place in (None, *point.items()):
            for claim, option in self._options.get(place, ()):
                if claim not in point and not _failed(point, option):
                    return {claim: ~YES, **option}
        for name, value in point.items():
            if isinstance(name, Claim) and (found := _unfounded(name, point)):
                return found
            for claim in self._patterns.get(name, ()) if isinstance(value, str) else ():
                assert isinstance(value, str)
                if holds(claim, {name: value}) != (claim in point):
                    return {claim: YES if claim in point else ~YES, name: one_of(value)}
        return None


def _failed(point: Input, box: Box) -> list[Key]:
    return [key for key, (named, negated) in box.items() if (value_of(point, key) in named) == negated]


def _unfounded(claim: Claim, point: Input) -> Box | None:
    """Why a claim cannot be true on an input."""
    reasons: dict[Key, Values] = {claim: YES}
    if claim.is_value and not is_inclusive(claim.feature, claim.operand):
        # Only a value that is spelt as UD's can stand beside another.
        for other in point:
            if not isinstance(other, Claim) or not other.is_value or other.feature != claim.feature:
                continue
            if other != claim and {claim.operand, other.operand} != _LIKE_NONE:
                return {**reasons, other: YES}
    for option in claim.options:
        if not (failed := _failed(point, option)):
            return None
        reasons[failed[0]] = reasons.get(failed[0], ANY) & ~option[failed[0]]
    return reasons if claim.options else None


def holds(claim: Claim, features: Mapping[str, str]) -> bool:
    """A claim's truth where every feature has a value."""
    if claim.options:
        return any(passes(option, features) for option in claim.options)
    value = features[claim.feature]
    if isinstance(claim.operand, Pattern):
        return claim.operand.found_in(value)
    return claim.operand in [(each,) for each in (value, *value.split(","))]


def passes(box: Box, features: Mapping[str, str]) -> bool:
    truths: dict[str, str] = {key: "yes" for key in box if isinstance(key, Claim) and holds(key, features)}
    return not _failed({**features, **truths}, box)
