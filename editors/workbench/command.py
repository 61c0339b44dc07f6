"""`workbench`: read the corpus, and serve the page."""

import os
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec

from ...compiler.load import is_module
from ...review.inputs import Inputs, Paths, Reading
from ...runtime.errors import InputError, Pathname
from ...runtime.output import protect
from ...runtime.tags.tagset import read_table
from .session import Session

_SAY = partial(print, flush=True)


def workbench(
    inputs: Paths,
    rules: Pathname,
    *,
    gold: Pathname | None = None,
    answers: Pathname | None = None,
    tagset: Pathname | None = None,
    strict: bool = False,
    options: Reading | None = None,
    port: int | None = None,
    no_browser: bool = False,
    announce: Callable[[str], object] = _SAY,
) -> None:
    """Serve the workbench until Ctrl-C. `announce` is given its address. `answers` need not exist yet."""
    if not all(map(find_spec, ("nicegui", "starlette", "uvicorn"))):
        raise InputError(
            "the workbench needs its extra: in metatag's checkout, run pip install '.[workbench]'"
        )
    from .server import serve

    if is_module(rules) or not os.path.isfile(rules):
        problem = "a module cannot be edited" if is_module(rules) else "there is no such file"
        raise InputError(f"{rules}: {problem}; name a tree, or a file of IF/THEN rules, which may be empty")
    texts = Inputs(inputs, gold, options, strict=strict)
    read = [*texts.inputs, gold, tagset]
    for path in filter(None, read):
        is_special = os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))
        if is_special or os.fspath(path) == "-":
            raise InputError(f"{path}: the workbench may read an input again, so it cannot be a pipe")
    if answers:
        protect([*read, rules], answers)
    table = read_table(tagset) if tagset else None
    session = Session(os.fspath(rules), texts, table, os.fspath(answers) if answers else None)
    serve(session, port, not no_browser, announce)
