"""The text of a rule file and of the files that it includes, as one string.

Each included file follows the rule file's own text, under a line with its path. Spans count lines through the
whole, so every statement has a line of its own, and `locate` gives the file and the line that a person sees.
"""

import re
from bisect import bisect_left
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

# No file that is read holds a NUL.
_HEADING = "\n\0file "


class Part(NamedTuple):
    #: "" for the rule file itself.
    path: str
    #: How many lines of the whole come before its first.
    above: int
    text: str


def appended(source: str, path: str, text: str) -> str:
    return f"{source}{_HEADING}{path}\0\n{text}"


def lines_above(source: str, path: str) -> int:
    """The `above` of the file that is appended next."""
    return appended(source, path, "").count("\n")


@lru_cache(maxsize=4)
def parts(source: str) -> list[Part]:
    own, *included = re.split(f"{_HEADING}([^\0]*)\0\n", source)
    found = [Part("", 0, own)]
    for path, text in zip(included[::2], included[1::2]):
        above = found[-1].above + found[-1].text.count("\n") + path.count("\n") + 2
        found.append(Part(path, above, text))
    return found


def part_at(source: str, line: int) -> Part:
    return parts(source)[max(bisect_left(parts(source), line, key=attrgetter("above")) - 1, 0)]


def locate(source: str, line: int) -> tuple[str, int]:
    """The included file that holds a line, or "" for the rule file itself, and the line's number there.

    >>> source = appended("INCLUDE b\\n", "b", "one\\ntwo")
    >>> locate(source, 1), locate(source, source.split("\\n").index("two") + 1)
    (('', 1), ('b', 2))
    """
    part = part_at(source, line)
    return part.path, line - part.above
