"""The `metatag` command. Only the module of the command that is run is imported, so start-up stays short."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module

from .guard import guarded

#: Each command has a module of its name here, with `configure(parser)` and `run(args)`.
COMMANDS = {
    "demo": "merge the bundled example and show a few decisions",
    "rules": "print a tree or a rule file as IF/THEN rules, or as a tree",
    "check": "find the mistakes in rule files",
    "fmt": "put rule files into the one layout",
    "compile": "compile rules to a Python module",
    "merge": "merge taggers' outputs by rules",
    "eval": "score rules against gold tags",
    "explain": "show how a word got its tag",
    "diff": "say whether two rule files differ, and what an edit fixed and broke",
    "report": "write an HTML page on what each rule does",
    "lsp": "serve an editor as a language server",
    "learn": "learn rules from gold tags",
    "dataset": "write the training table for Orange",
    "tagger": "train and run the base taggers",
    "years": "train and run a tagger that tells years from other numbers",
    "alt": "choose the best <ALT> readings in a HAREM alignment file",
}


def main(argv: Sequence[str] | None = None) -> int:
    return guarded(lambda: _run(sys.argv[1:] if argv is None else argv))


def _run(argv: Sequence[str]) -> int:
    if argv and argv[0] in COMMANDS:
        name, *arguments = argv
        command = import_module(f"{__package__}.{name}")
        parser = argparse.ArgumentParser(
            prog=f"metatag {name}", description=command.__doc__, allow_abbrev=False
        )
        command.configure(parser)
        return int(command.run(parser.parse_args(arguments)) or 0)
    parser = argparse.ArgumentParser(
        prog="metatag", description="Merge part-of-speech taggers by rules that you can read."
    )
    parser.add_argument("--version", action="store_true", help="show the version")
    commands = parser.add_subparsers(metavar="COMMAND")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    if not parser.parse_args(argv).version:
        parser.print_help(sys.stderr)
        return 2
    from importlib.metadata import version

    print("metatag", version("metatag"))
    return 0


if __name__ == "__main__":
    sys.exit(main())
