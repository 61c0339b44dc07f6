"""Work out from the start of a column file how its lines are laid out, and where its tokens begin."""

import codecs
import re
from collections import Counter
from itertools import filterfalse

from ...errors import InputError, holds_nul, not_text
from ..fields import Field
from ..reader import Options
from ..stream import Stream
from .cells import Values
from .names import CONLLU, Table, guess_names, is_header, names_of, views_of
from .reader import BOM, Dialect, other_line

#: A title takes up no more lines than this.
_MAX_TITLE = 5
#: A file has every text in quotes if the last so many of the rows that were looked at have.
_QUOTED_ROWS = 50


def describe_columns(
    stream: Stream, options: Options, suffix: str
) -> tuple[Dialect, dict[int, dict[str, Field]]]:
    """The file's dialect, and the fields of each view: each tagger's, and the gold one if it has one."""
    head = _head(stream)
    newline = "\r" if "\r" in head and "\n" not in head else "\n"
    lines = head.replace("\ufeff", "").split(newline)
    rows = _rows(lines, quoted=False)
    separator = "\t" if not rows or any("\t" in row.strip() for row in rows) else " "
    quoted = bool(rows) and all(row.startswith('"') and row[1:2] != separator for row in rows[-_QUOTED_ROWS:])
    if quoted:
        rows = _rows(lines, quoted=True)
    table = _table(rows, Values(separator, quoted))
    title = _title(table, rows, lines)
    header = names_of(table[title]) if is_header(table[title:]) else []
    skipped = title + bool(header)
    opening = BOM if head.startswith("\ufeff") else b""
    if skipped:
        above = head.split(newline)[: _line_of(skipped - 1, rows, lines) + 1]
        opening = (newline.join(above) + newline)[: len(head)].encode()
    table = table[skipped:]
    width = _width(table) if table else 2
    dialect = Dialect(width, 0, False, newline.encode(), separator.encode(), opening, bool(header), quoted)
    if suffix == ".conllu" or (width == len(CONLLU) and not options.columns and _numbered(table)):
        dialect = dialect._replace(width=len(CONLLU), word=1, conllu=True, separator=b"\t")
        return dialect, views_of(CONLLU, table, "_", options.untagged)
    if not table:
        return dialect, {1: {}}
    if width == 1:
        _require_no_other_separator(table, stream.name)
    if options.columns:
        names = names_of(options.columns.split(","))
    elif options.untagged and width == 1 and not header:
        names = ["word"]
    elif options.untagged and separator == " " and width > 3 and not header:
        raise InputError(
            f"{stream.name}: tokenise the text, a word to a line, or name its columns with --columns"
        )
    else:
        names = guess_names(header, table, width, suffix, stream.name)
    _require_sound(names, table, width, stream.name)
    dialect = dialect._replace(width=max(width, len(names)), word=names.index("word"))
    return dialect, views_of(names, table, "", options.untagged)


def _head(stream: Stream) -> str:
    """The whole lines among the bytes that were looked at."""
    try:
        head = codecs.getincrementaldecoder(stream.encoding)().decode(stream.head)
    except UnicodeDecodeError as error:
        error.encoding = stream.encoding
        raise not_text(stream.name, error, 1, stream.remedy) from None
    if "\0" in head:
        raise holds_nul(stream.name, head.count("\n", 0, head.index("\0")) + 1, stream.remedy)
    return head if stream.ended else head[: max(head.rfind("\n"), head.rfind("\r")) + 1] or head


def _rows(lines: list[str], quoted: bool) -> list[str]:
    is_other = re.compile(other_line(Dialect(2, 0, quoted=quoted)).decode(), re.ASCII).fullmatch
    return list(filterfalse(is_other, lines))


def _table(rows: list[str], values: Values) -> Table:
    if values.separator == "\t":
        table = [row.strip("\r ").split("\t") for row in rows]
    else:
        # A no-break space, as in a number, is part of its word.
        table = [re.split(" +", row.strip("\r\t ")) for row in rows]
    return [list(map(values.unquote, cells)) if '"' in row else cells for row, cells in zip(rows, table)]


def _title(table: Table, rows: list[str], lines: list[str]) -> int:
    """How many rows at the top are a title. They fill one cell, where a token fills more.

    A lone word is an untagged token, unless a header or an empty row sets it apart.
    """
    size = next((k for k, cells in enumerate(table[: _MAX_TITLE + 1]) if "".join(cells[1:]).strip()), 0)
    if not size or is_header(table[size:]):
        return size
    all_tagged = all("".join(cells[1:]).strip() for cells in table[size:])
    while size and not _is_phrase(table[size - 1][0]):
        if all_tagged and not lines[_line_of(size - 1, rows, lines) + 1].strip(' \t\r"'):
            break
        size -= 1
    return size


def _is_phrase(text: str) -> bool:
    return len(text.split()) > 1 and any(map(str.isalpha, text))


def _line_of(row: int, rows: list[str], lines: list[str]) -> int:
    line = -1
    for text in rows[: row + 1]:
        line = lines.index(text, line + 1)
    return line


def _width(table: Table) -> int:
    """The usual number of columns. Empty ones at the end count only where a usual line fills them."""
    usual = Counter(map(len, table)).most_common(1)[0][0]
    rows = [cells for cells in table if len(cells) == usual]
    while usual > 1 and not any(cells[usual - 1].strip() for cells in rows):
        usual -= 1
    return usual


def _numbered(table: Table) -> bool:
    return 2 * sum(cells[0][:1].isdecimal() for cells in table) > len(table)


def _require_no_other_separator(table: Table, name: str) -> None:
    for mark, marks in ((";", "semicolons"), (",", "commas")):
        if 2 * sum(mark in cells[0][1:-1] for cells in table) > max(len(table), 2):
            raise InputError(f"{name}: its columns are separated by {marks}; save it with tabs between them")


def _require_sound(names: list[str], table: Table, width: int, name: str) -> None:
    if len(names) > max(map(len, table)):
        raise InputError(f"{name}: {len(names)} columns are named, but its lines have {width}")
    repeated = [each for each, times in Counter(names).items() if times > 1 and each != "-"]
    if repeated or "word" not in names:
        problem = f"two columns are named {repeated[0]}" if repeated else "no column is named word"
        raise InputError(f"{name}: {problem}; name them as in --columns word,lemma,tag")
