"""Add columns at the end of a column file's lines, keeping their other bytes."""

import re
from collections.abc import Sequence

from ...errors import InputError
from ..fields import Field
from ..reader import Reader
from . import patterns
from .describe import Description
from .dialect import Dialect
from .reader import ColumnReader


class NewColumn:
    """A last column for values of any kind, which a reader of the wider file quotes and checks."""

    def __init__(self, reader: Reader, name: str, after: int) -> None:
        """It comes `after` so many other new ones."""
        table = widenable(reader, name)
        table = table if table.width > 1 else table._replace(separator=b"\t")
        self._table = table = table._replace(width=table.width + after)
        wider = Description(table._replace(width=table.width + 1), {1: {}}, {}, [])
        self._wider = ColumnReader(reader.stream, reader.options, wider, 1)

    def opening(self, gap: bytes, names: Sequence[str]) -> bytes:
        return with_headings(self._table, gap, names)

    def added(self, lines: Sequence[bytes], values: Sequence[str]) -> list[bytes]:
        blank = [widened(self._table, line, ["_"]) for line in lines]
        return self._wider.write(blank, {Field(self._table.width): values})


def widenable(reader: Reader, name: str) -> Dialect:
    """The dialect of a file to which a column can be added."""
    if not isinstance(reader, ColumnReader) or reader.dialect.conll or reader.dialect.ragged:
        raise InputError(
            f"{reader.name}: its format has no place for a {name} column; use CoNLL-U or columns"
        )
    return reader.dialect


def widened(table: Dialect, line: bytes, cells: Sequence[str]) -> bytes:
    """The line with more cells after its last, which may be an empty one."""
    separator = table.separator
    filled = line.rstrip(b" \t\r\n" + separator)
    width = len(re.findall(rb"(?:\A|%b)%b" % (patterns.separator(table), patterns.cell(table)), filled))
    empty = max(table.width - width, 0)
    if separator == b" " or table.padded:
        cells, empty = ["_"] * empty + list(cells), 0
    added = separator.join([b"", *map(str.encode, cells)])
    return filled + separator * empty + added + line[len(filled) :].replace(separator, b"", empty)


def with_headings(table: Dialect, gap: bytes, names: Sequence[str]) -> bytes:
    """The text before the first token, with names for the new columns if it has a header row."""
    if not table.has_header:
        return gap
    above, newline, header = table.opening[:-1].rpartition(table.newline)
    return above + newline + widened(table, header + table.newline, names) + gap.removeprefix(table.opening)
