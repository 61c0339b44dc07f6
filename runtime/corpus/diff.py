"""Find where two lists of words differ, as patience diff does.

An anchor is a phrase that stands once in each list, so a formula that recurs is never one. The lists are
tied at their anchors, and what lies between is compared in the same way.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import compress, count, pairwise
from operator import ne
from typing import NamedTuple

from .spelling import same_text

#: A gap of up to so many tokens is small: the next few words can show where it ends.
SMALL = 8
#: How many words make a phrase. The longer ones serve where most of the short ones recur.
PHRASE = 4
_PHRASES = (PHRASE, 16, 64)
#: In a stretch no longer than this, a single word is an anchor.
_SHORT = 30


class Span(NamedTuple):
    """Our tokens `start` to `stop`, beside their tokens `their_start` to `their_stop`."""

    start: int
    stop: int
    their_start: int
    their_stop: int

    @property
    def sizes(self) -> tuple[int, int]:
        return self.stop - self.start, self.their_stop - self.their_start

    def moved(self, ours: int, theirs: int) -> "Span":
        return Span(self.start + ours, self.stop + ours, self.their_start + theirs, self.their_stop + theirs)

    def words(self, ours: list[str], theirs: list[str]) -> tuple[list[str], list[str]]:
        return ours[self.start : self.stop], theirs[self.their_start : self.their_stop]

    def is_resplit(self, ours: list[str], theirs: list[str]) -> bool:
        """Whether the sides spell the same text."""
        left, right = self.words(ours, theirs)
        return "".join(left) == "".join(right)


def between(spans: Iterable[Span], whole: Span) -> list[Span]:
    """What lies before, between and after the spans, even where that is nothing."""
    opening = Span(whole.start, whole.start, whole.their_start, whole.their_start)
    closing = Span(whole.stop, whole.stop, whole.their_stop, whole.their_stop)
    return [
        Span(before.stop, after.start, before.their_stop, after.their_start)
        for before, after in pairwise([opening, *spans, closing])
    ]


def common_prefix(ours: Sequence[object], theirs: Sequence[object]) -> int:
    return next(compress(count(), map(ne, ours, theirs)), min(len(ours), len(theirs)))


def phrases(words: Sequence[str], size: int) -> list[int]:
    """The hash of the phrase that starts at each word."""
    return list(map(hash, zip(*(words[offset:] for offset in range(size)))))


def small_gap(ours: Sequence[object], theirs: Sequence[object]) -> tuple[int, int] | None:
    """The fewest tokens to skip on each side, after which the words agree. More need a longer proof."""
    for distance in range(1, SMALL + 1):
        proof = 3 + distance // 2
        for i in range(max(0, distance - len(theirs)), min(distance, len(ours)) + 1):
            if ours[i : i + proof] == theirs[distance - i : distance - i + proof]:
                return i, distance - i
    return None


def unique_pairs(ours: Sequence[Hashable], theirs: Sequence[Hashable]) -> list[tuple[int, int]]:
    """The places of items that each side has once: as many as stand in the same order on both."""
    places = dict(zip(theirs, count()))
    for side in ours, theirs:
        for item, times in Counter(side).items():
            if times > 1:
                places.pop(item, None)
    pairs = [(i, j) for i, j in enumerate(map(places.get, ours)) if j is not None]
    their_places = [j for _, j in pairs]
    if their_places == sorted(their_places):
        return pairs
    # For each length, the lowest place at which a rising series of that length can end.
    ends: list[int] = []
    lengths = []
    for j in their_places:
        length = bisect_left(ends, j)
        ends[length : length + 1] = [j]
        lengths.append(length)
    rising: list[tuple[int, int]] = []
    for pair, length in zip(reversed(pairs), reversed(lengths)):
        if length == len(ends) - len(rising) - 1:
            rising.append(pair)
    return rising[::-1]


def anchors(ours: list[str], theirs: list[str]) -> list[Span]:
    """The runs of equal words that anchors cover, in order."""
    shorter = min(len(ours), len(theirs))
    best: list[tuple[int, int]] = []
    best_size = 0
    for size in (1, PHRASE) if max(len(ours), len(theirs)) <= _SHORT else _PHRASES:
        if size > shorter or 4 * len(best) > shorter:
            break
        pairs = unique_pairs(phrases(ours, size), phrases(theirs, size))
        if len(pairs) > len(best):
            best, best_size = pairs, size
    return _runs(best, best_size)


def _runs(pairs: list[tuple[int, int]], size: int) -> list[Span]:
    """Join phrases of `size` words that follow each other. Where two runs overlap, the first yields."""
    breaks = [k for k, (a, b) in enumerate(pairwise(pairs), 1) if b[0] - a[0] != 1 or b[1] - a[1] != 1]
    runs = []
    for first, after in pairwise([0, *breaks, len(pairs)] if pairs else []):
        i, j = pairs[first]
        length = after - first + size - 1
        if after < len(pairs):
            length = min(length, pairs[after][0] - i, pairs[after][1] - j)
        runs.append(Span(i, i + length, j, j + length))
    return runs


def differences(ours: list[str], theirs: list[str], stretch: Span) -> Iterator[Span]:
    """The gaps within a stretch, in order, given that the texts are in step before and after it.

    >>> [gap.sizes for gap in differences(list("abcde"), ["a", "bc", "e"], Span(0, 5, 0, 3))]
    [(2, 1), (1, 0)]
    """
    waiting = [stretch]
    while waiting:
        rest = _trimmed(ours, theirs, waiting.pop())
        left, right = rest.words(ours, theirs)
        if not (left and right):
            if left or right:
                yield rest
            continue
        skip = same_text(iter(left), iter(right))
        if not skip and (runs := anchors(left, right)):
            waiting += reversed(between((run.moved(rest.start, rest.their_start) for run in runs), rest))
            continue
        ours_skipped, theirs_skipped = skip or small_gap(left, right) or rest.sizes
        gap = rest._replace(stop=rest.start + ours_skipped, their_stop=rest.their_start + theirs_skipped)
        yield gap
        waiting.append(rest._replace(start=gap.stop, their_start=gap.their_stop))


def _trimmed(ours: list[str], theirs: list[str], span: Span) -> Span:
    """The span without the words that its sides share at either end."""
    left, right = span.words(ours, theirs)
    head = common_prefix(left, right)
    left, right = left[head:], right[head:]
    # After a token that is split in two ways, only the text shows which of the later words are the same.
    tail = 0 if same_text(iter(left), iter(right)) else common_prefix(left[::-1], right[::-1])
    return Span(span.start + head, span.stop - tail, span.their_start + head, span.their_stop - tail)
