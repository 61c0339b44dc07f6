import json

import pytest
from review_cases import EXAMPLE, JUDGED, LEMMA_TABLE, PAIR, RULES, TABLE, lemma_case

import metatag


@pytest.fixture
def edited(write):
    """The example's rules, with the harmful one turned round."""
    write(TABLE.name, TABLE.read_bytes())
    text = RULES.read_text().replace("no\nTHEN Tagger = Tagger1", "no\nTHEN Tagger = Tagger2")
    return write("new.rules", text).name


@pytest.fixture
def diff(run):
    return lambda *arguments, status=1: json.loads(run("diff", *arguments, "--json", status=status).stdout)


def test_a_tree_is_equivalent_to_its_rules(run):
    tree = EXAMPLE / "decision-tree.txt"
    run("rules", tree, "-o", "tree.rules")
    shown = run("diff", tree, "tree.rules", "--tagset", TABLE, "--corpus", *JUDGED).stdout
    assert "are equivalent" in shown
    assert "0 tags changed in 112 tokens" in shown


def test_equivalence_needs_no_table_but_refuses_errors(run, write):
    tree = EXAMPLE / "decision-tree.txt"
    run("diff", write("a.txt", "Animate_1 = no => Tagger2 (1.0)"), write("b.rules", "ELSE Tagger = Tagger2"))
    typo = write("typo.txt", tree.read_text().replace("nominative", "nominativ"))
    assert "typo.txt:2" in run("diff", tree, typo, "--tagset", TABLE, status=1).stderr


def test_the_counter_example_tells_the_compiled_rules_apart(run, diff, edited):
    found = diff(RULES, edited)
    example, winners = found["counter_example"], []
    assert (found["equivalent"], example["old"]["line"], example["new"]["line"]) == (False, 24, 24)
    for rules in (RULES, edited):
        module = {"__name__": "rules"}
        exec(run("compile", rules).stdout, module)
        winners.append(module["decide"](example["features"]).tagger)
    assert winners == [1, 2]


def test_fixed_and_broken_tokens(diff, edited):
    corpus = diff(RULES, edited, "--corpus", *JUDGED)["corpus"]
    tags = corpus["tags"]
    assert [each["context"]["word"] for each in tags["examples"]["fixed"]] == ["Gori", "Poleti", "hotel"]
    (broken,) = tags["examples"]["broken"]
    assert (broken["context"]["before"], broken["old"], broken["new"]) == ("Gori na hribu", "Vmpr3s", "Ncfsl")
    # The two "gori" cancel within their sentence, which leaves two sentences that gained.
    assert tags["p_value"] == 0.5
    assert (corpus["old"]["correct"], corpus["new"]["correct"]) == (90, 92)


def test_without_gold_tags_changes_are_counted_and_sampled(run, edited):
    shown = run("diff", RULES, edited, "--corpus", *PAIR, "--limit", 2, status=1).stdout
    assert "Tags changed: 4, of which 2 follow" in shown
    assert shown.count("(line 24) →") == 2
    assert "significant" not in shown


def test_modules_are_compared_on_a_corpus(run, diff, edited):
    run("compile", RULES, "-o", "old.py")
    assert "only on a corpus" in run("diff", "old.py", edited, status=1).stderr
    assert diff("old.py", RULES, "--corpus", *PAIR, status=0)["equivalent"] is None
    assert diff("old.py", edited, "--corpus", *JUDGED)["corpus"]["tags"]["fixed"] == 3


def test_a_change_of_lemmas_alone(run, write):
    first, second, gold, rules = lemma_case(write)
    plain = write("plain.rules", "ELSE Tagger = Tagger2\n" + LEMMA_TABLE)
    shown = run("diff", plain, rules, "--corpus", first, second, "--gold", gold, status=1).stdout
    assert "the lemma follows the tag" in shown
    assert "jesti (default) → biti (line 1); gold biti" in shown
    assert "0 tags changed in 4 tokens.\n2 lemmas changed in 4 tokens.\n2 fixed, 0 broken" in shown


def test_rules_under_different_tables_are_not_called_equivalent(run, write):
    write("a/slovene.rules", RULES.read_bytes())
    write("a/tagset.tbl", TABLE.read_text().replace("Preposition\tCase=locative", "Preposition\tCase=dative"))
    assert "tag tables differ" in run("diff", RULES, "a/slovene.rules", status=1).stdout


def test_the_published_tree_against_tagger_2(run, diff, jos, write):
    arguments = [
        write("tnt.rules", "ELSE Tagger = Tagger2"),
        jos.tree,
        "--tagset",
        jos.table,
        "--corpus",
        jos.tg3,
    ]
    tags = diff(*arguments)["corpus"]["tags"]
    assert tags["fixed"] - tags["broken"] == 92_189 - 86_623
    assert "a significant gain (p < 0.001)" in run("diff", *arguments, status=1).stdout


def test_folders(diff, edited, write):
    for name in ("a.xml", "b.xml"):
        for folder, path in zip(("one", "two"), PAIR):
            write(f"{folder}/{name}", path.read_bytes())
    examples = diff(RULES, edited, "--corpus", "one", "two")["corpus"]["tags"]["examples"]["unjudged"]
    assert [each["context"]["file"] for each in examples] == ["one/a.xml"] * 4 + ["one/b.xml"] * 4


def test_the_rules_are_not_replaced(run, edited):
    assert "would replace an input" in run("diff", RULES, edited, "-o", edited, status=1).stderr


def test_real_files_of_mixed_formats(diff, data, write):
    tei, conllu = data / "corpora/siparl.ana.xml", data / "corpora/siparl.conllu"
    text = conllu.read_text("utf-8")
    wrong = write("wrong.conllu", text.replace("\tNcfsa\t", "\tNcfsn\t"))
    rules = [write(f"{k}.rules", f"ELSE Tagger = Tagger{k}") for k in (1, 2)]
    tags = diff(*rules, "--corpus", tei, wrong, "--gold", conllu)["corpus"]["tags"]
    assert tags["changed"] == tags["broken"] == text.count("\tNcfsa\t") > 0


def test_rules_of_different_kinds_are_compared_token_by_token(write):
    corpus = write("a.tg3", "".join(f"w{n}\tA\tA\tB\n" + "\n" * (n % 7 == 0) for n in range(30_000)))
    choosing = write("a.rules", "ELSE Tagger = Tagger1\n")
    for later in ("IF Word = w25000 THEN Tag = B", "IF Word = w25000 AND Tag = B THEN Score += 1"):
        found = metatag.diff(choosing, write("b.rules", f"ELSE Tagger = Tagger1\n{later}\n"), corpus=corpus)
        [change] = found.corpus.changes["tag"].kinds["broken"].examples
        assert (found.corpus.tokens, found.corpus.changes["tag"].changed) == (30_000, 1)
        assert (change.context.token, change.context.word) == (25_001, "w25000")
