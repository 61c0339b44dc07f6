import csv
import json

import pytest
from official import official_scores

import metatag

OFFICIAL = {"UPOS": "UPOS", "Feats": "UFeats", "XPOS": "XPOS", "Lemma": "Lemmas"}
CASES = [
    *(
        f"{folder} {kind}"
        for folder in ("sl_ssj", "en_ewt", "fi_tdt", "la_proiel")
        for kind in ("five", "two", "uneven")
    ),
    *("sl_spacy", "en_spacy", "de_spacy"),
]
MAJORITY = "ELSE Tagger = Majority\n"


def conllu(*words):
    """A sentence from words such as "Owls owl NOUN NNS Number=Plur", and the ranges of multiword tokens."""
    lines, number = [], 0
    for word in words:
        if word[0].isdigit():
            lines.append("\t".join([*word.split(), *"_" * 8]))
        else:
            number += 1
            lines.append("\t".join([str(number), *word.split(), "0", "dep", "_", "_"]))
    return "\n".join(lines) + "\n\n"


OPENING = ["We we PRON PRP Case=Nom", "all all DET DT _", "went go VERB VBD Tense=Past"]
CLOSING = ["old old ADJ JJ Degree=Pos", "grey grey ADJ JJ Degree=Pos", "mill mill NOUN NN Number=Sing"]
CONTRACTION = ["4-5 del", "de de ADP IN _", "el el DET DT Definite=Def"]


@pytest.fixture
def files(write):
    """The first tagger misses a contraction, the second has it, and the third has only UPOS and lemmas."""
    first = [
        *OPENING,
        "del del ADP IN _",
        *CLOSING[:2],
        "mill mil VERB NN Number=Sing|Style=Arch",
        ". . SYM . _",
    ]
    second = [*OPENING, *CONTRACTION, *CLOSING[:2], "mill mill NOUN NNS Number=Plur", ". dot PUNCT . _"]
    gold = [*OPENING, *CONTRACTION, *CLOSING, ". _ PUNCT _ _"]
    third = [" ".join([*word.split()[:3], "_", "_"]) for word in [*first[:-2], CLOSING[2], gold[-1]]]
    texts = {"a": first, "b": second, "c": third, "gold": gold}
    return [write(f"{name}.conllu", conllu(*words)) for name, words in texts.items()]


def require_official(shares, gold, system):
    official = official_scores(gold, system)
    for layer, share in shares.items():
        assert 100 * share.score == pytest.approx(100 * official[OFFICIAL[layer]].f1, abs=0.005), (
            system,
            layer,
        )


def require_all_official(inputs, gold, rules, merged, taggers):
    metatag.merge(inputs, rules, merged)
    layers = metatag.evaluate(inputs, rules, gold=gold).layers
    assert list(layers) == list(OFFICIAL)
    require_official({layer: score.merged for layer, score in layers.items()}, gold, merged)
    assert all(score.vote == score.merged for score in layers.values())
    for k in taggers:
        own = {layer: score.taggers[k] for layer, score in layers.items() if k in score.taggers}
        require_official(own, gold, inputs[k - 1])
    return layers


def test_every_score_is_the_official_one(files, write, tmp_path):
    *inputs, gold = files
    layers = require_all_official(
        inputs, gold, write("m.rules", MAJORITY), tmp_path / "out.conllu", [1, 2, 3]
    )
    assert layers["UPOS"].merged == (7, 8, 9)
    assert (layers["UPOS"].taggers[2], layers["UPOS"].on_first_tokens[2]) == ((9, 9, 9), (7, 8, 9))
    assert [list(score.taggers) for score in layers.values()] == [[1, 2, 3], [1, 2], [1, 2], [1, 2, 3]]


@pytest.mark.parametrize("case", CASES)
def test_each_ensemble_scores_as_under_the_official_scorer(data, write, tmp_path, case):
    with open(data / "ensembles/cases.tsv", encoding="utf-8") as file:
        row = next(row for row in csv.DictReader(file, delimiter="\t") if row["case"] == case)
    folder = data / "ensembles" / row["folder"] / "test"
    inputs = [folder / f"{name}.conllu.gz" for name in row["taggers"].split()]
    rules, gold = write("m.rules", MAJORITY), folder / "gold.conllu.gz"
    layers = require_all_official(inputs, gold, rules, tmp_path / "out.conllu", [2] * ("five" not in case))
    for layer, score in layers.items():
        best = max(share.score for share in score.on_first_tokens.values())
        assert 100 * best == pytest.approx(float(row[f"{OFFICIAL[layer]} best"]), abs=0.05), layer


def test_eval_prints_a_row_for_each_layer_under_the_taggers_names(files, write, run):
    write("m.rules", "TAGGERS ann, bob, cy\nELSE Tagger = bob\n")
    command = ["eval", *files[:3], "--gold", files[3], "--rules", "m.rules"]
    rows = [line.replace(" %", "").split() for line in run(*command).stdout.splitlines()]
    assert rows[0] == ["Layer", "Tokens", "Merged", "ann", "bob", "cy", "Vote"]
    assert rows[3] == ["XPOS", "9", "58.82", "70.59", "77.78", "-", "70.59"]
    data = json.loads(run(*command, "--json").stdout)
    assert data["names"] == ["ann", "bob", "cy"]
    assert data["layers"]["XPOS"]["taggers"][1:] == [
        {"correct": 7, "predicted": 9, "gold": 9, "score": 7 / 9},
        None,
    ]


def test_whole_tags_are_compared_in_the_layers_that_all_inputs_have(files):
    assert metatag.evaluate(files[:3], gold=files[3]).tags.taggers == {1: 5, 2: 6, 3: 6}


def test_the_empty_list_of_features_is_scored(write):
    text = conllu(*OPENING[:2], "left leave VERB VBN FEATS", ". . PUNCT . _")
    ours, gold = (
        write("a.conllu", text.replace("FEATS", "Tense=Past")),
        write("g.conllu", text.replace("FEATS", "_")),
    )
    assert metatag.evaluate(ours, gold=gold, options=metatag.Options(tag_attr="feats")).layers[
        "Feats"
    ].merged == (3, 4, 4)


def test_other_gold_is_scored_on_its_words(write):
    corpus = write("c.tg3", "a\tN\tN\tV\tV\nb\tV\tN\tV\tV\nc\tV\tV\tN\tA\n.\t.\t.\t.\t.\n")
    (score,) = metatag.evaluate(corpus).layers.values()
    assert [share.correct for share in (score.merged, score.vote, *score.taggers.values())] == [2, 2, 2, 1, 1]
    assert score.merged.gold == 3


def test_a_note_names_the_input_whose_tokens_fit_the_gold_better(files, run):
    first, second, _, gold = files
    note = f"the tokens of {second} fit the gold better than those of {first} (100.00 % against 82.35 %)"
    assert any(note in line for line in metatag.evaluate([first, second], gold=gold).notes)
    assert not any("fit the gold" in line for line in metatag.evaluate([second, first], gold=gold).notes)
    for path in first, second, gold:
        path.write_text(path.read_text() * 30)
    assert note in run("learn", first, second, "--gold", gold, "-o", "out.rules").stderr


def test_without_gold_each_pair_is_compared(files, run):
    layers = metatag.evaluate(files[:3]).layers
    assert {pair: found[:2] for pair, found in layers["UPOS"].items()} == {
        (1, 2): (5, 7),
        (1, 3): (6, 8),
        (2, 3): (7, 7),
    }
    assert layers["Feats"] == {
        (1, 2): (6, 7, [(("Number=Sing", "Number=Plur"), 1, "mill"), (("Style=Arch", ""), 1, "mill")])
    }
    lines = [" ".join(line.split()) for line in run("eval", *files[:3]).stdout.splitlines()]
    assert "Tagger1 and Tagger3 75.00 % - - 85.71 %" in lines
    assert "1 Tagger1: NN Tagger2: NNS as in mill" in lines
    data = json.loads(run("eval", *files[:2], "--json").stdout)
    assert data["agreement"]["XPOS"][0]["differences"] == [
        {"values": ["NN", "NNS"], "times": 1, "word": "mill"}
    ]


def test_without_gold_the_merge_is_compared_too(files, write):
    layers = metatag.evaluate(files[:2], write("m.rules", "ELSE Tagger = Tagger2")).layers
    assert (layers["XPOS"][1, 0].share, layers["XPOS"][2, 0].share) == (7 / 8, 1)
