"""Training data in memory: the table that a merge would see, with the gold tags beside it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, chain, compress

import numpy as np

from ..compiler.build import to_program
from ..compiler.named_lexicon import NamedLexicon
from ..grammar.nodes import Choose, Rule, RuleFile, Statement, TagRow, TagsetName, Text
from ..grammar.syntax import is_plain_word
from ..review.inputs import Inputs
from ..review.sentences import Sentences, Vocabulary
from ..review.wording import counted
from ..runtime.cache import Cache
from ..runtime.corpus.abstention import SAMPLE
from ..runtime.corpus.code_sets import differ
from ..runtime.corpus.readable import layer_of, layers_in
from ..runtime.corpus.tokens import EDGE, TokenTable
from ..runtime.engine.chosen import Chosen
from ..runtime.engine.decide import Decided, Engine
from ..runtime.errors import InputError
from ..runtime.features.arrays import Codes, Numbering
from ..runtime.features.registry import Feature, parse_feature
from ..runtime.lexicon.lookup import Lexicon
from ..runtime.tags.layers import NO_FEATS, TAG_LAYERS, layers_of
from ..runtime.tags.tagset import OpenTagset, Tagset, TagTable

#: In place of a value's number, where there is no value.
SILENT = 0
#: A tagger has another code set if more than this share of its values are unknown, in a text of so many.
_STRANGE, _CODES_SHOW = 0.1, 1_000
#: How many runs of text stand for one that is too long.
_RUNS = 100


def column_of(layer: str) -> str:
    return "lemma" if layer == "Lemma" else "tag"


@dataclass(frozen=True)
class TrainingSet:
    """The table's words are plain UTF-8, and it has gold tags."""

    name: str
    table: TokenTable
    tagset: Tagset
    #: Whether its only gold is a person's answers to questions.
    only_answers: bool = False
    named_lexicon: NamedLexicon | None = None
    _numbers: Numbering = field(default_factory=lambda: Numbering([""]), init=False, repr=False)
    _known: dict[tuple[str, str], Codes] = field(default_factory=dict, init=False, repr=False)

    @property
    def taggers(self) -> int:
        return len(self.table.taggers)

    @property
    def lexicon(self) -> Lexicon | None:
        return self.named_lexicon.lexicon if self.named_lexicon else None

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
        known = np.any([self.gold_values(layer) != SILENT for layer in self._tag_layers], axis=0)
        rows: list[int] = np.flatnonzero(known).tolist()
        return rows

    @property
    def size(self) -> str:
        if not self.only_answers:
            return counted(len(self.words), "word")
        answers = sum(np.count_nonzero(self.gold_values(layer)) for layer in self.layers)
        return f"{counted(int(answers), 'answer')} and {counted(len(self.rows), 'token')}"

    @cached_property
    def _tag_layers(self) -> tuple[str, ...]:
        """Where a file has one place for its tags, there is one layer, which rules call `Tag`."""
        tags = set(chain(*self.table.answers("tag")))
        return ("UPOS", "XPOS", "Feats") if any("\t" in tag for tag in tags) else ("Tag",)

    @cached_property
    def layers(self) -> list[str]:
        """Those that the gold has and some tagger may give, in the order in which they are learned.

        Answers in one layer say whom to trust in the others too, so with those, all layers count.
        """
        layers = [layer for layer in (*self._tag_layers, "Lemma") if self.voters(layer)]
        layers = [layer for layer in layers if layer not in self.foreign_layers]
        known = [layer for layer in layers if self.gold_values(layer).any()]
        return layers if known and self.only_answers else known

    @cached_property
    def foreign_layers(self) -> list[str]:
        """Those in which the gold has another code set than the one that a merge would write."""
        foreign = []
        for layer in () if self.only_answers or isinstance(self.tagset, TagTable) else self._tag_layers:
            gold, first = self.gold_values(layer), next(filter(np.any, self.votes(layer).T), None)
            if first is not None:
                rows = np.flatnonzero(gold)[:SAMPLE]
                ours, theirs = ([*map(self.named, each[rows])] for each in (gold, first))
                foreign += [layer] * differ("XPOS" if layer == "Tag" else layer, ours, theirs)
        return foreign

    @property
    def tag_layers(self) -> list[str]:
        return [layer for layer in self.layers if layer != "Lemma"]

    @property
    def unlearned_layers(self) -> list[str]:
        """Those that some tagger has, and of which the gold says nothing."""
        others = (layer for layer in (*self._tag_layers, "Lemma") if layer not in self.layers)
        return [layer for layer in others if (self.votes(layer) != SILENT).any()]

    @property
    def attribute_layer(self) -> str:
        """The layer that has the attributes."""
        if self._tag_layers == ("Tag",):
            return "Tag"
        return "XPOS" if isinstance(self.tagset, TagTable) else "Feats"

    def value_in(self, layer: str, cell: str) -> str:
        """A layer's value in a tag or a lemma, or "" where it has none."""
        if cell == EDGE:
            return ""
        if layer in TAG_LAYERS:
            return layers_of(cell)[TAG_LAYERS.index(layer)]
        return cell if layer == "Lemma" else self.tagset.whole(cell)

    def values(self, layer: str, column: Sequence[str]) -> Codes:
        """For each row, the number of a layer's value in a column of tags or of lemmas, or `SILENT`."""
        cells = Numbering()
        codes = cells.codes(column or [""] * len(self.gold))
        numbers = self._numbers.codes(self.value_in(layer, cell) for cell in cells.named)
        return numbers.take(codes)

    def named(self, value: int) -> str:
        name: str = self._numbers.named[value]
        return name

    def merged(self, layer: str, chosen: Chosen) -> Codes:
        return self.values(layer, chosen.column(column_of(layer)))

    def errors(self, layer: str, chosen: Chosen) -> int:
        gold = self.gold_values(layer)
        return int(np.count_nonzero((self.merged(layer, chosen) != gold) & (gold != SILENT)))

    def error_rate(self, layer: str, chosen: Chosen) -> float:
        return self.errors(layer, chosen) / max(int(np.count_nonzero(self.gold_values(layer))), 1)

    def gold_values(self, layer: str) -> Codes:
        """A tag outside the table is no gold."""
        if ("gold", layer) not in self._known:
            values = self.values(layer, self.table.column(column_of(layer), 0))
            if isinstance(self.tagset, TagTable) and layer == self.attribute_layer:
                values[~np.isin(values, self._numbers.codes(self.tagset.tags))] = SILENT
            elif layer == "Feats" and not self.only_answers and (upos := self.gold_values("UPOS")).any():
                # A token that nobody has tagged yet has `_` for its features too.
                values[(upos == SILENT) & (values == self._numbers[NO_FEATS])] = SILENT
            self._known["gold", layer] = values
        return self._known["gold", layer]

    def votes(self, layer: str) -> Codes:
        """A row for each row, and a column for each tagger."""
        if ("votes", layer) not in self._known:
            columns = self.table.answers(column_of(layer))
            votes = np.column_stack([self.values(layer, column) for column in columns])
            if layer in ("UPOS", "XPOS", "Tag"):
                votes[:, self._has_strange_codes(votes, self.gold_values(layer))] = SILENT
            self._known["votes", layer] = votes
        return self._known["votes", layer]

    def _has_strange_codes(self, votes: Codes, gold: Codes) -> list[bool]:
        """For each tagger, whether it often gives codes that neither the gold nor the first tagger has."""
        given = [column[column != SILENT] for column in votes.T]
        first = next(filter(len, given), gold)
        table = self._numbers.codes(self.tagset.tags) if isinstance(self.tagset, TagTable) else gold
        known = np.unique(np.concatenate([gold, first, table]))
        enough = len(first) >= _CODES_SHOW
        return [enough and np.isin(each, known, invert=True).sum() > _STRANGE * len(each) for each in given]

    def can_read(self, feature: Feature) -> bool:
        """Whether the tagger that a feature names has the layer that it reads."""
        layer, tagger = layer_of(feature, self.tagset), feature.source.tagger
        if feature.is_lexical:
            return bool(self.lexicon and self.lexicon.can_answer(feature.base, self._had[max(tagger, 1) - 1]))
        return not layer or any(layer in had for had in ([self._had[tagger - 1]] if tagger else self._had))

    @cached_property
    def _had(self) -> list[set[str]]:
        return [layers_in(tokens, self.rows) for tokens in self.table.said]

    def voters(self, layer: str) -> list[int]:
        """The taggers that may give a layer's value."""
        return [k for k, votes in enumerate(self.votes(layer).T, 1) if votes.any()]

    @cached_property
    def witnessed(self) -> list[str]:
        """The features of the tags that rules may test but never take, being in another code set."""
        return [
            f"{layer}_{k}"
            for layer in self._tag_layers
            for k, said in enumerate(self.table.said, 1)
            if k not in self.voters(layer) and any(self.value_in(layer, tag) for tag in set(said.tags))
        ]

    @cached_property
    def troublesome(self) -> list[str]:
        """The attributes that a tagger gets wrong where it has the part of speech right, the worst first.

        These are the ones that context decides.
        """
        gold, errors, layer = self.gold, Counter[str](), self.attribute_layer
        columns = [self.table.votes[k - 1].tags for k in self.voters(layer)]
        for tags, times in Counter(chain.from_iterable(zip(gold, each) for each in columns)).items():
            right, said = map(self.tagset.describe, tags)
            if all(self.value_in(layer, tag) for tag in tags) and right.get("POS") == said.get("POS"):
                errors.update({name: times for name, _ in right.items() ^ said.items()})
        return sorted(filter(self._can_name, errors), key=lambda name: (-errors[name], name))

    def _can_name(self, attribute: str) -> bool:
        feature = parse_feature(attribute)
        is_attribute = feature and feature.attribute == attribute and is_plain_word(attribute)
        return bool(is_attribute) and self.tagset.has(attribute)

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

    def engine(self, statements: Iterable[Statement], within: RuleFile | None = None) -> Engine:
        """Compile rules to run here, as a merge would. Errors cite the file that they are `within`."""
        table = self.tagset if isinstance(self.tagset, TagTable) else None
        statements = (*statements, *(() if table else self.tagset_statements()))
        rules = replace(within or RuleFile(()), statements=statements)
        if rules.is_tree and any(rule.action.target != "Tagger" for rule in rules.rules):
            rules = replace(rules, is_tree=False)
        program = self.named_lexicon.program(rules, table) if self.named_lexicon else to_program(rules, table)
        return Engine(program, bytes.decode, [set()] * self.taggers)

    def decide(self, statements: Iterable[Statement], within: RuleFile | None = None) -> Decided:
        return self.engine(statements, within).decide(self.table)

    def with_whole_tags(self) -> "TrainingSet":
        """The sample with one layer of tags, which holds what rules mean by `Tag`."""
        table = TokenTable.joined([(self.table, self.rows)])
        inputs = [*table.said, *table.taggers, *table.votes, *filter(None, [table.gold])]
        is_ud = all(2 * sum(map(Tagset.is_ud, each.tags)) > len(self.rows) for each in inputs)
        tagset = self.tagset if is_ud or isinstance(self.tagset, TagTable) else Tagset()
        for tags in {id(each.tags): each.tags for each in inputs}.values():
            tags[:] = Cache(tagset.whole).each(tags)
        return TrainingSet(self.name, table, tagset)

    def select(self, sentences: Iterable[range]) -> "TrainingSet":
        parts = [(self.table, rows) for rows in sentences] or [(self.table, range(0))]
        return replace(self, table=TokenTable.joined(parts))

    def sentences_with_gold(self) -> list[range]:
        rows = np.flatnonzero(np.any([self.gold_values(layer) for layer in self.layers], axis=0))
        before = np.searchsorted(rows, [self.rows.start, *(each.stop for each in self.sentences)])
        return list(compress(self.sentences, np.diff(before)))

    def folds(self, folds: int = 10, by_gold: bool = False) -> list[list[range]]:
        """The sentences of the standard folds: sentence i of n is in fold `folds * i // n`.

        With `by_gold`, only the sentences that have some gold count toward i and n.
        """
        with_gold = set(self.sentences_with_gold()) if by_gold else set()
        counts = [not by_gold or sentence in with_gold for sentence in self.sentences]
        parts: list[list[range]] = [[] for _ in range(folds)]
        total = max(sum(counts), 1)
        for index, sentence in zip(accumulate(counts, initial=0), self.sentences):
            parts[min(folds * index // total, folds - 1)].append(sentence)
        return parts

    def spans(self, count: int, tokens: int) -> list[range]:
        """At most `count` runs of sentences from all over the text. They hold it all, or about `tokens`."""
        runs = [fold for fold in self.folds(max(count, count * len(self.rows) // tokens)) if fold]
        picked = sorted({number * len(runs) // count for number in range(count)})
        return [range(runs[index][0].start, runs[index][-1].stop) for index in picked]

    def thinned(self, words: int) -> "TrainingSet":
        """The sample, or a part of it that has about so many words."""
        if len(self.words) <= words:
            return self
        return self.select(self.spans(_RUNS, words * len(self.rows) // len(self.words)))

    def with_gold(self, chosen: Chosen) -> "TrainingSet":
        """The sample with some merged tags in place of its gold ones."""
        assert self.table.gold
        table = self.table.seen_as(self.table.taggers, self.table.votes)
        table.gold = self.table.gold._replace(tags=list(chosen.tags))
        return replace(self, table=table)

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
    """Read the texts into memory. With no table, attributes are UD's features where a tagger has those."""
    program = to_program(RuleFile((Rule((), Choose("Tagger", 1)),), texts.gold_name), table)
    return training_set_of((sentences for (sentences,) in texts.decide(program, lemmas=True)), texts, table)


def training_set_of(batches: Iterable[Sentences], texts: Inputs, table: TagTable | None) -> TrainingSet:
    """Its rows are those of the batches, one after another."""
    name, parts = texts.gold_name, list[TokenTable]()
    for sentences in batches:
        if not sentences.has_gold:
            raise InputError(
                f"{sentences.vocabulary.file}: there are no gold tags; name a file with --gold, or a "
                "column as in --columns word,gold,tag1,tag2. Without gold, let `metatag ask` write 200 "
                "questions, answer them, and name that file with --answers"
            )
        read = sentences.table
        if parts and (taggers := len(parts[0].taggers)) != len(read.taggers):
            raise InputError(f"{sentences.vocabulary.file}: the files before it hold {taggers} taggers' tags")
        words = [*map(str.encode, sentences.vocabulary.spelling.each(read.words))]
        seen = [read.taggers[0]._replace(words=words), *read.taggers[1:]]
        parts.append(read.seen_as(seen, seen if read.votes is read.taggers else read.votes))
    whole = TokenTable.joined([(part, part.rows) for part in parts])
    is_ud = 2 * sum(map(Tagset.is_ud, whole.taggers[0].tags)) > len(whole.rows)
    is_ud = is_ud or any(layers_of(tag).upos for tag in set(chain(*whole.answers("tag"))))
    return TrainingSet(name, whole, table or (OpenTagset() if is_ud else Tagset()), texts.only_answers)
