"""Learn weighted rules: a sparse conditional random field over the candidates of whole sentences."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from itertools import chain, pairwise

import numpy as np

from ...compiler.lower import lower
from ...compiler.targets.weight_tables import compile_weights
from ...grammar.nodes import Comment, RuleFile, Statement, Weigh
from ...runtime.engine.candidates import Proposer
from ...runtime.engine.lattice import Lattice, Scores
from ...runtime.features.arrays import Codes
from ..feature_table import FeatureTable
from ..training_set import TrainingSet
from .crf import Minibatch, fit
from .design_matrix import DesignMatrix
from .folding import fold_rules
from .proposals import clues, learn_proposals
from .templates import asks_the_taggers, patterns

#: Each part of the sample gets the candidates that the other parts propose, as a new text would.
PARTS = 8
#: How many steps of training each part is cut into.
MINIBATCHES = 6
#: Weights are multiples of this, so that many rules share one and can be joined.
STEP = Decimal("0.05")


def learn_best(sample: TrainingSet, seed: int, progress: Callable[[str], None]) -> list[Statement]:
    taggers = _by_accuracy(sample)
    forms = patterns(taggers, sample)
    table = FeatureTable(sample, list(chain(*forms, *clues(taggers))))
    words = np.array(sample.words, np.intp)
    lattices = list(_lattices(sample, table, taggers, words))
    progress(f"candidates to choose among: {sum(len(lattice.contested) for lattice in lattices):,}")
    matrix = DesignMatrix(table, lattices, forms)
    progress(f"rules to weigh: {matrix.size:,}")
    gold = np.full(len(sample.gold), -1)
    gold[words] = table.arrays.column("tag", 0)[words]
    minibatches = [Minibatch(each, _wrong(each, gold), holds) for each, holds in zip(lattices, matrix.holds)]
    unaided = matrix.flags(form for form in forms if not asks_the_taggers(form))
    steps = np.rint(fit(minibatches, unaided, np.random.default_rng(seed)) / float(STEP)).astype(int)
    weights = {number: Weigh(STEP * int(steps[number])) for number in np.flatnonzero(steps).tolist()}
    rules = fold_rules(matrix.rules(weights))
    progress(f"weighted rules: {len(rules):,}")
    return [
        Comment(("# Candidates, beside the taggers' own tags.",), detached=True),
        *fold_rules(learn_proposals(table, taggers, words)),
        Comment(("# Each sentence gets the candidates whose scores add up to the most.",), detached=True),
        *rules,
    ]


def _by_accuracy(sample: TrainingSet) -> list[int]:
    def errors(tagger: int) -> int:
        tags, gold = sample.table.column("tag", tagger), sample.gold
        return sum(tags[row] != gold[row] for row in sample.words)

    return sorted(range(1, sample.taggers + 1), key=errors)


def _lattices(
    sample: TrainingSet, table: FeatureTable, taggers: Sequence[int], words: Codes
) -> Iterator[Lattice]:
    """The candidates of each minibatch, from the runtime's own search."""
    starts = [*(sentence.start for sentence in sample.sentences), sample.rows.stop]
    spans = list(
        pairwise(
            sorted({starts[n] for n in np.linspace(0, len(starts) - 1, PARTS * MINIBATCHES + 1, dtype=int)})
        )
    )
    chosen = table.arrays.column("tag", taggers[0])
    for first in range(0, len(spans), MINIBATCHES):
        part = spans[first : first + MINIBATCHES]
        others = words[(words < part[0][0]) | (words >= part[-1][1])]
        proposals = RuleFile(tuple(learn_proposals(table, taggers, others)))
        propose = Proposer(compile_weights(lower(proposals)).proposals, table.coder, sample.tagset)
        for start, stop in part:
            yield propose(table.arrays, range(start, stop), chosen)


def _wrong(lattice: Lattice, gold: Codes) -> Scores:
    right = lattice.tags == gold[lattice.rows]
    return np.array(np.isin(lattice.rows, lattice.rows[right]) & ~right, float)
