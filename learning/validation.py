"""Score learned rules on sentences that the learner never saw, by compiling and running them."""

from dataclasses import dataclass, field

from ..review.inputs import Inputs, Reviewed
from ..review.score import Score, Scorer
from ..runtime.errors import UsageError
from .learn import Progress, Settings, TooLittleData, learn_rules, quiet
from .training_set import TrainingSet


@dataclass
class Learned(Reviewed):
    #: None where there is too little data to hold some out.
    estimate: Score | None
    texts: Inputs = field(repr=False)


def score_folds(
    sample: TrainingSet, settings: Settings, folds: int = 10, progress: Progress = quiet
) -> Score:
    """Each of the standard folds, as decided by rules that were learned from the others."""
    if folds < 2:
        raise UsageError("cross-validation needs two folds or more")
    if len(sample.sentences) < folds:
        raise TooLittleData(
            f"{sample.name}: {folds} folds need as many sentences, and it has {len(sample.sentences)}"
        )
    scorer = Scorer(sample.tagset)
    for fold in range(folds):
        progress(f"fold {fold + 1} of {folds}")
        _test(scorer, *sample.split(fold, folds), settings, quiet)
    return scorer.result(sample.name)


def estimate(sample: TrainingSet, settings: Settings, progress: Progress = quiet) -> Score | None:
    """The last of ten folds alone, or None where there is too little to hold it out."""
    # With fewer than ten sentences, a tenth fold would be empty.
    folds = min(10, len(sample.sentences))
    training, held_out = sample.split(folds - 1, folds)
    if not any(held_out.scored):
        return None
    scorer = Scorer(sample.tagset)
    try:
        _test(scorer, training, held_out, settings, progress)
    except TooLittleData:
        return None
    return scorer.result(sample.name)


def _test(
    scorer: Scorer, training: TrainingSet, held_out: TrainingSet, settings: Settings, progress: Progress
) -> None:
    decided = held_out.decide([*settings.kept.top, *learn_rules(training, settings, progress)])
    rows = slice(held_out.rows.start, held_out.rows.stop)
    table, scored = held_out.table, held_out.scored
    said = [each.tags[rows] for each in table.said]
    scorer.add_tags(scored[rows], decided.chosen.tags[rows], said, table.starts[rows])
    scorer.layers.add(table, decided.chosen, scored)
    gold = [tag and lemma for tag, lemma in zip(scored, table.column("lemma", 0))]
    scorer.add_lemmas(gold, [decided.chosen.lemmas, *table.answers("lemma")])
