"""From a cell's bytes to a field's value and back, with each result remembered for all files of its kind."""

import re
from functools import lru_cache
from sys import intern
from typing import NamedTuple
from unicodedata import normalize

from ...cache import Cache
from ..fields import Field

#: Inside quotes, a spreadsheet doubles a quote, and R puts a backslash before it.
_QUOTED = re.compile(r'"((?:""|\\"(?!\Z)|[^"])++)"')
#: What makes a spreadsheet quote a cell.
_NEEDS_QUOTES = re.compile('[",;]')


class Values(NamedTuple):
    separator: str
    #: Whether every text is in quotes. Otherwise, quotes that no spreadsheet needs are part of the word.
    quoted: bool

    def unquote(self, cell: str) -> str:
        if self.quoted and cell == '""':
            return ""
        found = cell.startswith('"') and _QUOTED.fullmatch(cell)
        if found and (self.quoted or _NEEDS_QUOTES.search(found[1])):
            return re.sub(r'["\\]"', '"', found[1])
        return cell

    def text(self, cell: bytes) -> str:
        return normalize("NFC", self.unquote(cell.decode().strip(" \r")))

    def edited(self, cell: bytes, field: Field, value: str) -> bytes:
        old = self.text(cell)
        if field.get(old) == value:
            return cell
        # A column has no escapes. White space that would end it becomes a space, or a no-break space.
        new = re.sub("[\t\n\r]", " ", field.put(old, value))
        if self.separator == " ":
            new = new.replace(" ", "\xa0") or "_"
        if new and (self.quoted or self.unquote(new) != new):
            new = '"' + new.replace('"', '""') + '"'
        return new.encode() + cell[len(cell.rstrip(b" \r")) :]


@lru_cache(maxsize=32)
def decoder(values: Values, field: Field) -> Cache[bytes, str]:
    return Cache(lambda cell: intern(field.get(values.text(cell))))


@lru_cache(maxsize=32)
def editor(values: Values, field: Field) -> Cache[tuple[bytes, str], bytes]:
    """From a cell and a value to the new cell."""
    return Cache(lambda change: values.edited(change[0], field, change[1]))
