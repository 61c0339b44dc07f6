"""The values of features under one tagset. Cells repeat, so what has been worked out is kept."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from ..cache import Cache
from ..corpus.tokens import EDGE, EDGE_WORD, Spell
from ..tags.tagset import ABSENT, Tagset
from .registry import CHOSEN, Compared, Feature, Record


class Describer:
    """`absent` is what a feature is where the token or the attribute is missing.

    Only MetaTaggerTag passes None, on which no test holds.
    """

    def __init__(self, tagset: Tagset, absent: str | None = ABSENT) -> None:
        self._absent = absent
        self._shared: dict[tuple[Feature, ...], Cache[Any, Record]] = {}
        blank = {} if absent else dict.fromkeys(tagset.attributes, ABSENT)
        known = getattr(tagset, "tags", ())
        self._parts: Cache[str, Record] = Cache(
            lambda tag: {**(blank if tag in known else {}), **tagset.describe(tag), "Tag": tag or ABSENT}
        )

    def _opener(self, column: str, spell: Spell) -> Callable[[Any], Any]:
        """From a cell to what a feature's definition reads, which is None beyond the text."""
        if column == "word":
            return lambda word: None if word == EDGE_WORD else spell(word)
        if column in ("tag", CHOSEN):
            return lambda tag: None if tag == EDGE else self._parts[tag]
        if column == "tags":
            return lambda tags: None if tags[0] == EDGE else self._compare(tags)
        if column == "lemmas":
            return lambda said: None if said[0] == EDGE else Compared(said, {"Lemma" * (len({*said}) > 1)})
        return lambda cell: None if cell == EDGE else cell

    def _compare(self, tags: Sequence[str]) -> Compared:
        first, *others = map(self._parts.__getitem__, tags)
        return Compared(tags, {part for other in others for part, _ in first.items() ^ other.items()})

    def records(self, features: Sequence[Feature], spell: Spell) -> Cache[Any, Record]:
        """From a cell to the values of some features of its column, by their names."""
        absent, opened = self._absent, self._opener(features[0].source.column, spell)
        readers = [(feature.name, feature.definition.read, feature) for feature in features]
        beyond = {feature.name: self._values(feature, [None])[0] for feature in features}

        def record(cell: Any) -> Record:
            content = opened(cell)
            return (
                beyond if content is None else {name: read(content, f) or absent for name, read, f in readers}
            )

        cache = Cache(record)
        # How a word is spelt depends on its file. All else is the same for every corpus.
        is_word = features[0].source.column == "word"
        return cache if is_word else self._shared.setdefault(tuple(features), cache)

    def columns(
        self, features: Sequence[Feature], spell: Spell, cells: Sequence[Any]
    ) -> list[list[str | None]]:
        """For each of some features of one column, its values in the cells."""
        contents = list(map(self._opener(features[0].source.column, spell), cells))
        return [self._values(feature, contents) for feature in features]

    def _values(self, feature: Feature, contents: list[Any]) -> list[str | None]:
        read, absent, edge = feature.definition.read, self._absent, self._absent and feature.definition.edge
        return [edge if content is None else read(content, feature) or absent for content in contents]


#: One describer for all the files of a folder, which then need not each work out the same records.
shared_describer = lru_cache(maxsize=2)(Describer)
