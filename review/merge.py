"""`metatag.merge`: load the rules, and merge files or folders. A trace quotes the rules' text."""

import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from functools import cache, partial
from typing import TYPE_CHECKING, Any, NamedTuple

from ..compiler.load import load_rules
from ..compiler.origin import stale_notes
from ..runtime.errors import InputError, Pathname, UsageError
from ..runtime.formats.reader import Options
from ..runtime.merge.files import merge as merge_files
from ..runtime.merge.gaps import listing_gaps
from ..runtime.merge.summary import Summary
from ..runtime.output import is_stream, protect
from ..runtime.program import Program

if TYPE_CHECKING:
    from ..runtime.merge.folders import FolderMerge, Tracing
    from ..runtime.merge.memory import Merger


class Step(NamedTuple):
    """How far a merge of folders has come, and why the last file failed, if it did."""

    done: int
    total: int
    error: str = ""
    #: What the merge is waiting for, where this step finishes no file.
    waiting: str = ""

    def __str__(self) -> str:
        remark = self.error or self.waiting
        return f"{self.done:,} of {self.total:,} files" + (remark and f"; {remark}")


_Progress = Callable[[Step], object]
#: No smaller file has enough tokens for two parts.
_LARGE = 2_000_000


def merge(
    inputs: Pathname | Sequence[Pathname],
    rules: Pathname,
    output: Pathname | None = None,
    *,
    answers: Pathname | None = None,
    confidence: bool = False,
    tagset: Pathname | None = None,
    strict: bool = False,
    options: Options | Sequence[Options] | None = None,
    gaps: Pathname | None = None,
    trace: Pathname | None = None,
    jobs: int | None = None,
    resume: bool = False,
    scheduler: str | None = None,
    progress: _Progress = lambda step: None,
) -> Summary:
    """Merge files, or folders of them. A folder's bad files are listed in the result's `failed`.

    `answers` names a file of a person's answers, which override the rules. `confidence` adds to each token
    the probability that its values are right.
    """
    paths = [inputs] if isinstance(inputs, str | os.PathLike) else list(inputs)
    folders = any(map(os.path.isdir, paths))
    written = [os.path.realpath(path) for path in (output, gaps, trace) if path]
    _refuse(not paths, "there is no input")
    _refuse(len(set(written)) < len(written), "-o, --gaps and --trace need a file each")
    _refuse(folders and not output, "merging folders needs -o FOLDER")
    _refuse(not folders and (resume or scheduler), "--resume and --scheduler are for folders")
    _refuse(trace and scheduler, "--trace cannot run on a cluster")
    # To load a module is to run it, so what can be refused without it is refused first.
    for file in filter(None, (gaps, trace, None if folders else output)):
        protect([*paths, rules, tagset, answers], file)
    program, tracing = (
        _traced(rules, tagset) if trace else (load_rules(rules, tagset, every_rule=False), None)
    )
    if confidence and not program.confidence:
        raise InputError(f"{rules}: it has no CONFIDENCE lines; `metatag learn` writes them from gold tags")
    settings: dict[str, Any] = {
        "options": [options] if isinstance(options, Options) else options or [Options()],
        "mode": "strict" if strict else "realign",
    }
    if confidence:
        settings["confidence"] = True
    given = None
    if answers:
        from .asking.for_merging import checked_answers

        given = checked_answers(answers, paths, program, settings["options"])
        settings["answers"] = given if folders else given.on(paths[0], is_whole_text=True)
    if folders and output:
        from ..runtime.merge.folders import FolderMerge

        settings |= {"jobs": jobs, "resume": resume, "scheduler": scheduler}
        work = FolderMerge(paths, program, output, gaps=gaps, trace=trace, tracing=tracing, **settings)
        summary = _total(work, progress)
    elif not (gaps or trace or answers or confidence) and (
        done := _in_parts(paths, program, output, jobs, settings)
    ):
        summary = done
    else:
        with ExitStack() as stack:
            for log in filter(None, (gaps, trace)):
                protect(program.files, log)
            on_gap = stack.enter_context(listing_gaps(gaps)) if gaps else None
            on_batch = stack.enter_context(tracing(trace)) if tracing and trace else None
            summary = merge_files(paths, program, output, on_gap=on_gap, on_batch=on_batch, **settings)
    summary.notes += [*stale_notes(program), *(given.notes if given else ())]
    return summary


def _in_parts(
    paths: list[Pathname],
    program: Program,
    output: Pathname | None,
    jobs: int | None,
    settings: dict[str, Any],
) -> Summary | None:
    """A merge in parts may have to start again, which only files allow."""
    if not output or is_stream(output) or jobs == 1 or "-" in paths or not all(map(os.path.isfile, paths)):
        return None
    if os.path.getsize(paths[0]) < _LARGE:
        return None
    from ..runtime.merge.parts import merge_in_parts

    return merge_in_parts(paths, program, output, jobs, **settings)


def _traced(rules: Pathname, tagset: Pathname | None) -> tuple[Program, "Tracing"]:
    from ..runtime.merge.trace import tracing
    from .rule_source import RuleSource

    book = RuleSource(rules, tagset)
    return book.program, partial(tracing, program=book.program, cite=cache(book.cite))


def _refuse(is_wrong: object, problem: str) -> None:
    if is_wrong:
        raise UsageError(problem)


def _total(work: "FolderMerge", progress: _Progress) -> Summary:
    total = Summary()

    def report(error: str = "", waiting: str = "") -> None:
        progress(Step(total.files.total(), len(work), error, waiting))

    report()
    with closing(work.outcomes(lambda message: report(waiting=message))) as outcomes:
        for outcome in outcomes:
            total.files[outcome.state] += 1
            if outcome.error:
                total.failed[outcome.relative] = outcome.error
            report(outcome.error)
            if outcome.summary:
                total.add(outcome.summary)
    return total


def load(rules: Pathname, *, tagset: Pathname | None = None) -> "Merger":
    """Get ready to merge sentences in memory, by a tree, an IF/THEN file or a compiled module."""
    from ..runtime.merge.memory import Merger

    return Merger(load_rules(rules, tagset))
