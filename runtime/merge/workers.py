"""Run tasks in this process, on this machine's cores, or on a Dask cluster."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager
from importlib import import_module
from itertools import islice
from threading import Thread
from typing import TypeVar

from ..errors import InputError

T = TypeVar("T")
R = TypeVar("R")


def run_all(
    function: Callable[[T], R], tasks: list[T], jobs: int | None, scheduler: str | None
) -> Generator[tuple[T, R | None], None, None]:
    """Each task with its result, as they finish. The result is None where the task's worker died."""
    jobs = min(jobs or _cores(), len(tasks))
    if jobs <= 1 and not scheduler:
        yield from ((task, function(task)) for task in tasks)
        return
    waiting = iter(tasks)
    while True:
        with _cluster(scheduler) if scheduler else _pool(jobs) as (executor, width):
            if (yield from _drain(executor, function, waiting, width)):
                return


def _drain(
    executor: Executor, function: Callable[[T], R], waiting: Iterable[T], width: int
) -> Generator[tuple[T, R | None], None, bool]:
    """Keeps `width` tasks under way. False where a death broke the executor before all had begun."""
    running: dict[Future[R], T] = {}
    broken = False
    while True:
        for task in islice(waiting, 0 if broken else width - len(running)):
            try:
                running[executor.submit(function, task)] = task
            except BrokenExecutor:
                broken = True
                yield task, None
                break
        if not running:
            return not broken
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            error = None if future.cancelled() else future.exception()
            died = (
                future.cancelled()
                or isinstance(error, BrokenExecutor)
                or type(error).__name__ == "KilledWorker"
            )
            broken |= isinstance(error, BrokenExecutor)
            yield running.pop(future), None if died else future.result()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def _pool(jobs: int) -> Iterator[tuple[Executor, int]]:
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(jobs, initializer=_start_worker) as pool:
        try:
            yield pool, 2 * jobs
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
            raise


def _start_worker() -> None:
    """A worker leaves Ctrl-C and a hang-up to its parent, and does not outlive it."""

    def end_with_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(1)

    for name in {"SIGINT", "SIGHUP"}.intersection(dir(signal)):
        signal.signal(getattr(signal, name), signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    Thread(target=end_with_parent, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[tuple[Executor, int]]:
    try:
        distributed = import_module("distributed")
    except ImportError:
        raise InputError("--scheduler needs Dask: install metatag with its extra, [dask]") from None
    try:
        client = distributed.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"{address}: no Dask scheduler answers there ({error})") from None
    with client:
        yield client.get_executor(pure=False), max(64, 4 * sum(client.nthreads().values()))
