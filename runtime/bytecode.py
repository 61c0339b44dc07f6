"""Compile a generated module in little memory.

Python's compiler holds some eighty times its source's size, so a long module is compiled piece by piece.
"""

import __future__

import re
from collections.abc import Iterator
from types import CodeType

#: In characters.
_PIECE = 200_000
#: A line that starts a statement of the module's own. Generated strings hold no line breaks.
_STATEMENT = re.compile(r"^(?=def |\w+(: | \+?= ))", re.M)
_IN_TURN = "for _piece in ...: exec(_piece)\ndel _piece"


def compile_module(source: str, name: str) -> CodeType:
    """Code that does what the whole source does, and cites the same lines."""
    flags = __future__.annotations.compiler_flag
    pieces: list[CodeType] = [compile(piece, name, "exec", flags) for piece in _pieces(source)]
    if len(pieces) == 1:
        return pieces[0]
    code = compile(_IN_TURN, name, "exec")
    return code.replace(co_consts=tuple(tuple(pieces) if each is ... else each for each in code.co_consts))


def _pieces(source: str) -> Iterator[str]:
    start = lines = 0
    while start < len(source):
        following = _STATEMENT.search(source, start + _PIECE)
        stop = following.start() if following else len(source)
        yield "\n" * lines + source[start:stop]
        start, lines = stop, lines + source.count("\n", start, stop)
