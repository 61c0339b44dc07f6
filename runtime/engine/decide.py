"""Run compiled rules over a table. Merging, scoring and learning all decide here, so they cannot disagree."""

from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from itertools import compress
from typing import TYPE_CHECKING, NamedTuple

from ..cache import Cache, picker
from ..corpus.abstention import SAMPLE, Abstention
from ..corpus.inputs import Corpus
from ..corpus.readable import FieldReader, require_readable
from ..corpus.tokens import Spell, TokenTable
from ..features.describe import shared_describer
from ..features.registry import Record, by_source
from ..program import Program
from ..tags.layers import LAYERS, TAG_LAYERS, overlay
from ..tags.retag import shared_retagger
from ..tags.tagset import ABSENT, Tagset, TagTable
from .allowed import Pruner
from .back_ends import BackEnd, BackEnds
from .choices import Choices, Chooser, Disputes
from .chosen import Chosen
from .corrections import Change, Corrector

if TYPE_CHECKING:
    from .confidence import Confidence
    from .lattice import Scores
    from .margins import Margins
    from .weights import Weigher

#: The tokens in a batch where numpy decides, which spreads the cost of each of its calls. Weighing a token
#: takes far more memory than correcting it.
_WEIGHED, _CORRECTED = 16_000, 28_000


class Answered(NamedTuple):
    """A value that a person gave."""

    layer: str
    value: str
    #: The answers file and its row.
    place: str


class Decided:
    """What rules made of a table."""

    def __init__(self, table: TokenTable, disputes: Disputes) -> None:
        self.table, self.disputes = table, disputes
        #: The merged tags and, where the table has any, lemmas.
        self.chosen = Chosen(table)
        self.chosen.tags.put(disputes.rows, disputes.tags)
        #: The tagger that won each disagreement, by the choices and then the weights.
        self.winners = dict(compress(zip(disputes.rows, disputes.winners), disputes.winners))
        #: The tagger whose tag a row has in the end and, where the table has lemmas, the one whose lemma it
        #: has. No entry means the first tagger, or none.
        self.donors = self.winners
        self.lemma_donors: dict[int, int] = {}
        #: The rows whose lemma a `Lemma` rule settled, so that it follows no tag.
        self.own_lemmas: set[int] = set()
        #: The tag of each row that weights gave one which no tagger did, or that a correction changed.
        self.changes: dict[int, str] = {}
        self.corrections: Sequence[Change] = ()
        #: The rows that lost a feature which no `ALLOW` line lists, each with the tag that it had.
        self.pruned: dict[int, str] = {}
        #: By row, the answers that were put over all this, and then what the rules alone had made.
        self.answers: dict[int, list[Answered]] = {}
        self.by_rules: Decided | None = None

    @cached_property
    def tags(self) -> Choices:
        """Each disagreement on a tag, as the choices decided it."""
        return self.disputes.contested()

    @property
    def lemmas(self) -> Choices:
        return self.disputes.lemmas

    @property
    def changed(self) -> int:
        """How many tokens weights or corrections changed."""
        return len({*self.changes, *(each.row for each in self.corrections)})

    def take_lemmas(self, donors: Iterable[tuple[int, int]]) -> None:
        """Give each row a tagger's lemma. Where that has none, the first tagger's stays."""
        said, own = self.table.answers("lemma"), self.table.taggers[0].lemmas
        taken = {row: k for row, k in donors if row not in self.own_lemmas}
        self.lemma_donors |= taken
        if own:
            self.chosen.lemmas.put(list(taken), [said[k - 1][row] or own[row] for row, k in taken.items()])


def answer_of(table: TokenTable, target: str, tagger: int, row: int) -> str:
    """The "tag" or "lemma" that choosing a tagger gives. Where it abstains, the first tagger's stays."""
    own, answer = table.column(target, 1)[row], table.answers(target)[tagger - 1][row]
    return overlay(own, answer) if target == "tag" else answer or own


class Engine:
    """Decides tables, once abstentions are marked. `legacy` leaves features absent where MetaTaggerTag did.

    `spell` gives a word's text. `marks` holds, for each tagger, the tags that are a mark's own text.
    Without `moves_lemmas`, only `Lemma` rules change a lemma. It takes over what an `earlier` engine has
    prepared, which must have had the same rules and settings, and spelt words alike.
    """

    back_ends_class = BackEnds

    def __init__(
        self,
        program: Program,
        spell: Spell,
        marks: Sequence[set[str]],
        legacy: bool = False,
        back_end: BackEnd = "auto",
        moves_lemmas: bool = True,
        earlier: "Engine | None" = None,
    ) -> None:
        self._program, self._moves_lemmas = program, moves_lemmas
        program.require_taggers(len(marks))
        describer = shared_describer(program.tagset, None if legacy else ABSENT)
        self._back_ends: BackEnds = (
            earlier._back_ends
            if earlier
            else self.back_ends_class(describer, spell, back_end, program.searches, program.lexicon)
        )
        self._chooser = Chooser(
            program, self._back_ends, marks, moves_lemmas and not program.lemma_follows_tag
        )
        self._corrector = None
        self._weigher: Weigher | None = None
        if program.corrections:
            self._corrector = Corrector(
                program.corrections, self._back_ends, shared_retagger(program.tagset), marks[0]
            )
        if program.weights:
            from . import weights

            self._weigher = (earlier and earlier._weigher) or weights.Weigher(program, self._back_ends.tables)
            self._weigher.marks = marks[0]
        #: How many tokens it had best be given at a time.
        self.batch_size = _WEIGHED if self._weigher else _CORRECTED if self._corrector else SAMPLE
        self._adopted = Cache(partial(_adopt, program.tagset))
        self._corrections = program.corrections.actions if program.corrections else {}
        self._pruner = Pruner(program.allowed, self._corrections) if program.allowed else None

    @property
    def needs(self) -> set[str]:
        """What to ask of `Corpus.chunks`."""
        columns = self._program.columns
        reads_lemmas = "Lemma" in self._program.choices or any("lemma" in column for column in columns)
        return {name for name, needed in (("starts", "start" in columns), ("lemmas", reads_lemmas)) if needed}

    def decide(self, table: TokenTable, only: Sequence[int] | None = None) -> Decided:
        """Where there are no weights, `only` may list the rows to decide, which must be whole sentences."""
        decided = self._choose(table, only)
        chosen = decided.chosen
        if self._weigher:
            changed = self._weigher(table, chosen, self._pinned(decided))
            chosen.tags.put(list(changed), changed.values())
            decided.changes = {row: changed[row] for row in self.find_donors(decided, changed)}
        if self._corrector:
            decided.corrections = made = self._corrector(table, chosen, only)
            decided.donors = decided.winners.copy()
            decided.own_lemmas.update(each.row for each in made if each.target == "lemma")
            tagged = {each.row for each in made if each.target == "tag"}
            of_a_layer = {rule for rule in {each.rule for each in made} if self._names_a_layer(rule)}
            self.find_donors(decided, tagged - {each.row for each in made if each.rule in of_a_layer})
            decided.changes |= {row: chosen.tags[row] for row in sorted(tagged)}
        if self._pruner:
            rows, votes = [*decided.disputes.rows, *decided.changes], table.answers("tag")
            pruned = self._pruner(rows, chosen.tags, votes, decided.corrections)
            decided.pruned = {row: chosen.tags[row] for row in pruned}
            chosen.tags.put(list(pruned), pruned.values())
            decided.changes |= pruned
        return decided

    def _names_a_layer(self, correction: int) -> bool:
        """Such a correction changes no other layer."""
        return any(edit.part in LAYERS for edit in self._corrections[correction].edits)

    def confidence(self, decided: Decided) -> "dict[str, Scores]":
        """For each layer with `CONFIDENCE` lines, the probability that each row's merged value is right."""
        if not self._program.confidence:
            return {}
        return self._confidence(decided.table, decided.chosen, self.leads(decided))

    @cached_property
    def _confidence(self) -> "Confidence":
        from .confidence import Confidence

        return Confidence(self._program, self._back_ends.tables)

    def leads(self, decided: Decided) -> "dict[str, Scores]":
        """For each layer of a tag, how far weighted rules put each merged value ahead, if there are any."""
        if not self._weigher:
            return {}
        before = self._choose(decided.table)
        return self._weigher.leads(decided.table, before.chosen, self._pinned(before), decided.chosen)

    def _choose(self, table: TokenTable, only: Sequence[int] | None = None) -> Decided:
        decided = Decided(table, self._chooser(table, only))
        rows, rules, winners = decided.lemmas
        if rows:
            decided.take_lemmas(compress(zip(rows, winners), winners))
            of_lemmas = self._program.lemma_rules
            decided.own_lemmas = {
                row for row, rule, k in zip(rows, rules, winners) if k and rule in of_lemmas
            }
        if self._chooser.whole_lemmas:
            said = zip(*map(picker(rows), table.answers("lemma")))
            for row, k, lemmas in zip(rows, winners, said):
                if row not in decided.winners and ("" not in lemmas or len(set(lemmas)) > 2):
                    decided.winners[row] = k or 1
        elif self._moves_lemmas and table.taggers[0].lemmas:
            old, new = table.taggers[0].tags, decided.chosen.tags
            decided.take_lemmas([(row, k) for row, k in decided.winners.items() if new[row] != old[row]])
        return decided

    def find_donors(self, decided: Decided, rows: Iterable[int]) -> list[int]:
        """A new tag that is some tagger's brings the rest of its analysis. Returns the other rows."""
        tags, said = decided.chosen.tags, decided.table.answers("tag")
        donors, novel = {}, []
        for row in rows:
            k, tag = self._adopted[tags[row], *(each[row] for each in said)]
            if not k:
                novel.append(row)
                continue
            donors[row] = k
            if tag != tags[row]:
                tags.put([row], [tag])
        decided.donors |= donors
        if self._moves_lemmas:
            decided.take_lemmas(donors.items())
        return novel

    def margins(self, table: TokenTable) -> "Margins | None":
        """How weighted rules decide a table, if there are any."""
        if not self._weigher:
            return None
        from .margins import Margins

        decided = self._choose(table)
        return Margins(self._weigher, table, decided.chosen, self._pinned(decided))

    def _pinned(self, decided: Decided) -> list[int]:
        """The rows that a rule with conditions decided, which weights leave alone."""
        final = self._program.final
        layers = map(decided.disputes.layer, TAG_LAYERS if final else ())
        return [row for rows, rules, _ in layers for row, rule in zip(rows, rules) if rule in final]

    def read(
        self, names: Sequence[str], decided: Decided, rows: Sequence[int], then: Chosen | None = None
    ) -> list[Record]:
        """Some features in each row. They see the chosen values as rules left them, or those of `then`."""
        records = self.records(names, decided, rows, then)
        return [{name: records[name][index][name] for name in names} for index in range(len(rows))]

    def records(
        self, names: Sequence[str], decided: Decided, rows: Sequence[int], then: Chosen | None = None
    ) -> dict[str, list[Record]]:
        """As `read`, for when few will be looked at: by feature, a record that holds it for each row."""
        decided = decided.by_rules or decided
        found = self._back_ends.records(tuple(names))(decided.table, rows, then or decided.chosen)
        return {each.name: records for own, records in zip(by_source(names).values(), found) for each in own}


class CorpusEngine(Engine):
    """Decides one corpus."""

    def __init__(
        self,
        corpus: Corpus,
        program: Program,
        legacy: bool = False,
        back_end: BackEnd = "auto",
        earlier: "CorpusEngine | None" = None,
    ) -> None:
        readers = [cursor.reader for cursor in corpus.taggers]
        spell, marks = readers[0].spell, [reader.marks for reader in readers]
        if earlier and earlier.corpus.taggers[0].reader.spelling != readers[0].spelling:
            earlier = None
        super().__init__(program, spell, marks, legacy, back_end, corpus.taggers[0].moves_lemmas, earlier)
        program.require_default(len(readers))
        self.names = program.tagger_names(corpus.names, [reader.name for reader in readers])
        self.corpus: Corpus = corpus
        self.abstention = Abstention(program, [reader.name for reader in readers], spell, marks, legacy)
        self._read_fields = FieldReader(corpus.readers)
        self._inputs = [reader.name for reader in readers]
        self._compares_lemmas = (
            self._chooser.whole_lemmas and len(readers) > 1 and "lemma" in readers[0].fields
        )

    @property
    def needs(self) -> set[str]:
        return super().needs | ({"lemmas"} if self._compares_lemmas else set())

    def __call__(self, table: TokenTable) -> Decided:
        seen = self.abstention(table)
        self._read_fields(seen)
        return self._decide_seen(seen)

    def decide_again(
        self, seen: TokenTable, earlier: "CorpusEngine", only: Sequence[int] | None = None
    ) -> Decided:
        """Decide a table that an engine for other rules, under the same tagset, has decided before."""
        self.abstention.check_again(seen, earlier.abstention)
        return self._decide_seen(seen, only)

    def _decide_seen(self, seen: TokenTable, only: Sequence[int] | None = None) -> Decided:
        if not seen.before:
            require_readable(self._program, seen, self._inputs)
        return self.decide(seen, only)


def _adopt(tagset: Tagset, tags: tuple[str, ...]) -> tuple[int, str]:
    """The first tagger that gave a tag, or 0, and the tag. Under a table, the XPOS stands for it all."""
    tag, *votes = tags
    for k, vote in enumerate(votes, 1):
        same_xpos = isinstance(tagset, TagTable) and tagset.whole(vote) == tagset.whole(tag)
        if vote and (same_xpos or overlay(votes[0], vote) == tag):
            return k, overlay(tag, vote)
    return 0, tag
