"""Merge folders of files. One file's failure does not stop the others."""

import marshal
import os
from collections.abc import Generator, Sequence
from contextlib import closing
from functools import lru_cache, partial
from importlib.metadata import version
from typing import Literal, NamedTuple

from ..corpus.align import Gap, Mode
from ..corpus.folders import pair_files
from ..errors import InputError, Pathname
from ..formats.reader import Options
from ..output import lies_in, remove_partials
from ..program import Program
from ..tags.tagset import TagTable
from .files import OnBatch, merge
from .resume import ResumeLog, stamp
from .summary import Summary
from .workers import run_all


class Outcome(NamedTuple):
    relative: str
    state: Literal["merged", "skipped", "failed"]
    error: str = ""
    summary: Summary | None = None
    #: Every gap, where they were asked for.
    gaps: Sequence[Gap] = ()
    stamps: tuple[str, str] | None = None


class _Task(NamedTuple):
    relative: str
    inputs: list[str]
    output: str
    #: The program, the options and the mode, as bytes that are equal when those are.
    settings: bytes
    #: The digest of the settings.
    recipe: bytes
    #: The stamps of an earlier run, where it may be resumed.
    earlier: tuple[str, str] | None
    all_gaps: bool


class FolderMerge:
    """`outcomes` merges, and yields each file's outcome as that is known. `len` says how many.

    `jobs` defaults to all cores. `scheduler` is the address of a Dask scheduler whose workers see the same
    paths. `on_batch` cannot cross to another process, so with it the files are merged in turn.
    """

    def __init__(
        self,
        inputs: Sequence[Pathname],
        program: Program,
        output: Pathname,
        *,
        options: Sequence[Options] = (Options(),),
        mode: Mode = "realign",
        jobs: int | None = None,
        resume: bool = False,
        scheduler: str | None = None,
        all_gaps: bool = False,
        on_batch: OnBatch | None = None,
    ) -> None:
        self._pairings = pair_files(inputs)
        self._output = os.fspath(output)
        _require_apart(inputs, self._output)
        self._log = ResumeLog(self._output)
        self._jobs, self._scheduler = (1, None) if on_batch else (jobs, scheduler)
        self._work = partial(_work, watched=(program, on_batch) if on_batch else None)
        rows = program.table.rows() if program.table else None
        settings = (version("metatag"), program.source, program.name, rows, list(map(tuple, options)), mode)
        # Later versions of the format share equal objects, by reference counts that vary between runs.
        packed = marshal.dumps(settings, 2)
        recipe = stamp(packed, []).encode()
        earlier = self._log.read() if resume else {}
        # A cluster's workers have their own working folder.
        locate = os.path.abspath if self._scheduler else os.fspath
        self._tasks = [
            _Task(
                name,
                list(map(locate, paths)),
                locate(os.path.join(self._output, name)),
                packed,
                recipe,
                earlier.get(name),
                all_gaps,
            )
            for name, paths, missing in self._pairings
            if not missing
        ]
        # With the largest first, the last files keep every core busy.
        self._tasks.sort(key=lambda task: -os.lstat(task.inputs[0]).st_size)

    def __len__(self) -> int:
        return len(self._pairings)

    def outcomes(self) -> Generator[Outcome, None, None]:
        for relative, paths, missing in self._pairings:
            if missing:
                yield Outcome(
                    relative, "failed", f"{paths[0]}: it has no counterpart in {' or '.join(missing)}"
                )
        os.makedirs(self._output, exist_ok=True)
        try:
            with closing(run_all(self._work, self._tasks, self._jobs, self._scheduler)) as results:
                for task, outcome in results:
                    if outcome and outcome.stamps:
                        self._log.add(task.relative, outcome.stamps)
                    lost = f"{task.inputs[0]}: its worker died; run again with --resume"
                    yield outcome or Outcome(task.relative, "failed", lost)
        finally:
            # A worker that was killed, in this run or an earlier one, could not clear up.
            remove_partials(task.output for task in self._tasks)


def _require_apart(inputs: Sequence[Pathname], output: str) -> None:
    if os.path.exists(output) and not os.path.isdir(output):
        raise InputError(f"{output}: folders are merged into a folder, and this is a file")
    for folder in inputs:
        if lies_in(output, folder) or lies_in(folder, output):
            raise InputError(f"{output}: the output folder overlaps the input {folder}; name another")


@lru_cache(maxsize=2)
def _unpack(settings: bytes) -> tuple[Program, list[Options], Mode]:
    _, code, name, rows, options, mode = marshal.loads(settings)
    table = TagTable(rows, "the tag table") if rows else None
    return Program(code, name, table), [Options(*each) for each in options], mode


def _work(task: _Task, watched: tuple[Program, OnBatch] | None) -> Outcome:
    unpacked, options, mode = _unpack(task.settings)
    # A watcher knows the caller's own program, not a copy.
    program, on_batch = watched or (unpacked, None)
    gaps: list[Gap] = []
    try:
        made_from = stamp(task.recipe, task.inputs)
        if (
            task.earlier
            and os.path.isfile(task.output)
            and task.earlier == (made_from, stamp(b"", [task.output]))
        ):
            return Outcome(task.relative, "skipped")
        os.makedirs(os.path.dirname(task.output), exist_ok=True)
        on_gap = gaps.append if task.all_gaps else None
        summary = merge(
            task.inputs, program, task.output, options=options, mode=mode, on_batch=on_batch, on_gap=on_gap
        )
        return Outcome(task.relative, "merged", "", summary, gaps, (made_from, stamp(b"", [task.output])))
    except InputError as error:
        named = any(path in str(error) for path in task.inputs)
        return Outcome(task.relative, "failed", str(error) if named else f"{task.inputs[0]}: {error}")
    except OSError as error:
        return Outcome(task.relative, "failed", f"{error.filename}: {error.strerror}")
