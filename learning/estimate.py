"""Score learned rules on sentences that the learner never saw, and say what merging gained."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..review.inputs import Inputs, Reviewed
from ..review.score import Score, Scorer
from ..review.wording import counted, percent, table
from ..runtime.cache import Cache
from ..runtime.errors import InputError, UsageError
from .from_answers import HeldOutAnswers
from .learn import learn_rules
from .settings import Progress, Settings, TooLittleData, quiet
from .training_set import TrainingSet
from .validation import Trial, run_trial


@dataclass
class Learned(Reviewed):
    #: None where there is too little data to hold some out.
    estimate: Score | None
    texts: Inputs = field(repr=False)
    #: In place of the estimate, where there were only answers to learn from.
    on_answers: Mapping[str, HeldOutAnswers] = field(default_factory=dict)


def score_folds(
    sample: TrainingSet,
    settings: Settings,
    folds: int = 10,
    progress: Progress = quiet,
    texts: Inputs | None = None,
) -> Score:
    """Each of the standard folds, as decided by rules that were learned from the others."""
    if folds < 2:
        raise UsageError("cross-validation needs two folds or more")
    if len(sample.sentences) < folds:
        raise TooLittleData(
            f"{sample.name}: {folds} folds need as many sentences, and it has {len(sample.sentences)}"
        )

    def trials() -> Iterator[Trial]:
        for fold in range(folds):
            progress(f"fold {fold + 1} of {folds}")
            yield _trial(sample, settings, fold, folds)

    return _scorer(sample, trials(), texts).result(sample.name, texts)


def _trial(sample: TrainingSet, settings: Settings, fold: int, folds: int) -> Trial:
    training, held_out = sample.split(fold, folds)
    return run_trial(held_out, settings, learn_rules(training, settings))


def estimate(
    sample: TrainingSet, settings: Settings, trials: Sequence[Trial], texts: Inputs | None = None
) -> Score | None:
    """The score of the trials that learning made. A tree needs none, so it is tested on the last tenth."""
    try:
        if settings.model == "tree":
            # With fewer than ten sentences, a tenth fold would be empty.
            folds = min(10, len(sample.sentences))
            trials = [_trial(sample, settings, folds - 1, folds)]
        return replace(_scorer(sample, trials, texts).result(sample.name), texts=texts)
    except InputError:
        return None


def _scorer(sample: TrainingSet, trials: Iterable[Trial], texts: Inputs | None) -> Scorer:
    scorer, whole = Scorer(sample.tagset), Cache(sample.tagset.whole).each
    for held_out, _, decided in trials:
        rows = slice(held_out.rows.start, held_out.rows.stop)
        tokens, scored = held_out.table, held_out.scored
        said = [whole(each.tags[rows]) for each in tokens.said]
        scorer.add_tags(scored[rows], whole(decided.chosen.tags[rows]), said, tokens.starts[rows])
        gold = [tag and lemma for tag, lemma in zip(scored, tokens.column("lemma", 0))]
        scorer.add_lemmas(gold, [decided.chosen.lemmas, *tokens.answers("lemma")])
        scorer.layers.as_udeval = bool(texts and texts.has_ud_gold) and sample.tag_layers != ["Tag"]
        scorer.layers.add(tokens, decided.chosen, held_out.gold if scorer.layers.as_udeval else scored)
    return scorer


class _Gain(NamedTuple):
    """How many of a layer's values were right."""

    layer: str
    total: int
    merged: int
    taggers: Mapping[int, int]
    vote: int


def format_estimate(learned: Learned) -> list[str]:
    """Each layer beside its best tagger and a plain vote."""
    if score := learned.estimate:
        size = f"{counted(score.tags.words, 'word')} in {counted(score.sentences, 'sentence')}"
        gains = [
            _Gain(layer, merged.gold, merged.correct, {k: s.correct for k, s in alone.items()}, vote.correct)
            for layer, (merged, vote, _, alone) in score.layers.items()
        ]
    elif learned.on_answers:
        size = counted(sum(each.answers for each in learned.on_answers.values()), "answer")
        size += ", so of those tokens alone"
        gains = [_Gain(layer, *each) for layer, each in learned.on_answers.items()]
    else:
        return ["note: there is too little data for a held-out estimate"]
    rows, vain = [["Layer", "Merged", "Best tagger", "", "Plain vote", "Errors"]], []
    for layer, total, merged, taggers, vote in gains:
        number = max(taggers, key=taggers.__getitem__)
        name, best = learned.texts.names[number - 1], taggers[number]
        change = f"{100 * (best - merged) / (total - best):+.1f} %" if best not in (merged, total) else ""
        rows.append(
            [layer, percent(merged / total), percent(best / total), name, percent(vote / total), change]
        )
        if merged <= best:
            vain.append(f"In {layer}, merging gains nothing over {name} alone.")
    return [
        "",
        f"Held-out estimate: {size}",
        "",
        *table(rows, numbers=(1, 2, 4, 5)),
        *[""] * bool(vain),
        *vain,
    ]
