"""Run the lists of rules that a module holds as data, on a whole batch at once: choices, then corrections."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial

import numpy as np

from ..corpus.tokens import Batch
from ..features.arrays import MAX_CELLS, Coder, Positions
from ..features.registry import Describer
from ..ir import Correction
from ..program import Program, Stage
from .corrections import Corrector
from .first_match import FirstMatch


class Lists:
    """`fixed` holds tags that stay as they are, being a mark's own text."""

    def __init__(
        self,
        program: Program,
        describer: Describer,
        spell: Callable[[bytes], str],
        fixed: Collection[str],
        taggers: int,
    ) -> None:
        self._program, self._fixed, self._taggers = program, fixed, taggers
        features = [*program.features, *(rule.part for rule in program.corrections)]
        self._new_coder = partial(Coder, features, describer, spell)
        self._start()

    def _start(self) -> None:
        self._coder = coder = self._new_coder()
        stages = filter(None, (self._program.choose_tag, self._program.choose_lemma))
        self._sieves = {
            stage.function: FirstMatch([tests for _, tests in stage.listed], coder) for stage in stages
        }
        self._corrector = Corrector(self._program, coder, self._fixed)

    def choose(self, stage: Stage, batch: Batch, rows: Sequence[int]) -> list[int]:
        """What the stage's function would return in each of the rows."""
        self._coder.load(batch.columns, self._taggers)
        ask = self._coder.asker(Positions(np.array(rows, np.intp)))
        turns = self._sieves[stage.function](ask, np.zeros(len(rows), np.intp))
        numbers: list[int] = np.array([number for number, _ in stage.listed]).take(turns).tolist()
        return numbers

    def correct(
        self,
        batch: Batch,
        rows: Sequence[int] = (),
        winners: Sequence[int] = (),
        changes: Mapping[int, str] = {},
    ) -> list[Correction]:
        """Correct the first tagger's tags, but the winner's in each of the rows, or else the changed ones."""
        coder = self._coder
        coder.load(batch.columns, self._taggers)
        said = coder.said()
        tags, chosen = said[0], np.array(rows, np.intp)
        tags[chosen] = said[np.array(winners, np.intp) - 1, chosen]
        tags[np.fromiter(changes, np.intp)] = coder.tags.codes(changes.values())
        made = self._corrector(batch, tags)
        if len(coder) > MAX_CELLS:
            self._start()
        return made
