"""Naive Bayes over two classes, years and numerals."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from .features import SILENT
from .settings import YearSettings


class Counts(NamedTuple):
    years: int = 0
    numerals: int = 0

    def plus(self, is_year: bool) -> "Counts":
        return Counts(self.years + is_year, self.numerals + (not is_year))


_NONE = Counts()


class Answer(NamedTuple):
    is_year: bool
    #: The probability of this answer, from 0.5 to 1.
    probability: float


class YearModel:
    def __init__(self, settings: YearSettings) -> None:
        self.settings = settings
        self.totals = Counts()
        #: By feature and value.
        self.counts: dict[str, dict[str, Counts]] = {name: {} for name in settings.features}

    def add(self, values: Mapping[str, str], is_year: bool) -> None:
        self.totals = self.totals.plus(is_year)
        for name, table in self.counts.items():
            table[values[name]] = table.get(values[name], _NONE).plus(is_year)

    def classify(self, values: Mapping[str, str] | None) -> Answer:
        """A tie, even of two zeros, is a numeral. So is a number that is no candidate, and has no values."""
        if values is None:
            return Answer(False, 1)
        year, numeral = (self._log_score(values, side) for side in (0, 1))
        if math.isclose(year, numeral, abs_tol=1e-12):
            return Answer(False, 0.5)
        return Answer(year > numeral, 1 / (1 + math.exp(-abs(year - numeral))))

    def _log_score(self, values: Mapping[str, str], side: int) -> float:
        smoothing, score = self.settings.smoothing, math.log(self.totals[side])
        for name, weight in self.settings.features.items():
            table, value = self.counts[name], values[name]
            # Smoothing an unseen value would count it as evidence for the smaller class.
            if value == SILENT or (smoothing and value not in table):
                continue
            if not (count := table.get(value, _NONE)[side] + smoothing):
                return -math.inf
            total = self.totals[side] - table.get(SILENT, _NONE)[side]
            score += weight * math.log(count / (total + smoothing * (len(table) - (SILENT in table))))
        return score
