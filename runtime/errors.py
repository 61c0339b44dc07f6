"""The errors that bad input raises."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike

from .. import Error

Pathname = str | PathLike[str]


class InputError(Error):
    """A file cannot be used. The message names the cause and the place."""


class UsageError(InputError):
    """The arguments do not go together, whatever the files hold."""


@contextmanager
def naming(path: Pathname) -> Iterator[None]:
    """Blame a failed read or write on this file. The system's own error names none."""
    try:
        yield
    except OSError as error:
        error.filename, error.filename2 = path, None
        raise


def not_text(
    path: Pathname, error: UnicodeDecodeError, line: int = 1, remedy: str = "save it as UTF-8"
) -> InputError:
    """The error for bytes that do not decode, where `line` is the line on which decoding began."""
    line += error.object.count(b"\n", 0, error.start)
    stated = error.encoding.upper()
    is_utf16 = stated == "UTF-8" and line == 1 and error.object.startswith((b"\xff\xfe", b"\xfe\xff"))
    return InputError(f"{path}:{line}: this is not {stated} text{', but UTF-16' * is_utf16}; {remedy}")


def holds_nul(path: Pathname, line: int, remedy: str = "save it as UTF-8") -> InputError:
    return InputError(f"{path}:{line}: the text holds a NUL byte, as UTF-16 does; {remedy}")
