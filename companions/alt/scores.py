"""Score the readings of an `<ALT>` block, and choose the one most favourable to the evaluated system."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from .alignments import Alignment

#: Scores that differ by less than this are tied.
TIE = 1e-9


class Scores(NamedTuple):
    precision: float
    recall: float
    f_measure: float
    combined_error: float
    alignments: int


def score_reading(alignments: Sequence[Alignment]) -> Scores:
    """Each count starts from one imaginary correct alignment, which keeps F above zero."""
    verdicts = [verdict for line in alignments for verdict in line.verdicts]
    found = [line for line in alignments if line.system]
    credit = 1 + sum(verdict.credit for verdict in verdicts)
    gold = 1 + sum(line.verdicts[0].kind != "spurious" for line in alignments)
    system = 1 + sum(len(line.system) for line in found) - sum(_repeats(*pair) for pair in pairwise(found))
    error = sum(verdict.error for verdict in verdicts) / (1 + len(verdicts))
    return Scores(credit / system, credit / gold, 2 * credit / (system + gold), error, len(alignments))


def _repeats(earlier: Alignment, later: Alignment) -> bool:
    """Whether one system entity spans the gold entities of both lines."""
    entity = later.system[0]
    if entity != earlier.system[-1] or {earlier.verdicts[-1].kind, later.verdicts[0].kind} != {"partial"}:
        return False
    # Each search goes on from where the one before it stopped.
    rest = iter(entity.tokens)
    return all(token in rest for token in earlier.gold.tokens[-1:] + later.gold.tokens[:1])


def best_reading(readings: Sequence[Scores]) -> int:
    """The index of the highest F, then the lowest error, then the most alignments, then the last."""
    merits = [(each.f_measure, -each.combined_error, each.alignments) for each in readings]
    tied = list(range(len(readings)))
    for merit in zip(*merits):
        best = max(merit[index] for index in tied)
        tied = [index for index in tied if best - merit[index] < TIE]
    return tied[-1]
