"""What a tag becomes when a correction sets one of its parts."""

from collections import defaultdict
from collections.abc import Mapping

from .tagset import ABSENT, UPOS_TAGS, Tagset, TagTable, ud_tag


class Retagger:
    def __init__(self, tagset: Tagset) -> None:
        self._tagset = tagset
        self._indexes: dict[tuple[str, str], defaultdict[str, set[str]]] = {}

    def __call__(self, tag: str, part: str, value: str) -> str:
        """The new tag. It is the old one where the tagset lacks either, so no tag leaves the table."""
        tagset = self._tagset
        if not tag or (value == ABSENT and part in ("Tag", "POS")):
            return tag
        if isinstance(tagset, TagTable):
            if tag not in tagset.tags:
                return tag
            if part == "Tag":
                return value if value in tagset.tags else tag
            return self._nearest(tagset, {**tagset.describe(tag), part: value}, part) or tag
        if part == "Tag" or (part == "POS" and tag in UPOS_TAGS and value in UPOS_TAGS):
            return value
        if tag in UPOS_TAGS or not tagset.is_ud(tag):
            return tag
        pairs = {**tagset.describe(tag), part: value}
        upos = pairs.pop("POS", "")
        return ud_tag((upos, "|".join(f"{name}={text}" for name, text in pairs.items() if text != ABSENT)))

    def _nearest(self, table: TagTable, wanted: dict[str, str], part: str) -> str | None:
        """The one tag that has the new value, contradicts no other, and gains or loses the fewest attributes.

        An accusative noun may have an animacy that its nominative lacks, so an exact match may not exist.
        """
        pos = wanted["POS"]
        tags = self._index(table, pos, part)[wanted[part]]
        for name, value in wanted.items():
            having = self._index(table, pos, name)
            tags = tags & having[value] | tags & having[ABSENT]
        distances = {tag: len(table.tags[tag].keys() ^ wanted.keys()) for tag in tags}
        least = min(distances.values(), default=0)
        nearest = [tag for tag, distance in distances.items() if distance == least]
        return nearest[0] if len(nearest) == 1 else None

    def _index(self, table: TagTable, pos: str, name: str) -> Mapping[str, set[str]]:
        """The tags of one part of speech, by their value of an attribute."""
        if (pos, name) not in self._indexes:
            index = self._indexes[pos, name] = defaultdict(set)
            for tag in table.tags if name == "POS" else self._index(table, pos, "POS")[pos]:
                index[table.describe(tag).get(name, ABSENT)].add(tag)
        return self._indexes[pos, name]
