"""Keep compiled rules in the user's cache folder, so that their second use is as quick as a module's.

An entry serves only while every file that it was made from has the same bytes. Whatever goes wrong here, the
rules are compiled as if there were no cache. Rules with errors are never stored; others compile silently.
"""

import hashlib
import marshal
import os
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from platformdirs import user_cache_dir

from ..runtime.errors import InputError, Pathname
from ..runtime.output import is_stream, open_output
from ..runtime.program import Program
from ..runtime.tags.tagset import TagTable

#: Past either limit, the entries that have been unused for longest go.
MAX_BYTES, MAX_ENTRIES = 256_000_000, 200
_CHECKSUM = hashlib.sha256().digest_size


def cached(rules: Pathname, table: TagTable | None, variant: object, build: Callable[[], Program]) -> Program:
    """The program that `build` makes of a rule file. `variant` is whatever else it depends on."""
    name, entry = os.fspath(rules), None
    # A user who has no home folder meets a RuntimeError.
    with suppress(OSError, RuntimeError):
        entry = _entry(name, (variant, table and (table.name, table.rows())))
        if entry and (program := _load(entry, name, table)):
            return program
    began = time.time()
    program = build()
    if entry:
        with suppress(OSError, InputError):
            _store(entry, program, began)
            _trim(entry.parent)
    return program


def _entry(rules: str, settings: object) -> Path | None:
    """Where these rules belong, unless they cannot be cached."""
    if not _can_be_read_again(rules) or not (folder := _folder()):
        return None
    key = _compiler(), rules, _states([rules]), settings
    return folder / f"{hashlib.sha256(ascii(key).encode()).hexdigest()}.entry"


def _folder() -> Path | None:
    """An entry is code, so a folder that others can enter is not used."""
    named = os.environ.get("METATAG_CACHE") or user_cache_dir("metatag", appauthor=False)
    if named.lower() == "off":
        return None
    folder = Path(named, "compiled-rules").expanduser()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    status = folder.stat()
    # On Windows, Python gives the new folder an access list in place of the mode.
    is_private = sys.platform == "win32" or (status.st_uid == os.getuid() and not status.st_mode & 0o077)
    return folder if is_private else None


@cache
def _compiler() -> tuple[str, list[bytes]]:
    """What tells this Python and this build of metatag from any other."""
    root = Path(__file__).parents[1]
    paths = (path for folder in ("grammar", "compiler", "runtime") for path in (root / folder).rglob("*.*"))
    return sys.version, [_digest(path) for path in sorted(paths) if path.suffix in (".py", ".lark", ".jinja")]


def _digest(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()


def _states(paths: Iterable[str]) -> list[tuple[str, bytes]]:
    """Where each name leads, and what is there. Rules may name a tag table that they do not read."""
    return [(os.path.realpath(path), _digest(Path(path)) if os.path.exists(path) else b"") for path in paths]


def _can_be_read_again(path: str) -> bool:
    return path != "-" and not is_stream(path)


def _load(entry: Path, name: str, table: TagTable | None) -> Program | None:
    data = memoryview(entry.read_bytes())
    checksum, content = data[:_CHECKSUM], data[_CHECKSUM:]
    if hashlib.sha256(content).digest() != checksum:
        return None
    files, states, source, code = marshal.loads(content)
    if not all(map(_can_be_read_again, files)) or _states(files) != states:
        return None
    with suppress(OSError):
        os.utime(entry)
    program = Program(source, name, table, code)
    program.files = files
    return program


def _store(entry: Path, program: Program, began: float) -> None:
    if not all(map(_can_be_read_again, program.files)):
        return
    states = _states(program.files)
    # A file that was saved meanwhile may no longer hold what was compiled.
    if not any(_has_changed(path, began) for path in filter(os.path.exists, program.files)):
        content = marshal.dumps((program.files, states, program.source, program.code))
        with open_output(entry) as file:
            file.writelines([hashlib.sha256(content).digest(), content])


def _has_changed(path: str, since: float) -> bool:
    status = os.stat(path)
    # Some file systems round a time down by up to two seconds.
    times = [each + 2 * each.is_integer() for each in (status.st_mtime, status.st_ctime)]
    return any(since <= each <= time.time() + 2 for each in times)


def _trim(folder: Path) -> None:
    """What a killed writer left behind goes in its turn too."""
    statuses = {path: path.stat() for path in folder.iterdir()}
    size = 0
    for count, path in enumerate(sorted(statuses, key=lambda path: -statuses[path].st_mtime), 1):
        size += statuses[path].st_size
        if size > MAX_BYTES or count > MAX_ENTRIES:
            path.unlink(missing_ok=True)
