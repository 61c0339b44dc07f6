"""One part of a large file, made to read as a whole file."""

import io
import os
from functools import cached_property
from typing import Any


class Excerpt(os.PathLike[str]):
    """The file's first `head` bytes, which show its conventions, then those of `body`, then `closing`.

    The part itself is `own`. The rest of `body` gives the tokens at its ends their neighbours.
    """

    def __init__(self, path: str, head: int, body: range, own: range, closing: bytes) -> None:
        self.path, self.head, self.body, self.own, self.closing = path, head, body, own, closing

    def __fspath__(self) -> str:
        return self.path

    def open(self) -> io.BufferedReader:
        return io.BufferedReader(_Spliced(self))

    @property
    def cuts(self) -> list[int]:
        """Where, in the excerpt, the head ends and the part starts and stops."""
        skipped = self.body.start - self.head
        return [self.head, max(self.own.start - skipped, 0), self.own.stop - skipped]

    @cached_property
    def skipped_lines(self) -> int:
        lines = 0
        with open(self.path, "rb") as file:
            for start in range(file.seek(self.head), self.body.start, 1 << 20):
                lines += file.read(min(1 << 20, self.body.start - start)).count(b"\n")
        return lines


class _Spliced(io.RawIOBase):
    def __init__(self, excerpt: Excerpt) -> None:
        self._excerpt, self._position = excerpt, 0
        self._file = io.FileIO(excerpt.path)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = offset + self._position * (whence == os.SEEK_CUR)
        return self._position

    def readinto(self, buffer: Any) -> int:
        excerpt, offset = self._excerpt, self._position
        for piece in (range(excerpt.head), excerpt.body):
            if offset < len(piece):
                self._file.seek(piece[offset])
                size = self._file.readinto(memoryview(buffer)[: len(piece) - offset])
                break
            offset -= len(piece)
        else:
            size = io.BytesIO(excerpt.closing[offset:]).readinto(buffer)
        self._position += size
        return size

    def close(self) -> None:
        self._file.close()
        super().close()
