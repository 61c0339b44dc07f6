"""Merge folders of files. One file's failure does not stop the others."""

import os
from collections.abc import Callable, Generator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing
from typing import TYPE_CHECKING, Literal, NamedTuple

from ..corpus.align import Mode
from ..corpus.folders import pair_files
from ..engine.decide import CorpusEngine
from ..errors import InputError, Pathname
from ..formats.reader import Options
from ..output import join_files, lies_in, protect_all, remove_partials
from ..program import Program
from .files import OnBatch, merge
from .gaps import listing_gaps
from .release import release
from .resume import LEDGER, Entry, log_path, open_ledger, stamp
from .summary import Summary
from .workers import Say, run_all

if TYPE_CHECKING:
    from ..answers.placing import Answers, FileAnswers

#: Given the file to write a trace to, it gives the `on_batch` of `merge`.
Tracing = Callable[[Pathname], AbstractContextManager[OnBatch]]


class Outcome(NamedTuple):
    relative: str
    state: Literal["merged", "skipped", "failed"]
    error: str = ""
    summary: Summary | None = None
    entry: Entry | None = None


class _Task(NamedTuple):
    relative: str
    inputs: list[str]
    #: The files to write: "output", and perhaps this file's share of the "gaps" and the "trace".
    outputs: dict[str, str]
    answers: "FileAnswers | None" = None
    #: What an earlier run recorded, where it may be resumed.
    earlier: Entry | None = None


class FolderMerge:
    """`outcomes` merges, and yields each file's outcome as that is known. `len` says how many.

    `jobs` defaults to all cores. `scheduler` is the address of a Dask scheduler whose workers see the same
    paths. `gaps` and `trace` name logs of all files, skipped ones too, in the order of their paths. A `trace`
    needs `tracing`.
    """

    def __init__(
        self,
        inputs: Sequence[Pathname],
        program: Program,
        output: Pathname,
        *,
        options: Sequence[Options] = (Options(),),
        mode: Mode = "realign",
        answers: "Answers | None" = None,
        confidence: bool = False,
        jobs: int | None = None,
        resume: bool = False,
        scheduler: str | None = None,
        gaps: Pathname | None = None,
        trace: Pathname | None = None,
        tracing: Tracing | None = None,
    ) -> None:
        self._pairings = pair_files(inputs)
        self._output = os.fspath(output)
        self._resume, self._answers = resume, answers
        self._logs = {kind: path for kind, path in (("gaps", gaps), ("trace", trace)) if path}
        self._jobs, self._scheduler = jobs, scheduler
        self._merger = _Merger(program, options, mode, confidence, tracing)
        self._tasks = [self._task(name, paths) for name, paths, missing in self._pairings if not missing]
        _require_apart(inputs, self._output)
        read = [*inputs, *program.files, *(path for pairing in self._pairings for path in pairing.paths)]
        read += [answers.source] if answers else []
        protect_all(read, [*self._written(), os.path.join(self._output, LEDGER), *self._logs.values()])

    def _task(self, relative: str, inputs: list[str]) -> _Task:
        # A cluster's workers have their own working folder.
        locate = os.path.abspath if self._scheduler else os.fspath
        folder = locate(self._output)
        logs = {kind: log_path(folder, relative, kind) for kind in self._logs}
        outputs = {"output": os.path.join(folder, relative), **logs}
        answers = self._answers and self._answers.on(inputs[0])
        return _Task(
            relative, list(map(locate, inputs)), outputs, answers if answers and answers.answers else None
        )

    def _written(self) -> list[str]:
        return [path for task in self._tasks for path in task.outputs.values()]

    def __len__(self) -> int:
        return len(self._pairings)

    def outcomes(self, say: Say = lambda message: None) -> Generator[Outcome, None, None]:
        """`say` is told when the work has to wait for a cluster."""
        os.makedirs(self._output, exist_ok=True)
        with ExitStack() as stack:
            ledger = stack.enter_context(open_ledger(self._output))
            # A worker that was killed, in this run or an earlier one, could not clear up.
            stack.callback(remove_partials, self._written())
            for relative, paths, missing in self._pairings:
                if missing:
                    problem = f"{paths[0]}: it has no counterpart in {' or '.join(missing)}"
                    yield Outcome(relative, "failed", problem)
            earlier = ledger.read() if self._resume else {}
            tasks = [task._replace(earlier=earlier.get(task.relative)) for task in self._tasks]
            # With the largest first, the last files keep every core busy.
            tasks.sort(key=lambda task: -os.lstat(task.inputs[0]).st_size)
            failed = set()
            with closing(run_all(self._merger, tasks, self._jobs, self._scheduler, say)) as results:
                for task, result in results:
                    lost = f"{task.inputs[0]}: its worker died; run again with --resume"
                    outcome = result or Outcome(task.relative, "failed", lost)
                    if outcome.entry:
                        ledger.add(task.relative, outcome.entry)
                    if outcome.error:
                        failed.add(task.relative)
                    yield outcome
            for kind, path in self._logs.items():
                join_files([task.outputs[kind] for task in self._tasks if task.relative not in failed], path)


def _require_apart(inputs: Sequence[Pathname], output: str) -> None:
    if os.path.exists(output) and not os.path.isdir(output):
        raise InputError(f"{output}: folders are merged into a folder, and this is a file")
    for folder in inputs:
        if lies_in(output, folder) or lies_in(folder, output):
            raise InputError(f"{output}: the output folder overlaps the input {folder}; name another")


class _Merger:
    """Does one task at each call."""

    def __init__(
        self,
        program: Program,
        options: Sequence[Options],
        mode: Mode,
        confidence: bool,
        tracing: Tracing | None,
    ) -> None:
        self._program = program
        self._options, self._mode, self._tracing = list(options), mode, tracing
        self._confidence = confidence
        self._idle: list[CorpusEngine] = []
        self._recipe = stamp(repr((release(), program.text, self._options, mode, confidence)), [])

    def __call__(self, task: _Task) -> Outcome:
        try:
            made_from = stamp(self._recipe + _answered(task), task.inputs)
            if _is_up_to_date(task, made_from):
                return Outcome(task.relative, "skipped")
            summary = self._merge(task)
            return Outcome(task.relative, "merged", "", summary, Entry(made_from, _stamps(task)))
        except InputError as error:
            named = any(path in str(error) for path in task.inputs)
            return Outcome(task.relative, "failed", str(error) if named else f"{task.inputs[0]}: {error}")
        except OSError as error:
            return Outcome(task.relative, "failed", f"{error.filename}: {error.strerror}")

    def _merge(self, task: _Task) -> Summary:
        for folder in map(os.path.dirname, task.outputs.values()):
            os.makedirs(folder, exist_ok=True)
        with ExitStack() as stack:
            gaps = task.outputs.get("gaps")
            return merge(
                task.inputs,
                self._program,
                task.outputs["output"],
                options=self._options,
                mode=self._mode,
                answers=task.answers,
                confidence=self._confidence,
                idle=self._idle,
                on_batch=stack.enter_context(self._tracing(task.outputs["trace"])) if self._tracing else None,
                on_gap=stack.enter_context(listing_gaps(gaps)) if gaps else None,
            )


def _answered(task: _Task) -> str:
    """Only a file whose own answers have changed is merged again."""
    answers = task.answers.answers if task.answers else ()
    return "".join(sorted(repr((each.token, each.layer, each.word, each.answer)) for each in answers))


def _stamps(task: _Task) -> dict[str, str]:
    """Logs quote the inputs' paths, so theirs hold only for the same paths. Likewise the answers' rows."""
    rows = [(task.answers.source, each.row) for each in task.answers.answers] if task.answers else []
    return {
        kind: stamp("" if kind == "output" else repr([*task.inputs, *rows]), [path])
        for kind, path in task.outputs.items()
    }


def _is_up_to_date(task: _Task, made_from: str) -> bool:
    if not task.earlier or task.earlier.made_from != made_from:
        return False
    is_there = all(map(os.path.isfile, task.outputs.values()))
    return is_there and _stamps(task).items() <= task.earlier.written.items()
