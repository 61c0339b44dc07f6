"""Read a text file a line at a time, naming the line on which it stops being text."""

from collections.abc import Iterator

from ..runtime.errors import InputError, not_text
from ..runtime.formats.reader import MAX_PIECE
from ..runtime.formats.stream import CHUNK, Stream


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
                raise InputError(f"{stream.name}:{number}: the text holds a NUL byte; {stream.remedy}")
            try:
                yield number, line.decode()
            except UnicodeDecodeError as error:
                raise not_text(stream.name, error, number, stream.remedy) from None
        if len(rest) > MAX_PIECE:
            raise InputError(f"{stream.name}:{number + 1}: the line does not end within {MAX_PIECE:,} bytes")
