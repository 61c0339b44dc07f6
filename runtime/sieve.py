"""Try a list of rules on many rows at once, by the gates that they were compiled to.

Calling a hundred rules on a token takes longer than reading it. Here each distinct cell is looked at once,
and leaves a bit for each rule that it does not rule out. A row is then a few bitwise ANDs.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .cache import Cache
from .coding import Numbering
from .features import REACH, Describer, Source, by_source
from .program import Gates

#: A row of 64-bit words for each token, lowest bits first.
Bits = NDArray[np.uint64]
#: The cells of a source in some rows.
Cells = Callable[[Source, Sequence[int]], Iterable[Any]]

_WORD = np.dtype("<u8")


class _Encoded(Cache[Any, bytes]):
    """Its entries are small and slow to make, so it holds most of a language's common words."""

    LIMIT = 60_000


class Sieve:
    """A cell is cached as the words that it gives at each offset: its bits, then its values to compare."""

    def __init__(self, gates: Gates, rules: int, describer: Describer, spell: Callable[[bytes], str]) -> None:
        self._gates = gates
        self._every, self._width = (1 << rules) - 1, (rules + 63) // 64
        pairs = [subject for subject in gates if not isinstance(subject, str)]
        compared = dict.fromkeys(name for pair in pairs for name in pair)
        sources = by_source(dict.fromkeys([*(name for name in gates if isinstance(name, str)), *compared]))
        self._compared = {s: [f.name for f in group if f.name in compared] for s, group in sources.items()}
        self._tested = {s: [f.name for f in group if f.name in gates] for s, group in sources.items()}
        self._values = Numbering()
        #: For each column: where each of its sources lies among a cell's words.
        self._places: dict[str, dict[Source, slice]] = {}
        for source in sources:
            places = self._places.setdefault(source.column, {})
            start = max((place.stop for place in places.values()), default=0)
            places[source] = slice(start, start + self._width + len(self._compared[source]))
        self._words: dict[str, _Encoded] = {}
        for column, places in self._places.items():
            describe = describer.record([feature for source in places for feature in sources[source]], spell)
            self._words[column] = _Encoded(partial(self._encode, list(places), describe))
        order = [name for places in self._places.values() for s in places for name in self._compared[s]]
        self._sides = [[order.index(pair[side]) for pair in pairs] for side in (0, 1)]
        self._if_equal = self._load(self._bytes(gates[pair][0]["yes"]) for pair in pairs)
        self._if_unequal = self._load(self._bytes(gates[pair][1]) for pair in pairs)
        #: The rules that a comparison can rule out.
        self.comparing = 0
        for pair in pairs:
            self.comparing |= gates[pair][0]["yes"] ^ gates[pair][1]

    def _bytes(self, bits: int) -> bytes:
        return bits.to_bytes(8 * self._width, "little")

    def _load(self, rows: Iterable[bytes], width: int = 0) -> Bits:
        return np.frombuffer(b"".join(rows), _WORD).reshape(-1, width or self._width)

    def _encode(
        self, sources: list[Source], describe: Callable[[Any], Mapping[str, Any]], cell: Any
    ) -> bytes:
        record, words = describe(cell), b""
        for source in sources:
            bits = self._every
            for name in self._tested[source]:
                by_value, otherwise = self._gates[name]
                bits &= by_value.get(record[name], otherwise)
            words += self._bytes(bits)
            for name in self._compared[source]:
                words += self._values[record[name]].to_bytes(8, "little")
        return words

    def passed_by(self, source: Source, cell: Any) -> int:
        """The rules that one cell leaves possible, comparisons apart."""
        if source not in self._tested:
            return self._every
        start = 8 * self._places[source.column][source].start
        return int.from_bytes(self._words[source.column][cell][start : start + 8 * self._width], "little")

    def __call__(self, cells: Cells, rows: Sequence[int], beyond: Mapping[Source, list[int]] = {}) -> Bits:
        """The rules that hold in each row. `beyond` lists the rows, from 0, in which a source has no cell."""
        bits = np.tile(self._load([self._bytes(self._every)]), (len(rows), 1))
        values = []
        for column, places in self._places.items():
            words, width = self._words[column].__getitem__, max(place.stop for place in places.values())
            if isinstance(rows, range):
                # A run of rows needs each column only once, since its sources are that column shifted.
                around = range(rows.start - REACH, rows.stop + REACH)
                table = self._load(map(words, cells(Source(column, 0), around)), width)
            for source, place in places.items():
                if isinstance(rows, range):
                    part = table[REACH + source.offset :][: len(rows), place].copy()
                else:
                    part = self._load(map(words, cells(source, rows)), width)[:, place]
                if source in beyond:
                    part[beyond[source]] = self._load([words(None)], width)[0, place]
                bits &= part[:, : self._width]
                values.append(part[:, self._width :])
        if self.comparing:
            compared = np.hstack(values).T
            equal = compared[self._sides[0]] == compared[self._sides[1]]
            for word in range(self._width):
                left = np.where(equal, self._if_equal[:, word, None], self._if_unequal[:, word, None])
                bits[:, word] &= np.bitwise_and.reduce(left)
        return bits


class Sifter:
    """Finds the first rule that holds in each row, as a stage's function does. The last rule always holds."""

    def __init__(
        self, numbers: Sequence[int], gates: Gates, describer: Describer, spell: Callable[[bytes], str]
    ) -> None:
        self._numbers = np.array(numbers)
        self._sieve = Sieve(gates, len(numbers), describer, spell)

    def __call__(self, cells: Cells, rows: Sequence[int]) -> list[int]:
        flags = np.unpackbits(self._sieve(cells, rows).view(np.uint8), 1, bitorder="little")
        first: list[int] = self._numbers[flags.view(bool).argmax(1)].tolist()
        return first


def set_bits(bits: Bits) -> Iterable[tuple[int, int]]:
    """The row and the number of every set bit."""
    rows, words = np.divmod(np.flatnonzero(bits), bits.shape[1])
    flags = np.unpackbits(bits[rows, words].view(np.uint8), bitorder="little").view(bool)
    found, within = np.divmod(np.flatnonzero(flags), 64)
    return zip(rows[found].tolist(), (64 * words[found] + within).tolist())
