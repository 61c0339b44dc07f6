"""Run the corrections over whole sentences: each rule in turn, finding all its matches before it applies any.

Trying every rule on every token would take many times as long as the rest of a merge. So each cell has a
cached *gate*: a bit for each correction that the cell does not rule out. A rule's function is called only on
the rows where the gates of all sources leave its bit set, and that function alone decides.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import compress, count
from operator import and_
from typing import Any, NamedTuple

from .batches import Batch
from .cache import Cache, picker
from .cursor import Columns
from .features import CHOSEN, Describer, Feature, Record, Source
from .program import CorrectionRule, Program
from .retag import Retagger
from .tagset import ABSENT

_OWN = Source(CHOSEN, 0)


class Correction(NamedTuple):
    """One change to one tag."""

    row: int
    #: The rule's index in the program.
    rule: int
    old: str
    new: str
    #: What the rule saw: a record for each of its sources.
    records: Sequence[Record]


def within_sentences(tags: list[Any], starts: Sequence[int], offset: int) -> list[Any]:
    """For each row, the tag `offset` rows on, or None beyond its sentence. `starts` includes the end."""
    edge = [None] * abs(offset)
    seen = tags[offset:] + edge if offset >= 0 else edge + tags[:offset]
    for step in range(-offset, 0) if offset > 0 else range(-offset):
        for start in starts:
            seen[start + step] = None
    return seen


class Corrector:
    """`fixed` holds tags that stay as they are, being a mark's own text."""

    def __init__(
        self, program: Program, describer: Describer, spell: Callable[[bytes], str], fixed: Collection[str]
    ) -> None:
        self._rules = program.corrections
        self._fixed = fixed
        retag = Retagger(program.tagset)
        self._retagged: Cache[tuple[str, str, str], str] = Cache(lambda change: retag(*change))
        features: dict[Source, list[Feature]] = {_OWN: []}
        for rule in self._rules:
            for source, group in rule.stage.sources.items():
                known = features.setdefault(source, [])
                known += (feature for feature in group if feature not in known)
        self._records = {
            source: describer.records(group, spell) for source, group in features.items() if group
        }
        self._offsets = [offset for column, offset in features if column == CHOSEN]
        gates = {
            source: [f.name for f in group if f.name in program.gates] for source, group in features.items()
        }
        # The token's own tag rules out most, and its nearest neighbours' tags most of the rest.
        order = sorted(
            features, key=lambda source: (source != _OWN, abs(source.offset), source.column != CHOSEN)
        )
        self._gates = {
            source: self._gate(program, source, gates[source])
            for source in order
            if gates[source] or source == _OWN
        }

    def _gate(self, program: Program, source: Source, names: list[str]) -> Cache[Any, int]:
        every = (1 << len(self._rules)) - 1
        tables = [(name, *program.gates[name]) for name in names]

        def gate(cell: Any) -> int:
            bits = every
            for name, by_value, otherwise in tables:
                bits &= by_value.get(self._records[source][cell][name], otherwise)
            return bits

        return Cache(gate)

    def __call__(self, batch: Batch, tags: list[str], taggers: int) -> list[Correction]:
        """The changes to the chosen tags, in the order in which they are made."""
        starts = [*compress(count(batch.start), batch.columns["start"][batch.start : batch.stop]), batch.stop]
        chosen = {offset: within_sentences(tags, starts, offset) for offset in self._offsets}
        cells = _Cells(batch.columns, chosen, taggers)
        rows: Sequence[int] = range(batch.start, batch.stop)
        bits: list[int] = []
        for source, gate in self._gates.items():
            passed = map(gate.__getitem__, cells.at(source, rows))
            bits = list(map(and_, bits, passed) if source != _OWN else passed)
            if 3 * bits.count(0) > len(bits):
                rows, bits = list(compress(rows, bits)), list(filter(None, bits))
        waiting: defaultdict[int, set[int]] = defaultdict(set)
        _enlist(waiting, compress(zip(rows, bits), bits))
        made: list[Correction] = []
        while waiting:
            turn = min(waiting)
            changes = list(self._matches(self._rules[turn], cells, sorted(waiting.pop(turn))))
            if changes:
                made += changes
                _enlist(waiting, self._apply(changes, chosen, -2 << turn))
        return made

    def _matches(self, rule: CorrectionRule, cells: "_Cells", rows: list[int]) -> Iterator[Correction]:
        function, sources = rule.stage
        gathered = [map(self._records[source].__getitem__, cells.at(source, rows)) for source in sources]
        for row, *records in zip(rows, *gathered):
            if function(*records) == rule.number:
                old, value = cells.chosen[0][row], rule.value
                if rule.copies:
                    value = next(record[value] for record in records if value in record) or ABSENT
                new = self._retagged[old, rule.part, value]
                if new != old and old not in self._fixed:
                    yield Correction(row, rule.number, old, new, records)

    def _apply(
        self, changes: list[Correction], chosen: dict[int, list[Any]], later: int
    ) -> list[tuple[int, int]]:
        """Change the tags. Returns the rows that see a new tag, with the later rules that it lets through."""
        opened = []
        for row, _, old, new, _ in changes:
            for offset, seen in chosen.items():
                if seen[row - offset] is not None:
                    seen[row - offset] = new
                    gate = self._gates.get(Source(CHOSEN, offset))
                    if gate is not None and (bits := gate[new] & ~gate[old] & later):
                        opened.append((row - offset, bits))
        own = self._gates[_OWN]
        return [(row, bits & own[chosen[0][row]]) for row, bits in opened]


class _Cells(NamedTuple):
    columns: Columns
    #: For each offset, the chosen tag that each row sees there.
    chosen: dict[int, list[Any]]
    taggers: int

    def at(self, source: Source, rows: Sequence[int]) -> Iterable[Any]:
        column, offset = source
        if column in ("tags", "lemmas"):
            return zip(*(self.at(Source(f"{column[:-1]}{k + 1}", offset), rows) for k in range(self.taggers)))
        cells, offset = (self.chosen[offset], 0) if column == CHOSEN else (self.columns[column], offset)
        if isinstance(rows, range):
            return cells[rows.start + offset : rows.stop + offset]
        return picker([row + offset for row in rows] if offset else rows)(cells)


def _enlist(waiting: defaultdict[int, set[int]], found: Iterable[tuple[int, int]]) -> None:
    for row, bits in found:
        while bits:
            turn = bits.bit_length() - 1
            waiting[turn].add(row)
            bits ^= 1 << turn
