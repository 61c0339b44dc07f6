"""Where a part of a token's analysis is kept, and how it is spelt there.

The fields that formats share are `tag`, `lemma`, `upos` and `feats`. A field's value is plain text, and
"" where the token has none. Any other field moves only between files that give it the same name.
"""

import re
from collections.abc import Iterable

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
    """A column with a placeholder for no value, in which a list has its own separator."""

    def __init__(self, place: int, label: str, empty: str = "", separator: str = "|") -> None:
        super().__init__(place, label)
        self._empty = empty
        self._separator = separator

    def get(self, text: str) -> str:
        text = text.strip(" ")
        return "" if text == self._empty else text.replace(self._separator, "|")

    def put(self, text: str, value: str) -> str:
        return value.replace("|", self._separator) or self._empty


class Lempos(Field):
    """The lemma in `točka-s`, which ends in a letter for the part of speech."""

    def get(self, text: str) -> str:
        return re.sub(r"(?<=.)-\w$", "", text.strip())

    def put(self, text: str, value: str) -> str:
        return value + text.strip()[len(self.get(text)) :]


class Pointer(Field):
    """The `Ncmsn` of `ana="mte:Ncmsn sem:Z1"`."""

    def __init__(self, place: str, prefix: str) -> None:
        super().__init__(place, f"{place}, behind {prefix}")
        self._prefix = prefix
        self._item = re.compile(rf"(?<!\S){re.escape(prefix)}(\S*)")

    def get(self, text: str) -> str:
        item = self._item.search(text)
        # A bare tag among prefixed ones is still the tag.
        return item[1] if item else "" if re.search("[:#]", text) else text.strip()

    def put(self, text: str, value: str) -> str:
        item = self._item.search(text)
        if item:
            return text[: item.start(1)] + value + text[item.end() :]
        return value if self.get(text) else f"{text} {self._prefix}{value}".lstrip()


class Keyed(Field):
    """The `Ncmsn` of `msd="Case=Nom|XPOS=Ncmsn"`."""

    def __init__(self, place: str, key: str) -> None:
        super().__init__(place, f"{place}, under {key}")
        self._key = f"{key}="

    def get(self, text: str) -> str:
        return next((pair[len(self._key) :] for pair in _pairs(text) if pair.startswith(self._key)), "")

    def put(self, text: str, value: str) -> str:
        pairs = _pairs(text)
        index = next((i for i, pair in enumerate(pairs) if pair.startswith(self._key)), len(pairs))
        pairs[index : index + 1] = [self._key + value] if value else []
        return "|".join(pairs)


class Features(Field):
    """The UD features of `msd="UPosTag=NOUN|Case=Nom|SpaceAfter=No"`. The other keys keep their places."""

    def get(self, text: str) -> str:
        return "|".join(filter(_is_feature, _pairs(text)))

    def put(self, text: str, value: str) -> str:
        pairs = _pairs(value)
        for other in reversed([pair for pair in _pairs(text) if not _is_feature(pair)]):
            later = (i for i, pair in enumerate(pairs) if pair > other)
            pairs.insert(0 if other.lower().startswith("upos") else next(later, len(pairs)), other)
        return "|".join(pairs)


def keys_of(texts: Iterable[str]) -> dict[str, str]:
    """The keys among `Key=value` pairs, by their lower case."""
    keys = {pair.partition("=")[0] for pair in set(_pairs("|".join(texts)))}
    return {key.lower(): key for key in sorted(keys)}


def _pairs(text: str) -> list[str]:
    return [pair for pair in text.strip().split("|") if pair not in ("", "_")]


def _is_feature(pair: str) -> bool:
    return pair.partition("=")[0].lower() not in _NOT_FEATURES
