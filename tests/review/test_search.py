"""`metatag search`: its hits are the interpreter's, and each form of output keeps the text as text."""

import csv
import json
from random import Random

import pytest
from interpreter import Features, Token, holds, merged
from review_cases import GOLD, JUDGED, PAIR, RULES, TABLE

import metatag
from metatag.grammar.parser import parse
from metatag.runtime.tags.layers import layers_of, tag_of
from metatag.runtime.tags.tagset import OpenTagset

VALUES = {"UPOS": ["NOUN", "VERB"], "Case": ["Nom", "Acc", "0"], "Lemma": ["a", "b"]}
# A correction to a whole layer moves no lemma, which the interpreter could not follow.
RULES_TEXT = """TAGSET UD
IF UPOS_1 = NOUN THEN Tagger = Tagger1
ELSE Tagger = Tagger2
IF Prev_UPOS = VERB AND Case = Nom THEN Feats = "Case=Acc"
"""


def conllu(sentences):
    """From sentences of a word, a lemma, UPOS and features."""
    lines = (
        "".join(f"{n}\t{w}\t{lemma}\t{upos}\t_\t{feats}\t_\t_\t_\t_\n" for n, (w, lemma, upos, feats) in rows)
        for rows in (enumerate(each, 1) for each in sentences)
    )
    return "\n".join(lines) + "\n"


def random_condition(random):
    def feature(base):
        return random.choice(["", "", "Prev_", "Next2_"]) + base + random.choice(["", "_1", "_2", "_gold"])

    base = random.choice(list(VALUES))
    operand = random.choice([f"@{feature(base)}", *VALUES[base]])
    return f"{feature(base)} {random.choice(['=', '!='])} {operand}"


def test_the_hits_are_the_interpreter_s(seeds, write, chunked, monkeypatch):
    monkeypatch.setattr("metatag.runtime.engine.decide._CORRECTED", 7)
    rules = write("my.rules", RULES_TEXT)
    for seed in seeds(40):
        random = Random(seed)
        chunked(seed)
        sentences = [n for n in range(random.choice([4, 90])) for _ in range(random.randint(1, 5))]
        said = [
            [
                (random.choice("ab"), random.choice(VALUES["UPOS"]), f"Case={random.choice(['Nom', 'Acc'])}")
                for _ in sentences
            ]
            for _ in range(3)
        ]
        *pair, gold = (
            write(
                f"{k}.conllu",
                conllu(
                    [(f"w{n}", *own[n]) for n in range(len(own)) if sentences[n] == sentence]
                    for sentence in dict.fromkeys(sentences)
                ),
            )
            for k, own in enumerate(said)
        )
        tokens = [
            Token(
                "w", tuple(tag_of([*each[1:], ""]) for each in own), tuple(each[0] for each in own), sentence
            )
            for sentence, *own in zip(sentences, *said)
        ]
        two = [token._replace(tags=token.tags[:2], lemmas=token.lemmas[:2]) for token in tokens]
        chosen = merged(parse(RULES_TEXT), two, OpenTagset())
        where = " AND ".join(random_condition(random) for _ in range(random.randint(1, 2)))
        asked = parse(f"IF {where.replace('_gold', '_3')} THEN UPOS = X")
        expected = [
            (n + 1, layers_of(chosen[0][n]).feats)
            for n in range(len(tokens))
            if all(
                holds(asked, each, Features(tokens, n, OpenTagset(), *chosen)) for each in asked.conditions()
            )
        ]
        try:
            found = metatag.search(pair, where, rules=rules, gold=gold)
        except metatag.Error as error:
            assert "E017" in str(error) and not expected, seed
            continue
        assert [(hit.context.token, hit.merged.feats) for hit in found] == expected, (seed, where)


def test_the_gold_analysis_has_no_vote(write):
    one, gold = (write(f"{pos}.conllu", conllu([[("a", "a", pos, "_")]])) for pos in ("NOUN", "VERB"))
    where = "UPOS_gold = VERB AND Agree_UPOS = yes AND Votes_1 = 2"
    assert metatag.search([one, one], where, gold=gold).count() == 1


def test_a_token_without_gold_is_no_error(write):
    ours = [("a", "a", "NOUN", "_"), ("b", "b", "NOUN", "_"), ("c", "c", "NOUN", "_")]
    gold = write("gold.conllu", conllu([[ours[0], ("c", "c", "VERB", "_")]]))
    found = metatag.search(write("1.conllu", conllu([ours])), "UPOS != @UPOS_gold", gold=gold)
    assert [hit.context.word for hit in found] == ["c"]
    assert "gaps" in found.notes[0]


def test_the_errors_before_and_after_rules_are_those_that_eval_counts():
    score = metatag.evaluate(PAIR, RULES, gold=GOLD).tags
    for whose, right in (("", score.correct), ("_1", score.taggers[1]), ("_2", score.taggers[2])):
        found = metatag.search(PAIR, f"Tag{whose} != @Tag_gold", rules=RULES, gold=GOLD)
        assert found.count() == score.words - right > 0


def test_the_rules_lend_their_sets_and_names(write):
    rules = write(
        "r.rules",
        "TAGGERS one, two\nSET Some = {N, A}\nIF POS_two IN Some THEN Tagger = two\nELSE Tagger = one",
    )
    count = metatag.search(PAIR, "POS_2 IN {N, A}").count()
    assert metatag.search(PAIR, "POS_two IN Some", rules=rules).count() == count > 0


def test_every_form_of_output_has_the_same_hits(run):
    search = ["search", *JUDGED, "--tagset", TABLE, "--where", "Case_2 != @Case_gold"]
    count = int(run(*search, "--count").stdout)
    hits = json.loads(run(*search, "--json").stdout)
    rows = list(csv.DictReader(run(*search, "--tsv").stdout.splitlines(), dialect="excel-tab"))
    lines = run(*search).stdout.splitlines()
    assert len(hits) == count > 3
    assert [(hit["token"], hit["gold"]["xpos"]) for hit in hits] == [
        (int(r["token"]), r["xpos_gold"]) for r in rows
    ]
    assert all(
        line.startswith(f"{hit['token']} ") and f"[{hit['word']}]" in line
        for hit, line in zip(hits, lines, strict=True)
    )
    groups = json.loads(run(*search, "--by", "Case_gold", "--by", "Suffix1", "--json").stdout)
    assert sum(group["count"] for group in groups) == count
    assert list(groups[0]["values"]) == ["Case_gold", "Suffix1"]
    assert run(*search, "--limit", 2).stdout.splitlines() == lines[:2]


def test_no_hit_is_an_empty_result(run):
    search = ["search", PAIR[0], "--where", "Word = absent"]
    printed = [run(*search, *form).stdout for form in ([], ["--count"], ["--json"], ["--tsv"])]
    assert printed == ["", "0\n", "[]\n", "file\ttoken\tbefore\tword\tafter\n"]


def test_the_text_stays_text(run, write):
    words = ["=cmd()", '"a', "@b", "\x1b[2J"]
    corpus = write("1.conllu", conllu([[(word, word, "X", "_") for word in words]]))
    search = ["search", corpus, "--where", "UPOS = X"]
    rows = list(csv.DictReader(run(*search, "--tsv").stdout.splitlines(), dialect="excel-tab"))
    assert [row["word"] for row in rows] == ["'=cmd()", "'\"a", "'@b", "\\x1b[2J"]
    assert rows[1]["before"] == "'=cmd()"
    assert "\t'=cmd()" in run(*search, "--tsv", "--by", "Lemma").stdout
    assert "\x1b" not in run(*search).stdout + run(*search, "--by", "Word").stdout
    assert [hit["word"] for hit in json.loads(run(*search, "--json").stdout)] == words


def test_a_folder_s_hits_name_their_files(run, write):
    for name in ("a", "b/c"):
        write(f"texts/{name}.conllu", conllu([[("x", "x", "X", "_"), (name, "y", "NOUN", "_")]]))
    lines = run("search", "texts", "--where", "UPOS = NOUN").stdout.splitlines()
    assert [line.split()[0] for line in lines] == ["texts/a.conllu:2", "texts/b/c.conllu:2"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--where", "Case = genetive"], 'did you mean "genitive"?'),
        (["--where", "Case ="], "error E006"),
        (["--where", "POS = N", "--by", "Lema"], 'did you mean "Lemma"?'),
        (["--where", "UPOS = NOUN"], "no input has UPOS"),
        (["--where", "Deprel = obj"], "reads deprel"),
        (["--where", "POS_3 = N", "--gold", GOLD], "reads POS_3, and the inputs hold 2"),
        (["--where", "POS_gold = N"], "name its file with --gold"),
        (["--where", "Votes_gold = 1", "--gold", GOLD], "has no vote"),
        (["--where", "POS = N", "-o", PAIR[0]], "input"),
    ],
)
def test_what_cannot_be_asked_is_refused(run, arguments, message):
    assert message in run("search", *PAIR, "--tagset", TABLE, *arguments, status=1).stderr


def test_attributes_need_a_table_or_ud_tags_however_short_the_text():
    with pytest.raises(metatag.Error, match="name a table with --tagset"):
        metatag.search(PAIR[0], "Case = Gen").count()


def test_given_names_can_be_searched(run):
    named = run("search", *PAIR, "--names", "old,new", "--where", "POS_old != @POS_new", "--count").stdout
    assert int(named) == metatag.search(PAIR, "Agree_POS = no").count() > 0


def test_hits_are_grouped_by_a_search_or_by_what_it_reads():
    groups = dict(metatag.search(PAIR[0], "POS = N", by=["Prev(POS = S)", "Prev(POS = S)_POS"]).groups())
    assert groups.keys() == {("yes", "S"), ("no", "0")}
    assert groups["yes", "S"] == metatag.search(PAIR[0], "POS = N AND Prev(POS = S)").count()
    for wrong in ("", "Word = a", "(Word = a OR Word = b)", "Word, Lemma"):
        with pytest.raises(metatag.Error, match="--by takes one feature"):
            metatag.search(PAIR[0], "POS = N", by=[wrong])


@pytest.mark.parametrize("form", [[], ["--tsv"], ["--json"]])
def test_a_file_s_name_may_hold_a_per_cent_sign(run, write, form):
    write("texts/100%s %d.tsv", "cat\tNN\n")
    assert "texts/100%s %d.tsv" in run("search", "texts", "--where", "XPOS = NN", *form).stdout
