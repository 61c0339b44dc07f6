"""Read a text file a line at a time, naming the line on which it stops being text."""

from collections.abc import Iterator
from contextlib import closing
from unicodedata import normalize

from ..errors import InputError, Pathname, holds_nul, not_text
from .reader import MAX_PIECE
from .stream import CHUNK, Stream


def numbered_lines(stream: Stream) -> Iterator[tuple[int, str]]:
    """Each line, with its end as written, and its number from 1."""
    number, rest, last = 0, b"", False
    while not last:
        data = stream.read(CHUNK)
        lines, last = (rest + data).splitlines(keepends=True), not data
        rest = b"" if last else lines.pop()
        for line in lines:
            number += 1
            if b"\0" in line:
                raise holds_nul(stream.name, number, stream.remedy)
            try:
                yield number, line.decode()
            except UnicodeDecodeError as error:
                raise not_text(stream.name, error, number, stream.remedy) from None
        if len(rest) > MAX_PIECE:
            raise InputError(f"{stream.name}:{number + 1}: the line does not end within {MAX_PIECE:,} bytes")


def model_lines(path: Pathname, command: str) -> Iterator[str]:
    """A model's lines, free of what an editor may have changed. `command` is the one that writes it."""
    with closing(Stream(path)) as stream:
        stream.remedy = f"a model is UTF-8 text, written by `metatag {command}`"
        for _, line in numbered_lines(stream):
            yield normalize("NFC", line.lstrip("\ufeff").strip())
