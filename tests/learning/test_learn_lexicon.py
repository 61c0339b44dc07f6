"""`learn --lexicon`: on words that learning never saw, only the lexicon can tell who is right."""

from random import Random

import pytest

import metatag

TAGS = ["NOUN", "VERB", "ADJ"]


@pytest.fixture
def texts(write):
    """Each word comes once. Each tagger errs at random, and guesses the lemma from the word."""
    random, entries, paths = Random(0), [], {}
    for part in ("learn", "test"):
        files = {name: ["word\tlemma\tupos"] for name in ("gold", "one", "two")}
        for number in range(1200):
            word, lemma = ("".join(random.choices("abcdefgh", k=9)) for _ in range(2))
            upos, lemma = random.choice(TAGS), lemma if random.random() < 0.3 else word
            entries.append(f"{word}\t{lemma}\t{upos}")
            files["gold"].append(entries[-1])
            for name in ("one", "two"):
                files[name].append(
                    f"{word}\t{word}\t{upos if random.random() < 0.7 else random.choice(TAGS)}"
                )
            for lines in files.values() if number % 10 == 9 else ():
                lines.append("")
        paths[part] = [write(f"{part}/{name}.tsv", "\n".join(lines)) for name, lines in files.items()]
    return paths, write("data/forms.tsv", "\n".join(["word\tlemma\tupos", *entries]))


def scores(paths, rules):
    gold, *pair = paths["test"]
    layers = metatag.evaluate(pair, rules, gold=gold).layers
    return [layers[name].merged.score for name in ("UPOS", "Lemma")]


@pytest.mark.parametrize("best", [False, True])
def test_learned_rules_ask_the_lexicon_from_their_own_folder(texts, write, best):
    paths, forms = texts
    gold, *pair = paths["learn"]
    rules = write("out/learned.rules", "")
    metatag.learn(pair, rules, gold=gold, best=best)
    assert max(scores(paths, rules)) < 0.85
    metatag.learn(pair, rules, gold=gold, lexicon=forms, best=best)
    assert 'LEXICON "../data/forms.tsv"' in rules.read_text()
    assert min(scores(paths, rules)) > 0.93
    assert not [each for each in metatag.check_file(rules).diagnostics if each.severity == "error"]


def test_kept_rules_bring_their_lexicon(texts, write):
    paths, _ = texts
    gold, *pair = paths["learn"]
    kept = write("data/mine.rules", "LEXICON forms.tsv\nIF Listed_1 = yes THEN Lemma = @ListedLemma_1\n")
    rules = write("learned.rules", "")
    metatag.learn(pair, rules, gold=gold, keep=kept)
    assert rules.read_text().count("LEXICON") == 1 and min(scores(paths, rules)) > 0.93


def test_what_would_mislead_or_lose_data_is_refused(run, texts):
    paths, forms = texts
    gold, *pair = paths["learn"]
    learn, before = ["learn", *pair, "--gold", gold, "--lexicon"], forms.read_text()
    assert "both the gold and the lexicon" in run(*learn, gold, status=2).stderr
    assert "a tree cannot ask a lexicon" in run(*learn, forms, "--to", "tree", status=2).stderr
    assert "absent.tsv" in run(*learn, "absent.tsv", status=1).stderr
    run(*learn, forms, "-o", forms, status=1)
    assert forms.read_text() == before
