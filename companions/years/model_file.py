"""A year model as text: its version, its settings, and a line of counts for each value of each feature."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import starmap
from typing import TypeVar

from ...runtime.errors import InputError, Pathname
from ...runtime.formats.lines import model_lines
from .naive_bayes import Counts, YearModel
from .settings import PARSERS, SettingError, YearSettings, parse_count

T = TypeVar("T")

_FORMAT, _VERSION = "metatag-years", "1"
_ROW = re.compile(r'(\S+)\s+("(?:[^"\\\0-\x1f]|\\["\\bfnrt]|\\u[0-9a-fA-F]{4})*")\s+(\S+)\s+(\S+)')


def format_model(model: YearModel) -> str:
    lines = [
        f"{_FORMAT} {_VERSION}",
        *(f"{name} {text}".rstrip() for name, text in model.settings.texts().items()),
        f"years {model.totals.years}",
        f"numerals {model.totals.numerals}",
        "",
        "# A feature, a value, and how many years and numerals had it.",
    ]
    for name, table in model.counts.items():
        for value, (years, numerals) in sorted(table.items()):
            lines.append(f"{name} {json.dumps(value, ensure_ascii=False)} {years} {numerals}")
    return "\n".join(lines) + "\n"


def load_model(path: Pathname) -> YearModel:
    parser = _Parser(model_lines(path, "years train"))
    try:
        return parser.model()
    except SettingError as error:
        raise InputError(f"{path}:{parser.line}: {error}") from None


class _Parser:
    def __init__(self, lines: Iterable[str]) -> None:
        #: The line to blame for an error.
        self.line = 1
        self._lines = self._read(lines)

    def _read(self, lines: Iterable[str]) -> Iterator[str]:
        for self.line, line in enumerate(lines, 1):
            if line and not line.startswith("#"):
                yield line

    def model(self) -> YearModel:
        name, *version = next(self._lines, "nothing").split()
        if name != _FORMAT:
            self.line = 1
            raise SettingError("this is not a year model; `metatag years train` writes one")
        if version != [_VERSION]:
            raise SettingError(f"the model has version {' '.join(version)!r}, not {_VERSION}; train it again")
        model = YearModel(YearSettings._make(starmap(self._setting, PARSERS.items())))
        model.totals = Counts(self._setting("years", _total), self._setting("numerals", _total))
        last_rows = {self._add_row(model, line): self.line for line in self._lines}
        for name, table in model.counts.items():
            sums = Counts(*map(sum, zip(*table.values())))
            if sums != model.totals:
                self.line = last_rows.get(name, self.line)
                raise SettingError(
                    f"the counts of {name} add up to {sums.years} years and {sums.numerals} numerals, not "
                    f"{model.totals.years} and {model.totals.numerals}; the model is cut off or damaged"
                )
        return model

    def _setting(self, name: str, parse: Callable[[str], T]) -> T:
        found, *value = next(self._lines, "nothing").split(maxsplit=1)
        if found != name:
            raise SettingError(f"expected the setting {name}; the model is cut off or damaged")
        return parse("".join(value))

    def _add_row(self, model: YearModel, line: str) -> str:
        """Returns the row's feature."""
        row = _ROW.fullmatch(line)
        if not row:
            raise SettingError(f"expected a feature, a quoted value and two counts, not {line[:60]!r}")
        name, value = row[1], json.loads(row[2])
        if name not in model.counts:
            raise SettingError(f"{name!r} is not among the model's features")
        if value in model.counts[name]:
            raise SettingError(f"{name} {row[2]} is counted twice")
        model.counts[name][value] = Counts(parse_count(row[3]), parse_count(row[4]))
        return name


def _total(text: str) -> int:
    if total := parse_count(text):
        return total
    raise SettingError("a model needs at least one year and one numeral")
