"""The pass that makes one rule of several."""

from collections import defaultdict
from functools import reduce
from operator import or_

from ..analysis.regions import Key, Values
from ..analysis.solver import before
from .draft import Draft


def merge_siblings(draft: Draft) -> None:
    """Merge rules that differ in one feature's values: `X = a` and `X = b` become `X IN {a, b}`.

    The merged rule stands where the first or the last of them stood, if no rule between them objects.
    """
    for upward in (True, False):
        merged: set[int] = set()
        for key, family in _families(draft):
            waiting = sorted(set(family) - merged, reverse=upward)
            while waiting:
                run = [waiting.pop()]
                while waiting and _move(draft, waiting[-1], run[0]):
                    run.append(waiting.pop())
                if len(run) > 1:
                    draft.rewrite(
                        run[0], {**draft.box(run[0]), key: _union([draft.box(n)[key] for n in run])}
                    )
                    merged.update(run)


def _families(draft: Draft) -> list[tuple[Key, list[int]]]:
    """Rules with one action and the same tests but for one feature, the largest families first."""
    families: dict[tuple[Key, object, object], list[int]] = defaultdict(list)
    for number in draft.numbers():
        tests, tagger = frozenset(draft.box(number).items()), draft.rules[number].tagger
        for test in draft.box(number).items():
            families[test[0], tagger, tests - {test}].append(number)
    found = [(key, family) for (key, _, _), family in families.items() if len(family) > 1]
    return sorted(found, key=lambda each: -len(each[1]))


def _move(draft: Draft, number: int, heir: int) -> bool:
    """Give up a rule's place for its heir's, where that changes no decision."""
    between = draft.after(min(number, heir)) & before(max(number, heir))
    if draft.rival(draft.box(number), number, between) is not None:
        return False
    draft.unscore(draft.box(number), number, between)
    draft.drop(number, heir)
    return True


def _union(tests: list[Values]) -> Values:
    named = Values(frozenset().union(*(test.named for test in tests if not test.negated)))
    return reduce(or_, (test for test in tests if test.negated), named)
