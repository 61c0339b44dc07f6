"""A file's bytes as the text that the parsers read."""

import re
from os import PathLike

from .diagnostics import Diagnostic, RuleError
from .nodes import Span


def read_source(path: str | PathLike[str]) -> str:
    """A file's text, with its line ends and byte-order mark as they are. "-" is standard input."""
    is_standard = str(path) == "-"
    with open(0 if is_standard else path, "rb", closefd=not is_standard) as file:
        data = file.read()
    try:
        # UTF-16 without a byte-order mark can pass for UTF-8, but for its zeros.
        return data.replace(b"\0", b"\xff").decode()
    except UnicodeDecodeError as error:
        lines = data[: error.start].decode().split("\n")
        span = Span(len(lines), len(lines[-1]) + 1, len(lines), len(lines[-1]) + 2)
        problem = Diagnostic("E001", span, "this is not UTF-8 text", "save the file as UTF-8")
        raise RuleError([problem], str(path), "") from None


def plain_lines(source: str) -> str:
    """The text without byte-order marks, and with one kind of line end."""
    source = source.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    # Files that were joined bring their marks along.
    return re.sub("\n\ufeff+", "\n", source)
