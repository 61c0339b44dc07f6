"""The rule file on disk. It is replaced whole, and only by someone who has seen what it holds."""

import re
from hashlib import sha256
from threading import Lock
from typing import NamedTuple

from ...grammar.parser import read_source
from ...runtime.errors import InputError
from ...runtime.output import open_output

_MARK = "\ufeff"


class Saved(NamedTuple):
    #: As an editor holds it: with plain line ends, and no byte-order mark.
    text: str
    #: It differs for any two states of the file. It is "" where the file is gone.
    version: str


class SavedRules:
    def __init__(self, path: str) -> None:
        self.path = path
        self._saving = Lock()

    def _source(self) -> str | None:
        try:
            return read_source(self.path)
        except FileNotFoundError:
            return None

    def read(self) -> Saved:
        return _state(self._source())

    def save(self, text: str, version: str) -> Saved | None:
        """The new state, or None where the file is no longer in the state that `version` names."""
        with self._saving:
            old = self._source()
            if _state(old).version != version:
                return None
            if old and "\r\n" in old:
                text = text.replace("\n", "\r\n")
            if old and old.startswith(_MARK):
                text = _MARK + text
            if re.search("[\0\ud800-\udfff]", text):
                raise InputError(f"{self.path}: the text holds a NUL or half a character, and is not saved")
            with open_output(self.path) as file:
                file.write(text.encode())
            return _state(text)


def _state(source: str | None) -> Saved:
    if source is None:
        return Saved("", "")
    return Saved(re.sub(r"\r\n?", "\n", source.removeprefix(_MARK)), sha256(source.encode()).hexdigest())
