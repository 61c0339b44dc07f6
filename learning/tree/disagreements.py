"""The disagreements that rules must settle, and the tests that tell them apart."""

from collections.abc import Collection, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array

from ...grammar.nodes import Condition
from ...runtime.features.arrays import Codes
from ..feature_table import FeatureTable, Question
from ..training_set import TrainingSet

Mask = NDArray[np.bool_]
Values = NDArray[np.float64]

#: A test must hold in this many cases, or in a twentieth of them where they are few.
MIN_SUPPORT = 8
#: A test that holds in more of the cases says little, and slows every search.
_MAX_SHARE = 0.75


class Cases(NamedTuple):
    rows: Codes
    #: For each case, whether each tagger is right. Some tagger is, and some is not.
    right: Mask


class Tests(NamedTuple):
    conditions: list[Condition]
    #: A sparse matrix with a row for each case, and a column for each condition: 1 where it holds.
    holds: Any


def find_cases(sample: TrainingSet, settled: Collection[int] = ()) -> Cases:
    """The words, but for the settled rows, in which it matters whose tag is taken."""
    rows = np.array([row for row in sample.words if row not in settled], np.intp)
    gold, *answers = (
        np.array(sample.table.column("tag", k), object)[rows] for k in range(sample.taggers + 1)
    )
    right = np.column_stack([answer == gold for answer in answers])
    matters = right.any(axis=1) & ~right.all(axis=1)
    return Cases(rows[matters], right[matters])


def find_tests(sample: TrainingSet, questions: Sequence[Question], rows: Codes) -> Tests:
    """A test for each answer that is neither rare nor usual. Of tests that hold alike, the first."""
    table = FeatureTable(sample, questions)
    least = max(2, min(MIN_SUPPORT, len(rows) // 20))
    found: dict[bytes, tuple[Condition, Any]] = {}
    for question, answers in zip(questions, table.answers(questions, rows)):
        counts = np.bincount(answers)
        for answer in np.flatnonzero((counts >= least) & (counts <= _MAX_SHARE * len(rows))).tolist():
            if not table.can_say(question, answer):
                continue
            cases = np.flatnonzero(answers == answer).astype(np.int32)
            found.setdefault(cases.tobytes(), (table.condition(question, answer), cases))
    columns = [cases for _, cases in found.values()]
    ends = np.cumsum([0, *map(len, columns)], dtype=np.int32)
    entries = np.ones(ends[-1], np.float32), np.concatenate([np.empty(0, np.int32), *columns]), ends
    return Tests([test for test, _ in found.values()], csc_array(entries, (len(rows), len(columns))))


def measured(right: Mask) -> tuple[Decimal | None, int | None]:
    """A rule's confidence and support, from whether it was right in each case that it decided."""
    return (Decimal(f"{100 * right.mean():.1f}"), len(right)) if len(right) else (None, None)
