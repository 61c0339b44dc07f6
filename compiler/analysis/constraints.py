"""What real tokens allow: features depend on each other, and a tag table has only so many rows."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import permutations
from operator import and_, or_
from string import punctuation

from ...runtime.features.registry import (
    CHOSEN,
    OFFSETS,
    Feature,
    by_source,
    parse_feature,
    possible_values,
)
from ...runtime.tags.tagset import ABSENT, Tagset, TagTable
from ..checks.values import LIKE_A_TAG
from .regions import SAME, Box, Input, Key, Values, one_of, pair, value_of

PREFIXES = {offset: prefix for prefix, offset in OFFSETS.items()}


class Rows:
    """The tags of a table, and some outside it, as the bits of an integer."""

    def __init__(self, table: TagTable, others: Iterable[str]) -> None:
        tags = dict.fromkeys([*table.tags, *others])
        self.all = (1 << len(tags)) - 1
        self.marks = self.all ^ ((1 << len(table.tags)) - 1)
        self._having: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
        for number, tag in enumerate(tags):
            for base, value in [*table.describe(tag).items(), ("Tag", tag)]:
                self._having[base][value] |= 1 << number
        for base in table.attributes:
            self._having[base][ABSENT] = self.all ^ reduce(or_, self._having[base].values(), 0)

    def passing(self, base: str, values: Values) -> int:
        """The tags whose `POS`, `Tag` or attribute has one of the values."""
        named = reduce(or_, (self._having[base].get(value, 0) for value in values.named), 0)
        return self.all ^ named if values.negated else named

    def values(self, base: str, among: int) -> Values:
        return one_of(*(value for value, tags in self._having[base].items() if tags & among))


def reads_one_tag(feature: Feature) -> bool:
    return feature.source.column in ("tag", CHOSEN) and not feature.is_lexical


def marks_named(boxes: Iterable[Box]) -> list[str]:
    """Tags that need no row: a full stop, the text's edge, and whatever else the boxes ask of a tag."""
    marks = {".", ABSENT}
    for key, values in {test for box in boxes for test in box.items()}:
        if isinstance(key, str) and (feature := parse_feature(key)) and feature.base in ("POS", "Tag"):
            marks |= {value for value in values.named if not LIKE_A_TAG.search(value)}
    # Some mark always remains that the boxes do not rule out by name.
    return sorted(marks | set([mark for mark in punctuation if mark not in marks][:1]))


class Constraints:
    """Objects to inputs that no text gives, as far as the features of some boxes can tell."""

    def __init__(self, boxes: list[Box], names: Iterable[str], target: str, tagset: Tagset | None) -> None:
        self._tagset = tagset or Tagset()
        features = [feature for name in names if (feature := parse_feature(name))]
        self._taggers = range(1, max([2, *(feature.tagger for feature in features)]) + 1)
        answer = "Tag" if target == "Tagger" else "Lemma"
        # Rules are asked only where the taggers' answers differ.
        self._compared = sorted(
            {(PREFIXES[f.source.offset], f.base) for f in features if f.agreement or f.base == "Tag"}
            | {("", answer)}
        )
        self._impossible: list[Box] = [self._all_equal("", answer)]
        self._impossible += self._agreements({feature.name for feature in features})
        spelt_out = {f"{prefix}{base}_{k}" for prefix, base in self._compared for k in self._taggers}
        #: The features that a realistic input gives a value.
        self.names = sorted({feature.name for feature in features} | spelt_out)
        self._sources = by_source(self.names)
        self._impossible += self._same_tags()
        self.bounds = self._bounds()
        self._rows = Rows(tagset, marks_named(boxes)) if isinstance(tagset, TagTable) else None

    def _all_equal(self, prefix: str, base: str) -> dict[Key, Values]:
        return {pair(f"{prefix}{base}_1", f"{prefix}{base}_{k}"): SAME for k in self._taggers[1:]}

    def _agreements(self, names: set[str]) -> Iterator[Box]:
        for prefix, base in self._compared:
            if (name := f"{prefix}Agree_{base}") in names:
                equal = self._all_equal(prefix, base)
                yield {name: one_of("no"), **equal}
                yield from ({name: ~one_of("no"), link: ~SAME} for link in equal)

    def _same_tags(self) -> Iterator[Box]:
        """Equal tags have equal attributes."""
        tagged = [f for group in self._sources.values() for f in group if reads_one_tag(f)]
        tags = {feature.source: feature.name for feature in tagged if feature.base == "Tag"}
        for one, other in permutations([f for f in tagged if f.source in tags and f.base != "Tag"], 2):
            if one.base == other.base and one.name < other.name:
                yield {pair(tags[one.source], tags[other.source]): SAME, pair(one.name, other.name): ~SAME}

    def _bounds(self) -> Box:
        bounds: dict[Key, Values] = {}
        for feature in (feature for group in self._sources.values() for feature in group):
            if feature.base == "Votes":
                bounds[feature.name] = one_of(*map(str, self._taggers))
            elif possible := possible_values(feature, self._tagset):
                bounds[feature.name] = Values(possible)
        return bounds

    def objection(self, point: Input) -> Box | None:
        """A box of impossible inputs around this one, or None where it can occur."""
        for source, features in self._sources.items():
            if source.column == "word" and (found := self._misspelt(point, features)):
                return found
            of_tag = [*filter(reads_one_tag, features)]
            if self._rows and of_tag and (found := _no_row(self._rows, point, of_tag)):
                return found
        for box in self._impossible:
            if all((value_of(point, key) in named) != negated for key, (named, negated) in box.items()):
                return box
        return None

    def _misspelt(self, point: Input, features: list[Feature]) -> Box | None:
        """A word settles all its features, and an ending or a beginning settles the shorter ones."""
        for known, other in permutations(features, 2):
            value = point.get(known.name)
            shorter = known.base[:-1] == other.base[:-1] and known.base > other.base
            follows = known.base == "Word" or (known.base == "Lower" and other.base[-1].isdigit()) or shorter
            if follows and isinstance(value, str) and value != ABSENT:
                due = other.definition.read(value, other) or ABSENT
                if due and point.get(other.name) != due:
                    return {known.name: one_of(value), other.name: ~one_of(due)}
        return None


def _no_row(rows: Rows, point: Input, features: list[Feature]) -> Box | None:
    """Values of one tag's features that no tag has together."""

    def turn(feature: Feature) -> int:
        """A whole tag settles its attributes. Where none is named yet, one is picked to fit them."""
        if feature.base == "Tag":
            return 0 if isinstance(point.get(feature.name), str) else 3
        return 1 if feature.base == "POS" else 2

    possible = rows.all if features[0].source.offset else rows.all ^ rows.passing("Tag", one_of(ABSENT))
    settled: dict[str, int] = {}
    for feature in sorted(features, key=turn):
        value = point.get(feature.name)
        having = rows.passing(feature.base, one_of(value)) if isinstance(value, str) else 0
        if not reduce(and_, settled.values(), possible & having):
            # The search would try every value of a feature that is blamed in vain.
            for name in reversed(list(settled)) if having else ():
                others = {other: tags for other, tags in settled.items() if other != name}
                settled = settled if reduce(and_, others.values(), possible & having) else others
            allowed = rows.values(feature.base, reduce(and_, settled.values(), possible))
            # It also changes the first feature of a box before the others.
            return {feature.name: ~allowed, **{name: one_of(str(point[name])) for name in settled}}
        settled[feature.name] = having
    return None
