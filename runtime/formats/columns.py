"""Files with a token on each line: CoNLL-U, verticals, TG3 and their like."""

import re
from collections.abc import Collection, Mapping, Sequence
from sys import intern
from typing import NamedTuple
from unicodedata import normalize

from ..cache import Cache
from ..errors import InputError, not_text
from .fields import Field
from .reader import Block, Reader
from .stream import Stream


class Dialect(NamedTuple):
    """How one file lays out its lines."""

    width: int
    #: The index of the word's column.
    word: int
    conllu: bool = False
    newline: bytes = b"\n"
    separator: bytes = b"\t"
    #: The byte-order mark and the header row.
    opening: bytes = b""


def other_line(conllu: bool) -> bytes:
    """A line that is no token. In a vertical, "#" and "<" are words where more columns follow them."""
    if conllu:
        return rb"#[^\n]*+|\d++[-.]\d++\t[^\n]*+|[ \t\r]*+"
    return rb"[ \t\r]*+(?:<[^\t\n]*>[ \t\r]*+|#[^\t\n]*+)?"


class ColumnReader(Reader):
    """One tagger's columns. Blank lines, comments, structure lines, ranges and empty nodes are gaps."""

    def __init__(self, stream: Stream, dialect: Dialect, fields: dict[str, Field]) -> None:
        super().__init__(stream)
        self.fields = fields
        self.newline = dialect.newline
        self._dialect = dialect
        self._opening = dialect.opening
        self._decoders: Cache[Field, Cache[bytes, str]] = Cache(
            lambda f: Cache(lambda cell: intern(f.get(cell.decode().strip("\r"))))
        )
        self._editors: Cache[Field, Cache[tuple[bytes, str], bytes]] = Cache(self._editor)
        self._tag_place = int(fields["tag"].place) if "tag" in fields else dialect.word
        self._places = sorted({dialect.word, self._tag_place})
        # Most rows have no gap before them, which their first characters show.
        no_gap = rb"(?=[0-9]++\t)" if dialect.conllu else rb"(?![\s<#])"
        gap = rb"%b|(?:(?:%b)(?:\n|\Z))*+" % (no_gap, other_line(dialect.conllu))
        # What is not a row takes the rest of the text with it, and has no word.
        self._pattern = self._compile(rb"(?s)(%b)(%b|.*)" % (gap, self._row(self._places, checked=False)))

    @property
    def dialect(self) -> Dialect:
        return self._dialect

    def _compile(self, pattern: bytes) -> re.Pattern[bytes]:
        if self.newline == b"\r":
            pattern = pattern.replace(rb"\r", b"").replace(rb"\n", b"\r")
        return re.compile(pattern)

    def _row(self, captured: Collection[int], wrap: bytes = b"(%b)", checked: bool = True) -> bytes:
        """A line of the usual width. TreeTagger sometimes doubles a tab, which does not shift the columns.

        Of a CoNLL-U line that has been `checked`, the columns after the captured ones are passed over.
        """
        width, _, conllu, _, separator, _ = self._dialect
        # CoNLL-U's last column is seldom wanted, and then it is quicker not to look inside.
        skims = conllu and max(captured) < width - 1
        if skims and checked:
            width = max(captured) + 2
        # A class of one character is the fastest. It may run over a line end, which `cut` then notices.
        cells = [rb"[^%b]*+" % separator] * (width - 1)
        # Where there is no separator to match, an empty cell would let the end of the text pass for a row.
        cells.append(rb"[^\n]*+" if skims else rb"[^%b\n]%b+" % (separator, b"*" if cells else b"+"))
        if conllu:
            cells[0] = rb"[0-9]++"
        between = separator if conllu else separator + (b"+?" if separator == b"\t" else b"++")
        row = between.join(wrap % cell if index in captured else cell for index, cell in enumerate(cells))
        return b" *+" * (separator == b" ") + row + (rb"\n?+" if skims else rb"[ \t\r]*+(?:\n|\Z)")

    def cut(self, data: bytes, last: bool) -> tuple[Block, bytes]:
        end = len(data) if last else data.rfind(self.newline) + 1
        if end < len(self._opening):
            return Block([b""], [], [], []), data
        text = data[:end]
        try:
            text.decode()
        except UnicodeDecodeError as error:
            raise not_text(self.name, error, self.line, self.stream.remedy) from None
        parts = self._pattern.split(text[len(self._opening) :])
        stride = 3 + len(self._places)
        gaps, tokens = parts[1::stride], parts[2::stride]
        words = parts[3 + self._places.index(self._dialect.word) :: stride]
        gaps[0], self._opening = self._opening + gaps[0], b""
        # The pattern's last one or two matches hold what follows the last row.
        count = len(words) - words[-2:].count(None)
        unended = not text.endswith(self.newline) and count > 0 and not gaps[count]
        lines, between = text.count(self.newline), b"".join(filter(None, gaps))
        if tokens[count] or b"\0" in text or lines != count - unended + between.count(self.newline):
            raise self._malformed(gaps, tokens, count)
        self.line += lines
        cells = parts[3 + self._places.index(self._tag_place) :: stride]
        del gaps[count + 1 :], tokens[count:], words[count:], cells[count:]
        tags = self._decoders[self.fields["tag"]].each(cells) if "tag" in self.fields else [""] * count
        return Block(gaps, tokens, words, tags), data[end:]

    def _malformed(self, gaps: list[bytes], tokens: list[bytes], count: int) -> InputError:
        line = self.line
        width, _, conllu, _, separator, _ = self._dialect
        for index, (gap, token) in enumerate(zip(gaps, tokens)):
            line += gap.count(self.newline)
            row, _, more = token.partition(self.newline)
            if b"\0" in gap + row:
                return InputError(f"{self.name}:{line}: the text holds a NUL byte; {self.stream.remedy}")
            if more or index == count:
                break
            line += 1
        found = row.rstrip().count(separator) + 1
        usual = "CoNLL-U has" if conllu else "most lines have"
        problem = f"{found} column{'s' * (found > 1)} where {usual} {width}"
        if conllu and found == width:
            problem = "no number in its first column"
        return InputError(f"{self.name}:{line}: the line has {problem}: {row.decode().strip()[:60]}")

    def spell(self, word: bytes) -> str:
        return normalize("NFC", word.decode().strip(" \r"))

    def starts(self, gaps: Sequence[bytes]) -> list[bool]:
        boundary = self._compile(rb"\0|(?:\A|\n)[ \t\r]*(?:\n|</?(?:s|p|text|doc)[\s/>])").search
        return [bool(gap and boundary(gap)) for gap in gaps]

    def read(self, field: Field, tokens: Sequence[bytes]) -> Sequence[str]:
        cells = self._compile(self._row([int(field.place)])).findall(b"".join(tokens))
        return self._decoders[field].each(cells)

    def write(self, tokens: Sequence[bytes], changes: Mapping[Field, Sequence[str]]) -> list[bytes]:
        fields: dict[int, list[Field]] = {}
        for field in sorted(changes, key=lambda field: int(field.place)):
            fields.setdefault(int(field.place), []).append(field)
        if not fields:
            return list(tokens)
        # The groups take turns: what stays, a cell to change, what stays...
        rows = self._compile(b"(%b)" % self._row(fields, b")(%b)(")).findall(b"".join(tokens))
        pieces: list[Sequence[bytes]] = list(zip(*rows))
        for index, sharing in enumerate(fields.values()):
            for field in sharing:
                cells = pieces[2 * index + 1]
                pieces[2 * index + 1] = self._editors[field].each(zip(cells, changes[field]))
        return list(map(b"".join, zip(*pieces)))

    def close(self) -> None:
        super().close()
        # The editors refer back to the reader, and the cycle would keep them until a collection.
        self._editors.clear()

    def _editor(self, field: Field) -> Cache[tuple[bytes, str], bytes]:
        def edit(change: tuple[bytes, str]) -> bytes:
            cell, value = change
            old = cell.decode().rstrip(" \r")
            if field.get(old) == value:
                return cell
            # A column has no escapes. White space that would end it becomes a space, or a no-break space.
            new = re.sub("[\t\n\r]", " ", field.put(old, value))
            if self._dialect.separator == b" ":
                new = new.replace(" ", "\xa0") or "_"
            try:
                new.encode(self.stream.encoding)
            except UnicodeEncodeError:
                raise InputError(
                    f'{self.name}: its encoding, {self.stream.encoding}, cannot hold "{new}"'
                ) from None
            return new.encode() + cell[len(old.encode()) :]

        return Cache(edit)
