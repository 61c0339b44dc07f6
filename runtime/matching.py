"""Find which rules of a table hold, at many sites at once, in a time that does not grow with the rules.

The rules of a table ask the same questions, so their answers form a trie. Each level of it is an array from
a state and an answer to the next state, and state 0 is where no rule holds.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import product

import numpy as np

from .coding import Codes, Numbering
from .program import Question, Table

#: A level with more slots than this is searched rather than indexed.
MAX_SLOTS = 1 << 20


class _Level:
    """From each of the sorted keys to a state, and from any other to 0."""

    def __init__(self, keys: Codes, slots: int) -> None:
        self._keys = keys
        self._states = np.zeros(slots if slots <= MAX_SLOTS else 0, np.intp)
        if len(self._states):
            self._states[keys] = np.arange(1, len(keys) + 1)

    def __call__(self, keys: Codes) -> Codes:
        if len(self._states):
            return self._states.take(keys)
        found = self._keys.searchsorted(keys)
        return np.where(self._keys.take(found, mode="clip") == keys, found + 1, 0)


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
        self._tries: list[list[tuple[Question, int, _Level]]] = []
        #: For each table and each final state: the indices of the rows that hold there.
        self.holding: list[list[list[int]]] = []
        for table, found, columns in zip(tables, entries, letters):
            trie, states, size = [], np.ones(len(found), np.intp), 2
            for question, column in zip(table.questions, columns):
                width = len(named[question])
                keys, states = np.unique(states * width + column, return_inverse=True)
                trie.append((question, width, _Level(keys, size * width)))
                states, size = states + 1, len(keys) + 1
            self._tries.append(trie)
            self.holding.append([[] for _ in range(size)])
            for (index, _), state in zip(found, states.tolist()):
                self.holding[-1][state].append(index)

    def __call__(self, ask: Callable[[Question], Codes], sites: int) -> Iterator[Codes]:
        """For each table, the final state at each site."""
        letters = cache(lambda question: self._alphabets[question].take(ask(question), mode="clip"))
        start = np.ones(sites, np.intp)
        for trie in self._tries:
            states = start
            for question, width, level in trie:
                states = level(states * width + letters(question))
            yield states


def _expand(answers: Iterable[str | tuple[str, ...]]) -> Iterator[tuple[str, ...]]:
    return product(*((answer,) if isinstance(answer, str) else answer for answer in answers))
