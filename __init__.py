"""Merge part-of-speech taggers by rules that you can read.

Each command's function is here. It is imported on first use, so a merge never pays for the learners.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .companions.alt.select import select_alternatives as select_alternatives
    from .companions.taggers.tag import tag_file as tag_file
    from .companions.taggers.train import train_tagger as train_tagger
    from .companions.taggers.train import write_folds as write_folds
    from .companions.years.commands import tag_years as tag_years
    from .companions.years.commands import train_years as train_years
    from .compiler.build import compile_rules as compile_rules
    from .compiler.checks.check import check_file as check_file
    from .compiler.convert import convert_rules as convert_rules
    from .compiler.convert import format_file as format_file
    from .editors.workbench.command import workbench as workbench
    from .learning.asking.ask import ask as ask
    from .learning.commands import cross_validate as cross_validate
    from .learning.commands import learn as learn
    from .learning.orange import write_dataset as write_dataset
    from .review.demo import demo as demo
    from .review.diff import diff as diff
    from .review.examples.run import run_examples as run_examples
    from .review.explain import explain as explain
    from .review.merge import load as load
    from .review.merge import merge as merge
    from .review.report.page import report as report
    from .review.score import evaluate as evaluate
    from .review.search.hits import search as search
    from .runtime.formats.reader import Options as Options

_HOMES = {
    "Options": "runtime.formats.reader",
    "ask": "learning.asking.ask",
    "check_file": "compiler.checks.check",
    "compile_rules": "compiler.build",
    "convert_rules": "compiler.convert",
    "cross_validate": "learning.commands",
    "demo": "review.demo",
    "diff": "review.diff",
    "evaluate": "review.score",
    "explain": "review.explain",
    "format_file": "compiler.convert",
    "learn": "learning.commands",
    "load": "review.merge",
    "merge": "review.merge",
    "report": "review.report.page",
    "run_examples": "review.examples.run",
    "search": "review.search.hits",
    "select_alternatives": "companions.alt.select",
    "tag_file": "companions.taggers.tag",
    "tag_years": "companions.years.commands",
    "train_tagger": "companions.taggers.train",
    "train_years": "companions.years.commands",
    "workbench": "editors.workbench.command",
    "write_dataset": "learning.orange",
    "write_folds": "companions.taggers.train",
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
