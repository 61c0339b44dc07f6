"""Run compiled rules over a corpus. Merging, scoring and tracing all decide here, so they cannot disagree."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import repeat
from operator import ne
from typing import Any, NamedTuple

from .batches import Batch, batches
from .cache import Cache, Memo, picker, rows_where
from .corpus import Corpus
from .cursor import Columns
from .errors import InputError
from .features import Describer, Record, Source, majority
from .program import Program, Stage
from .screen import Screen
from .tagset import ABSENT


class Choices(NamedTuple):
    """For each row where the taggers differ: the index of the rule that fired, and the tagger that won."""

    rows: Sequence[int]
    rules: Sequence[int]
    #: Numbered from 1. For a lemma it is None where no rule held.
    winners: Sequence[Any]


class Decided(NamedTuple):
    batch: Batch
    tags: Choices
    lemmas: Choices

    def chosen_tags(self) -> list[str]:
        """The merged tags, in rows parallel to the batch's columns."""
        columns = self.batch.columns
        tags = columns["tag1"].copy()
        for row, winner in zip(self.tags.rows, self.tags.winners):
            tags[row] = columns[f"tag{winner}"][row]
        return tags


class Decider:
    """Decides one corpus. `legacy` leaves features absent where MetaTaggerTag did."""

    def __init__(self, corpus: Corpus, program: Program, legacy: bool = False) -> None:
        self._program = program
        self._readers = [cursor.reader for cursor in corpus.taggers]
        self._numbers = range(1, len(corpus.taggers) + 1)
        if len(self._numbers) < program.taggers:
            raise InputError(
                f"{program.name}: the rules need {program.taggers} taggers, "
                f"and the inputs hold {len(self._numbers)}"
            )
        self.screen = Screen(corpus, program, legacy)
        describer = Describer(program.tagset, None if legacy else ABSENT)
        self._records: dict[int, dict[Source, Cache[Any, Record]]] = {
            id(stage): {
                source: describer.records(features, corpus.taggers[0].reader.spell)
                for source, features in stage.sources.items()
            }
            for stage in (program.choose_tag, program.choose_lemma)
            if stage
        }
        self._memos: dict[int, Memo[int]] = defaultdict(Memo)
        self._winners = [tagger for tagger, _ in program.rules]
        self._votes = 0 in self._winners

    @property
    def needs(self) -> Collection[str]:
        """The extra columns to ask of `Corpus.columns`."""
        columns = {column.rstrip("s0123456789") for column in self._program.columns}
        return columns & {"start", "lemma"} | ({"lemma"} if self._program.choose_lemma else set())

    def __call__(self, table: Iterable[Columns]) -> Iterator[Decided]:
        for batch in batches(self.screen(table)):
            tags = self._choose(self._program.choose_tag, "tag", batch)
            stage = self._program.choose_lemma
            yield Decided(batch, tags, self._choose(stage, "lemma", batch) if stage else Choices((), (), ()))

    def _choose(self, stage: Stage, what: str, batch: Batch) -> Choices:
        first, *others = answers = [batch.columns[f"{what}{k}"] for k in self._numbers]
        differs = [map(ne, first, other) for other in others]
        rows = rows_where(differs[0] if len(differs) == 1 else map(any, zip(*differs)))
        while rows and rows[-1] >= batch.stop:
            rows.pop()
        del rows[: sum(row < batch.start for row in rows[: batch.start])]
        if what == "tag":
            rows = self._without_marks(rows, answers)
        rules = self._run(stage, batch, rows)
        winners = picker(rules)(self._winners)
        if self._votes:
            winners = [
                majority([each[row] for each in answers]) if k == 0 else k for row, k in zip(rows, winners)
            ]
        return Choices(rows, rules, winners)

    def _run(self, stage: Stage, batch: Batch, rows: Sequence[int]) -> list[int]:
        def compute(rows: Sequence[int]) -> list[int]:
            records = self.records(stage, batch, rows)
            return list(map(stage.function, *records) if records else repeat(stage.function(), len(rows)))

        # Runs of tags recur, in a quarter of the cases within 100,000 words. Runs of words seldom do.
        if not stage.sources or not all(source.column.startswith("tag") for source in stage.sources):
            return compute(rows)
        pickers = _pickers(stage.sources, rows).values()
        keys = zip(*[pick(batch.columns[f"tag{k}"]) for pick in pickers for k in self._numbers])
        return self._memos[id(stage)].each(rows, list(keys), compute)

    def _without_marks(self, rows: list[int], answers: list[list[str]]) -> list[int]:
        """A mark that is its own tag has no place to write another in, and no analysis to give."""
        for reader, tags in zip(self._readers, answers):
            if reader.marks and not reader.marks.isdisjoint(picker(rows)(tags)):
                rows = [row for row in rows if tags[row] not in reader.marks]
        return rows

    def records(self, stage: Stage, batch: Batch, rows: Sequence[int]) -> list[Sequence[Record]]:
        """For each of the stage's sources, each row's record."""
        return gather(self._records[id(stage)], batch.columns, rows, len(self._numbers))

    def features(self, stage: Stage, batch: Batch, row: int) -> Record:
        """The value, at one row, of every feature that the stage tests."""
        return {
            name: value for (record,) in self.records(stage, batch, [row]) for name, value in record.items()
        }


def gather(
    caches: dict[Source, Cache[Any, Record]], columns: Columns, rows: Sequence[int], taggers: int
) -> list[Sequence[Record]]:
    """For each source, each row's record. The columns must reach far enough on both sides of the rows."""
    pickers = _pickers(caches, rows)
    records: list[Sequence[Record]] = []
    for (column, offset), cache in caches.items():
        pick = pickers[offset]
        if column in ("tags", "lemmas"):
            cells: Iterable[Any] = zip(*[pick(columns[f"{column[:-1]}{k}"]) for k in range(1, taggers + 1)])
        else:
            cells = pick(columns[column])
        records.append(cache.each(cells))
    return records


def _pickers(sources: Iterable[Source], rows: Sequence[int]) -> dict[int, Callable[[Any], Sequence[Any]]]:
    """For each offset, what gathers a column's cells that far from the rows."""
    offsets = sorted({source.offset for source in sources})
    return {offset: picker([row + offset for row in rows] if offset else rows) for offset in offsets}
