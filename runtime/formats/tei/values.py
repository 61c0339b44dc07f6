"""From an attribute's quoted bytes to a field's value and back, with each result remembered."""

from sys import intern
from unicodedata import normalize

from ...cache import Cache
from ..fields import Cell, Field
from ..tags import Found
from .entities import Entities, quote
from .patterns import attributes_in


class Values:
    def __init__(self, entities: Entities) -> None:
        def text(quoted: bytes) -> str:
            return normalize("NFC", entities.value(quoted))

        def edited(quoted: bytes, field: Field, value: str | None) -> bytes:
            if value is None:
                return quoted
            # Another field may just have added the attribute.
            name = f" {field.place}=".encode()
            value_only = quoted.removeprefix(name)
            old = text(value_only)
            if field.get(old) == value:
                return quoted
            new = quote(field.put(old, value), chr(value_only[0]) if quoted else '"')
            return new if quoted and quoted == value_only else name + new

        self.decoders: Cache[Field, Cache[bytes, str]] = Cache(
            lambda field: Cache(lambda quoted: intern(field.get(text(quoted))))
        )
        decoders = self.decoders

        def found(written: bytes, fields: tuple[Field | None, ...]) -> Found:
            quoted = attributes_in(written)
            return tuple(
                decoders[field][quoted.get(str(field.place), b"")] if field else None for field in fields
            )

        #: For some fields, from a run of attributes to their values.
        self.layer_decoders: Cache[tuple[Field | None, ...], Cache[bytes, Found]] = Cache(
            lambda fields: Cache(lambda written: found(written, fields))
        )
        #: From the quoted bytes, empty where the attribute is missing, and a value, to new bytes.
        self.editors: Cache[Field, Cache[tuple[bytes, str | None], bytes]] = Cache(
            lambda field: Cache(lambda change: edited(change[0], field, change[1]))
        )


def plain_lemmas(field: Field, quoted: list[bytes]) -> list[str]:
    """A text keeps bringing new lemmas, so they are decoded together. Nothing where some are not plain."""
    text = b"<".join([b"", *quoted]).decode()
    if type(field) is not Cell or not text.isprintable() or any(map(text.__contains__, ("&", " ", "<'"))):
        return []
    lemmas = normalize("NFC", text.replace('"', "").replace("<", "\n")).split("\n")[1:]
    return lemmas if field.keeps(list(filter(None, lemmas))) else []


#: Values mean the same in all files without a DOCTYPE, so a folder's files need not each decode them afresh.
WITHOUT_DOCTYPE = Values(Entities({}, "an input"))
