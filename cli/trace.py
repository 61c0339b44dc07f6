"""`merge --trace`: the runtime's trace, with the text of each rule where the rules have one."""

import os
from collections.abc import Iterable
from contextlib import AbstractContextManager

from ..grammar.parser import read
from ..learning.rulebook import Rulebook, is_module
from ..runtime.errors import Pathname
from ..runtime.program import Program
from ..runtime.trace import OnBatch, tracing


def tracing_with_text(
    path: Pathname,
    program: Program,
    *,
    inputs: Iterable[Pathname | None] = (),
    output: Pathname | None = None,
) -> AbstractContextManager[OnBatch]:
    """As `tracing`, for a program that was loaded with every rule."""
    # Rules that came through a pipe cannot be read again.
    has_text = not is_module(program.name) and os.path.isfile(program.name)
    rules = Rulebook(program, read(program.name) if has_text else None)
    return tracing(path, program, inputs=[*inputs, *rules.files], output=output, cite=rules.cite)
