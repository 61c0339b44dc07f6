"""A column file's lines, as regular expressions over UTF-8 bytes."""

import re
from collections.abc import Sequence
from functools import lru_cache

from .dialect import BOM, Dialect

#: The first and last index of some columns that stand side by side.
Span = tuple[int, int]

_ENDS_SENTENCE = rb"(?i:s|sent|sentence|p|paragraph|text|doc)"


def compiled(dialect: Dialect, pattern: bytes) -> re.Pattern[bytes]:
    if dialect.newline == b"\r":
        pattern = pattern.replace(rb"\r", b"").replace(rb"\n", b"\r")
    return re.compile(pattern)


def cell(dialect: Dialect) -> bytes:
    """Any one cell."""
    separator = dialect.separator
    if dialect.is_csv:
        # A lone quote that nobody doubled must not open a cell of many lines.
        quoted = rb'"(?:[^"\n]|"")*+"|"(?!%b)(?:[^"]|"")*+"' % separator
        return rb'(?> *+(?:(?:%b) *+|(?!")[^%b\n]*+))' % (quoted, separator)
    if separator == b" " and dialect.quoted:
        return rb'(?>"(?:\\"(?!\s)|""|[^"\n])*+"|[^ \n]*+)'
    return rb"[^%b\n]*+" % separator


def other_line(dialect: Dialect) -> bytes:
    """A line that is no token. In a vertical, "#" and "<" are words where a token's columns follow them.

    A spreadsheet pads these lines with separators, and may put them in quotes.
    """
    if dialect.conll:
        return rb'"?#[^\n]*+|%b|[ \t\r]*+' % _range(dialect)
    structure = rb'<(?![\s\d])[^\t\n]*>|"</?\w[^\t\n]*>"'
    if dialect.is_csv:
        structure = rb'<(?![\s\d])[^%b\n]*>|"</?\w(?:[^"\n]|"")*>"' % dialect.separator
        comment = rb'#++ ++[^\n%b][^\n]*+|"#++ (?:[^"\n]|"")++"|#[^%b\n]*+(?!%b)' % (3 * (dialect.separator,))
    elif dialect.width == 1:
        comment = rb"#++ [^\t\n\r]++"
    elif dialect.separator == b" ":
        comment = rb"#(?![^ \n]*+(?: ++[^ \n\r=][^ \n\r]*+){%d}[ \r]*+(?:\n|\Z))[^\n]*+" % (dialect.width - 1)
    else:
        comment = rb'#[^\t\n]*+(?!\t)|"?#++ [^\t\n\r]++'
    blank = _blank(dialect)
    return rb"%b|%b(?:(?:%b|%b)%b)?" % (_range(dialect), blank, structure, comment, blank)


def _range(dialect: Dialect) -> bytes:
    """The line of a multiword token or an empty node."""
    if dialect.number is None:
        return b"(?!)"
    before = (cell(dialect) + dialect.separator) * dialect.number
    after = (
        rb"(?:\t[^\n]*+|[ \r]*+)"
        if dialect.conll
        else rb"(?:%b%b)*+[ \r]*+" % (dialect.separator, cell(dialect))
    )
    return before + rb'"?+\d++[-.](?!0\b)\d++"?+' + after


def _blank(dialect: Dialect) -> bytes:
    marks = rb"[ \t\r%b]" % (dialect.separator if dialect.is_csv else b"")
    return rb'(?:%b|""(?!"))*+' % marks if dialect.quoted else marks + b"*+"


def boundary(dialect: Dialect) -> re.Pattern[bytes]:
    """Finds the end of a sentence in a gap."""
    line = rb'%b(?:\n|"?</?%b[\s/>])' % (_blank(dialect), _ENDS_SENTENCE)
    return compiled(dialect, rb"\0|(?:\A|\n)%b|%b" % (line, BOM))


def separator(dialect: Dialect) -> bytes:
    return dialect.separator + b"++" * (dialect.separator == b" " or dialect.padded)


def _row(dialect: Dialect, spans: Sequence[Span], wrap: bytes, checked: bool, bare: bool = False) -> bytes:
    """A line of the usual width, in which `wrap` is put around the cells of each span.

    Of a CoNLL line that has been `checked`, the columns after the spans are passed over.
    With `bare`, a line may hold its first cell alone.
    """
    width, mark = dialect.width, dialect.separator
    wanted = max(last for _, last in spans) + 1
    # CoNLL-U's last column is seldom wanted, and then it is quicker not to look inside.
    skims = dialect.conll and wanted < width
    if skims and checked:
        width = wanted + 1
    if dialect.is_csv or (mark == b" " and dialect.quoted):
        cells = [cell(dialect)] * width
    else:
        # A class of one character is the fastest. It may run over a line end, which the reader then notices.
        cells = [cell(dialect) if bare else rb"[^%b]*+" % mark] * (width - 1)
        # Where there is no separator to match, an empty cell would let the end of the text pass for a row.
        cells.append(rb"[^\n]*+" if skims else rb"[^%b\t\n]%b+" % (mark, b"*" if cells else b"+"))
    between = [separator(dialect)] * (width - 1)
    if dialect.conll and dialect.number == 0:
        cells[0] = rb"[0-9]++"
    elif mark == b"\t" and not (dialect.conll or dialect.padded or dialect.ragged):
        # TreeTagger sometimes doubles a tab. To allow any number anywhere would take exponential time.
        between[:3] = [rb"\t{1,4}?"] * len(between[:3])
    opening, closing = wrap.split(b"%b")
    for first, last in spans:
        cells[first] = opening + cells[first]
        cells[last] += closing
    later = b"".join(map(bytes.__add__, between, cells[1:]))
    if skims:
        end = rb"\n?+"
    elif dialect.ragged:
        end = rb"(?:\t[^\n]*+)?+(?:\n|\Z)"
    else:
        end = rb"[ \t\r%b]*+(?:\n|\Z)" % (mark if dialect.is_csv else b"")
    return b" *+" * (mark == b" ") + (rb"(?!\Z)%b(?:%b)?" if bare else b"%b%b") % (cells[0], later) + end


def splitter(dialect: Dialect, spans: Sequence[Span], bare: bool) -> re.Pattern[bytes]:
    """Its groups are a gap, a row, and the cells of each span."""
    other = rb"(?:%b)?+(?:%b)(?:\n|\Z)" % (BOM, other_line(dialect))
    gap = rb"(?:%b)*+(?:%b)?+" % (other, BOM)
    # What is neither takes the rest of the text with it, and has no word.
    rest = b".*"
    # Most rows have no gap before them, so that is tried first. Files joined end to end have a BOM each.
    if dialect.conll and dialect.number == 0:
        gap, rest = b"|" + gap, rb"(?!%b|%b[0-9]).*|\Z" % (other, BOM)
    elif not dialect.conll and dialect.number is None:
        gap = rb'(?![\s<#"\xef,;])|' + gap
    row = _row(dialect, spans, b"(%b)", checked=False, bare=bare)
    return compiled(dialect, rb"(?s)(%b)(%b%b|%b)" % (gap, rb"(?!\Z)" * (dialect.width == 1), row, rest))


@lru_cache(maxsize=64)
def cells(dialect: Dialect, places: tuple[int, ...]) -> re.Pattern[bytes]:
    """Its groups are the cells at the places."""
    return compiled(dialect, _row(dialect, [(place, place) for place in places], b"(%b)", checked=True))


@lru_cache(maxsize=64)
def pieces(dialect: Dialect, places: tuple[int, ...]) -> re.Pattern[bytes]:
    """Its groups take turns: what stays, a cell to change, what stays..."""
    row = _row(dialect, [(place, place) for place in places], b")(%b)(", checked=True)
    return compiled(dialect, b"(%b)" % row)


def unclosed_row(dialect: Dialect) -> re.Pattern[bytes]:
    """Matches the start of a row that is cut short inside quotes."""
    return compiled(dialect, rb'(?:%b%b)*+ *+"(?:[^"]|"")*+\Z' % (cell(dialect), dialect.separator))


def bare_row(dialect: Dialect) -> re.Pattern[bytes]:
    """Matches a row with a word and nothing else."""
    return compiled(dialect, rb" *+%b%b\n?\Z" % (cell(dialect), _blank(dialect)))
