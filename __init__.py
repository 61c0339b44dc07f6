"""Merge part-of-speech taggers by rules that you can read.

Each command's function is here. It is imported on first use, so a merge never pays for the learners.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .cli.demo import demo as demo
    from .cli.fmt import format_file as format_file
    from .compiler.build import compile_rules as compile_rules
    from .compiler.check import check_file as check_file
    from .learning.alt.blocks import select_alternatives as select_alternatives
    from .runtime.formats.reader import Options as Options

_HOMES = {
    "Options": "runtime.formats.reader",
    "check_file": "compiler.check",
    "compile_rules": "compiler.build",
    "demo": "cli.demo",
    "format_file": "cli.fmt",
    "select_alternatives": "learning.alt.blocks",
}

# Type checkers must not see this, or they would accept any name.
if not TYPE_CHECKING:
    __all__ = [*_HOMES]

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f".{_HOMES[name]}", __name__), name)

    def __dir__() -> list[str]:
        return __all__
