"""The one error that bad input raises."""

from os import PathLike

Pathname = str | PathLike[str]


class InputError(ValueError):
    """A file cannot be used. The message names the cause and the place."""


def not_text(
    path: Pathname, error: UnicodeDecodeError, line: int = 1, remedy: str = "save it as UTF-8"
) -> InputError:
    """The error for bytes that do not decode, where `line` is the line on which decoding began."""
    line += error.object.count(b"\n", 0, error.start)
    return InputError(f"{path}:{line}: this is not {error.encoding.upper()} text; {remedy}")
