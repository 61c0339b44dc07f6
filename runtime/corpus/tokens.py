"""Give each stretch of tokens its neighbours, so that no decision depends on where a file was cut."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..features.registry import REACH
from .cursor import Columns

#: A text without sentence breaks is given one after this many tokens.
MAX_SENTENCE = 1_000


class Batch(NamedTuple):
    """Rows `start` to `stop`, with `REACH` or more rows on each side. Rows beyond the text hold None."""

    columns: Columns
    start: int
    stop: int
    #: How many tokens came before row `start`.
    before: int


def batches(table: Iterable[Columns], size: int = 1) -> Iterator[Batch]:
    """Gathers at least `size` rows at a time. With the column `start`, each batch holds whole sentences."""
    held: Columns = {}
    before = 0
    for more in table:
        columns = held = held or {name: [None] * REACH for name in more}
        for name, column in more.items():
            columns[name] += column
        if len(columns["word"]) < size:
            continue
        stop = max(len(columns["word"]) - REACH, REACH)
        if "start" in columns:
            stop = _last_sentence(columns["start"], stop)
        held = {name: column[stop - REACH :] for name, column in columns.items()}
        if stop > REACH:
            yield Batch(columns, REACH, stop, before)
            before += stop - REACH
    if held:
        stop = len(held["word"])
        for column in held.values():
            column += [None] * REACH
        if "start" in held:
            _last_sentence(held["start"], stop - 1)
        yield Batch(held, REACH, stop, before)


def _last_sentence(starts: list[bool], limit: int) -> int:
    """The last row up to `limit` at which a sentence starts. Breaks sentences that are too long."""
    row = REACH
    while True:
        try:
            row = starts.index(True, row + 1, min(row + MAX_SENTENCE, limit) + 1)
        except ValueError:
            if row + MAX_SENTENCE > limit:
                return row
            row += MAX_SENTENCE
            starts[row] = True
