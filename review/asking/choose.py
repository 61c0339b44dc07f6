"""Choose the best few questions from any amount of text. Only as many as are wanted stay in memory."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from math import inf, log1p
from operator import attrgetter, ne
from typing import NamedTuple

from ...runtime.answers.questions import Question
from ...runtime.cache import rows_where
from ...runtime.merge.confidence import Probabilities
from ...runtime.tags.layers import LAYERS, by_layer, layers_of
from ..inputs import Inputs
from ..sentences import Sentences
from ..wording import chance
from .phrase import askable_layers, name_in_questions, question_on

#: A question's file, token and layer.
Key = tuple[str, int, str]
#: The lowest is asked first.
Rank = tuple[float, ...]
#: How often one word is asked about with the same values, before any other question is left out for it.
_ALIKE = 2


class _Candidate(NamedTuple):
    rank: Rank
    kind: Hashable
    #: Most candidates are dropped before their question has been made.
    question: Question | Callable[[], Question]


class Shortlist:
    """The `size` questions of lowest rank. Those beyond the first `alike` of one kind yield to all others."""

    def __init__(self, size: int, alike: int) -> None:
        self._size, self._alike = size, alike
        self._candidates: list[_Candidate] = []
        self.questions: list[Question] = []
        #: No candidate of a higher rank can get in any more.
        self.limit: Rank = (inf,)

    def offer(self, rank: Rank, kind: Hashable, make: Callable[[], Question]) -> None:
        self._candidates.append(_Candidate(rank, kind, make))

    def update(self, other: "Shortlist") -> None:
        """Take in the shortlist of another stretch of text."""
        self._candidates += other._candidates
        self.trim()

    def trim(self) -> None:
        """Drop the candidates that are too many, and make the others' questions."""
        seen: Counter[Hashable] = Counter()
        rounds = []
        for each in sorted(self._candidates, key=attrgetter("rank")):
            rounds.append((seen[each.kind] // self._alike, each))
            seen[each.kind] += 1
        rounds.sort(key=lambda pair: pair[0])
        del rounds[self._size :]
        if len(rounds) == self._size and rounds[-1][0] == 0:
            self.limit = rounds[-1][1].rank
        kept = [each for _, each in rounds]
        self.questions = [each.question() if callable(each.question) else each.question for each in kept]
        self._candidates = [each._replace(question=made) for each, made in zip(kept, self.questions)]


class Asking(NamedTuple):
    """A sample of the taggers' disagreements or, `by_doubt`, the merged values that are most likely wrong."""

    texts: Inputs
    n: int
    by_doubt: bool = False
    skip: Collection[Key] = ()
    seed: int = 0

    def shortlists(self, batches: Iterable[Sentences]) -> list[dict[str, Shortlist]]:
        """Those of one stretch of the texts. The batches need lemmas."""
        own = self._empty()
        for sentences in batches:
            batch = Batch(sentences, self.texts, self.skip, self.seed)
            if self.by_doubt and sentences.confidence:
                batch.offer_unlikely(own[""], sentences.confidence, partial(_doubt, sentences))
            elif self.by_doubt:
                batch.offer_outvoted(own[""])
            else:
                batch.offer_disagreements(own)
        return [own]

    def questions(self, stretches: Iterable[dict[str, Shortlist]]) -> list[Question]:
        whole = self._empty()
        for shortlists in stretches:
            for layer, shortlist in shortlists.items():
                whole[layer].update(shortlist)
        return _in_turns([each.questions for each in whole.values()], self.n)

    def _empty(self) -> dict[str, Shortlist]:
        """A sample has one for each layer."""
        if self.by_doubt:
            return {"": Shortlist(self.n, 1)}
        return {layer: Shortlist(self.n, _ALIKE) for layer in LAYERS}


def _doubt(sentences: Sentences, row: int, layer: str) -> str:
    chosen, probability = sentences.decided.chosen, sentences.confidence[layer][row]
    return (
        f"merged {by_layer(chosen.tags[row], chosen.lemmas[row])[layer]}: {chance(probability or 0)} likely"
    )


class Batch:
    """Offers the questions on some sentences to shortlists."""

    def __init__(self, sentences: Sentences, texts: Inputs, skip: Collection[Key], seed: int) -> None:
        self._sentences, self._skip, self._seed = sentences, skip, seed
        self._file = name_in_questions(texts, sentences.vocabulary.file)
        self._table = sentences.table
        self._layers = askable_layers(sentences)

    def offer_disagreements(self, sample: dict[str, Shortlist]) -> None:
        """Weighted reservoir sampling: the more evenly the taggers are split, the likelier is a question.

        No model has a say, since its doubts would bias what is learned about whom to trust.
        """
        for row, layer, values in self._differences():
            given = [value for value in values if value]
            if weight := (1 - max(map(given.count, given)) / len(given)) ** 2:
                rank = (-log1p(-self._lot(row, layer)) / weight,)
                if rank < sample[layer].limit:
                    word = self._sentences.vocabulary.spelling[self._table.words[row]]
                    self._offer(sample[layer], rank, (word.lower(), frozenset(given)), row, layer)
        for shortlist in sample.values():
            shortlist.trim()

    def offer_unlikely(
        self, doubted: Shortlist, probabilities: Probabilities, doubt: Callable[[int, str], str]
    ) -> None:
        """`doubt` says, of a row and a layer, why it is asked about."""
        for layer in filter(probabilities.__contains__, self._layers):
            column = probabilities[layer]
            for row in self._table.rows:
                if (probability := column[row]) is not None and probability <= doubted.limit[0]:
                    self._offer_doubt(doubted, probability, row, layer, partial(doubt, row, layer))
        doubted.trim()

    def offer_outvoted(self, doubted: Shortlist) -> None:
        """Without CONFIDENCE lines, a merged value is as sure as the share of the taggers that gave it."""
        for row, layer, (*values, value) in self._differences(with_merge=True):
            given = [each for each in values if each]
            if value and given and (share := given.count(value) / len(given)) < 1:
                doubt = f"merged {value}: {given.count(value)} of {len(given)} taggers"
                self._offer_doubt(doubted, share, row, layer, partial(str, doubt))
        doubted.trim()

    def _offer_doubt(
        self, doubted: Shortlist, probability: float, row: int, layer: str, doubt: Callable[[], str]
    ) -> None:
        # Equal probabilities are many, and their questions should come from all over the text.
        rank = probability, self._lot(row, layer)
        if rank < doubted.limit:
            self._offer(doubted, rank, (self._file, self._sentences.number(row)), row, layer, doubt)

    def _lot(self, row: int, layer: str) -> float:
        return self._sentences.lot(row, f"{self._seed} {layer}")

    def _offer(
        self,
        shortlist: Shortlist,
        rank: Rank,
        kind: Hashable,
        row: int,
        layer: str,
        doubt: Callable[[], str] = str,
    ) -> None:
        if (self._file, self._sentences.number(row), layer) not in self._skip:
            shortlist.offer(rank, kind, lambda: question_on(self._sentences, row, layer, self._file, doubt()))

    def _differences(self, with_merge: bool = False) -> Iterator[tuple[int, str, Sequence[str]]]:
        """In the text's order, each row and layer whose values are not all the same, with the values."""
        chosen = self._sentences.decided.chosen
        tags = [*self._table.answers("tag"), *[chosen.tags] * with_merge]
        lemmas = [*self._table.answers("lemma"), *[chosen.lemmas] * with_merge]
        pairs = [(columns[0], other) for columns in (tags, lemmas) for other in columns[1:]]
        rows = set(chain.from_iterable(rows_where(map(ne, *pair)) for pair in pairs))
        for row in sorted(rows.intersection(self._table.rows)):
            in_layers = [*zip(*(layers_of(each[row]) for each in tags)), [each[row] for each in lemmas]]
            for layer, values in zip(LAYERS, in_layers):
                if layer in self._layers and len(set(values)) > 1:
                    yield row, layer, values


def _in_turns(shortlists: Sequence[list[Question]], n: int) -> list[Question]:
    """One of each layer in turn, so that a person may stop anywhere. A token's other layers come last."""
    first: dict[tuple[str, int], Question] = {}
    again = []
    waiting = [each[::-1] for each in shortlists]
    while any(waiting):
        for questions in waiting:
            while questions and (questions[-1].file, questions[-1].token) in first:
                again.append(questions.pop())
            if questions:
                question = questions.pop()
                first[question.file, question.token] = question
    return [*first.values(), *again][:n]
