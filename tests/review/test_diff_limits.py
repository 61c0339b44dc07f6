"""Rules can pose hard puzzles. These say, in two ways, that n + 1 pigeons do not fit in n holes."""

import json
from itertools import combinations

import pytest

import metatag
from metatag.cli.main import command_parser

FIRST = " THEN Tagger = Tagger1\n"
PLACES = ["", "Prev_", "Next_", "Prev2_", "Next2_"]
PIGEONS = [f"{place}{name}_{k}" for name in ("Tag", "Lemma") for k in (1, 2) for place in PLACES][:12]
HOLES = [f"v{number}" for number in range(11)]


def by_comparisons(holes=lambda number: HOLES):
    rules = [f"IF {name} NOT IN {{{', '.join(holes(n))}}}" for n, name in enumerate(PIGEONS)]
    return FIRST.join([*rules, *(f"IF {a} = @{b}" for a, b in combinations(PIGEONS, 2)), ""])


def by_values():
    rules = [f"IF {name} NOT IN {{{', '.join(HOLES)}}}" for name in PIGEONS]
    rules += [f"IF {a} = {hole} AND {b} = {hole}" for a, b in combinations(PIGEONS, 2) for hole in HOLES]
    return FIRST.join([*rules, ""])


def unlike(number):
    """No two pigeons like the same holes."""
    return HOLES[:number] + HOLES[number + 1 :]


@pytest.fixture
def first(write, monkeypatch):
    monkeypatch.setattr("metatag.compiler.analysis.equivalence.SECONDS", 1)
    return write("first.rules", "ELSE Tagger = Tagger1")


def test_interchangeable_values_are_no_puzzle(write, first):
    assert metatag.diff(write("hard.rules", by_comparisons() + "ELSE Tagger = Tagger2"), first).equivalent


@pytest.mark.parametrize("rules", [by_values(), by_comparisons(unlike)], ids=["values", "comparisons"])
def test_a_proof_that_is_too_hard_is_given_up(write, first, tmp_path, rules):
    hard, out = write("hard.rules", rules + "ELSE Tagger = Tagger2"), tmp_path / "out"
    for more in [], ["--json"]:
        args = command_parser("diff").parse_args([str(hard), str(first), "-o", str(out), *more])
        assert args.run(args) == 1
        if more:
            assert json.loads(out.read_text()).items() >= {("equivalent", None), ("too_hard", True)}
        else:
            assert "cannot be proved equivalent or different" in out.read_text()


def test_a_puzzle_hides_no_plain_difference(write, first):
    lemma = "IF Word = a THEN Lemma = Tagger2\n"
    found = metatag.diff(write("hard.rules", by_values() + lemma + "ELSE Tagger = Tagger2"), first)
    assert (found.equivalent, found.counter_example.features["Word"]) == (False, "a")


def test_a_puzzle_in_one_rule_is_checked_and_compiled(write, run):
    tests = [f"{name} IN {{{', '.join(unlike(n))}}}" for n, name in enumerate(PIGEONS)]
    tests += [f"{a} != @{b}" for a, b in combinations(PIGEONS, 2)]
    write("hard.rules", f"IF {' AND '.join(tests)}{FIRST}ELSE Tagger = Tagger2")
    assert "no errors" in run("check", "hard.rules", timeout=60).stderr
    run("compile", "hard.rules", timeout=60)


def test_thousands_of_like_corrections_are_compared(write):
    text = "IF Word = a THEN Tag = N\nIF Word = b THEN Tag = V\n" * 2000
    old, new = (write(name, text + "ELSE Tagger = Tagger1") for name in ("old.rules", "new.rules"))
    assert metatag.diff(old, new).equivalent
