"""Learn which tags to offer beside the taggers' own: those that were right where all of them were wrong."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np

from ..grammar.nodes import Propose, Rule, Text
from ..runtime.coding import Codes
from ..runtime.program import MAX_CANDIDATES
from .table import FeatureTable

#: The least share of the tokens that a rule applies to for which its tag must be the missing one.
MIN_SHARE = 0.004


def clues(taggers: Sequence[int]) -> list[tuple[str, ...]]:
    """The features that a proposal may test together."""
    return [("Lower",), *((f"Tag_{k}", "Suffix1") for k in taggers)]


def learn_proposals(table: FeatureTable, taggers: Sequence[int], rows: Codes) -> Iterator[Rule]:
    gold = table.coder.column("tag0")[rows]
    missed = np.all([table.coder.column(f"tag{k}")[rows] != gold for k in taggers], axis=0)
    for features in clues(taggers):
        contexts = list(zip(*(answers.tolist() for answers in table.answers(features, rows))))
        seen = Counter(contexts)
        offers = defaultdict(list)
        for (context, tag), count in Counter(zip(compress(contexts, missed), gold[missed])).most_common():
            if count >= MIN_SHARE * seen[context]:
                offers[context].append(table.tags.named[tag])
        for context, tags in offers.items():
            if all(map(table.can_say, features, context)):
                conditions = tuple(map(table.condition, features, context))
                yield Rule(conditions, Propose(tuple(map(Text, sorted(tags[:MAX_CANDIDATES])))))
