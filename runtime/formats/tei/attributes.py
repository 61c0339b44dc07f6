"""Read and write the attributes of tokens, learning how they are laid out and what they hold."""

import re
from collections.abc import Mapping, Sequence

from ..fields import Field
from ..reader import Options
from .conventions import USUAL, add_fields, lemma_attributes, named_attribute
from .patterns import Layout, layouts_of, token_pattern, value_pattern
from .values import Values
from .vocabulary import Vocabulary

#: More layouts than this would slow the patterns down. Tokens in others are read all the same.
_MAX_LAYOUTS = 12


class Attributes:
    def __init__(
        self, options: Options, values: Values, vocabulary: Vocabulary, names: list[bytes], name: str
    ) -> None:
        self._vocabulary = vocabulary
        self._options = options
        self._values = values
        self._names = names
        self._name = name
        self.fields: dict[str, Field] = {}
        self._analysis = {attribute.encode() for attribute in (*USUAL, named_attribute(options))}
        self._unmet = {*self._analysis, *map(str.encode, lemma_attributes(options))}
        #: Some values of each attribute that has been met.
        self._samples: dict[str, list[str]] = {}
        #: The attributes that a token's word and analysis may be read from.
        self.names = frozenset({*self._unmet, vocabulary.word.encode()})
        #: The attribute that the token pattern picks up.
        self._lead = b""
        self._tags: Mapping[bytes, str] | None = None
        self._layouts: list[Layout] = []
        self._quote = b'"'
        self.token_pattern = token_pattern(vocabulary.tokens, b"", (), self._quote)

    def learn(self, tokens: list[bytes]) -> None:
        """Take in the fields and layouts of tokens that lxml has passed."""
        layouts = layouts_of(tokens)
        text, few = b"\0".join([b"", *tokens]), tuple(layouts[:_MAX_LAYOUTS])
        if not self._layouts and (first := re.search(rb"""=\s*+(["'])""", text)):
            self._quote = first[1]
        met = len(self._samples)
        for name in sorted(self._unmet.intersection(name for each in layouts for name in each.attributes)):
            quoted = value_pattern(name, few, self._quote).split(text)[2::3]
            values = list(filter(None, self._values.decoders[Field(name.decode())].each(quoted)))
            if set(values) - {"_"}:
                self._samples[name.decode()] = values
                self._unmet.remove(name)
        if len(self._samples) > met:
            add_fields(self.fields, self._samples, self._options, self._name)
        if "tag" in self.fields:
            self._tags = self._values.decoders[self.fields["tag"]]
        # A file with only UD features has no field that is the tag. Its pattern picks up another.
        lead = next((self.fields[role] for role in ("tag", "feats", "upos") if role in self.fields), None)
        if lead:
            known = len(self._layouts)
            place = str(lead.place).encode()
            if place != self._lead:
                self._lead, self._layouts, known = place, [], -1
            for layout in layouts:
                if (
                    len(self._layouts) < _MAX_LAYOUTS
                    and layout not in self._layouts
                    and self._is_safe(layout)
                ):
                    self._layouts.append(layout)
            if len(self._layouts) != known:
                self.token_pattern = token_pattern(
                    self._vocabulary.tokens, place, tuple(self._layouts), self._quote
                )

    def _is_safe(self, layout: Layout) -> bool:
        """Whether all that the pattern would then find familiar is a well-formed token, wherever it stands.

        The pattern joins any layout's start to any other's end, which must not repeat an attribute.
        An attribute that was only seen empty must stay unfamiliar, to be looked at again.
        """
        halves = [
            each.split(self._lead) for each in (*self._layouts, layout) if self._lead in each.attributes
        ]
        before, after = ({name for half in halves for name in half[side]} for side in (0, 1))
        return (
            layout.element in self._names
            and not self._vocabulary.prefers_attribute
            and (self._lead in layout.attributes or self._vocabulary.is_mark(layout.element))
            and not any(name == b"xmlns" or b":" in name.removeprefix(b"xml:") for name in layout.attributes)
            and before.isdisjoint(after)
            and self._unmet.isdisjoint(layout.attributes)
        )

    def captured_tag(self, captured: bytes) -> str | None:
        """The tag in what the pattern picked up, or None where that is the text of a mark."""
        if len(captured) == 1 or not captured.startswith(self._quote):
            return None
        return "" if self._tags is None else self._tags[captured + self._quote]

    def have_ids(self) -> bool:
        return any(b"xml:id" in layout.attributes for layout in self._layouts)

    def is_analysed(self, token: bytes) -> bool:
        return b"=" in token and not self._analysis.isdisjoint(layouts_of([token])[0].attributes)

    def written(self, attribute: str, tokens: Sequence[bytes]) -> list[bytes]:
        """Each token's value as it is written, without its quotes."""
        return [quoted[1:-1] for quoted in self._split(attribute, b"\0".join([b"", *tokens]))[2::3]]

    def read_all(self, fields: Sequence[Field], tokens: Sequence[bytes]) -> list[Sequence[str]]:
        text = b"\0".join([b"", *tokens])
        quoted = {place: self._split(place, text)[2::3] for place in {field.place for field in fields}}
        return [self._values.decoders[field].each(quoted[field.place]) for field in fields]

    def write(self, tokens: Sequence[bytes], changes: Mapping[Field, Sequence[str]]) -> list[bytes]:
        text = b"\0".join([b"", *tokens])
        for place in dict.fromkeys(field.place for field in changes):
            parts = self._split(place, text)
            for field, values in changes.items():
                if field.place == place:
                    parts[2::3] = self._values.editors[field].each(zip(parts[2::3], values))
            text = b"".join(parts)
        return text.split(b"\0")[1:]

    def _split(self, attribute: str | int, text: bytes) -> list[bytes]:
        return value_pattern(str(attribute).encode(), tuple(self._layouts), self._quote).split(text)
