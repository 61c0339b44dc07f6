"""Without gold tags: how often each pair of taggers agrees in each layer, and on what they differ most."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any, NamedTuple

from ..runtime.tags.layers import LAYERS, TAG_LAYERS, layers_of, pairs_of
from .commonest import WAITING, Commonest
from .inputs import Inputs, Reviewed
from .sentences import Sentences

#: How many differences are kept for each pair and layer.
LISTED = 10
#: In place of a tagger's number.
MERGED = 0


class Difference(NamedTuple):
    #: What each of the two said. In Feats it is one feature, and "" for the side that lacks it.
    values: tuple[str, str]
    times: int
    #: The first word on which they differ so.
    word: str


class PairAgreement(NamedTuple):
    #: Of the tokens for which both have a value, how many have the same one.
    agreed: int
    compared: int
    differences: list[Difference]

    @property
    def share(self) -> float:
        return self.agreed / self.compared


@dataclass
class Agreement(Reviewed):
    tokens: int
    names: list[str]
    #: By layer, and then by the two taggers' numbers. 0 stands for the merge, where there were rules.
    layers: dict[str, dict[tuple[int, int], PairAgreement]]
    texts: Inputs | None = field(default=None, compare=False, repr=False)

    def to_json(self) -> dict[str, Any]:
        layers = {
            layer: [
                {
                    "taggers": pair,
                    **found._asdict(),
                    "share": found.share,
                    "differences": [each._asdict() for each in found.differences],
                }
                for pair, found in pairs.items()
            ]
            for layer, pairs in self.layers.items()
        }
        return {"tokens": self.tokens, "names": self.names, "agreement": layers}


class _Pair:
    """Two taggers in one layer."""

    def __init__(self) -> None:
        self.agreed = self.compared = 0
        #: How often each difference was seen, and the first word on which it was.
        self.differences: Counter[tuple[str, str]] = Counter()
        self.words: dict[tuple[str, str], str] = {}

    def add(self, layer: str, values: tuple[str, str], times: int, word: str) -> None:
        self.compared += times
        if values[0] == values[1]:
            self.agreed += times
            return
        for difference in _features_apart(*values) if layer == "Feats" else [values]:
            self.differences[difference] += times
            self.words.setdefault(difference, word)


def _features_apart(one: str, other: str) -> Iterator[tuple[str, str]]:
    """Each feature that differs. Where the strings hold no such features, it is the strings themselves.

    >>> list(_features_apart("Case=Nom|Number=Sing", "Case=Acc|Gender=Fem|Number=Sing"))
    [('Case=Nom', 'Case=Acc'), ('', 'Gender=Fem')]
    """
    sides = pairs_of(one), pairs_of(other)
    if sides[0] == sides[1]:
        yield one, other
    for name in sides[0] | sides[1]:
        first, second = (f"{name}={side[name]}" if name in side else "" for side in sides)
        if first != second:
            yield first, second


class AgreementCounter:
    """A tagger is left out of a layer that it lacks, or for which it has another code set."""

    def __init__(self, with_merge: bool, file: str) -> None:
        self._with_merge = with_merge
        #: The file in which it begins to count.
        self.file = file
        self.pairs: defaultdict[tuple[str, int, int], _Pair] = defaultdict(_Pair)

    def add(self, sentences: Sentences) -> None:
        table, rows = sentences.table, sentences.rows
        tags = {k: each.tags[rows] for k, each in enumerate(table.votes, 1)}
        lemmas = {k: each.lemmas[rows] for k, each in enumerate(table.votes, 1)}
        if self._with_merge:
            chosen = sentences.decided.chosen
            tags[MERGED], lemmas[MERGED] = chosen.tags[rows], chosen.lemmas[rows]
        words = sentences.vocabulary.spelling.each(table.words[rows])
        for i, j in combinations(tags, 2):
            for values, times, word in _kinds(tags[i], tags[j], words):
                for layer, pair in zip(TAG_LAYERS, zip(*map(layers_of, values))):
                    if all(pair):
                        self.pairs[layer, i, j].add(layer, pair, times, word)
            for values, times, word in _kinds(lemmas[i], lemmas[j], words):
                if all(values):
                    self.pairs["Lemma", i, j].add("Lemma", values, times, word)

    @property
    def is_full(self) -> bool:
        return sum(len(pair.differences) for pair in self.pairs.values()) > WAITING


def agreement_of(counters: Iterable[AgreementCounter], texts: Inputs) -> Agreement:
    """Add up the counters of all stretches of the texts, in their order."""
    agreed: Counter[tuple[str, int, int]] = Counter()
    compared: Counter[tuple[str, int, int]] = Counter()
    layers: dict[str, dict[tuple[int, int], PairAgreement]] = {}
    with Commonest[str]() as commonest:
        for counter in counters:
            for key, pair in counter.pairs.items():
                agreed[key] += pair.agreed
                compared[key] += pair.compared
                commonest.add(((each, n, pair.words[each]) for each, n in pair.differences.items()), key)
        for key in sorted(compared, key=lambda key: (LAYERS.index(key[0]), key[1:])):
            largest = commonest.largest(LISTED, key)
            listed = [Difference((one, other), times, words[0]) for (one, other), times, words in largest]
            layers.setdefault(key[0], {})[key[1:]] = PairAgreement(agreed[key], compared[key], listed)
    return Agreement(texts.summary.tokens, texts.names, layers, texts)


def _kinds(one: list[str], other: list[str], words: list[str]) -> Iterator[tuple[tuple[str, str], int, str]]:
    """In the text's order, each pair of values in two columns, how often it is, and its first word."""
    examples = dict(zip(zip(one[::-1], other[::-1]), words[::-1]))
    return ((values, times, examples[values]) for values, times in Counter(zip(one, other)).items())
