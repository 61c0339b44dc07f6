"""A progress bar over files, shown only on a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from .exits import note


@contextmanager
def with_progress(files: int) -> Iterator[Callable[[str], None]]:
    """Gives a function that counts one file, and prints its message if it has one."""
    if not sys.stderr.isatty():
        yield lambda message: note(message) if message else None
        return
    from tqdm import tqdm

    # Its monitor is a thread, and the workers are about to be forked.
    tqdm.monitor_interval = 0
    with tqdm(total=files, unit="file", leave=False) as bar:

        def advance(message: str) -> None:
            if message:
                bar.write(message, sys.stderr)
            bar.update()

        yield advance
