"""The merged tags of a table, while rules are at work on them."""

from collections.abc import Iterable, Sequence

from ..cache import put
from ..corpus.tokens import TokenTable


class Chosen:
    """They begin as the first tagger's."""

    def __init__(self, table: TokenTable) -> None:
        self.tags = table.taggers[0].tags.copy()
        #: The row of every edit, in order, from which a back end brings its own copy up to date.
        self.edited: list[int] = []

    def put(self, rows: Sequence[int], tags: Iterable[str]) -> None:
        put(self.tags, rows, tags)
        self.edited += rows
