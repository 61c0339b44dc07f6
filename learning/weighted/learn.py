"""Learn weighted rules: a sparse conditional random field over the candidates of whole sentences."""

from collections.abc import Iterator, Sequence
from itertools import chain
from statistics import mean

import numpy as np

from ...compiler.lower import lower
from ...compiler.targets.weight_tables import compile_weights
from ...grammar.nodes import Rule, RuleFile, Statement
from ...runtime.engine.candidates import Proposer
from ...runtime.engine.chosen import Chosen
from ...runtime.engine.lattice import Lattice, Scores
from ...runtime.features.arrays import Codes
from ..defaults import Trust
from ..feature_table import FeatureTable
from ..settings import Progress
from ..training_set import SILENT, TrainingSet
from ..transformations.headings import section
from .crf import Minibatch, fit
from .design_matrix import DesignMatrix
from .folding import fold_rules
from .proposals import clues, learn_proposals
from .templates import asks_the_taggers, patterns, vote_patterns

#: Each part of the sample gets the candidates that the other parts propose, as a new text would.
PARTS = 8
#: How many steps of training each part is cut into.
MINIBATCHES = 6
#: The weights of a longer text are fitted on so many tokens, from all over it, which bounds their memory.
MAX_WORDS = 300_000
#: Taggers whose vote gets more than this share wrong are weak. Only then does it pay to weigh unlikely
#: candidates, and to have the rules that ignore the taggers learn to tag alone.
_WEAK = 0.1
#: A tag is proposed only if it was missed on this share of the tokens that the rule applies to.
_SHARE, _SHARE_IF_WEAK = 0.05, 0.007


def learn_weights(
    sample: TrainingSet, trust: Trust, chosen: Chosen, seed: int, progress: Progress
) -> list[Statement]:
    """Proposals and weights that improve on the `chosen` tags. The weights start as the layers' votes."""
    forms = patterns(trust, sample)
    proposed = _proposed_parts(sample, trust)
    asked = [
        feature for part, taggers in proposed.items() for clue in clues(part, taggers) for feature in clue
    ]
    table = FeatureTable(sample, [*chain(*forms), *asked, *sample.tag_layers])
    words = np.array(sample.words, np.intp)

    is_weak = mean(sample.error_rate(layer, chosen) for layer in sample.tag_layers) > _WEAK
    share = _SHARE_IF_WEAK if is_weak else _SHARE

    def proposals(rows: Codes) -> list[Rule]:
        return [rule for each in proposed.items() for rule in learn_proposals(table, *each, rows, share)]

    first = table.coded(chosen)["tag"]
    spans = sample.spans(PARTS * MINIBATCHES, MAX_WORDS)
    lattices: list[Lattice] = []
    for part in (spans[start : start + MINIBATCHES] for start in range(0, len(spans), MINIBATCHES)):
        others = words[(words < part[0].start) | (words >= part[-1].stop)]
        tables = compile_weights(lower(RuleFile(tuple(proposals(others))))).proposals
        propose = Proposer(tables, table.coder, sample.tagset)
        lattices += (propose(table.arrays, span, first) for span in part)
    progress(f"candidates to choose among: {sum(len(lattice.contested) for lattice in lattices):,}")
    matrix = DesignMatrix(table, lattices, forms)
    progress(f"rules to weigh: {matrix.size:,}")
    minibatches = list(map(Minibatch, lattices, _wrong(sample, table, lattices), matrix.holds))
    unaided = matrix.flags(form for form in forms if not asks_the_taggers(form)) if is_weak else None
    start = matrix.weights_of(vote_patterns(trust, sample))
    rules = fold_rules(
        matrix.rules(fit(minibatches, np.random.default_rng(seed), start=start, unaided=unaided))
    )
    progress(f"weighted rules: {len(rules):,}")
    if not rules:
        return []
    return [
        *section("Candidates, beside the taggers' own tags.", fold_rules(proposals(words))),
        *weighing(rules),
    ]


def weighing(rules: Sequence[Rule]) -> list[Statement]:
    return section("Each sentence gets the candidates whose scores add up to the most.", rules)


def _proposed_parts(sample: TrainingSet, trust: Trust) -> dict[str, list[int]]:
    """What proposals give, with the taggers that have it, the best first."""
    layers = sample.tag_layers
    main = sample.attribute_layer if sample.attribute_layer in layers else layers[0]
    parts = {"Tag": list(trust[main])} if main != "XPOS" or main == sample.attribute_layer else {}
    return parts | (
        {"XPOS": list(trust["XPOS"])} if "XPOS" in layers and sample.attribute_layer != "XPOS" else {}
    )


def _wrong(sample: TrainingSet, table: FeatureTable, lattices: Sequence[Lattice]) -> Iterator[Scores]:
    """For each lattice, 1 at each candidate that is right in fewer layers than one of its rivals."""
    gold = table.arrays.column("tag", 0)
    for lattice in lattices:
        rights = np.zeros(len(lattice.rows))
        for layer in sample.tag_layers:
            values, is_known = table.coder.lookup(layer), sample.gold_values(layer)[lattice.rows] != SILENT
            rights += is_known & (values[lattice.tags] == values[gold[lattice.rows]])
        yield np.array(rights < lattice.most(rights), float)
