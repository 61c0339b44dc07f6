"""Problems in a rule file, as data that the terminal, the editor and the report each render."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from .nodes import Span


@dataclass(frozen=True, slots=True)
class Diagnostic:
    """One problem. Codes are stable: `E` marks an error, and `W` a warning."""

    code: str
    span: Span
    message: str
    hint: str = ""
    #: Text that mends the problem when it replaces the span.
    fix: str | None = None

    @property
    def severity(self) -> Literal["error", "warning"]:
        return "error" if self.code.startswith("E") else "warning"


def render(diagnostics: Iterable[Diagnostic], path: str, source: str) -> str:
    """Each diagnostic with its place, its source line and its hint."""
    lines = source.split("\n")
    out = []
    for found in diagnostics:
        line, column, end_line, end_column = found.span
        out.append(f"{path}:{line}:{column}: {found.severity} {found.code}: {found.message}")
        if 0 < line <= len(lines) and lines[line - 1].strip():
            text = lines[line - 1]
            width = (end_column if end_line == line else len(text) + 1) - column
            out.append(f"  | {text.expandtabs(4)}")
            out.append(f"  | {' ' * len(text[: column - 1].expandtabs(4))}{'^' * max(width, 1)}")
        if found.hint:
            out.append(f"hint: {found.hint}")
    return "\n".join(out)


class RuleError(ValueError):
    """A rule file has errors. The message shows the first twenty, and `diagnostics` holds them all."""

    SHOWN = 20

    def __init__(self, diagnostics: Iterable[Diagnostic], path: str, source: str) -> None:
        self.diagnostics = tuple(diagnostics)
        message = render(self.diagnostics[: self.SHOWN], path, source)
        if len(self.diagnostics) > self.SHOWN:
            message += f"\n{path}: {len(self.diagnostics) - self.SHOWN} more errors"
        super().__init__(message)
