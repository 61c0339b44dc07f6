"""The commonest of any number of kinds, counted exactly in flat memory."""

import errno
import pickle
import sqlite3
from collections.abc import Iterable
from typing import Generic, NamedTuple, Self, TypeVar

T = TypeVar("T")
#: So many kinds may be counted in memory, before they should be added to a `Commonest`.
WAITING = 20_000


class Counted(NamedTuple, Generic[T]):
    kind: tuple[str, ...]
    times: int
    #: What came with each of its counts, in their order.
    details: list[T]


class Commonest(Generic[T]):
    """A temporary database, which goes to disk once it outgrows its cache. Each group has its own kinds."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("")
        self._database.execute("CREATE TABLE counts (grp TEXT, kind BLOB, times INTEGER, detail BLOB)")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: object, __: object) -> None:
        self._database.close()
        if isinstance(error, sqlite3.OperationalError):
            raise OSError(errno.EIO, str(error), "the folder for temporary files") from error

    def add(self, counts: Iterable[tuple[tuple[str, ...], int, T]], group: object = "") -> None:
        # No text holds a NUL, and it sorts first, so the joined kinds sort as their tuples do.
        rows = ((str(group), "\0".join(kind).encode(), times, pickle.dumps(it)) for kind, times, it in counts)
        self._database.executemany("INSERT INTO counts VALUES (?, ?, ?, ?)", rows)

    def largest(self, limit: int, group: object = "") -> list[Counted[T]]:
        """Kinds that are equally common come in their own order."""
        execute = self._database.execute
        execute("CREATE INDEX IF NOT EXISTS kinds ON counts (grp, kind, times)")
        totals = "SELECT kind, sum(times) FROM counts WHERE grp = ? GROUP BY kind ORDER BY 2 DESC, 1 LIMIT ?"
        details = "SELECT detail FROM counts WHERE grp = ? AND kind = ? ORDER BY rowid"
        return [
            Counted(
                tuple(kind.decode().split("\0")),
                times,
                [pickle.loads(detail) for (detail,) in execute(details, (str(group), kind))],
            )
            for kind, times in execute(totals, (str(group), limit)).fetchall()
        ]
