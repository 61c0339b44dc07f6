"""Learn which tags to offer beside the taggers' own: those that were right where theirs were wrong."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np

from ...grammar.nodes import Propose, Rule, Text
from ...runtime.features.arrays import Codes
from ...runtime.ir import MAX_CANDIDATES
from ...runtime.tags.tagset import ABSENT
from ..feature_table import FeatureTable


def clues(part: str, taggers: Sequence[int]) -> dict[tuple[str, ...], Sequence[int]]:
    """The features that a proposal may test together, and the taggers whose misses it makes up for."""
    return {("Lower",): taggers, **{(f"{part}_{k}", "Suffix1"): [k] for k in taggers[:2]}}


def learn_proposals(
    table: FeatureTable, part: str, taggers: Sequence[int], rows: Codes, share: float
) -> Iterator[Rule]:
    """Proposals of a `Tag`, or of an `XPOS` beside it, that was missed on a share of the tokens concerned."""
    tags = [table.arrays.column("tag", k)[rows] for k in (0, *taggers)]
    gold, *said = map(table.coder.lookup(part).take, tags)
    for features, concerned in clues(part, taggers).items():
        missed = np.all([said[taggers.index(k)] != gold for k in concerned], axis=0)
        missed &= gold != table.values[ABSENT]
        contexts = list(zip(*(answers.tolist() for answers in table.answers(features, rows))))
        seen = Counter(contexts)
        offers = defaultdict(list)
        for (context, tag), count in Counter(zip(compress(contexts, missed), gold[missed])).most_common():
            if count >= share * seen[context]:
                offers[context].append(table.values.named[tag])
        for context, offered in offers.items():
            if all(map(table.can_say, features, context)):
                conditions = tuple(map(table.condition, features, context))
                yield Rule(conditions, Propose(tuple(map(Text, sorted(offered[:MAX_CANDIDATES])))))
