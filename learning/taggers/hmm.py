"""A hidden Markov model over tag bigrams or trigrams, smoothed by deleted interpolation as in TnT."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import inf, log
from typing import Any, Self

from ...runtime.cache import Cache
from .gold import Sentence
from .lexicon import Lexicon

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
        #: For each history, down to the empty one, the tags that followed it.
        self._after: dict[Tags, Counter[str]] = {}
        for ngram, times in ngrams.items():
            for start in range(self.order):
                self._after.setdefault(ngram[start:-1], Counter())[ngram[-1]] += times
        self._totals = {history: tags.total() for history, tags in self._after.items()}
        #: The weight of a history of each length, from 0.
        self.weights = self._deleted_interpolation()
        self._shares = {
            history: {tag: self.weights[len(history)] * n / self._totals[history] for tag, n in tags.items()}
            for history, tags in self._after.items()
        }
        self.emissions: Cache[str, list[tuple[str, float]]] = Cache(self._emissions)

    @classmethod
    def train(cls, sentences: Sequence[Sentence], order: int = 3) -> Self:
        ngrams: Counter[Tags] = Counter()
        for sentence in sentences:
            tags = [*[EDGE] * (order - 1), *(tag for _, tag in sentence), EDGE]
            ngrams.update(zip(*(tags[start:] for start in range(order))))
        return cls(Lexicon.count(sentences), ngrams)

    def _deleted_interpolation(self) -> list[float]:
        """Each n-gram votes for the history that predicts it best when it is itself left out."""
        # A vote for each to begin with keeps every path possible.
        votes = [1] * self.order
        for ngram, times in self.ngrams.items():
            histories = [ngram[-1 - length : -1] for length in range(self.order)]
            shares = [(self._after[h][ngram[-1]] - 1) / max(self._totals[h] - 1, 1) for h in histories]
            votes[shares.index(max(shares))] += times
        return [vote / sum(votes) for vote in votes]

    def _emissions(self, word: str) -> list[tuple[str, float]]:
        """Each possible tag with log P(word | tag), which for an unknown word is off by a constant."""
        tags = self.lexicon.seen(word) or self.lexicon.guess(word)
        return [(tag, log(share / self.lexicon.tags[tag])) for tag, share in tags.items()]

    def transition(self, history: Tags, tag: str) -> float:
        """The interpolated P(tag | history), where the history holds `order - 1` tags."""
        return sum(self._shares.get(history[start:], {}).get(tag, 0) for start in range(self.order))

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[list[str]]:
        return list(map(self._viterbi, sentences))

    def _viterbi(self, words: Sequence[str]) -> list[str]:
        shares, unigrams, width = self._shares, self._shares[()], log(self.beam)
        unseen: dict[str, float] = {}
        # For each history: the best score that ends in it, and that path as nested (tag, earlier) pairs.
        paths: dict[Tags, tuple[float, Any]] = {(EDGE,) * (self.order - 1): (0.0, None)}
        for word in words:
            emissions, best = self.emissions[word], -inf
            longer: dict[Tags, tuple[float, Any]] = {}
            for history, (before, path) in paths.items():
                recent = history[1:]
                # This is `transition`, with its look-ups taken out of the inner loop.
                far, near = shares.get(history, unseen), shares.get(recent, unseen) if recent else unseen
                for tag, emission in emissions:
                    score = before + emission + log(unigrams[tag] + near.get(tag, 0) + far.get(tag, 0))
                    if score >= best - width:
                        state = (*recent, tag)
                        if state not in longer or score > longer[state][0]:
                            longer[state] = score, (tag, path)
                            if score > best:
                                best = score
            paths = {state: found for state, found in longer.items() if found[0] >= best - width}
        last = max(paths, key=lambda history: paths[history][0] + log(self.transition(history, EDGE)))
        tags, path = [], paths[last][1]
        while path:
            tag, path = path
            tags.append(tag)
        return tags[::-1]
