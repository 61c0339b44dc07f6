"""The probability that each merged value is right, by a rule file's `CONFIDENCE` lines."""

from collections.abc import Mapping

import numpy as np

from ..corpus.tokens import TokenTable
from ..features.arrays import Positions
from ..program import Program
from .chosen import Chosen
from .lattice import Scores
from .scorer import Scorer
from .tables import Tables
from .weights import widened_table


class Confidence:
    def __init__(self, program: Program, tables: Tables) -> None:
        self._program, self._tables = program, tables
        self._made_for: object = None
        self._scorers: dict[str, Scorer] = {}

    def __call__(self, table: TokenTable, chosen: Chosen, leads: Mapping[str, Scores]) -> dict[str, Scores]:
        """For each layer, a probability for each row. `leads` has what `Margin` stands for, by layer."""
        arrays = self._tables.seeing(table, chosen, lemmas=bool(chosen.lemmas))
        several = self._tables.several(table, chosen)
        if self._made_for != (arrays.coder, several):
            self._made_for = arrays.coder, several
            for layer, (_, tables) in self._program.confidence.items():
                arrays.coder.add(question for each in tables for question in each.questions)
                self._scorers[layer] = Scorer([widened_table(each, several) for each in tables], arrays.coder)
        rows, found = np.arange(table.start, table.stop), {}
        for layer, (per_margin, _) in self._program.confidence.items():
            odds = np.zeros(len(table.words))
            odds[rows] = self._scorers[layer](arrays, Positions(rows))
            if layer in leads:
                odds += per_margin * leads[layer]
            found[layer] = np.exp(-np.logaddexp(0, -odds))
        return found
