"""The HMM and Brill taggers: the lecture's examples, every format, model files, and the tutorial."""

import gzip
import re
from functools import cache
from itertools import pairwise, product
from math import exp, inf, log
from random import Random
from unicodedata import normalize

import pytest
from damage import damaged
from manual import blocks

from metatag.companions.taggers.brill import Brill
from metatag.companions.taggers.gold import Gold, read_gold, splits, words_of
from metatag.companions.taggers.hmm import EDGE, Hmm
from metatag.companions.taggers.lexicon import Lexicon
from metatag.companions.taggers.model_file import fit, format_model, load_model
from metatag.companions.taggers.tag import tag_file
from metatag.companions.taggers.train import write_folds
from metatag.grammar.diagnostics import RuleError
from metatag.grammar.parser import parse
from metatag.runtime.errors import InputError
from metatag.runtime.formats.reader import Options


def sentences(*lines):
    return [[tuple(token.split("/")) for token in line.split()] for line in lines]


PLAIN = Gold(sentences("a/D b/N"))
UD = Gold([[("a", "UPosTag=DET"), ("b", "UPosTag=NOUN|Case=Nom")]], is_ud=True)
RACES = Gold(sentences(*["to/TO race/VB", "the/DT race/NN", "a/DT race/NN"] * 10))


def test_probabilities_are_relative_frequencies():
    lexicon = Lexicon({("is", "VBZ"): 10073, ("has", "VBZ"): 21627 - 10073})
    hmm = Hmm(lexicon, {("DT", "NN"): 56509, ("DT", "JJ"): 116454 - 56509, ("JJ", "VBZ"): 21627})
    assert hmm.emissions("is") == {"VBZ": pytest.approx(log(10073 / 21627))}
    assert exp(hmm.transition(("DT",), "NN")) == pytest.approx(56509 / 116454, abs=1e-4)
    assert sum(exp(hmm.transition(("DT",), tag)) for tag in ("NN", "JJ", "VBZ")) == pytest.approx(1)


@pytest.mark.parametrize("order", [2, 3])
def test_the_lectures_sentence(order):
    right = sentences("O/art menino/subst prefere/verbo brincar/verbo do/contração que/conj estudar/verbo")
    hmm = Hmm.train(right * 2 + sentences("O/pro que/pro", "que/adv") * 3, order)
    assert hmm.tag(words_of(right)) == [[tag for _, tag in right[0]]]


@pytest.mark.parametrize(("order", "seed"), list(product([2, 3], range(15))))
def test_viterbi_equals_exhaustive_search(order, seed):
    pick = Random(seed).choice
    hmm = Hmm.train([[(pick("abcd"), pick("XYZ")) for _ in range(4)] for _ in range(8)], order)
    hmm.beam, text = inf, [[pick("abcde") for _ in range(size)] for size in (2, 5, 0, 1, 4)]
    transition = cache(hmm.transition)

    def score(words, tags):
        path = (*[EDGE] * (order - 1), *tags, EDGE)
        steps = (transition(path[i : i + order - 1], path[i + order - 1]) for i in range(len(words) + 1))
        return sum(steps) + sum(hmm.emissions(w).get(t, -inf) for w, t in zip(words, tags, strict=True))

    for words, said in zip(text, hmm.tag(text), strict=True):
        best = max(score(words, tags) for tags in product("XYZ", repeat=len(words)))
        assert score(words, said) == pytest.approx(best)


def test_deleted_interpolation():
    # Left out, each "A B" is still foretold by its history, and "B B" only by how common B is.
    ngrams = {("A", "B"): 3, ("B", "B"): 1, ("B", "A"): 1}
    hmm = Hmm(Lexicon({("a", "A"): 1}), ngrams)
    assert exp(hmm.transition(("A",), "B")) == pytest.approx(3 / 7 * 4 / 5 + 4 / 7 * 1)


def test_a_rare_word_may_have_a_tag_that_it_was_not_seen_with():
    hmm = Hmm.train(sentences(*["to/TO walk/V", "to/TO talk/V", "the/DT chalk/N"] * 4, "the/DT stalk/N"))
    assert hmm.tag([["to", "stalk"], ["the", "stalk"]]) == [["TO", "V"], ["DT", "N"]]


def test_unknown_words_go_by_their_endings():
    lexicon = Lexicon.count(sentences("walking/V talking/V slowly/R Paris/P"))
    assert list(map(lexicon.likeliest, ["singing", "badly", "Rome", "Slowly"])) == ["V", "R", "P", "R"]


def test_the_lectures_transformations():
    text = sentences(
        "is/VBZ expected/VBN to/TO race/NN tomorrow/NN",
        "the/DT race/NN for/IN outer/JJ space/NN",
        "Book/VB the/DT flight/VB to/TO",
    )
    idle = "IF Tag = XX THEN Tag = YY\n"
    first = "IF Tag = NN AND Prev_Tag = TO THEN Tag = VB\n"
    second = "IF Tag = VB AND Prev_Tag = DT AND Next_Tag = TO THEN Tag = NN\n"
    steps = [
        Brill(Lexicon.count(text), parse(rules)).tag(words_of(text))
        for rules in (idle, first, first + second)
    ]
    changes = [
        [(i, j, new[i][j]) for i in range(3) for j in range(len(text[i])) if old[i][j] != new[i][j]]
        for old, new in pairwise(steps)
    ]
    assert changes == [[(0, 3, "VB")], [(2, 2, "NN")]]


@pytest.mark.parametrize("kind", ["hmm", "brill"])
def test_a_model_survives_its_file(write, kind):
    text = format_model(fit(RACES, kind))
    model = load_model(write("model", text))
    assert format_model(model).count("#: ") == text.count("#: ")
    assert model.tagger.tag([["to", "race"], ["race"], ["a", "race"]])[::2] == [["TO", "VB"], ["DT", "NN"]]


def test_a_brill_model_may_have_no_rules(write):
    model = load_model(write("model", format_model(fit(PLAIN, "brill"))))
    assert model.tagger.tag([["a", "b"]]) == [["D", "N"]]


def test_a_brill_model_is_a_rule_file(write, run):
    text = format_model(fit(RACES, "brill"))
    run("compile", write("brill.rules", text), "-o", "brill.py")
    edited = load_model(write("edited", text.replace("THEN Tag = VB", "THEN Tag = XX")))
    assert edited.tagger.tag([["to", "race"]]) == [["TO", "XX"]]
    write("broken", text.replace("THEN", "THN"))
    assert "broken:" in run("tagger", "tag", "broken", write("in.txt", "a\n"), status=1).stderr


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("# metatag", "", ":1: this is not"),
        ("model 1", "model 2", ":1: the model has version 2"),
        ('"D", 1]', '"D", 0]', ":2: the line is damaged"),
        ('"b", ', '"b" ', ":3: the line is damaged"),
        ('"b", "N"', '"b", "Q"', ':7: no "tags" line'),
        ("# end of model", "", ":6: the model is cut short"),
    ],
)
def test_a_damaged_model(write, old, new, message):
    with pytest.raises(InputError, match=message):
        load_model(write("model", format_model(fit(PLAIN, "hmm")).replace(old, new)))


@pytest.mark.parametrize("kind", ["hmm", "brill"])
def test_a_model_damaged_at_random_tags_or_names_a_line(seeds, write, tmp_path, kind):
    whole, text = format_model(fit(RACES, kind)), write("in.xml", "<s><w>to</w><w>race</w><w>New</w></s>")
    for seed in seeds(100):
        try:
            assert tag_file(write("m", damaged(whole, Random(seed))), text, tmp_path / "out") == 3, seed
        except (InputError, RuleError) as error:
            assert re.search(r"m:\d+:", str(error)), seed


@pytest.mark.parametrize("kind", ["hmm", "brill"])
@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff\n" + text.replace("\n", " \t\r\n\r\n "),
        lambda text: text.replace("\n", "\r"),
        lambda text: normalize("NFD", text),
        lambda text: gzip.compress(text.encode()),
    ],
)
def test_a_model_as_it_may_be_saved(write, kind, save):
    gold = Gold(sentences(*["že/Č šel/Ž", "a/A šel/É", "b/A šel/É"] * 10))
    model = load_model(write("m", save(format_model(fit(gold, kind)))))
    assert model.tagger.tag([["že", "šel"], ["a", "šel"]]) == [["Č", "Ž"], ["A", "É"]]


UPOS = Gold(sentences("a/UPosTag=DET b/UPosTag=NOUN"), True)


def conllu(*analyses):
    rows = (f"{n}\t{word}\tl\t{cells}\t0\tdep\t_\t_\n" for n, word, cells in zip((1, 2), "ab", analyses))
    return f"# text = a b\n{''.join(rows)}\n"


def tei(first, second):
    return f"<s><w{first}>a</w> <w{second}>b</w><pc>.</pc></s>\n"


@pytest.mark.parametrize(
    ("gold", "name", "before", "after"),
    [
        (PLAIN, "x.txt", "a\r\nb\r\n\r\na", "a\tD\r\nb\tN\r\n\r\na\tD"),
        (PLAIN, "x.txt", "a \nb\t\n", "a\tD \nb\tN\t\n"),
        (Gold([[("a", "D\tE")]]), "x.txt", "a\n", "a\tD E\n"),
        (Gold([[("a", "D E")]]), "x.txt", "word lemma\na x\n", "word lemma tag\na x D\xa0E\n"),
        (PLAIN, "x.vert", "<s>\na\nb\n</s>\n", "<s>\na\tD\nb\tN\n</s>\n"),
        (PLAIN, "x.tsv", "a\t_\nb\t_\n", "a\tD\nb\tN\n"),
        (PLAIN, "x.tsv", "word\tlemma\na\tx\nb\ty\n", "word\tlemma\ttag\na\tx\tD\nb\ty\tN\n"),
        (PLAIN, "x.tg3", "a\tG\tX\tY\nb\tG\tX\tY\n", "a\tG\tD\tY\nb\tG\tN\tY\n"),
        (PLAIN, "x.conllu", conllu("X\t_\tCase=Gen", "X\t_\t_"), conllu("X\tD\tCase=Gen", "X\tN\t_")),
        (UD, "x.conllu", conllu("_\tQ\t_", "_\tQ\t_"), conllu("DET\tQ\t_", "NOUN\tQ\tCase=Nom")),
        (UD, "x.conllu", conllu("_\t_\t_", "_\t_\t_"), conllu("DET\t_\t_", "NOUN\t_\tCase=Nom")),
        (PLAIN, "x.xml", tei("", ""), tei(' msd="D"', ' msd="N"')),
        (PLAIN, "x.xml", tei(' ana="mte:X"', ' ana="mte:X"'), tei(' ana="mte:D"', ' ana="mte:N"')),
        (
            PLAIN,
            "x.xml",
            tei(*[' msd="UPosTag=X"'] * 2),
            tei(' msd="UPosTag=X|XPOS=D"', ' msd="UPosTag=X|XPOS=N"'),
        ),
        (PLAIN, "x.tsv", "word\tupos\na\tX\nb\tX\n", "word\tupos\ttag\na\tX\tD\nb\tX\tN\n"),
        (PLAIN, "x.txt", "a/X b/Y\n", "a/D b/N\n"),
        (UD, "x.txt", "a\nb\n", "a\tUPosTag=DET\nb\tUPosTag=NOUN|Case=Nom\n"),
        (UD, "x.csv", "word,tag\na,Q\nb,Q\n", "word,tag,upos,feats\na,Q,DET,_\nb,Q,NOUN,Case=Nom\n"),
        (
            UD,
            "x.xml",
            tei(*[' msd="Q"'] * 2),
            tei(' msd="Q" upos="DET"', ' msd="Q" upos="NOUN" feats="Case=Nom"'),
        ),
        (UPOS, "x.conllu", conllu(*["X\tQ\tA=B"] * 2), conllu("DET\tQ\tA=B", "NOUN\tQ\tA=B")),
        (UPOS, "x.txt", "a\nb\n", "a\tDET\nb\tNOUN\n"),
        (UPOS, "x.tsv", "a\tADJ\nb\tADJ\n", "a\tDET\nb\tNOUN\n"),
        (Gold(sentences("a/DET b/NOUN")), "x.tsv", "a\tADJ\nb\tADJ\n", "a\tDET\nb\tNOUN\n"),
        (UD, "x.xml", tei("", ""), tei(' msd="UPosTag=DET"', ' msd="UPosTag=NOUN|Case=Nom"')),
    ],
)
def test_only_tags_change(write, tmp_path, gold, name, before, after):
    tag_file(write("model", format_model(fit(gold, "hmm"))), write(name, before), tmp_path / "out")
    assert (tmp_path / "out").read_bytes() == after.encode()


def test_a_tag_that_the_files_encoding_lacks(write, tmp_path):
    model = write("model", format_model(fit(Gold(sentences("a/Č")), "hmm")))
    with pytest.raises(InputError, match='cannot hold "Č"'):
        tag_file(model, write("in", "a\n"), tmp_path / "out", options=Options(encoding="latin-1"))


def test_a_long_file(write, tmp_path):
    model = write("model", format_model(fit(RACES, "brill")))
    tag_file(model, write("in", "to\nrace\n\n" * 30_000), tmp_path / "out")
    assert (tmp_path / "out").read_text() == "to\tTO\nrace\tVB\n\n" * 30_000


def test_folds_are_standard_and_held_out(write, tmp_path):
    assert [i for _, fold in splits(list(range(7)), 3) for i in fold[:1]] == [0, 3, 5]
    corpus = write("gold.tsv", "a\tX\n\na\tY\n")
    write_folds(corpus, tmp_path / "out", folds=2)
    assert (tmp_path / "out").read_text() == "a\tX\tY\tY\n\na\tY\tX\tX\n\n"
    with pytest.raises(InputError, match="its 2 sentences"):
        write_folds(corpus, tmp_path / "out")
    with pytest.raises(InputError, match="would replace an input"):
        write_folds(corpus, corpus, folds=2)


def test_the_tutorial(data, run, write, tmp_path):
    write("gold.conllu", (data / "ud/sl_ssj-ud-dev.conllu").read_bytes())
    text = write("text.conllu", (data / "ud/sl_ssj-ud-test.conllu").read_bytes())
    for command in re.findall(r"^metatag (.*)", blocks("docs/companions.md", "sh")[0], re.M):
        run(*command.split())
    truth = [token for sentence in read_gold(text).sentences for token in sentence]
    right = {}
    for name in ("hmm", "brill", "merged"):
        said = (token for each in read_gold(tmp_path / f"{name}.conllu").sentences for token in each)
        right[name] = sum(map(tuple.__eq__, said, truth)) / len(truth)
    assert right["merged"] > max(right["hmm"], right["brill"]), right
