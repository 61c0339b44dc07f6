"""A year model's settings, and their text, which is the same in an option and in the model's file."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple
from unicodedata import normalize

from ...runtime.errors import InputError
from .features import FEATURES, ORIGINAL_WEIGHTS, WEIGHTS
from .numbers import JOINERS


class SettingError(InputError):
    """A value that no model can have."""


class YearSettings(NamedTuple):
    #: The features in use, and the power to which each one's probability is raised.
    features: Mapping[str, float] = WEIGHTS
    smoothing: float = 0.5
    #: Swedish and English decades.
    suffixes: Sequence[str] = ("tal", "talet", "tals", "s")
    #: How many characters of a positional tag make its word class. 0 takes the tag's first part.
    class_length: int = 0

    def texts(self) -> dict[str, str]:
        features = (name + f":{weight:.15g}" * (weight != 1) for name, weight in self.features.items())
        values = ",".join(features), f"{self.smoothing:.15g}", ",".join(self.suffixes), str(self.class_length)
        return dict(zip(PARSERS, values))


DEFAULT, ORIGINAL = YearSettings(), YearSettings(ORIGINAL_WEIGHTS, smoothing=0)


def changed(settings: YearSettings, *values: object) -> YearSettings:
    """The settings with each value, or its text, that is not None."""
    parsed = []
    for (name, parse), old, new in zip(PARSERS.items(), settings, values, strict=True):
        try:
            parsed.append(old if new is None else parse(_text(new)))
        except SettingError as error:
            raise SettingError(f"--{name}: {error}") from None
    return YearSettings._make(parsed)


def _text(value: object) -> str:
    if isinstance(value, Mapping):
        value = [f"{name}:{weight}" for name, weight in value.items()]
    return ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)


def _features(text: str) -> dict[str, float]:
    features = {}
    for item in text.split(","):
        found = re.fullmatch(r"([\w-]+)(?::([0-9](?:\.[0-9]{1,4})?))?", item.strip())
        if not found or found[1] not in FEATURES or not float(found[2] or 1):
            raise SettingError(
                f"{item[:60]!r} is none of {', '.join(FEATURES)}, with perhaps a weight such as :0.5 or :2"
            )
        features[found[1]] = float(found[2] or 1)
    return features


def _smoothing(text: str) -> float:
    if not re.fullmatch(r"[0-9]{1,9}([.,][0-9]{1,20})?(e-[0-9]{1,2})?", text):
        raise SettingError(f"expected a number from 0, such as 1 or 0.5, not {text[:60]!r}")
    return float(text.replace(",", "."))


def _suffixes(text: str) -> tuple[str, ...]:
    suffixes = tuple(item.strip() for item in normalize("NFC", text).split(",") if item.strip())
    if not all(re.fullmatch(r"[^\s\d]\S*", suffix.lstrip(JOINERS)) for suffix in suffixes):
        raise SettingError(f"expected suffixes with commas between them, as in tal,talet, not {text[:60]!r}")
    return suffixes


def parse_count(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,15}", text):
        raise SettingError(f"expected a whole number from 0, not {text[:60]!r}")
    return int(text)


#: In the order of the fields of `YearSettings`.
PARSERS: dict[str, Callable[[str], Any]] = {
    "features": _features,
    "smoothing": _smoothing,
    "suffixes": _suffixes,
    "class-length": parse_count,
}
