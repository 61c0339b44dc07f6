"""Sentences in memory merge as files do."""

import gzip
import random

import pytest

import metatag

KEYS = ("form", "lemma", "upos", "xpos", "feats")
RULES = """\
IF UPOS_1 = NOUN AND XPOS_2 = VB THEN UPOS = Tagger2
IF Number_2 = Plur THEN Tagger = Tagger3
ELSE Lemma = Vote {Tagger2: 2, Tagger3: 1}
ELSE Tagger = Majority
IF Prev_UPOS = ADJ AND UPOS = VERB THEN XPOS = NN
IF Lower = b AND Next_UPOS = NOUN THEN Lemma = "bee"
"""
VALUES = [
    "abc",
    ["x", "y", "_"],
    ["NOUN", "VERB", "ADJ"],
    ["NN", "VB", "JJ"],
    ["Number=Sing", "Number=Plur", "_"],
]


def conllu(sentences):
    rows = ([f"{n}\t" + "\t".join([*t.values(), *"____"]) for n, t in enumerate(s, 1)] for s in sentences)
    return "".join("\n".join(each) + "\n\n" for each in rows)


def tokens(text):
    rows = ([line.split("\t") for line in sentence.split("\n")] for sentence in text.strip().split("\n\n"))
    return [[dict(zip(KEYS, row[1:])) for row in each if row[0].isdigit()] for each in rows]


def test_memory_gives_what_files_give(write, tmp_path, seeds):
    path = write("a.rules", RULES)
    for seed in seeds(20):
        pick = random.Random(seed).choice
        words = [[pick(VALUES[0]) for _ in range(pick([1, 3, 9]))] for _ in range(15)]
        taggers = [
            [[dict(zip(KEYS, [word, *map(pick, VALUES[1:])])) for word in each] for each in words]
            for _ in range(3)
        ]
        for each in taggers:
            each[0][0]["feats"] = "Number=Sing"
        metatag.merge(
            [write(f"{k}.conllu", conllu(t)) for k, t in enumerate(taggers)], path, tmp_path / "out"
        )
        merger = metatag.load(path)
        assert [*map(merger.merge, zip(*taggers))] == tokens((tmp_path / "out").read_text()), seed


def test_real_taggers(data, write, tmp_path):
    files = [data / f"ensembles/en_spacy/test/{name}.conllu.gz" for name in ("udpipe", "hmm", "udpipe")]
    taggers = [tokens(gzip.decompress(file.read_bytes()).decode())[:300] for file in files]
    # The second tagger has no XPOS to test.
    path = write("a.rules", RULES.replace("Tagger3\n", "Tagger2\n").replace("XPOS_2", "XPOS_3"))
    metatag.merge([write(f"{k}.conllu", conllu(t)) for k, t in enumerate(taggers)], path, tmp_path / "out")
    merged = [*map(metatag.load(path).merge, zip(*taggers))]
    assert merged == tokens((tmp_path / "out").read_text("utf-8")) != taggers[0]


def test_each_value_names_its_rule_and_the_input_is_untouched(write):
    one = [
        {"form": "big", "upos": "ADJ", "id": 7},
        {"form": "run", "upos": "NOUN", "xpos": "VB", "lemma": "a"},
    ]
    two = [{"form": "big", "upos": "ADJ"}, {"form": "run", "upos": "VERB", "xpos": "VB", "lemma": "b"}]
    big, run = metatag.load(write("a.rules", RULES)).merge([one, two, one])
    assert (big, big.rules) == (one[0], {})
    assert run == {"form": "run", "upos": "VERB", "xpos": "NN", "lemma": "b"}
    assert run.rules == {"upos": (1, 2, "", ""), "lemma": (3, 2, "", ""), "xpos": (5, None, "", "")}
    assert one[1]["upos"] == "NOUN"


def test_a_rule_is_cited_by_its_name_and_its_file(write):
    write("parts/verbs.rules", "# Verbs.\nRULE verb\nIF Lower = run THEN UPOS = VERB\n")
    rules = metatag.load(write("a.rules", 'INCLUDE "parts/verbs.rules"\n'))
    [token] = rules.merge([[{"form": "run", "upos": "NOUN"}]])
    cited = token.rules["upos"]
    assert (cited.name, cited.included, cited.line) == ("verb", "parts/verbs.rules", 2)


def test_other_tokens_abstain_and_features_may_be_a_dict(write):
    one = [{"form": form, "upos": "X", "feats": {}} for form in ("we", "can't", "go")]
    two = [{"form": form, "upos": "VERB", "feats": {"Mood": "Ind"}} for form in ("we", "ca", "n't", "go")]
    merged = metatag.load(write("a.rules", "ELSE Tagger = Tagger2")).merge([one, two])
    assert [(t["upos"], t["feats"]) for t in merged] == [
        ("VERB", "Mood=Ind"),
        ("X", {}),
        ("VERB", "Mood=Ind"),
    ]


@pytest.mark.parametrize(
    ("taggers", "message"),
    [
        ([], "there is no input"),
        ([[{"form": "a"}]], "need 2 taggers"),
        ([["a"], ["a"]], "input 1: expected a list of tokens"),
        ([[{"form": "a"}], [{"form": "a", "upos": 92}]], "input 2: expected"),
        ([[{"form": "a"}, {"form": "b"}], [{"form": "x"}, {"form": "y"}]], "different texts"),
    ],
)
def test_bad_input(write, taggers, message):
    with pytest.raises(metatag.Error, match=message):
        metatag.load(write("a.rules", "ELSE Tagger = Tagger2")).merge(taggers)
