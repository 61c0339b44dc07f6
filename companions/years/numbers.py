"""Which words are numbers, which numbers could be years, and which two make a range."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

#: What may stand between the digits and a suffix.
JOINERS = "-‐‑'’"
RANGE_MARKS = frozenset("-‐‑‒–—−/")
LAST_DAY = 31
#: The shape of a number that is no candidate.
_OTHER = "other"
#: By the number of digits, ranges of values from the highest down.
_SHAPES = {
    1: [(0, "0-9")],
    2: [(LAST_DAY + 1, "32-99"), (0, "00-31")],
    3: [(100, "100-999")],
    4: [(2101, "2101-9999"), (1500, "1500-2100"), (1000, "1000-1499")],
}


class Number(NamedTuple):
    digits: str
    suffix: str = ""

    @property
    def size(self) -> str:
        shapes = _SHAPES.get(len(self.digits), []) if self.digits.isdecimal() else []
        return next((name for least, name in shapes if int(self.digits) >= least), _OTHER)

    @property
    def is_candidate(self) -> bool:
        return self.size != _OTHER


def number_reader(suffixes: Iterable[str]) -> Callable[[str], Number | None]:
    """A function that gives None unless a word is a number in digits."""
    endings = "|".join(re.escape(suffix.lstrip(JOINERS)) for suffix in suffixes) or "(?!)"
    return partial(_read, re.compile(rf"([0-9]++(?:[.,:/\s][0-9]++)*+)(?:[{JOINERS}]?({endings}))?", re.I))


def _read(pattern: re.Pattern[str], word: str) -> Number | None:
    found = pattern.fullmatch(word)
    return Number(found[1], (found[2] or "").lower()) if found else None


def range_end(first: Number, last: Number) -> Number | None:
    """`last` in full if the two can be a range's ends: 1894 for 1892–94, and 2002 for 1998–02."""
    if not (first.is_candidate and last.is_candidate):
        return None
    if len(first.digits) == len(last.digits):
        return last
    if len(first.digits) < 3 or len(last.digits) > 2:
        return None
    start, end, period = int(first.digits), int(last.digits), 10 ** len(last.digits)
    step = (end - start) % period
    # Only a short range is still shortened when it runs into the next century.
    is_shortened = end > start % period or (period == 100 and 0 < step < 10)
    return last._replace(digits=str(start + step)) if is_shortened else None
