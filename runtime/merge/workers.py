"""Run tasks in this process, on this machine's cores, or on a Dask cluster."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import closing, contextmanager
from functools import partial
from importlib import import_module
from itertools import islice
from threading import Thread
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from .cluster import Cluster

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

T = TypeVar("T")
R = TypeVar("R")
Say = Callable[[str], object]

#: Seconds without a result, after which a cluster is asked whether it has any workers.
_PATIENCE = 2
#: In a worker process, the function that every task goes to. It is sent once, since it may be large.
_function: Callable[[Any], Any]


class _Workers(NamedTuple):
    submit: Callable[[Any], Future[Any]]
    #: How many tasks to keep under way.
    width: int
    #: Called where no result has come for a while.
    on_silence: Callable[[], None] = lambda: None


def run_all(
    function: Callable[[T], R],
    tasks: list[T],
    jobs: int | None,
    scheduler: str | None = None,
    say: Say = print,
) -> Generator[tuple[T, R | None], None, None]:
    """Each task with its result, as they finish. The result is None where the task's worker died.

    `say` is told when the work has to wait.
    """
    jobs = min(cores(jobs), len(tasks))
    if jobs <= 1 and not scheduler:
        yield from ((task, function(task)) for task in tasks)
        return
    waiting = iter(tasks)
    while True:
        with _cluster(function, scheduler, say) if scheduler else _pool(function, jobs) as workers:
            if (yield from _drain(workers, waiting)):
                return


def _drain(workers: _Workers, waiting: Iterable[T]) -> Generator[tuple[T, Any], None, bool]:
    """Keeps the workers busy. False where a death broke their pool before all tasks had begun."""
    running: dict[Future[Any], T] = {}
    broken = False
    while True:
        for task in islice(waiting, 0 if broken else workers.width - len(running)):
            try:
                running[workers.submit(task)] = task
            except BrokenExecutor:
                broken = True
                yield task, None
                break
        if not running:
            return not broken
        while not (done := wait(running, _PATIENCE, FIRST_COMPLETED).done):
            workers.on_silence()
        for future in done:
            error = None if future.cancelled() else future.exception()
            died = (
                future.cancelled()
                or isinstance(error, BrokenExecutor)
                or type(error).__name__ == "KilledWorker"
            )
            broken |= isinstance(error, BrokenExecutor)
            yield running.pop(future), None if died else future.result()


def cores(jobs: int | None) -> int:
    """How many processes to use. A daemon, such as a worker of `multiprocessing.Pool`, may start none."""
    if multiprocessing.current_process().daemon:
        return 1
    if jobs:
        return jobs
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def _pool(function: Callable[[Any], Any], jobs: int) -> Iterator[_Workers]:
    # A fork is ready at once, with its rules loaded. Python's other ways to start a process run the caller's
    # script again, which loky's does not.
    method = multiprocessing.get_start_method(allow_none=True) or multiprocessing.get_all_start_methods()[0]
    library = import_module("concurrent.futures" if method == "fork" else "loky")
    reader, writer = multiprocessing.Pipe(duplex=False)
    pool = library.ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(function, reader, writer))
    with reader, writer, pool:
        try:
            yield _Workers(partial(pool.submit, _call), 2 * jobs)
        except BaseException:
            writer.send("stop")
            raise


def _start_worker(function: Callable[[Any], Any], reader: "Connection", writer: "Connection") -> None:
    """A worker leaves Ctrl-C and a hang-up to its parent. It ends when that writes to the pipe, or dies."""
    global _function
    _function = function

    def end_with_parent() -> None:
        try:
            reader.poll(None)
        finally:
            os._exit(1)

    for name in {"SIGINT", "SIGHUP"}.intersection(dir(signal)):
        signal.signal(getattr(signal, name), signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    writer.close()
    Thread(target=end_with_parent, daemon=True).start()


def _call(task: object) -> object:
    return _function(task)


@contextmanager
def _cluster(function: Callable[[Any], Any], address: str, say: Say) -> Iterator[_Workers]:
    with closing(Cluster(address, function, say)) as cluster:
        cluster.await_workers()
        cluster.require_same_release()
        try:
            yield _Workers(cluster.submit, max(64, 4 * cluster.threads()), cluster.await_workers)
        except Exception:
            # A worker that joined later may be to blame.
            cluster.require_same_release()
            raise
