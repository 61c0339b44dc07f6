"""Simplifying, `diff` and `--to tree` stay sound with alternatives, patterns, layers and several values."""

from collections import Counter
from itertools import product
from random import Random

import pytest
from interpreter import LAYERS, chosen_value, winner

from metatag.compiler.analysis.equivalence import Unproved, counter_example
from metatag.compiler.build import to_program
from metatag.compiler.passes import simplify
from metatag.compiler.passes.prune import prune
from metatag.compiler.targets.tree import format_tree
from metatag.grammar.diagnostics import RuleError
from metatag.grammar.parser import parse
from metatag.grammar.printer import format_rules

VALUES = {"Lower": ["a", "ab", "b"], "Case_1": ["Nom", "Acc", "0"], "UPOS_2": ["NOUN", "VERB"]}
INPUTS = [
    dict(zip(VALUES, each))
    for each in product(
        ["a", "ab", "b", "ba", "c"], ["Nom", "Acc", "Acc,Nom", "Gen", "0"], ["NOUN", "VERB", "X"]
    )
]
#: What three taggers say in a layer, where "" is an abstention.
ANSWERS = [("x", "y", "z"), ("", "y", "z"), ("x", "", "z"), ("x", "y", ""), ("x", "y", "y")]
ONE, ELSE = "THEN Tagger = Tagger1\n", "ELSE Tagger = Tagger2\n"


def random_condition(random, depth, plain):
    name = random.choice(list(VALUES))
    one, other = random.sample(VALUES[name], 2)
    tests = [f"{name} = {one}"] * 3 + [f"{name} != {one}", f"{name} IN {{{one}, {other}}}"]
    if plain:
        return random.choice(tests)
    if depth and random.random() < 0.35:
        parts = [random_condition(random, depth - 1, plain) for _ in range(2)]
        return f"{random.choice(['', '', 'NOT '])}({random.choice([' OR ', ' OR ', ' AND ']).join(parts)})"
    return random.choice([*tests, f'Lower MATCHES "{random.choice(["^a", "b"])}"'])


def random_lines(random, targets, plain=False):
    winners = ["Tagger1", "Tagger2"] + ["Tagger3", "Vote {Tagger1: 2, Tagger2: 1.5, Tagger3: 1}"] * (
        not plain
    )
    lines = [
        f"IF {' AND '.join(random_condition(random, 2, plain) for _ in range(random.randint(1, 2)))} "
        f"THEN {random.choice(targets)} = {random.choice(winners[: random.choice([2, 4])])}\n"
        for _ in range(random.randint(1, 7))
    ]
    own = [f"ELSE {each} = {random.choice(winners)}\n" for each in targets[1:] if random.random() < 0.4]
    return [*lines, *own, ELSE]


def outcomes(rules):
    cases = product(INPUTS, [*LAYERS[:2], "Lemma"], ANSWERS)
    return [chosen_value(rules, *case) for case in cases]


def random_targets(random):
    return random.choice([["Tagger"], ["Tagger", "Lemma"], ["Tagger", "UPOS", "Lemma"]])


def test_simplified_rules_give_the_same_values_even_where_a_tagger_abstains(seeds):
    shortened = 0
    for seed in seeds(60):
        random = Random(seed)
        rules = parse("".join(random_lines(random, random_targets(random))))
        short = parse(format_rules(simplify(rules)))
        assert outcomes(short) == outcomes(rules), seed
        assert counter_example(rules, short) is None, seed
        shortened += len(short.rules) < len(rules.rules)
    assert shortened > 20


def test_a_verdict_of_diff_is_true(seeds):
    verdicts = Counter()
    for seed in seeds(80):
        random = Random(seed)
        lines = random_lines(random, random_targets(random))
        edited = random.choice(
            [lines[1:], [*lines[1:2] * ("IF" in lines[1]), *lines], ["", *lines[:-1], ELSE]]
        )
        old, new = parse("".join(lines)), parse("".join(edited))
        try:
            found = counter_example(old, new)
        except Unproved:
            verdicts["open"] += 1
            continue
        verdicts[bool(found)] += 1
        if found:
            assert found.old != found.new and (found.old and found.old.action) != (
                found.new and found.new.action
            )
            layer = "UPOS" if found.target == "Tagger" else found.target
            values = [[chosen_value(f, found.features, layer, each) for each in ANSWERS] for f in (old, new)]
            assert values[0] != values[1] or found.target == "Lemma", seed
        else:
            assert outcomes(old) == outcomes(new), seed
    assert min(verdicts[True], verdicts[False]) > verdicts["open"]


def test_a_tree_asks_again_of_a_feature_with_several_values(seeds):
    made = 0
    for seed in seeds(100):
        rules = parse("".join(random_lines(Random(seed), ["Tagger"], plain=True)))
        try:
            tree = parse(format_tree(rules))
        except RuleError:
            continue
        made += 1
        for other in (tree, prune(tree)):
            assert [winner(other, each) for each in INPUTS] == [winner(rules, each) for each in INPUTS], seed
    assert made > 40


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (f"IF Word = a OR Lower = b {ONE}", f"IF Lower = b {ONE}IF Word = a {ONE}"),
        (f"IF NOT (Word = a AND First = no) {ONE}", f"IF Word != a OR First != no {ONE}"),
        (f"IF Case_1 = Nom OR Case_1 = Acc {ONE}", f"IF Case_1 IN {{Acc, Nom}} {ONE}"),
        (f'IF Lower = ab AND Lower MATCHES "^a" {ONE}', f"IF Lower = ab {ONE}"),
        ("TAGGERS a, b\nIF XPOS_a = NN THEN Tagger = a\n", f"IF XPOS_1 = NN {ONE}"),
    ],
)
def test_other_wordings_are_proved_equivalent(old, new):
    assert counter_example(parse(old + ELSE), parse(new + ELSE)) is None


def test_a_difference_may_need_several_values_or_a_match():
    old, new = parse(f"IF Case_1 = Nom {ONE}{ELSE}"), parse(f"IF Case_1 = Nom AND Case_1 != Acc {ONE}{ELSE}")
    assert counter_example(old, new).features["Case_1"] == "Acc,Nom"
    assert (
        counter_example(parse(f'IF Lower MATCHES "ies$" {ONE}{ELSE}'), parse(ELSE)).features["Lower"] == "ies"
    )


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        (f'IF Lower MATCHES "a+" {ONE}', f'IF Lower MATCHES "a" {ONE}', "which values of Lower"),
        (f"IF Prev(Word = a) {ONE}", f"IF Prev(Word = a OR Word = a) {ONE}", "worded differently"),
        (f"SET A = {{a}}\nIF Prev(Word IN A) {ONE}", f"SET A = {{b}}\nIF Prev(Word IN A) {ONE}", "searches"),
        ("ELSE UPOS = Tagger2\n", "", "lacks a layer"),
    ],
)
def test_diff_says_what_it_cannot_prove(old, new, reason, run, write):
    said = run("diff", write("a.rules", old + ELSE), write("b.rules", new + ELSE), status=1).stdout
    assert "cannot be proved equivalent or different" in said and reason in said


def test_diff_mentions_an_else_that_only_an_abstention_would_show(run, write):
    old = write("a.rules", f"IF Word = a {ONE}{ELSE}")
    new = write("b.rules", "IF Word != a THEN Tagger = Tagger2\nELSE Tagger = Tagger1\n")
    assert "Their ELSE rules differ" in run("diff", old, new).stdout
    assert "ELSE" not in run("diff", old, old).stdout


@pytest.mark.parametrize("test", ["Tag_1 = NOUN", "Tag_1 IN {X, VBN} AND Case_1 = Gen"])
def test_no_tree_is_written_whose_tag_would_mean_another_layer(test, run, write):
    rules = write("a.rules", f"TAGSET UD\nIF {test} {ONE}{ELSE}")
    assert "Tag_1 would mean another layer" in run("rules", rules, "--to", "tree", status=1).stderr


def test_a_tree_is_compared_under_the_table_of_the_other_file(run, write):
    rules = write("a.rules", f"TAG Sg Preposition Case=Gen\nIF POS_1 = S AND Case_1 = Gen {ONE}{ELSE}")
    table = write("a.tbl", "Sg Preposition Case=Gen")
    run("rules", rules, "--to", "tree", "-o", "tree.txt")
    assert "are equivalent" in run("diff", rules, "tree.txt", "--tagset", table).stdout


def test_simplifying_leaves_a_tag_its_layer():
    rules = parse(f"TAGSET UD\nIF Tag_1 IN {{X, VBN}} AND Tag_1 != VBN {ONE}{ELSE}")
    assert counter_example(rules, simplify(rules)) is None


def test_alternatives_are_never_multiplied_out():
    tests = " AND ".join(f"(Word != a{n} OR Prev_Word = b{n} OR Next_Word = c{n})" for n in range(200))
    rules = parse(f"IF {tests} {ONE}{ELSE}IF Tag = NN AND {tests} THEN Score += 1\nIF {tests} THEN Tag = VB")
    assert len(to_program(rules).source) < 20 * len(rules.source)
    assert counter_example(rules, simplify(rules)) is None
