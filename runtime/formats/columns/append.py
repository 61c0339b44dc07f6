"""Add columns at the end of a column file's lines, keeping their other bytes."""

from collections.abc import Sequence

from ..fields import Field
from .reader import ColumnReader, Dialect


class NewColumn:
    """A last column for values of any kind, which a reader of the wider file quotes and checks."""

    def __init__(self, reader: ColumnReader, name: str) -> None:
        table = reader.dialect
        self._table = table = table if table.width > 1 else table._replace(separator=b"\t")
        self._name = name
        self._wider = ColumnReader(reader.stream, table._replace(width=table.width + 1), {})

    def opening(self, gap: bytes) -> bytes:
        return with_headings(self._table, gap, [self._name])

    def added(self, lines: Sequence[bytes], values: Sequence[str]) -> list[bytes]:
        blank = [widened(self._table, line, ["_"]) for line in lines]
        return self._wider.write(blank, {Field(self._table.width): values})


def widened(table: Dialect, line: bytes, cells: Sequence[str]) -> bytes:
    """The line with more cells after its last, which may be an empty one."""
    filled = line.rstrip(b" \t\r\n")
    empty = max(table.width - 1 - filled.count(b"\t"), 0) if table.separator == b"\t" else 0
    added = table.separator.join([b"", *map(str.encode, cells)])
    return filled + b"\t" * empty + added + line[len(filled) :].replace(b"\t", b"", empty)


def with_headings(table: Dialect, gap: bytes, names: Sequence[str]) -> bytes:
    """The text before the first token, with names for the new columns if it has a header row."""
    if not table.has_header:
        return gap
    above, newline, header = table.opening[:-1].rpartition(table.newline)
    return above + newline + widened(table, header + table.newline, names) + gap.removeprefix(table.opening)
