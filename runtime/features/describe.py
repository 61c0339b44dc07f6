"""The values of features under one tagset. Cells repeat, so what has been worked out is kept."""

from collections.abc import Callable, Sequence
from functools import lru_cache, reduce
from typing import Any

from ..cache import Cache
from ..corpus.tokens import EDGE, EDGE_WORD, Spell
from ..tags.layers import TAG_LAYERS, overlay
from ..tags.tagset import ABSENT, Tagset, unpacked
from .registry import CHOSEN, Compared, Feature, Record


class Describer:
    """`absent` is what a feature is where the token or the attribute is missing.

    Only MetaTaggerTag passes None, on which no test holds.
    """

    def __init__(self, tagset: Tagset, absent: str | None = ABSENT) -> None:
        self._absent = absent
        self._shared: dict[tuple[Feature, ...], Cache[Any, Record]] = {}
        self.tagset = tagset
        self._parts: Cache[str, Record] = Cache(self._describe)

    def _describe(self, tag: str) -> Record:
        whole = self.tagset.whole(tag)
        is_known = not self._absent and whole in getattr(self.tagset, "tags", ())
        blank = dict.fromkeys(self.tagset.attributes, ABSENT) if is_known else {}
        layers = {name: value for name, value in zip(TAG_LAYERS, unpacked(tag)) if value}
        return blank | layers | dict(self.tagset.describe(tag)) | {"Tag": whole or ABSENT}

    def _opener(self, column: str, spell: Spell) -> Callable[[Any], Any]:
        """From a cell to what a feature's definition reads, which is None beyond the text."""
        if column == "word":
            return lambda word: None if word == EDGE_WORD else spell(word)
        if column in ("tag", CHOSEN):
            return lambda tag: None if tag == EDGE else self._parts[tag]
        if column == "tags":
            return lambda tags: None if tags[0] == EDGE else self._compare(tags)
        if column == "lemmas":
            return lambda said: (
                None if said[0] == EDGE else Compared(said, {"Lemma" * (len({*said} - {""}) > 1)})
            )
        return lambda cell: None if cell == EDGE else cell

    def _compare(self, tags: Sequence[str]) -> Compared:
        said = [tag for tag in tags if tag] or [""]
        if "\t" in "".join(said):
            # A tagger that lacks a layer sides with another there, and so differs from none that agree.
            fullest = reduce(overlay, reversed(said))
            said = [overlay(fullest, tag) for tag in said]
        first, *others = map(self._parts.__getitem__, said)
        differing = {part for other in others for part, _ in first.items() ^ other.items()}
        return Compared([tag and str(self._parts[tag]["Tag"]) for tag in tags], differing)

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
