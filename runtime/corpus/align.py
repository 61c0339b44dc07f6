"""Pair another input's tokens with the first input's.

Where the words differ, the two are brought back into step on their text. The tokens in between stay
unpaired, and each such gap is reported, so nothing shifts silently.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import compress, count, islice
from operator import ne
from typing import Literal, NamedTuple

from ..cache import Cache
from ..errors import InputError
from .cursor import Cursor
from .tokens import Tokens

#: How many tokens ahead the two inputs must meet again.
WINDOW = 5_000
#: More tokens than this, missing from the end, mean a file that was cut off.
MAX_TAIL = 100
#: Gaps up to this size are tried one by one, and larger ones through an index.
_NEAR = 6
_LOOK = 2 * _NEAR + 1
_FAR_ANCHOR = 8

#: `realign` bridges gaps, `strict` refuses them, and `count` pairs tokens by position, whatever their words.
Mode = Literal["realign", "strict", "count"]


class Gap(NamedTuple):
    """Unpaired tokens: where they start in the first input, from 1, and each side's place and words."""

    number: int
    places: tuple[str, str]
    words: tuple[str, str]

    def __str__(self) -> str:
        first, other = (f'"{words}"' if words else "nothing" for words in self.words)
        return f"token {self.number:,}: {self.places[0]} has {first} where {self.places[1]} has {other}"


class Aligner:
    """Edits the other cursor's buffer until it runs parallel to the first's."""

    def __init__(
        self, first: Cursor, other: Cursor, mode: Mode, report: Callable[[Callable[[], Gap]], None]
    ) -> None:
        self._first = first
        self._other = other
        self._mode = mode
        self._report = report
        self._folds = _folder(first), _folder(other)
        #: How many buffered tokens are known to be in step.
        self._paired = 0
        #: How many tokens had no counterpart in the other text, on the side with more of them.
        self._unrelated = 0

    def take(self, size: int) -> Tokens:
        """The counterparts of the first cursor's next `size` tokens. An unpaired token is blank."""
        first, other = self._first, self._other
        while self._paired < size:
            start, stop = self._paired, min(size, other.fill(size))
            ours, theirs = first.buffer.words, other.buffer.words
            self._paired = stop
            if self._mode != "count" and (start or ours != theirs[:stop]):
                for index in compress(
                    count(start), map(ne, islice(ours, start, stop), islice(theirs, start, stop))
                ):
                    if self._folds[0][ours[index]] != self._folds[1][theirs[index]]:
                        self._paired = index
                        break
            if self._paired < size:
                self._bridge(self._paired)
        self._paired -= size
        if first.position > 2 * WINDOW:
            self._require_related(size)
        return other.take(size)

    def finish(self) -> None:
        if self._other.fill(1):
            self._bridge(0)
        self._require_related(0)

    def _require_related(self, buffered: int) -> None:
        """`buffered` tokens have been paired, but not yet taken."""
        if 2 * self._unrelated > max(self._first.position, self._other.position) + buffered + self._paired:
            names = f"{self._first.reader.name} and {self._other.reader.name}"
            raise InputError(f"{names} hold different texts: most of their words do not pair up")

    def _words(self, start: int, size: int) -> tuple[list[bytes], list[bytes]]:
        self._first.fill(start + size)
        self._other.fill(start + size)
        ahead = slice(start, start + size)
        return self._first.buffer.words[ahead], self._other.buffer.words[ahead]

    def _text(self, ours: list[bytes], theirs: list[bytes]) -> tuple[list[str], list[str]]:
        return self._folds[0].each(ours), self._folds[1].each(theirs)

    def _gap(self, start: int, ours: int, theirs: int) -> Gap:
        first, other = (
            " ".join(map(cursor.reader.spell, cursor.buffer.words[start : start + min(size, 8)]))
            + " …" * (size > 8)
            for cursor, size in ((self._first, ours), (self._other, theirs))
        )
        return Gap(
            self._first.position + start + 1,
            (self._first.place(start), self._other.place(start)),
            (first, other),
        )

    def _bridge(self, start: int) -> None:
        ours, theirs = self._words(start, _LOOK)
        if self._mode != "realign":
            cause = "the words differ" if ours and theirs else "the token counts differ"
            raise InputError(f"{cause} at {self._gap(start, 1, 1)}")
        folded = map(self._folds[0].__getitem__, ours), map(self._folds[1].__getitem__, theirs)
        skip = _same_text(*folded) or self._skip_other_text(start, ours, theirs)
        self._report(lambda: self._gap(start, *skip))
        self._other.replace(start, start + skip[1], skip[0])
        self._paired = start + skip[0]

    def _skip_other_text(self, start: int, ours: list[bytes], theirs: list[bytes]) -> tuple[int, int]:
        # Words that are written alike need no folding, which is most of the cost of a gap.
        skip = _near(ours, theirs) or _near(*self._text(ours, theirs))
        size = _LOOK
        while not skip and size < WINDOW:
            size = min(8 * size, WINDOW)
            ours, theirs = self._words(start, size)
            skip = _far(*self._text(ours, theirs), size)
        if not skip:
            cause = (
                "the texts differ" if min(len(ours), len(theirs)) >= _FAR_ANCHOR else "one input ends early"
            )
            place = self._gap(start, len(ours), len(theirs))
            raise InputError(f"{cause} from {place}, and they do not meet again within {WINDOW:,} tokens")
        if all(skip):
            skip = _first_common(*self._text(ours[: skip[0]], theirs[: skip[1]]))
        self._unrelated += max(skip)
        return skip


def _folder(cursor: Cursor) -> Cache[bytes, str]:
    """Words are the same whatever their case, their white space and the form of their accents."""
    return Cache(lambda word: "".join(cursor.reader.spell(word).casefold().split()))


def _same_text(ours: Iterator[str], theirs: Iterator[str]) -> tuple[int, int] | None:
    """The fewest tokens on each side that spell the same text, as `22-` and `22`, `-` do."""
    left, right = next(ours, None), next(theirs, None)
    if not left or not right:
        # A token without text stands alone.
        return (1, 0) if left == "" else (0, 1) if right == "" else None
    i = j = 1
    while left != right:
        if right.startswith(left) and (word := next(ours, None)) is not None:
            left, i = left + word, i + 1
        elif left.startswith(right) and (word := next(theirs, None)) is not None:
            right, j = right + word, j + 1
        else:
            return None
    return i, j


def _near(ours: Sequence[object], theirs: Sequence[object]) -> tuple[int, int] | None:
    """The smallest skip after which the words agree. A longer skip needs a longer proof."""
    for distance in range(1, _NEAR + 1):
        proof = 3 + distance // 2
        for i in range(max(0, distance - len(theirs)), min(distance, len(ours)) + 1):
            if ours[i : i + proof] == theirs[distance - i : distance - i + proof]:
                return i, distance - i
    return None


def _far(ours: list[str], theirs: list[str], size: int) -> tuple[int, int] | None:
    ends = len(ours) < size and len(theirs) < size
    index = dict(reversed(list(_anchors(theirs, ends))))
    meetings = [(i, index[anchor]) for anchor, i in _anchors(ours, ends) if anchor in index]
    skip = min(meetings, key=sum, default=None)
    return None if skip == (len(ours), len(theirs)) and max(len(ours), len(theirs)) > MAX_TAIL else skip


def _anchors(words: list[str], ends: bool) -> Iterator[tuple[tuple[str, ...], int]]:
    """Each run of words, and its start. Where both inputs end, so do the shorter runs that reach the end."""
    for start in range(len(words) + 1 if ends else len(words) - _FAR_ANCHOR + 1):
        yield tuple(words[start : start + _FAR_ANCHOR]), start


def _first_common(ours: list[str], theirs: list[str]) -> tuple[int, int]:
    """A skipped stretch may hold several gaps with too few words between them to prove a meeting.

    This shortens the skip to the first of them.
    """
    if 1 < max(len(ours), len(theirs)) <= MAX_TAIL and abs(len(ours) - len(theirs)) <= _NEAR:
        from difflib import SequenceMatcher

        i, j, _ = SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks()[0]
        if i + j:
            return i, j
    return len(ours), len(theirs)
