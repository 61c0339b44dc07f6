"""Merge taggers' outputs. The result is the first input, with only the decided values changed."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING, Any, NamedTuple

from .arguments import add_output, add_reading, add_tagset, natural, reading_options
from .guard import note

if TYPE_CHECKING:
    from ..runtime.align import Gap
    from ..runtime.errors import Pathname
    from ..runtime.formats.reader import Options
    from ..runtime.merge_folders import FolderMerge
    from ..runtime.summary import Summary

_OnGap = Callable[["Gap"], object]


class Step(NamedTuple):
    """How far a merge of folders has come, and why the last file failed, if it did."""

    done: int
    total: int
    error: str = ""

    def __str__(self) -> str:
        return f"{self.done:,} of {self.total:,} files" + (self.error and f"; {self.error}")


_Progress = Callable[[Step], object]


def configure(parser: ArgumentParser) -> None:
    inputs = "each tagger's file or folder, or one with all their columns"
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help=inputs)
    parser.add_argument("--rules", required=True, help="a tree, an IF/THEN file or a compiled module")
    add_tagset(parser)
    add_output(parser, "OUT")
    parser.add_argument("--strict", action="store_true", help="refuse inputs whose words differ")
    parser.add_argument("--gaps", metavar="FILE", help="list every place where the words differ")
    parser.add_argument("--trace", metavar="FILE", help="record every decision and its reason, as JSON lines")
    add_reading(parser)
    folders = parser.add_argument_group("folders")
    folders.add_argument("--jobs", type=natural, metavar="N", help="files at a time (default: all cores)")
    folders.add_argument("--resume", action="store_true", help="skip the files that are already up to date")
    folders.add_argument("--scheduler", metavar="ADDRESS", help="run on the Dask cluster at this address")


def run(args: Namespace) -> int:
    from .progress import with_progress

    names = ("tagset", "strict", "gaps", "trace", "jobs", "resume", "scheduler")
    settings = {name: getattr(args, name) for name in names}
    settings["options"] = reading_options(args)
    with ExitStack() as stack:
        bar: list[Callable[[str], None]] = []

        def show(step: Step) -> None:
            if step.done:
                bar[0](step.error and f"error: {step.error}")
            else:
                bar.append(stack.enter_context(with_progress(step.total)))

        summary = merge(args.inputs, args.rules, args.output, progress=show, **settings)
    if summary.tokens:
        note(summary)
    if summary.files:
        counts = (f"{summary.files[state]:,} {state}" for state in ("merged", "skipped", "failed"))
        note(f"files: {', '.join(counts)}")
    return 1 if summary.failed else 0


def merge(
    inputs: "Pathname | Sequence[Pathname]",
    rules: "Pathname",
    output: "Pathname | None" = None,
    *,
    tagset: "Pathname | None" = None,
    strict: bool = False,
    options: "Options | Sequence[Options] | None" = None,
    gaps: "Pathname | None" = None,
    trace: "Pathname | None" = None,
    jobs: int | None = None,
    resume: bool = False,
    scheduler: str | None = None,
    progress: _Progress = lambda step: None,
) -> "Summary":
    """Merge files, or folders of them. A folder's bad files are listed in the result's `failed`."""
    from ..compiler.load import load_rules
    from ..runtime.formats.reader import Options
    from ..runtime.merge import merge as merge_files
    from ..runtime.output import open_output, protect

    paths = [inputs] if isinstance(inputs, str | os.PathLike) else list(inputs)
    folders = any(map(os.path.isdir, paths))
    written = [os.path.realpath(path) for path in (output, gaps, trace) if path]
    _refuse(not paths, "there is no input")
    _refuse(len(set(written)) < len(written), "-o, --gaps and --trace need a file each")
    _refuse(folders and not output, "merging folders needs -o FOLDER")
    _refuse(not folders and (resume or scheduler), "--resume and --scheduler are for folders")
    _refuse(trace and scheduler, "--trace cannot run on a cluster")
    if trace:
        from ..learning.rulebook import Rulebook

        book = Rulebook(rules, tagset)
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
            from ..runtime.trace import tracing

            protect([*paths, *program.files], trace)
            settings["on_batch"] = stack.enter_context(tracing(trace, program, book.cite))
        if not (folders and output):
            return merge_files(paths, program, output, on_gap=on_gap, **settings)
        from ..runtime.merge_folders import FolderMerge

        settings |= {"jobs": jobs, "resume": resume, "scheduler": scheduler, "all_gaps": bool(gaps)}
        return _total(FolderMerge(paths, program, output, **settings), on_gap, progress)


def _refuse(is_wrong: object, problem: str) -> None:
    from ..runtime.errors import UsageError

    if is_wrong:
        raise UsageError(problem)


def _total(work: "FolderMerge", on_gap: _OnGap | None, progress: _Progress) -> "Summary":
    from ..runtime.summary import Summary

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
