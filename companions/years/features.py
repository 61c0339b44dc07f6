"""What the year tagger sees of a number. Nothing here depends on the text's language."""

import re
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple
from unicodedata import normalize

from ...runtime.tags.tagset import UPOS_KEY, ud_parts
from .numbers import LAST_DAY, RANGE_MARKS, Number, range_end

#: Each feature's default weight. Those of the neighbours largely repeat each other, so each counts little.
WEIGHTS = {
    "shape": 1,
    "recent": 0.75,
    "left-word": 0.5,
    "right-word": 0.5,
    "second-left-word": 0.25,
    "second-right-word": 0.25,
    "left-forms": 0.25,
    "right-form": 0.5,
    "right-class": 0.25,
    "both-classes": 0.25,
}
#: Hasselrot's.
ORIGINAL_WEIGHTS = {"left-class": 1, "right-class": 1}
FEATURES = (*WEIGHTS, "left-class", "suffix")
#: The value of a feature that says nothing of this number.
SILENT = "<silent>"
#: How many tokens on each side of a number can matter.
REACH = 5

_RECENT, _CLOSE = 6, 40
_EDGE = "<edge>"


class Token(NamedTuple):
    word: str
    tag: str
    number: Number | None = None


#: What lies past either end of a sentence.
EDGE = Token(_EDGE, _EDGE)


class Describer:
    """Describes a text's candidates, which it must be given in order."""

    def __init__(self, class_length: int = 0) -> None:
        self._class_length = class_length
        self._recent: deque[int] = deque(maxlen=_RECENT)

    def __call__(self, number: Number, window: Sequence[Token]) -> dict[str, str]:
        """Every feature's value. The window holds the number, and `REACH` tokens on each side."""
        # A range is a year or not as a whole, so its two ends share the neighbours outside it.
        in_full = _range_end(window, REACH)
        first = REACH - 2 if in_full else REACH
        last = REACH + 2 if _range_end(window, REACH + 2) else REACH
        far_left, left, right, far_right = *window[first - 2 : first], *window[last + 1 : last + 3]
        number = in_full or number
        return {
            "shape": "decade" if number.suffix else number.size,
            "recent": self._compare(int(number.digits)),
            "left-word": _word(left),
            "right-word": _word(right),
            "second-left-word": _word(far_left),
            "second-right-word": _word(far_right),
            "left-forms": f"{_form(far_left)} {_form(left)}",
            "right-form": _form(right),
            "both-classes": f"{self._word_class(left)} {self._word_class(right)}",
            "left-class": self._word_class(window[REACH - 1]),
            "right-class": self._word_class(window[REACH + 1]),
            "suffix": number.suffix,
        }

    def _compare(self, value: int) -> str:
        """The years of one text lie close together, whatever its period. So do any small numbers."""
        if value < 100:
            return SILENT
        is_close = any(0 < abs(value - earlier) <= _CLOSE for earlier in self._recent)
        self._recent.append(value)
        return "close" if is_close else "far"

    def _word_class(self, token: Token) -> str:
        if token.number:
            return "?"
        if token is EDGE:
            return _EDGE
        if token.tag.startswith(f"{UPOS_KEY}="):
            return ud_parts(token.tag)[0]
        return token.tag[: self._class_length] or re.split(r"(?<=\w)[.|]", token.tag, maxsplit=1)[0]


def _range_end(window: Sequence[Token], index: int) -> Number | None:
    """The number at `index` in full, if it ends a range."""
    first, mark, last, after, later, beyond = window[index - 2 : index + 4]
    if not (first.number and mark.word in RANGE_MARKS and last.number):
        return None
    end = range_end(first.number, last.number)
    # The 22 of "1804 – 22 July 1870" or of "2001 - 22 - 07" is a day, unlike that of "1914–22 and 1930–35".
    starts_date = (after.word[:1].isalpha() or after.word == mark.word) and later.number
    if end and end != last.number and int(last.number.digits) <= LAST_DAY and starts_date:
        return end if beyond.word in RANGE_MARKS else None
    return end


def _word(token: Token) -> str:
    return f"<{token.number.size}>" if token.number else normalize("NFC", token.word.lower())


def _form(token: Token) -> str:
    """What a word looks like. It tells a month or an era that training never met from a unit."""
    word = token.word
    if token.number and token.number.size in ("0-9", "00-31"):
        return "<day>"
    if token.number or token is EDGE or not any(map(str.isalnum, word)):
        return _word(token)
    if word.isupper() and len(word) > 1:
        return "A" * min(len(word), 3)
    return ("Aa" if word[0].isupper() else "a") + "." * word.endswith(".")
