"""Word accuracy of merged tags, beside each tagger alone and the best possible pick, and a score by layer.

A `Scorer` takes sentences from any number of files or folds, and keeps only counts.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import compress, pairwise
from operator import and_, eq, not_
from typing import Any

from ..compiler.load import first_tagger, load_rules
from ..runtime.cache import rows_where
from ..runtime.errors import InputError, Pathname
from ..runtime.program import Program
from ..runtime.tags.tagset import Tagset, TagTable
from .agreement import Agreement, AgreementCounter, agreement_of
from .alone import put_own_tokens, score_alone
from .asking.score import AnswerScore
from .inputs import Inputs, Paths, Reading, Reviewed
from .layer_scores import LayerScore, LayerScorer, Seen
from .sentences import Sentences, Vocabulary, lacks_gold
from .statistics import interval
from .wording import tagger_names


@dataclass
class Tally:
    """Of some words, how many the merge got right, how many each tagger did, and how many any tagger did."""

    words: int = 0
    correct: int = 0
    taggers: Counter[int] = field(default_factory=Counter)
    best_possible: int = 0

    @property
    def accuracy(self) -> float:
        return self.correct / self.words

    def add(self, rights: Sequence[bool], times: int) -> None:
        """Count words of one kind: whether the merge was right, then whether each tagger was."""
        self.words += times
        self.correct += times * rights[0]
        self.best_possible += times * any(rights[1:])
        for tagger, right in enumerate(rights[1:], 1):
            self.taggers[tagger] += times * right

    def to_json(self) -> dict[str, Any]:
        def share(correct: int) -> dict[str, float]:
            return {"correct": correct, "accuracy": correct / self.words}

        return {
            "words": self.words,
            **share(self.correct),
            "taggers": [share(correct) for correct in self.taggers.values()],
            "best_possible": share(self.best_possible),
        }


@dataclass
class Score(Reviewed):
    tags: Tally
    sentences: int
    #: The 95 % interval of the merge's accuracy. One sentence gives none.
    interval: tuple[float, float] | None
    #: Whole tags, by the gold tag's part of speech.
    by_pos: dict[str, Tally]
    #: One attribute's value, among the words whose gold tag has that attribute.
    by_attribute: dict[str, Tally]
    #: None where the gold file has no lemmas.
    lemmas: Tally | None
    #: Tokens that are not punctuation, and yet have no gold tag that can be scored.
    unscored: int
    texts: Inputs | None = field(default=None, compare=False, repr=False)
    layers: dict[str, LayerScore] = field(default_factory=dict)
    #: Whether the layers are scored as UD's official scorer does, rather than on words.
    as_udeval: bool = False

    @property
    def names(self) -> list[str]:
        return tagger_names(self.texts.names if self.texts else (), len(self.tags.taggers))

    def to_json(self) -> dict[str, Any]:
        reading: dict[str, object] = {}
        if texts := self.texts:
            reading = {
                "tokens": texts.summary.tokens,
                "gaps": texts.summary.gap_count,
                "skipped": texts.skipped,
            }
        return {
            **self.tags.to_json(),
            "interval": self.interval,
            "sentences": self.sentences,
            "unscored": self.unscored,
            "lemmas": self.lemmas and self.lemmas.to_json(),
            "names": self.names,
            "layers": {layer: score.to_json(len(self.names)) for layer, score in self.layers.items()},
            "by_pos": {name: tally.to_json() for name, tally in self.by_pos.items()},
            "by_attribute": {name: tally.to_json() for name, tally in self.by_attribute.items()},
            **reading,
        }


class Scorer:
    def __init__(self, tagset: Tagset) -> None:
        self._tagset = tagset
        #: The tokens that are yet to be counted, and what says which of their layers make a whole tag.
        self._waiting = Seen()
        self._vocabulary: Vocabulary | None = None
        #: How often each (part of speech or attribute, its name, who was right) was seen.
        self._kinds: Counter[tuple[bool, str, tuple[bool, ...]]] = Counter()
        self._sentences: Counter[tuple[int, int]] = Counter()
        #: How often each (who had the right lemma) was.
        self._lemmas: Counter[tuple[bool, ...]] = Counter()
        self._unscored = 0
        self.layers = LayerScorer()

    def add(self, sentences: Sentences) -> None:
        rows, table, vocabulary = sentences.rows, sentences.table, sentences.vocabulary
        if self._waiting.is_full or (self._vocabulary and self._vocabulary.layers != vocabulary.layers):
            self.count_waiting()
        self._vocabulary, self.layers.as_udeval = vocabulary, vocabulary.has_ud_gold
        gold = sentences.gold_tags[rows]
        counted = words = bytes(map(bool, gold))
        if sentences.counted is not sentences.gold_tags:
            counted = bytes(map(bool, sentences.counted[rows]))
        self._waiting.add(table, sentences.decided.chosen, counted, words)
        self._add_sentences(words, gold, sentences.chosen["tag"][rows], table.starts[rows])
        self._unscored += vocabulary.is_mark.each(compress(table.words[rows], map(not_, words))).count(False)

    def add_lemmas(self, gold: Sequence[str], answers: Sequence[Sequence[str]]) -> None:
        """Count the words that have a gold lemma. `answers` holds the merged lemmas, then each tagger's."""
        rights = zip(*(map(eq, gold, answer) for answer in answers))
        self._lemmas.update(compress(rights, gold))

    def add_tags(
        self,
        gold: Sequence[str],
        chosen: Sequence[str],
        said: Sequence[Sequence[str]],
        starts: Sequence[bool],
    ) -> None:
        """Count whole sentences, given as parallel lists. A token whose gold tag is "" is no word."""
        self._count_tags(Counter(compress(zip(gold, chosen, *said), gold)))
        self._add_sentences(bytes(map(bool, gold)), gold, chosen, starts)

    def _add_sentences(
        self, words: bytes, gold: Sequence[str], chosen: Sequence[str], starts: Sequence[bool]
    ) -> None:
        rights = bytes(map(and_, words, map(eq, gold, chosen)))
        for start, stop in pairwise([0, *rows_where(starts), len(gold)]):
            if size := words.count(1, start, stop):
                self._sentences[size, rights.count(1, start, stop)] += 1

    def update(self, other: "Scorer") -> None:
        """Add the counts of another stretch of text."""
        other.count_waiting()
        self._kinds.update(other._kinds)
        self._sentences.update(other._sentences)
        self._lemmas.update(other._lemmas)
        self._unscored += other._unscored
        self.layers.update(other.layers)

    def count_waiting(self) -> None:
        """Afterwards it holds only counts, which may go to another process."""
        self.layers.count_waiting()
        if not self._vocabulary:
            return
        seen, whole = self._waiting, self._vocabulary.whole
        self._waiting, self._vocabulary = Seen(), None
        self.layers.count(seen)
        wholes: Counter[tuple[str, ...]] = Counter()
        for tags, times in _of_words(seen.tags):
            wholes[tuple(whole.each(tags))] += times
        self._count_tags(wholes)
        for (gold, *answers), times in _of_words(seen.lemmas):
            if gold and times:
                self._lemmas[tuple([each == gold for each in answers])] += times

    def _count_tags(self, seen: Counter[tuple[str, ...]]) -> None:
        """From how often each (gold tag, merged tag, each tagger's tag) was seen."""
        described = {tag: self._tagset.describe(tag) for tag in set().union(*seen)}
        for (gold, *answers), times in seen.items():
            self._kinds[True, self._category(gold), tuple([tag == gold for tag in answers])] += times
            theirs = [described[tag] for tag in answers]
            for name, value in described[gold].items():
                self._kinds[False, name, tuple([each.get(name) == value for each in theirs])] += times

    def _category(self, tag: str) -> str:
        if isinstance(self._tagset, TagTable):
            return self._tagset.categories[tag]
        return self._tagset.describe(tag).get("POS", "none")

    def result(self, name: str, texts: Inputs | None = None) -> Score:
        """The score so far. `name` is the gold file's, for the error where its tags cannot be scored."""
        self.count_waiting()
        tags, lemmas = Tally(), Tally()
        for rights, times in self._lemmas.items():
            lemmas.add(rights, times)
        by_pos: dict[str, Tally] = {}
        by_attribute: dict[str, Tally] = {}
        for (whole, key, rights), times in self._kinds.items():
            (by_pos if whole else by_attribute).setdefault(key, Tally()).add(rights, times)
            if whole:
                tags.add(rights, times)
        if tags.words <= self._unscored:
            known = f" that is in {self._tagset.name}" if isinstance(self._tagset, TagTable) else ""
            total = tags.words + self._unscored
            raise InputError(
                f"{name}: too little to score: {tags.words:,} of {total:,} words have a gold tag{known}"
            )
        return Score(
            tags,
            self._sentences.total(),
            interval(self._sentences),
            _largest_first(by_pos),
            _largest_first(by_attribute),
            lemmas if lemmas.words else None,
            self._unscored,
            texts,
            self.layers.result(texts.gold_tokens if texts else None),
            self.layers.as_udeval,
        )


def _of_words(seen: Counter[tuple[Any, ...]]) -> Iterator[tuple[list[str], int]]:
    """The kinds of word, without the taggers' votes."""
    for (is_word, *values), times in seen.items():
        if is_word:
            yield values[: len(values) // 2 + 1], times


def _largest_first(tallies: dict[str, Tally]) -> dict[str, Tally]:
    return dict(sorted(tallies.items(), key=lambda item: (-item[1].words, item[0])))


def score_program(texts: Inputs, program: Program) -> Score:
    """Score rules against the gold tags of some texts."""
    scorer = Scorer(program.tagset)
    for (sentences,) in texts.decide(program):
        sentences.require_gold()
        scorer.add(sentences)
    return finished(scorer, texts)


def finished(scorer: Scorer, texts: Inputs) -> Score:
    score = scorer.result(texts.gold_name, texts)
    alone = score_alone(texts, scorer.layers)
    if score.as_udeval:
        put_own_tokens(score.layers, alone)
    return score


def evaluate(
    inputs: Paths,
    rules: Pathname | None = None,
    *,
    gold: Pathname | None = None,
    answers: Pathname | None = None,
    tagset: Pathname | None = None,
    strict: bool = False,
    options: Reading | None = None,
    jobs: int | None = None,
) -> Score | Agreement | AnswerScore:
    """Score rules against gold tags. Without rules, the first input's tags stand for the merged ones.

    Several taggers without gold tags are compared with each other, and with the merge if there are rules.
    `answers` override gold tags. Without those, only the answers are scored.
    """
    program = load_rules(rules, tagset, every_rule=False) if rules else first_tagger(tagset)
    texts = Inputs(inputs, gold, options, strict=strict, rules=program.files, answers=answers, jobs=jobs)
    found = texts.gather(partial(_count, program, bool(rules)), program, lemmas=not gold)
    first = next(found)
    counts = _all_alike(first, found)
    if isinstance(first, AgreementCounter):
        return agreement_of(counts, texts)
    scorer = Scorer(program.tagset)
    for each in counts:
        scorer.update(each)
    return AnswerScore(scorer.layers.result(), texts) if texts.only_answers else finished(scorer, texts)


def _count(program: Program, with_merge: bool, batches: Iterator[Sentences]) -> Iterator[Any]:
    """A `Scorer` of the sentences with gold tags, and any number of `AgreementCounter`s of the others."""
    scorer, agreement = Scorer(program.tagset), None
    for sentences in batches:
        if not sentences.has_gold and len(sentences.taggers) > 1:
            agreement = agreement or AgreementCounter(with_merge, sentences.vocabulary.file)
            agreement.add(sentences)
            if agreement.is_full:
                yield agreement
                agreement = None
        elif sentences.has_gold and not sentences.engine.corpus.gold:
            scorer.layers.add(sentences.table, sentences.decided.chosen, sentences.counted)
        else:
            sentences.require_gold()
            scorer.add(sentences)
    if agreement:
        yield agreement
    scorer.count_waiting()
    if scorer.layers.tokens:
        yield scorer


def _all_alike(first: Scorer | AgreementCounter, others: Iterator[Any]) -> Iterator[Any]:
    """Refuse a folder in which only some files have gold tags."""
    yield first
    for each in others:
        if type(each) is not type(first):
            raise lacks_gold((first if isinstance(first, AgreementCounter) else each).file)
        yield each
