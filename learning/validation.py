"""Cross-validation within the training text, which says what pays, and how well the result will do."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..grammar.nodes import Statement
from ..runtime.engine.decide import Decided, Engine
from .defaults import learn_trust
from .parts import Level, PartLearner, Parts, Plan
from .settings import Progress, Settings, quiet
from .training_set import SILENT, TrainingSet
from .weighted.learn import learn_weights

FOLDS = 5
#: Folds are held out, from the last one back, until they have so many words.
ENOUGH_WORDS = 15_000
#: A longer text is represented by so many words, from all over it.
MAX_WORDS = 200_000
#: By how many standard deviations the fixes of tentative rules must outnumber their breaks.
_DEVIATIONS = 1.5
#: With so many errors to learn from, tentative rules are expected to pay, and need only gain.
_MANY_ERRORS = 5_000

Mask = NDArray[np.bool_]


class Recipe(NamedTuple):
    """Which parts to learn."""

    weighted: bool
    plan: Plan
    #: Whether the plan is yet to be cut back to what pays.
    on_trial: bool = False


class Trial(NamedTuple):
    """A fold, as decided by rules that were learned without it."""

    held_out: TrainingSet
    engine: Engine
    decided: Decided


def learn_parts(sample: TrainingSet, settings: Settings, recipe: Recipe, progress: Progress = quiet) -> Parts:
    trust = learn_trust(sample)
    learner = PartLearner(sample, settings, trust, progress, in_stages=recipe.on_trial)
    if recipe.weighted:
        learner.parts.weights = learn_weights(sample, trust, learner.decide().chosen, settings.seed, progress)
    return learner.learn(recipe.plan)


def run_trial(held_out: TrainingSet, settings: Settings, statements: Sequence[Statement]) -> Trial:
    engine = held_out.engine([*settings.kept.top, *statements], settings.kept.file)
    return Trial(held_out, engine, engine.decide(held_out.table))


def splits(sample: TrainingSet) -> Iterator[tuple[TrainingSet, TrainingSet]]:
    """Pairs of a training part and a held-out fold, of which each has some gold."""
    sample = sample.thinned(MAX_WORDS)
    folds, tested = sample.folds(FOLDS, by_gold=True), 0
    for index in reversed(range(FOLDS)):
        rest = [sentence for other, fold in enumerate(folds) if other != index for sentence in fold]
        if rest and folds[index] and tested < ENOUGH_WORDS:
            training, held_out = sample.select(rest), sample.select(folds[index])
            if training.layers and held_out.layers:
                tested += len(held_out.words)
                yield training, held_out


def validate(
    sample: TrainingSet, settings: Settings, progress: Progress = quiet
) -> tuple[Recipe, list[Trial]]:
    """What pays on held-out text, and how that text fares under it. With none to hold out, nothing pays."""
    weighted = settings.model == "best" and bool(sample.tag_layers)
    everything = Recipe(
        weighted, dict.fromkeys(sample.layers, Level.FIRM if weighted else Level.TENTATIVE), True
    )
    learned: list[tuple[TrainingSet, Parts]] = []
    for training, held_out in splits(sample):
        progress(f"holding out {len(held_out.words):,} words, and learning from {len(training.words):,}")
        learned.append((held_out, learn_parts(training, settings, everything)))

    def trials(plan: Plan, weights: bool = weighted) -> list[Trial]:
        return [
            run_trial(held_out, settings, (parts if weights else replace(parts, weights=[])).statements(plan))
            for held_out, parts in learned
        ]

    plan = dict.fromkeys(sample.layers, Level.NONE)
    best = trials(plan)
    if weighted and not _pays(trials(plan, weights=False), best, sample.tag_layers):
        progress("weighted rules gain nothing on the held-out words, so readable ones are tried")
        return validate(sample, settings._replace(model="rules"), progress)
    errors = {layer: error_rate(best, [layer]) * len(sample.words) for layer in sample.layers}
    for level in [Level.FIRM] if weighted else [Level.FIRM, Level.TENTATIVE]:
        in_doubt = [layer for layer in sample.layers if level > Level.FIRM and errors[layer] < _MANY_ERRORS]
        bolder = trials(dict.fromkeys(sample.layers, level))
        paying = [
            layer
            for layer in sample.layers
            if _pays(best, bolder, [layer], _DEVIATIONS * (layer in in_doubt))
        ]
        plan |= dict.fromkeys(paying, level)
        if paying:
            best = bolder if paying == sample.layers else trials(plan)
    return Recipe(weighted, plan), best


def _pays(
    before: Sequence[Trial], after: Sequence[Trial], layers: Sequence[str], deviations: float = 0
) -> bool:
    """Whether the fixes outnumber the breaks by some standard deviations, and no layer clearly loses."""
    fixed, broken = np.zeros((2, len(layers)))
    for old, new in zip(before, after):
        for index, layer in enumerate(layers):
            was_right, is_right = _right(old, layer), _right(new, layer)
            fixed[index] += (is_right & ~was_right).sum()
            broken[index] += (was_right & ~is_right).sum()
    some_layer_loses = (broken - fixed > np.sqrt(fixed + broken)).any()
    return not some_layer_loses and (fixed - broken).sum() > deviations * sqrt((fixed + broken).sum())


def error_rate(trials: Sequence[Trial], layers: Sequence[str]) -> float:
    """Over all the held-out values of some layers. It is 1 where there are none."""
    known = sum(np.count_nonzero(trial.held_out.gold_values(layer)) for trial in trials for layer in layers)
    return float(1 - sum(_right(trial, layer).sum() for trial in trials for layer in layers) / max(known, 1))


def _right(trial: Trial, layer: str) -> Mask:
    gold = trial.held_out.gold_values(layer)
    right: Mask = (trial.held_out.merged(layer, trial.decided.chosen) == gold) & (gold != SILENT)
    return right
