"""Lay out figures and sentences as text."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .sentences import Context

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """The text with its control characters spelt out, so that a corpus cannot steer the terminal."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def table(rows: Iterable[Sequence[str]], numbers: Collection[int] = ()) -> list[str]:
    """Rows as lines, with the columns in `numbers` set to the right. Empty columns are left out."""
    cells = [list(map(printable, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells)]
    return [
        "  ".join(
            cell.rjust(width) if index in numbers else cell.ljust(width)
            for index, (cell, width) in enumerate(zip(row, widths))
            if width
        ).rstrip()
        for row in cells
    ]


def indented(lines: Iterable[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def percent(share: float) -> str:
    return f"{100 * share:.2f} %"


def chance(probability: float) -> str:
    return f"{100 * probability:.1f} %"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def listed(items: Sequence[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else items[0]


def tagger_names(known: Sequence[str], taggers: int) -> list[str]:
    return list(known) if len(known) == taggers else [f"Tagger{k}" for k in range(1, taggers + 1)]


def in_context(context: "Context") -> list[str]:
    """Where a token is, and its sentence with the token in brackets."""
    sentence = f"{context.before} [{context.word}] {context.after}".strip()
    return [f"{context.file}, token {context.token:,}", f"  {sentence}"]
