"""Where each format keeps a number's label and its probability: attributes, keys in MISC, or columns."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ...runtime.corpus.cursor import Cursor
from ...runtime.errors import InputError
from ...runtime.formats.columns.append import widenable, widened, with_headings
from ...runtime.formats.columns.dialect import Dialect
from ...runtime.formats.fields import Field, Keyed
from ...runtime.formats.reader import CONLLU, XML
from .mentions import Passage
from .naive_bayes import Answer

#: Whether each label means a year. None leaves the number out of training.
_LABELS = {"year": True, "num": False, "numeral": False, "skip": None, "_": None, "-": None, "": None}
#: The namespace that XML reserves, or anything that is no plain name.
_BAD_NAME = re.compile(r"(?i)xml.*|(?![a-z_][a-z0-9_.-]*\Z).*", re.S | re.A)


class Names(NamedTuple):
    """What the label and its probability are called. The defaults are TEI's attributes."""

    label: str = "type"
    probability: str = "cert"


class Marks:
    def __init__(self, cursor: Cursor, names: Names) -> None:
        if names.label == names.probability or any(map(_BAD_NAME.fullmatch, names)):
            raise InputError("--label and --probability need two different names of ASCII letters and digits")
        self._cursor, self._reader, self._names = cursor, cursor.reader, names
        #: The layout of a file to which columns are added. Other formats have fields to write to.
        self._table: Dialect | None = None
        self._fields: Sequence[Field] = [Field(name) for name in names]
        self._columns = self._reader.named
        if self._reader.format == CONLLU and "misc" in self._columns:
            self._fields = [Keyed(self._columns["misc"].place, name) for name in names]
        elif self._reader.format != XML:
            self._table = widenable(self._reader, names.label)
        self._started = False

    def labels(self, passage: Passage) -> list[bool | None]:
        """For each mention, whether the file calls it a year."""
        name = self._names.label
        field = self._columns.get(name.lower()) if self._table else self._fields[0]
        if not field:
            raise InputError(
                f"{self._reader.name}: no column is named {name}; name the one with YEAR and NUM, as in "
                f"--columns word,tag,{name}, or give --year-tag"
            )
        labels = self._read(field, passage)
        for mention, label in zip(passage.mentions, labels):
            if mention.values and label.lower() not in _LABELS:
                raise InputError(
                    f"{self._cursor.place(mention.row)}: {mention.token.word} has the label {label!r}; "
                    "expected YEAR, NUM or SKIP"
                )
        return [_LABELS.get(label.lower()) for label in labels]

    def marked(self, passage: Passage, answers: Sequence[Answer]) -> bytes:
        """The passage's text, with an answer on each mention."""
        rows = [mention.row for mention in passage.mentions]
        values = [("YEAR" if each.is_year else "NUM", f"{each.probability:.4f}") for each in answers]
        gaps, tokens = passage.gaps.copy(), passage.tokens.copy()
        if self._table:
            cells = dict(zip(rows, values))
            tokens = [widened(self._table, line, cells.get(row, "__")) for row, line in enumerate(tokens)]
            if not self._started:
                self._check_headings(self._table)
                gaps[0] = with_headings(self._table, gaps[0], self._names)
        elif rows:
            self._check_free(passage)
            changes = dict(zip(self._fields, zip(*values)))
            for row, token in zip(rows, self._reader.write([tokens[row] for row in rows], changes)):
                tokens[row] = token
        self._started = True
        return b"".join(map(bytes.__add__, gaps, tokens))

    def _read(self, field: Field, passage: Passage) -> Sequence[str]:
        tokens = [passage.tokens[mention.row] for mention in passage.mentions]
        return self._reader.read(field, tokens) if tokens else []

    def _check_free(self, passage: Passage) -> None:
        """Only a year tagger's own marks may be replaced."""
        old = zip(passage.mentions, *(self._read(field, passage) for field in self._fields))
        for mention, label, probability in old:
            if label.lower() not in _LABELS:
                raise self._taken(self._cursor.place(mention.row), "label")
            if probability and not label:
                raise self._taken(self._cursor.place(mention.row), "probability")

    def _check_headings(self, table: Dialect) -> None:
        for option, name in self._names._asdict().items():
            if table.has_header and name.lower() in self._columns:
                raise self._taken(f"{self._reader.name}:{table.opening.count(table.newline)}", option)

    def _taken(self, place: str, option: str) -> InputError:
        name = getattr(self._names, option)
        return InputError(f'{place}: "{name}" is in use here; choose another name with --{option}')
