"""A hidden Markov model over tag bigrams or trigrams, smoothed by deleted interpolation as in TnT."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain
from math import log
from typing import Self

import numpy as np

from ...runtime.cache import Cache
from ...runtime.features.arrays import Codes, Numbering
from .gold import Sentence, regrouped
from .lexicon import Lexicon
from .viterbi import Choices, Scores, best_tags

#: The tag before a sentence and after it.
EDGE = ""
#: A path is dropped when it is this many times less likely than the best.
BEAM = 200.0

Tags = tuple[str, ...]


class Hmm:
    """`ngrams` counts runs of two tags, or runs of three. A `beam` of `math.inf` makes the search exact."""

    def __init__(self, lexicon: Lexicon, ngrams: Mapping[Tags, int], beam: float = BEAM) -> None:
        self.lexicon, self.ngrams, self.beam = lexicon, ngrams, beam
        self.order = len(next(iter(ngrams)))
        self._tags = Numbering([EDGE, *sorted({*chain(*ngrams)})])
        self._size = len(self._tags)
        columns = [self._tags.codes(column) for column in zip(*ngrams)]
        self._tables = self._interpolate(columns, np.array([*ngrams.values()], float))
        self._emissions = Cache(self.emissions)

    @classmethod
    def train(cls, sentences: Sequence[Sentence], order: int = 3) -> Self:
        ngrams: Counter[Tags] = Counter()
        for sentence in sentences:
            tags = [*[EDGE] * (order - 1), *(tag for _, tag in sentence), EDGE]
            ngrams.update(zip(*(tags[start:] for start in range(order))))
        return cls(Lexicon.count(sentences), ngrams)

    def _runs(self, columns: Sequence[Codes]) -> list[Codes]:
        """A number for the last tag of each row, one for its last two, and so on."""
        runs = [columns[-1]]
        for length in range(1, self.order):
            runs.append(runs[-1] + columns[-1 - length] * self._size**length)
        return runs

    def _interpolate(self, columns: list[Codes], times: Scores) -> list[tuple[Codes, Scores]]:
        """For each length, the runs in order, with the weighted relative frequency of their last tags."""
        tables, left_out = [], []
        for runs in self._runs(columns):
            known, first, run = np.unique(runs, return_index=True, return_inverse=True)
            history = np.unique(runs // self._size, return_inverse=True)[1]
            counts, totals = np.bincount(run, times)[run], np.bincount(history, times)[history]
            tables.append((known, (counts / totals)[first]))
            left_out.append((counts - 1) / np.maximum(totals - 1, 1))
        # Each n-gram votes for the length that predicts it best when it is itself left out.
        # A vote for each to begin with keeps every path possible.
        votes = 1 + np.bincount(np.argmax(left_out, 0), times, self.order)
        return [(known, shares * weight) for (known, shares), weight in zip(tables, votes / votes.sum())]

    def _transitions(self, *columns: Codes) -> Scores:
        total = np.zeros(len(columns[0]))
        for runs, (known, shares) in zip(self._runs(columns), self._tables):
            places = known.searchsorted(runs).clip(max=len(known) - 1)
            total += np.where(known[places] == runs, shares[places], 0)
        return np.log(total)

    def transition(self, history: Tags, tag: str) -> float:
        """The interpolated log P(tag | history), where the history holds `order - 1` tags."""
        return float(self._transitions(*self._tags.codes([*history, tag])[:, None])[0])

    def emissions(self, word: str | None) -> dict[str, float]:
        """Each possible tag with log P(word | tag), which for an unknown word is off by a constant."""
        if word is None:
            return {EDGE: 0}
        totals = self.lexicon.tags
        return {tag: log(times / totals[tag]) for tag, times in self.lexicon.expected(word).items()}

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[list[str]]:
        if not sentences:
            return []
        # None ends each sentence, as a word whose one tag is the edge.
        ended, words = [[*sentence, None] for sentence in sentences], Numbering()
        tokens = words.codes(chain(*ended))
        emissions = self._emissions.each(words.named)
        counts = np.array([*map(len, emissions)])
        choices = Choices(
            (counts.cumsum() - counts)[tokens],
            counts[tokens],
            self._tags.codes(chain(*emissions)),
            np.fromiter(chain.from_iterable(map(dict.values, emissions)), float),
        )
        best = best_tags(np.array([*map(len, ended)]), choices, self._transitions, log(self.beam))
        tags = map(self._tags.named.__getitem__, best[tokens != words[None]].tolist())
        return regrouped(tags, sentences)
