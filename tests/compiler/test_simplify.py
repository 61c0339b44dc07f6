"""Simplification and equivalence, against the interpreter on every input."""

from random import Random

import pytest
from interpreter import first_rule, winner
from rule_cases import INPUTS, TABLE, random_rules, random_tree

from metatag import convert_rules
from metatag.compiler.analysis import solver as search
from metatag.compiler.analysis.equivalence import counter_example
from metatag.compiler.passes import simplify
from metatag.grammar.parser import parse, read
from metatag.grammar.printer import format_rules
from metatag.runtime.tags.tagset import read_table

ONE, TWO = "THEN Tagger = Tagger1", "THEN Tagger = Tagger2"


def decisions(rules):
    return [(winner(rules, each), winner(rules, each, "Lemma")) for each in INPUTS]


def cases_of(rules, rule):
    return [each for each in INPUTS if first_rule(rules, each, rule.action.target) is rule]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"IF Word = a {ONE} (90 %) IF Word = b {ONE} (80 %)", f"IF Word IN {{a, b}} {ONE}"),
        (f"IF Word = a {ONE} (90 %) IF Word = b {TWO} (80 %)", f"IF Word = a {ONE} (90 %)"),
        (f"IF Word IN {{a, b}} AND Word != b {ONE} (90 %)", f"IF Word = a {ONE} (90 %)"),
        (f"IF Word = a AND Word = b {ONE} ELSE Tagger = Tagger2", "ELSE Tagger = Tagger2"),
        (f"IF Word = a {ONE} IF Word != a AND Lemma_1 = b {ONE}", f"IF Word = a {ONE} IF Lemma_1 = b {ONE}"),
        (f"IF Word = a AND Lemma_1 = b {TWO} IF Word = a {ONE}", f"IF Word = a AND Lemma_1 != b {ONE}"),
        (f"IF Word = a {TWO}", "ELSE Tagger = Tagger2"),
        (f"SET S = {{a, b}} IF Word IN S {ONE} IF Word = a {TWO}", f"SET S = {{a, b}} IF Word IN S {ONE}"),
    ],
)
def test_before_and_after(before, after):
    assert simplify(parse(before)) == parse(after)
    assert decisions(parse(before)) == decisions(parse(after))


@pytest.mark.parametrize("seed", range(200))
def test_simplifying_preserves_decisions_and_leaves_no_stale_confidence(seed):
    old = parse((random_rules if seed % 4 else random_tree)(Random(seed)))
    new = simplify(old)
    assert decisions(parse(format_rules(new))) == decisions(old)
    assert len(new.rules) <= len(old.rules) and counter_example(old, new) is None
    by_line = {rule.span.line: rule for rule in old.rules}
    for rule in new.rules:
        if rule.confidence is not None:
            assert cases_of(new, rule) == cases_of(old, by_line[rule.span.line])


def test_the_index_may_leave_out_any_empty_bits(monkeypatch):
    files = [parse(random_rules(Random(seed), 30)) for seed in range(30)]
    expected = list(map(simplify, files))
    monkeypatch.setattr(search, "_BLOCK", 2)
    assert list(map(simplify, files)) == expected


def test_comments_go_where_their_rules_go():
    rules = parse(
        f"# header\nIF Lower = z {TWO}\n# about a\nIF Word = a {ONE} # tail a\n\n# loose\n\n"
        f"# about b\nIF Word = b {ONE} # tail b\n# about nothing\nIF Word = b {TWO}\n".replace(
            "Lower", "Word"
        )
    )
    assert format_rules(simplify(rules)) == (
        f"# header\n\n# about a\n# about b\n# tail b\nIF Word IN {{a, b}} {ONE}  # tail a\n\n# loose\n"
    )


def test_the_published_tree_simplifies_and_merges_to_the_same_bytes(jos, run, tmp_path):
    run("rules", jos.tree, "--simplify", "-o", "short.rules")
    short = read(tmp_path / "short.rules")
    assert len(short.rules) <= 350
    assert counter_example(read(jos.tree), short) is None
    for rules, output in ((jos.tree, "a.xml"), ("short.rules", "b.xml")):
        run("merge", *jos.pair, "--rules", rules, "--tagset", jos.table, "-o", output)
    assert (tmp_path / "a.xml").read_bytes() == (tmp_path / "b.xml").read_bytes()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "# a\nWord = a => Tagger1 (1)\n\t# b\n\tLower = b => Tagger1 (1)\n\tLower = c => Tagger2 (1)\n",
            "# a\nWord = a => Tagger1 (1)\n\tLower = c => Tagger2 (1)\n",
        ),
        ("Word = a => Tagger2 (1)\n", "Agree_POS = no => Tagger2 (0.500)\n"),
    ],
)
def test_a_tree_that_stays_a_tree_is_pruned(before, after, write, tmp_path):
    convert_rules(write("tree.txt", before), tmp_path / "pruned.txt", simplify=True, to="tree")
    assert (tmp_path / "pruned.txt").read_text() == after


def assert_tells_apart(found, old, new):
    assert first_rule(old, found.features, found.target) is found.old
    assert first_rule(new, found.features, found.target) is found.new
    assert winner(old, found.features, found.target) != winner(new, found.features, found.target)


def edited(text, random):
    first, *lines = text.splitlines()
    one, other = random.randrange(len(lines)), random.randrange(len(lines))
    if random.random() < 0.5:
        lines[one], lines[other] = lines[other], lines[one]
    else:
        del lines[one]
    return "\n".join([first, *lines])


def test_equivalence_is_exact():
    verdicts = []
    for seed in range(300):
        random = Random(seed)
        text = random_rules(random)
        old, new = parse(text), parse(edited(text, random))
        found = counter_example(old, new)
        assert (found is None) == (decisions(old) == decisions(new)), seed
        if found:
            assert_tells_apart(found, old, new)
        verdicts.append(found is None)
    assert 50 < sum(verdicts) < 250


def test_hundreds_of_unordered_rules():
    random = Random(0)
    features = [f"Lemma_{n}" for n in range(1, 41)]
    lines = random_rules(random, 900, features=features, values=list("abcdef0")).splitlines()
    text = "\n".join([lines[0], *[line for line in lines if line.count(" AND ") == 2][:300]])
    old = parse(text)
    assert counter_example(old, simplify(old)) is None
    for _ in range(5):
        new = parse(edited(text, random))
        if found := counter_example(old, new):
            assert_tells_apart(found, old, new)


def difference(conditions):
    old, new = parse(f"IF {conditions} {ONE}"), parse("ELSE Tagger = Tagger2")
    found = counter_example(old, new, read_table(TABLE))
    assert_tells_apart(found, old, new)
    return found


def test_an_example_is_made_of_real_tags():
    found = difference("Agree_Case = yes AND Case_1 = locative AND POS_2 != N AND Agree_POS = no")
    table, features = read_table(TABLE), found.features
    assert found.realistic and features["Case_2"] == "locative"
    for k in "12":
        described = table.describe(features[f"Tag_{k}"])
        assert (described["POS"], described["Case"]) == (features[f"POS_{k}"], "locative")


def test_an_example_spells_its_word_one_way():
    found = difference("Word = Hiša AND Suffix2 != xx AND Shape != upper")
    assert (found.features["Suffix2"], found.features["Shape"]) == ("ša", "title")


@pytest.mark.parametrize(
    "conditions",
    [
        "Agree_Case = no AND Case_1 = @Case_2",
        "POS_1 = V AND Case_1 = locative",
        "Agree_Tag = yes",
        "Agree_POS NOT IN {yes, no}",
        "Suffix2 = ab AND Suffix1 = a",
    ],
)
def test_a_difference_that_no_text_shows_is_marked(conditions):
    assert difference(conditions).realistic is False


def test_an_edit_among_rules_on_whole_tags_gets_a_real_example(jos):
    table, random = read_table(jos.table), Random(0)
    places = [(prefix, k) for prefix in ("Prev2_", "Prev_", "", "Next_", "Next2_") for k in (1, 2)]
    lines = []
    for _ in range(100):
        (near, k), (far, j) = random.sample(places, 2)
        tag, other = random.choices([tag for tag in table.tags if table.tags[tag]], k=2)
        attribute, value = random.choice(list(table.tags[other].items()))
        lines.append(f"IF {near}Tag_{k} = {tag} AND {far}{attribute}_{j} = {value} {ONE}\n")
    old = parse("".join(lines))
    for number in (0, 50, 99):
        new = parse("".join(lines[:number] + lines[number + 1 :]))
        found = counter_example(old, new, table)
        assert_tells_apart(found, old, new)
        assert found.realistic


def test_a_search_that_gives_up_claims_nothing(monkeypatch):
    monkeypatch.setattr("metatag.compiler.analysis.equivalence._STEPS", 1)
    assert difference("Case_1 = locative AND Agree_Case = yes").realistic is None
