"""`metatag.merge`: load the rules, and merge files or folders. A trace quotes the rules' text."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from ..compiler.load import is_module, load_rules
from ..compiler.origin import stale_notes
from ..runtime.cache import Cache
from ..runtime.corpus.inputs import Corpus
from ..runtime.corpus.part import Part
from ..runtime.errors import InputError, Pathname, UsageError
from ..runtime.formats.detect import suffix_of
from ..runtime.formats.reader import Options
from ..runtime.merge.files import merge as merge_files
from ..runtime.merge.gaps import listing_gaps
from ..runtime.merge.parts import in_parts
from ..runtime.merge.summary import Summary
from ..runtime.output import is_stream, join_files, protect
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
        raise InputError(f"{rules}: it has no CONFIDENCE lines; `metatag learn` writes them")
    settings: dict[str, Any] = {
        "options": [options] if isinstance(options, Options) else options or [Options()],
        "mode": "strict" if strict else "realign",
        "confidence": confidence,
    }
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
    else:
        for file in filter(None, (output, gaps, trace)):
            protect(program.files, file)
        # Only the whole text can show whether an answer is mistyped.
        jobs = 1 if given and given.has_mistakes() else jobs
        summary = _TextMerge(program, _Outputs(output, gaps, trace), tracing, settings).run(paths, jobs)
    summary.notes += [*stale_notes(program), *(given.notes if given else ())]
    return summary


class _Outputs(NamedTuple):
    merged: Pathname | None
    gaps: Pathname | None
    trace: Pathname | None


class _TextMerge(NamedTuple):
    """The merge of one text, whole or in parts."""

    program: Program
    outputs: _Outputs
    tracing: "Tracing | None"
    #: The keywords of `merge_files`.
    settings: dict[str, Any]

    def run(self, paths: Sequence[Pathname], jobs: int | None) -> Summary:
        (merged, gaps, trace), answers = self.outputs, self.settings.get("answers")
        if not merged or is_stream(merged):
            return self._merge(paths, self.outputs)
        open_corpus = partial(Corpus, options=self.settings["options"])
        numbered = bool(gaps or trace or answers)
        with in_parts(self._merge_part, paths, open_corpus, jobs, numbered=numbered, beside=merged) as parts:
            if not parts:
                return self._merge(paths, self.outputs)
            total = Summary()
            for part in parts:
                total.add(part.summary)
            if answers:
                answers.finish(total.tokens)
            for index, path in enumerate(self.outputs):
                if path:
                    join_files(_used_up(part.result[index] for part in parts), path)
            return total

    def _merge_part(self, part: Part, scratch: str) -> tuple[Summary, list[str]]:
        # The output's suffix is kept, since one that names another format is refused.
        files = [
            scratch + ".merged" + suffix_of(self.outputs.merged or ""),
            scratch + ".gaps",
            scratch + ".trace",
        ]
        own = _Outputs(*(file if wanted else None for file, wanted in zip(files, self.outputs)))
        return self._merge(part.inputs, own, part), files

    def _merge(self, paths: Sequence[Pathname], outputs: _Outputs, part: Part | None = None) -> Summary:
        merged, gaps, trace = outputs
        with ExitStack() as stack:
            on_gap = stack.enter_context(listing_gaps(gaps)) if gaps else None
            on_batch = stack.enter_context(self.tracing(trace)) if self.tracing and trace else None
            return merge_files(
                paths, self.program, merged, part=part, on_gap=on_gap, on_batch=on_batch, **self.settings
            )


def _used_up(paths: Iterable[str]) -> Iterator[str]:
    """Each file is removed after its turn, so that the disk need not hold the output twice."""
    for path in paths:
        yield path
        os.unlink(path)


def _traced(rules: Pathname, tagset: Pathname | None) -> tuple[Program, "Tracing"]:
    from ..runtime.merge.trace import tracing

    if is_module(rules):
        program = load_rules(rules, tagset)
        return program, partial(tracing, program=program)
    from .rule_source import RuleSource

    book = RuleSource(rules, tagset)
    return book.program, partial(tracing, program=book.program, cite=Cache(book.cite).__getitem__)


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
