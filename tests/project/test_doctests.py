"""The examples in the source's docstrings."""

import doctest
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
MODULES = [
    ".".join(["metatag", *path.relative_to(ROOT).with_suffix("").parts]).removesuffix(".__init__")
    for folder in ("cli", "companions", "compiler", "editors", "grammar", "learning", "review", "runtime")
    for path in sorted((ROOT / folder).rglob("*.py"))
    if ">>> " in path.read_text("utf-8")
]


@pytest.mark.parametrize("module", MODULES)
def test_the_examples_hold(module):
    failed, attempted = doctest.testmod(import_module(module))
    assert attempted and not failed
