"""The pass that makes one rule of several."""

from collections import defaultdict
from functools import reduce
from operator import or_

from ..analysis.regions import ANY, YES, Box, Claim, Key, Values
from ..analysis.solver import before
from .draft import Draft


def merge_siblings(draft: Draft) -> None:
    """Merge rules that differ in one feature's values: `X = a` and `X = b` become `X IN {a, b}`.

    The merged rule stands where the first or the last of them stood, if no rule between them objects.
    """
    for upward in (True, False):
        merged: set[int] = set()
        for family in _families(draft):
            waiting = sorted(set(family) - merged, reverse=upward)
            while waiting:
                run = [waiting.pop()]
                while waiting and _move(draft, waiting[-1], run[0]):
                    run.append(waiting.pop())
                if len(run) > 1:
                    draft.rewrite(run[0], _union([(draft.box(n), family[n]) for n in run]))
                    merged.update(run)


def _families(draft: Draft) -> list[dict[int, Key]]:
    """Rules with one action and the same tests but for one, with its key. The largest families come first."""
    families: dict[object, dict[int, Key]] = defaultdict(dict)
    for number in draft.numbers():
        tests = frozenset(draft.box(number).items())
        for key, values in draft.box(number).items():
            if not (values.negated and draft.needs_a_condition(number)):
                subject = (key.feature,) if isinstance(key, Claim) and _are_values(key, values) else key
                families[subject, draft.winners[number], tests - {(key, values)}][number] = key
    return sorted((family for family in families.values() if len(family) > 1), key=lambda each: -len(each))


def _are_values(claim: Claim, values: Values) -> bool:
    return isinstance(claim.operand, tuple) and values == YES


def _move(draft: Draft, number: int, into: int) -> bool:
    """Merge a rule into another, at that one's place, where that changes no decision."""
    between = draft.after(min(number, into)) & before(max(number, into))
    if draft.rival(draft.box(number), number, between) is not None:
        return False
    draft.unscore(draft.box(number), number, between)
    draft.drop(number, into)
    return True


def _union(siblings: list[tuple[Box, Key]]) -> Box:
    """The first box, with the test in which they differ made wide enough for all."""
    box, key = siblings[0]
    if isinstance(key, Claim) and _are_values(key, box[key]):
        lists = [claim.operand for _, claim in siblings if isinstance(claim, Claim)]
        wider = Claim.among(
            key.feature, (value for each in lists if isinstance(each, tuple) for value in each)
        )
        rest = {other: values for other, values in box.items() if other != key}
        return {**rest, wider: rest.get(wider, ANY) & YES}
    tests = [each[key] for each, _ in siblings]
    named = Values(frozenset().union(*(test.named for test in tests if not test.negated)))
    return {**box, key: reduce(or_, (test for test in tests if test.negated), named)}
