"""The first rows of a column file, cut into cells, and what they show of its dialect."""

import re
from collections import Counter
from itertools import filterfalse
from typing import NamedTuple

from ...errors import InputError
from . import patterns
from .cells import ENTITIES, ENTITY, Values
from .dialect import BOM, Dialect
from .names import Table, is_header, names_of

#: A title takes up no more lines than this.
_MAX_TITLE = 5
#: So many tagged rows in a row show that a tagger leaves out no word.
_TAGGED_ROWS = 10
#: A file has every text in quotes if the last so many of the rows that were looked at have.
_QUOTED_ROWS = 50
#: The first separator in a row.
_SEPARATOR = re.compile(r"[^\t ,;]*+([\t ,;]).")
#: It may run over several lines.
_QUOTED_CELL = re.compile(r'(?<![^\n,;])"(?:[^"]|"")*+"(?![^\r\n,;])')
_STRUCTURE = re.compile(r'"?</?[A-Za-z][^\t]*>"?[\s,;]*')
_VERTICAL_SUFFIXES = (".vert", ".vrt")


class Sample(NamedTuple):
    dialect: Dialect
    #: The names in the header row, if there is one.
    header: list[str]
    #: The rows below it.
    table: Table
    #: Whether blank lines or tags set its sentences apart.
    marks_sentences: bool


def take_sample(head: str, suffix: str) -> Sample:
    newline = "\r" if "\r" in head and "\n" not in head else "\n"
    text = head.replace("\ufeff", "").replace(newline, "\n")
    lines = text.split("\n")
    rows = _rows(lines, Dialect(2))
    dialect = Dialect(2, separator=_separator(rows, suffix).encode())
    if dialect.is_csv:
        record = f"{_cell(dialect)}(?:{dialect.separator.decode()}{_cell(dialect)})*+"
        lines = re.findall(rf"((?:{record})?+[^\n]*+)(?:\n|\Z)", text)
        rows = _rows(lines, dialect)
    if _are_quoted(rows[-_QUOTED_ROWS:], dialect):
        dialect = dialect._replace(quoted=True)
        rows = _rows(lines, dialect)
    table = _table(rows, dialect)
    title = _title(table, rows, lines)
    header = names_of(table[title]) if is_header(table[title:]) else []
    skipped = title + bool(header)
    opening = BOM if head.startswith("\ufeff") else b""
    if skipped:
        height = "\n".join(lines[: _line_of(skipped - 1, rows, lines) + 1]).count("\n") + 1
        opening = (newline.join(head.split(newline)[:height]) + newline)[: len(head)].encode()
    table = table[skipped:]
    others = set(lines).difference(rows)
    is_vertical = suffix in _VERTICAL_SUFFIXES or any(map(_STRUCTURE.fullmatch, others))
    dialect = dialect._replace(
        width=usual_width(table) if table else 2,
        newline=newline.encode(),
        opening=opening,
        has_header=bool(header),
        escaped=_escaped(table) if is_vertical else None,
    )
    inner = lines[_line_of(skipped, rows, lines) :] if table else []
    return Sample(dialect, header, table, _marks_sentences("\n".join(inner)))


def _separator(rows: list[str], suffix: str) -> str:
    """Commas or semicolons come before any space in most rows. Of the two, the more regular one counts."""
    has_tabs = not rows or any("\t" in row.strip() for row in rows)
    if has_tabs and suffix != ".csv":
        return "\t"
    rows = _QUOTED_CELL.sub("x", "\n".join(rows)).split("\n")
    # A line with an odd quote may be part of a cell that the sample cuts short.
    bare = [re.sub('"[^"]*"', "x", row.strip(" \r")) for row in rows if row.count('"') % 2 == 0]
    firsts = Counter(found[1] for row in bare if (found := _SEPARATOR.match(row)))
    if (suffix == ".csv" and not has_tabs and firsts.keys() - {" "}) or 2 * (firsts[","] + firsts[";"]) > len(
        bare
    ):
        return max(",;", key=lambda mark: (_regularity(bare, mark), firsts[mark]))
    return "\t" if has_tabs else " "


def _regularity(rows: list[str], mark: str) -> int:
    """How many rows have the mark as often as is usual."""
    return max(Counter(row.count(mark) for row in rows if mark in row).values(), default=0)


def _cell(dialect: Dialect) -> str:
    return patterns.cell(dialect).decode()


def _rows(lines: list[str], dialect: Dialect) -> list[str]:
    is_other = re.compile(patterns.other_line(dialect).decode(), re.ASCII).fullmatch
    return list(filterfalse(is_other, lines))


def _are_quoted(rows: list[str], dialect: Dialect) -> bool:
    """R leaves numbers bare, and a quote alone in its cell is a word."""
    separator = dialect.separator.decode()
    opening = '"' if dialect.is_csv else f'"(?!{separator})'
    return bool(rows) and all(re.match(rf"(?:\d++{separator})*+{opening}", row) for row in rows)


def _table(rows: list[str], dialect: Dialect) -> Table:
    if dialect.separator == b"\t":
        table = [row.strip("\r ").split("\t") for row in rows]
    else:
        # A no-break space, as in a number, is part of its word.
        cells = re.compile(rf"(?:\A|{patterns.separator(dialect).decode()})({_cell(dialect)})").findall
        table = [[cell.strip(" ") for cell in cells(row.strip("\r\t "))] or [row] for row in rows]
    unquote = Values.of(dialect).unquote
    return [list(map(unquote, cells)) if '"' in row else cells for row, cells in zip(rows, table)]


def _title(table: Table, rows: list[str], lines: list[str]) -> int:
    """How many rows at the top are a title. They fill one cell, where a token fills more.

    A lone word is an untagged token, unless a header or an empty row sets it apart.
    """
    size = next((k for k, cells in enumerate(table[: _MAX_TITLE + 1]) if _is_tagged(cells)), 0)
    if not size or is_header(table[size:]):
        return size
    all_tagged = all(map(_is_tagged, table[size:]))
    while size and not _is_phrase(table[size - 1][0]):
        if all_tagged and not lines[_line_of(size - 1, rows, lines) + 1].strip(' \t\r",;'):
            break
        size -= 1
    return size


def require_no_lone_title(sample: Sample, name: str) -> None:
    """Refuse a first row that is the only one without a tag, as it may be a title of one word."""
    first, *others = sample.table
    if sample.header or _is_tagged(first) or not any(map(str.isalpha, first[0])):
        return
    if len(others) >= _TAGGED_ROWS and all(map(_is_tagged, others)):
        line = sample.dialect.opening.count(sample.dialect.newline) + 1
        raise InputError(
            f'{name}:{line}: "{first[0][:40]}" may be a title or a word without a tag; '
            "put an empty line below a title, or give a word the tag _"
        )


def _is_tagged(cells: list[str]) -> bool:
    return bool("".join(cells[1:]).strip())


def _is_phrase(text: str) -> bool:
    # Excel takes a first line such as `sep=;` to name the separator.
    return text == "sep=" or (len(text.split()) > 1 and any(map(str.isalpha, text)))


def _line_of(row: int, rows: list[str], lines: list[str]) -> int:
    line = -1
    for text in rows[: row + 1]:
        line = lines.index(text, line + 1)
    return line


def usual_width(table: Table) -> int:
    """The usual number of columns. Empty ones at the end count only where a usual line fills them."""
    usual = Counter(map(len, table)).most_common(1)[0][0]
    rows = [cells for cells in table if len(cells) == usual]
    while usual > 1 and not any(cells[usual - 1].strip() for cells in rows):
        usual -= 1
    return usual


def without_padding(sample: Sample, named: int) -> Sample:
    """Take a run of tabs for one separator, where that alone gives the rows one width, or the `named` one."""
    dialect, table = sample.dialect, sample.table
    gappy = [cells for cells in table if "" in cells and any(cells[cells.index("") :])]
    if dialect.separator != b"\t" or 10 * len(gappy) < len(table):
        return sample
    filled = [list(filter(None, cells)) or [""] for cells in table]
    widths = set(map(len, filled)) - {1}
    is_even = len({len("\t".join(cells).rstrip("\t").split("\t")) for cells in table} - {1}) == 1
    if len(widths) != 1 or not all(cells[0] for cells in table):
        return sample
    (width,) = widths
    header = [name for name in sample.header if name != "-"]
    if max(named, len(header)) > width or (is_even and len(header) < len(sample.header)):
        return sample
    return sample._replace(dialect=dialect._replace(width=width, padded=True), header=header, table=filled)


def _escaped(table: Table) -> str:
    """CWB wants entities for `&`, `<` and `>`. A vertical that leaves one bare goes on doing so."""
    text = " ".join(map(" ".join, table))
    bare = ENTITY.sub("", text)
    return "".join(
        character
        for character, entity in ENTITIES.items()
        if entity in text or (character in "&<>" and character not in bare)
    )


def _marks_sentences(text: str) -> bool:
    return bool(re.search(r"(?i)\n[ \t\r]*+\n\s*+\S|\n</?(?:s|sent|sentence)[\s>]", text))
