"""Answers beside their text: as gold, checked against the words, and checked for spelling."""

import json

import pytest
from answering import FIRST, SECOND, answers, conllu, pair
from review_cases import PAIR, TABLE

import metatag
from metatag.compiler.load import first_tagger
from metatag.review.inputs import Inputs
from metatag.runtime.tags.layers import LAYERS


def delivered(inputs, path, **settings):
    """Each (token, layer, value) that the gold has."""
    found = []
    for (sentences,) in Inputs(inputs, answers=path, **settings).decide(first_tagger()):
        for layer in LAYERS:
            values = sentences.gold_in(layer)
            found += (
                (sentences.context(r).token, layer, values[r]) for r in sentences.table.rows if values[r]
            )
    return sorted(found)


def test_answers_are_gold_in_their_layers_alone(write):
    rows = ["2 UPOS saw VERB", "2 Feats saw _", "3 UPOS '= PUNCT", "4 Lemma '-5 '-5", "5 XPOS ducks "]
    assert delivered(pair(write), write("answers.tsv", answers(*rows))) == [
        (2, "Feats", "_"),
        (2, "UPOS", "VERB"),
        (3, "UPOS", "PUNCT"),
        (4, "Lemma", "-5"),
    ]


def test_answers_find_their_tokens_in_a_long_text(write):
    inputs = [
        write(name, conllu(*[text] * 2000)) for name, text in (("a.conllu", FIRST), ("b.conllu", SECOND))
    ]
    rows = [f"{token} Lemma We w{token}" for token in range(1, 12000, 6)]
    found = delivered(inputs, write("answers.tsv", answers(*rows)))
    assert found == [(token, "Lemma", f"w{token}") for token in range(1, 12000, 6)]


def test_answers_override_gold(write):
    inputs = pair(write)
    path = write("answers.tsv", answers("5 UPOS ducks VERB"))
    found = delivered(inputs, path, gold=inputs[1])
    assert [each[1:] for each in found if each[0] == 5] == [
        ("Feats", "Number=Plur"),
        ("Lemma", "duck"),
        ("UPOS", "VERB"),
        ("XPOS", "NNS"),
    ]
    score = metatag.evaluate(inputs, gold=inputs[1], answers=path).layers["UPOS"]
    assert [share.correct for share in score.taggers.values()] == [4, 5]


def test_eval_scores_the_answers_alone(write, run):
    write("answers.tsv", answers("2 UPOS saw VERB", "3 UPOS = SYM", "5 UPOS ducks NOUN", "2 Lemma saw see"))
    rules = write("my.rules", "IF Word = ducks THEN Tagger = Tagger2\nELSE Tagger = Tagger1\n")
    command = ["eval", *pair(write), "--rules", rules, "--answers", "answers.tsv"]
    assert [line.replace(" %", "").split() for line in run(*command).stdout.splitlines()[:3]] == [
        ["Layer", "Answers", "Merged", "Tagger1", "Tagger2", "Vote"],
        ["UPOS", "3", "66.67", "33.33", "66.67", "33.33"],
        ["Lemma", "1", "0.00", "0.00", "100.00", "0.00"],
    ]
    assert json.loads(run(*command, "--json").stdout)["answers"] == 4
    assert "would replace an input" in run(*command, "-o", "answers.tsv", status=1).stderr
    write("answers.tsv", answers("2 UPOS saw "))
    assert "there is no answer" in run(*command, status=1).stderr


@pytest.mark.parametrize(
    "row, message",
    [
        ("3 UPOS saw VERB", 'token 3 of .*a.conllu is "=", not "saw"; the text has changed'),
        ("7 UPOS saw VERB", "a.conllu has no token 7, since it ends at 6"),
        ("2 UPOS saw VREB", '"VREB" is no UPOS; did you mean "VERB"'),
        ("2 UPOS saw verb", 'did you mean "VERB"'),
        ("2 XPOS saw vbd", 'did you mean "VBD"'),
        ("2 Feats saw Tense=Psat", 'Tense has no value "Psat"; did you mean "Past"'),
        ("2 Feats saw Tnese=Past", '"Tnese" is no feature; did you mean "Tense"'),
        ("2 Feats saw Past", "features are written as in"),
    ],
)
def test_an_answer_that_does_not_fit_is_refused(write, row, message):
    with pytest.raises(metatag.Error, match=f"answers.tsv:3: .*{message}"):
        delivered(pair(write), write("answers.tsv", answers("1 UPOS We PRON", row)))


def test_a_rare_tag_is_not_refused(write):
    rows = [
        "2 UPOS saw INTJ",
        "2 Feats saw Clitic=Han|VerbForm=Sup",
        "1 UPOS We CONJ!",
        "2 XPOS saw VBN NN VBD",
    ]
    score = metatag.evaluate(pair(write), answers=write("answers.tsv", answers(*rows)))
    assert score.to_json()["answers"] == 4
    (note,) = score.notes
    assert 'answers.tsv:5: "VBN" is no XPOS that a tagger gives in this text; did you mean "VBD"?' in note


def test_a_table_says_which_tags_there_are(write):
    with pytest.raises(metatag.Error, match=r'"Ncfsnn" is not in .*tagset.tbl; did you mean "Ncfsn"'):
        metatag.evaluate(PAIR, tagset=TABLE, answers=write("answers.tsv", answers("1 XPOS Mama Ncfsnn")))


@pytest.fixture
def folders(write, tmp_path):
    for folder, text in (("a", FIRST), ("b", SECOND)):
        write(f"{folder}/x.conllu", conllu(text))
        write(f"{folder}/sub/x.conllu", conllu(text.replace("We we", "I I")))
    return [tmp_path / "a", tmp_path / "b"]


def test_answers_find_their_files(write, folders):
    both = answers("1 Lemma We we", file="x.conllu") + answers("1 Lemma I I", file="sub\\x.conllu")
    path = write("answers.tsv", both)
    assert delivered(folders, path) == [(1, "Lemma", "I"), (1, "Lemma", "we")]
    assert delivered([each / "sub/x.conllu" for each in folders], path) == [(1, "Lemma", "I")]
    assert delivered([each / "x.conllu" for each in folders], path) == [(1, "Lemma", "we")]
    with pytest.raises(metatag.Error, match="it is unclear which is"):
        delivered(pair(write), path)
    path = write("answers.tsv", answers("1 Lemma I I", file=str(folders[0] / "sub/x.conllu")))
    assert delivered(folders, path) == [(1, "Lemma", "I")]


@pytest.mark.parametrize("file, message", [("y.conllu", "the folders have no file"), ("x.conllu", "not .I.")])
def test_answers_that_do_not_fit_a_folder_are_refused(write, folders, file, message):
    with pytest.raises(metatag.Error, match=f"answers.tsv:2: .*{message}"):
        delivered(folders, write("answers.tsv", answers("1 Lemma I I", file=file)))
