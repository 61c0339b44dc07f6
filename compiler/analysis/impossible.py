"""Find tests that are each sound but that no real token passes together."""

from collections.abc import Iterable
from functools import cache

from ...runtime.features.registry import Feature, parse_feature, possible_values
from ...runtime.tags.tagset import ABSENT, Tagset, TagTable
from .constraints import PREFIXES, Rows, marks_named, reads_one_tag
from .regions import ANY, NONE, Box, Claim, Key, Values, one_of


class Impossibilities:
    """A quick test that misses some impossible boxes, but never blames a possible one."""

    def __init__(self, boxes: Iterable[Box], tagset: Tagset | None, taggers: int) -> None:
        self._tagset = tagset or Tagset()
        self._taggers = taggers
        self._rows = None
        if isinstance(tagset, TagTable):
            self._rows = Rows(tagset, marks_named(boxes))
            self._passing, self._values = cache(self._rows.passing), cache(self._rows.values)
        self.bounds = cache(self._bounds)

    def _bounds(self, name: str) -> Values:
        feature = parse_feature(name)
        possible = feature and possible_values(feature, self._tagset)
        return Values(possible) if possible else ANY

    def culprits(self, box: Box) -> list[Key]:
        """Tests that cannot all hold, none of them spare. Empty where the box seems possible."""
        if self._possible(box):
            return []
        for key in list(box):
            fewer = {other: values for other, values in box.items() if other != key}
            box = box if self._possible(fewer) else fewer
        return list(box)

    def _possible(self, box: Box) -> bool:
        tags: dict[object, int] = {}
        links: list[tuple[str, str, bool]] = []
        for key, values in box.items():
            if isinstance(key, Claim):
                continue
            if not isinstance(key, str):
                links.append((*key, not values.negated))
            elif values.negated and values & self.bounds(key) == NONE:
                return False
            elif (feature := parse_feature(key)) and feature.agreement:
                links += self._agreement(feature, values & self.bounds(key))
            elif self._rows and feature and reads_one_tag(feature):
                tags[feature.source] = tags.get(feature.source, -1) & self._passing(feature.base, values)
                if not tags[feature.source]:
                    return False
        for one, other, equal in links:
            first, second = self._allowed(one, box, tags), self._allowed(other, box, tags)
            fixed_alike = first == second and len(first.named) == 1 and not first.negated
            if first & second == NONE if equal else fixed_alike:
                return False
        return True

    def _agreement(self, feature: Feature, values: Values) -> list[tuple[str, str, bool]]:
        """What `Agree_X` says of `X_1` and `X_2`. Among more taggers, "no" says nothing of any two."""
        prefix = PREFIXES[feature.source.offset]
        equal = values.within(one_of("yes", ABSENT))
        telling = equal or (values == one_of("no") and self._taggers == 2)
        return [(f"{prefix}{feature.base}_1", f"{prefix}{feature.base}_2", equal)] if telling else []

    def _allowed(self, name: str, box: Box, tags: dict[object, int]) -> Values:
        feature = parse_feature(name)
        allowed = box.get(name, ANY) & self.bounds(name)
        # The rows lack the marks that no rule names, so they bound POS and Tag only where no mark passes.
        if self._rows and feature and reads_one_tag(feature) and feature.source in tags:
            left = tags[feature.source]
            if feature.attribute or not left & self._rows.marks:
                allowed &= self._values(feature.base, left)
        return allowed
