"""Mend the curly quotes that word processors put around values."""

import json
import re

_DOUBLE, _SINGLE = "“”„«»", "‘’‚"
#: A value in curly quotes. One quote of a pair may be straight, and a lone quote may be the value itself.
CURLY = re.compile(
    rf"""(?: [{_DOUBLE}] (|.|(?:\\"|[^"\n{_DOUBLE}])+) ["{_DOUBLE}]
           | [{_SINGLE}] (|.|[^\n‘‚]+?) [{_SINGLE}]
           | " (?!(?:\\.|[^"\\\n])*") ([^"\n{_DOUBLE}]+) [{_DOUBLE}]
         ) (?=[\s,}}\#]|$)""",
    re.X,
)
_UNTOUCHED = r'\#.* | ^[^\S\n]*(?i:tag)[^\S\n]+(?!(?i:in|not)\b)[^\s=!].* | "(?:\\.|[^"\\\n])*"'
_PIECE = re.compile(f"{_UNTOUCHED} | {CURLY.pattern}", re.X | re.M)


def straightened(found: re.Match[str]) -> str:
    """A match of `CURLY` in straight quotes. Any other match stays as it is."""
    if found.lastindex is None:
        return found[0]
    value = found[found.lastindex]
    return json.dumps(value, ensure_ascii=False) if len(value) == 1 else f'"{value}"'


def mend_quotes(source: str) -> str:
    """IF/THEN text with straight quotes. Comments, TAG rows and what is inside straight quotes stay.

    >>> mend_quotes('Word IN {“,”, "”"}  # “so”')
    'Word IN {",", "”"}  # “so”'
    """
    return _PIECE.sub(straightened, source)
