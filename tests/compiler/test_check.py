"""Each finding of `check`, and that the errors also stop `compile` and `merge`."""

import json
import re
from pathlib import Path
from random import Random

import pytest
from interpreter import first_rule
from rule_cases import INPUTS, TABLE, many_rules, random_rules

from metatag.compiler.analysis.solver import Index
from metatag.compiler.build import to_source
from metatag.compiler.checks.check import check_file, check_source
from metatag.grammar.diagnostics import RuleError
from metatag.grammar.parser import parse
from metatag.runtime.tags.tagset import read_table

ONE, ELSE = "THEN Tagger = Tagger1\n", "ELSE Tagger = Tagger2\n"
JOS, UD = f"TAGSET {json.dumps(str(TABLE))}\n", "TAGSET UD\n"


def findings(source):
    return [(found.code, found.span.line) for found in check_source(source).diagnostics]


@pytest.mark.parametrize(
    ("head", "conditions", "code", "fix"),
    [
        (JOS, "Csae_1 = dative", "E011", "Case_1"),
        (JOS, "Case_1 = @prev_case_1", "E011", "Prev_Case_1"),
        (JOS, "Case = dative", "E011", "Case_1"),
        (JOS, "Case_1 = @Prev_Number_1", "W010", None),
        ("", "Sufix2 = a", "E011", "Suffix2"),
        ("", "Form = a", "E011", "Word"),
        (JOS, "Case_1 = genetive", "E012", "genitive"),
        (JOS, "Case_1 != gen", "E012", "genitive"),
        (JOS, "POS_1 = Noun", "E012", "N"),
        (JOS, "POS_1 = n", "E012", "N"),
        (JOS, "POS_1 = W", "E012", None),
        (JOS, 'POS_1 = "..."', "E012", None),
        (JOS, "Tag_1 = NCFDN", "E012", "Ncfdn"),
        ("", "Agree_POS = Yes", "E012", "yes"),
        ("", "Lower = The", "E012", "the"),
        ("", "Suffix2 = ing", "E012", None),
        ("", 'Word = ""', "E012", None),
        ("", "Shape = titel", "E012", "title"),
        ("", "Votes_1 = two", "E012", None),
        ("", "POS_1 = NUON", "E012", "NOUN"),
        (UD, "POS_1 = N", "E012", None),
        (UD, "Case_1 = genitive", "E012", "Gen"),
        (UD, "Case_1 = GEN", "E012", "Gen"),
        (UD, "Number_1 = Plru", "W007", "Plur"),
        ("SET Oblique = {a}\n", "Word IN Obliqe AND Lower IN Oblique", "E013", "Oblique"),
        ("", "Word = a AND Word = b", "E017", None),
        ("", "Word = @Lemma_1 AND Word = a AND Lemma_1 != a", "E017", None),
        (JOS, "Case_1 = Prev_Case_1", "E018", "@Prev_Case_1"),
        ("", "Word = Prev_Word", "E018", "@Prev_Word"),
        (JOS, "POS_1 = V AND Case_1 = locative", "W004", None),
        (JOS, "POS_1 = V AND Case_2 = locative AND Agree_Case = yes", "W004", None),
        ("", "POS_1 = N AND POS_2 = N AND Agree_POS = no", "W004", None),
        ("", "First NOT IN {yes, no}", "W004", None),
        ("", "Word = a AND Word = a", "W008", None),
        ("SET Days = {a}\n", "Word = Days AND Lower IN Days", "W009", None),
    ],
)
def test_a_mistake_in_a_rule(head, conditions, code, fix):
    source = f"{head}IF {conditions} {ONE}{ELSE}"
    [found] = check_source(source).diagnostics
    assert (found.code, found.span.line, found.fix) == (code, 1 + bool(head), fix)
    if found.severity == "error":
        with pytest.raises(RuleError, match=code):
            to_source(parse(source))
    else:
        assert to_source(parse(source))
    if fix:
        lines = source.split("\n")
        text = lines[found.span.line - 1]
        lines[found.span.line - 1] = text[: found.span.column - 1] + fix + text[found.span.end_column - 1 :]
        assert not findings("\n".join(lines))


@pytest.mark.parametrize(
    ("head", "conditions"),
    [
        (JOS, 'POS_1 = "," AND Tag_2 = "..." AND Prev_POS_1 = 0 AND Next_Tag_1 = … AND Case_1 = 0'),
        (JOS, "Case_1 = 0 AND Case_2 = 0 AND Agree_POS = no AND Agree_Case = yes"),
        (JOS, "POS_1 = N AND POS_2 = N AND Agree_POS = no AND POS_3 = V"),
        (UD, 'POS_1 = NOUN AND PronType_1 = "Int,Rel" AND Gender[psor]_1 = Fem AND Variant_1 = Short'),
        ("", 'Word = First AND Prev_Word = "Next_Word" AND Suffix3 = a AND Tag_1 = anything'),
    ],
)
def test_what_can_occur_is_not_blamed(head, conditions):
    assert not findings(f"{head}IF {conditions} {ONE}{ELSE}")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (f"SET A = {{a}}\nSET A = {{b}}\nIF Word IN A {ONE}{ELSE}", [("E014", 2)]),
        (f'TAGSET "missing.tbl"\n{ELSE}', [("E015", 1)]),
        (f'TAGSET "a\\u0000b"\n{ELSE}', [("E015", 1)]),
        (f"TAG Sl\n{ELSE}", [("E015", 1)]),
        (f"{JOS}{UD}{ELSE}", [("E015", 2)]),
        (f"{ELSE}IF Word = a {ONE}IF Word = a THEN Lemma = Tagger1", [("E019", 2)]),
        (f"IF Word = a AND Lower = a {ONE}IF Lower = a AND Word = a {ONE}{ELSE}", [("W002", 2)]),
        (f"IF Word = a {ONE}IF Word = a AND Lemma_1 = b {ONE}{ELSE}", [("W003", 2)]),
        (f"IF Word = a {ONE}IF Word = b {ONE}IF Word IN {{a, b}} {ONE}{ELSE}", [("W003", 3)]),
        (f"IF First = yes {ONE}IF First = no {ONE}IF Word = a {ONE}{ELSE}", [("W003", 3)]),
        (f"IF Word = a {ONE}", [("E023", 1)]),
        ("IF Word = a THEN Tag = b", [("W005", 1)]),
        ("IF Tag_2 = a THEN Tag = b", [("E023", 1)]),
        ("ELSE UPOS = Majority", []),
        (f"SET A = {{a}}\n{ELSE}", [("W006", 1)]),
        (f"SET A = {{a b}}\nIF Word IN A {ONE}", [("E006", 1)]),
        ("Word = a => Tagger1 (1)\n\tWord = b => Tagger2 (1)\n\t\tLower = b => Tagger2 (1)", [("W001", 2)]),
        ("Word = a => Tagger1 (1)\nWord = a => Tagger2 (1)\n\tLower = b => Tagger2 (1)", [("W002", 2)]),
    ],
)
def test_a_mistake_in_a_file(source, expected):
    assert findings(source) == expected


@pytest.mark.parametrize("seed", range(60))
def test_exactly_the_rules_that_never_fire_are_reported(seed):
    checked = check_source(random_rules(Random(seed)))
    fired = [first_rule(checked.rules, each, target) for each in INPUTS for target in ("Tagger", "Lemma")]
    dead = {rule.span.line for rule in checked.rules.rules if rule.conditions}
    dead -= {rule.span.line for rule in fired if rule}
    assert {d.span.line for d in checked.diagnostics if d.code in ("E017", "W002", "W003", "W004")} == dead


def test_the_command_reports_everything_in_one_run(write, run):
    write(
        "a.rules", f"{JOS}IF Word a {ONE}IF Case_1 = genetive {ONE}IF Word = a {ONE}IF Word = a {ONE}{ELSE}"
    )
    result = run("check", "a.rules", status=1)
    assert result.stdout.endswith(
        'a.rules:3:13: error E012: Case_1 has no value "genetive"\n'
        f"  | IF Case_1 = genetive {ONE}"
        "  |             ^^^^^^^^\n"
        'hint: did you mean "genitive"?\n'
    )
    assert result.stderr == "a.rules: 2 errors, 1 warning\n"
    records = json.loads(run("check", "a.rules", "--json", status=1).stdout)
    assert [(each["code"], each["line"]) for each in records] == [("E006", 2), ("E012", 3), ("W002", 5)]
    assert records[1]["source"] == f"IF Case_1 = genetive {ONE}".strip() and records[1]["fix"] == "genitive"


def test_warnings_fail_only_a_strict_check(write, run):
    write("a.rules", "IF Case_1 = dative THEN Tag = Sd")
    assert "add a TAGSET line" in run("check", "a.rules").stderr
    run("check", "a.rules", "--strict", status=1)
    assert run("check", "a.rules", "--strict", "--ignore", "w005", "--json").stdout == "[]\n"


def test_merge_refuses_a_typo(write, run, tmp_path):
    write("a.rules", f"{JOS}IF POS_1 = Verb {ONE}")
    pair = [TABLE.with_name(f"tagger{k}.xml") for k in (1, 2)]
    assert "E012" in run("merge", *pair, "--rules", "a.rules", "-o", "out.xml", status=1).stderr
    assert not (tmp_path / "out.xml").exists()


def test_the_published_tree_has_no_errors(jos):
    assert {found.code for found in check_file(jos.tree, tagset=jos.table).diagnostics} == {"W004"}


def test_each_rule_is_compared_with_few_others(monkeypatch):
    """Shadowing is found through the index, and not by trying every pair."""
    calls = []
    holding = Index.holding
    monkeypatch.setattr(Index, "holding", lambda *arguments: calls.append(0) or holding(*arguments))
    text, _ = many_rules("words", 5000, Random(0))
    late = f"IF Word = w7 AND Lower = w7 {ONE}"
    assert findings(text.replace("ELSE", late + "ELSE")) == [("W003", 5001)]
    assert len(calls) < 2 * 5000


def test_a_table_that_is_given_overrides_the_named_one():
    source = f'TAGSET "missing.tbl"\nIF Case_1 = dative {ONE}{ELSE}'
    assert not check_source(source, table=read_table(TABLE)).diagnostics


def test_the_manual_lists_every_code():
    root = Path(__file__).parents[2]
    source = "".join(
        path.read_text()
        for folder in ("grammar", "compiler", "review")
        for path in root.rglob(f"{folder}/**/*.py")
    )
    listed = re.findall(r"^\| ([EW]\d{3}) ", (root / "docs/diagnostics.md").read_text(), re.M)
    assert listed == sorted(set(re.findall(r'"([EW]\d{3})"', source)))


def test_the_rules_in_the_manual_have_no_errors():
    manual = (Path(__file__).parents[2] / "docs/language.md").read_text()
    blocks = re.findall(r"```rules\n(.*?)```", manual, re.S)
    assert len(blocks) > 4
    for block in blocks:
        assert to_source(parse(block, str(TABLE.with_name("manual.rules"))))
