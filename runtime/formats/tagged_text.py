"""Running text with a tag on each word: `Owls/NNS hoot/VBP`, or `Owls_NNS hoot_VBP`."""

import re
from collections.abc import Mapping, Sequence
from sys import intern
from typing import NamedTuple
from unicodedata import normalize

from ..cache import Cache
from ..errors import InputError
from .columns.names import names_of, require_sound
from .columns.views import is_filled, views_of
from .fields import Field
from .reader import TAGGED_TEXT, Block, Changes, Options, Reader
from .stream import Stream
from .tags import TAG_FIELDS, Found

#: The longest SGML tag that is told from words.
_MAX_TAG = 1_000
_TAG = rb"</?[A-Za-z][^<>\r\n]{0,%d}+" % _MAX_TAG
#: A gap, with any tags in it, and a token. The last gap has none.
_GAP_AND_TOKEN = re.compile(rb"((?:\s++|\xef\xbb\xbf|%b>(?!\S))*+)(\S*+)" % _TAG)
_OPEN_TAG = re.compile(rb"(?<![^\s\xbf])%b\Z" % _TAG)
_SENTENCE_TAG = re.compile(rb"\0|</?(?i:s|sentence|p|text|doc)[\s/>]")
_BLANK_LINE = re.compile(rb"\n[ \t\r]*+\n|\r[ \t]*+\r")
#: This share of the words in so many characters must have a tag.
_TAGGED, _SAMPLE = 0.8, 8_000


class TextLayout(NamedTuple):
    separator: bytes
    #: Whether each line is a sentence. Where it is one word, a blank line ends a sentence.
    by_line: bool
    newline: bytes
    #: The first tokens.
    tokens: list[bytes]


def text_layout(head: str) -> TextLayout | None:
    """None where the start of the file is no such text."""
    # Enough words for a judgement are soon read, and most files fail it.
    text = head[:_SAMPLE].encode()
    lines = [line for line in text.splitlines() if line.strip() and not line.lstrip().startswith(b"<")]
    if 2 * sum(b"\t" in line.strip() for line in lines[:20]) > len(lines[:20]):
        return None
    tokens = [token for _, token in _GAP_AND_TOKEN.findall(text) if token]
    counts = {mark: sum(mark in token[1:-1] for token in tokens) for mark in (b"/", b"_")}
    separator = max(counts, key=counts.__getitem__)
    if not tokens or counts[separator] < _TAGGED * len(tokens):
        return None
    newline = b"\r" if b"\r" in text and b"\n" not in text else b"\n"
    return TextLayout(separator, any(len(line.split()) > 1 for line in lines), newline, tokens)


class TaggedTextReader(Reader):
    format = TAGGED_TEXT
    tokens_recur = True

    def __init__(self, stream: Stream, layout: TextLayout, options: Options) -> None:
        super().__init__(stream, options)
        self.newline, self._separator, self._by_line = layout.newline, layout.separator, layout.by_line
        self._names = names = self._part_names(layout, options)
        table = [[part.decode(errors="replace") for part in self._split(token)] for token in layout.tokens]
        require_sound(names, [names], len(names), self.name)
        views = views_of(names, table, conll=False, by_user=True)
        if names[0] != "word" or len(names) < 2 or len(views) > 1:
            raise InputError(
                f"{self.name}: its tokens hold a word and one analysis, as in --columns word,tag"
            )
        self.fields = views[1]
        self._tags.gives_features = is_filled(self.fields, ["feats"], table)
        self._words: Cache[bytes, bytes] = Cache(lambda token: self._split(token)[0])
        self._decoders: Cache[Field, Cache[bytes, str]] = Cache(
            lambda field: Cache(lambda token: intern(field.get(self._text(token, field))))
        )

    def _part_names(self, layout: TextLayout, options: Options) -> list[str]:
        if options.columns:
            return names_of(options.columns.split(","))
        if 2 * sum(token.count(layout.separator) > 1 for token in layout.tokens) > max(len(layout.tokens), 2):
            raise InputError(
                f"{self.name}: most tokens have several parts, as {layout.tokens[0].decode()[:40]} has; "
                "name them, as in --columns word,tag,lemma"
            )
        return ["word", "tag"]

    def _split(self, token: bytes) -> list[bytes]:
        """Separators to spare are in the word, and as many in its lemma. An untagged word has one part."""
        size, join = len(self._names), self._separator.join
        parts = token.split(self._separator)
        spare = len(parts) - size
        if spare < 0 or (not any(parts[: spare + 1]) and not spare):
            return [token]
        in_lemma = spare // 2 if "lemma" in self._names and spare % 2 == 0 else 0
        parts[: spare - in_lemma + 1] = [join(parts[: spare - in_lemma + 1])]
        if in_lemma:
            lemma = self._names.index("lemma")
            parts[lemma : lemma + in_lemma + 1] = [join(parts[lemma : lemma + in_lemma + 1])]
        return parts

    def _text(self, token: bytes, field: Field) -> str:
        parts = self._split(token)
        return self.spell(parts[int(field.place)]) if len(parts) > 1 else ""

    def _layers(self, written: bytes) -> Found:
        return tuple(
            self._decoders[field][written] if field else None for field in map(self.fields.get, TAG_FIELDS)
        )

    def cut(self, data: bytes, last: bool) -> tuple[Block, bytes]:
        end = len(data) if last else max(map(data.rfind, b" \t\r\n")) + 1
        if not last and (cut_short := _OPEN_TAG.search(data, max(end - _MAX_TAG - 3, 0), end)):
            end = cut_short.start()
        text = data[:end]
        self.require_text(text)
        self.line += text.count(self.newline)
        parts = _GAP_AND_TOKEN.split(text)
        tokens = list(filter(None, parts[2::3]))
        gaps = parts[1::3][: len(tokens) + 1]
        return Block(gaps, tokens, self._words.each(tokens), self._tags.each(tokens)), data[end:]

    def spell(self, word: bytes) -> str:
        # The Penn Treebank writes a word's own slash as `\/`.
        return normalize("NFC", word.decode().replace("\\/", "/"))

    def is_boundary(self, gap: bytes) -> bool:
        ends_line = self.newline in gap if self._by_line else _BLANK_LINE.search(gap)
        return bool(ends_line or _SENTENCE_TAG.search(gap))

    def read_all(self, fields: Sequence[Field], tokens: Sequence[bytes]) -> list[Sequence[str]]:
        return [self._decoders[field].each(tokens) for field in fields]

    def write(self, tokens: Sequence[bytes], changes: Changes) -> list[bytes]:
        for values in changes.values():
            self.require_encodable(values)
        return [
            self._edited(token, dict(zip(changes, values)))
            for token, *values in zip(tokens, *changes.values())
        ]

    def _edited(self, token: bytes, changes: Mapping[Field, str | None]) -> bytes:
        new = {
            field: value
            for field, value in changes.items()
            if value is not None and value != self._decoders[field][token]
        }
        if not new:
            return token
        parts = self._split(token)
        parts += [b""] * (len(self._names) - len(parts))
        for field, value in new.items():
            place = int(field.place)
            parts[place] = re.sub(r"\s", "\xa0", field.put(self.spell(parts[place]), value)).encode()
        written = self._separator.join(parts)
        if self._split(written) != parts:
            raise InputError(
                f'{self.name}: "{written.decode()}" cannot be written, as its analysis holds the separator '
                f"{self._separator.decode()}; put an input of another format first"
            )
        return written
