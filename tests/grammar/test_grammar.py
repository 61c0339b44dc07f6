"""Both forms of the language: what parses, what each mistake says, and what prints back."""

import gc
import re
from decimal import Decimal
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from interpreter import first_rule, walk_tree, winner
from rule_cases import INPUTS, random_rules, random_tree

from metatag.compiler.targets.tree import format_tree
from metatag.grammar.diagnostics import RuleError
from metatag.grammar.nodes import Choose, Rule, RuleFile, condition
from metatag.grammar.parser import parse, parse_leniently, read
from metatag.grammar.printer import format_rules

FIVE_LINES = """\
IF Number_1 = 0 AND
   Next_Definiteness_2 = 0 AND
   POS_1 = C AND
   Case_2 = 0
THEN Tagger = Tagger2 (79,8 %)
"""
TREE = """\
POS_1 = " => Tagger1 (0.875)
\tPOS_2 = # => Tagger2 (1.000)
\t\tNext_POS_1 = = => Tagger1 (0.600)
\tPOS_2 = ( => Tagger1 (0.500)
POS_1 = & => Tagger2 (0.750)
"""
NODE = "Word = a => Tagger1 (0.5)"


def test_the_five_line_rule():
    tests = [("Number_1", "0"), ("Next_Definiteness_2", "0"), ("POS_1", "C"), ("Case_2", "0")]
    [rule] = parse(FIVE_LINES).rules
    assert rule == Rule(tuple(condition(*test) for test in tests), Choose("Tagger", 2), Decimal("79.8"))
    assert rule.conditions[2].operand[0].span == (3, 12, 3, 13)


def test_the_published_tree(jos, run):
    tree = read(jos.tree)
    assert [rule for rule in tree.rules if rule.span.line == 5] == list(parse(FIVE_LINES).rules)
    run("rules", jos.tree, "-o", "all.rules")
    assert len(re.findall("^IF ", run("rules", "all.rules").stdout, re.M)) == 2831
    for source in (jos.tree, "all.rules"):
        assert run("rules", source, "--to", "tree").stdout == jos.tree.read_text()


@pytest.mark.parametrize(
    "retyped",
    [
        *(TREE.replace("\t", blank) for blank in (" ", "  ", "    ", "\xa0\xa0")),
        *(TREE.replace("\n", end) for end in ("\r\n", "\r", "\n\n", " \t\n", "\n \n")),
        "\ufeff" + TREE,
        TREE.rstrip(),
        TREE.replace("0.", "0,"),
        TREE.replace(" => ", "  =>  "),
    ],
)
def test_a_retyped_tree_means_the_same(retyped):
    assert parse(retyped) == parse(TREE)
    assert format_tree(parse(retyped)) == TREE


def test_keywords_ignore_case_and_may_be_values():
    [rule] = parse("if Tag_1 = IN and Word not in {if, then,} then tagger = TAGGER3").rules
    assert rule == Rule(
        (condition("Tag_1", "IN"), condition("Word", "if", "then", negated=True)), Choose("Tagger", 3)
    )


@pytest.mark.parametrize(
    ("source", "code", "place", "words"),
    [
        ("# nothing\n", "E002", (1, 1), "holds no rules"),
        (f"{NODE}\nWord a => Tagger1 (0.5)", "E003", (2, 1), 'a feature, "=" and a value'),
        (f"{NODE}\nWord = b => Tager1 (0.5)", "E003", (2, 10), "a tagger, such as"),
        (f"{NODE}\nWord = b => Tagger1", "E003", (2, 20), "a share"),
        (f"{NODE}\nWord = b => Tagger1 (1.5)", "E003", (2, 21), "a share"),
        (f"{NODE}\n{NODE} {NODE}", "E003", (2, 21), "a share"),
        (f"{NODE}\n\t{NODE}\n\t{NODE}\n  {NODE}", "E004", (4, 1), "mixes tabs and spaces"),
        (f"{NODE}\n  {NODE}\n    {NODE}\n   {NODE}", "E004", (4, 1), "between two levels"),
        (f"{NODE}\n\t\t{NODE}", "E005", (2, 1), "a level is skipped"),
        (f"\t{NODE}", "E005", (1, 1), "it is the first"),
        ("IF Word = , THEN Tagger = Tagger1", "E006", (1, 11), "in double quotes"),
        ("IF Word = 'a' THEN Tagger = Tagger1", "E006", (1, 11), "straight double quotes"),
        ('IF Word = "a THEN Tagger = Tagger1', "E006", (1, 11), "close the quotes"),
        ("IF Word = a | Word = b THEN Tagger = Tagger1", "E006", (1, 13), "with OR"),
        ("IF Word = a & Lower = b THEN Tagger = Tagger1", "E006", (1, 13), "join conditions with AND"),
        ("IF Word == a THEN Tagger = Tagger1", "E006", (1, 10), 'a single "="'),
        ("IF Word = a => Tagger1", "E006", (1, 13), "either a tree or"),
        ("IF Word = a\nTagger = Tagger1", "E006", (2, 1), "expected AND, OR or THEN"),
        ("IF Word a THEN Tagger = Tagger1", "E006", (1, 9), "IN or NOT IN"),
        ("IF Word NOT a THEN Tagger = Tagger1", "E006", (1, 13), "expected IN"),
        ("IF Word IN (a) THEN Tagger = Tagger1", "E006", (1, 12), 'expected "{"'),
        ("IF Word IN {a b} THEN Tagger = Tagger1", "E006", (1, 15), '"," or "}"'),
        ("IF Word = a THEN", "E006", (1, 17), "the file ends"),
        ("ELSE Tagger Tagger1", "E006", (1, 13), 'expected "="'),
        ("ELSE Tagger = Tagger1 (101 %)", "E006", (1, 24), "a percentage"),
        ("ELSE Tagger = Tagger1 (9 % of many)", "E006", (1, 31), "a number of cases"),
        ("ELSE Tagger = Tagger1 (9 %", "E006", (1, 27), 'expected ")"'),
        ("WHEN Word = a THEN Tagger = Tagger1", "E006", (1, 1), "IF, ELSE, SET or TAGSET"),
        ("IF \x1b[0mWord = a THEN Tagger = Tagger1", "E006", (1, 4), r"found '\x1b'"),
        ("IF Word = “,” THEN Tagger = Tagger1", "E007", (1, 11), "metatag fmt"),
        ("ELSE Tagger = Tagger0", "E008", (1, 15), "names no tagger"),
        ("ELSE Tager = Tagger1", "E008", (1, 6), "cannot set"),
    ],
)
def test_each_syntax_message(source, code, place, words):
    with pytest.raises(RuleError) as raised:
        parse(source, "my.rules")
    [found] = raised.value.diagnostics
    assert (found.code, found.span[:2]) == (code, place)
    assert str(raised.value).startswith(f"my.rules:{place[0]}:{place[1]}: error {code}: ")
    assert words in str(raised.value) and found.hint


def test_other_encodings_are_refused_with_the_place(write, run):
    write("old.rules", "# ok\nIF Word = že THEN Tagger = Tagger1".encode("cp1250"))
    assert "old.rules:2:11: error E001" in run("rules", "old.rules", status=1).stderr


def test_parsing_goes_on_after_each_mistake():
    good = "IF Word = a THEN Tagger = Tagger1\n"
    rules, problems = parse_leniently(f"{good}IF Word a THEN\n{good}IF Word = a AND\n  = b THEN x\n{good}")
    assert [rule.span.line for rule in rules.rules] == [1, 3, 6]
    assert [problem.span.line for problem in problems] == [2, 5]


def test_a_value_knows_whether_it_was_quoted():
    [rule] = parse('IF Word IN {a, "b"} THEN Tagger = Tagger1').rules
    assert [value.quoted for value in rule.conditions[0].operand] == [False, True]


def test_parsing_leaves_the_garbage_collector_alone(monkeypatch):
    for name in ("disable", "freeze", "unfreeze", "set_threshold"):
        monkeypatch.setattr(gc, name, lambda *_: pytest.fail("the collector is the host's"))
    assert parse(TREE).rules and parse(FIVE_LINES).rules


@given(st.lists(st.text() | st.sampled_from(["AND", "if", "Prev_Word", "a#b", "@x"]), min_size=1, max_size=4))
def test_any_value_prints_and_parses_back(values):
    from unicodedata import normalize

    values = [normalize("NFC", value) for value in values]
    rules = RuleFile((Rule((condition("Word", *values),), Choose("Tagger", 1)),))
    assert parse(format_rules(rules)) == rules


@pytest.mark.parametrize("seed", range(40))
def test_a_tree_reads_as_the_2009_walk_and_prints_back(seed):
    text = random_tree(Random(seed))
    rules = parse(text)
    for features in INPUTS:
        rule = first_rule(rules, features)
        assert (rule.action.tagger, rule.span.line) == walk_tree(text, features)
    assert format_tree(rules) == format_tree(parse(format_rules(rules))) == text


def test_rules_expand_to_a_tree_that_decides_the_same():
    expanded = 0
    for seed in range(150):
        rules = parse(
            random_rules(Random(seed), actions=["Tagger = Tagger1", "Tagger = Tagger2"], compare=False)
        )
        try:
            text = format_tree(rules)
        except RuleError as error:
            assert "holds where no node does" in str(error)
            continue
        expanded += 1
        assert [walk_tree(text, each)[0] for each in INPUTS] == [winner(rules, each) for each in INPUTS], seed
    assert expanded > 70


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("ELSE Tagger = Tagger1", "tagger 2 wins"),
        ("IF Word = a THEN Lemma = Tagger1", "only give the tag"),
        ("IF Word = a THEN Tagger = Majority", "only give the tag"),
        ("IF Word = @Prev_Word THEN Tagger = Tagger1", "cannot compare"),
        ('IF Word = "a b" THEN Tagger = Tagger1', "hold a blank"),
        ("IF Word IN Missing THEN Tagger = Tagger1", "no set Missing"),
    ],
)
def test_what_a_tree_cannot_say_is_refused(source, words, write, run):
    assert words in run("rules", write("a.rules", source), "--to", "tree", status=1).stderr


def test_faults_that_fuzzing_found():
    assert parse("Word = a => Tagger1 \x1c(0.5)") == parse(NODE)
    assert parse("Word = # => Tagger1 (0.5)").is_tree
    with pytest.raises(RuleError, match="1:1: error E011"):
        format_rules(parse(f"{{{NODE}"))
    with pytest.raises(RuleError, match="1:5: error E006"):
        parse("IF A\u037e = a THEN Tagger = Tagger1")
