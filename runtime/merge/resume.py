"""The record, in an output folder, of what each finished file was made from."""

import hashlib
import json
import os
from collections.abc import Iterable

from ..errors import naming

NAME = ".metatag-ledger"


def stamp(settings: bytes, paths: Iterable[str]) -> str:
    """A digest of the settings and the files' contents. Sizes and dates can stay the same through an edit."""
    digest = hashlib.sha256(settings)
    for path in paths:
        with open(path, "rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


class ResumeLog:
    """A line for each file: its path, its inputs' stamp and its own. A path's last line counts."""

    def __init__(self, folder: str) -> None:
        self._path = os.path.join(folder, NAME)

    def read(self) -> dict[str, tuple[str, str]]:
        entries = {}
        if os.path.exists(self._path):
            with open(self._path, "rb") as file:
                for line in file:
                    try:
                        relative, inputs, output = json.loads(line)
                        entries[relative] = inputs, output
                    except (ValueError, TypeError):
                        # A kill cut this line short, so its file is made again.
                        continue
        return entries

    def add(self, relative: str, stamps: tuple[str, str]) -> None:
        with naming(self._path), open(self._path, "a", encoding="ascii") as file:
            file.write("\n" + json.dumps([relative, *stamps]))
