"""The rows and cells of an answers file, as metatag writes them and as spreadsheets save them."""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from contextlib import closing
from typing import NamedTuple
from unicodedata import normalize

from ..errors import InputError, Pathname, holds_nul, not_text
from ..formats.stream import CHUNK, Stream
from ..formats.unread import refuse_binary
from ..output import write_text

#: The columns that every answers file has.
REQUIRED = ("file", "token", "layer", "word", "answer")
_SEPARATORS = "\t,;"
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*+"
#: What a spreadsheet would take for a formula, a quoted cell, a truth value, or a number, date or time.
_NOT_TEXT = re.compile(
    rf"""'*+(?:[=+\-@"#].*|true|false|(?=.*\d)(?:[\W\d_]|[et]|[ap]m|{_MONTH})++)""", re.I | re.S
)
#: A cell that is one quotation mark, as a text editor leaves it.
_LONE_QUOTE = re.compile(r'(?<=\t)"(?=\t)')


def guarded(text: str) -> str:
    """A cell that stays text in a spreadsheet, on one line.

    >>> print(*map(guarded, ["=", "-5", "1/2", "Mar-5", "true", "'s", "Person=3", "1.xml"]))
    '= '-5 '1/2 'Mar-5 'true 's Person=3 1.xml
    """
    text = " ".join(text.split())
    return f"'{text}" if _NOT_TEXT.fullmatch(text) else text


def unguarded(cell: str) -> str:
    return cell.removeprefix("'") if _NOT_TEXT.fullmatch(cell) else cell


class Row(NamedTuple):
    #: As a spreadsheet counts, from 1.
    number: int
    #: By heading, which is in lower case. They still have their guards.
    cells: dict[str, str]


class Sheet:
    """Keeps what it does not know, such as a title or a column of notes, so that saving loses nothing."""

    def __init__(self, records: list[list[str]], separator: str = "\t") -> None:
        self._records, self._separator = records, separator
        #: The numbers of the header rows.
        self._headers = {number for number, record in enumerate(records, 1) if _is_header(record)}

    @classmethod
    def read(cls, path: Pathname) -> "Sheet":
        text = _text_of(path)
        for line in text.split("\n"):
            for separator in _SEPARATORS:
                if _is_header(line.replace('"', "").split(separator)):
                    records = _records(path, text, separator)
                    if headers := [n for n, record in enumerate(records) if _is_header(record)]:
                        _require_distinct(path, records, headers[0])
                        return cls(records, separator)
        raise InputError(
            f"{path}:1: this is not an answers file: no row has the headings {', '.join(REQUIRED)}"
        )

    def rows(self) -> Iterator[Row]:
        """Those below the header. Where files were joined, each part has its own."""
        headings: list[str] = []
        for number, record in enumerate(self._records, 1):
            if number in self._headers:
                headings = list(map(_heading, record))
            elif headings and any(map(str.strip, record)):
                cells = dict(zip(headings, map(str.strip, record)))
                yield Row(number, dict.fromkeys(REQUIRED, "") | cells)

    def add(self, values: Mapping[str, str]) -> int:
        """Add a row, and any columns that it needs. Returns its number."""
        self._records.append([])
        self.change(len(self._records), values)
        return len(self._records)

    def change(self, number: int, values: Mapping[str, str]) -> None:
        record = self._records[number - 1]
        header = self._records[max(each for each in self._headers if each < number) - 1]
        headings = list(map(_heading, header))
        for name, value in values.items():
            if _heading(name) not in headings:
                header.append(name)
                headings.append(_heading(name))
            record += [""] * (len(headings) - len(record))
            record[headings.index(_heading(name))] = value

    def save(self, path: Pathname | None) -> None:
        """The file is replaced whole or not at all."""
        lines = (self._separator.join(map(self._quoted, record)) + "\n" for record in self._records)
        # Without a byte-order mark, Excel does not read UTF-8.
        write_text(path, "\ufeff" + "".join(lines))

    def _quoted(self, cell: str) -> str:
        """Only where need be, so that `cut` and `awk` can read the file too."""
        if cell.startswith('"') or self._separator in cell or "\n" in cell:
            return '"' + cell.replace('"', '""') + '"'
        return cell


def _text_of(path: Pathname) -> str:
    remedy = "save it as UTF-8, with tabs or commas between the cells"
    with closing(Stream(path)) as stream:
        data = b"".join(iter(lambda: stream.read(CHUNK), b""))
    refuse_binary(data, str(path))
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise not_text(path, error, remedy=remedy) from None
    if "\0" in text:
        raise holds_nul(path, text.count("\n", 0, text.index("\0")) + 1, remedy)
    return re.sub(r"\r+\n?", "\n", normalize("NFC", text))


def _records(path: Pathname, text: str, separator: str) -> list[list[str]]:
    if separator == "\t":
        text = _LONE_QUOTE.sub('""""', text)
    records: list[list[str]] = []
    try:
        records.extend(csv.reader(io.StringIO(text), delimiter=separator, strict=True, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(
            f"{path}:{len(records) + 1}: a cell opens with a quotation mark, and does not end with one "
            f"({error}); put ' before a mark that belongs to the answer"
        ) from None
    return records


def _heading(cell: str) -> str:
    return cell.strip().lstrip("\ufeff").lower()


def _is_header(record: list[str]) -> bool:
    return set(map(_heading, record)).issuperset(REQUIRED)


def _require_distinct(path: Pathname, records: list[list[str]], header: int) -> None:
    headings = list(map(_heading, records[header]))
    for name in REQUIRED:
        if headings.count(name) > 1:
            raise InputError(f'{path}:{header + 1}: two columns are headed "{name}"; rename one')
