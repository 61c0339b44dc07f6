"""Learn with no gold corpus: context from where the taggers agree, and whom to trust from a few answers."""

from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..grammar.nodes import Statement
from ..runtime.engine.chosen import Chosen
from .defaults import Trust, as_trust, ballots, learn_trust
from .parts import Level, PartLearner, Parts
from .settings import Progress, Settings
from .training_set import SILENT, TrainingSet
from .validation import FOLDS, MAX_WORDS
from .vote import Ballots, Weights, fit_votes, winners
from .weighted.agreement import ContextModel
from .weighted.learn import weighing

#: By how many standard deviations context must gain on the held-out answers.
_DEVIATIONS = 1.5
#: Among fewer answers in a layer, some choice fits by chance.
_FOR_CHOICES = 40


class HeldOutAnswers(NamedTuple):
    """Of a layer's answers, how many were matched by a merge that had not seen them, and by the baselines."""

    answers: int
    merged: int
    #: By the taggers' numbers.
    taggers: dict[int, int]
    vote: int


def learn_from_answers(
    sample: TrainingSet, settings: Settings, progress: Progress
) -> tuple[list[Statement], dict[str, HeldOutAnswers]]:
    """What goes below the kept rules, and how the method does on the answers."""
    trust = learn_trust(sample)
    learner = PartLearner(sample, settings, trust, progress)
    right = _held_out(ballots(sample))
    if sample.tag_layers and sample.taggers > 1:
        progress("learning context from where the taggers agree")
        context = ContextModel(sample, trust, learner.decide().chosen, settings.seed)
        informed = ballots(sample, {layer: context.evidence(layer) for layer in sample.tag_layers})
        right_with_context, (weights, scale) = _held_out(informed), fit_votes(informed)
        before, after = np.concatenate(right), np.concatenate(right_with_context)
        if scale > 0 and after.sum() - before.sum() > _DEVIATIONS * sqrt((after != before).sum()):
            right = right_with_context
            learner.parts.weights = weighing(context.rules(scale, as_trust(sample, weights)))
        else:
            progress("context gains nothing on the answers, so it is left out")
    plan = dict.fromkeys(sample.layers, Level.TENTATIVE)
    answered = [each for each in sample.layers if np.count_nonzero(sample.gold_values(each)) >= _FOR_CHOICES]
    if learner.parts.weights and settings.model != "best":
        learner.parts = _imitation(sample, settings, trust, learner.decide().chosen, progress)
    elif not learner.parts.weights:
        learner.learn_choices([layer for layer in answered if layer != "Lemma"])
    learner.learn_choices([layer for layer in answered if layer == "Lemma"])
    return learner.parts.statements(plan), _scores(sample, right)


def _imitation(
    sample: TrainingSet, settings: Settings, trust: Trust, chosen: Chosen, progress: Progress
) -> Parts:
    """Readable rules for the tags, learned from those that the weights chose as if they were gold."""
    progress("learning readable rules that do as the context does")
    taught = sample.with_gold(chosen).thinned(MAX_WORDS)
    learner = PartLearner(taught, settings, trust, progress)
    return learner.learn(dict.fromkeys(sample.tag_layers, Level.TENTATIVE)).without_shares()


def _held_out(layers: list[Ballots]) -> list[NDArray[np.bool_]]:
    """For each layer, whether each answer is matched by a vote that was fitted without it."""
    right = [np.zeros(len(layer.gold), bool) for layer in layers]
    for fold in range(FOLDS):
        tested = [np.arange(len(layer.gold)) % FOLDS == fold for layer in layers]
        weights, scale = fit_votes([layer.only(~own) for layer, own in zip(layers, tested)])
        for layer, own, row, found in zip(layers, tested, weights, right):
            found[own] = (winners(layer, row, scale) == layer.gold)[own]
    return right


def _scores(sample: TrainingSet, right: list[NDArray[np.bool_]]) -> dict[str, HeldOutAnswers]:
    scores = {}
    for name, layer, found in zip(sample.layers, ballots(sample), right):
        said = np.where(layer.said == SILENT, layer.said[:, :1], layer.said)
        taggers = {k: int((said[:, k - 1] == layer.gold).sum()) for k in sample.voters(name)}
        equal: Weights = np.ones(sample.taggers)
        scores[name] = HeldOutAnswers(
            len(found), int(found.sum()), taggers, int((winners(layer, equal) == layer.gold).sum())
        )
    return {name: score for name, score in scores.items() if score.answers}
