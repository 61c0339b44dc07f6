import json
from unicodedata import normalize

import pytest
from review_cases import EXAMPLE, JUDGED, PAIR, RULES, TABLE, THREE, lemma_case

import metatag
from metatag.review.explain import explanations
from metatag.review.inputs import Inputs
from metatag.review.rule_source import RuleSource
from metatag.runtime.errors import InputError

KUHINJI = """\
  Mama je v [kuhinji] skuhala juho .
  Tagger1  Ncfsl  kuhinja  Noun Type=common Gender=feminine Number=singular Case=locative
  Tagger2  Ncfsd  kuhinja  Noun Type=common Gender=feminine Number=singular Case=dative
  Merged   Ncfsl  kuhinja  Noun Type=common Gender=feminine Number=singular Case=locative
  Tagger1 gives the tag, by {rules}:11
    IF Prev_POS_1 = S AND
       POS_1 IN Nominal AND
       Case_1 = @Prev_Case_1
    THEN Tagger = Tagger1
  because Prev_POS_1 = S, POS_1 = N, Case_1 = locative, Prev_Case_1 = locative
"""


@pytest.fixture
def explained(run):
    return lambda *arguments: json.loads(run("explain", *arguments, "--json").stdout)


def trace(path, inputs, rules, tagset=None, output=None):
    summary = metatag.merge(inputs, rules, output or path.with_name("merged"), tagset=tagset, trace=path)
    return summary, [json.loads(line) for line in path.read_bytes().splitlines()]


@pytest.mark.parametrize("demand", [("--word", "KUHINJI"), ("--position", 4), ("--line", 11, "--limit", 1)])
def test_an_explanation(run, demand):
    shown = run("explain", *PAIR, "--rules", RULES, *demand).stdout
    assert shown == f"{PAIR[0]}, token 4\n" + KUHINJI.format(rules=RULES)


def test_which_tokens_are_chosen(run, explained):
    def words(*demands):
        return [each["word"] for each in explained(*JUDGED, "--rules", RULES, *demands)]

    assert words("--line", 24) == ["Gori", "gori", "Poleti", "hotel"]
    assert words("--word", normalize("NFD", "hišo")) == ["hišo"]
    assert len(words("--word", "je")) == 6
    assert len(words("--limit", 100)) == 26
    assert "raise --limit" in run("explain", *PAIR, "--rules", RULES).stderr


@pytest.mark.parametrize(
    ("demand", "message"),
    [
        (("--word", "nowhere"), "nothing in 112 tokens meets --word nowhere"),
        (("--position", 113), "nothing in 112 tokens meets --position 113"),
        (("--word", "je", "--decided"), "meets --word je --decided"),
        (("--line", 25), "the nearest is on line 24"),
    ],
)
def test_nothing_to_explain(run, demand, message):
    assert message in run("explain", *PAIR, "--rules", RULES, *demand, status=1).stderr


def test_tokens_that_no_rule_is_asked_about(run, write):
    corpus = write("a.tg3", "a Sl Sl Sl\nb Sl Sl Bogus\nc Sl Sl Sl\n")
    assert "the taggers agree" in run("explain", corpus, "--rules", RULES, "--word", "a").stdout
    shown = run("explain", corpus, "--rules", RULES, "--word", "b").stdout
    assert "Tagger2  Bogus  (ignored" in shown
    assert "Tagger1 keeps it" in shown


def test_a_tree_cites_its_node_or_its_default(run):
    arguments = ["explain", *PAIR, "--rules", EXAMPLE / "decision-tree.txt", "--tagset", TABLE, "--word"]
    assert "txt:2\n    IF Prev_POS_1 = S AND\n       Case_1 = nominative" in run(*arguments, "Maribor").stdout
    assert "by the default of" in run(*arguments, "sonce").stdout


def test_a_module_cites_its_source_and_what_it_looked_at(run):
    run("compile", RULES, "-o", "rules.py")
    shown = run("explain", *PAIR, "--rules", "rules.py", "--position", 4).stdout
    assert "by slovene.rules:11\n  which looked at " in shown
    assert "Prev_Case_1 = locative" in shown
    assert "Number_2" not in shown


def test_the_majority_and_lemmas(explained, write):
    (found,) = explained(write("a.tg3", THREE), "--rules", EXAMPLE / "majority.rules", "--word", "d")
    assert (found["before"], found["merged"]["tag"], found["reasons"][0]["winner"]) == ("c", "Vv", 2)
    first, second, _, rules = lemma_case(write)
    (found,) = explained(first, second, "--rules", rules, "--word", "sedi")
    assert [(each["target"], each["line"], each["answer"]) for each in found["reasons"]] == [
        ("tag", 3, "Nc"),
        ("lemma", 2, "sedeti"),
    ]


def test_a_position_is_found_in_each_file_of_a_folder(explained, write):
    write("all/a.tg3", THREE)
    write("all/b.tg3", THREE.replace("b", "x"))
    found = explained("all", "--rules", EXAMPLE / "majority.rules", "--position", 2)
    assert [(each["file"], each["word"]) for each in found] == [("all/a.tg3", "b"), ("all/b.tg3", "x")]


def test_control_characters_do_not_reach_the_terminal(run, write):
    corpus = write("a.tg3", "\x1b[2Jx\tN\tN\x07\tV\n")
    shown = run("explain", corpus, "--rules", EXAMPLE / "majority.rules").stdout
    assert "[\\x1b[2Jx]" in shown
    assert shown.replace("\n", "").isprintable()


def test_a_trace_records_each_decision(tmp_path):
    summary, records = trace(tmp_path / "trace.jsonl", PAIR, RULES)
    assert len(records) == summary.disagreements == 26
    assert records[2] == {
        "file": str(PAIR[0]),
        "token": 16,
        "word": "sonce",
        "tags": ["Ncnsa", "Ncnsn"],
        "readings": [
            "Noun Type=common Gender=neuter Number=singular Case=accusative",
            "Noun Type=common Gender=neuter Number=singular Case=nominative",
        ],
        "chosen": "Ncnsn",
        "target": "tag",
        "winner": 2,
        "answer": "Ncnsn",
        "line": 31,
        "rule": "ELSE Tagger = Tagger2",
        "features": {},
        "sentence": "Otroci se igrajo na vrtu , ker sije sonce .",
    }


def test_the_trace_and_explain_agree_on_the_published_pair(jos, tmp_path):
    _, records = trace(tmp_path / "trace.jsonl", jos.pair, jos.tree, jos.table)
    explained = list(explanations(Inputs(jos.pair), RuleSource(jos.tree, jos.table), decided=True))
    nodes = jos.tree.read_text().splitlines()
    assert len(records) == len(explained) > 1_500
    for record, each in zip(records, explained):
        context, merged, (reason,) = each.context, each.merged, each.reasons
        expected = {"token": context.token, "chosen": merged.tag, **reason.to_json()}
        assert record.items() >= {key: value for key, value in expected.items() if key != "layers"}.items()
        assert reason.weighing is None and reason.layers == {"XPOS": merged.tag}
        assert " ".join(context[2:]).strip("… ") in record["sentence"]
        feature, _, value, _, tagger, _ = nodes[reason.line - 1].split()
        assert (reason.features[feature], f"Tagger{reason.winner}") == (value, tagger)


def test_a_trace_replaces_no_input_and_survives_a_failed_merge(write, tmp_path):
    first, rules, table = (write(path.name, path.read_bytes()) for path in (PAIR[0], RULES, TABLE))
    for path in (first, rules, table):
        with pytest.raises(InputError, match="would replace an input"):
            trace(path, [first, PAIR[1]], rules)
    with pytest.raises(InputError, match="need a file each"):
        trace(tmp_path / "new", PAIR, rules, output=tmp_path / "." / "new")
    old = write("trace.jsonl", "old")
    with pytest.raises(InputError):
        trace(old, [first, write("cut.xml", PAIR[1].read_bytes()[:-40])], rules)
    assert old.read_text() == "old"
