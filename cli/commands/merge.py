"""Merge taggers' outputs. The result is the first input, with only the decided values changed."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import ExitStack

from ..arguments import add_answers, add_jobs, add_output, add_reading, add_tagset, reading_options
from ..exits import note


def configure(parser: ArgumentParser) -> None:
    inputs = "each tagger's file or folder, or one with all their columns"
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help=inputs)
    parser.add_argument("--rules", required=True, help="a tree, an IF/THEN file or a compiled module")
    add_answers(parser, "they override the rules")
    add_tagset(parser)
    add_output(parser, "OUT")
    parser.add_argument("--strict", action="store_true", help="refuse inputs whose words differ")
    parser.add_argument(
        "--confidence",
        action="store_true",
        help="add to each token the probability that its values are right",
    )
    parser.add_argument("--gaps", metavar="FILE", help="list every place where the words differ")
    parser.add_argument("--trace", metavar="FILE", help="record every decision and its reason, as JSON lines")
    add_jobs(parser)
    add_reading(parser)
    folders = parser.add_argument_group("folders")
    folders.add_argument("--resume", action="store_true", help="skip the files that are already up to date")
    folders.add_argument("--scheduler", metavar="ADDRESS", help="run on the Dask cluster at this address")


def run(args: Namespace) -> int:
    from ...review.merge import Step, merge
    from ..progress import with_progress

    names = ("answers", "confidence", "tagset", "strict", "gaps", "trace", "jobs", "resume", "scheduler")
    settings = {name: getattr(args, name) for name in names}
    settings["options"] = reading_options(args)
    with ExitStack() as stack:
        bar: list[Callable[[str], None]] = []

        def show(step: Step) -> None:
            if step.waiting:
                note(f"note: {step.waiting}")
            elif step.done:
                bar[0](step.error and f"error: {step.error}")
            else:
                bar.append(stack.enter_context(with_progress(step.total)))

        summary = merge(args.inputs, args.rules, args.output, progress=show, **settings)
    if summary.tokens:
        note(summary)
    else:
        for text in summary.notes:
            note(f"note: {text}")
    if summary.files:
        counts = (f"{summary.files[state]:,} {state}" for state in ("merged", "skipped", "failed"))
        note(f"files: {', '.join(counts)}")
    return 1 if summary.failed else 0
