"""What every format's reader does: cut a file into tokens and the gaps between them, losing no byte.

Tokens come in blocks of parallel lists, so that the work on them is done by `map`, `join` and regular
expressions rather than by a Python loop.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import IO, Any, NamedTuple

from ..cache import picker, put, rows_where
from ..errors import InputError, holds_nul, naming, not_text
from .fields import Field
from .stream import CHUNK, Stream
from .tags import LAYER_OPTIONS, TAG_FIELDS, Found, Tags

#: The longest token, line, comment or stretch of text without markup, in bytes.
MAX_PIECE = 10_000_000
#: A longer gap waits on disk, and a note of its size between two NULs stands for it.
_MAX_GAP = 1 << 20
#: A reader is slow until it has learned the file's ways, so it learns them from a small piece.
_FIRST_CHUNK = 8 * 1024
#: Reads aim at so many tokens: enough to outweigh the fixed cost of a block, and few enough to stay in cache.
_BLOCK = 2_200

_PASSAGE = re.compile(rb"# *+new(?:par|doc)\b|<(?:\w++:)?(?:p|u|sp|speech|div|text|doc)[\s>]")
_SENTENCE_ID = re.compile(
    rb"""# *+sent_id *+= *+(\S++)|<(?:\w++:)?s(?:entence)?\s(?:[^<>]*?\s)?(?:xml:)?id\s*+=\s*+["']([^"']++)"""
)

XML, CONLLU, COLUMNS, TAGGED_TEXT = "XML", "CoNLL-U", "columns", "word/TAG text"


#: For some fields, the new value in each token.
Changes = Mapping[Field, Sequence[str | None]]


class Options(NamedTuple):
    """How to read one input, where its content does not say."""

    tag_attr: str | None = None
    lemma_attr: str | None = None
    columns: str | None = None
    encoding: str | None = None
    #: Whether the file is about to be tagged, so that its tag columns may be blank or missing.
    untagged: bool = False
    token_element: str | None = None
    word_attr: str | None = None
    #: What to call the taggers, in their order, as in "spacy,udpipe". It is about all the inputs.
    names: str | None = None

    @property
    def layers(self) -> tuple[str, ...] | None:
        """The fields that are read, where `tag_attr` names layers and not an attribute."""
        return LAYER_OPTIONS.get((self.tag_attr or "").lower())


class Block(NamedTuple):
    #: The text before each token. As `cut` returns it, one more gap follows the last token.
    gaps: list[bytes]
    #: Each token as it is written.
    tokens: list[bytes]
    #: Each token's word as it is written. `Reader.spell` gives its text.
    words: list[bytes]
    #: Each token's tag, with all its layers, or "".
    tags: list[str]
    #: The line on which the first token stands.
    line: int = 0
    #: The token before the first, or nothing at the start of the file.
    previous: bytes = b""
    #: Each token's lemma, where the reader was told to `expect_lemmas` and could take them in passing.
    lemmas: list[str] | None = None


class Reader(ABC):
    format: str
    newline = b"\n"
    #: Whether whole tokens are often written alike, as they are where none has a number or an id.
    tokens_recur = False
    #: A pattern that ends where a sentence starts, if the file can be cut there.
    sentence_start = b""
    #: Whether it has a column of XPOS with values in its first rows.
    starts_tagged = False

    def __init__(self, stream: Stream, options: Options) -> None:
        self.stream = stream
        self.options = options
        #: The fields that make up its tags.
        self.tag_fields = options.layers or TAG_FIELDS
        self._tags = Tags(self.tag_fields, self._layers)
        self.name = stream.name
        #: What it shares with the readers that `spell` every word as it does.
        self.spelling: Hashable = type(self)
        #: The fields found so far.
        self.fields: dict[str, Field] = {}
        #: Every column that has a name, whether or not a merge may change it.
        self.named: Mapping[str, Field] = {}
        #: The punctuation marks that stood as their own tags.
        self.marks: set[str] = set()
        #: The text after the last token, once all blocks are read.
        self.tail = b""
        #: The line on which the next chunk starts.
        self.line = 1
        #: For each of the stream's cuts so far: how many tokens come before it, and how far on the next is.
        self.cuts: dict[int, tuple[int, int]] = {}
        #: Whether it has met something that a reader of a later part of the file would have to know.
        self.needs_whole_file = False
        self._spool: IO[bytes] | None = None
        self._spool_read = 0

    @abstractmethod
    def cut(self, data: bytes, last: bool) -> tuple[Block, bytes]:
        """The complete tokens at the start of `data`, and the rest. Advances `line`."""

    @abstractmethod
    def _layers(self, written: Any) -> Found:
        """The layers in the part of a token that `cut` gives to `_tags`."""

    @property
    def gives_features(self) -> bool:
        """Whether any token so far has had features."""
        return self._tags.gives_features

    def expect_lemmas(self) -> None:  # noqa: B027 - most formats have nothing to prepare
        """Says that the lemma of every later token will be wanted."""

    def cannot_apply(self, option: str) -> str:
        """Why one of the `Options` that it was given does not concern this file, or "" where it does."""
        if option == "tag_attr" and not self.options.layers:
            return f"only XML has attributes, and the layers are {', '.join(LAYER_OPTIONS)}"
        return (
            f"it is {self.format}, not XML" if option in ("lemma_attr", "token_element", "word_attr") else ""
        )

    @abstractmethod
    def spell(self, word: bytes) -> str:
        """A word's text, in composed form."""

    @abstractmethod
    def is_boundary(self, gap: bytes) -> bool:
        """Whether a sentence starts after the gap."""

    def starts(self, gaps: Sequence[bytes], tokens: Sequence[bytes], previous: bytes) -> list[bool]:
        """For each of one or more tokens, whether it starts a sentence. `previous` is as in a `Block`."""
        starts, rows = [False] * len(gaps), rows_where(gaps)
        filled = picker(rows)(gaps)
        known = {gap: self.is_boundary(gap) for gap in set(filled)}
        put(starts, rows, map(known.__getitem__, filled))
        starts[0] |= not previous
        return starts

    def skim(self, piece: bytes) -> list[bytes]:
        """Roughly, the words of a piece of the file that starts at a `sentence_start`."""
        return []

    def open_elements(self, piece: bytes, before: list[bytes]) -> list[bytes]:
        """The elements that must still be closed after a piece of the file."""
        return before

    def opens_passage(self, gap: bytes) -> bool:
        """Whether a paragraph, a speech or a document starts after the gap."""
        return bool(_PASSAGE.search(gap))

    def sentence_id(self, gap: bytes) -> str:
        """The id of the sentence that starts after the gap, or ""."""
        found = _SENTENCE_ID.findall(gap)
        return b"".join(found[-1]).decode(errors="replace") if found else ""

    @abstractmethod
    def read_all(self, fields: Sequence[Field], tokens: Sequence[bytes]) -> list[Sequence[str]]:
        """For each field, its value in each token, in composed form."""

    def read(self, field: Field, tokens: Sequence[bytes]) -> Sequence[str]:
        return self.read_all([field], tokens)[0]

    @abstractmethod
    def write(self, tokens: Sequence[bytes], changes: Changes) -> list[bytes]:
        """The tokens with new values, escaped for this file. An equal value, or None, keeps its bytes."""

    def blocks(self) -> Iterator[Block]:
        """Blocks of at least one token, with a gap before each token."""
        rest = gap = previous = b""
        last = False
        size = _FIRST_CHUNK
        offset = tokens = 0
        while not last:
            # While a piece does not end, the reads double, up to the limit.
            data = self.stream.read(max(size, min(len(rest), MAX_PIECE - len(rest))))
            last, line = not data, self.line
            start, offset = offset, offset + len(rest) + len(data)
            block, rest = self.cut(rest + data, last)
            offset -= len(rest)
            for cut in self.stream.cuts:
                if cut < offset and cut not in self.cuts:
                    self._count_to(cut, block, start, tokens)
            tokens += len(block.tokens)
            if len(rest) > MAX_PIECE:
                limit = f"the limit of {MAX_PIECE:,} bytes"
                raise InputError(
                    f"{self.name}:{self.line}: a token, line or comment does not end within {limit}"
                )
            fitting = len(data) * _BLOCK // len(block.tokens) if block.tokens else 0
            size = min(max(fitting, CHUNK), 4 * CHUNK)
            line += block.gaps[0].count(self.newline)
            block.gaps[0] = gap + block.gaps[0]
            gap = block.gaps.pop()
            if block.tokens:
                block, previous = block._replace(line=line, previous=previous), block.tokens[-1]
                yield block
            elif len(gap) > _MAX_GAP:
                gap = self._set_aside(gap)
        if not previous:
            raise InputError(self.no_tokens())
        self.tail = gap

    def _count_to(self, cut: int, block: Block, offset: int, tokens: int) -> None:
        """The block starts at `offset`, after so many tokens."""
        for number, (gap, token) in enumerate(zip(block.gaps, block.tokens), tokens):
            offset += len(gap)
            if offset >= cut:
                self.cuts[cut] = number, offset - cut
                return
            offset += len(token)

    def no_tags(self, block: Block) -> bool:
        """Whether the tokens up to this block's end still leave it open where the file keeps its tags."""
        if any(block.tags):
            return self.fields.keys().isdisjoint(self.tag_fields)
        # A lemmatiser's output is a tagger's with one layer.
        return (
            bool(self.options.layers)
            or "lemma" not in self.fields
            or not any(self.read(self.fields["lemma"], block.tokens))
        )

    def no_tokens(self) -> str:
        return f"{self.name}: the file holds no tokens"

    def require_text(self, text: bytes) -> None:
        """Refuse a piece, which starts on `line`, that is not UTF-8 text."""
        try:
            text.decode()
        except UnicodeDecodeError as error:
            raise not_text(self.name, error, self.line, self.stream.remedy) from None
        if b"\0" in text:
            line = self.line + text.count(self.newline, 0, text.index(0))
            raise holds_nul(self.name, line, self.stream.remedy)

    def require_encodable(self, values: Sequence[str | None]) -> None:
        """Refuse values that the file's encoding lacks, in a format that has no escapes for them."""
        encoding = self.stream.encoding
        for value in () if encoding == "utf-8" else dict.fromkeys(filter(None, values)):
            try:
                value.encode(encoding)
            except UnicodeEncodeError:
                raise InputError(f'{self.name}: its encoding, {encoding}, cannot hold "{value}"') from None

    def _set_aside(self, gap: bytes) -> bytes:
        from tempfile import TemporaryFile, gettempdir

        self.needs_whole_file = True
        self._spool = self._spool or TemporaryFile()  # noqa: SIM115 - `close` does it
        notes, end, text = gap.rpartition(b"\0")
        with naming(gettempdir()):
            self._spool.seek(0, 2)
            self._spool.write(text)
        return b"%b%b\0%d\0" % (notes, end, len(text))

    def restore(self, text: bytes) -> Iterator[bytes]:
        """Gaps and tokens, joined in order, as the file's own bytes."""
        for index, piece in enumerate(text.split(b"\0") if self._spool else [text]):
            if self._spool and index % 2:
                self._spool.seek(self._spool_read)
                piece = self._spool.read(int(piece))
                self._spool_read += len(piece)
            yield self.stream.encode(piece)

    def close(self) -> None:
        self.stream.close()
        self._tags.close()
        if self._spool:
            self._spool.close()
