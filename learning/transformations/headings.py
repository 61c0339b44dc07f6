"""Put learned rules under headings, by the dispute that each settles most often."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ...grammar.nodes import Comment, Rule, Statement
from ...runtime.tags.tagset import ABSENT
from ..training_set import TrainingSet
from .greedy import Found

#: A rule builds on others if they changed more than this share of the values that it did.
_OVERLAP = 0.1


class Headed(NamedTuple):
    heading: str
    rule: Rule
    #: The layer and the row of each value that it changed in the training text.
    changed: set[tuple[str, int]]


class _Group(NamedTuple):
    heading: str
    rules: list[Rule]
    changed: set[tuple[str, int]]


def under_headings(rules: Iterable[Headed]) -> list[Statement]:
    """A rule moves up to the last group with its heading, unless it would pass one that it builds on."""
    groups: list[_Group] = []
    for heading, rule, changed in rules:
        home = _home(groups, heading, changed)
        if not home:
            groups.append(home := _Group(heading, [], set()))
        home.rules.append(rule)
        home.changed.update(changed)
    return [each for title, own, _ in groups for each in section(title, own, "##")]


def section(title: str, statements: Sequence[Statement], mark: str = "#") -> list[Statement]:
    return [Comment((f"{mark} {title}",), detached=True), *statements] if statements else []


def _home(groups: Sequence[_Group], heading: str, changed: set[tuple[str, int]]) -> _Group | None:
    for group in reversed(groups):
        if group.heading == heading:
            return group
        if len(changed & group.changed) > _OVERLAP * len(changed):
            break
    return None


def heading_of(found: Found, sample: TrainingSet, layer: str) -> str:
    """As in "Case: accusative or nominative", or only "Case" where no two values make up half the fixes."""
    disputes = Counter[tuple[str, ...]]()
    for change, times in Counter((fix.old, fix.new) for fix in found.fixes if layer != "Lemma").items():
        for dispute in _disputes(change, sample, layer):
            disputes[dispute] += times
    parts = Counter[str]()
    for (part, *_), times in disputes.items():
        parts[part] += times
    if not parts:
        return layer
    part = max(sorted(parts), key=parts.__getitem__)
    commonest = max(sorted(each for each in disputes if each[0] == part), key=disputes.__getitem__)
    if 2 * disputes[commonest] < len(found.fixes):
        return part
    return f"{part}: {' or '.join('none' if value == ABSENT else value for value in commonest[1:])}"


def _disputes(tags: Sequence[str], sample: TrainingSet, layer: str) -> Iterator[tuple[str, ...]]:
    """Each part in which two tags differ, with its two values."""
    one, other = map(sample.tagset.describe, tags)
    if layer != sample.attribute_layer or len(one) == len(other) == 1:
        yield layer, *sorted(sample.value_in(layer, tag) for tag in tags)
        return
    parts = ["POS"] if one.get("POS") != other.get("POS") else sorted({*one, *other})
    for part in parts:
        if (values := sorted({one.get(part, ABSENT), other.get(part, ABSENT)}))[1:]:
            yield part, *values
