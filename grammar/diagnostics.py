"""Problems in a rule file, as data that the terminal, the editor and the report each render."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from .. import Error
from .nodes import Span, Text
from .sources import part_at, parts

#: Of a longer source line, only the part around the problem is shown.
_SHOWN = 160


@dataclass(frozen=True, slots=True)
class Diagnostic:
    """One problem. Codes are stable: `E` marks an error, and `W` a warning."""

    code: str
    span: Span
    message: str
    hint: str = ""
    #: Text that mends the problem when it replaces the span.
    fix: str | None = None
    #: Once it is `located`: the included file or word list that the span is in, or "" for the rule file.
    file: str = ""

    @property
    def severity(self) -> Literal["error", "warning"]:
        return "error" if self.code.startswith("E") else "warning"


def located(found: Diagnostic, source: str) -> Diagnostic:
    """The diagnostic with the file that it is in, and its span counted from that file's top."""
    path, above, _ = part_at(source, found.span.line)
    if found.file or not path:
        return found
    span = found.span._replace(line=found.span.line - above, end_line=found.span.end_line - above)
    return replace(found, span=span, file=path)


def source_lines(source: str) -> dict[str, list[str]]:
    """The lines of each `Diagnostic.file`."""
    return {part.path: part.text.split("\n") for part in parts(source)}


def suggest(code: str, found: Text, message: str, known: Iterable[str], hint: str) -> Diagnostic:
    """A diagnostic that offers the closest of the known names, or the hint where none is close."""
    match = closest(found.text, frozenset(known))
    return Diagnostic(code, found.span, message, f'did you mean "{match}"?' if match else hint, match)


@lru_cache(maxsize=16)
def _folded(known: frozenset[str]) -> dict[str, str]:
    return {name.lower(): name for name in sorted(known)}


# Under the wrong tag table, a learned file has thousands of unknown tags, each many times.
@lru_cache(maxsize=1 << 14)
def closest(word: str, known: frozenset[str]) -> str | None:
    from difflib import get_close_matches

    folded, word = _folded(known), word.lower()
    if word in folded:
        return folded[word]
    letters = sorted(word)
    swapped = [name for name in folded if len(name) == len(word) and sorted(name) == letters]
    longer = [name for name in folded if len(word) > 2 and name.startswith(word)]
    matches = get_close_matches(word, swapped, 1, 0.6) or get_close_matches(word, folded, 1, 0.7) or longer
    return folded[matches[0]] if len(matches) == 1 else None


def render(diagnostics: Iterable[Diagnostic], path: str, source: str) -> str:
    """Each diagnostic with its place, its source line and its hint."""
    files = source_lines(source)
    out = []
    for found in (located(each, source) for each in diagnostics):
        line, column, end_line, end_column = found.span
        lines = files[found.file]
        out.append(f"{found.file or path}:{line}:{column}: {found.severity} {found.code}: {found.message}")
        if 0 < line <= len(lines) and lines[line - 1].strip():
            text = lines[line - 1]
            width = (end_column if end_line == line else len(text) + 1) - column
            if column > _SHOWN or len(text) > column + _SHOWN:
                start = max(column - _SHOWN // 2, 1)
                text, column, width = text[start - 1 :][:_SHOWN], column - start + 1, min(width, _SHOWN // 2)
            out.append(f"  | {text.expandtabs(4)}")
            out.append(f"  | {' ' * len(text[: column - 1].expandtabs(4))}{'^' * max(width, 1)}")
        if found.hint:
            out.append(f"hint: {found.hint}")
    return "\n".join(out)


class RuleError(Error):
    """A rule file has errors. The message shows the first twenty, and `diagnostics` holds them all."""

    SHOWN = 20

    def __init__(self, diagnostics: Iterable[Diagnostic], path: str, source: str) -> None:
        self.diagnostics = tuple(located(each, source) for each in diagnostics)
        message = render(self.diagnostics[: self.SHOWN], path, source)
        if len(self.diagnostics) > self.SHOWN:
            message += f"\n{path}: {len(self.diagnostics) - self.SHOWN} more errors"
        super().__init__(message)
