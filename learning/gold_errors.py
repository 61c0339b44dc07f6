"""How likely each gold value is to be right, by models that did not see its sentence."""

from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from .confidence.from_gold import Outcomes, fit_odds, shown_as
from .parts import Level
from .settings import Progress, Settings, TooLittleData, quiet
from .training_set import TrainingSet
from .validation import FOLDS, MAX_WORDS, Recipe, learn_parts, run_trial


class GoldCheck(NamedTuple):
    """One layer, in rows parallel to the sample's."""

    #: That the gold value is right. It is 1 where there is none.
    probability: NDArray[np.float64]
    #: The value that the models prefer.
    likeliest: list[str]


def gold_probabilities(
    sample: TrainingSet, seed: int = 0, progress: Progress = quiet
) -> dict[str, GoldCheck]:
    """Each fold is merged by weighted rules, and given confidences, that were learned from the others.

    A gold value that differs from the merged one has at most the probability that the merged one is wrong.
    """
    folds = [fold for fold in sample.folds(FOLDS, by_gold=True) if fold]
    if len(folds) < 2 or not sample.layers:
        raise TooLittleData(f"{sample.name}: checking the gold needs two sentences or more that have some")
    settings, trials = Settings("best", seed=seed), []
    for index, fold in enumerate(folds):
        progress(f"fold {index + 1} of {len(folds)}")
        training = sample.select(chain(*folds[:index], *folds[index + 1 :])).thinned(MAX_WORDS)
        recipe = Recipe(bool(training.tag_layers), {"Lemma": Level.FIRM})
        statements = learn_parts(training, settings, recipe).statements(recipe.plan)
        trials.append(run_trial(sample.select(fold), settings, statements))
    outcomes, checks = Outcomes(trials), {}
    for layer in outcomes.sample.layers:
        rows, right, matrix, _ = outcomes.design(layer)
        probability = np.ones(len(sample.gold))
        for index in range(len(folds)):
            own = outcomes.folds[rows] == index
            intercept, weights = fit_odds(matrix[~own], right[~own])
            probability[rows[own]] = expit(np.where(right[own], 1, -1) * (intercept + matrix[own] @ weights))
        merged = outcomes.sample.merged(layer, outcomes.chosen).tolist()
        checks[shown_as(layer)] = GoldCheck(probability, list(map(outcomes.sample.named, merged)))
    return checks
