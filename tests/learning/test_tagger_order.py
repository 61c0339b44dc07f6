"""Learned rules know their taggers, by name and without."""

import random
import re

import pytest

import metatag
from metatag import Options

TAGS = {"cat": "NOUN\tNN", "runs": "VERB\tVBZ", "big": "ADJ\tJJ", "the": "DET\tDT"}


def tagged(folder, seed, sentences, tags=TAGS):
    """Gold, and a good and a poor tagger, which differ in nothing but how often they err."""
    chance = random.Random(seed)
    words = [chance.choices(list(tags), k=6) for _ in range(sentences)]
    paths = [folder / f"{name}{seed}.conllu" for name in ("gold", "good", "poor")]
    for path, errors in zip(paths, (0, 0.05, 0.3)):
        with path.open("w") as file:
            for sentence in words:
                for n, word in enumerate(sentence, 1):
                    tag = tags[chance.choice(list(tags)) if chance.random() < errors else word]
                    print(n, word, word, tag, *"_____", sep="\t", file=file)
                print(file=file)
    return paths


@pytest.fixture(scope="module")
def learned(tmp_path_factory):
    folder = tmp_path_factory.mktemp("order")
    gold, *pair = tagged(folder, 0, 300)
    metatag.learn(pair, folder / "a.rules", gold=gold, options=Options(names="good,poor"))
    metatag.compile_rules(folder / "a.rules", folder / "a.py")
    return folder / "a.rules"


@pytest.mark.parametrize("suffix", [".rules", ".py"])
def test_swapped_inputs_are_refused_with_the_order_that_fits(learned, tmp_path, suffix):
    _, good, poor = tagged(tmp_path, 1, 300)
    with pytest.raises(metatag.Error, match=re.escape(f"The order that fits is: {good} {poor}")):
        metatag.merge([poor, good], learned.with_suffix(suffix), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_files_that_bear_each_other_s_names_are_refused(write, tmp_path):
    rules = write("a.rules", "TAGGERS spacy, udpipe\nELSE Tagger = udpipe")
    spacy, udpipe = (write(name, "dog\tNN\n") for name in ("spaCy/news.tsv", "news_udpipe.tsv"))
    with pytest.raises(metatag.Error, match=re.escape(f"The order that fits is: {spacy} {udpipe}")):
        metatag.merge([udpipe, spacy], rules, tmp_path / "out")
    assert metatag.merge([spacy, udpipe], rules, tmp_path / "out").tokens == 1
    assert metatag.merge(
        [udpipe, spacy], rules, tmp_path / "out", options=Options(names="spacy,udpipe")
    ).tokens


def test_the_right_order_is_never_refused(learned, tmp_path):
    metatag.compile_rules(learned, module := tmp_path / "a.py")
    for seed, size in enumerate([1, 2, 3, 5, 10, 30, 100] * 10):
        assert metatag.merge(tagged(tmp_path, seed, size)[1:], module, tmp_path / "out").tokens == 6 * size


def test_another_code_set_is_refused(learned, tmp_path):
    tags = {"cat": "NOUN\tNcmsn", "runs": "VERB\tVmpr3s", "big": "ADJ\tAgpmsnn", "the": "DET\tPd-msn"}
    with pytest.raises(metatag.Error, match="another code set"):
        metatag.merge(tagged(tmp_path, 1, 5, tags)[1:], learned, tmp_path / "out")


def test_names_show_in_the_rules_and_the_summaries(learned, tmp_path):
    text = learned.read_text()
    assert text.startswith("TAGGERS good, poor\n") and "Tagger1" not in text and "Tagger2" not in text
    assert not metatag.format_file(learned)
    gold, *pair = tagged(tmp_path, 1, 5)
    assert "poor wins" in str(metatag.merge(pair, learned, tmp_path / "out"))
    assert metatag.evaluate(pair, gold=gold, options=Options(names="x, y")).names == ["x", "y"]


@pytest.mark.parametrize(
    ("names", "message"),
    [
        ("poor,good", "The order that fits is: .*poor1.conllu .*good1.conllu"),
        ("one,two", "the rules are for good, poor, not one, two"),
        ("good", "a different name for each of the 2 taggers"),
        ("good,good", "a different name for each"),
    ],
)
def test_wrong_names(learned, tmp_path, names, message):
    with pytest.raises(metatag.Error, match=message):
        metatag.merge(tagged(tmp_path, 1, 2)[1:], learned, tmp_path / "out", options=Options(names=names))


def test_a_name_that_rules_cannot_hold_is_refused(tmp_path):
    gold, *pair = tagged(tmp_path, 1, 50)
    with pytest.raises(metatag.Error, match='"if" cannot name a tagger'):
        metatag.learn(pair, tmp_path / "a.rules", gold=gold, options=Options(names="if,poor"))


@pytest.mark.parametrize(("folder", "swapped"), [("sl_ssj", "learn"), ("en_ewt", "test")])
def test_real_taggers(data, tmp_path, folder, swapped):
    def files(part, *names):
        return [data / f"ensembles/{folder}/{part}/{name}.conllu.gz" for name in names]

    pair, rules = ("TurkuNLP-18", "Stanford-18"), tmp_path / "a.rules"
    metatag.learn(files("learn", *pair), rules, gold=files("learn", "gold")[0], max_rules=1)
    assert metatag.merge(files("test", *pair), rules, tmp_path / "out").tokens > 6000
    with pytest.raises(metatag.Error, match="another order"):
        metatag.merge(files(swapped, *pair)[::-1], rules, tmp_path / "out")
