"""Training data in memory: the table that a merge would see, with the gold tags beside it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, compress, count, pairwise

from ..compiler.build import to_program
from ..grammar.nodes import RuleFile, Statement, TagRow, TagsetName, Text
from ..review.inputs import Inputs
from ..runtime.corpus.cursor import Columns
from ..runtime.corpus.tokens import Batch
from ..runtime.engine.decide import Decided, Engine
from ..runtime.errors import InputError
from ..runtime.features.registry import REACH
from ..runtime.tags.tagset import OpenTagset, Tagset, TagTable


@dataclass(frozen=True)
class TrainingSet:
    """The columns are a batch's, with `REACH` rows of None at each end.

    They are `word` (UTF-8, so `bytes.decode` spells it), `start`, and `tagK` and `lemmaK` for each tagger K,
    where tagger 0 is the gold standard. A missing lemma or gold tag is "". For scoring, `saidK` holds what
    each tagger said before it was screened, and `scored` the gold tags of the tokens that count as words.
    """

    name: str
    columns: Columns
    taggers: int
    tagset: Tagset

    @property
    def gold(self) -> list[str]:
        return self.columns["tag0"]

    @property
    def rows(self) -> range:
        return range(REACH, len(self.gold) - REACH)

    @cached_property
    def sentences(self) -> list[range]:
        starts = compress(count(), self.columns["start"])
        return [range(*ends) for ends in pairwise([*starts, self.rows.stop])]

    @cached_property
    def words(self) -> list[int]:
        """The rows that are learned from and scored: those with a gold tag, in the table if there is one."""
        if isinstance(self.tagset, TagTable):
            return list(compress(count(), map(self.tagset.tags.__contains__, self.gold)))
        return list(compress(count(), self.gold))

    @cached_property
    def attributes(self) -> list[str]:
        """The attributes that some tag here has."""
        tags = set(chain.from_iterable(self.columns[f"tag{k}"] for k in range(self.taggers + 1))) - {None}
        return sorted({name for tag in tags for name in self.tagset.describe(tag)} - {"POS"})

    @cached_property
    def troublesome(self) -> list[str]:
        """The attributes that a tagger gets wrong where it has the part of speech right, the worst first.

        These are the ones that context decides.
        """
        gold, errors = self.gold, Counter[str]()
        columns = [self.columns[f"tag{k + 1}"] for k in range(self.taggers)]
        for tags, times in Counter((gold[row], each[row]) for each in columns for row in self.words).items():
            right, said = map(self.tagset.describe, tags)
            if right.get("POS") == said.get("POS"):
                errors.update({name: times for name, _ in right.items() ^ said.items()})
        return sorted(filter(self.tagset.has, errors), key=lambda name: (-errors[name], name))

    @property
    def agreeing(self) -> list[str]:
        """The three most troublesome. In a language that inflects, these are those in which words agree."""
        return self.troublesome[:3]

    @property
    def batch(self) -> Batch:
        return Batch(self.columns, self.rows.start, self.rows.stop, 0)

    def decide(self, statements: Iterable[Statement], within: RuleFile | None = None) -> Decided:
        """Compile rules and run them here, as a merge would. Errors cite the file that they are `within`."""
        table = self.tagset if isinstance(self.tagset, TagTable) else None
        statements = (*statements, *(() if table else self.tagset_statements()))
        rules = replace(within or RuleFile(()), statements=statements)
        return Engine(to_program(rules, table), bytes.decode, [set()] * self.taggers).decide(self.batch)

    def select(self, sentences: Iterable[range]) -> "TrainingSet":
        rows = list(chain.from_iterable(sentences))
        edge = [None] * REACH
        columns = {
            name: [*edge, *map(cells.__getitem__, rows), *edge] for name, cells in self.columns.items()
        }
        return replace(self, columns=columns)

    def folds(self, folds: int = 10) -> list[list[range]]:
        """The sentences of the standard folds: sentence i of n is in fold `folds * i // n`."""
        parts: list[list[range]] = [[] for _ in range(folds)]
        for index, sentence in enumerate(self.sentences):
            parts[folds * index // len(self.sentences)].append(sentence)
        return parts

    def split(self, fold: int, folds: int = 10) -> "tuple[TrainingSet, TrainingSet]":
        """The training part, and the fold that is held out of it."""
        parts = self.folds(folds)
        held_out = parts.pop(fold)
        return self.select(chain.from_iterable(parts)), self.select(held_out)

    def tagset_statements(self) -> list[Statement]:
        """What a rule file must hold to carry the tagset."""
        if isinstance(self.tagset, TagTable):
            return [TagRow(row) for row in self.tagset.rows()]
        return [TagsetName(Text("UD"))] if isinstance(self.tagset, OpenTagset) else []


def read_training_set(texts: Inputs, table: TagTable | None = None) -> TrainingSet:
    """Read the texts into memory. With no table, UD tags are taken where all the files have them."""
    name, taggers = texts.gold_name, 0
    columns: Columns = {}
    for (sentences,) in texts.decide(to_program(RuleFile((), name), table), lemmas=True, prefer_ud=not table):
        sentences.require_gold()
        if taggers and taggers != len(sentences.taggers):
            raise InputError(f"{sentences.vocabulary.file}: the files before it hold {taggers} taggers' tags")
        taggers = len(sentences.taggers)
        for column, cells in (sentences.columns | {"scored": sentences.gold["tag"]}).items():
            columns.setdefault(column, [None] * REACH).extend(cells[sentences.rows])
        words = sentences.vocabulary.spelling.each(sentences.columns["word"][sentences.rows])
        columns["word"][-len(words) :] = map(str.encode, words)
    is_ud = 2 * sum(map(Tagset.is_ud, columns["tag1"][REACH:])) > len(columns["tag1"]) - REACH
    for cells in columns.values():
        cells += [None] * REACH
    return TrainingSet(name, columns, taggers, table or (OpenTagset() if is_ud else Tagset()))
