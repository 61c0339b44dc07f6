"""Write a file whole or not at all."""

import errno
import gzip
import io
import os
import re
import stat
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from typing import Any, BinaryIO, cast

from .errors import InputError, Pathname, naming

_STANDARD = "standard output"
_STDIN, _STDOUT = 0, 1
#: The names of files that the caller has opened, perhaps to add to them.
_DESCRIPTOR = re.compile(r"/dev/(stdout|stderr|fd/\d+)|/proc/\w+/fd/\d+")


class _File(io.FileIO):
    """Its errors say which file failed, since a command may have several open."""

    label: Pathname

    def write(self, data: Any) -> int:
        with naming(self.label):
            return super().write(data)


@contextmanager
def _open(target: Pathname | int, mode: str, label: Pathname) -> Iterator[BinaryIO]:
    with naming(label):
        raw = _File(target, mode, closefd=not isinstance(target, int))
    raw.label = label
    with io.BufferedWriter(raw) as file:
        try:
            yield file
        except KeyboardInterrupt:
            # To flush the buffer could mean waiting on a full pipe.
            raw.close()
            raise


@contextmanager
def open_output(path: Pathname | None) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only when the block ends well. None is standard output.

    A name that ends in .gz is gzipped.
    """
    if path is None:
        if not sys.stdout:
            raise OSError(errno.EBADF, "it is closed", _STANDARD)
        sys.stdout.flush()
        try:
            descriptor = sys.stdout.fileno()
        except io.UnsupportedOperation:
            raise InputError("standard output is not a file here; name an output file") from None
        with _open(descriptor, "w", _STANDARD) as file:
            yield file
    else:
        _require_writable(path)
        opened = _open(path, "a", path) if is_stream(path) else _replacing(path)
        with opened as file, _packing(file, path) as packed:
            yield packed


def is_stream(path: Pathname) -> bool:
    """A pipe or a device cannot be replaced."""
    return bool(_DESCRIPTOR.fullmatch(os.fspath(path))) or (os.path.exists(path) and not os.path.isfile(path))


def _require_writable(path: Pathname) -> None:
    if os.path.isdir(path):
        raise InputError(f"{path}: this is a folder; name a file to write")
    if is_stream(path):
        return
    folder = os.path.dirname(os.path.realpath(path) if os.path.islink(path) else path) or "."
    if not os.path.isdir(folder):
        raise InputError(f"{path}: there is no folder {folder}")
    # Renaming would get past the file's own permissions.
    if os.path.exists(path) and not os.access(path, os.W_OK):
        raise InputError(f"{path}: the file is read-only")
    if not os.access(folder, os.W_OK):
        raise InputError(f"{path}: its folder is read-only")


def _packing(file: BinaryIO, path: Pathname) -> AbstractContextManager[BinaryIO]:
    if not os.fspath(path).lower().endswith(".gz"):
        return nullcontext(file)
    # Without a name or a time, the same content gives the same bytes.
    return cast(BinaryIO, gzip.GzipFile("", "wb", 6, file, mtime=0))


@contextmanager
def _replacing(path: Pathname) -> Iterator[BinaryIO]:
    target = os.path.realpath(path)
    folder, name = os.path.split(target)
    partial = os.path.join(folder, f"{_stem(name)}.{os.urandom(4).hex()}.partial")
    try:
        with _open(partial, "x", path) as file:
            with naming(path), suppress(FileNotFoundError):
                _copy_access(os.stat(target), partial)
            yield file
        with naming(path):
            os.replace(partial, target)
    except BaseException:
        with suppress(OSError):
            os.unlink(partial)
        raise


def _copy_access(earlier: os.stat_result, path: str) -> None:
    """Only root may give a file away, and some file systems have neither owners nor modes."""
    for owner in (-1, earlier.st_uid) if hasattr(os, "chown") else ():
        with suppress(OSError):
            os.chown(path, owner, earlier.st_gid)
    with suppress(PermissionError):
        os.chmod(path, stat.S_IMODE(earlier.st_mode))


def _stem(name: str) -> str:
    """How a partial file's name starts: hidden, and short enough for any file system."""
    return f".{name[:48]}"


def scratch_folder(beside: Pathname | None = None) -> AbstractContextManager[str]:
    """A hidden folder beside an output, or else among the system's temporary files."""
    from tempfile import TemporaryDirectory

    folder, name = os.path.split(os.path.realpath(beside)) if beside else (None, "metatag")
    return TemporaryDirectory(".partial", f"{_stem(name)}.", folder)


def join_files(parts: Iterable[str], path: Pathname) -> None:
    with open_output(path) as whole:
        for part in parts:
            with open(part, "rb") as file:
                while data := file.read(1 << 20):
                    whole.write(data)


def remove_partials(paths: Iterable[str]) -> None:
    """Remove what killed writers of these files left behind."""
    stems: dict[str, set[str]] = {}
    for folder, name in map(os.path.split, paths):
        stems.setdefault(folder, set()).add(_stem(name))
    for folder in filter(os.path.isdir, stems):
        for name in os.listdir(folder):
            if name.endswith(".partial") and name.rsplit(".", 2)[0] in stems[folder]:
                with suppress(OSError):
                    os.unlink(os.path.join(folder, name))


def write_text(path: Pathname | None, text: str) -> None:
    with open_output(path) as file:
        # The text may name a file whose name is not UTF-8.
        file.write(text.encode(errors="backslashreplace"))


def protect(inputs: Iterable[Pathname | None], output: Pathname | None) -> None:
    """Refuse, before the work begins, an output that cannot be written or that would replace an input.

    An input may be a folder, or "-" for standard input. An output of None is standard output.
    """
    if output is not None:
        _require_writable(output)
    target = _identity(_STDOUT if output is None else output)
    if not target:
        return
    for path in filter(None, inputs):
        if _input_identity(path) == target or (output and os.path.isdir(path) and lies_in(output, path)):
            raise _replaces_input(output or _STANDARD)


def protect_all(inputs: Sequence[Pathname], outputs: Iterable[Pathname]) -> None:
    """Refuse outputs of which one, perhaps through a link, is an input, lies in one, or is another output."""
    files = set(filter(None, map(_input_identity, inputs)))
    folders = tuple(os.path.join(os.path.realpath(path), "") for path in inputs if os.path.isdir(path))
    seen: dict[str, Pathname] = {}
    for output in outputs:
        target = os.path.realpath(output)
        if _identity(output) in files:
            raise _replaces_input(output)
        if target.startswith(folders):
            raise InputError(f"{output}: the output would go into an input folder, as {target}")
        if target in seen:
            raise InputError(f"{output}: two outputs would go to this file; the other is {seen[target]}")
        seen[target] = output


def _replaces_input(output: Pathname) -> InputError:
    remedy = "it is a link to one" if os.path.islink(output) else "name another file"
    return InputError(f"{output}: the output would replace an input; {remedy}")


def _identity(file: Pathname | int) -> tuple[int, int] | None:
    """What all names of a regular file share. None for anything else."""
    try:
        status = os.stat(file)
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def _input_identity(path: Pathname) -> tuple[int, int] | None:
    return _identity(_STDIN if os.fspath(path) == "-" else path)


def lies_in(path: Pathname, folder: Pathname) -> bool:
    inner, outer = (os.path.join(os.path.realpath(each), "") for each in (path, folder))
    return inner.startswith(outer)
