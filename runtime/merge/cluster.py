"""Run a function on a Dask cluster whose workers have this metatag, on any Python.

Dask is handed only bytes, since a worker dies of a message that names a module which it lacks.
"""

import pickle
from collections.abc import Callable
from concurrent.futures import Future
from importlib import import_module
from typing import Any, cast

from ..errors import InputError
from .release import release


class Cluster:
    def __init__(self, address: str, function: Callable[[Any], Any], say: Callable[[str], object]) -> None:
        try:
            distributed = import_module("distributed")
        except ImportError:
            raise InputError("--scheduler needs Dask: install metatag with its extra, [dask]") from None
        try:
            self._client = distributed.Client(address, timeout=10, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"{address}: no Dask scheduler answers there ({error})") from None
        self._executor = self._client.get_executor(pure=False)
        self._address, self._function, self._say = address, pickle.dumps(function), say

    def close(self) -> None:
        self._client.close()

    def threads(self) -> int:
        return sum(self._client.nthreads().values())

    def await_workers(self) -> None:
        if not self.threads():
            self._say(f"{self._address} has no workers; waiting for one to join")
            self._client.wait_for_workers(1)

    def require_same_release(self) -> None:
        answers = self._client.run(pickle.loads, pickle.dumps(_Call(release)), on_error="return")
        for worker, answer in answers.items():
            # Any other error is that of a worker that has just died, which the cluster survives.
            if isinstance(answer, str | ImportError) and answer != release():
                theirs = answer if isinstance(answer, str) else "no metatag, or an older one"
                remedy = "install the same on every worker"
                raise InputError(f"{worker} has {theirs}, and this is {release()}; {remedy}") from None

    def submit(self, task: object) -> Future[Any]:
        call = _Call(_call_in_release, release(), self._function, pickle.dumps(task))
        return cast(Future[Any], self._executor.submit(pickle.loads, pickle.dumps(call)))


class _Call:
    """To unpickle this is to make the call."""

    def __init__(self, function: Callable[..., object], *arguments: object) -> None:
        self._call = function, arguments

    def __reduce__(self) -> tuple[Callable[..., object], tuple[object, ...]]:
        return self._call


def _call_in_release(expected: str, function: bytes, task: bytes) -> object:
    if release() != expected:
        raise InputError(f"a Dask worker has {release()}, and this is {expected}")
    return pickle.loads(function)(pickle.loads(task))
