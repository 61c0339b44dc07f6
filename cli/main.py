"""The `metatag` command. Only the module of the command that is run is imported, so start-up stays short."""

import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Sequence
from importlib import import_module

from .exits import guarded
from .usage import Parser, did_you_mean

#: Each command has a module of its name in `commands`, with `configure(parser)` and `run(args)`.
_GROUPS = {
    "merging": {
        "demo": "merge the bundled example and show a few decisions",
        "merge": "merge taggers' outputs by rules",
        "learn": "learn rules from answers or gold tags",
        "ask": "write the questions that are most worth a person's time",
        "compile": "compile rules to a Python module",
    },
    "editing rules": {
        "rules": "print a tree or a rule file as IF/THEN rules, or as a tree",
        "check": "find the mistakes in rule files",
        "test": "run the examples that rule files hold",
        "fmt": "put rule files into the one layout",
        "lsp": "serve an editor as a language server",
    },
    "reviewing rules": {
        "eval": "score rules against gold tags",
        "search": "find tokens by a rule's condition",
        "explain": "show how a word got its tag",
        "diff": "say whether two rule files differ, and what an edit fixed and broke",
        "report": "write an HTML page on what each rule does",
        "workbench": "edit rules in a browser, and see their effect as you type",
    },
    "other tools": {
        "tagger": "train and run the base taggers",
        "years": "train and run a tagger that tells years from other numbers",
        "alt": "choose the best <ALT> readings in a HAREM alignment file",
        "dataset": "write the training table for Orange",
    },
}
COMMANDS = [name for group in _GROUPS.values() for name in group]


def main(argv: Sequence[str] | None = None) -> int:
    return guarded(lambda: _run(sys.argv[1:] if argv is None else argv))


def command_parser(name: str) -> ArgumentParser:
    command = import_module(f".commands.{name}", __package__)
    parser = Parser(prog=f"metatag {name}", description=command.__doc__, allow_abbrev=False)
    command.configure(parser)
    parser.set_defaults(run=command.run)
    return parser


def _run(argv: Sequence[str]) -> int:
    if not argv:
        _overview().print_help(sys.stderr)
        return 2
    name, *arguments = argv
    if name in COMMANDS:
        args = command_parser(name).parse_args(arguments)
        return int(args.run(args) or 0)
    if name == "--version":
        from importlib.metadata import version

        print("metatag", version("metatag"))
        return 0
    if name not in ("-h", "--help", "help"):
        problem = "the command comes first" if name.startswith("-") else f'there is no command "{name}"'
        hint = did_you_mean(name, COMMANDS) or f"; the commands are {', '.join(COMMANDS)}"
        _overview().error(problem + hint)
    if arguments:
        return _run([*arguments, "--help"])
    _overview().print_help()
    return 0


def _overview() -> ArgumentParser:
    groups = [
        "\n".join([f"{title}:", *(f"  {name:11}{summary}" for name, summary in group.items())])
        for title, group in _GROUPS.items()
    ]
    return ArgumentParser(
        prog="metatag",
        usage="metatag COMMAND [ARGUMENT ...]\n       metatag COMMAND --help\n       metatag --version",
        description="\n\n".join(["Merge part-of-speech taggers by rules that you can read.", *groups]),
        epilog="To start, run: metatag demo -o example",
        formatter_class=RawDescriptionHelpFormatter,
        add_help=False,
    )
