"""Merge part-of-speech taggers by rules that you can read.

Each command's function is here. It is imported on first use, so a merge never pays for the learners.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .cli.demo import demo as demo
    from .cli.diff import diff as diff
    from .cli.eval import cross_validate as cross_validate
    from .cli.eval import evaluate as evaluate
    from .cli.explain import explain as explain
    from .cli.fmt import format_file as format_file
    from .cli.learn import learn as learn
    from .cli.merge import merge as merge
    from .cli.report import report as report
    from .cli.rules import convert_rules as convert_rules
    from .compiler.build import compile_rules as compile_rules
    from .compiler.check import check_file as check_file
    from .learning.alt.blocks import select_alternatives as select_alternatives
    from .learning.dataset import write_dataset as write_dataset
    from .learning.taggers.tagging import tag_file as tag_file
    from .learning.taggers.training import train_tagger as train_tagger
    from .learning.taggers.training import write_folds as write_folds
    from .learning.years.files import tag_years as tag_years
    from .learning.years.files import train_years as train_years
    from .runtime.formats.reader import Options as Options

_HOMES = {
    "Options": "runtime.formats.reader",
    "check_file": "compiler.check",
    "compile_rules": "compiler.build",
    "convert_rules": "cli.rules",
    "cross_validate": "cli.eval",
    "demo": "cli.demo",
    "diff": "cli.diff",
    "evaluate": "cli.eval",
    "explain": "cli.explain",
    "format_file": "cli.fmt",
    "learn": "cli.learn",
    "merge": "cli.merge",
    "report": "cli.report",
    "select_alternatives": "learning.alt.blocks",
    "tag_file": "learning.taggers.tagging",
    "tag_years": "learning.years.files",
    "train_tagger": "learning.taggers.training",
    "train_years": "learning.years.files",
    "write_dataset": "learning.dataset",
    "write_folds": "learning.taggers.training",
}


class Error(ValueError):
    """Bad input or bad rules. The message names the cause and the place."""


# Type checkers must not see this, or they would accept any name.
if not TYPE_CHECKING:
    __all__ = ["Error", *_HOMES]

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f".{_HOMES[name]}", __name__), name)

    def __dir__() -> list[str]:
        return __all__
