"""`metatag.merge`: load the rules, and merge files or folders. A trace quotes the rules' text."""

import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING, Any, NamedTuple

from ..compiler.load import load_rules
from ..runtime.corpus.align import Gap
from ..runtime.errors import Pathname, UsageError
from ..runtime.formats.reader import Options
from ..runtime.merge.files import merge as merge_files
from ..runtime.merge.summary import Summary
from ..runtime.output import open_output, protect

if TYPE_CHECKING:
    from ..runtime.merge.folders import FolderMerge

_OnGap = Callable[[Gap], object]


class Step(NamedTuple):
    """How far a merge of folders has come, and why the last file failed, if it did."""

    done: int
    total: int
    error: str = ""

    def __str__(self) -> str:
        return f"{self.done:,} of {self.total:,} files" + (self.error and f"; {self.error}")


_Progress = Callable[[Step], object]


def merge(
    inputs: Pathname | Sequence[Pathname],
    rules: Pathname,
    output: Pathname | None = None,
    *,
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
    """Merge files, or folders of them. A folder's bad files are listed in the result's `failed`."""
    paths = [inputs] if isinstance(inputs, str | os.PathLike) else list(inputs)
    folders = any(map(os.path.isdir, paths))
    written = [os.path.realpath(path) for path in (output, gaps, trace) if path]
    _refuse(not paths, "there is no input")
    _refuse(len(set(written)) < len(written), "-o, --gaps and --trace need a file each")
    _refuse(folders and not output, "merging folders needs -o FOLDER")
    _refuse(not folders and (resume or scheduler), "--resume and --scheduler are for folders")
    _refuse(trace and scheduler, "--trace cannot run on a cluster")
    if trace:
        from .rule_source import RuleSource

        book = RuleSource(rules, tagset)
    program = book.program if trace else load_rules(rules, tagset, every_rule=False)
    settings: dict[str, Any] = {
        "options": [options] if isinstance(options, Options) else options or [Options()],
        "mode": "strict" if strict else "realign",
    }
    with ExitStack() as stack:
        on_gap: _OnGap | None = None
        if gaps:
            protect([*paths, *program.files], gaps)
            write = stack.enter_context(open_output(gaps)).write
            on_gap = lambda gap: write(f"{gap}\n".encode(errors="surrogateescape"))  # noqa: E731
        if trace:
            from ..runtime.merge.trace import tracing

            protect([*paths, *program.files], trace)
            settings["on_batch"] = stack.enter_context(tracing(trace, program, book.cite))
        if not (folders and output):
            return merge_files(paths, program, output, on_gap=on_gap, **settings)
        from ..runtime.merge.folders import FolderMerge

        settings |= {"jobs": jobs, "resume": resume, "scheduler": scheduler, "all_gaps": bool(gaps)}
        return _total(FolderMerge(paths, program, output, **settings), on_gap, progress)


def _refuse(is_wrong: object, problem: str) -> None:
    if is_wrong:
        raise UsageError(problem)


def _total(work: "FolderMerge", on_gap: _OnGap | None, progress: _Progress) -> Summary:
    total = Summary()
    progress(Step(0, len(work)))
    with closing(work.outcomes()) as outcomes:
        for done, outcome in enumerate(outcomes, 1):
            total.files[outcome.state] += 1
            if outcome.error:
                total.failed[outcome.relative] = outcome.error
            progress(Step(done, len(work), outcome.error))
            if outcome.summary:
                total.add(outcome.summary)
            if on_gap:
                for gap in outcome.gaps:
                    on_gap(gap)
    return total
