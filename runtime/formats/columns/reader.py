"""Files with a token on each line: CoNLL-U, verticals, TG3, spreadsheets' tables and their like."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from ...cache import rows_where
from ...errors import InputError
from ..fields import Field
from ..reader import COLUMNS, CONLLU, Block, Changes, Options, Reader
from ..stream import Stream
from ..tags import TAG_FIELDS, Found
from . import patterns
from .cells import Values, decode_lemmas, decoder, editor, layer_decoder
from .describe import Description
from .views import is_filled

_OPEN_QUOTE = re.compile(rb'"[^"\s][^"]*+').fullmatch


class _Rows(NamedTuple):
    #: One more than there are tokens.
    gaps: list[bytes]
    tokens: list[bytes]
    #: For each span of columns that was asked for, its text in each token.
    spans: list[list[bytes]]
    #: What follows the last gap, and is no row.
    rest: bytes


def _places(fields: Collection[Field]) -> tuple[int, ...]:
    return tuple(sorted({int(field.place) for field in fields}))


class ColumnReader(Reader):
    """One tagger's columns. Blank lines, comments, structure lines, ranges and empty nodes are gaps."""

    def __init__(self, stream: Stream, options: Options, described: Description, view: int) -> None:
        super().__init__(stream, options)
        self.dialect = dialect = described.dialect
        self.fields, self.named = described.views[view], described.named
        self.newline = dialect.newline
        self.format = CONLLU if dialect.is_conllu else COLUMNS
        self._is_as_named = described.is_as_named
        self._opening = dialect.opening
        self.spelling = self._values = Values.of(dialect)
        self.starts_tagged = is_filled(self.fields, ["tag"], described.table)
        self._tags.gives_features = is_filled(self.fields, ["feats"], described.table)
        tag_fields = tuple(map(self.fields.get, TAG_FIELDS))
        places = _places(list(filter(None, tag_fields)))
        #: The columns of the tag. CoNLL's are taken as one piece, which is quicker to find and look up.
        self._tag_spans = [(place, place) for place in places]
        if dialect.conll and places and places[-1] - places[0] == len(places) - 1:
            self._tag_spans = [(places[0], places[-1])]
        self._found = layer_decoder(self._values, tag_fields, places)
        self._lemma: Field | None = None
        self._spans = sorted([(dialect.word, dialect.word), *self._tag_spans])
        #: Whether a line with a word alone has been met. Slower patterns then allow for such lines.
        self._has_bare_words = False
        self._pattern = patterns.splitter(dialect, self._spans, bare=False)
        self._boundary = patterns.boundary(dialect)
        if dialect.newline == b"\n" and not dialect.is_csv:
            self.sentence_start = rb"\n(?:\r?\n(?=\S)|(?=<s(?:entence)?[\s>]))"

    def _layers(self, written: bytes | tuple[bytes, ...]) -> Found:
        return self._found[written]

    def expect_lemmas(self) -> None:
        if lemma := self.fields.get("lemma"):
            self._lemma = lemma
            place = int(lemma.place)
            self._spans = sorted({*self._spans, (place, place)})
            self._pattern = patterns.splitter(self.dialect, self._spans, self._has_bare_words)

    def cannot_apply(self, option: str) -> str:
        if option == "columns" and not self._is_as_named:
            return "it is CoNLL-U, whose columns are others"
        return super().cannot_apply(option)

    def cut(self, data: bytes, last: bool) -> tuple[Block, bytes]:
        dialect = self.dialect
        end = len(data) if last else data.rfind(self.newline) + 1
        if end < len(self._opening):
            return Block([b""], [], [], []), data
        text = data[:end]
        self.require_text(text)
        rows = self._split(text)
        if rows.rest and dialect.is_csv and not last and patterns.unclosed_row(dialect).match(rows.rest):
            end -= len(rows.rest)
            text, rows = text[:end], rows._replace(rest=b"")
        lines = text.count(self.newline)
        if not self._is_sound(rows, text, lines):
            if self._has_bare_words or dialect.conll or dialect.word:
                raise self._malformed(rows)
            self._has_bare_words = True
            self._pattern = patterns.splitter(dialect, self._spans, bare=True)
            return self.cut(data, last)
        if self._has_bare_words:
            self._check_bare_words(rows)
        self.line += lines
        self._opening = b""
        return self._block(rows), data[end:]

    def _block(self, rows: _Rows) -> Block:
        cells = dict(zip(self._spans, rows.spans))
        if self._has_bare_words:
            cells = {span: [cell or b"" for cell in column] for span, column in cells.items()}
        words, layers = cells[self.dialect.word, self.dialect.word], [cells[span] for span in self._tag_spans]
        tags = (
            self._tags.each(zip(*layers) if len(layers) > 1 else layers[0]) if layers else [""] * len(words)
        )
        lemmas = None
        if lemma := self._lemma:
            lemmas = decode_lemmas(self._values, lemma, cells[int(lemma.place), int(lemma.place)])
        return Block(rows.gaps, rows.tokens, words, tags, lemmas=lemmas)

    def _split(self, text: bytes) -> _Rows:
        parts = self._pattern.split(text[len(self._opening) :])
        stride = 3 + len(self._spans)
        gaps, tokens, *spans = (parts[start::stride] for start in range(1, stride))
        gaps[0] = self._opening + gaps[0]
        # The last one or two matches hold what follows the last row.
        count = len(tokens) - spans[0][-2:].count(None)
        rest = tokens[count]
        del gaps[count + 1 :]
        for column in (tokens, *spans):
            del column[count:]
        return _Rows(gaps, tokens, spans, rest)

    def _is_sound(self, rows: _Rows, text: bytes, lines: int) -> bool:
        """Whether all was matched, with each row on one line. Only quotes may hold a line break."""
        if rows.rest or self.dialect.is_csv:
            return not rows.rest
        unended = bool(rows.tokens) and not rows.gaps[-1] and not text.endswith(self.newline)
        return lines == len(rows.tokens) - unended + b"".join(filter(None, rows.gaps)).count(self.newline)

    def _bare_rows(self, tokens: Sequence[bytes]) -> list[int]:
        return rows_where(map(patterns.bare_row(self.dialect).match, tokens)) if self._has_bare_words else []

    def _check_bare_words(self, rows: _Rows) -> None:
        """A space in a lone word more likely stands for a separator, and an open quote starts a long cell."""
        for row in self._bare_rows(rows.tokens):
            token = rows.tokens[row]
            is_odd = re.search(rb"\S +\D", token.strip()) or _OPEN_QUOTE(token)
            if is_odd and self.dialect.separator not in token:
                raise self._malformed(_Rows(rows.gaps[: row + 1], rows.tokens[:row], [], token))

    def _malformed(self, rows: _Rows) -> InputError:
        line, dialect = self.line, self.dialect
        for gap, token in zip(rows.gaps, [*rows.tokens, rows.rest]):
            line += gap.count(self.newline)
            row, _, more = token.partition(self.newline)
            if token is rows.rest or (more and not dialect.is_csv):
                break
            line += token.count(self.newline)
        cells = re.findall(
            rb"(?:\A|%b)%b" % (patterns.separator(dialect), patterns.cell(dialect)), row.strip()
        )
        found = len(cells)
        usual = "CoNLL-U has" if dialect.is_conllu else "most lines have"
        problem = f"{found} column{'s' * (found > 1)} where {usual} {dialect.width}"
        if dialect.is_csv and sum(map(len, cells)) < len(row.strip()):
            problem = "a quote that neither closes a cell nor is doubled"
        elif found == 1 and _OPEN_QUOTE(row):
            problem = "a quoted cell with a line break in it"
        elif dialect.conll and found >= dialect.width and not row.partition(b"\t")[0].isdigit():
            problem = "no number in its first column"
        return InputError(f"{self.name}:{line}: the line has {problem}: {row.decode().strip()[:60]}")

    def spell(self, word: bytes) -> str:
        return self._values.text(word)

    def skim(self, piece: bytes) -> list[bytes]:
        rows = self._split(piece[: piece.rfind(self.newline) + 1])
        return rows.spans[self._spans.index((self.dialect.word, self.dialect.word))]

    def is_boundary(self, gap: bytes) -> bool:
        return bool(self._boundary.search(gap))

    def starts(self, gaps: Sequence[bytes], tokens: Sequence[bytes], previous: bytes) -> list[bool]:
        """A file without blank lines may show its sentences by their ids, or by a tag that ends them."""
        starts, dialect = super().starts(gaps, tokens, previous), self.dialect
        if len(tokens) == 1 and not previous:
            return starts
        tokens = [previous or tokens[0], *tokens]
        if dialect.sentence_ids:
            ids = list(zip(*self.read_all([Field(place) for place in dialect.sentence_ids], tokens)))
            return [start or before != own for start, before, own in zip(starts, ids, ids[1:])]
        if dialect.final_tags:
            tags = self.read(self.fields["tag"], tokens)
            return [start or before in dialect.final_tags for start, before in zip(starts, tags)]
        if dialect.number is not None and not dialect.conll:
            numbers = self.read(Field(dialect.number), tokens[1:])
            return [start or number == "1" for start, number in zip(starts, numbers)]
        return starts

    def _full_rows(self, tokens: Sequence[bytes]) -> Sequence[bytes]:
        """The tokens, with empty cells after each word that stands alone."""
        if not (bare := self._bare_rows(tokens)):
            return tokens
        dialect, full = self.dialect, list(tokens)
        empty = b"_" if dialect.separator == b" " or dialect.padded else b""
        for row in bare:
            word = full[row].rstrip(b" \t\r\n" + dialect.separator)
            end = full[row][len(word) :].translate(None, b"\t" + dialect.separator)
            full[row] = word + (dialect.separator + empty) * (dialect.width - 1) + end
        return full

    def read_all(self, fields: Sequence[Field], tokens: Sequence[bytes]) -> list[Sequence[str]]:
        places = _places(fields)
        cells = (
            patterns.cells(self.dialect, places).split(b"".join(self._full_rows(tokens))) if fields else []
        )
        return [
            decoder(self._values, field).each(cells[1 + places.index(int(field.place)) :: 1 + len(places)])
            for field in fields
        ]

    def write(self, tokens: Sequence[bytes], changes: Changes) -> list[bytes]:
        if not changes:
            return list(tokens)
        places, full = _places(changes), self._full_rows(tokens)
        parts = patterns.pieces(self.dialect, places).split(b"".join(full))
        stride = 2 * len(places) + 2
        pieces = [parts[start::stride] for start in range(1, stride)]
        for field, values in changes.items():
            self.require_encodable(values)
            index = 2 * places.index(int(field.place)) + 1
            pieces[index] = editor(self._values, field).each(zip(pieces[index], values))
        written = list(map(b"".join, zip(*pieces)))
        if full is tokens:
            return written
        return [old if new == filled else new for old, filled, new in zip(tokens, full, written)]
