"""Which questions are asked, and that asking loses no answer."""

import random
import tracemalloc
from collections import Counter

import pytest
from answering import FIRST, SECOND, conllu, fill, pair, rows_of
from review_cases import PAIR, RULES, TABLE

import metatag
from metatag.review.asking.choose import Shortlist
from metatag.runtime.answers.questions import Question, read_questions


def taggers(write, rows):
    """Column files, from rows of a word and each tagger's UPOS."""
    return [
        write(f"{k}.tsv", "word\tupos\n" + "".join(f"{row[0]}\t{row[k]}\n" for row in rows))
        for k in range(1, len(rows[0]))
    ]


def test_a_question_has_its_sentence_and_the_values_spelt_out(write, run, tmp_path):
    pair(write)
    result = run("ask", "a.conllu", "b.conllu", "-n", 50, "-o", "answers.tsv")
    assert "the text gives only 10 of the 50 questions" in result.stderr
    rows = {(row["word"], row["layer"]): row for row in rows_of(tmp_path / "answers.tsv")}
    assert rows["saw", "UPOS"] | {"question": ""} == {
        "question": "",
        "file": "a.conllu",
        "token": "2",
        "layer": "UPOS",
        "word": "saw",
        "answer": "",
        "1: Tagger1": "NOUN",
        "2: Tagger2": "VERB",
        "sentence": "We [saw] = -5 ducks .",
        "readings": "1: noun; 2: verb",
    }
    assert rows["saw", "XPOS"]["readings"] == "1: NN (NOUN Number=Sing); 2: VBD (VERB Tense=Past)"
    assert rows["saw", "Lemma"]["readings"] == "1: saw (noun); 2: see (verb)"
    assert rows["'-5", "Lemma"]["2: Tagger2"] == "'5"
    assert run("ask", "a.conllu", "b.conllu", "-n", 50).stdout == (tmp_path / "answers.tsv").read_text()


def test_tokens_are_those_of_explain_and_a_table_spells_tags_out(tmp_path):
    questions = metatag.ask(PAIR, tmp_path / "answers.tsv", n=8, tagset=TABLE)
    assert len({each.token for each in questions}) == 8
    for each in questions:
        (found,) = metatag.explain(PAIR, RULES, position=each.token)
        assert found.context.word == each.word
        assert each.values == tuple(analysis.layers[each.layer] for analysis in found.taggers)
        assert each.layer == "Lemma" or found.taggers[1].reading in each.readings


def test_layers_take_turns_over_all_the_text(write, tmp_path):
    inputs = [
        write(
            name, conllu(*(text.replace("saw s", f"saw{n} s").replace("ducks", f"d{n}") for n in range(900)))
        )
        for name, text in (("a.conllu", FIRST), ("b.conllu", SECOND))
    ]
    questions = metatag.ask(inputs, tmp_path / "answers.tsv", n=80)
    assert [each.layer for each in questions] == ["UPOS", "Feats", "XPOS", "Lemma"] * 20
    assert len({each.token for each in questions}) == 80
    assert {each.token * 3 // 5401 for each in questions} == {0, 1, 2}
    assert max(Counter((each.word, each.layer) for each in questions).values()) == 2
    assert metatag.ask(inputs, tmp_path / "answers.tsv", n=80) == questions
    assert metatag.ask(inputs, tmp_path / "answers.tsv", n=80, seed=1) != questions


def test_an_even_split_is_four_times_as_likely_as_one_against_two(write, tmp_path):
    rows = [(f"w{n}", "NOUN", "VERB", "ADJ" if n % 2 else "NOUN") for n in range(8000)]
    questions = metatag.ask(taggers(write, rows), tmp_path / "answers.tsv", n=400)
    assert 290 < sum(each.values[2] == "ADJ" for each in questions) < 345


def test_a_layer_that_a_tagger_lacks_is_no_disagreement(write, tmp_path):
    first = write("a.conllu", conllu(FIRST))
    second = taggers(write, [line.split()[0:3:2] for line in SECOND.splitlines()])[0]
    for inputs in ([first, second], [second, first]):
        questions = metatag.ask(inputs, tmp_path / "answers.tsv")
        assert sorted((each.token, each.layer) for each in questions) == [
            (2, "UPOS"),
            (3, "UPOS"),
            (5, "UPOS"),
        ]
    with pytest.raises(metatag.Error, match="one tagger disagrees with nobody"):
        metatag.ask(first, tmp_path / "answers.tsv")


def test_a_shortlist_is_the_same_however_often_it_is_trimmed(seeds):
    for seed in seeds(200):
        pick = random.Random(seed)
        size = pick.randint(1, 12)
        often, once = Shortlist(size, 2), Shortlist(size, 2)
        for token in range(pick.randint(0, 60)):
            rank, kind = (pick.random(),), pick.randrange(5)
            for shortlist in (often, once):
                if rank < shortlist.limit:
                    shortlist.offer(rank, kind, lambda token=token: Question("", token, "UPOS", ""))
            if pick.random() < 0.3:
                often.trim()
        often.trim()
        once.trim()
        assert often.questions == once.questions, seed


def test_with_rules_the_least_supported_values_come_first(write, tmp_path):
    rows = [
        ("a", "X", "X", "X"),
        ("b", "X", "X", "ADJ"),
        ("c", "X", "ADJ", "ADJ"),
        ("d", "ADJ", "ADJ", "ADJ"),
    ]
    rules = write("my.rules", "IF Word = d THEN UPOS = NOUN\nELSE Tagger = Tagger1\n")
    questions = metatag.ask(taggers(write, rows), tmp_path / "answers.tsv", rules=rules)
    assert [(each.word, each.doubt) for each in questions] == [
        ("d", "merged NOUN: 0 of 3 taggers"),
        ("c", "merged X: 1 of 3 taggers"),
        ("b", "merged X: 2 of 3 taggers"),
    ]


@pytest.mark.parametrize("rules", [None, "ELSE Tagger = Tagger2"])
def test_memory_is_flat(write, tmp_path, rules):
    def peak(tokens):
        inputs = taggers(
            write, [(f"w{n % 500}", "NOUN", "VERB" if n % 9 == 0 else "NOUN") for n in range(tokens)]
        )
        tracemalloc.start()
        metatag.ask(inputs, tmp_path / "answers.tsv", n=20, rules=rules and write("my.rules", rules))
        found = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return found

    peak(100)
    assert peak(120_000) < 1.3 * peak(40_000)


def test_answers_are_never_overwritten(write, run, tmp_path):
    command = ["ask", *pair(write), "-n", 3, "-o", "answers.tsv"]
    path = tmp_path / "answers.tsv"
    run(*command)
    run(*command)
    fill(path, lambda row: "2" * (row["question"] == "1"))
    for content in (path.read_bytes(), path.read_text().encode("utf-16")):
        write("answers.tsv", content)
        assert "answers" in run(*command, status=1).stderr
        assert path.read_bytes() == content
    assert "would replace an input" in run(*command[:-1], "a.conllu", status=1).stderr


def test_a_second_round_keeps_the_first(write, run, tmp_path):
    inputs, path = pair(write), tmp_path / "answers.tsv"
    run("ask", "a.conllu", "b.conllu", "-n", 3, "-o", path)
    fill(path, lambda row: "2" * (row["question"] != "2"))
    before = read_questions(path)
    added = metatag.ask(inputs, path, n=50, answers=path)
    after = read_questions(path)
    assert (after[:3], len(added), len({each.key for each in after})) == (before, 7, 10)
    assert {each.file for each in after} == {"a.conllu"}
    assert [row["question"] for row in rows_of(path)] == [str(n) for n in range(1, 11)]


def test_folders_are_asked_about_by_relative_path(write, tmp_path):
    for folder, text in (("a", FIRST), ("b", SECOND)):
        write(f"{folder}/x.conllu", conllu(text))
        write(f"{folder}/sub/y  z.conllu", conllu(text))
    folders, path = [tmp_path / "a", tmp_path / "b"], tmp_path / "answers.tsv"
    assert Counter(each.file for each in metatag.ask(folders, path)) == {
        "x.conllu": 10,
        "sub/y  z.conllu": 10,
    }
    fill(path, lambda row: "2")
    metatag.merge(folders, write("my.rules", "ELSE Tagger = Tagger1"), tmp_path / "out", answers=path, jobs=1)
    assert [each.read_text() for each in (tmp_path / "out").rglob("*.conllu")] == [conllu(SECOND)] * 2
