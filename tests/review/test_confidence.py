"""Confidence in the output, in explanations and traces, in memory, and in the questions that rest on it."""

import json
import random

import pytest
from answering import FIRST, answers, conllu, fill, pair
from merging import tei

import metatag

#: The log-odds 2.2, 0 and -1.1 are the probabilities 0.9, 0.5 and 0.25.
RULES = """\
ELSE Tagger = Tagger1
CONFIDENCE UPOS += 2.197
CONFIDENCE UPOS += -2.197 WHERE UPOS != @UPOS_2
CONFIDENCE UPOS += -1.099 WHERE Word = ducks
CONFIDENCE Lemma += 20
"""
OF_XPOS = "ELSE Tagger = Tagger2\nCONFIDENCE XPOS += 2.197 WHERE XPOS = @XPOS_1\n"


@pytest.fixture
def merged(write, tmp_path):
    def merged(inputs, rules=RULES, **settings):
        metatag.merge(inputs, write("my.rules", rules), tmp_path / "out", confidence=True, **settings)
        return (tmp_path / "out").read_bytes().decode()

    return merged


def test_conllu_has_it_in_misc(write, merged):
    first, second = pair(write)
    first.write_text(conllu(FIRST).replace("_\n", "SpaceAfter=No\n", 1))
    output = merged([first, second])
    rows = [line.split("\t") for line in output.strip().splitlines()]
    assert [row[:9] for row in rows] == [line.split("\t")[:9] for line in conllu(FIRST).strip().splitlines()]
    assert rows[0][9] == "SpaceAfter=No|ConfidenceUPOS=0.900|ConfidenceLemma=0.999"
    assert [row[9][15:20] for row in rows[1:]] == ["0.500", "0.500", "0.900", "0.250", "0.900"]
    assert merged([write("again.conllu", output), second]) == output


def test_xml_has_it_in_an_attribute(write, merged):
    inputs = [write("a.xml", tei("a/Nn", "b/Nn")), write("b.xml", tei("a/Nn", "b/Vv"))]
    assert merged(inputs, OF_XPOS).splitlines()[1:3] == [
        '<w lemma="a" msd="Nn" ConfidenceXPOS="0.900">a</w>',
        '<w lemma="b" msd="Vv" ConfidenceXPOS="0.500">b</w>',
    ]


@pytest.mark.parametrize("separator, newline", [("\t", "\n"), (";", "\r\n")])
def test_columns_get_a_new_one(write, merged, separator, newline):
    def file(*lines):
        return "".join(line.replace(" ", separator) + newline for line in lines)

    inputs = [write(f"{tag}.csv", file("word tag", *["a Nn", f"b {tag}", ""] * 3000)) for tag in ("Nn", "Vv")]
    output = merged(inputs, OF_XPOS)
    assert output == file("word tag ConfidenceXPOS", *["a Nn 0.900", "b Vv 0.500", ""] * 3000)
    with pytest.raises(metatag.Error, match="it has a column ConfidenceXPOS already"):
        merged([write("again.csv", output), inputs[1]], OF_XPOS)


def test_a_mark_outside_the_table_has_none(write, merged):
    inputs = [write(name, "a\tNn\n.\t.\n") for name in ("a.tsv", "b.tsv")]
    assert merged(inputs, OF_XPOS + "TAG Nn Noun Case=no\n") == "a\tNn\t0.900\n.\t.\t_\n"


def test_what_cannot_be_written_is_refused(write, merged):
    with pytest.raises(metatag.Error, match="it has no CONFIDENCE lines"):
        merged(pair(write), "ELSE Tagger = Tagger1")
    with pytest.raises(metatag.Error, match="its format has no place"):
        merged([write(name, "a/Nn b/Vv ./.\n") for name in ("a.txt", "b.txt")], OF_XPOS)


def test_an_answer_is_certain(write, merged):
    output = merged(pair(write), answers=write("answers.tsv", answers("5 UPOS ducks NOUN")))
    assert output.splitlines()[4].endswith("\tConfidenceUPOS=1.000|ConfidenceLemma=0.999")


def test_resuming_notices_the_option(write, tmp_path):
    for folder in "ab":
        write(f"{folder}/x.conllu", conllu(FIRST))
    given = [tmp_path / "a", tmp_path / "b"], write("my.rules", RULES), tmp_path / "out"
    for confidence, state in ((False, "merged"), (True, "merged"), (True, "skipped")):
        assert metatag.merge(*given, confidence=confidence, resume=True, jobs=1).files[state] == 1
        assert ("Confidence" in (tmp_path / "out/x.conllu").read_text()) == confidence


def test_explain_traces_and_memory_show_the_same(write, run, tmp_path):
    inputs, rules = pair(write), write("my.rules", RULES)
    shown = run("explain", *inputs, "--rules", rules, "--word", "We").stdout
    assert "Confidence: UPOS 90.0 %, Lemma 99.9 %" in shown
    (found,) = metatag.explain(inputs, rules, word="ducks")
    assert found.confidence == found.to_json()["confidence"] == {"UPOS": 0.25, "Lemma": 0.999}
    run("merge", *inputs, "--rules", rules, "--trace", "trace")
    records = map(json.loads, (tmp_path / "trace").read_text().splitlines())
    assert [each["confidence"] for each in records if each["word"] == "ducks"] == [found.confidence]
    tokens = [[{"form": "ducks", "lemma": "duck", "upos": upos}] for upos in ("VERB", "NOUN")]
    assert metatag.load(rules).merge(tokens)[0].confidence == {"upos": 0.25, "lemma": 0.999}
    assert metatag.load(write("plain.rules", "ELSE Tagger = Tagger1")).merge(tokens)[0].confidence == {}


def test_ask_lists_the_least_sure_first_also_where_taggers_agree(write, tmp_path):
    rules = write("my.rules", RULES + "CONFIDENCE Lemma += -22.197 WHERE Word = We\n")
    questions = metatag.ask(pair(write), tmp_path / "answers.tsv", rules=rules, n=4)
    assert [(each.word, each.layer, each.doubt) for each in questions[:2]] == [
        ("We", "Lemma", "merged we: 10.0 % likely"),
        ("ducks", "UPOS", "merged VERB: 25.0 % likely"),
    ]
    assert {each.word for each in questions[2:]} == {"saw", "="}


def test_ask_finds_wrong_gold_tags_and_answers_mend_them(write, tmp_path):
    """Each tagger errs at random on one word in ten. The folders' files are read as one text."""
    pick, tags = random.Random(1), {"the": "DET", "old": "ADJ", "dog": "NOUN", "runs": "VERB"}
    planted = {("x.tsv", 7), ("y.tsv", 2), ("y.tsv", 400)}
    for folder in ("gold", "a", "b", "c"):
        for name in ("x.tsv", "y.tsv"):
            lines = ["word\tupos\n"]
            for token, (word, tag) in enumerate([*tags.items()] * 100, 1):
                is_wrong = (name, token) in planted if folder == "gold" else pick.random() < 0.1
                lines.append(
                    f"{word}\t{pick.choice(['ADV', 'X']) if is_wrong else tag}\n" + "\n" * (word == "runs")
                )
            write(f"{folder}/{name}", "".join(lines))
    inputs, gold, path = [tmp_path / name for name in "abc"], tmp_path / "gold", tmp_path / "answers.tsv"
    questions = metatag.ask(inputs, path, gold=gold, n=3)
    assert {(each.file, each.token) for each in questions} == planted
    assert all(each.doubt.endswith(f"the models say {tags[each.word]}") for each in questions)
    fill(path, lambda row: tags[row["word"]])
    rules = write(
        "my.rules",
        "".join(f"IF Word = {w} THEN UPOS = {t}\n" for w, t in tags.items()) + "ELSE Tagger = Tagger1",
    )
    assert metatag.evaluate(inputs, rules, gold=gold, answers=path).layers["UPOS"].merged.score == 1
    with pytest.raises(metatag.Error, match="give one of them"):
        metatag.ask(inputs, tmp_path / "other.tsv", gold=gold, rules=rules)
