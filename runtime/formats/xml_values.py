"""From an attribute's quoted bytes to a field's value and back, with each result remembered."""

from ..cache import Cache
from .fields import Field
from .xml_text import Entities, quote


class Values:
    def __init__(self, entities: Entities) -> None:
        self._entities = entities
        self._decoders: dict[tuple[type, str], Cache[bytes, str]] = {}
        self._editors: dict[tuple[type, str], Cache[tuple[bytes, str], bytes]] = {}

    def decoder(self, field: Field) -> Cache[bytes, str]:
        key, value = (type(field), field.label), self._entities.value
        if key not in self._decoders:
            self._decoders[key] = Cache(lambda quoted: field.get(value(quoted)))
        return self._decoders[key]

    def editor(self, field: Field) -> Cache[tuple[bytes, str], bytes]:
        """From the quoted bytes, empty where the attribute is missing, and a value, to new bytes."""
        decode = self._entities.value

        def edit(change: tuple[bytes, str]) -> bytes:
            quoted, value = change
            old = decode(quoted)
            if field.get(old) == value:
                return quoted
            new = quote(field.put(old, value), chr(quoted[0]) if quoted else '"')
            return new if quoted else f" {field.place}=".encode() + new

        return self._editors.setdefault((type(field), field.label), Cache(edit))


#: Values mean the same in all files without a DOCTYPE, so a folder's files need not each decode them afresh.
WITHOUT_DOCTYPE = Values(Entities({}, "an input"))
