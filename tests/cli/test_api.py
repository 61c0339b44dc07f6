"""`import metatag` has the functions that docs/python.md lists, and they are those that the commands call."""

import ast
import inspect
import re
import sys
from shutil import copytree

import pytest
from commands_page import SHARED, parsers
from manual import read

import metatag
from metatag.cli.main import command_parser

ROWS = re.findall(r"^\| `(.*?)` \| `(\w+)\((.*?)\)`", read("docs/python.md"), re.M)
PAIR = "tagger1.xml tagger2.xml"
#: What each command in the manual's table needs to run on the example.
ARGUMENTS = {
    "demo": "",
    "merge": f"{PAIR} --rules slovene.rules",
    "learn": "corpus.tg3 --max-rules 5",
    "ask": f"{PAIR} -n 5",
    "compile": "slovene.rules",
    "rules": "slovene.rules",
    "check": "slovene.rules",
    "test": "slovene.rules",
    "fmt": "slovene.rules",
    "eval": "corpus.tg3 --rules slovene.rules",
    "eval --folds": "2 corpus.tg3 --max-rules 5",
    "explain": f"{PAIR} --rules slovene.rules",
    "diff": "slovene.rules majority.rules",
    "search": "corpus.tg3 --where POS=N",
    "report": "--rules slovene.rules",
    "workbench": "corpus.tg3 --rules slovene.rules --no-browser",
    "tagger train": "gold.xml --kind hmm",
    "tagger tag": "hmm.model gold.xml",
    "tagger folds": "gold.xml --folds 2",
    "years train": "labelled.tsv",
    "years tag": "years.model labelled.tsv --label guess",
    "alt": "alignments.txt",
    "dataset": "corpus.tg3 --tagset tagset.tbl",
}
#: Options that only shape what a command prints or its status, and ALTinaID's spellings.
PRINTING = {"help", "json", "tsv", "count", "limit", "output", "ignore", "alinhamento", "depurar"}


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    folder = tmp_path_factory.mktemp("example")
    metatag.demo(folder)
    metatag.train_tagger(folder / "gold.xml", folder / "hmm.model", kind="hmm")
    metatag.train_years(folder / "labelled.tsv", folder / "years.model")
    return folder


def test_the_manual_and_type_checkers_see_every_name():
    assert {"Error", "Options", "load", *(name for _, name, _ in ROWS)} == set(dir(metatag))
    nodes = ast.walk(ast.parse(read("__init__.py")))
    imports = [node for node in nodes if isinstance(node, ast.ImportFrom) and node.level]
    assert {alias.asname: node.module for node in imports for alias in node.names} == metatag._HOMES


@pytest.mark.parametrize(("command", "name", "shown"), ROWS, ids=[row[0] for row in ROWS])
def test_a_command_calls_its_function(example, tmp_path, monkeypatch, capfd, command, name, shown):
    function, called = getattr(metatag, name), set()
    parameters = inspect.signature(function).parameters.values()
    assert [each.name for each in parameters if each.kind != each.KEYWORD_ONLY] == shown.split(", ")
    monkeypatch.chdir(copytree(example, tmp_path / "example"))
    monkeypatch.setattr("uvicorn.Server.run", lambda *_: None)
    first, *rest = f"{command} {ARGUMENTS[command]}".split()
    args = command_parser(first).parse_args(rest)
    sys.setprofile(lambda frame, *_: called.add(frame.f_code))
    try:
        args.run(args)
    finally:
        sys.setprofile(None)
    assert function.__code__ in called


@pytest.mark.parametrize(
    "parser", [each for each in parsers() if "lsp" not in each.prog], ids=lambda p: p.prog
)
def test_every_option_is_a_keyword(parser):
    names = [name for command, name, _ in ROWS if parser.prog == f"metatag {command.partition(' --')[0]}"]
    keywords = {each for name in names for each in inspect.signature(getattr(metatag, name)).parameters}
    options = {
        "options" if group.title == SHARED else action.option_strings[-1].lstrip("-").replace("-", "_")
        for group in parser._action_groups
        for action in group._group_actions
        if action.option_strings
    }
    assert options - keywords <= PRINTING | ({"strict"} if names == ["check_file"] else set())


def test_calls_leave_the_collector_as_it_was(run, example):
    script = f"""
import gc, os, metatag
os.chdir({str(example)!r})
def refuse(*_): raise SystemExit("the collector was steered")
gc.collect = gc.freeze = gc.disable = gc.set_threshold = refuse
metatag.learn("corpus.tg3", os.devnull, tagset="tagset.tbl", best=True)
metatag.merge({PAIR.split()}, "slovene.rules", os.devnull)
print(gc.isenabled(), gc.get_freeze_count())"""
    assert run("-c", script, command="python").stdout == "True 0\n"


def test_importing_loads_nothing_else(run):
    script = "import metatag, sys; print(*(name for name in sys.modules if name.startswith('metatag')))"
    assert run("-c", script, command="python").stdout == "metatag\n"


@pytest.mark.parametrize("files", [("corpus.tg3", "gold.xml"), ("alignments.txt", "slovene.rules")])
def test_bad_rules_and_bad_input_raise_one_error(example, files):
    with pytest.raises(metatag.Error, match=r"gold\.xml:1:1|alignments\.txt"):
        metatag.evaluate(*(example / name for name in files))
