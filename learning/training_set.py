"""Training data in memory: the table that a merge would see, with the gold tags beside it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, compress

from ..compiler.build import to_program
from ..grammar.nodes import Choose, Rule, RuleFile, Statement, TagRow, TagsetName, Text
from ..review.inputs import Inputs
from ..review.sentences import Vocabulary
from ..runtime.cache import Cache
from ..runtime.corpus.tokens import TokenTable
from ..runtime.engine.decide import Decided, Engine
from ..runtime.errors import InputError
from ..runtime.tags.tagset import OpenTagset, Tagset, TagTable


@dataclass(frozen=True)
class TrainingSet:
    """The table's words are plain UTF-8, and it has gold tags."""

    name: str
    table: TokenTable
    tagset: Tagset

    @property
    def taggers(self) -> int:
        return len(self.table.taggers)

    @property
    def gold(self) -> list[str]:
        return self.table.column("tag", 0)

    @property
    def rows(self) -> range:
        return self.table.rows

    @property
    def sentences(self) -> list[range]:
        return self.table.sentences

    @cached_property
    def words(self) -> list[int]:
        """The rows that are learned from: those with a gold tag, in the table if there is one."""
        gold = self.gold[self.rows.start :]
        is_word = map(self.tagset.tags.__contains__, gold) if isinstance(self.tagset, TagTable) else gold
        return list(compress(self.rows, is_word))

    @cached_property
    def attributes(self) -> list[str]:
        """The attributes that some tag here has."""
        tags = set(chain(self.gold, *self.table.answers("tag")))
        return sorted({name for tag in tags for name in self.tagset.describe(tag)} - {"POS"})

    @cached_property
    def troublesome(self) -> list[str]:
        """The attributes that a tagger gets wrong where it has the part of speech right, the worst first.

        These are the ones that context decides.
        """
        gold, errors = self.gold, Counter[str]()
        columns = self.table.answers("tag")
        for tags, times in Counter((gold[row], each[row]) for each in columns for row in self.words).items():
            right, said = map(self.tagset.describe, tags)
            if right.get("POS") == said.get("POS"):
                errors.update({name: times for name, _ in right.items() ^ said.items()})
        return sorted(filter(self.tagset.has, errors), key=lambda name: (-errors[name], name))

    @property
    def agreeing(self) -> list[str]:
        """The three most troublesome. In a language that inflects, these are those in which words agree."""
        return self.troublesome[:3]

    @cached_property
    def scored(self) -> list[str]:
        """The gold tags of the tokens that a score counts as words, and "" in the other rows."""
        rows, scored = slice(self.rows.start, self.rows.stop), [""] * len(self.gold)
        vocabulary = Vocabulary(self.name, bytes.decode, self.tagset)
        scored[rows] = vocabulary.of_words(self.table.words[rows], self.gold[rows])
        return scored

    def has_lemmas(self, tagger: int) -> bool:
        return any(self.table.column("lemma", tagger)[self.rows.start : self.rows.stop])

    def decide(self, statements: Iterable[Statement], within: RuleFile | None = None) -> Decided:
        """Compile rules and run them here, as a merge would. Errors cite the file that they are `within`."""
        table = self.tagset if isinstance(self.tagset, TagTable) else None
        statements = (*statements, *(() if table else self.tagset_statements()))
        rules = replace(within or RuleFile(()), statements=statements)
        return Engine(to_program(rules, table), bytes.decode, [set()] * self.taggers).decide(self.table)

    def select(self, sentences: Iterable[range]) -> "TrainingSet":
        parts = [(self.table, rows) for rows in sentences] or [(self.table, range(0))]
        return replace(self, table=TokenTable.joined(parts))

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
    name, parts = texts.gold_name, list[TokenTable]()
    for (sentences,) in texts.decide(
        to_program(RuleFile((Rule((), Choose("Tagger", 1)),), name), table), lemmas=True
    ):
        sentences.require_gold()
        read = sentences.table
        if parts and (taggers := len(parts[0].taggers)) != len(read.taggers):
            raise InputError(f"{sentences.vocabulary.file}: the files before it hold {taggers} taggers' tags")
        seen = [each._replace(written=[]) for each in read.taggers]
        seen[0] = seen[0]._replace(words=[*map(str.encode, sentences.vocabulary.spelling.each(read.words))])
        parts.append(read.seen_as(seen, seen))
    whole = TokenTable.joined([(part, part.rows) for part in parts])
    inputs = [*whole.said, *filter(None, [whole.gold])]
    is_ud = all(2 * sum(map(Tagset.is_ud, each.tags)) > len(whole.rows) for each in inputs)
    tagset = table or (OpenTagset() if is_ud else Tagset())
    # The learners know one tag for each token, which is what rules mean by `Tag`.
    for each in {id(each.tags): each.tags for each in (*inputs, *whole.taggers)}.values():
        each[:] = Cache(tagset.whole).each(each)
    return TrainingSet(name, whole, tagset)
