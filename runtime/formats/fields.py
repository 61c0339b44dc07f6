"""Where a part of a token's analysis is kept, and how it is spelt there.

The fields that formats share are `tag`, `lemma`, `upos` and `feats`. A field's value is plain text, and
"" where the token has none. Any other field moves only between files that give it the same name.
"""

import re
from collections.abc import Collection, Iterable

from ..tags.tagset import UPOS_KEY

#: Keys that ride among UD features without being any.
_NOT_FEATURES = {
    UPOS_KEY.lower(),
    "upos",
    "xpostag",
    "xpos",
    "spaceafter",
    "spacesafter",
    "spacesbefore",
    "ner",
}
#: What files write where a token has no value in a layer.
_BLANKS = {"tag": ("_",), "upos": ("_", "-", "NA"), "feats": ("_", "-", "--", "NA"), "lemma": ("_",)}
#: Where spaces separate features, `|` separates the words of a contraction. Its features are then one value.
_BETWEEN_WORDS = "\N{BROKEN BAR}"


class Field:
    """A field that fills its place: an attribute's name, or a column's index."""

    def __init__(self, place: str | int, label: str = "") -> None:
        self.place = place
        self.label = label or str(place)

    # Equal fields of different files share their memos.
    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(self.label)

    def get(self, text: str) -> str:
        return text.strip(" ")

    def put(self, text: str, value: str) -> str:
        return value


class Cell(Field):
    """A column or an attribute with placeholders for no value, in which a list has its own separator."""

    def __init__(
        self,
        place: str | int,
        label: str,
        empty: str = "",
        blanks: tuple[str, ...] = (),
        separator: str = "|",
    ) -> None:
        """`empty` is written for no value, and `blanks` are read as none too."""
        super().__init__(place, label)
        self._empty = empty
        self._blanks = (empty, *blanks)
        self._separator = separator

    def get(self, text: str) -> str:
        text = text.strip(" ")
        if text in self._blanks:
            return ""
        if self._separator != "|" and "|" in text:
            return text.replace("|", _BETWEEN_WORDS)
        return text.replace(self._separator, "|")

    def keeps(self, texts: list[str]) -> bool:
        """Whether each of some texts without outer spaces is its own value."""
        return self._separator == "|" and set(self._blanks).isdisjoint(texts)

    def put(self, text: str, value: str) -> str:
        if self._separator != "|":
            value = value.replace("|", self._separator).replace(_BETWEEN_WORDS, "|")
        return value or self._empty


class Unspaced(Cell):
    """A column of CoNLL-U in which white space is forbidden."""

    def put(self, text: str, value: str) -> str:
        return super().put(text, "_".join(value.split()))


def layer_cell(
    layer: str, place: str | int, label: str, seen: Collection[str], empty: str = "", separator: str = "|"
) -> Cell:
    """No value is written as `empty` if that is given, or else as the file was `seen` to write it."""
    blanks = _BLANKS.get(layer, ())
    return Cell(place, label, empty or next((mark for mark in blanks if mark in seen), ""), blanks, separator)


class Lempos(Field):
    """The lemma in `točka-s`, which ends in a letter for the part of speech."""

    def get(self, text: str) -> str:
        return self.parts(text)[0]

    def put(self, text: str, value: str) -> str:
        return value + self.parts(text)[1]

    @staticmethod
    def parts(text: str) -> tuple[str, str]:
        lemma = re.sub(r"(?<=.)-\w$", "", text.strip())
        return lemma, text.strip()[len(lemma) :]


class Pointer(Field):
    """The `Ncmsn` of `ana="mte:Ncmsn sem:Z1"`, or the `noun plural` of `ana="#noun #plural"`."""

    def __init__(self, place: str, prefix: str) -> None:
        super().__init__(place, f"{place}, behind {prefix}")
        self._prefix = prefix

    def get(self, text: str) -> str:
        own = [item.removeprefix(self._prefix) for item in text.split() if item.startswith(self._prefix)]
        # A bare tag among prefixed ones is still the tag.
        return " ".join(own) if own or re.search("[:#]", text) else text.strip()

    def put(self, text: str, value: str) -> str:
        items = text.split()
        places = [index for index, item in enumerate(items) if item.startswith(self._prefix)]
        if not places and self.get(text):
            return value
        others = [item for item in items if not item.startswith(self._prefix)]
        first = places[0] if places else len(items)
        return " ".join([*others[:first], *(self._prefix + part for part in value.split()), *others[first:]])


class Keyed(Field):
    """The `Ncmsn` of `msd="Case=Nom|XPOS=Ncmsn"`."""

    def __init__(self, place: str | int, key: str, label: str = "") -> None:
        super().__init__(place, f"{label or place}, under {key}")
        self.key = key
        self._key = f"{key}="

    def get(self, text: str) -> str:
        return next((pair[len(self._key) :] for pair in _pairs(text) if pair.startswith(self._key)), "")

    def put(self, text: str, value: str) -> str:
        pairs = _pairs(text)
        index = next((i for i, pair in enumerate(pairs) if pair.startswith(self._key)), None)
        if index is None:
            index = 0 if self.key.lower().startswith("upos") else len(pairs)
        else:
            del pairs[index]
        pairs[index:index] = [self._key + value] if value else []
        return "|".join(pairs)


class Features(Field):
    """The UD features of `msd="UPosTag=NOUN|Case=Nom|SpaceAfter=No"`. The other keys keep their places."""

    def __init__(self, place: str | int, label: str = "", empty: str = "") -> None:
        super().__init__(place, label)
        self._empty = empty

    def get(self, text: str) -> str:
        return "|".join(filter(_is_feature, _pairs(text)))

    def put(self, text: str, value: str) -> str:
        pairs = _pairs(value)
        for other in reversed([pair for pair in _pairs(text) if not _is_feature(pair)]):
            later = (i for i, pair in enumerate(pairs) if pair > other)
            pairs.insert(0 if other.lower().startswith("upos") else next(later, len(pairs)), other)
        return "|".join(pairs) or self._empty


def keys_of(texts: Iterable[str]) -> dict[str, str]:
    """The keys among `Key=value` pairs, by their lower case."""
    keys = {pair.partition("=")[0] for pair in set(_pairs("|".join(texts)))}
    return {key.lower(): key for key in sorted(keys)}


def _pairs(text: str) -> list[str]:
    return [pair for pair in text.strip().split("|") if pair not in ("", "_")]


def _is_feature(pair: str) -> bool:
    return pair.partition("=")[0].lower() not in _NOT_FEATURES
