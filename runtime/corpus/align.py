"""Pair another input's tokens with the first input's.

The two are compared some way ahead of the tokens that are handed out, so a pairing can still be undone.
A short gap is bridged by the words close by. After a long one, or once the same words are left unpaired on
both sides, which is the mark of a text out of step, `realign` judges the whole stretch afresh.
Each gap is reported, so nothing shifts silently.
"""

from collections.abc import Iterable
from functools import partial
from itertools import compress, count
from operator import ne
from typing import Literal, NamedTuple

from ..cache import Cache, rows_where
from ..errors import InputError
from .cursor import Cursor
from .diff import SMALL, Span, common_prefix, differences, small_gap
from .gaps import SHOWN, Gap, Report
from .realign import MAX_FORMULA, Text, realign
from .spelling import fold, same_text
from .tokens import Tokens

#: How many tokens ahead the two inputs must meet again.
WINDOW = 5_000
#: More tokens than this, missing from the end, mean a file that was cut off.
MAX_TAIL = 100
#: A pairing stands once so many tokens after it are in step.
MARGIN = 500
#: How many words are compared at a time, and how many it takes to bridge a small gap.
_STRIDE = 150
_LOOK = 2 * SMALL
#: A larger gap is first looked for within so many tokens.
_NEARBY = 200

#: `realign` bridges gaps, `strict` refuses them, and `count` pairs tokens by position, whatever their words.
Mode = Literal["realign", "strict", "count"]


class _Found(NamedTuple):
    span: Span
    #: How many tokens have no counterpart, on the side with more. None do where the text is merely resplit.
    unrelated: int


class _Side:
    """One input's words, by their number in the whole input, from 0."""

    def __init__(self, cursor: Cursor) -> None:
        self.cursor = cursor
        self.folded: Cache[bytes, str] = Cache(lambda word: fold(cursor.reader.spell(word)))
        #: The words that gaps have lately left unpaired, each between its neighbours, and where they stood.
        self.unpaired: dict[tuple[bytes, bytes, bytes], int] = {}

    def words(self, start: int, size: int) -> list[bytes]:
        index = start - self.cursor.position
        if len(self.cursor.buffer.words) < index + size:
            self.cursor.fill(index + size)
        return self.cursor.buffer.words[index : index + size]

    def folded_words(self, start: int, size: int) -> list[str]:
        return self.folded.each(self.words(start, size))

    def leave(self, start: int, stop: int) -> list[tuple[bytes, bytes, bytes]]:
        """Record some words as unpaired, and return them as they are recorded."""
        first = max(start - 1, self.cursor.position)
        words = self.words(first, stop + 1 - first)
        left = list(zip(words, words[1:], words[2:]))
        for key in left:
            self.unpaired[key] = start
        return left

    def has_left(self, keys: list[tuple[bytes, bytes, bytes]], now: int) -> bool:
        return any(key in self.unpaired and self.unpaired[key] >= now - WINDOW for key in keys)

    def text(self, start: int, size: int) -> Text:
        words = self.folded_words(start, size)
        reader, gaps = self.cursor.reader, self.cursor.gaps(start, start + len(words))
        starts = rows_where(self.cursor.starts(start, start + len(words)))
        breaks = {k: 2 if reader.opens_passage(gaps[k]) else 1 for k in starts}
        if start == 0:
            breaks[0] = 2
        ids = {k: name for k in sorted(breaks) if (name := reader.sentence_id(gaps[k]))}
        return Text(words, breaks, ids, len(words) < size)

    def shown(self, start: int, size: int) -> tuple[str, ...]:
        return tuple(map(self.cursor.reader.spell, self.words(start, min(size, SHOWN))))

    def place(self, number: int) -> str:
        return self.cursor.place(number - self.cursor.position)


class Aligner:
    """Edits the other cursor's buffer until it runs parallel to the first's."""

    def __init__(self, first: Cursor, other: Cursor, mode: Mode, report: Report) -> None:
        self._ours = _Side(first)
        self._theirs = _Side(other)
        self._mode = mode
        self._report = report
        self._opening = Text([], {}, {}, ends=False)
        #: The tokens of each side up to which the pairing is final, and up to which it has been made.
        self._settled = self._reached = 0, 0
        #: The gaps between those two places.
        self._gaps: list[_Found] = []
        #: Up to this token of ours, `realign` has judged the gaps.
        self._judged = 0
        #: How many tokens had no counterpart in the other text, on the side with more of them.
        self._unrelated = 0

    def take(self, size: int) -> Tokens:
        """The counterparts of the first cursor's next `size` tokens. An unpaired token is blank."""
        if not self._ours.cursor.position:
            self._opening = self._ours.text(0, MAX_FORMULA)
        stop = self._ours.cursor.position + size
        self._follow(stop + MARGIN)
        if self._ours.unpaired and self._theirs.unpaired:
            # If the texts are out of step, the words that show it may be far ahead.
            self._follow(stop + WINDOW)
        self._settle(stop)
        if self._ours.cursor.position > 2 * WINDOW:
            self._require_related()
        return self._theirs.cursor.take(size)

    def finish(self) -> None:
        stop = self._ours.cursor.position + 1
        self._follow(stop)
        self._settle(stop)
        self._require_related()

    def _require_related(self) -> None:
        if 2 * self._unrelated > max(self._reached):
            names = f"{self._ours.cursor.reader.name} and {self._theirs.cursor.reader.name}"
            raise InputError(f"{names} hold different texts: most of their words do not pair up")

    def _number(self, gap: Span) -> int:
        return gap.start + 1

    def _announce(self, gap: Span) -> None:
        self._report(self._number(gap), partial(self._describe, gap))

    def _describe(self, gap: Span) -> Gap:
        ours, theirs = gap.sizes
        places = self._ours.place(gap.start), self._theirs.place(gap.their_start)
        tokens = self._ours.shown(gap.start, ours), self._theirs.shown(gap.their_start, theirs)
        return Gap(self._number(gap), places, tokens, gap.sizes)

    def _settle(self, stop: int) -> None:
        """Make the pairing final up to our token `stop`."""
        other = self._theirs.cursor
        final = [gap for gap in self._gaps if gap.span.start < stop]
        del self._gaps[: len(final)]
        i, j = self._settled
        for gap, unrelated in final:
            self._announce(gap)
            self._unrelated += unrelated
            start, i, their_start, j = gap
            other.replace(their_start - other.position, j - other.position, i - start)
        ahead = max(stop - i, 0)
        self._settled = i + ahead, j + ahead
        for side, settled in zip((self._ours, self._theirs), self._settled):
            side.unpaired = {key: place for key, place in side.unpaired.items() if place >= settled - WINDOW}

    def _follow(self, stop: int) -> None:
        """Pair the tokens up to our token `stop`, or to the end of both inputs."""
        our_folded, their_folded = self._ours.folded, self._theirs.folded
        while self._reached[0] < stop:
            i, j = self._reached
            size = _STRIDE if self._gaps else stop - i
            ours, theirs = self._ours.words(i, size), self._theirs.words(j, size)
            if not ours and not theirs:
                return
            equal = min(len(ours), len(theirs))
            if self._mode != "count" and ours != theirs:
                for index in compress(count(), map(ne, ours, theirs)):
                    if our_folded[ours[index]] != their_folded[theirs[index]]:
                        equal = index
                        break
            self._reached = i + equal, j + equal
            if equal < len(ours) or equal < len(theirs):
                self._bridge(i + equal, j + equal)

    def _bridge(self, i: int, j: int) -> None:
        ours, theirs = self._ours.words(i, _LOOK), self._theirs.words(j, _LOOK)
        if self._mode != "realign":
            cause = "the words differ" if ours and theirs else "the token counts differ"
            gap = Span(0, len(ours[:1]), 0, len(theirs[:1])).moved(i, j)
            raise InputError(f"{cause} at {self._describe(gap)}")
        our_folded, their_folded = self._ours.folded, self._theirs.folded
        if skip := same_text(map(our_folded.__getitem__, ours), map(their_folded.__getitem__, theirs)):
            self._gaps.append(_Found(Span(i, i + skip[0], j, j + skip[1]), 0))
            self._reached = i + skip[0], j + skip[1]
            return
        # Words that are written alike need no folding, which is most of the cost of a gap.
        skip = small_gap(ours, theirs) or small_gap(our_folded.each(ours), their_folded.each(theirs))
        gaps = (skip and self._small(Span(i, i + skip[0], j, j + skip[1]))) or self._nearby()
        if not gaps or self._are_out_of_step(gaps):
            self._realign()
        else:
            self._gaps += gaps
            self._reached = gaps[-1].span.stop, gaps[-1].span.their_stop

    def _paired(self) -> int:
        """How many tokens have been paired since the last gap, and are not yet final."""
        return self._reached[0] - (self._gaps[-1].span.stop if self._gaps else self._settled[0])

    def _small(self, gap: Span) -> list[_Found] | None:
        """The gap in its parts, or None where it could as well lie some words earlier."""
        size, their_size = gap.sizes
        if size and their_size:
            if size == their_size == 1:
                return [_Found(gap, 1)]
            ours = self._ours.folded_words(gap.start, size)
            theirs = self._theirs.folded_words(gap.their_start, their_size)
            parts = differences(ours, theirs, Span(0, size, 0, their_size))
            return _found(parts, ours, theirs, gap.start, gap.their_start)
        side, start = (self._ours, gap.start) if size else (self._theirs, gap.their_start)
        size += their_size
        paired = self._paired()
        if paired and (words := side.words(start - 1, size + 1))[0] == words[-1]:
            if size > 1:
                return None
            # Of equal words in a row, any may be the odd one.
            before = side.words(start - paired, paired)[::-1]
            twins = common_prefix(before, words[:1] * paired)
            gap = gap._replace(start=gap.start - twins, their_start=gap.their_start - twins)
        return [_Found(gap, size)]

    def _nearby(self) -> list[_Found] | None:
        """The gaps here, if each is a short passage that one side lacks, and the texts then run in step."""
        if self._reached[0] < self._judged + MAX_FORMULA:
            return None
        back = min(self._paired(), MAX_FORMULA)
        i, j = self._reached[0] - back, self._reached[1] - back
        ours, theirs = self._ours.text(i, back + _NEARBY), self._theirs.text(j, back + _NEARBY)
        found = realign(ours, theirs, (back, back), self._opening)
        if not found:
            return None
        # A later gap may lie too near the end of these words to be judged, so it is left for its own turn.
        gaps = [gap for gap in found.gaps if gap.start <= back + _LOOK]
        if not gaps or found.whole.stop - gaps[-1].stop < MAX_FORMULA:
            return None
        if any(all(gap.sizes) and max(gap.sizes) > SMALL for gap in gaps):
            return None
        return _found(gaps, ours.words, theirs.words, i, j)

    def _are_out_of_step(self, gaps: list[_Found]) -> bool:
        """Whether words that these gaps leave unpaired on one side were lately unpaired on the other."""
        ours, theirs = self._ours, self._theirs
        for (start, stop, their_start, their_stop), _ in gaps:
            if start < stop and theirs.has_left(ours.leave(start, stop), their_start):
                return True
            if their_start < their_stop and ours.has_left(theirs.leave(their_start, their_stop), start):
                return True
        return False

    def _realign(self) -> None:
        stuck = self._reached
        self._back_up()
        i, j = self._reached
        ours = self._ours.text(i, stuck[0] - i + WINDOW + MARGIN)
        theirs = self._theirs.text(j, stuck[1] - j + WINDOW + MARGIN)
        found = realign(ours, theirs, (stuck[0] - i, stuck[1] - j), self._opening)
        if not found:
            raise self._never_meet(Span(stuck[0], i + len(ours.words), stuck[1], j + len(theirs.words)))
        for last in found.gaps[-1:]:
            at_end = last.stop == len(ours.words) and last.their_stop == len(theirs.words)
            if at_end and abs(last.sizes[0] - last.sizes[1]) > MAX_TAIL:
                raise self._never_meet(last.moved(i, j))
        self._gaps += _found(found.gaps, ours.words, theirs.words, i, j)
        self._reached = i + found.whole.stop, j + found.whole.their_stop
        self._judged = self._reached[0]

    def _back_up(self) -> None:
        """Undo the gaps that `realign` has not judged, and a margin of paired tokens before them."""
        self._ours.unpaired.clear()
        self._theirs.unpaired.clear()
        margin = MARGIN
        while self._gaps and (self._gaps[-1].span.start >= self._judged or self._paired() < margin):
            margin = MARGIN if self._gaps[-1].span.start >= self._judged else margin - self._paired()
            gap = self._gaps.pop().span
            self._reached = gap.start, gap.their_start
        back = min(margin, self._paired())
        self._reached = self._reached[0] - back, self._reached[1] - back

    def _never_meet(self, gap: Span) -> InputError:
        cause = "the texts differ" if min(gap.sizes) >= SMALL else "one input ends early"
        return InputError(
            f"{cause} from {self._describe(gap)}, and they do not meet again within {WINDOW:,} tokens"
        )


def _found(gaps: Iterable[Span], ours: list[str], theirs: list[str], i: int, j: int) -> list[_Found]:
    """The gaps among some words, which start at tokens `i` and `j`."""
    return [_Found(gap.moved(i, j), 0 if gap.is_resplit(ours, theirs) else max(gap.sizes)) for gap in gaps]
