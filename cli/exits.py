"""Turn what can go wrong in a command into a message and an exit status."""

import atexit
import gc
import io
import os
import signal
import sys
from collections.abc import Callable
from typing import TextIO

from .. import Error

_STOPS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


def note(message: object) -> None:
    """Say something on standard error. The work goes on if that is closed."""
    if sys.stderr:
        try:
            print(message, file=sys.stderr)
        except OSError:
            _drop(sys.stderr)


def guarded(command: Callable[[], int]) -> int:
    # The work makes millions of objects and next to no cycles, so collecting often, or on exit, is wasted.
    gc.set_threshold(300_000, 10, 10)
    atexit.register(gc.freeze)
    # glibc gives freed memory back once it passes twice the largest block yet freed. Without this block, up
    # to a third of NumPy's time goes to faulting the same pages in again.
    bytes(30_000_000)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    stopped = _catch_stops()
    try:
        try:
            return command()
        finally:
            _flush()
    except BaseException as error:
        # A library may turn an interruption into an error of its own.
        if stopped:
            note("error: interrupted; no unfinished file was kept")
            return 128 + stopped[0]
        if not isinstance(error, Error | OSError | MemoryError):
            raise
        return _report(error)


def _catch_stops() -> list[int]:
    """Have a plain kill unwind the command, as Ctrl-C does. The list gains the signal that came."""
    stopped: list[int] = []

    def stop(number: int, _: object) -> None:
        stopped.append(number)
        signal.signal(number, signal.SIG_DFL)
        raise KeyboardInterrupt

    for number in _STOPS:
        # A command under nohup, or in the background, is meant to ignore these.
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, stop)

    # A shell leaves a loop only where its command died of the signal.
    @atexit.register
    def die() -> None:
        if stopped:
            signal.raise_signal(stopped[0])

    return stopped


def _report(error: Exception) -> int:
    from ..grammar.diagnostics import RuleError
    from ..runtime.errors import UsageError

    match error:
        case BrokenPipeError():
            return 141
        case OSError():
            note(f"error: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}")
        case MemoryError():
            note("error: out of memory")
        case _:
            note(error if isinstance(error, RuleError) else f"error: {error}")
    return 2 if isinstance(error, UsageError) else 1


def _flush() -> None:
    if sys.stdout:
        try:
            sys.stdout.flush()
        except OSError as error:
            _drop(sys.stdout)
            error.filename = "standard output"
            raise


def _drop(stream: TextIO) -> None:
    """Keep Python from failing again as it flushes the stream on exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
