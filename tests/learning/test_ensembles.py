"""Learning from taggers that have several layers: votes, witnesses, answers and confidence."""

import csv
import random
import re

import numpy as np
import pytest

import metatag
from metatag.compiler.checks.check import check_source
from metatag.grammar.formatter import format_source
from metatag.grammar.parser import read
from metatag.learning.gold_errors import gold_probabilities
from metatag.learning.training_set import read_training_set
from metatag.learning.vote import Ballots, fit_votes
from metatag.review.inputs import Inputs

CASES = ("Acc", "Dat", "Gen")
XPOS = {"ADP": "IN", "NOUN": "NN", "ADJ": "JJ", "VERB": "VB"}
COLUMNS = {"Lemma": 2, "UPOS": 3, "XPOS": 4, "Feats": 5}


def gold(sentences, seed=0):
    """Rows of word, lemma, UPOS, XPOS and features. A noun has the case that its preposition names."""
    chance, text = random.Random(seed), []
    for _ in range(sentences):
        case = chance.choice(CASES)
        words = [(f"to{case}", "ADP", "_"), (f"a{chance.randrange(30)}", "ADJ", "Definite=Def")]
        words += [
            (f"n{chance.randrange(30)}", "NOUN", f"Case={case}"),
            (f"v{chance.randrange(30)}", "VERB", "_"),
        ]
        del words[1 : 1 + (chance.random() < 0.7)]
        text.append([[word, word, upos, XPOS[upos], feats] for word, upos, feats in words])
    return text


def tagger(text, seed, upos=0.0, case=0.0, lemma=0.0, xpos=str):
    """The text with errors at random, in those shares of its values."""
    chance = random.Random(seed)

    def tagged(word, base, pos, code, feats):
        if chance.random() < upos:
            pos = chance.choice([other for other in XPOS if other != pos])
        if feats.startswith("Case") and chance.random() < case:
            feats = f"Case={chance.choice([other for other in CASES if other not in feats])}"
        return [word, base + f"x{seed}" * (chance.random() < lemma), pos, xpos(code), feats]

    return [[tagged(*row) for row in sentence] for sentence in text]


@pytest.fixture
def save(write):
    def conllu(name, text):
        lines = (("\t".join([str(n), *row, *"____"]) + "\n" for n, row in enumerate(s, 1)) for s in text)
        return write(f"{name}.conllu", "".join("".join(each) + "\n" for each in lines))

    return lambda *texts, name="t": [conllu(f"{name}{k}", text) for k, text in enumerate(texts)]


def column(path, layer):
    return [line.split("\t")[COLUMNS[layer]] for line in path.read_text().splitlines() if line]


def errors(path, right, layer):
    return sum(one != other for one, other in zip(column(path, layer), column(right, layer), strict=True))


def learned_and_merged(save, tmp_path, taggers, sentences=300, **options):
    """The rules, then the merged file of a new text, its gold and its inputs."""
    (right, *inputs), rules = save(text := gold(sentences), *taggers(text, 0)), tmp_path / "a.rules"
    metatag.learn(inputs, rules, gold=right, **options)
    right, *inputs = save(text := gold(300, 1), *taggers(text, 10), name="new")
    metatag.merge(inputs, rules, tmp_path / "out.conllu")
    return rules, tmp_path / "out.conllu", right, inputs


def test_weights_leave_a_strong_tagger_alone_and_let_equals_outvote_each_other():
    chance = np.random.default_rng(0)

    def weights(*errors):
        said = np.where(chance.random((3000, 3)) < errors, chance.integers(2, 4, (3000, 3)), 1)
        return fit_votes([Ballots(said, np.ones(3000, int))]).weights[0]

    weak, strong, other = weights(0.3, 0.01, 0.3)
    assert strong > weak + other
    assert 2 * max(equal := weights(0.1, 0.1, 0.1)) < sum(equal)


def test_each_layer_gets_its_own_default_and_noise_gets_no_rule(save, tmp_path):
    def taggers(text, seed):
        rates = [(0.1, 0.4), (0.1, 0.01), (0.1, 0.4)]
        return [tagger(text, seed + k, upos=upos, lemma=lemma) for k, (upos, lemma) in enumerate(rates)]

    rules, merged, right, inputs = learned_and_merged(save, tmp_path, taggers, 12)
    assert not [rule for rule in read(rules).rules if rule.conditions]
    assert "ELSE UPOS = Vote {" in rules.read_text()
    assert errors(merged, right, "UPOS") < min(errors(each, right, "UPOS") for each in inputs) / 2
    assert errors(merged, right, "Lemma") <= errors(inputs[1], right, "Lemma") + 2


@pytest.mark.parametrize("best", [False, True])
def test_rules_gain_in_each_layer_and_the_file_is_sound(save, tmp_path, best):
    def taggers(text, seed):
        return [tagger(text, seed + k, upos=0.1, case=0.3) for k in (0, 1)]

    rules, merged, right, inputs = learned_and_merged(save, tmp_path, taggers, best=best)
    for layer in ("UPOS", "Feats"):
        assert errors(merged, right, layer) < min(errors(each, right, layer) for each in inputs) / 2
    source = rules.read_text()
    assert ("Score +=" in source) == best and (best or "## Case" in source)
    assert check_source(source).diagnostics == [] and format_source(source) == source


def test_no_part_of_speech_gets_a_feature_that_nobody_gave_it(run, save, tmp_path):
    def taggers(text, _):
        """One knows the part of speech and the other the features, of which it gives nouns an adjective's."""
        one = [[[*row[:4], "_"] if row[2] == "NOUN" else row for row in each] for each in text]
        odd = ["ADJ", "JJ", "Case=Acc|Definite=Def"]
        other = [[[*row[:2], *odd] if row[0] == "n7" else row for row in each] for each in text]
        return one, other

    rules, merged, _, inputs = learned_and_merged(save, tmp_path, taggers, max_rules=4)
    assert "ELSE UPOS = Tagger1" in rules.read_text() and "ELSE Feats = Tagger2" in rules.read_text()
    pairs = set(zip(column(merged, "UPOS"), column(merged, "Feats")))
    assert {feats for upos, feats in pairs if upos == "NOUN"} == {f"Case={case}" for case in CASES}
    position = column(inputs[0], "Lemma").index("n7") + 1
    said = run("explain", *inputs, "--rules", rules, "--position", position).stdout
    assert "The rules give Case=Acc|Definite=Def, of which only what ALLOW lists" in said


def test_a_tagger_in_another_code_set_is_tested_and_never_written(save, tmp_path):
    def taggers(text, seed):
        """Nothing but the witness tells the tags apart."""
        chance = random.Random(seed)
        for sentence in text:
            sentence[:] = [["w", "w", "X", chance.choice([*XPOS.values()]), "_"] for _ in sentence]
        unsure = tagger(text, seed, xpos=lambda code: chance.choice(["JJ", "NN"]) if code == "NN" else code)
        return unsure, tagger(text, seed, xpos=lambda code: f"x{code[::-1].lower()}0")

    rules, merged, right, _ = learned_and_merged(save, tmp_path, taggers)
    assert "XPOS_2 = xnn0" in rules.read_text() and errors(merged, right, "XPOS") == 0


def test_gold_in_another_code_set_than_the_first_input_is_not_learned(run, save):
    text = gold(100)
    other = tagger(text, 1, upos=0.1, xpos=lambda code: f"x{code[::-1].lower()}0")
    right, *inputs = save(text, other, tagger(text, 2, upos=0.1))
    result = run("learn", *inputs, "--gold", right)
    assert "another code set for XPOS" in result.stderr and "THEN XPOS" not in result.stdout


def test_a_little_gold_is_helped_by_the_text_on_which_the_taggers_agree(save, tmp_path):
    text, rules, merged = gold(600), tmp_path / "a.rules", tmp_path / "out.conllu"
    begun = text[:30] + [[[word, *"____"] for word, *_ in each] for each in text[30:]]
    right, little, *inputs = save(text, begun, *(tagger(text, k, case=0.3) for k in (1, 2)))
    assert metatag.learn(inputs, rules, gold=little, best=True).on_answers
    metatag.merge(inputs, rules, merged)
    assert errors(merged, right, "Feats") < 0.6 * min(errors(each, right, "Feats") for each in inputs)


def test_the_estimate_says_where_merging_gains_nothing(run, save):
    text = gold(60)
    right, *inputs = save(text, tagger(text, 1, case=0.5), tagger(text, 2, case=0.5, upos=0.2))
    said = run("learn", *inputs, "--gold", right).stderr
    assert "In UPOS, merging gains nothing over Tagger1 alone." in said and "In Feats" not in said
    assert re.search(r"Layer +Merged +Best tagger +Plain vote", said)


def test_without_gold_or_answers_it_points_to_ask(run, save):
    assert "metatag ask" in run("learn", *save(gold(9), tagger(gold(9), 1, 0.2)), status=1).stderr


@pytest.mark.parametrize("best", [False, True])
def test_answers_and_the_agreeing_text_stand_in_for_gold(save, tmp_path, best):
    text = gold(600)
    right, *inputs = save(text, tagger(text, 1, case=0.25, lemma=0.3), tagger(text, 2, case=0.25, lemma=0.02))
    answers, rules, merged = (tmp_path / name for name in ("answers.tsv", "a.rules", "out.conllu"))
    metatag.ask(inputs, answers, n=80)
    with answers.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    with answers.open("w", newline="") as file:
        sheet = csv.DictWriter(file, list(rows[0]), delimiter="\t")
        sheet.writeheader()
        sheet.writerows(row | {"answer": column(right, row["layer"])[int(row["token"]) - 1]} for row in rows)
    learned = metatag.learn(inputs, rules, answers=answers, best=best)
    metatag.merge(inputs, rules, merged)
    assert errors(merged, right, "Feats") < 0.6 * min(errors(each, right, "Feats") for each in inputs)
    assert errors(merged, right, "Lemma") <= errors(inputs[1], right, "Lemma")
    assert learned.estimate is None and sum(each.answers for each in learned.on_answers.values()) == 80
    assert check_source(rules.read_text()).diagnostics == []
    sample = read_training_set(Inputs(inputs, right))
    engine = sample.engine(read(rules).statements[:-1])
    sure = engine.confidence(engine.decide(sample.table))["Feats"][sample.rows]
    is_right = np.equal(column(merged, "Feats"), column(right, "Feats"))
    agree = np.equal(*(column(each, "Feats") for each in inputs))
    assert sure[agree].mean() == pytest.approx(is_right[agree].mean(), abs=0.04)
    assert sure[~agree].mean() == pytest.approx(is_right[~agree].mean(), abs=0.12)
    assert sure[agree].mean() > sure[~agree].mean()


def test_confidence_is_calibrated_also_where_the_taggers_agree(save, tmp_path):
    def taggers(text, seed):
        """Both miss a tenth of the verbs' lemmas, which nothing foretells, and one a fifth of all."""
        said, chance = (tagger(text, seed), tagger(text, seed + 1, lemma=0.2)), random.Random(seed)
        for *_, verb in text:
            verb[1] += "e" * (chance.random() < 0.1)
        return said

    rules, merged, right, inputs = learned_and_merged(save, tmp_path, taggers, 600)
    sample = read_training_set(Inputs(inputs, right))
    engine = sample.engine(read(rules).statements[:-1])
    sure = engine.confidence(engine.decide(sample.table))["Lemma"][sample.rows]
    is_right = np.equal(column(merged, "Lemma"), column(right, "Lemma"))
    is_verb = np.equal(column(right, "UPOS"), "VERB")
    assert sure[is_verb].mean() == pytest.approx(is_right[is_verb].mean(), abs=0.04)
    assert sure[~is_verb].mean() > 0.99 > 0.95 > np.median(sure[is_verb])


def test_gold_values_that_were_spoilt_are_the_least_probable(save):
    text = gold(200)
    spoilt, *inputs = save(tagger(text, 0, case=0.06), *(tagger(text, k, case=0.3) for k in (1, 2)))
    sample, (right,) = read_training_set(Inputs(inputs, spoilt)), save(text, name="right")
    probability, likeliest = (each[sample.rows.start :] for each in gold_probabilities(sample)["Feats"])
    wrong = np.flatnonzero(np.not_equal(column(spoilt, "Feats"), column(right, "Feats")))
    assert len(wrong) > 4 and set(probability.argsort()[: len(wrong) + 3]) >= set(wrong[1:])
    assert [likeliest[row] for row in wrong[1:]] == [column(right, "Feats")[row] for row in wrong[1:]]
