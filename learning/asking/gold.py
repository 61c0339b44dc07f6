"""Questions on the gold values that are most likely wrong. As in learning, the text is held in memory."""

from collections.abc import Collection
from functools import partial

import numpy as np

from ...review.asking.choose import Batch, Key, Shortlist
from ...review.inputs import Inputs
from ...review.sentences import Sentences
from ...runtime.answers.questions import Question
from ...runtime.merge.confidence import Probabilities
from ...runtime.program import Program
from ...runtime.tags.layers import by_layer, column_in
from ..gold_errors import GoldCheck, gold_probabilities
from ..settings import Progress
from ..training_set import training_set_of

#: How likely a slip is to give a value that no tagger gave, against one that a tagger did. Mistakes in gold
#: are mostly plausible ones, or were left over from a tagger.
_UNOFFERED = 0.05


def gold_questions(
    texts: Inputs,
    program: Program,
    n: int,
    *,
    skip: Collection[Key],
    seed: int,
    progress: Progress,
) -> list[Question]:
    batches = [sentences for (sentences,) in texts.decide(program, lemmas=True)]
    checks = gold_probabilities(training_set_of(batches, texts, program.table), seed, progress)
    doubted, before = Shortlist(n, 1), 0
    for sentences in batches:
        own = slice(before, before + len(sentences.table.words))
        before += len(sentences.table.rows)
        found = {
            layer: GoldCheck(each.probability[own], each.likeliest[own]) for layer, each in checks.items()
        }
        batch = Batch(sentences, texts, skip, seed)
        batch.offer_unlikely(doubted, _still_right(sentences, found), partial(_doubt, sentences, found))
    return doubted.questions


def _still_right(sentences: Sentences, checks: dict[str, GoldCheck]) -> Probabilities:
    """Bayes's rule: the models' odds against a gold value count for less where it is an unlikely slip."""
    gold, found = sentences.table.gold, Probabilities()
    assert gold
    for layer, check in checks.items():
        values, *said = (column_in(layer, each.tags, each.lemmas) for each in [gold, *sentences.table.votes])
        is_offered = [value in offered for value, *offered in zip(values, *said)]
        against = (1 - check.probability) * np.where(is_offered, 1, _UNOFFERED)
        right = check.probability / (check.probability + against)
        found[layer] = [probability if value else None for probability, value in zip(right.tolist(), values)]
    return found


def _doubt(sentences: Sentences, checks: dict[str, GoldCheck], row: int, layer: str) -> str:
    gold = sentences.table.gold
    assert gold
    value, likeliest = by_layer(gold.tags[row], gold.lemmas[row])[layer], checks[layer].likeliest[row]
    return f"gold {value}; the models " + ("are unsure" if likeliest in ("", value) else f"say {likeliest}")
