"""Merge large files in parts, on all cores, where that gives the bytes that one core would."""

import os
from collections.abc import Sequence
from contextlib import closing
from multiprocessing import current_process
from shutil import copyfileobj
from tempfile import TemporaryDirectory

from ..corpus.align import Mode
from ..corpus.cuts import Unsafe, excerpts
from ..corpus.inputs import Corpus
from ..corpus.part import Part
from ..errors import InputError, Pathname
from ..formats.detect import require_fitting_name
from ..formats.excerpt import Excerpt
from ..formats.reader import Options
from ..output import open_output, protect
from ..program import Program
from .files import merge
from .summary import Summary
from .workers import Portable, cores, run_all


class _PartMerger:
    def __init__(self, program: Program, options: Sequence[Options], mode: Mode) -> None:
        self._rules, self._options, self._mode = Portable(program), options, mode

    def __call__(self, task: tuple[list[Excerpt], str]) -> tuple[Summary, str] | None:
        (inputs, output), part = task, Part()
        try:
            summary = merge(
                inputs, self._rules.program, output, options=self._options, mode=self._mode, part=part
            )
        except (Unsafe, InputError, OSError):
            return None
        return summary, part.conventions


def merge_in_parts(
    inputs: Sequence[Pathname],
    program: Program,
    output: Pathname,
    jobs: int | None,
    options: Sequence[Options],
    mode: Mode,
) -> Summary | None:
    """None where nothing was written. One core must then do the work, or say what is wrong with an input."""
    jobs = jobs or cores()
    # A daemon, such as a worker of `multiprocessing.Pool`, may start no process.
    if jobs < 2 or current_process().daemon:
        return None
    protect([*inputs, *program.files], output)
    try:
        with Corpus(inputs, options, mode=mode) as corpus:
            readers = {each.reader.name: each.reader for each in corpus.taggers}
            require_fitting_name(corpus.taggers[0].reader, output)
            parts = excerpts([readers[os.fspath(path)] for path in inputs], jobs)
        return _joined(parts, _PartMerger(program, options, mode), output)
    except Unsafe:
        return None


def _joined(parts: list[list[Excerpt]], merger: _PartMerger, output: Pathname) -> Summary:
    folder, name = os.path.split(os.path.realpath(output))
    with TemporaryDirectory(".partial", f".{name[:48]}.", folder) as scratch:
        tasks = [(part, os.path.join(scratch, str(number))) for number, part in enumerate(parts)]
        summaries, conventions = {}, set()
        with closing(run_all(merger, tasks, len(tasks), None, print)) as results:
            for (_, path), result in results:
                if not result:
                    raise Unsafe
                summaries[path] = result[0]
                conventions.add(result[1])
        if len(conventions) > 1:
            raise Unsafe
        total = Summary()
        with open_output(output) as whole:
            for _, path in tasks:
                summaries[path].renumber(total.tokens)
                total.add(summaries[path])
                with open(path, "rb") as file:
                    copyfileobj(file, whole, 1 << 20)
                os.unlink(path)
    return total
