"""Requests take turns on the corpus. A newer edit stops the work on an older one."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Condition, Lock

from ...review.effects.what_if import Pause


class Superseded(Exception):
    """The page has sent a newer text, and so has no use for this answer."""


class Turns:
    def __init__(self) -> None:
        self._turn, self._counting = Condition(), Lock()
        self._waiting = 0
        #: How many edits each tab has sent.
        self._edits: Counter[str] = Counter()

    @contextmanager
    def take(self, tab: str, *, is_edit: bool = False, is_slow: bool = False) -> Iterator[Pause]:
        """Wait for a turn. At each pause, slow work lets all who wait go first."""
        with self._counting:
            self._waiting += 1
            self._edits[tab] += is_edit
            edit = self._edits[tab]

        def pause() -> None:
            if is_slow:
                self._turn.wait_for(lambda: not self._waiting)
            if self._edits[tab] != edit:
                raise Superseded

        with self._turn:
            with self._counting:
                self._waiting -= 1
            try:
                pause()
                yield pause
            finally:
                self._turn.notify_all()
