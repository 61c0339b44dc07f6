"""Name the slip in a command line, where argparse would name only its effect."""

from argparse import ArgumentParser
from collections.abc import Iterable
from itertools import takewhile
from typing import Any

#: Word processors turn hyphens into dashes.
_DASHES = "-–—"


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """The end of a message that offers the closest known name, or nothing where none is close."""
    from difflib import get_close_matches

    names = {name.lstrip(_DASHES): name for name in known}
    close = get_close_matches(word.lstrip(_DASHES).lower(), names, 1, 0.65)
    return f"; did you mean {names[close[0]]}?" if close else ""


class Parser(ArgumentParser):
    """The parser of a command, and so of its subcommands."""

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        # A subcommand's options are checked by its own parser.
        if not self._subparsers:
            for argument in takewhile("--".__ne__, args):
                self._refuse_misspelt(argument.partition("=")[0])
        found, rest = super().parse_known_args(args, namespace)
        if rest and not rest[0].startswith("-"):
            self.error(f"{rest[0]} has no place here; the usage above shows where each file goes")
        return found, rest

    def _refuse_misspelt(self, name: str) -> None:
        """Otherwise `--rule` would be reported as a missing `--rules`, and `-output` read as `-o utput`."""
        options = self._option_string_actions
        bare = name.lstrip(_DASHES)
        wrong_dashes = bare != name and any(bare == option.lstrip("-") for option in options)
        if name not in options and (wrong_dashes or name.startswith("--")):
            self.error(f"there is no option {name}{did_you_mean(name, options)}")
