"""Viterbi's search in log space, for many sentences at once: each step adds a word to all that have one."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...runtime.features.arrays import Codes

Scores = NDArray[np.float64]
#: The number of the tag before a sentence and after it.
EDGE = 0


class Choices(NamedTuple):
    """Token n may have the tags from `first[n]` on, of which there are `counts[n]`."""

    first: Codes
    counts: Codes
    tags: Codes
    emissions: Scores


def best_tags(
    lengths: Codes, choices: Choices, transition: Callable[[Codes, Codes, Codes], Scores], width: float
) -> Codes:
    """A tag for each token of the sentences, whose last tokens must allow only one tag.

    `transition` scores tags, given the two before each. Paths more than `width` behind the best are dropped.
    """
    size, starts = choices.tags.max() + 1, lengths.cumsum() - lengths
    # The paths: each one's sentence, last two tags and score.
    sentence = np.arange(len(lengths))
    far = near = np.full_like(sentence, EDGE)
    score = np.zeros(len(lengths))
    steps = []
    for position in range(lengths.max()):
        going = np.flatnonzero(lengths[sentence] > position)
        token = starts[sentence[going]] + position
        counts = choices.counts[token]
        path = going.repeat(counts)
        choice = np.arange(len(path)) + (choices.first[token] - counts.cumsum() + counts).repeat(counts)
        tag, sentence = choices.tags[choice], sentence[path]
        score = score[path] + choices.emissions[choice] + transition(far[path], near[path], tag)
        best = np.full(len(lengths), -np.inf)
        np.maximum.at(best, sentence, score)
        kept = np.flatnonzero(score >= best[sentence] - width)
        # Of the paths that end in the same two tags, or that end their sentence, only the best can win.
        ends = lengths[sentence[kept]] == position + 1
        state = (sentence[kept] * size + np.where(ends, EDGE, near[path[kept]])) * size + tag[kept]
        order = np.lexsort((-score[kept], state))
        kept = kept[order[np.diff(state[order], prepend=-1) > 0]]
        path, sentence, score = path[kept], sentence[kept], score[kept]
        far, near = near[path], tag[kept]
        steps.append((sentence, near, path))
    return _trace_back(steps, starts, lengths)


def _trace_back(steps: list[tuple[Codes, Codes, Codes]], starts: Codes, lengths: Codes) -> Codes:
    """Each step holds its paths' sentences, their last tags, and their places in the step before."""
    tags, winners = np.zeros(lengths.sum(), np.intp), np.zeros(0, np.intp)
    for position, (sentence, tag, earlier) in reversed(list(enumerate(steps))):
        winners = np.append(winners, np.flatnonzero(lengths[sentence] == position + 1))
        tags[starts[sentence[winners]] + position] = tag[winners]
        winners = earlier[winners]
    return tags
