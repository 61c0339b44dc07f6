"""Run compiled rules over a corpus. Merging, scoring and tracing all decide here, so they cannot disagree."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import compress, count, repeat, takewhile
from operator import ne
from typing import TYPE_CHECKING, Any, NamedTuple

from ..cache import Cache, Memo, picker, rows_where
from ..corpus.abstention import Abstention
from ..corpus.cursor import Columns
from ..corpus.inputs import Corpus
from ..corpus.tokens import Batch, batches
from ..errors import InputError
from ..features.registry import CHOSEN, Record, Source, by_source, majority, shared_describer
from ..ir import Correction
from ..program import Program, Stage
from ..tags.tagset import ABSENT

if TYPE_CHECKING:
    from .margins import Margins

#: The tokens in a batch where numpy decides, which spreads the cost of each of its calls. Weighing a token
#: takes far more memory than correcting it.
_WEIGHED, _CORRECTED = 8_000, 16_000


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
    #: The merged tag of each row that weights gave a new one, or that a correction changed.
    changes: Mapping[int, str] = {}
    corrections: Sequence[Correction] = ()

    def donors(self) -> tuple[Sequence[int], Sequence[int], dict[int, str]]:
        """The decided rows, the tagger whose analysis each takes, and the merged tags that no tagger gave."""
        if not self.changes:
            return self.tags.rows, self.tags.winners, {}
        columns = self.batch.columns
        donors, novel = dict(zip(self.tags.rows, self.tags.winners)), {}
        taggers = [(k, columns[f"tag{k}"]) for k in takewhile(lambda k: f"tag{k}" in columns, count(1))]
        for row, tag in self.changes.items():
            for k, tags in taggers:
                if tags[row] == tag:
                    donors[row] = k
                    break
            else:
                novel[row] = tag
        return list(donors), list(donors.values()), novel

    def chosen_tags(self) -> list[str]:
        """The merged tags, in rows parallel to the batch's columns."""
        columns = self.batch.columns
        tags = columns["tag1"].copy()
        for row, winner in zip(self.tags.rows, self.tags.winners):
            tags[row] = columns[f"tag{winner}"][row]
        for row, tag in self.changes.items():
            tags[row] = tag
        return tags

    def chosen_lemmas(self) -> list[str]:
        """The merged lemmas, where lemmas were read. A lemma that no rule chose comes with the tag."""
        columns = self.batch.columns
        lemmas = columns["lemma1"].copy()
        donors = [
            (row, k) for row, k in zip(*self.donors()[:2]) if columns[f"tag{k}"][row] != columns["tag1"][row]
        ]
        chosen = [(row, k) for row, k in zip(self.lemmas.rows, self.lemmas.winners) if k]
        for row, k in donors + chosen:
            lemmas[row] = answer_of(columns, "lemma", k, row)
        return lemmas


def answer_of(columns: Columns, target: str, tagger: int, row: int) -> str:
    """What choosing a tagger gives. Where it abstains or has no value, the first tagger's value stays."""
    answer: str = columns[f"token{tagger}"][row] and columns[f"{target}{tagger}"][row]
    return answer or columns[f"{target}1"][row]


class Engine:
    """Decides batches that have been screened. `legacy` leaves features absent where MetaTaggerTag did.

    `spell` gives a word's text. `marks` holds, for each tagger, the tags that are a mark's own text.
    """

    def __init__(
        self,
        program: Program,
        spell: Callable[[bytes], str],
        marks: Sequence[set[str]],
        legacy: bool = False,
    ) -> None:
        self._program = program
        self._marks = marks
        taggers = len(marks)
        self._numbers = range(1, taggers + 1)
        if taggers < program.taggers:
            raise InputError(
                f"{program.name}: the rules need {program.taggers} taggers, and the inputs hold {taggers}"
            )
        describer = shared_describer(program.tagset, None if legacy else ABSENT)
        self._records: dict[int, dict[Source, Cache[Any, Record]]] = {
            id(stage): {
                source: describer.records(features, spell) for source, features in stage.sources.items()
            }
            for stage in (program.choose_tag, program.choose_lemma)
            if stage
        }
        self._memos: dict[int, Memo[int]] = defaultdict(Memo)
        self._winners = [tagger for tagger, _ in program.rules]
        self._votes = 0 in self._winners
        self._describer, self._spell = describer, spell
        self._lists = None
        if program.corrections:
            # Rules that only choose do not wait for numpy to load.
            from .lists import Lists

            self._lists = Lists(program, describer, spell, marks[0], taggers)
        self.weigher = None
        if program.weights:
            from .weights import Weigher

            self.weigher = Weigher(program, describer, spell, marks[0], taggers)

    @property
    def needs(self) -> Collection[str]:
        """The extra columns to ask of `Corpus.columns`."""
        columns = {column.rstrip("s0123456789") for column in self._program.columns}
        return columns & {"start", "lemma"} | ({"lemma"} if self._program.choose_lemma else set())

    def decide(self, batch: Batch) -> Decided:
        tags = self._choose(self._program.choose_tag, "tag", batch)
        stage = self._program.choose_lemma
        decided = Decided(batch, tags, self._choose(stage, "lemma", batch) if stage else Choices((), (), ()))
        if self.weigher:
            changed = self.weigher(batch, decided.chosen_tags(), self._pinned(tags))
            _, winners, novel = decided._replace(changes=changed).donors()
            decided = decided._replace(tags=tags._replace(winners=winners), changes=novel)
        if self._lists:
            made = self._lists.correct(batch, decided.tags.rows, decided.tags.winners, decided.changes)
            changes = {**decided.changes, **{each.row: each.new for each in made}}
            decided = decided._replace(changes=changes, corrections=made)
        return decided

    def margins(self, batch: Batch) -> "Margins | None":
        """How weighted rules decide a batch, if there are any."""
        if not self.weigher:
            return None
        from .margins import Margins

        tags = self._choose(self._program.choose_tag, "tag", batch)
        chosen = Decided(batch, tags, Choices((), (), ())).chosen_tags()
        return Margins(self.weigher, batch, chosen, self._pinned(tags))

    def _pinned(self, tags: Choices) -> list[int]:
        """The rows that a rule with conditions decided, which weights leave alone."""
        return list(compress(tags.rows, map(self._program.final.__contains__, tags.rules)))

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

        if self._lists and stage.listed:
            return self._lists.choose(stage, batch, rows)
        # Runs of tags recur, in a quarter of the cases within 100,000 words. Runs of words seldom do.
        if not stage.sources or not all(source.column.startswith("tag") for source in stage.sources):
            return compute(rows)
        pickers = _pickers(stage.sources, rows).values()
        keys = zip(*[pick(batch.columns[f"tag{k}"]) for pick in pickers for k in self._numbers])
        return self._memos[id(stage)].each(rows, list(keys), compute)

    def _without_marks(self, rows: list[int], answers: list[list[str]]) -> list[int]:
        """A mark that is its own tag has no place to write another in, and no analysis to give."""
        for marks, tags in zip(self._marks, answers):
            if marks and not marks.isdisjoint(picker(rows)(tags)):
                rows = [row for row in rows if tags[row] not in marks]
        return rows

    def records(self, stage: Stage, batch: Batch, rows: Sequence[int]) -> list[Sequence[Record]]:
        """For each of the stage's sources, each row's record."""
        return gather(self._records[id(stage)], batch.columns, rows, len(self._numbers))

    def features(self, stage: Stage, batch: Batch, row: int) -> Record:
        """The value, at one row, of every feature that the stage tests."""
        return {
            name: value for (record,) in self.records(stage, batch, [row]) for name, value in record.items()
        }

    def seen_by(self, correction: Correction, batch: Batch) -> Record:
        """The value of every feature that a correction's rule read."""
        rule = next(rule for rule in self._program.corrections if rule.number == correction.rule)
        values: dict[str, str | None] = {}
        for source, features in by_source(rule.features).items():
            cache = self._describer.records(features, self._spell)
            if source.column == CHOSEN:
                values |= cache[correction.around[source.offset]]
            else:
                values |= gather({source: cache}, batch.columns, [correction.row], len(self._numbers))[0][0]
        return {name: values[name] for name in rule.features}


class CorpusEngine(Engine):
    """Decides one corpus."""

    def __init__(self, corpus: Corpus, program: Program, legacy: bool = False) -> None:
        readers = [cursor.reader for cursor in corpus.taggers]
        super().__init__(program, readers[0].spell, [reader.marks for reader in readers], legacy)
        self.screen = Abstention(corpus, program, legacy)

    def __call__(self, table: Iterable[Columns]) -> Iterator[Decided]:
        size = _WEIGHED if self.weigher else _CORRECTED if self._lists else 1
        return map(self.decide, batches(self.screen(table), size))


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
