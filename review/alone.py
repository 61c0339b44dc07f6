"""Each tagger beside the gold, on its own tokens. A merge has only the first input's, so they limit it."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ..compiler.load import first_tagger
from ..runtime.program import Program
from .inputs import Inputs
from .layer_scores import LayerScore, LayerScorer, Share
from .sentences import Sentences
from .wording import percent


class Alone(NamedTuple):
    #: How well its tokens fit the gold's.
    tokens: Share
    #: As UD's official scorer gives them.
    layers: dict[str, Share]


def score_alone(texts: Inputs, scored: LayerScorer | None = None) -> dict[int, Alone]:
    """Read the files of the last reading again, if their tokens differed and they can be read twice.

    Where another tagger's tokens fit the gold better than the first's, a note on the texts says so.
    `scored` has that reading's counts, which may spare the first tagger another.
    """
    if not texts.summary.gap_count or not texts.can_be_read_alone:
        return {}
    program = first_tagger()
    if scored and scored.as_udeval and not texts.answers:
        scores = {1: Alone(Share(scored.paired, scored.tokens, texts.gold_tokens), {})}
    else:
        scores = {1: _score(texts.alone(1), program)}
    scores |= {tagger: _score(texts.alone(tagger), program) for tagger in range(2, len(texts.inputs) + 1)}
    fit = {tagger: alone.tokens.score for tagger, alone in scores.items()}
    best = max(fit, key=fit.__getitem__)
    if best != 1:
        texts.summary.notes.append(
            f"the tokens of {texts.inputs[best - 1]} fit the gold better than those of {texts.inputs[0]} "
            f"({percent(fit[best])} against {percent(fit[1])}); a merge keeps the first input's tokens, "
            "so give that one first"
        )
    return scores


def put_own_tokens(layers: Mapping[str, LayerScore], alone: Mapping[int, Alone]) -> None:
    """Give each tagger the scores that it has on its own tokens."""
    for tagger, own in alone.items():
        for layer, share in own.layers.items():
            if layer in layers and tagger in layers[layer].taggers:
                layers[layer].taggers[tagger] = share


def _score(texts: Inputs, program: Program) -> Alone:
    scorer = LayerScorer()
    for each in texts.gather(_count, program, lemmas=True):
        scorer.update(each)
    layers = {layer: score.merged for layer, score in scorer.result(texts.gold_tokens).items()}
    return Alone(Share(scorer.paired, scorer.tokens, texts.gold_tokens), layers)


def _count(batches: Iterator[Sentences]) -> Iterator[LayerScorer]:
    scorer = LayerScorer(as_udeval=True)
    for sentences in batches:
        scorer.add(sentences.table, sentences.decided.chosen)
    scorer.count_waiting()
    yield scorer
