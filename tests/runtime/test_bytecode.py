"""A module that is compiled in pieces does what it would do whole."""

import traceback
from random import Random

import pytest
from rule_cases import many_rules

import metatag
from metatag.compiler.load import load_rules
from metatag.runtime import bytecode


@pytest.fixture
def module(write, tmp_path, monkeypatch):
    """It has more rules and corrections than one statement lists, and a piece for each statement."""
    monkeypatch.setattr(bytecode, "_PIECE", 1)
    corrections = "".join(f'IF Word = "def {n}\\nX = 1" THEN XPOS = T{n}\n' for n in range(1001))
    rules = write("my.rules", corrections + many_rules("words", 7001, Random(0))[0])
    metatag.compile_rules(rules, path := tmp_path / "many.py")
    return path


def test_the_pieces_give_what_the_whole_does(module, run):
    whole, program = {}, load_rules(module)
    exec(module.read_text("utf-8"), whole)
    assert program.module.keys() - {"__name__"} == whole.keys()
    assert (len(program.rules), len(program.corrections.rules)) == (8004, 1001)
    for name in ("RULES", "CORRECTIONS", "FEATURES", "__doc__", "__annotations__"):
        assert program.module[name] == whole[name]
    with pytest.raises(KeyError) as caught:
        program.module["choose_tag"]({})
    assert 'word["Word"]' in traceback.extract_tb(caught.tb)[-1].line.replace("'", '"')

    imported = run("-vc", "import many; print(*many.decide({'Word': 'w7000'}))", command="python")
    assert "many.cpython" in imported.stderr and "stale" not in imported.stderr
    assert imported.stdout.split() == [*map(str, whole["decide"]({"Word": "w7000"}))]
