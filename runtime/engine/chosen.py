"""The merged tags and lemmas of a table, while rules are at work on them."""

from collections.abc import Iterable, Sequence

from ..cache import put
from ..corpus.tokens import TokenTable


class Column(list[str]):
    def __init__(self, values: list[str]) -> None:
        super().__init__(values)
        #: The row of every edit, in order, from which a back end brings its own copy up to date.
        self.edited: list[int] = []

    def put(self, rows: Sequence[int], values: Iterable[str]) -> None:
        put(self, rows, values)
        self.edited += rows

    def set(self, row: int, value: str) -> None:
        self[row] = value
        self.edited.append(row)


class Chosen:
    """They begin as the first tagger's. There are lemmas only where the table has them."""

    def __init__(self, table: TokenTable) -> None:
        self.tags, self.lemmas = Column(table.taggers[0].tags), Column(table.taggers[0].lemmas)

    def column(self, name: str) -> Column:
        return self.tags if name == "tag" else self.lemmas
