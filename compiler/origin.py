"""The rule file that a compiled module came from, and whether it has changed since."""

import hashlib
import os
import re
from contextlib import suppress
from pathlib import Path

from ..runtime.errors import Pathname
from ..runtime.output import write_text
from ..runtime.program import Program
from .load import is_module

_SOURCE = re.compile(rb"^SOURCE = (.*)", re.M)


def digest(text: str) -> str:
    """Of a rule file's text, with or without byte-order marks."""
    return hashlib.sha256(text.replace("\ufeff", "").encode(errors="replace")).hexdigest()[:16]


def source_name(module: Pathname) -> str:
    """The name of a module's rule file, read without running the module."""
    from ast import literal_eval

    with suppress(ValueError, SyntaxError):
        if found := _SOURCE.search(Path(module).read_bytes()):
            return str(literal_eval(found[1].decode()))
    return "its rule file"


def record_source(module: Path, rules: Pathname) -> None:
    """Note the rule file's folder, if it is another. The module's bytes must not depend on that."""
    # The record may be unwritable, or on Windows the two on different drives.
    with suppress(OSError, ValueError):
        folder = os.path.relpath(Path(rules).parent.resolve(), module.parent.resolve())
        if folder == os.curdir:
            _record(module).unlink(missing_ok=True)
        else:
            write_text(_record(module), folder)


def _record(module: Path) -> Path:
    return module.parent / "__pycache__" / f"{module.stem}.source"


def stale_notes(program: Program) -> list[str]:
    """A note where the program is a module whose rule file can be found, and has changed."""
    module, expected = Path(program.name), program.module.get("SOURCE_DIGEST")
    if not is_module(module) or not expected:
        return []
    folder = module.parent
    with suppress(OSError):
        folder /= _record(module).read_text("utf-8")
    texts = {program.module["SOURCE"]: expected, **program.module.get("INCLUDED", {})}
    for digests, compute in ((texts, _text_digest), (program.module.get("LEXICON_FILES", {}), file_digest)):
        for name, known in digests.items():
            with suppress(OSError):
                if (folder / name).is_file() and compute(folder / name) != known:
                    path = os.path.normpath(folder / name)
                    return [f"{path} has changed since {module} was compiled; compile it again"]
    return []


def _text_digest(path: Path) -> str:
    return digest(path.read_text("utf-8", errors="replace"))


def file_digest(path: Path) -> str:
    """Of a file that may be too large to hold."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]
