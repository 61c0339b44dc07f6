"""Run the corrections over whole sentences: each rule in turn, finding all its matches before it applies any.

A sieve finds the rules that hold before any tag is changed, and each change adds those that it may have let
through. At a rule's turn, its function is called on those rows only.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from .batches import Batch, cells_at
from .cache import Cache, rows_where
from .cursor import Columns
from .features import CHOSEN, Describer, Feature, Source
from .program import Correction, CorrectionRule, Program
from .retag import Retagger
from .sieve import Sieve, set_bits
from .tagset import ABSENT

_OWN = Source(CHOSEN, 0)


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
        self._sieve = Sieve(program.gates["correct"][1], len(self._rules), describer, spell)
        self._passed: Cache[tuple[int, str], int] = Cache(
            lambda seen: self._sieve.passed_by(Source(CHOSEN, seen[0]), seen[1])
        )

    def __call__(self, batch: Batch, tags: list[str], taggers: int) -> list[Correction]:
        """The changes to the chosen tags, in the order in which they are made."""
        rows = range(batch.start, batch.stop)
        ends = [*rows_where(batch.columns["start"][batch.start : batch.stop]), len(rows)]
        chosen: dict[int, list[Any]] = {}
        beyond = {}
        for offset in self._offsets:
            chosen[offset] = tags[offset:] + tags[:offset]
            # The rows from which this offset leads out of the sentence, and some that are beyond the batch.
            edges = [end + step for step in range(-max(offset, 0), -min(offset, 0)) for end in ends]
            for row in edges:
                chosen[offset][batch.start + row] = None
            beyond[Source(CHOSEN, offset)] = [row for row in edges if 0 <= row < len(rows)]
        cells = _Cells(batch.columns, chosen, taggers)
        waiting: defaultdict[int, set[int]] = defaultdict(set)
        for row, turn in set_bits(self._sieve(cells.at, rows, beyond)):
            waiting[turn].add(batch.start + row)
        made: list[Correction] = []
        while waiting:
            turn = min(waiting)
            changes = list(self._matches(self._rules[turn], cells, sorted(waiting.pop(turn))))
            made += changes
            for row, bits in self._apply(changes, chosen):
                bits &= -2 << turn
                while bits:
                    later = bits.bit_length() - 1
                    waiting[later].add(row)
                    bits ^= 1 << later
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

    def _apply(self, changes: list[Correction], chosen: dict[int, list[Any]]) -> list[tuple[int, int]]:
        """Change the tags. Returns the rows that see a new tag, with the rules that it may let through."""
        passed, opened = self._passed, []
        for row, _, old, new, _ in changes:
            for offset, seen in chosen.items():
                if seen[row - offset] is not None:
                    seen[row - offset] = new
                    if bits := passed[offset, new] & (~passed[offset, old] | self._sieve.comparing):
                        opened.append((row - offset, bits))
        return [(row, bits & passed[0, chosen[0][row]]) for row, bits in opened]


class _Cells(NamedTuple):
    columns: Columns
    #: For each offset, the chosen tag that each row sees there.
    chosen: dict[int, list[Any]]
    taggers: int

    def at(self, source: Source, rows: Sequence[int]) -> Iterable[Any]:
        if source.column == CHOSEN:
            return cells_at({CHOSEN: self.chosen[source.offset]}, self.taggers, _OWN, rows)
        return cells_at(self.columns, self.taggers, source, rows)
