"""What `explain`, `diff --corpus`, the trace and the report say where each layer has its own rule."""

import json

import pytest

import metatag
from metatag.review.inputs import Inputs
from metatag.review.rule_source import RuleSource
from metatag.review.rule_stats import profile

RULES = """\
TAGGERS ann, bob, cy
IF UPOS_ann = VERB THEN UPOS = bob
IF Word = mills THEN Lemma = "Mill"
ELSE XPOS = cy
ELSE Tagger = Majority
"""
MILLS = {
    "ann": "mils VERB VBZ Number=Sing",
    "bob": "mill NOUN NN Number=Plur",
    "cy": "mill PROPN NNS Number=Plur",
    "gold": "mill NOUN NN Number=Plur",
}
EXPLAINED = """\
  Old [mills]
          UPOS   XPOS  Lemma  Feats
  ann     VERB   VBZ   mils   Number=Sing
  bob     NOUN   NN    mill   Number=Plur
  cy      PROPN  NNS   mill   Number=Plur
  Merged  NOUN   NNS   Mill   Number=Plur
  bob gives UPOS NOUN, by r.rules:2
    IF UPOS_ann = VERB THEN UPOS = bob
  because UPOS_ann = VERB
  bob gives Feats Number=Plur and Lemma mill, by r.rules:5
    ELSE Tagger = Majority
  cy gives XPOS NNS, by r.rules:4
    ELSE XPOS = cy
  A correction gives Lemma Mill, by r.rules:3
    IF Word = mills THEN Lemma = "Mill"
  because Word = mills
"""


@pytest.fixture
def files(write):
    write("r.rules", RULES)
    lines = "1 Old old ADJ JJ Degree=Pos 2 amod _ _\n2 mills {} 0 root _ _\n\n"
    return [write(f"{name}.conllu", lines.format(each).replace(" ", "\t")) for name, each in MILLS.items()]


def test_explain_accounts_for_every_layer(files, run):
    command = ["explain", *files[:3], "--rules", "r.rules"]
    assert run(*command, "--line", 4).stdout.partition("\n")[2] == EXPLAINED
    agreed = "No rule was asked for UPOS, XPOS, Lemma and Feats: the taggers agree."
    assert agreed in run(*command, "--word", "old").stdout


def test_the_trace_has_a_record_for_each_rule_that_settled_a_layer(files, tmp_path):
    metatag.merge(files[:3], tmp_path / "r.rules", tmp_path / "out.conllu", trace=tmp_path / "trace")
    records = [json.loads(line) for line in (tmp_path / "trace").read_text().splitlines()]
    assert [(each["line"], each.get("winner_name"), each["layers"]) for each in records] == [
        (2, "bob", {"UPOS": "NOUN"}),
        (5, "bob", {"Feats": "Number=Plur", "Lemma": "mill"}),
        (4, "cy", {"XPOS": "NNS"}),
        (3, None, {"Lemma": "Mill"}),
    ]
    assert records[0]["analyses"][0] == {
        "UPOS": "VERB",
        "Feats": "Number=Sing",
        "XPOS": "VBZ",
        "Lemma": "mils",
    }
    assert records[0]["merged"] == {"UPOS": "NOUN", "Feats": "Number=Plur", "XPOS": "NNS", "Lemma": "Mill"}
    assert "\tMill\tNOUN\tNNS\tNumber=Plur\t" in (tmp_path / "out.conllu").read_text()


def test_diff_sees_a_change_in_any_layer_and_cites_that_layers_rule(files, run, write):
    write("new.rules", RULES.replace("ELSE XPOS = cy", "ELSE XPOS = bob").replace("UPOS = bob", "UPOS = cy"))
    command = ["diff", "r.rules", "new.rules", "--corpus", *files[:3], "--gold", files[3]]
    lines = [" ".join(line.split()) for line in run(*command, status=1).stdout.splitlines()]
    assert "NOUN (line 2) → PROPN (line 2); gold NOUN" in lines
    assert "NNS (line 4) → NN (line 4); gold NN" in lines
    assert "Feats 0 changed 100.00 % → 100.00 %" in lines
    layers = json.loads(run(*command, "--json", status=1).stdout)["corpus"]["layers"]
    assert {name: (each["fixed"], each["broken"]) for name, each in layers.items()} == {
        "UPOS": (0, 1),
        "Feats": (0, 0),
        "XPOS": (1, 0),
        "Lemma": (0, 0),
    }
    assert (layers["UPOS"]["old"]["score"], layers["UPOS"]["new"]["score"]) == (1, 0.5)


def test_a_rule_is_judged_by_the_layers_that_it_decided(files, tmp_path):
    found = profile(Inputs(files[:3], files[3]), RuleSource(tmp_path / "r.rules").program)
    assert {index: (record.right, record.harm) for index, record in found.rules.items()} == {
        0: (1, 0),
        1: (0, 1),
        2: (0, 1),
        3: (1, 0),
    }
