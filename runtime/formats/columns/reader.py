"""Files with a token on each line: CoNLL-U, verticals, TG3 and their like."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from ...errors import InputError, holds_nul, not_text
from ..fields import Field
from ..reader import COLUMNS, CONLLU, Block, Reader
from ..stream import Stream
from .cells import Values, decoder, editor

BOM = "\ufeff".encode()


class Dialect(NamedTuple):
    """How one file lays out its lines."""

    width: int
    #: The index of the word's column.
    word: int
    conllu: bool = False
    newline: bytes = b"\n"
    separator: bytes = b"\t"
    #: The byte-order mark, the title and the header row.
    opening: bytes = b""
    #: Whether the opening ends in a header row.
    has_header: bool = False
    #: Whether every text is in quotes.
    quoted: bool = False


def other_line(dialect: Dialect) -> bytes:
    """A line that is no token. In a vertical, "#" and "<" are words where a token's columns follow them.

    A spreadsheet pads these lines with tabs, and may put them in quotes.
    """
    if dialect.conllu:
        return rb'"?#[^\n]*+|\d++[-.]\d++\t[^\n]*+|[ \t\r]*+'
    if dialect.width == 1:
        comment = rb"#++ [^\t\n\r]++"
    elif dialect.separator == b" ":
        comment = rb"#(?![^ \n]*+(?: ++[^ \n\r=][^ \n\r]*+){%d}[ \r]*+(?:\n|\Z))[^\n]*+" % (dialect.width - 1)
    else:
        comment = rb'#[^\t\n]*+(?!\t)|"?#++ [^\t\n\r]++'
    structure = rb'<(?![\s\d])[^\t\n]*>|"</?\w[^\t\n]*>"'
    return rb"%b(?:(?:%b|%b)%b)?" % (_blank(dialect), structure, comment, _blank(dialect))


def _blank(dialect: Dialect) -> bytes:
    return rb'(?:[ \t\r]|""(?!"))*+' if dialect.quoted else rb"[ \t\r]*+"


def _boundary(dialect: Dialect) -> re.Pattern[bytes]:
    """Finds the end of a sentence in a gap."""
    line = rb'%b(?:\n|"?</?(?:s|p|text|doc)[\s/>])' % _blank(dialect)
    return _compile(dialect, rb"\0|(?:\A|\n)%b|%b" % (line, BOM))


def _compile(dialect: Dialect, pattern: bytes) -> re.Pattern[bytes]:
    if dialect.newline == b"\r":
        pattern = pattern.replace(rb"\r", b"").replace(rb"\n", b"\r")
    return re.compile(pattern)


def _row(dialect: Dialect, captured: Collection[int], wrap: bytes, checked: bool) -> bytes:
    """A line of the usual width, in which `wrap` is put around the captured cells.

    Of a CoNLL-U line that has been `checked`, the columns after the captured ones are passed over.
    """
    width, separator = dialect.width, dialect.separator
    # CoNLL-U's last column is seldom wanted, and then it is quicker not to look inside.
    skims = dialect.conllu and max(captured) < width - 1
    if skims and checked:
        width = max(captured) + 2
    # A class of one character is the fastest. It may run over a line end, which `cut` then notices.
    cells = [rb"[^%b]*+" % separator] * (width - 1)
    # Where there is no separator to match, an empty cell would let the end of the text pass for a row.
    last = rb"[^%b\t\n]%b+" % (separator, b"*" if cells else b"+")
    cells.append(rb"[^\n]*+" if skims else last)
    between = [separator if separator == b"\t" else b" ++"] * (width - 1)
    if dialect.conllu:
        cells[0] = rb"[0-9]++"
    elif separator == b"\t":
        # TreeTagger sometimes doubles a tab. To allow any number anywhere would take exponential time.
        between[:3] = [rb"\t{1,4}?"] * len(between[:3])
    between.append(rb"\n?+" if skims else rb"[ \t\r]*+(?:\n|\Z)")
    row = [(wrap % cell if k in captured else cell) + between[k] for k, cell in enumerate(cells)]
    return b" *+" * (separator == b" ") + b"".join(row)


def _splitter(dialect: Dialect, places: Collection[int]) -> re.Pattern[bytes]:
    """Its groups are a gap, a row, and the cells at the places."""
    other = rb"(?:%b)?+(?:%b)(?:\n|\Z)" % (BOM, other_line(dialect))
    # Most rows have no gap before them, so that is tried first. Files joined end to end have a BOM each.
    no_gap = b"" if dialect.conllu else rb'(?![\s<#"\xef])'
    gap = rb"%b|(?:%b)*+(?:%b)?+" % (no_gap, other, BOM)
    # What is neither takes the rest of the text with it, and has no word.
    rest = rb"(?!%b|%b[0-9]).*|\Z" % (other, BOM) if dialect.conllu else b".*"
    row = _row(dialect, places, b"(%b)", checked=False)
    return _compile(dialect, b"(?s)(%b)(%b|%b)" % (gap, row, rest))


@lru_cache(maxsize=64)
def _cells(dialect: Dialect, places: tuple[int, ...]) -> re.Pattern[bytes]:
    return _compile(dialect, _row(dialect, places, b"(%b)", checked=True))


@lru_cache(maxsize=64)
def _pieces(dialect: Dialect, places: tuple[int, ...]) -> re.Pattern[bytes]:
    """Its groups take turns: what stays, a cell to change, what stays..."""
    return _compile(dialect, b"(%b)" % _row(dialect, places, b")(%b)(", checked=True))


def _places(fields: Collection[Field]) -> tuple[int, ...]:
    return tuple(sorted({int(field.place) for field in fields}))


class ColumnReader(Reader):
    """One tagger's columns. Blank lines, comments, structure lines, ranges and empty nodes are gaps."""

    def __init__(self, stream: Stream, dialect: Dialect, fields: dict[str, Field]) -> None:
        super().__init__(stream)
        self.fields = fields
        self.newline = dialect.newline
        self.dialect = dialect
        self.format = CONLLU if dialect.conllu else COLUMNS
        self._opening = dialect.opening
        self._values = Values(dialect.separator.decode(), dialect.quoted)
        self._tag_place = int(fields["tag"].place) if "tag" in fields else dialect.word
        self._places = sorted({dialect.word, self._tag_place})
        self._pattern = _splitter(dialect, self._places)
        self._boundary = _boundary(dialect)

    def cut(self, data: bytes, last: bool) -> tuple[Block, bytes]:
        end = len(data) if last else data.rfind(self.newline) + 1
        if end < len(self._opening):
            return Block([b""], [], [], []), data
        text = data[:end]
        try:
            text.decode()
        except UnicodeDecodeError as error:
            raise not_text(self.name, error, self.line, self.stream.remedy) from None
        if b"\0" in text:
            raise holds_nul(
                self.name, self.line + text.count(self.newline, 0, text.index(0)), self.stream.remedy
            )
        parts = self._pattern.split(text[len(self._opening) :])
        stride = 3 + len(self._places)
        gaps, tokens = parts[1::stride], parts[2::stride]
        words = parts[3 + self._places.index(self.dialect.word) :: stride]
        gaps[0], self._opening = self._opening + gaps[0], b""
        # The last one or two matches hold what follows the last row.
        count = len(words) - words[-2:].count(None)
        unended = count > 0 and not gaps[count] and not text.endswith(self.newline)
        lines, between = text.count(self.newline), b"".join(filter(None, gaps))
        if tokens[count] or lines != count - unended + between.count(self.newline):
            raise self._malformed(gaps, tokens, count)
        self.line += lines
        cells = parts[3 + self._places.index(self._tag_place) :: stride]
        del gaps[count + 1 :], tokens[count:], words[count:], cells[count:]
        tags = decoder(self._values, self.fields["tag"]).each(cells) if "tag" in self.fields else [""] * count
        return Block(gaps, tokens, words, tags), data[end:]

    def _malformed(self, gaps: list[bytes], tokens: list[bytes], count: int) -> InputError:
        line, dialect = self.line, self.dialect
        for index, (gap, token) in enumerate(zip(gaps, tokens)):
            line += gap.count(self.newline)
            row, _, more = token.partition(self.newline)
            if more or index == count:
                break
            line += 1
        found = len(row.split()) if dialect.separator == b" " else row.rstrip().count(b"\t") + 1
        usual = "CoNLL-U has" if dialect.conllu else "most lines have"
        problem = f"{found} column{'s' * (found > 1)} where {usual} {dialect.width}"
        if dialect.conllu and found == dialect.width:
            problem = "no number in its first column"
        return InputError(f"{self.name}:{line}: the line has {problem}: {row.decode().strip()[:60]}")

    def spell(self, word: bytes) -> str:
        return self._values.text(word)

    def is_boundary(self, gap: bytes) -> bool:
        return bool(self._boundary.search(gap))

    def read_all(self, fields: Sequence[Field], tokens: Sequence[bytes]) -> list[Sequence[str]]:
        places = _places(fields)
        cells = _cells(self.dialect, places).split(b"".join(tokens)) if fields else []
        return [
            decoder(self._values, field).each(cells[1 + places.index(int(field.place)) :: 1 + len(places)])
            for field in fields
        ]

    def write(self, tokens: Sequence[bytes], changes: Mapping[Field, Sequence[str]]) -> list[bytes]:
        if not changes:
            return list(tokens)
        places = _places(changes)
        parts = _pieces(self.dialect, places).split(b"".join(tokens))
        stride = 2 * len(places) + 2
        pieces = [parts[start::stride] for start in range(1, stride)]
        for field, values in changes.items():
            self._require_encodable(values)
            index = 2 * places.index(int(field.place)) + 1
            pieces[index] = editor(self._values, field).each(zip(pieces[index], values))
        return list(map(b"".join, zip(*pieces)))

    def _require_encodable(self, values: Sequence[str]) -> None:
        encoding = self.stream.encoding
        for value in () if encoding == "utf-8" else dict.fromkeys(values):
            try:
                value.encode(encoding)
            except UnicodeEncodeError:
                raise InputError(f'{self.name}: its encoding, {encoding}, cannot hold "{value}"') from None
