"""`merge --trace`: the runtime's trace, with the text of each rule where the rules have one."""

import os
from collections.abc import Iterable
from contextlib import AbstractContextManager

from ..learning.rulebook import Rulebook
from ..runtime.errors import Pathname
from ..runtime.merge import OnBatch
from ..runtime.program import Program
from ..runtime.trace import tracing


def tracing_with_text(
    path: Pathname,
    program: Program,
    *,
    inputs: Iterable[Pathname | None] = (),
    output: Pathname | None = None,
) -> AbstractContextManager[OnBatch]:
    """As `tracing`, for a program that was loaded with every rule."""
    # Rules that came through a pipe cannot be read again.
    if not os.path.isfile(program.name):
        return tracing(path, program, inputs=inputs, output=output)
    rules = Rulebook(program.name)
    return tracing(path, program, inputs=[*inputs, *rules.files], output=output, cite=rules.cite)
