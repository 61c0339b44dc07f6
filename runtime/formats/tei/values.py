"""From an attribute's quoted bytes to a field's value and back, with each result remembered."""

from sys import intern
from unicodedata import normalize

from ...cache import Cache
from ..fields import Field
from .entities import Entities, quote


class Values:
    def __init__(self, entities: Entities) -> None:
        def text(quoted: bytes) -> str:
            return normalize("NFC", entities.value(quoted))

        def edited(quoted: bytes, field: Field, value: str) -> bytes:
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
        #: From the quoted bytes, empty where the attribute is missing, and a value, to new bytes.
        self.editors: Cache[Field, Cache[tuple[bytes, str], bytes]] = Cache(
            lambda field: Cache(lambda change: edited(change[0], field, change[1]))
        )


#: Values mean the same in all files without a DOCTYPE, so a folder's files need not each decode them afresh.
WITHOUT_DOCTYPE = Values(Entities({}, "an input"))
