"""Write a file whole or not at all."""

import gzip
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from typing import BinaryIO, cast

from .errors import InputError, Pathname


@contextmanager
def open_output(path: Pathname | None) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only when the block ends well. None is standard output.

    A name that ends in .gz is gzipped.
    """
    try:
        if path is None:
            with open(sys.stdout.fileno(), "wb", closefd=False) as file:
                yield file
        elif os.path.exists(path) and not os.path.isfile(path):
            # A pipe or a device cannot be replaced.
            with open(path, "wb") as file:
                yield file
        else:
            with _replacing(path) as partial, _packing(partial, path) as packed:
                yield packed
    except OSError as error:
        # A failed write, as on a full disk, does not say which file it was.
        error.filename = error.filename or path or "standard output"
        raise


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
        with open(partial, "xb") as file:
            with suppress(FileNotFoundError):
                os.chmod(partial, stat.S_IMODE(os.stat(target).st_mode))
            yield file
        os.replace(partial, target)
    except BaseException as error:
        with suppress(OSError):
            os.unlink(partial)
        if isinstance(error, OSError) and error.filename == partial:
            error.filename, error.filename2 = path, None
        raise


def _stem(name: str) -> str:
    """How a partial file's name starts: hidden, and short enough for any file system."""
    return f".{name[:48]}"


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
        file.write(text.encode())


def protect(inputs: Iterable[Pathname | None], output: Pathname | None) -> None:
    """Refuse to write over a file that the command reads, or that lies in a folder that it reads."""
    if not output or not os.path.isfile(output):
        return
    for path in filter(os.path.exists, filter(None, inputs)):
        inside = os.path.realpath(output).startswith(os.path.join(os.path.realpath(path), ""))
        if inside or os.path.samefile(path, output):
            raise InputError(f"{output}: the output would replace an input; name another file")
