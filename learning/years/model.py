"""Naive Bayes over two classes, years and numerals."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from .features import Number, YearSettings


class Counts(NamedTuple):
    years: int = 0
    numerals: int = 0

    def plus(self, is_year: bool) -> "Counts":
        return Counts(self.years + is_year, self.numerals + (not is_year))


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
            table[values[name]] = table.get(values[name], Counts()).plus(is_year)

    def classify(self, number: Number, values: Mapping[str, str]) -> Answer:
        """A tie, even of two zeros, is a numeral, and so is a number that is no candidate."""
        if not number.is_candidate:
            return Answer(False, 1)
        if values["shape"] not in self.counts.get("shape", ()):
            # The end of a kind of range that training never met still has a shape of its own.
            values = {**values, "shape": number.shape}
        year, numeral = (self._log_score(values, side) for side in (0, 1))
        if math.isclose(year, numeral, abs_tol=1e-12):
            return Answer(False, 0.5)
        return Answer(year > numeral, 1 / (1 + math.exp(-abs(year - numeral))))

    def _log_score(self, values: Mapping[str, str], side: int) -> float:
        total, smoothing = self.totals[side], self.settings.smoothing
        score = math.log(total)
        for name, weight in self.settings.features.items():
            table = self.counts[name]
            # Smoothing an unseen value would count it as evidence for the smaller class.
            if values[name] in table:
                count = table[values[name]][side] + smoothing
                score += weight * math.log(count / (total + smoothing * len(table))) if count else -math.inf
            elif not smoothing:
                return -math.inf
        return score
