"""What `tagger` and `years` share: each of their actions reads one corpus and writes one file."""

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from typing import TYPE_CHECKING

from .arguments import add_output, add_reading, reading_options

if TYPE_CHECKING:
    from ..runtime.formats.reader import Options


def add_actions(parser: ArgumentParser, actions: Mapping[str, tuple[str, str]]) -> list[ArgumentParser]:
    """A parser for each action, given its summary and what its output is called."""
    choices = parser.add_subparsers(dest="action", required=True, metavar=f"{{{','.join(actions)}}}")
    parsers = []
    for name, (summary, output) in actions.items():
        action = choices.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        add_output(action, output)
        add_reading(action)
        action.set_defaults(refuse=action.error)
        parsers.append(action)
    return parsers


def input_options(args: Namespace) -> "Options":
    options, *others = reading_options(args)
    if others:
        args.refuse("there is one input, so give each option once")
    return options
