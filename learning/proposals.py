"""Learn which tags to offer beside the taggers' own: those that were right where all of them were wrong."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from ..grammar.nodes import Propose, Rule, Text, condition
from ..runtime.coding import Coder, Codes, Sites
from ..runtime.program import MAX_CANDIDATES

#: The least share of the tokens that a rule applies to for which its tag must be the missing one.
MIN_SHARE = 0.004
MIN_COUNT = 1


def clues(taggers: Sequence[int]) -> list[tuple[str, ...]]:
    """The features that a proposal may test together."""
    return [("Lower",), *((f"Tag_{k}", "Suffix1") for k in taggers)]


def learn_proposals(coder: Coder, taggers: Sequence[int], rows: Codes) -> Iterator[Rule]:
    gold = coder.column("tag0")[rows]
    missed = np.all([coder.column(f"tag{k}")[rows] != gold for k in taggers], axis=0)
    ask = coder.asker(Sites(rows))
    for features in clues(taggers):
        contexts = list(zip(*(ask(feature).tolist() for feature in features)))
        seen = Counter(contexts)
        needed = Counter((contexts[index], gold[index]) for index in np.flatnonzero(missed))
        offers = defaultdict(list)
        for (context, tag), count in needed.most_common():
            if count >= max(MIN_COUNT, MIN_SHARE * seen[context]):
                offers[context].append(coder.tags.named[tag])
        for context, tags in offers.items():
            conditions = [
                condition(name, coder.values.named[value]) for name, value in zip(features, context)
            ]
            yield Rule(tuple(conditions), Propose(tuple(map(Text, sorted(tags[:MAX_CANDIDATES])))))
