"""Read and write the attributes of tokens, learning how they are laid out and what they hold."""

import re
from collections.abc import Sequence

from ..contents import fields_of_list
from ..fields import Features, Field
from ..reader import Changes, Options
from ..tags import TAG_FIELDS, Found
from .conventions import USUAL, add_fields, lemma_attributes, named_attribute
from .patterns import Layout, attributes_in, layouts_of, token_pattern, value_pattern
from .values import Values, plain_lemmas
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
        #: The attributes with the layers of the tag, which the token pattern picks up.
        self._picked: frozenset[bytes] = frozenset()
        self._found = values.layer_decoders[None, None, None]
        self._layouts: list[Layout] = []
        self._quote = b'"'
        self.token_pattern = token_pattern(vocabulary.tokens, self._picked, (), self._quote)

    def learn(self, tokens: list[bytes]) -> bool:
        """Take in the fields and layouts of tokens that lxml has passed. True if fields are new."""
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
        known = len(self._layouts)
        if is_new := len(self._samples) > met:
            add_fields(self.fields, self._samples, self._options, self._name)
            fields = tuple(map(self.fields.get, TAG_FIELDS))
            self._found = self._values.layer_decoders[fields]
            picked = frozenset(str(field.place).encode() for field in fields if field)
            if picked != self._picked:
                self._picked, self._layouts, known = picked, [], -1
        for layout in layouts if self._picked else ():
            if len(self._layouts) < _MAX_LAYOUTS and layout not in self._layouts and self._is_safe(layout):
                self._layouts.append(layout)
        if len(self._layouts) != known:
            familiar = tuple(self._layouts)
            self.token_pattern = token_pattern(self._vocabulary.tokens, self._picked, familiar, self._quote)
        return is_new

    def _is_safe(self, layout: Layout) -> bool:
        """Whether all that the pattern would then find familiar is a well-formed token, wherever it stands.

        The pattern joins any layout's start to any other's middle and end, which must not repeat an
        attribute. An attribute that was only seen empty must stay unfamiliar, to be looked at again.
        """
        thirds = [each.split(self._picked) for each in (*self._layouts, layout) if each.has_any(self._picked)]
        names = [{name for each in thirds for name in each[third]} for third in range(3)]
        return (
            layout.element in self._names
            and not self._vocabulary.prefers_attribute
            and (layout.has_any(self._picked) or self._vocabulary.is_mark(layout.element))
            and not any(name == b"xmlns" or b":" in name.removeprefix(b"xml:") for name in layout.attributes)
            and sum(map(len, names)) == len(set().union(*names))
            and self._unmet.isdisjoint(layout.attributes)
        )

    def has_met(self, attribute: str) -> bool:
        return attribute in self._samples

    def give_features(self) -> bool:
        feats = self.fields.get("feats")
        return feats is not None and any(map(feats.get, self._samples[str(feats.place)]))

    def picked(self, tokens: Sequence[bytes]) -> list[bytes]:
        """Each token's attributes with layers, much as the token pattern picks them up."""
        text, runs = b"\0".join([b"", *tokens]), [b""] * len(tokens)
        for name in self._picked:
            quoted = self._split(name.decode(), text)[2::3]
            runs = [b"%b %b=%b" % (run, name, value) if value else run for run, value in zip(runs, quoted)]
        return runs

    def layers(self, picked: bytes) -> Found:
        """A list of features may show only now that it holds a UPOS or an XPOS too."""
        feats = self.fields.get("feats")
        if not isinstance(feats, Features):
            return self._found[picked]
        lacking = (key for name, key in (("upos", b"upos"), ("tag", b"xpos")) if name not in self.fields)
        if any(key in picked.lower() for key in lacking):
            value = self._values.decoders[Field(feats.place)][attributes_in(picked).get(feats.label, b"")]
            for name, field in fields_of_list(feats.place, feats.label, [value]).items():
                self.fields.setdefault(name, field)
            self._found = self._values.layer_decoders[tuple(map(self.fields.get, TAG_FIELDS))]
        return self._found[picked]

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
        lemma = self.fields.get("lemma")
        return [
            (field is lemma and plain_lemmas(field, quoted[field.place]))
            or self._values.decoders[field].each(quoted[field.place])
            for field in fields
        ]

    def write(self, tokens: Sequence[bytes], changes: Changes) -> list[bytes]:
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
