"""Merge taggers' outputs. The result is the first input, with only the decided values changed."""

import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

from .arguments import add_output, add_reading, add_tagset, reading_options
from .guard import note

if TYPE_CHECKING:
    from ..runtime.align import Gap
    from ..runtime.program import Program

_OnGap = Callable[["Gap"], object]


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
    folders.add_argument("--jobs", type=_positive, metavar="N", help="files at a time (default: all cores)")
    folders.add_argument("--resume", action="store_true", help="skip the files that are already up to date")
    folders.add_argument("--scheduler", metavar="ADDRESS", help="run on the Dask cluster at this address")
    parser.set_defaults(refuse=parser.error)


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise ArgumentTypeError("expected a whole number from 1")
    return int(text)


def run(args: Namespace) -> int:
    from ..compiler.load import load_rules
    from ..runtime.merge import merge
    from ..runtime.output import open_output, protect

    folders = any(map(os.path.isdir, args.inputs))
    _check_usage(args, folders)
    program = load_rules(args.rules, args.tagset, every_rule=bool(args.trace))
    settings: dict[str, Any] = {
        "options": reading_options(args),
        "mode": "strict" if args.strict else "realign",
    }
    with ExitStack() as stack:
        on_gap: _OnGap | None = None
        if args.gaps:
            protect([*args.inputs, *program.files], args.gaps)
            write = stack.enter_context(open_output(args.gaps)).write
            on_gap = lambda gap: write(f"{gap}\n".encode(errors="surrogateescape"))  # noqa: E731
        if args.trace:
            from .trace import tracing_with_text

            tracing = tracing_with_text(
                args.trace, program, inputs=[*args.inputs, *program.files], output=args.output
            )
            settings["on_batch"] = stack.enter_context(tracing)
        if folders:
            return _merge_folders(args, program, settings, on_gap)
        summary = merge(args.inputs, program, args.output, on_gap=on_gap, **settings)
    note(summary)
    return 0


def _check_usage(args: Namespace, folders: bool) -> None:
    written = [os.path.realpath(path) for path in (args.output, args.gaps, args.trace) if path]
    if len(set(written)) < len(written):
        args.refuse("-o, --gaps and --trace need a file each")
    if folders and not args.output:
        args.refuse("merging folders needs -o FOLDER")
    if not folders and (args.resume or args.scheduler):
        args.refuse("--resume and --scheduler are for folders")
    if args.trace and args.scheduler:
        args.refuse("--trace cannot run on a cluster")


def _merge_folders(
    args: Namespace, program: "Program", settings: dict[str, Any], on_gap: _OnGap | None
) -> int:
    from ..runtime.merge_folders import FolderMerge
    from ..runtime.summary import Summary
    from .progress import with_progress

    work = FolderMerge(
        args.inputs,
        program,
        args.output,
        jobs=args.jobs,
        resume=args.resume,
        scheduler=args.scheduler,
        all_gaps=bool(on_gap),
        **settings,
    )
    total = Summary()
    states: Counter[str] = Counter()
    with with_progress(len(work)) as advance:
        for outcome in work:
            states[outcome.state] += 1
            advance(outcome.error and f"error: {outcome.error}")
            if outcome.summary:
                total.add(outcome.summary)
            if on_gap:
                for gap in outcome.gaps:
                    on_gap(gap)
    if states["merged"]:
        note(total)
    note("files: " + ", ".join(f"{states[state]:,} {state}" for state in ("merged", "skipped", "failed")))
    return 1 if states["failed"] else 0
