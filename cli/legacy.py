"""The 2009 command lines, with the 2009 results."""

import sys
from collections.abc import Callable, Sequence

from .exits import guarded, note

_TAG_USAGE = """usage: MetaTaggerTag [-v] [-!c] TAGS1.xml TAGS2.xml TABLE.tbl TREE.txt OUT.xml
  -v   print a line for each step
  -!c  do not check that both files hold the same words"""
_TRAIN_USAGE = """usage: MetaTaggerTrain [-v] TABLE.tbl CORPUS.tg3 OUT.tab
  -v   print a line for each step"""

_Say = Callable[[object], None]


def tag(argv: Sequence[str] | None = None) -> int:
    return _main(argv, _TAG_USAGE, {"-v", "-!c"}, 5, _tag)


def train(argv: Sequence[str] | None = None) -> int:
    return _main(argv, _TRAIN_USAGE, {"-v"}, 3, _train)


def _tag(paths: list[str], options: set[str], say: _Say) -> None:
    from ..compiler.load import load_rules
    from ..compiler.origin import stale_notes
    from ..runtime.merge.files import merge

    first, second, table, tree, output = paths
    say(f"Reading {table} and {tree}")
    program = load_rules(tree, table, every_rule=False)
    for text in stale_notes(program):
        note(f"note: {text}")
    say(f"Merging {first} and {second}")
    say(merge([first, second], program, output, mode="count" if "-!c" in options else "strict", legacy=True))
    say(f"Wrote {output}")


def _train(paths: list[str], options: set[str], say: _Say) -> None:
    from ..learning.orange import write_dataset

    table, corpus, output = paths
    say(f"Reading {table} and {corpus}")
    say(f"Wrote {write_dataset(corpus, output, tagset=table, legacy=True):,} rows to {output}")


def _main(
    argv: Sequence[str] | None,
    usage: str,
    known: set[str],
    files: int,
    run: Callable[[list[str], set[str], _Say], None],
) -> int:
    arguments = sys.argv[1:] if argv is None else argv
    # The 2009 manual prints its options with an en dash, and people paste them.
    options = {"-" + argument[1:].lower() for argument in arguments if argument.startswith(("-", "–", "—"))}
    paths = [argument for argument in arguments if not argument.startswith(("-", "–", "—"))]
    if options & {"-h", "--help"}:
        print(usage)
        return 0
    if options - known or len(paths) != files:
        problem = (
            f"unknown option {min(options - known)}"
            if options - known
            else f"expected {files} files, and got {len(paths)}"
        )
        note(f"{usage}\nerror: {problem}")
        return 2

    def command() -> int:
        run(paths, options, note if "-v" in options else lambda line: None)
        return 0

    return guarded(command)
