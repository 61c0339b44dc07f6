"""Turn what can go wrong in a command into a message and an exit status."""

import atexit
import gc
import io
import os
import signal
import sys
from collections.abc import Callable

from .. import Error


def note(message: object) -> None:
    print(message, file=sys.stderr)


def guarded(command: Callable[[], int]) -> int:
    # The work makes millions of objects and next to no cycles, so collecting often, or on exit, is wasted.
    gc.set_threshold(300_000, 10, 10)
    atexit.register(gc.freeze)
    # A plain kill then removes partial files, as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        status = command()
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        note("error: interrupted; no unfinished file was kept")
        return 130
    except BrokenPipeError:
        _drop_output()
        return 141
    except OSError as error:
        _drop_output()
        note(f"error: {error.filename or 'standard output'}: {error.strerror or error}")
    except Error as error:
        from ..grammar.diagnostics import RuleError

        note(error if isinstance(error, RuleError) else f"error: {error}")
    return 1


def _drop_output() -> None:
    """Keep Python from failing again as it flushes standard output on exit."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
