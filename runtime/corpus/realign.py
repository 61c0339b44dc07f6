"""Bring two long stretches of text into step, where the words close by cannot be trusted to.

Sentence ids decide where they fit the text, and anchors decide otherwise. A formula at the edge of a gap
may fit in two places. It is then paired only if the text's structure shows where it belongs.
"""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from .diff import PHRASE, SMALL, Span, anchors, between, common_prefix, differences, phrases, unique_pairs

#: The longest formula, in tokens. More equal words than this are in step, though they recur.
MAX_FORMULA = 100
#: So many equal words are not equal by chance. A formula's word that is split in two makes fewer look unique.
_SOLID = 2 * PHRASE + 1
#: In a text without anchors, so many equal words show that it is in step again.
_MEETING = 32


class Text(NamedTuple):
    """Part of one input."""

    words: list[str]
    #: For each token that starts a sentence: 2 if it also starts a paragraph, speech or document, else 1.
    breaks: dict[int, int]
    #: The ids of the sentences that have one, by their first token.
    ids: dict[int, str]
    #: Whether the input ends here.
    ends: bool


class Alignment(NamedTuple):
    #: The part of both texts that could be judged. They are in step at its end.
    whole: Span
    gaps: list[Span]


def realign(ours: Text, theirs: Text, stuck: tuple[int, int], opening: Text) -> Alignment | None:
    """Align texts that begin in step, to beyond the tokens `stuck`. None if they do not meet again.

    `opening` is the start of our whole input.
    """
    runs = _without_chance(anchors(ours.words, theirs.words))
    by_ids = _by_ids(ours, theirs, runs)
    if by_ids and by_ids.whole.stop + by_ids.whole.their_stop > sum(stuck):
        return by_ids
    if ours.ends and theirs.ends:
        whole = Span(0, len(ours.words), 0, len(theirs.words))
    else:
        while runs and runs[-1].sizes[0] < _SOLID:
            runs.pop()
        if runs and runs[-1].stop + runs[-1].their_stop > sum(stuck):
            whole = Span(0, runs[-1].stop, 0, runs[-1].their_stop)
        elif meeting := _nearest_meeting(ours.words, theirs.words, stuck):
            whole = Span(0, meeting[0], 0, meeting[1])
            runs = [run for run in runs if run.stop <= whole.stop and run.their_stop <= whole.their_stop]
        else:
            return None
    found = [list(differences(ours.words, theirs.words, stretch)) for stretch in between(runs, whole)]
    return Alignment(whole, _Edges(ours, theirs, opening).settle(found, runs, whole))


def _without_chance(runs: list[Span]) -> list[Span]:
    """Drop each short run that is out of line with the runs on both sides of it."""
    shifts = [0, *(run.start - run.their_start for run in runs)]
    in_line = [abs(shift - before) <= SMALL for before, shift in pairwise(shifts)] + [False]
    return [run for k, run in enumerate(runs) if run.sizes[0] >= _SOLID or in_line[k] or in_line[k + 1]]


def _nearest_meeting(ours: list[str], theirs: list[str], stuck: tuple[int, int]) -> tuple[int, int] | None:
    """The end of the nearest long run of equal words."""
    places: dict[int, int] = {}
    for j, phrase in enumerate(phrases(theirs[stuck[1] :], _MEETING), stuck[1]):
        places.setdefault(phrase, j)
    meetings = [
        (i + _MEETING, places[phrase] + _MEETING)
        for i, phrase in enumerate(phrases(ours[stuck[0] :], _MEETING), stuck[0])
        if phrase in places
    ]
    return min(meetings, key=sum, default=None)


def _by_ids(ours: Text, theirs: Text, runs: list[Span]) -> Alignment | None:
    """Pair the sentences that have the same id, unless the ids merely count or the anchors belie them."""
    if all(one == other for one, other in zip(ours.ids.values(), theirs.ids.values())):
        return None
    left, right = _sentences(ours), _sentences(theirs)
    our_places, their_places = list(left.values()), list(right.values())
    shared = [Span(*our_places[i], *their_places[j]) for i, j in unique_pairs(list(left), list(right))]
    if len(shared) < 2 or not _bear_out(runs, shared):
        return None
    if ours.ends and theirs.ends:
        whole = Span(0, len(ours.words), 0, len(theirs.words))
    else:
        # The last sentence may be cut short.
        shared.pop()
        whole = Span(0, shared[-1].stop, 0, shared[-1].their_stop)
    gaps = [gap for gap in between(shared, whole) if any(gap.sizes)]
    for sentence in shared:
        gaps += differences(ours.words, theirs.words, sentence)
    return Alignment(whole, sorted(gaps))


def _sentences(text: Text) -> dict[tuple[str, int], tuple[int, int]]:
    """Each sentence's start and stop, by its id and how often that id has come up."""
    ids = {0: ""} | text.ids
    seen: Counter[str] = Counter()
    sentences = {}
    for start, stop in pairwise([*ids, len(text.words)]):
        seen[ids[start]] += 1
        sentences[ids[start], seen[ids[start]]] = start, stop
    return sentences


def _bear_out(runs: list[Span], sentences: list[Span]) -> bool:
    """Whether the middle of each solid run lies in one of the pairs of sentences."""
    by_token = {i: pair for pair in sentences for i in range(pair.start, pair.stop)}
    for run in runs:
        if run.sizes[0] >= _SOLID:
            half = run.sizes[0] // 2
            pair = by_token.get(run.start + half)
            if not pair or not pair.their_start <= run.their_start + half < pair.their_stop:
                return False
    return True


class _Edges:
    """Decides where each gap begins and ends."""

    def __init__(self, ours: Text, theirs: Text, opening: Text) -> None:
        self._ours = ours
        self._theirs = theirs
        self._opening = opening

    def settle(self, found: list[list[Span]], runs: list[Span], whole: Span) -> list[Span]:
        """`found` has the gaps of each stretch between two anchored runs."""
        gaps: list[Span] = []
        for stretch, own in zip(between(runs, whole), found):
            gaps += [self._grown(stretch, own, whole)] if self._is_doubtful(stretch, own) else own
        gaps = _joined(gaps)
        for k, gap in enumerate(gaps):
            if not all(gap.sizes):
                before, after = between(gaps[max(k - 1, 0) : k + 2], whole)[bool(k) :][:2]
                gaps[k] = self._placed(gap, before.sizes[0], after.sizes[0])
        return _joined(gaps)

    def _is_doubtful(self, stretch: Span, gaps: list[Span]) -> bool:
        """Whether both sides have text of their own here, so that what they share may be a mere formula."""
        sizes = [gap.sizes for gap in gaps if not gap.is_resplit(self._ours.words, self._theirs.words)]
        ours, theirs = sum(size[0] for size in sizes), sum(size[1] for size in sizes)
        shared = stretch.sizes[0] - ours
        return min(ours, theirs) > SMALL // 2 and max(ours, theirs) > SMALL and shared <= MAX_FORMULA

    def _grown(self, stretch: Span, gaps: list[Span], whole: Span) -> Span:
        """The stretch as one gap. An anchor may reach a few words into a formula, and gives those up."""
        breaks = self._ours.breaks
        back = next((k for k in range(PHRASE) if stretch.start - k in breaks), None)
        if back is None:
            back = PHRASE - 1 if gaps[0].start > stretch.start else 0
        on = next((k for k in range(PHRASE) if stretch.stop + k in breaks), None)
        if on is None:
            on = PHRASE - 1 if gaps[-1].stop < stretch.stop else 0
        back = min(back, stretch.start, stretch.their_start)
        on = min(on, whole.stop - stretch.stop, whole.their_stop - stretch.their_stop)
        return _cover(stretch.moved(-back, -back), stretch.moved(on, on))

    def _placed(self, gap: Span, before: int, after: int) -> Span:
        """Place a passage that one side lacks, given how many tokens are paired before and after it.

        If the passage ends in the words that come before it, it could as well begin with them. The result
        covers every place that is as good as the best.
        """
        if gap.sizes[0]:
            longer, shorter, start, stop, at = self._ours, self._theirs, gap.start, gap.stop, gap.their_start
        else:
            longer, shorter, start, stop, at = self._theirs, self._ours, *gap[2:], gap.start
        words, size = longer.words, stop - start
        back = common_prefix(words[start - before : start][::-1], words[stop - before : stop][::-1])
        on = common_prefix(words[start : start + after], words[stop : stop + after])

        def strength(move: int) -> int:
            edges = (longer, start + move), (longer, stop + move), (shorter, at + move)
            return sum(_break_at(text, index) for text, index in edges)

        strongest = max(map(strength, range(-back, on + 1)))
        moves = [move for move in range(-back, on + 1) if strength(move) == strongest]
        if len(moves) > 1 and size > SMALL and _is_copy(words[start:stop], shorter.words, at):
            # Either copy will do for a passage that was written twice. The first is taken, if it is whole.
            moves = [move for move in moves if move >= moves[0] + size] or [moves[len(moves) // 2]]
        formula = words[start + moves[0] : start + moves[-1]]
        if len(formula) < size and self._opens_text(formula):
            # The text itself opens with this formula, so the formula goes with what follows it.
            moves = moves[:1]
        return _cover(gap.moved(moves[0], moves[0]), gap.moved(moves[-1], moves[-1]))

    def _opens_text(self, formula: list[str]) -> bool:
        return len(formula) in self._opening.breaks and formula == self._opening.words[: len(formula)]


def _break_at(text: Text, index: int) -> int:
    return 2 if text.ends and index == len(text.words) else text.breaks.get(index, 0)


def _is_copy(passage: list[str], words: list[str], at: int) -> bool:
    """Whether a passage repeats the words around `at`, and those are more than a formula."""
    own = phrases(passage, PHRASE)
    around = set(phrases(words[max(at - len(passage), 0) : at + len(passage)], PHRASE))
    repeated = [phrase for phrase in own if phrase in around]
    # The start of a long original may lie before the words at hand.
    if len(repeated) < 0.8 * min(len(own), max(at, MAX_FORMULA)):
        return False
    counts = Counter(phrases(words, PHRASE))
    return any(counts[phrase] == 1 for phrase in repeated)


def _cover(one: Span, other: Span) -> Span:
    return Span(
        min(one.start, other.start),
        max(one.stop, other.stop),
        min(one.their_start, other.their_start),
        max(one.their_stop, other.their_stop),
    )


def _joined(gaps: list[Span]) -> list[Span]:
    """The gaps, with those that overlap as one."""
    joined: list[Span] = []
    for gap in gaps:
        while joined and (gap.start < joined[-1].stop or gap.their_start < joined[-1].their_stop):
            gap = _cover(joined.pop(), gap)
        joined.append(gap)
    return joined
