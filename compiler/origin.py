"""The rule file that a compiled module came from, and whether it has changed since.

Every merge asks, so this does without hashlib and pathlib, which are slow to import.
"""

import os
import re
from contextlib import suppress
from zlib import crc32

from ..runtime.errors import Pathname
from ..runtime.output import write_text
from ..runtime.program import Program
from .load import is_module

_SOURCE = re.compile(rb"^SOURCE = (.*)", re.M)


def digest(text: str) -> str:
    """Of a rule file's text, with or without byte-order marks."""
    return format(crc32(text.replace("\ufeff", "").encode(errors="replace")), "08x")


def source_name(module: Pathname) -> str:
    """The name of a module's rule file, read without running the module."""
    from ast import literal_eval

    with open(module, "rb") as file, suppress(ValueError, SyntaxError):
        if found := _SOURCE.search(file.read()):
            return str(literal_eval(found[1].decode()))
    return "its rule file"


def record_source(module: Pathname, rules: Pathname) -> None:
    """Note the rule file's folder, if it is another. The module's bytes must not depend on that."""
    # The record may be unwritable, or on Windows the two on different drives.
    with suppress(OSError, ValueError):
        folder = os.path.relpath(*(os.path.realpath(os.path.dirname(each)) for each in (rules, module)))
        if folder == os.curdir:
            os.unlink(_record(module))
        else:
            write_text(_record(module), folder)


def _record(module: Pathname) -> str:
    folder, name = os.path.split(module)
    return os.path.join(folder, "__pycache__", f"{os.path.splitext(name)[0]}.source")


def stale_notes(program: Program) -> list[str]:
    """A note where the program is a module whose rule file can be found, and has changed."""
    module, expected = program.name, program.module.get("SOURCE_DIGEST")
    if not is_module(module) or not expected:
        return []
    folder = os.path.dirname(module)
    with suppress(OSError), open(_record(module), encoding="utf-8") as record:
        folder = os.path.join(folder, record.read())
    texts = {program.module["SOURCE"]: expected, **program.module.get("INCLUDED", {})}
    for digests, compute in ((texts, _text_digest), (program.module.get("LEXICON_FILES", {}), file_digest)):
        for name, known in digests.items():
            path = os.path.join(folder, name)
            with suppress(OSError):
                if os.path.isfile(path) and compute(path) != known:
                    return [
                        f"{os.path.normpath(path)} has changed since {module} was compiled; compile it again"
                    ]
    return []


def _text_digest(path: Pathname) -> str:
    with open(path, encoding="utf-8", errors="replace") as file:
        return digest(file.read())


def file_digest(path: Pathname) -> str:
    """Of a file that may be too large to hold."""
    checksum = 0
    with open(path, "rb") as file:
        while block := file.read(1 << 20):
            checksum = crc32(block, checksum)
    return format(checksum, "08x")
