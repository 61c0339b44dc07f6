"""What a tag becomes when a correction sets one of its parts."""

from collections.abc import Mapping

from .tagset import ABSENT, UPOS_TAGS, Tagset, TagTable, ud_tag


class Retagger:
    def __init__(self, tagset: Tagset) -> None:
        self._tagset = tagset
        self._by_pos: dict[str, dict[str, Mapping[str, str]]] = {}
        if isinstance(tagset, TagTable):
            for tag, row in tagset.tags.items():
                self._by_pos.setdefault(tagset.describe(tag)["POS"], {})[tag] = row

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
            return self._nearest({**tagset.describe(tag), part: value}, part) or tag
        if part == "Tag" or (part == "POS" and tag in UPOS_TAGS and value in UPOS_TAGS):
            return value
        if tag in UPOS_TAGS or not tagset.is_ud(tag):
            return tag
        pairs = {**tagset.describe(tag), part: value}
        upos = pairs.pop("POS", "")
        return ud_tag((upos, "|".join(f"{name}={text}" for name, text in pairs.items() if text != ABSENT)))

    def _nearest(self, wanted: dict[str, str], part: str) -> str | None:
        """The one tag that has the new value, contradicts no other, and gains or loses the fewest attributes.

        An accusative noun may have an animacy that its nominative lacks, so an exact match may not exist.
        """
        tags = self._by_pos.get(wanted.pop("POS"), {})
        distances = {
            tag: len(row.keys() ^ wanted.keys())
            for tag, row in tags.items()
            if row.get(part, ABSENT) == wanted.get(part, ABSENT)
            and all(row.get(name, value) == value for name, value in wanted.items())
        }
        least = min(distances.values(), default=0)
        nearest = [tag for tag, distance in distances.items() if distance == least]
        return nearest[0] if len(nearest) == 1 else None
