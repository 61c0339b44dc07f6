"""Run compiled rules over a corpus. Merging, scoring and tracing all decide here, so they cannot disagree."""

from collections.abc import Mapping, Sequence
from itertools import compress, repeat
from operator import eq, ne
from typing import TYPE_CHECKING, Any, NamedTuple

from ..cache import picker, rows_where
from ..corpus.abstention import SAMPLE, Abstention
from ..corpus.inputs import Corpus
from ..corpus.tokens import Spell, TokenTable
from ..errors import InputError
from ..features.describe import shared_describer
from ..features.registry import Record, majority
from ..ir import features_of
from ..program import Program, RuleList
from ..tags.retag import Retagger
from ..tags.tagset import ABSENT
from .back_ends import BackEnd, BackEnds
from .chosen import Chosen
from .corrections import Change, Corrector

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
    table: TokenTable
    tags: Choices
    lemmas: Choices
    #: The merged tag of each row that weights gave a new one, or that a correction changed.
    changes: Mapping[int, str] = {}
    corrections: Sequence[Change] = ()

    def donors(self) -> tuple[Sequence[int], Sequence[int], dict[int, str]]:
        """The decided rows, the tagger whose analysis each takes, and the merged tags that no tagger gave."""
        if not self.changes:
            return self.tags.rows, self.tags.winners, {}
        donors, novel = dict(zip(self.tags.rows, self.tags.winners)), {}
        taggers = list(enumerate(self.table.answers("tag"), 1))
        for row, tag in self.changes.items():
            for k, tags in taggers:
                if tags[row] == tag:
                    donors[row] = k
                    break
            else:
                novel[row] = tag
        return list(donors), list(donors.values()), novel

    def chosen(self) -> Chosen:
        """The merged tags, in rows parallel to the table's."""
        chosen = Chosen(self.table)
        for k, other in enumerate(self.table.taggers[1:], 2):
            rows = list(compress(self.tags.rows, map(eq, self.tags.winners, repeat(k))))
            chosen.put(rows, picker(rows)(other.tags))
        chosen.put(list(self.changes), self.changes.values())
        return chosen

    def chosen_lemmas(self) -> list[str]:
        """The merged lemmas, where lemmas were read. A lemma that no rule chose comes with the tag."""
        lemmas, said = self.table.taggers[0].lemmas.copy(), self.table.answers("tag")
        donors = [(row, k) for row, k in zip(*self.donors()[:2]) if said[k - 1][row] != said[0][row]]
        chosen = [(row, k) for row, k in zip(self.lemmas.rows, self.lemmas.winners) if k]
        for row, k in donors + chosen:
            lemmas[row] = answer_of(self.table, "lemma", k, row)
        return lemmas


def answer_of(table: TokenTable, target: str, tagger: int, row: int) -> str:
    """What choosing a tagger gives. Where it abstains or has no value, the first tagger's value stays."""
    answers, written = table.answers(target), table.taggers[tagger - 1].written
    return ((not written or written[row]) and answers[tagger - 1][row]) or answers[0][row]


class Engine:
    """Decides tables, once abstentions are marked. `legacy` leaves features absent where MetaTaggerTag did.

    `spell` gives a word's text. `marks` holds, for each tagger, the tags that are a mark's own text.
    """

    def __init__(
        self,
        program: Program,
        spell: Spell,
        marks: Sequence[set[str]],
        legacy: bool = False,
        back_end: BackEnd = "auto",
    ) -> None:
        self._program, self._marks = program, marks
        if len(marks) < program.taggers:
            raise InputError(
                f"{program.name}: the rules need {program.taggers} taggers, and the inputs hold {len(marks)}"
            )
        self._back_ends = BackEnds(
            shared_describer(program.tagset, None if legacy else ABSENT), spell, back_end
        )
        self._winners = [tagger for tagger, _ in program.rules]
        self._votes = 0 in self._winners
        self._corrector = self._weigher = None
        if program.corrections:
            self._corrector = Corrector(
                program.corrections, self._back_ends, Retagger(program.tagset), marks[0]
            )
        if program.weights:
            from .weights import Weigher

            self._weigher = Weigher(program, self._back_ends.tables, marks[0])
        #: How many tokens it had best be given at a time.
        self.batch_size = _WEIGHED if self._weigher else _CORRECTED if self._corrector else SAMPLE

    @property
    def needs(self) -> set[str]:
        """What to ask of `Corpus.chunks`."""
        columns = {f"{column.removesuffix('s')}s" for column in self._program.columns}
        return columns & {"starts", "lemmas"} | ({"lemmas"} if "Lemma" in self._program.choices else set())

    def decide(self, table: TokenTable) -> Decided:
        tags = self._choose("Tagger", table)
        decided = Decided(table, tags, self._choose("Lemma", table))
        if self._weigher:
            changed = self._weigher(table, decided.chosen(), self._pinned(tags))
            _, winners, novel = decided._replace(changes=changed).donors()
            decided = decided._replace(tags=tags._replace(winners=winners), changes=novel)
        if self._corrector:
            made = self._corrector(table, decided.chosen())
            changes = {**decided.changes, **{each.row: each.new for each in made}}
            decided = decided._replace(changes=changes, corrections=made)
        return decided

    def margins(self, table: TokenTable) -> "Margins | None":
        """How weighted rules decide a table, if there are any."""
        if not self._weigher:
            return None
        from .margins import Margins

        tags = self._choose("Tagger", table)
        return Margins(self._weigher, table, Decided(table, tags, tags).chosen(), self._pinned(tags))

    def _pinned(self, tags: Choices) -> list[int]:
        """The rows that a rule with conditions decided, which weights leave alone."""
        return list(compress(tags.rows, map(self._program.final.__contains__, tags.rules)))

    def _choose(self, target: str, table: TokenTable) -> Choices:
        if target not in self._program.choices:
            return Choices((), (), ())
        first, *others = answers = table.answers("tag" if target == "Tagger" else "lemma")
        differs = [map(ne, first, other) for other in others]
        rows = rows_where(differs[0] if len(differs) == 1 else map(any, zip(*differs)))
        while rows and rows[-1] >= table.stop:
            rows.pop()
        del rows[: sum(row < table.start for row in rows[: table.start])]
        if target == "Tagger":
            rows = self._without_marks(rows, answers)
        rules = self._back_ends.first_match(self._program.choices[target], table, rows)
        winners = picker(rules)(self._winners)
        if self._votes:
            winners = [
                majority([each[row] for each in answers]) if k == 0 else k for row, k in zip(rows, winners)
            ]
        return Choices(rows, rules, winners)

    def _without_marks(self, rows: list[int], answers: list[list[str]]) -> list[int]:
        """A mark that is its own tag has no place to write another in, and no analysis to give."""
        for marks, tags in zip(self._marks, answers):
            if marks and not marks.isdisjoint(picker(rows)(tags)):
                rows = [row for row in rows if tags[row] not in marks]
        return rows

    def features(self, rules: RuleList, table: TokenTable, row: int) -> Record:
        """The value, at one row, of every feature that a list of choices tests."""
        return self._back_ends.records(rules.features).at(table, row)

    def seen_by(self, change: Change, decided: Decided) -> Record:
        """The value of every feature that a correction's rule read, as it was then."""
        assert self._program.corrections
        rule = next(rule for rule in self._program.corrections.rules if rule.number == change.rule)
        names = features_of(rule.guards)
        chosen = decided.chosen().tags
        for later in reversed(decided.corrections):
            if later.rule >= change.rule:
                chosen[later.row] = later.old
        values = self._back_ends.records(tuple(names)).at(decided.table, change.row, chosen)
        return {name: values[name] for name in names if name in values}


class CorpusEngine(Engine):
    """Decides one corpus."""

    def __init__(
        self, corpus: Corpus, program: Program, legacy: bool = False, back_end: BackEnd = "auto"
    ) -> None:
        readers = [cursor.reader for cursor in corpus.taggers]
        super().__init__(program, readers[0].spell, [reader.marks for reader in readers], legacy, back_end)
        self.abstention = Abstention(corpus, program, legacy)

    def __call__(self, table: TokenTable) -> Decided:
        return self.decide(self.abstention(table))
