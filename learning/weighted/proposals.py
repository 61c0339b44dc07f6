"""Learn which tags to offer beside the taggers' own: those that were right where theirs were wrong."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np

from ...grammar.nodes import Propose, Rule, Text
from ...runtime.features.arrays import Codes
from ...runtime.ir import MAX_CANDIDATES
from ..feature_table import FeatureTable

#: A tag is proposed only if it was missed on this share of the tokens that the rule applies to.
MIN_SHARE = 0.007


def clues(taggers: Sequence[int]) -> dict[tuple[str, ...], Sequence[int]]:
    """The features that a proposal may test together, and the taggers whose misses it makes up for."""
    return {("Lower",): taggers, **{(f"Tag_{k}", "Suffix1"): [k] for k in taggers}}


def learn_proposals(table: FeatureTable, taggers: Sequence[int], rows: Codes) -> Iterator[Rule]:
    gold = table.arrays.column("tag", 0)[rows]
    for features, concerned in clues(taggers).items():
        missed = np.all([table.arrays.column("tag", k)[rows] != gold for k in concerned], axis=0)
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
