"""What a merge keeps in its output folder, so that it can be resumed: a ledger, and each file's logs."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO, NamedTuple

import portalocker

from ..errors import InputError, naming

LEDGER = ".metatag-ledger"
_LOGS = ".metatag-logs"


class Entry(NamedTuple):
    """The stamps of what a file was made from, and of what was written for it: "output", "gaps", "trace"."""

    made_from: str
    written: dict[str, str]


def stamp(settings: str, paths: Iterable[str]) -> str:
    """A digest of the settings and the files' contents. Sizes and dates can stay the same through an edit."""
    digest = hashlib.sha256(settings.encode(errors="backslashreplace"))
    for path in paths:
        with open(path, "rb", buffering=0) as file:
            own = hashlib.sha256()
            # `file_digest` takes longer to clear its buffer than to read a small file.
            while data := file.read(1 << 16):
                own.update(data)
        digest.update(own.digest())
    return digest.hexdigest()


def log_path(folder: str, relative: str, kind: str) -> str:
    """Where one file's share of the gaps or the trace is kept."""
    return os.path.join(folder, _LOGS, f"{stamp(relative, [])[:32]}.{kind}")


class Ledger:
    """A line for each finished file: its path and its `Entry`. A path's last line counts."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file

    def read(self) -> dict[str, Entry]:
        entries = {}
        self._file.seek(0)
        for line in self._file.read().splitlines():
            try:
                relative, made_from, written = json.loads(line)
                entries[relative] = Entry(made_from, dict(written))
            except (ValueError, TypeError):
                # A kill cut this line short, so its file is made again.
                continue
        return entries

    def add(self, relative: str, entry: Entry) -> None:
        with naming(self._file.name):
            self._file.write(b"\n" + json.dumps([relative, *entry]).encode())


@contextmanager
def open_ledger(folder: str) -> Iterator[Ledger]:
    """The folder's ledger, locked against other runs. The system unlocks it however this one ends."""
    path = os.path.join(folder, LEDGER)
    with open(path, "a+b", buffering=0) as file:
        if not _lock(file):
            raise InputError(f"{folder}: another merge is writing to this folder; wait, or name another")
        try:
            yield Ledger(file)
        finally:
            with suppress(OSError):
                if not os.path.getsize(path):
                    os.unlink(path)


def _lock(file: BinaryIO) -> bool:
    try:
        portalocker.lock(file, portalocker.LOCK_EX | portalocker.LOCK_NB)
    except portalocker.AlreadyLocked:
        return False
    except portalocker.LockException:
        # The file systems of some clusters have no locks.
        return True
    # A run that was just ending may have removed the file.
    return os.fstat(file.fileno()).st_nlink > 0
