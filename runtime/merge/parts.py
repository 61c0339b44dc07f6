"""Run a function over the parts of a large text, or over runs of a folder's files, on all cores.

Where that would not pay, or might not give what one core gives, the caller is left to do the work.
"""

import os
from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from itertools import accumulate
from typing import Generic, NamedTuple, TypeVar

from ..corpus.abstention import SAMPLE
from ..corpus.cuts import Unsafe, excerpts, most_parts
from ..corpus.folders import Pairing
from ..corpus.inputs import Corpus
from ..corpus.part import Part, count_tokens
from ..errors import InputError, Pathname
from ..output import scratch_folder
from .summary import Summary

P = TypeVar("P")
R = TypeVar("R")
#: Is given a part or a run, and a path with which the names of its own files may start.
Work = Callable[[P, str], tuple[Summary, R]]
Open = Callable[[Sequence[Pathname]], Corpus]

#: With fewer bytes in the first input, no text has enough tokens for two parts, and no folder pays for the
#: start of a process.
LARGE_TEXT, LARGE_FOLDER = 2_000_000, 8_000_000
#: With several runs of files for each core, none waits long for the last. Short runs show results early.
_RUNS, _LONGEST_RUN = 3, 30_000_000
#: About how many times a gzipped file's size its text has.
_PACKED = 6


class Done(NamedTuple, Generic[R]):
    #: Its tokens are numbered as in the whole text.
    summary: Summary
    result: R
    scratch: str
    #: What must be added to any other number of a token that the work saw.
    shift: int = 0


@contextmanager
def in_parts(
    work: Work[Part, R],
    paths: Sequence[Pathname],
    open_corpus: Open,
    jobs: int | None,
    *,
    numbered: bool = False,
    beside: Pathname | None = None,
) -> Iterator[list[Done[R]]]:
    """The parts in their order, or none. Their files last as long as the block, `beside` an output.

    With `numbered`, the first input is counted beforehand, so that the work sees each token's true number.
    """
    with ExitStack() as stack:
        done: list[Done[R]] = []
        # One core will meet any error again, and can say where it is.
        with suppress(Unsafe, InputError, OSError):
            parts = _parts(paths, open_corpus, jobs)
            if numbered:
                counts = _run(partial(count_tokens, open_corpus), parts[:-1])
                for part, before in zip(parts[1:], accumulate(counts)):
                    part.before = before
            done = _proved(work, parts, stack.enter_context(scratch_folder(beside)))
        if not done:
            stack.close()
        yield done


def _size(path: Pathname) -> int:
    size = os.path.getsize(path) if os.path.isfile(path) else 0
    return size * _PACKED if os.fspath(path).lower().endswith(".gz") else size


def _has_pipe(paths: Iterable[Pathname]) -> bool:
    """Work may have to start again, which a pipe does not allow."""
    return any(path == "-" or (os.path.exists(path) and not os.path.isfile(path)) for path in map(str, paths))


def _cores(jobs: int | None) -> int:
    # Small inputs do not wait for this import.
    from .workers import cores

    return cores(jobs)


def _parts(paths: Sequence[Pathname], open_corpus: Open, jobs: int | None) -> list[Part]:
    if jobs == 1 or _size(paths[0]) < LARGE_TEXT or _has_pipe(paths):
        raise Unsafe
    with open_corpus(paths) as corpus:
        by_name = {reader.name: reader for reader in corpus.readers}
        readers = [by_name[os.fspath(path)] for path in paths]
        if (most := most_parts(readers[0])) < 2 or (cores := _cores(jobs)) < 2:
            raise Unsafe
        found = excerpts(readers, min(most, cores))
    return [Part(inputs, before=number) for number, inputs in enumerate(found)]


def _attempt(function: Callable[[P], R], task: P) -> R | None:
    try:
        return function(task)
    except (Unsafe, InputError, OSError):
        return None


def _run(function: Callable[[P], R], tasks: list[P]) -> list[R]:
    """All the tasks at once. The first that fails stops the others."""
    from .workers import run_all

    found: dict[P, R] = {}
    with closing(run_all(partial(_attempt, function), tasks, len(tasks))) as results:
        for task, result in results:
            if result is None:
                raise Unsafe
            found[task] = result
    return [found[task] for task in tasks]


def _do_part(work: Work[Part, R], folder: str, part: Part) -> tuple[Done[R], str]:
    scratch = os.path.join(folder, f"{part.before}.part")
    return Done(*work(part, scratch), scratch), part.conventions


def _proved(work: Work[Part, R], parts: list[Part], folder: str) -> list[Done[R]]:
    results = _run(partial(_do_part, work, folder), parts)
    total, done = Summary(), []
    for part, (each, _) in zip(parts, results):
        shift = total.tokens - part.before
        each.summary.renumber(shift)
        total.add(each.summary)
        done.append(each._replace(shift=shift))
    # A note may give examples, and only so many unknown tags are told apart. Neither can be added up.
    has_all_notes = any(each.summary.notes == total.notes for each in done)
    conventions = {conventions for _, conventions in results}
    if len(conventions) > 1 or not has_all_notes or len(total.unknown_tags) >= SAMPLE:
        raise Unsafe
    return done


def in_runs(
    work: Work[list[Pairing], R], pairings: list[Pairing], jobs: int | None
) -> Generator[tuple[list[Pairing], list[Done[R]]], None, None]:
    """Each run of files in their order, with its one result or none. Its files last as long as the loop."""
    runs = _runs(pairings, jobs)
    with ExitStack() as stack:
        folder = None
        if len(runs) > 1:
            with suppress(OSError):
                folder = stack.enter_context(scratch_folder())
        if not folder:
            yield pairings, []
            return
        from .workers import run_all

        attempt = partial(_attempt, partial(_do_run, work, folder))
        results = stack.enter_context(closing(run_all(attempt, list(enumerate(runs)), jobs)))
        ready: dict[int, Done[R] | None] = {}
        for number, run in enumerate(runs):
            while number not in ready:
                (finished, _), result = next(results)
                ready[finished] = result
            yield run, list(filter(None, [ready.pop(number)]))


def _runs(pairings: list[Pairing], jobs: int | None) -> list[list[Pairing]]:
    sizes = [0 if each.missing else _size(each.paths[0]) for each in pairings]
    paths = (path for each in pairings for path in each.paths)
    if jobs == 1 or sum(sizes) < LARGE_FOLDER or _has_pipe(paths) or (cores := _cores(jobs)) < 2:
        return [pairings]
    length = min(sum(sizes) // (cores * _RUNS) + 1, _LONGEST_RUN)
    runs: defaultdict[int, list[Pairing]] = defaultdict(list)
    for pairing, before in zip(pairings, accumulate(sizes, initial=0)):
        runs[before // length].append(pairing)
    return list(runs.values())


def _do_run(work: Work[list[Pairing], R], folder: str, task: tuple[int, list[Pairing]]) -> Done[R]:
    number, run = task
    scratch = os.path.join(folder, f"{number}.run")
    return Done(*work(run, scratch), scratch)
