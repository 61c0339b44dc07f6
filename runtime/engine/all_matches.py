"""Find which rules of a table hold, at many positions at once, in a time that does not grow with the rules.

The rules of a table ask the same questions, so their answers form a trie. Each level of it is an array from
a state and an answer to the next state.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import pairwise, product

import numpy as np

from ..features.arrays import Codes, Numbering
from ..ir import Question, Table

#: A level with more slots than this is searched rather than indexed.
MAX_SLOTS = 1 << 20
#: A level with no more slots than this has a state for each, and so needs no look-up.
MAX_PLAIN = 1 << 8


def _level(keys: Codes, slots: int, stride: int) -> Callable[[Codes], Codes]:
    """A function from the nth of the sorted keys to n times `stride`, and from any other key to 0."""
    if slots <= MAX_SLOTS:
        # The narrowest type keeps most of it in the processor's cache.
        states = np.zeros(slots, np.min_scalar_type(-len(keys) * stride - 1))
        states[keys] = np.arange(1, len(keys) + 1) * stride
        return states.take

    def search(wanted: Codes) -> Codes:
        found = keys.searchsorted(wanted)
        return np.where(keys.take(found, mode="clip") == wanted, (found + 1) * stride, 0)

    return search


class Matcher:
    """Matches tables of rules. `values` numbers the answers, and is given those that the rules name."""

    def __init__(self, tables: Sequence[Table], values: Numbering) -> None:
        self.tables = tables
        entries = [
            [(index, each) for index, (_, _, *answers) in enumerate(table.rows) for each in _expand(answers)]
            for table in tables
        ]
        named: dict[Question, Numbering] = {}
        letters = [
            [
                named.setdefault(question, Numbering([None])).codes(answers)
                for question, answers in zip(table.questions, zip(*(each for _, each in found)))
            ]
            for table, found in zip(tables, entries)
        ]
        #: For each question: a small number for each value, which is 0 for those that no rule names.
        self._alphabets: dict[Question, Codes] = {}
        for question, alphabet in named.items():
            codes = values.codes(alphabet.named[1:])
            self._alphabets[question] = np.zeros(codes.max() + 2, np.intp)
            self._alphabets[question][codes] = np.arange(1, len(alphabet))
        self._tries: list[list[tuple[Question, Callable[[Codes], Codes]]]] = []
        #: For each table and each final state: the indices of the rows that hold there.
        self.holding: list[list[list[int]]] = []
        for table, found, columns in zip(tables, entries, letters):
            trie: list[tuple[Question, Callable[[Codes], Codes]]] = []
            states, size = np.zeros(len(found), np.intp), 1
            widths = [len(named[question]) for question in table.questions]
            # A level gives its states times the next one's width, which spares a step for each position.
            for question, column, (width, stride) in zip(table.questions, columns, pairwise([*widths, 1])):
                states, size = states * width + column, size * width
                if size <= MAX_PLAIN:
                    trie.append((question, partial(np.multiply, stride) if stride > 1 else np.asarray))
                else:
                    keys, states = np.unique(states, return_inverse=True)
                    trie.append((question, _level(keys, size, stride)))
                    states, size = states + 1, len(keys) + 1
            self._tries.append(trie)
            self.holding.append([[] for _ in range(size)])
            for (index, _), state in zip(found, states.tolist()):
                self.holding[-1][state].append(index)

    def __call__(self, ask: Callable[[Question], Codes], positions: int) -> Iterator[Codes]:
        """For each table, the final state at each position."""
        letters = cache(lambda question: self._alphabets[question].take(ask(question), mode="clip"))
        for trie in self._tries:
            states = None
            for question, level in trie:
                states = level(letters(question) if states is None else states + letters(question))
            yield np.zeros(positions, np.intp) if states is None else states


def _expand(answers: Iterable[str | tuple[str, ...]]) -> Iterator[tuple[str, ...]]:
    return product(*((answer,) if isinstance(answer, str) else answer for answer in answers))
