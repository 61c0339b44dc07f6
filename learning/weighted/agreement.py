"""Learn what context says about a tag from where the taggers agree, with no gold.

There, the taggers' tag counts as right. Its wrong rivals are the tags that dispute it elsewhere, on the same
word or after the same last letter. Where the taggers differ, any of their tags counts as right.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain, groupby, permutations
from operator import itemgetter

import numpy as np

from ...grammar.nodes import Rule
from ...runtime.engine.candidates import Proposer
from ...runtime.engine.chosen import Chosen
from ...runtime.engine.lattice import Lattice, Scores
from ..defaults import Trust
from ..feature_table import FeatureTable
from ..training_set import TrainingSet
from .crf import Minibatch, fit
from .design_matrix import DesignMatrix
from .folding import fold_rules
from .learn import MAX_WORDS, MINIBATCHES, PARTS
from .templates import asks_the_taggers, patterns, vote_patterns

#: How many rivals each clue gives a tag on which the taggers agree, and one of several that they dispute.
_RIVALS, _RIVALS_IN_DISPUTE = 6, 3
#: What each unit of weight costs, and a wrong candidate's head start. Both are lower than with gold.
_PENALTY, _MARGIN = 1.0, 1.0

#: For each row, the numbers of some tags.
_Candidates = dict[int, list[int]]


class ContextModel:
    """Weights that ignore what the taggers said of a token and of those beside it."""

    def __init__(self, sample: TrainingSet, trust: Trust, chosen: Chosen, seed: int) -> None:
        self._sample = sample
        as_chosen = sample.with_gold(chosen)
        forms = [form for form in patterns(trust, as_chosen) if not asks_the_taggers(form)]
        votes = list(vote_patterns(trust, sample))
        self._table = table = FeatureTable(sample, [*chain(*forms, *votes), "Lower", "Suffix1"])
        whole = Proposer([], table.coder, sample.tagset)(
            table.arrays, sample.rows, table.coded(chosen)["tag"]
        )
        nodes = zip(whole.rows.tolist(), whole.tags.tolist())
        said = {row: [tag for _, tag in own] for row, own in groupby(nodes, itemgetter(0))}
        spans = sample.spans(PARTS * MINIBATCHES, MAX_WORDS)
        rivalled = self._with_rivals(said, list(chain(*spans)))
        lattices = [self._lattice(rivalled, span) for span in spans]
        self._asked = self._lattice(said, list(chain(*sample.sentences_with_gold())))
        self._matrix = matrix = DesignMatrix(table, [*lattices, self._asked], [*forms, *votes])
        free = matrix.flags(forms)
        minibatches = [
            Minibatch(lattice, _wrong(lattice, said), holds) for lattice, holds in zip(lattices, matrix.holds)
        ]
        self._weights = fit(minibatches, np.random.default_rng(seed), _PENALTY, _MARGIN, free=free)
        del matrix.holds[:-1]

    def _with_rivals(self, said: _Candidates, rows: Sequence[int]) -> _Candidates:
        clues = self._table.answers(["Lower", "Suffix1"], np.array(rows))
        words = list(zip(rows, *(each.tolist() for each in clues)))
        counts: defaultdict[tuple[int, int, int], Counter[int]] = defaultdict(Counter)
        for row, *own in words:
            for tag, rival in permutations(said[row], 2):
                for kind, clue in enumerate(own):
                    counts[tag, kind, clue][rival] += 1
        rivals = {key: [tag for tag, _ in each.most_common(_RIVALS)] for key, each in counts.items()}
        candidates = {}
        for row, *own in words:
            tags = list(said[row])
            for tag in said[row]:
                found = [
                    rival for kind, clue in enumerate(own) for rival in rivals.get((tag, kind, clue), ())
                ]
                tags += found[:_RIVALS_IN_DISPUTE] if said[row][1:] else found
            candidates[row] = list(dict.fromkeys(tags))
        return candidates

    def _lattice(self, candidates: _Candidates, rows: Sequence[int]) -> Lattice:
        at = np.array(rows, np.intp)
        tags = np.array([tag for row in rows for tag in candidates[row]], np.intp)
        return Lattice(
            at.repeat([len(candidates[row]) for row in rows]), tags, at[self._table.arrays.starts[at]]
        )

    def evidence(self, layer: str) -> Scores:
        """Laid out like a layer's votes: the logarithm of each one's probability, in answered sentences."""
        lattice, table = self._asked, self._table
        nodes, links = np.split((self._matrix.holds[-1] @ self._weights).astype(float), [len(lattice.rows)])
        shares = lattice.shares(nodes, links)[: len(nodes)]
        values = table.coder.lookup(layer)
        columns = []
        for tags in table.arrays.said():
            agrees = (values[lattice.tags] == values[tags[lattice.rows]]) & (lattice.rows >= 0)
            columns.append(np.bincount(lattice.rows[agrees], shares[agrees], len(tags)))
        return np.array(np.log(np.column_stack(columns) + 1e-6))

    def rules(self, scale: float, trust: Trust) -> list[Rule]:
        """Its rules, beside the taggers' votes, where its own weights count for so much."""
        votes = self._matrix.weights_of(vote_patterns(trust, self._sample))
        return fold_rules(self._matrix.rules(self._weights + votes / scale))


def _wrong(lattice: Lattice, said: _Candidates) -> Scores:
    nodes = zip(lattice.rows.tolist(), lattice.tags.tolist())
    return np.array([row >= 0 and tag not in said[row] for row, tag in nodes], float)
