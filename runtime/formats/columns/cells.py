"""From a cell's bytes to a field's value and back, with each result remembered for all files of its kind."""

import re
from functools import lru_cache
from sys import intern
from typing import NamedTuple
from unicodedata import normalize

from ...cache import Cache
from ..fields import Cell, Field
from ..tags import Found
from .dialect import Dialect

#: Inside quotes, a spreadsheet doubles a quote, and R puts a backslash before it.
_QUOTED = re.compile(r'"((?:""|\\"(?!\Z)|[^"])++)"')
#: What makes a spreadsheet quote a cell of a file with tabs.
_NEEDS_QUOTES = re.compile('[",;]')
ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&apos;"}
_CHARACTERS = {entity: character for character, entity in ENTITIES.items()}
ENTITY = re.compile("|".join(_CHARACTERS))


class Values(NamedTuple):
    """The part of a dialect that says how a cell is spelt."""

    separator: str
    is_csv: bool
    #: Whether every text is in quotes. Otherwise, quotes that no spreadsheet needs are part of the word.
    quoted: bool
    conll: bool
    escaped: str | None

    @staticmethod
    def of(dialect: Dialect) -> "Values":
        return Values(
            dialect.separator.decode(), dialect.is_csv, dialect.quoted, dialect.conll, dialect.escaped
        )

    def unquote(self, cell: str) -> str:
        if self.conll or not cell.startswith('"'):
            return cell
        if self.is_csv:
            return cell[1:-1].replace('""', '"')
        if self.quoted and cell == '""':
            return ""
        found = _QUOTED.fullmatch(cell)
        if found and (self.quoted or _NEEDS_QUOTES.search(found[1])):
            return re.sub(r'["\\]"', '"', found[1])
        return cell

    def text(self, cell: bytes) -> str:
        text = self.unquote(cell.decode().strip(" \r"))
        if self.escaped is not None and "&" in text:
            text = ENTITY.sub(lambda entity: _CHARACTERS[entity[0]], text)
        return normalize("NFC", text)

    def edited(self, cell: bytes, field: Field, value: str | None) -> bytes:
        old = self.text(cell)
        if value is None or field.get(old) == value:
            return cell
        filled = cell.rstrip(b" \r")
        before, after = filled[: len(filled) - len(filled.lstrip(b" "))], cell[len(filled) :]
        return (
            before + self._spelt(normalize("NFC", field.put(old, value)), is_none=not value).encode() + after
        )

    def _spelt(self, text: str, is_none: bool) -> str:
        # White space that would end the cell becomes a space, or a no-break space.
        text = re.sub("[\t\n\r]", " ", text)
        if self.conll:
            return " ".join(text.split()) or "_"
        if self.separator == " ":
            text = text.replace(" ", "\xa0") or "_"
        if self.escaped is not None:
            escaped = self.escaped + "&" * bool(ENTITY.search(text))
            text = text.translate({ord(character): ENTITIES[character] for character in escaped})
        if not text or (is_none and text == "NA"):
            return text
        is_misread = self.separator in text or '"' in text if self.is_csv else self.unquote(text) != text
        return '"' + text.replace('"', '""') + '"' if self.quoted or is_misread else text


def decode_lemmas(values: Values, field: Field, cells: list[bytes]) -> list[str]:
    """A text keeps bringing new lemmas, so plain ones are quicker to decode together than to remember."""
    if values.conll and type(field) is Cell and cells:
        text = b"\n".join(cells).decode()
        if " " not in text and "\r" not in text and field.keeps(lemmas := normalize("NFC", text).split("\n")):
            return lemmas
    return decoder(values, field).each(cells)


@lru_cache(maxsize=32)
def decoder(values: Values, field: Field) -> Cache[bytes, str]:
    return Cache(lambda cell: intern(field.get(values.text(cell))))


@lru_cache(maxsize=32)
def layer_decoder(
    values: Values, fields: tuple[Field | None, ...], places: tuple[int, ...]
) -> Cache[bytes | tuple[bytes, ...], Found]:
    """From the cells at the places, apart or with their tabs, to each field's value."""

    def decode(written: bytes | tuple[bytes, ...]) -> Found:
        if isinstance(written, bytes):
            written = tuple(written.split(b"\t", len(places) - 1))
        cells = dict(zip(places, written))
        return tuple(decoder(values, field)[cells[int(field.place)]] if field else None for field in fields)

    return Cache(decode)


@lru_cache(maxsize=32)
def editor(values: Values, field: Field) -> Cache[tuple[bytes, str | None], bytes]:
    """From a cell and a value to the new cell."""
    return Cache(lambda change: values.edited(change[0], field, change[1]))
