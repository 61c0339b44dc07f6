"""Find the first rule of a list that holds, at many positions at once.

Calling a hundred rules on a token takes longer than reading it. Here each question has a *mask*, which gives
for every answer a bit for each rule that the answer leaves possible. A position is then a few bitwise ANDs.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial, reduce
from itertools import chain, filterfalse

import numpy as np
from numpy.typing import NDArray

from ..features.arrays import Answers, Coder, Codes, PerCell
from ..features.registry import FOUND, Source
from ..ir import AnyOf, Pattern, Question, Test, features_of

#: For each position or answer, one item of some 64-bit words, which is gathered in one go. Bit n is rule n.
Bits = NDArray[np.void]
#: The answers that pass a test or, if it is negated, those that fail it.
_Passing = tuple[set[str], bool]

_WORD = np.dtype("<u8")
#: The masks of all features that read one cell are joined, once for each distinct cell. For a longer list
#: than this, that would take too much memory.
_MAX_JOINED = 1_024


class FirstMatch:
    """`rules` holds each rule's tests. The coder must know their features."""

    def __init__(self, rules: Sequence[Sequence[Test]], coder: Coder) -> None:
        self._coder = coder
        # After the last rule comes one that always holds.
        self._every, self._size = (2 << len(rules)) - 1, (len(rules) // 64 + 1) * _WORD.itemsize
        self._onward = self._pack([self._every >> index << index for index in range(len(rules) + 1)])
        asked: dict[Question, dict[int, _Passing]] = {}
        for index, tests in enumerate(rules):
            for feature, operand, negated in tests:
                question = feature if isinstance(operand, tuple) else (feature, operand)
                answers = set(operand) if isinstance(operand, tuple) else {"yes"}
                earlier = asked.setdefault(question, {}).get(index, (set(), True))
                asked[question][index] = _both(earlier, (answers, negated))
        # A mask is as long as its highest answer's number, so those with most answers are numbered last.
        self._masks = {q: self._mask(asked[q]) for q in sorted(asked, key=lambda q: len(asked[q]))}
        #: Each costly question, and the rules that ask it.
        self._costly = {
            question: self._pack([sum(1 << index for index in tests)]).view(_WORD)
            for question, tests in asked.items()
            if _is_costly(question, coder)
        }
        self._apart: list[Question] = []
        joinable: dict[Source, list[Question]] = {}
        for cheap in filterfalse(self._costly.__contains__, asked):
            if (source := sole_source(cheap, coder)) and len(rules) <= _MAX_JOINED:
                joinable.setdefault(source, []).append(cheap)
            else:
                self._apart.append(cheap)
        self._joined = {
            source: PerCell(coder.cells[source.column], partial(_join, coder, self._masks, questions))
            for source, questions in joinable.items()
        }

    def _mask(self, tests: dict[int, _Passing]) -> Bits:
        """The last item serves every answer that no test names."""
        otherwise = self._every - sum(1 << index for index, (_, negated) in tests.items() if not negated)
        named: dict[int, int] = {}
        for index, (answers, _) in tests.items():
            for code in map(self._coder.values.__getitem__, sorted(answers)):
                named[code] = named.get(code, otherwise) ^ 1 << index
        mask = self._pack([otherwise]).repeat(max(named, default=0) + 2)
        mask[list(named)] = self._pack(list(named.values()))
        return mask

    def _pack(self, items: Sequence[int]) -> Bits:
        return np.frombuffer(
            b"".join(bits.to_bytes(self._size, "little") for bits in items), f"V{self._size}"
        )

    def __call__(self, ask: Answers, since: Codes | None) -> Codes:
        """For each position, the first rule from its `since` on that holds, or else the number of rules."""
        return _lowest(self.holding(ask, since))

    def holding(self, ask: Answers, since: Codes | None = None) -> Bits:
        """For each position, all the rules from its `since` on that hold."""
        asks_nothing = not self._joined and not self._apart
        if since is None and asks_nothing:
            since = np.zeros_like(ask.rows)
        onward = [] if since is None else [(since, self._onward)]
        joined = ((ask.cells(source), mask()) for source, mask in self._joined.items())
        apart = ((ask(question), self._masks[question]) for question in self._apart)
        bits = _through(chain(onward, joined, apart))
        for question, asking in self._costly.items():
            if len(live := _having(bits, asking)):
                bits.put(live, _through([(live, bits), (ask.only(live)(question), self._masks[question])]))
        return bits


def sole_source(question: Question, coder: Coder) -> Source | None:
    """The one cell that settles a question. A comparison has none, nor has the lexicon's answer."""
    name, operand = (question, ()) if isinstance(question, str) else question
    if isinstance(operand, str | AnyOf) or coder.features[name].is_lexical:
        return None
    return coder.features[name].source


def _is_costly(question: Question, coder: Coder) -> bool:
    """Whether it is best asked last, and only where a rule that asks it is still possible."""
    if not isinstance(question, str) and isinstance(question[1], AnyOf):
        return True
    features = map(coder.features.__getitem__, features_of([question]))
    return any(f.landmark and (f.definition is FOUND or coder.moves(f.landmark)) for f in features)


def _having(bits: Bits, wanted: NDArray[np.uint64]) -> Codes:
    """The positions that have any of some bits."""
    words = bits.view(_WORD).reshape(-1, len(wanted))
    shared = reduce(np.bitwise_or, (words[:, index] & wanted[index] for index in wanted.nonzero()[0]))
    return np.flatnonzero(shared != 0)


def _through(masks: Iterable[tuple[Codes, Bits]]) -> Bits:
    """What is left at each position, given its answer at each mask."""
    each = (mask.take(answers, mode="clip") for answers, mask in masks)
    bits = next(each)
    words = bits.view(_WORD)
    for more in each:
        words &= more.view(_WORD)
    return bits


def _join(coder: Coder, masks: Mapping[Question, Bits], questions: list[Question], cells: slice) -> Bits:
    return _through((_answers_in(coder, question, cells), masks[question]) for question in questions)


def _answers_in(coder: Coder, question: Question, cells: slice) -> Codes:
    # As an inner function, this would be a reference cycle that keeps a replaced coder in memory.
    if isinstance(question, str):
        return coder.lookup(question)[cells]
    name, pattern = question
    assert isinstance(pattern, Pattern)
    return coder.patterns.matches(pattern, _answers_in(coder, name, cells))


def _both(one: _Passing, other: _Passing) -> _Passing:
    """Two tests of one feature, as one."""
    (first, first_negated), (second, second_negated) = sorted((one, other), key=lambda test: test[1])
    if first_negated:
        return first | second, True
    return first - second if second_negated else first & second, False


def _lowest(bits: Bits) -> Codes:
    words = bits.view(_WORD)
    # Less one, the lowest set bit leaves as many ones as its place. A word of zeros leaves 64.
    counts = np.bitwise_count(~words & (words - np.uint64(1)))
    places = counts.reshape(-1, bits.itemsize // _WORD.itemsize).T.astype(np.intp, order="C")
    lowest: Codes = places[-1]
    for place in places[-2::-1]:
        lowest = place + (place >> 6) * lowest
    return lowest
