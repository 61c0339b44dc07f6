"""A merge obeys answers, says so, and changes nothing else for them."""

import json

import pytest
from answering import FIRST, SECOND, answers, conllu, pair
from review_cases import PAIR, RULES, columns, lemma_case

import metatag

ONE = "ELSE Tagger = Tagger1\n"


@pytest.fixture
def merged(write, tmp_path):
    def merged(inputs, rules, *rows, **settings):
        rules = write("my.rules", rules) if isinstance(rules, str) else rules
        path = write("answers.tsv", answers(*rows))
        metatag.merge(inputs, rules, tmp_path / "out", answers=path, **settings)
        return (tmp_path / "out").read_text()

    return merged


@pytest.mark.parametrize(
    "rows, line",
    [
        (["2 UPOS saw VERB"], "saw saw VERB NN Number=Sing"),
        (["2 Feats saw _"], "saw saw NOUN NN _"),
        (["2 Lemma saw se'e"], "saw se'e NOUN NN Number=Sing"),
        (["2 UPOS saw VERB", "2 XPOS saw VBD", "2 Feats saw Tense=Past"], "saw saw VERB VBD Tense=Past"),
        (["2 UPOS saw NOUN", "5 UPOS ducks "], "saw saw NOUN NN Number=Sing"),
    ],
)
def test_only_the_answered_layers_change(write, merged, rows, line):
    assert merged(pair(write), ONE, *rows) == conllu(FIRST.replace("saw saw NOUN NN Number=Sing", line))


def test_an_answer_overrides_choices_and_corrections_where_taggers_agree_too(write, merged):
    rules = "IF Prev_UPOS = VERB THEN UPOS = X\nIF Word = ducks THEN UPOS = ADJ\nELSE Tagger = Tagger2\n"
    expected = SECOND.replace("we PRON", "I PRON").replace("see VERB", "saw NOUN").replace("= PUNCT", "= X")
    rows = ["1 Lemma We I", "2 UPOS saw NOUN", "2 Lemma saw saw", "5 UPOS ducks NOUN"]
    assert merged(pair(write), rules, *rows) == conllu(expected)


def test_under_a_table_the_lemma_follows_the_answered_tag(write, merged):
    first, second, _, rules = lemma_case(write)
    expected = columns("je Va biti", "gori Vm goreti", "klop Nc klopa", "sedi Nc sedeti")
    assert merged([first, second], rules, "2 XPOS gori Vm") == expected
    assert merged([first, second], rules, "2 XPOS gori Vm", "2 Lemma gori x") == expected.replace(
        "goreti", "x"
    )


def test_no_answers_change_nothing(merged, tmp_path):
    metatag.merge(PAIR, RULES, tmp_path / "plain.xml")
    plain = (tmp_path / "plain.xml").read_text()
    assert merged(PAIR, RULES) == plain
    assert merged(PAIR, RULES, "1 Lemma Mama a<&b") == plain.replace('"mama"', '"a&lt;&amp;b"', 1)


@pytest.mark.parametrize(
    "row, message",
    [
        ("3 UPOS saw VERB", 'is "=", not "saw"'),
        ("9 UPOS saw VERB", "has no token 9"),
        ("2 UPOS saw VERBB", 'did you mean "VERB"'),
        ("2 XPOS saw VBDD", 'did you mean "VBD". If it is right, end the answer with !'),
    ],
)
def test_a_bad_answer_leaves_the_earlier_output(write, merged, row, message):
    earlier = write("out", "earlier")
    with pytest.raises(metatag.Error, match=f"answers.tsv:2: .*{message}"):
        merged(pair(write), ONE, row)
    assert earlier.read_text() == "earlier"


def test_an_answer_that_has_no_place_is_refused(write, merged):
    inputs = [write(f"{tag}.tsv", f"word\tupos\nsaw\t{tag}\n") for tag in ("NOUN", "VERB")]
    with pytest.raises(metatag.Error, match=r"answers.tsv:2: no Lemma is merged into"):
        merged(inputs, ONE, "1 Lemma saw see")


def test_explain_and_traces_say_that_an_answer_decided(write, run, tmp_path):
    write("answers.tsv", answers("1 Lemma We I", "2 UPOS saw AUX"))
    write("my.rules", "IF Prev_UPOS = VERB THEN UPOS = X\nELSE Tagger = Tagger2\n")
    given = [*pair(write), "--rules", "my.rules", "--answers", "answers.tsv"]
    summary = run("merge", *given, "-o", "out.conllu", "--trace", "trace").stderr
    assert ["answers", "2"] in [line.split()[:2] for line in summary.splitlines()]
    records = list(map(json.loads, (tmp_path / "trace").read_text().splitlines()))
    assert [
        (each["token"], each["winner"], each["layers"], each["answered_in"])
        for each in records
        if "answered_in" in each
    ] == [(1, -2, {"Lemma": "I"}, "answers.tsv:2"), (2, -2, {"UPOS": "AUX"}, "answers.tsv:3")]
    text = run("explain", *given).stdout
    assert "An answer gives Lemma I, in answers.tsv:2" in text
    assert ["Merged", "AUX"] in [line.split()[:2] for line in text.splitlines()]
    assert "because Prev_UPOS = VERB" in text
    assert "would replace an input" in run("merge", *given, "-o", "answers.tsv", status=1).stderr


def test_resuming_merges_again_only_the_files_whose_answers_changed(write, tmp_path):
    for folder, text in (("a", FIRST), ("b", SECOND)):
        write(f"{folder}/x.conllu", conllu(text))
        write(f"{folder}/y.conllu", conllu(text.replace("PRP", "WP")))
    folders, rules = [tmp_path / "a", tmp_path / "b"], write("my.rules", ONE)

    def resumed(*rows, jobs=1):
        path = write("answers.tsv", answers(*rows, file="x.conllu")) if rows else None
        summary = metatag.merge(folders, rules, tmp_path / "out", answers=path, resume=True, jobs=jobs)
        return summary.files["merged"], (tmp_path / "out/x.conllu").read_text().split("\t")[4]

    assert resumed("1 XPOS We NN", jobs=2) == (2, "NN")
    assert resumed("2 XPOS saw ", "1 XPOS We NN") == (0, "NN")
    # Only the other file has this tag.
    assert resumed("1 XPOS We WP") == (1, "WP")
    assert resumed() == (1, "PRP")
    with pytest.raises(metatag.Error, match='"WPP" is no XPOS'):
        resumed("1 XPOS We WPP")
