"""Where each format keeps values that are added to its tokens: attributes, keys in MISC, or new columns."""

from collections.abc import Sequence

from ..cache import picker, put
from .columns.append import widenable, widened, with_headings
from .columns.dialect import Dialect
from .fields import Field, Keyed
from .reader import CONLLU, XML, Reader


class AddedFields:
    """Some named values. They must need no quotes in a column, as numbers and plain words do not."""

    def __init__(self, reader: Reader, names: Sequence[str]) -> None:
        self._reader, self._names = reader, names
        #: The layout of a file to which columns are added. Other formats have `fields` to write to.
        self.table: Dialect | None = None
        self.fields: Sequence[Field] = [Field(name) for name in names]
        if reader.format == CONLLU and "misc" in reader.named:
            self.fields = [Keyed(reader.named["misc"].place, name) for name in names]
        elif reader.format != XML:
            self.table = widenable(reader, names[0])

    def taken_headings(self) -> list[str]:
        """The names that a column file's header row has already."""
        has_header = self.table and self.table.has_header
        return [name for name in self._names if has_header and name.lower() in self._reader.named]

    def opening(self, gap: bytes) -> bytes:
        """The text before the file's first token, with any new headings."""
        return with_headings(self.table, gap, self._names) if self.table else gap

    def written(
        self, tokens: Sequence[bytes], rows: list[int], values: Sequence[Sequence[str]]
    ) -> list[bytes]:
        """The tokens, of which some rows have a value for each name. "" is no value."""
        if self.table:
            cells = {row: [value or "_" for value in own] for row, own in zip(rows, values)}
            blank = ["_"] * len(self._names)
            return [widened(self.table, line, cells.get(row, blank)) for row, line in enumerate(tokens)]
        written = list(tokens)
        if rows:
            changes = dict(zip(self.fields, zip(*values)))
            put(written, rows, self._reader.write(picker(rows)(tokens), changes))
        return written
