"""Each folder imports only the folders and libraries that it may, and each command only what it needs."""

import ast
import sys
import tomllib
from collections import Counter
from importlib.util import resolve_name
from pathlib import Path

import pytest
from review_cases import GOLD, PAIR, RULES, TABLE

from metatag.cli.main import COMMANDS

ROOT = Path(__file__).parents[2]
BELOW_REVIEW = ["grammar", "runtime", "compiler"]
FOLDERS = {
    "grammar": [],
    "runtime": [],
    # The runtime's definitions, how to write a file and how to read a lexicon: nothing that merges.
    "compiler": [
        "grammar",
        *(f"runtime.{name}" for name in ("errors", "features.registry", "ir", "program", "tags")),
        *(f"runtime.{name}" for name in ("bytecode", "lexicon", "output")),
    ],
    "review": BELOW_REVIEW,
    "learning": [*BELOW_REVIEW, "review"],
    "companions": [*BELOW_REVIEW, "review", "learning"],
    "editors": [*BELOW_REVIEW, "review", "learning"],
    "cli": [*BELOW_REVIEW, "review", "learning", "companions", "editors"],
}
LIBRARIES = {
    "grammar": {"lark"},
    "runtime": {"lxml", "numpy", "distributed", "loky", "portalocker", "re2"},
    "compiler": {"jinja2", "platformdirs", "re2"},
    "review": {"jinja2"},
    "learning": {"numpy", "scipy", "sklearn", "threadpoolctl"},
    "companions": {"numpy", "spacy"},
    "editors": {"lsprotocol", "pygls", "starlette", "uvicorn"},
    "cli": {"tqdm"},
}
LEARNERS = {"scipy", "sklearn"}
COMPILERS = {"jinja2", "lark"}


def imported(source, package):
    """The full name of all that a module imports, at any depth and in any form."""
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Import(names):
                yield from (alias.name for alias in names)
            case ast.ImportFrom(module, names, level):
                assert level or not module.startswith("metatag"), "imports between the folders are relative"
                base = resolve_name("." * level + (module or ""), package)
                yield from (f"{base}.{alias.name}" for alias in names)
            case ast.Call(ast.Name("import_module"), [ast.Constant(name), *_]):
                yield resolve_name(name, package)


def forbidden(source, package):
    folder = package.split(".")[1]
    own = [f"metatag.{name}" for name in (folder, "Error", *FOLDERS[folder])]
    allowed = tuple(f"{name}." for name in (*own, *LIBRARIES[folder], *sys.stdlib_module_names))
    return [name for name in imported(source, package) if not f"{name}.".startswith(allowed)]


@pytest.mark.parametrize("folder", FOLDERS)
def test_a_folder_imports_only_what_it_may(folder):
    paths = list((ROOT / folder).rglob("*.py"))
    assert paths
    for path in paths:
        package = ".".join(["metatag", *path.parent.relative_to(ROOT).parts])
        assert not forbidden(path.read_text("utf-8"), package), path


@pytest.mark.parametrize(
    "source",
    [
        "import lark",
        "import os, sklearn.tree as trees",
        "def later():\n    from lxml import etree",
        "import metatag.learning.score",
        "from ... import learning",
        "from ...runtime import merge",
        "from ...runtime.formats.tei import Reader",
        "import_module('numpy')",
    ],
)
def test_every_form_of_import_is_seen(source):
    assert len(forbidden(source, "metatag.compiler.passes")) == 1


@pytest.mark.parametrize("folder", [*FOLDERS, "tests"])
def test_no_folder_holds_over_twenty_modules(folder):
    sizes = Counter(path.parent for path in (ROOT / folder).rglob("*.py") if path.stem != "__init__")
    assert max(sizes.values()) <= 20


def test_every_package_is_installed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = {path.parent for name in (*FOLDERS, "examples") for path in (ROOT / name).rglob("*.py")}
    assert {ROOT.joinpath(*name.split(".")[1:]) for name in listed} == {ROOT, *folders}


@pytest.fixture
def libraries(run):
    """Run a command, and give the libraries that it had imported by its end."""
    script = (
        "import atexit, runpy, sys; atexit.register(lambda: print(*sys.modules)); "
        "runpy.run_module('metatag', run_name='__main__')"
    )

    def libraries(*arguments):
        modules = run("-c", script, *arguments, command="python").stdout.splitlines()[-1].split()
        assert "metatag.cli.main" in modules
        return set().union(*LIBRARIES.values()).intersection(modules)

    return libraries


@pytest.mark.parametrize("command", ["", *COMMANDS, "tagger train", "years train"])
def test_help_imports_no_library(libraries, command):
    assert libraries(*command.split(), "--help") == set()


@pytest.mark.parametrize(
    "rule",
    ["", "IF POS = N THEN Case = locative", "IF Tag = @Tag_1 THEN Score += 1"],
    ids=["choice", "correction", "weight"],
)
def test_merging_imports_no_learner_and_from_a_module_no_compiler(libraries, write, rule):
    rules = write("my.rules", f"ELSE Tagger = Tagger2\n{rule}\n")
    assert libraries("compile", rules, "--tagset", TABLE, "-o", "my.py") == COMPILERS
    assert not libraries("merge", *PAIR, "--rules", rules, "--tagset", TABLE, "-o", "out.xml") & LEARNERS
    needed = libraries("merge", *PAIR, "--rules", "my.py", "-o", "out.xml")
    assert needed <= ({"lxml", "numpy"} if rule else {"lxml"})


@pytest.mark.parametrize("command", ["eval", "explain", "report"])
def test_reviewing_imports_no_learner(libraries, command):
    allowed = {"lxml", "platformdirs", *COMPILERS}
    assert libraries(command, *PAIR, "--gold", GOLD, "--rules", RULES, "-o", "out") <= allowed
