"""The attributes of one file's tokens: how they are laid out, what they hold, and reading and writing them."""

import re
from collections.abc import Mapping, Sequence

from ..cache import Cache, picker
from .conventions import USUAL, find_fields, named_attribute
from .fields import Field
from .reader import Options
from .xml_syntax import VALUE, Layout, token_pattern, value_pattern
from .xml_text import Entities, quote

#: More layouts than this would slow the patterns down. Tokens in others are read all the same.
_MAX_LAYOUTS = 12
#: Everything in a token but its name and the names of its attributes.
_VALUES_AND_CONTENT = rb"%b|>[^\0]*" % VALUE


class Attributes:
    def __init__(self, options: Options, entities: Entities, name: str) -> None:
        self._options = options
        self._entities = entities
        self._name = name
        self.fields: dict[str, Field] = {}
        self._analysis = {attribute.encode() for attribute in (*USUAL, named_attribute(options))}
        self._unmet = {*self._analysis, (options.lemma_attr or "lemma").encode()}
        self._layouts: list[Layout] = []
        self.token_pattern = token_pattern(b"\0", [])
        #: From the quoted value that the pattern captures to the tag.
        self.tags: Mapping[bytes, str] = {b"": ""}
        self._decoders: Cache[Field, Cache[bytes, str]] = Cache(self._decoder)
        self._editors: Cache[Field, Cache[tuple[bytes, str], bytes]] = Cache(self._editor)

    def learn(self, tokens: list[bytes]) -> None:
        """Take in the layouts and fields of tokens that lxml has passed."""
        layouts = _layouts(tokens)
        samples = {}
        for name in sorted(self._unmet.intersection(name for layout in layouts for name in layout)):
            if values := set(self.read(Field(name.decode()), tokens)) - {""}:
                samples[name.decode()] = values
                self._unmet.remove(name)
        for role, field in find_fields(samples, self._options, "tag" in self.fields, self._name).items():
            self.fields.setdefault(role, field)
        if "tag" in self.fields:
            self.tags = self._decoders[self.fields["tag"]]
        tag = str(self.fields["tag"].place).encode() if "tag" in self.fields else b"\0"
        for layout in layouts:
            if (
                len(self._layouts) < _MAX_LAYOUTS
                and layout not in self._layouts
                and self._is_safe(layout, tag)
            ):
                self._layouts.append(layout)
        self._layouts.sort(key=len, reverse=True)
        self.token_pattern = token_pattern(tag, self._layouts)

    def _is_safe(self, layout: Layout, tag: bytes) -> bool:
        """Whether every token that the pattern would then find familiar is well formed, wherever it stands.

        The pattern joins any layout's start to any other's end, which must not repeat an attribute.
        An attribute that was only seen empty must stay unfamiliar, to be looked at again.
        """
        tagged = [other for other in (*self._layouts, layout) if tag in other]
        before = {name for other in tagged for name in other[: other.index(tag)]}
        after = {name for other in tagged for name in other[other.index(tag) + 1 :]}
        scoped = any(name == b"xmlns" or b":" in name.removeprefix(b"xml:") for name in layout)
        return not scoped and before.isdisjoint(after) and self._unmet.isdisjoint(layout)

    def is_analysed(self, token: bytes) -> bool:
        return not self._analysis.isdisjoint(_layouts([token])[0])

    def normal_form(self, token: bytes) -> bytes:
        """The word of an empty token, such as one part of a contraction."""
        return self._split("norm", b"\0" + token)[2][1:-1]

    def read(self, field: Field, tokens: Sequence[bytes]) -> Sequence[str]:
        quoted = self._split(field.place, b"\0".join([b"", *tokens]))[2::3]
        return picker(quoted)(self._decoders[field])

    def write(self, tokens: Sequence[bytes], changes: Mapping[Field, Sequence[str]]) -> list[bytes]:
        text = b"\0".join([b"", *tokens])
        for field, values in changes.items():
            parts = self._split(field.place, text)
            parts[2::3] = map(self._editors[field].__getitem__, zip(parts[2::3], values))
            text = b"".join(parts)
        return text.split(b"\0")[1:]

    def _split(self, attribute: str | int, text: bytes) -> list[bytes]:
        return value_pattern(str(attribute).encode(), tuple(self._layouts)).split(text)

    def _decoder(self, field: Field) -> Cache[bytes, str]:
        return Cache(lambda quoted: field.get(self._entities.value(quoted)))

    def _editor(self, field: Field) -> Cache[tuple[bytes, str], bytes]:
        def edit(change: tuple[bytes, str]) -> bytes:
            quoted, value = change
            old = self._entities.value(quoted)
            if field.get(old) == value:
                return quoted
            new = quote(field.put(old, value), chr(quoted[0]) if quoted else '"')
            return new if quoted else f" {field.place}=".encode() + new

        return Cache(edit)


def _layouts(tokens: list[bytes]) -> list[Layout]:
    outlines = dict.fromkeys(re.sub(_VALUES_AND_CONTENT, b"", b"\0".join(tokens)).split(b"\0"))
    return [tuple(re.findall(rb"([^\s=]+)\s*=", outline)) for outline in outlines]
