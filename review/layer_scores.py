"""A score for each layer: that of the merge, of each tagger and of a plain vote."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import compress
from operator import ne, not_
from typing import Any, NamedTuple

from ..runtime.cache import picker, rows_where
from ..runtime.corpus.tokens import Tokens, TokenTable
from ..runtime.engine.choices import winner_of
from ..runtime.engine.chosen import Chosen
from ..runtime.ir import Choice
from ..runtime.tags.layers import LAYERS, TAG_LAYERS, layers_of

#: The features that the official scorer of Universal Dependencies counts.
_UNIVERSAL = """
    Abbr Animacy Aspect Case Definite Degree Evident Foreign Gender Mood NumType Number Person Polarity Polite
    Poss PronType Reflex Tense VerbForm Voice
"""
_UNIVERSAL_FEATURES = frozenset(_UNIVERSAL.split())
_MAJORITY = [Choice("Tagger", 0)]
#: Among those who are scored, beside the taggers' numbers.
_MERGED, _VOTE = 0, -1


class Share(NamedTuple):
    """How many values were right, of those that were given and of those that the gold has."""

    correct: int
    predicted: int
    gold: int

    @property
    def score(self) -> float:
        """F1, from 0 to 1. Where both have the same tokens, that is the accuracy."""
        return 2 * self.correct / (self.predicted + self.gold)

    def to_json(self) -> dict[str, float]:
        return {**self._asdict(), "score": self.score}


class LayerScore(NamedTuple):
    merged: Share
    vote: Share
    #: By number, each tagger that has the layer in the first input's code set, on its own tokens.
    taggers: dict[int, Share]
    #: The same on the first input's tokens, which is what a rule that names the tagger gives.
    on_first_tokens: dict[int, Share]

    def to_json(self, taggers: int) -> dict[str, Any]:
        def listed(shares: dict[int, Share]) -> list[dict[str, float] | None]:
            return [shares[k].to_json() if k in shares else None for k in range(1, taggers + 1)]

        return {
            "merged": self.merged.to_json(),
            "vote": self.vote.to_json(),
            "taggers": listed(self.taggers),
            "on_first_tokens": listed(self.on_first_tokens),
        }


def _inputs(table: TokenTable, chosen: Chosen) -> list[Tokens | Chosen]:
    assert table.gold
    return [table.gold, chosen, *table.said, *table.votes]


class Seen:
    """How often each kind of token was seen. Few kinds cover a text, so they are scored only now and then.

    A kind says whether the token is a word. Then come its gold value, the merged one, what each tagger said
    and what each votes for.
    """

    #: How many kinds may wait.
    _MOST = 50_000

    def __init__(self) -> None:
        #: How many tokens were seen, and how many of them were counted.
        self.tokens = self.paired = 0
        self.tags: Counter[tuple[Any, ...]] = Counter()
        self.lemmas: Counter[tuple[Any, ...]] = Counter()

    @property
    def is_full(self) -> bool:
        return len(self.tags) + len(self.lemmas) > self._MOST

    def add(self, table: TokenTable, chosen: Chosen, counted: bytes, words: bytes) -> None:
        """`counted` and `words` have a 0 or a 1 for each of the table's `rows`. All words are counted."""
        rows, inputs = slice(table.start, table.stop), _inputs(table, chosen)
        self.tokens += len(table.rows)
        self.paired += counted.count(1)
        self.tags.update(compress(zip(words, *(each.tags[rows] for each in inputs)), counted))
        if all(each.lemmas for each in inputs):
            self._add_lemmas([each.lemmas[rows] for each in inputs], counted, words)

    def _add_lemmas(self, columns: list[list[str]], counted: bytes, words: bytes) -> None:
        """There are too many lemmas to tell them apart where all agree with the gold."""
        gold, *others = columns
        odd = set(rows_where(map(not_, gold)))
        for index, column in enumerate(others):
            if column != gold and column not in others[:index]:
                odd.update(rows_where(map(ne, gold, column)))
        rows = [row for row in odd if counted[row]]
        pick = picker(rows)
        self.lemmas.update(zip(pick(words), *map(pick, columns)))
        alike = words.count(1) - sum(pick(words))
        self.lemmas[1, *["lemma"] * len(columns)] += alike
        self.lemmas[0, *["lemma"] * len(columns)] += counted.count(1) - len(rows) - alike


class LayerScorer:
    """Takes any number of tables, and keeps only counts.

    A layer is scored on the tokens whose gold has it. With `as_udeval` it is scored as UD's official scorer
    does: on every token, with only the universal features, and with any lemma right where the gold has none.
    """

    def __init__(self, as_udeval: bool = False) -> None:
        self.as_udeval = as_udeval
        #: How many tokens have been counted, and how many of them pair with a gold token.
        self.tokens = self.paired = 0
        self._waiting = Seen()
        self._correct: defaultdict[str, Counter[int]] = defaultdict(Counter)
        #: For each layer, how many tokens have a gold value, and which taggers have any.
        self._known: Counter[str] = Counter()
        self._having: defaultdict[str, set[int]] = defaultdict(set)

    def add(self, table: TokenTable, chosen: Chosen, counted: Sequence[object] | None = None) -> None:
        """`counted` says of each row whether to score it. By default, all are scored that have gold tags."""
        assert table.gold
        flags = bytes(map(bool, (table.gold.tags if counted is None else counted)[table.start : table.stop]))
        self._waiting.add(table, chosen, flags, flags)
        if self._waiting.is_full:
            self.count_waiting()

    def revise(self, table: TokenTable, rows: Sequence[int], old: Chosen, new: Chosen) -> None:
        """Count some rows, which were added with the old values, with the new ones instead."""
        for chosen, times in ((old, -1), (new, 1)) if rows else ():
            inputs = _inputs(table, chosen)
            for row in rows:
                self._waiting.tags[1, *(each.tags[row] for each in inputs)] += times
                if all(each.lemmas for each in inputs):
                    self._waiting.lemmas[1, *(each.lemmas[row] for each in inputs)] += times

    def update(self, other: "LayerScorer") -> None:
        """Add the counts of another stretch of text."""
        other.count_waiting()
        self.as_udeval |= other.as_udeval
        self.tokens += other.tokens
        self.paired += other.paired
        self._known.update(other._known)
        for layer in other._known:
            self._correct[layer].update(other._correct[layer])
            self._having[layer] |= other._having[layer]

    def count_waiting(self) -> None:
        self.count(self._waiting)
        self._waiting = Seen()

    def count(self, seen: Seen) -> None:
        self.tokens += seen.tokens
        self.paired += seen.paired
        kinds: Counter[tuple[str, tuple[str, ...]]] = Counter()
        for (_, *tags), times in seen.tags.items():
            for kind in zip(TAG_LAYERS, zip(*map(layers_of, tags))):
                kinds[kind] += times
        for (layer, values), times in kinds.items():
            self._count(layer, values, times)
        for (_, *lemmas), times in seen.lemmas.items():
            if times:
                self._count("Lemma", lemmas, times)

    def _count(self, layer: str, values: Sequence[str], times: int) -> None:
        gold, merged, *rest = values
        if not gold and not self.as_udeval:
            return
        said, votes = rest[: len(rest) // 2], rest[len(rest) // 2 :]
        self._known[layer] += times * bool(gold)
        self._having[layer].update(k for k, vote in enumerate(votes, 1) if vote)
        _, winner = winner_of(_MAJORITY, votes)
        answers = [votes[winner - 1] if winner else said[0], merged, *said]
        if self.as_udeval:
            answers = [answer or said[0] for answer in answers]
            if layer == "Feats":
                gold, *answers = map(_universal, [gold, *answers])
            elif layer == "Lemma" and gold in ("", "_"):
                answers = [gold] * len(answers)
        correct = self._correct[layer]
        for who, answer in enumerate(answers, _VOTE):
            if answer == gold:
                correct[who] += times

    def result(self, gold_tokens: int | None = None) -> dict[str, LayerScore]:
        """Each layer that the gold and some tagger have. `gold_tokens` includes unpaired ones."""
        self.count_waiting()
        scores = {}
        for layer in LAYERS:
            if self._known[layer] and self._having[layer]:
                sizes = (
                    (self.tokens, gold_tokens or self.tokens) if self.as_udeval else [self._known[layer]] * 2
                )
                correct = self._correct[layer]
                merged, vote = Share(correct[_MERGED], *sizes), Share(correct[_VOTE], *sizes)
                taggers = {k: Share(correct[k], *sizes) for k in sorted(self._having[layer])}
                scores[layer] = LayerScore(merged, vote, taggers, taggers.copy())
        return scores


@lru_cache(maxsize=1 << 14)
def _universal(feats: str) -> str:
    return "|".join(pair for pair in feats.split("|") if pair.partition("=")[0] in _UNIVERSAL_FEATURES)
