"""What a tag becomes when a correction sets one of its parts."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache

from .layers import NO_FEATS, TAG_LAYERS, Layers, layers_of, pairs_of, tag_of
from .tagset import ABSENT, UPOS_TAGS, ZERO, Tagset, TagTable, ud_tag, unpacked


class Retagger:
    def __init__(self, tagset: Tagset) -> None:
        self._tagset = tagset
        self._indexes: dict[tuple[str, str], defaultdict[str, set[str]]] = {}

    def __call__(self, tag: str, part: str, value: str) -> str:
        """The new tag. Only an attribute can be removed, and no XPOS leaves or enters a tag table."""
        if not tag or (value == ABSENT and part in ("Tag", "POS", *TAG_LAYERS)):
            return tag
        layers = layers_of(tag)
        if isinstance(self._tagset, TagTable) and part not in ("UPOS", "Feats"):
            return tag_of(layers._replace(xpos=self._in_table(self._tagset, layers.xpos, part, value)))
        if layers != unpacked(tag) and part in ("Tag", "XPOS"):
            return value
        new = _without_table(unpacked(tag), part, value)
        if layers == unpacked(tag):
            return tag_of(new)
        # The file has one place for its tags, which holds UPOS and any features.
        return new.upos if tag in UPOS_TAGS else ud_tag(new[:2])

    def together(self, tag: str, edits: Sequence[tuple[str, str]]) -> str:
        """The tag with several parts set. A table need only have the result, and no tag on the way to it."""
        table = self._tagset if isinstance(self._tagset, TagTable) else None
        joint = {part: value for part, value in edits if table and part not in ("Tag", *TAG_LAYERS)}
        # A whole layer comes first, or it would undo a change to one of its parts.
        for part, value in sorted(edits, key=lambda edit: edit[0] not in ("Tag", *TAG_LAYERS)):
            tag = tag if part in joint else self(tag, part, value)
        xpos = layers_of(tag).xpos
        if table and joint and xpos in table.tags:
            xpos = self._nearest(table, {**table.describe(xpos), **joint}, joint) or xpos
            return tag_of(layers_of(tag)._replace(xpos=xpos))
        return tag

    def _in_table(self, table: TagTable, xpos: str, part: str, value: str) -> str:
        if xpos not in table.tags:
            return xpos
        if part in ("Tag", "XPOS"):
            return value if value in table.tags else xpos
        return self._nearest(table, {**table.describe(xpos), part: value}, [part]) or xpos

    def _nearest(self, table: TagTable, wanted: dict[str, str], parts: Collection[str]) -> str | None:
        """The one tag that has the new values, contradicts none, and gains or loses the fewest attributes.

        An accusative noun may have an animacy that its nominative lacks, so an exact match may not exist.
        """
        pos = wanted["POS"]
        tags = set.intersection(*(self._index(table, pos, part)[wanted[part]] for part in parts))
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


#: One for all the engines under a tagset, which then need not each index its table.
shared_retagger = lru_cache(maxsize=2)(Retagger)


def _without_table(old: Layers, part: str, value: str) -> Layers:
    """`Tag` and `POS` set the layers that their value is a value of, if the token has those."""
    if part in TAG_LAYERS:
        return old._replace(**{part.lower(): value})
    if part == "POS":
        return old._replace(upos=value) if old.upos and (len(value) > 1 or value in UPOS_TAGS) else old
    if part == "Tag":
        new = unpacked(value)
        # `SYM` and `X` are XPOS values too.
        if new.xpos or (value in UPOS_TAGS and old.xpos and (not old.upos or value in ("SYM", "X"))):
            return old._replace(xpos=value) if old.xpos else old
        return Layers(old.upos and (new.upos or old.upos), old.feats and (new.feats or old.feats), old.xpos)
    if not old.upos and not old.feats:
        return old
    pairs = pairs_of(old.feats) | {part: ABSENT if value in (ZERO, "Zero") else value}
    if value == ABSENT:
        del pairs[part]
    return old._replace(feats="|".join(map("=".join, pairs.items())) or (old.feats and NO_FEATS))
