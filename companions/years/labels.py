"""Read and write a number's label and its probability, without replacing anything of the file's own."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ...runtime.corpus.cursor import Cursor
from ...runtime.errors import InputError
from ...runtime.formats.added import AddedFields
from ...runtime.formats.fields import Field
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
        self._added = AddedFields(self._reader, names)
        self._started = False

    def labels(self, passage: Passage) -> list[bool | None]:
        """For each mention, whether the file calls it a year."""
        name = self._names.label
        field = self._reader.named.get(name.lower()) if self._added.table else self._added.fields[0]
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
        gaps = passage.gaps.copy()
        if not self._started:
            self._check_headings()
            gaps[0] = self._added.opening(gaps[0])
        if not self._added.table:
            self._check_free(passage)
        tokens = self._added.written(passage.tokens, rows, values)
        self._started = True
        return b"".join(map(bytes.__add__, gaps, tokens))

    def _read(self, field: Field, passage: Passage) -> Sequence[str]:
        tokens = [passage.tokens[mention.row] for mention in passage.mentions]
        return self._reader.read(field, tokens) if tokens else []

    def _check_free(self, passage: Passage) -> None:
        """Only a year tagger's own marks may be replaced."""
        old = zip(passage.mentions, *(self._read(field, passage) for field in self._added.fields))
        for mention, label, probability in old:
            if label.lower() not in _LABELS:
                raise self._taken(self._cursor.place(mention.row), "label")
            if probability and not label:
                raise self._taken(self._cursor.place(mention.row), "probability")

    def _check_headings(self) -> None:
        table = self._added.table
        for option, name in self._names._asdict().items():
            if table and name in self._added.taken_headings():
                raise self._taken(f"{self._reader.name}:{table.opening.count(table.newline)}", option)

    def _taken(self, place: str, option: str) -> InputError:
        name = getattr(self._names, option)
        return InputError(f'{place}: "{name}" is in use here; choose another name with --{option}')
