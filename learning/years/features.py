"""Which numbers could be years, and what the year tagger sees of each."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ...runtime.tagset import UPOS_KEY, ud_parts

#: Each feature's default weight. The shape counts twice, or the four features of the neighbours, which
#: largely repeat each other, would outvote it.
FEATURES = {"shape": 2, "suffix": 1, "left-class": 1, "right-class": 1, "left-word": 1, "right-word": 1}
#: Hasselrot's.
ORIGINAL_FEATURES = {"left-class": 1, "right-class": 1}
#: Swedish and English decades.
SUFFIXES = ("tal", "talet", "tals", "s")

_JOINERS = "-‐‑'’"
#: As in 1892 – 94, where the first number says what the second is.
_RANGE_MARKS = {"-", "–", "—", "/"}
_EDGE = "<edge>"
_NEUTRAL = "?"
#: The shape of a number that is no candidate.
_OTHER = "other"
#: By the number of digits, ranges of values from the highest down. Days of the month end at 31.
_RANGES = {
    1: [(0, "0-9")],
    2: [(32, "32-99"), (0, "00-31")],
    3: [(100, "100-999")],
    4: [(2101, "2101-9999"), (1500, "1500-2100"), (1000, "1000-1499")],
}


class Token(NamedTuple):
    word: str
    tag: str


class Number(NamedTuple):
    shape: str
    suffix: str

    @property
    def is_candidate(self) -> bool:
        return self.shape != _OTHER


@dataclass(frozen=True)
class YearSettings:
    #: The features in use, and the power to which each one's probability is raised.
    features: Mapping[str, int] = field(default_factory=FEATURES.copy)
    smoothing: float = 0.1
    suffixes: Sequence[str] = SUFFIXES
    #: How many characters of a positional tag make its word class. 0 takes the tag's first part.
    class_length: int = 0

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        suffixes = "|".join(re.escape(suffix.lstrip(_JOINERS)) for suffix in self.suffixes) or "(?!)"
        return re.compile(rf"([0-9]++(?:[.,:/\s][0-9]++)*+)(?:[{_JOINERS}]?({suffixes}))?", re.I)

    def number(self, word: str) -> Number | None:
        """None unless the word is a number in digits."""
        found = self._pattern.fullmatch(word)
        if not found:
            return None
        digits = found[1]
        ranges = _RANGES.get(len(digits), []) if digits.isdecimal() else []
        shape = next((name for least, name in ranges if int(digits) >= least), _OTHER)
        return Number(shape, (found[2] or "").lower())

    def describe(self, before: Sequence[Token], number: Number, right: Token | None) -> dict[str, str]:
        """Every feature's value, given the number's sentence from two tokens before it to one after."""
        values = {"shape": number.shape, "suffix": number.suffix}
        if len(before) > 1 and before[-1].word in _RANGE_MARKS and (first := self.number(before[-2].word)):
            values["shape"] += f" after {first.shape}"
        for side, token in (("left", before[-1] if before else None), ("right", right)):
            values[f"{side}-class"], values[f"{side}-word"] = self._neighbour(token)
        return values

    def _neighbour(self, token: Token | None) -> tuple[str, str]:
        if not token:
            return _EDGE, _EDGE
        if number := self.number(token.word):
            return _NEUTRAL, f"<{number.shape}>"
        return self._word_class(token.tag), token.word.lower()

    def _word_class(self, tag: str) -> str:
        if tag.startswith(f"{UPOS_KEY}="):
            return ud_parts(tag)[0]
        return tag[: self.class_length] or re.split(r"(?<=\w)[.|]", tag, maxsplit=1)[0]


def parse_features(text: str) -> dict[str, int]:
    """Read a list such as `shape:2,left-word`."""
    features = {}
    for item in text.split(","):
        found = re.fullmatch(r"([\w-]+)(?::([1-9]))?", item.strip())
        if not found or found[1] not in FEATURES:
            known = ", ".join(FEATURES)
            raise ValueError(f"{item!r} is none of {known}, with perhaps a weight from :1 to :9")
        features[found[1]] = int(found[2] or 1)
    return features


def format_features(features: Mapping[str, int]) -> str:
    return ",".join(name + f":{weight}" * (weight > 1) for name, weight in features.items())


def parse_suffixes(text: str) -> tuple[str, ...]:
    suffixes = tuple(item.strip() for item in text.split(",") if item.strip())
    if not all(re.fullmatch(r"[^\s\d]\S*", suffix.lstrip(_JOINERS)) for suffix in suffixes):
        raise ValueError(f"expected suffixes with commas between them, as in tal,talet, not {text!r}")
    return suffixes


def parse_smoothing(text: str) -> float:
    if not re.fullmatch(r"[0-9]{1,9}([.,][0-9]{1,20})?(e-[0-9]{1,2})?", text):
        raise ValueError(f"expected a number from 0, such as 1 or 0.5, not {text!r}")
    return float(text.replace(",", "."))


def parse_count(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,15}", text):
        raise ValueError(f"expected a whole number from 0, not {text!r}")
    return int(text)
