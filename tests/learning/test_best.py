"""The learner of weighted rules."""

from itertools import product
from random import Random

import numpy as np
import pytest
from scipy.sparse import csr_array

from metatag.compiler.checks.check import check_source
from metatag.grammar.nodes import RuleFile
from metatag.grammar.parser import read
from metatag.grammar.printer import format_rules
from metatag.learning.learn import learn_rules
from metatag.learning.settings import Settings
from metatag.learning.training_set import read_training_set
from metatag.learning.weighted.crf import Minibatch, fit
from metatag.learning.weighted.folding import fold_rules
from metatag.learning.weighted.landmarks import find_landmarks
from metatag.review.inputs import Inputs
from metatag.runtime.engine.lattice import Lattice
from metatag.runtime.tags.tagset import read_table

CASES = ("Acc", "Dat", "Gen")


def tag(part_of_speech, case=None):
    return f"UPosTag={part_of_speech}" + (f"|Case={case}" if case else "")


def governed(seed, sentences, taggers):
    """A preposition governs a noun from afar, and the taggers guess its case."""
    random, lines = Random(seed), []
    for _ in range(sentences):
        case = random.choice(CASES)
        tokens = [(f"to{case}", tag("ADP", case)), *[("very", tag("ADV"))] * random.randint(0, 5)]
        lines += ("\t".join([word, *[own] * (taggers + 1)]) for word, own in tokens)
        guesses = (tag("NOUN", random.choice(CASES)) for _ in range(taggers))
        lines += ["\t".join([f"noun{random.randrange(20)}", tag("NOUN", case), *guesses]), ""]
    return "\n".join(lines)


def learned(sample, seed=0):
    return learn_rules(sample, Settings("best", seed=seed))


def accuracy(tags, sample):
    return sum(tags[row] == sample.gold[row] for row in sample.words) / len(sample.words)


def as_text(statements, sample):
    return format_rules(RuleFile((*statements, *sample.tagset_statements())))


@pytest.mark.parametrize("taggers", [2, 3, 6])
def test_it_learns_tags_that_no_tagger_gave_from_a_distant_word(write, taggers):
    training = read_training_set(Inputs([write("a.tg3", governed(1, 600, taggers))]))
    test = read_training_set(Inputs([write("b.tg3", governed(2, 100, taggers))]))
    assert any(
        all(test.table.column("tag", k + 1)[r] != test.gold[r] for k in range(taggers)) for r in test.words
    )
    assert accuracy(test.decide(learned(training)).chosen.tags, test) == 1


def test_the_same_seed_gives_the_same_bytes_in_another_process(run, write):
    corpus = write("a.tg3", governed(1, 60, 2))
    first, second = (run("learn", corpus, "--best", env={"PYTHONHASHSEED": n}).stdout for n in "12")
    assert "Score +=" in first and first == second


def test_tags_without_attributes_will_do(write):
    sample = read_training_set(
        Inputs([write("a.tg3", "the\tDT\tDT\tDT\ncan\tNN\tMD\tNN\ncan\tMD\tMD\tNN\n\n" * 60)])
    )
    assert accuracy(sample.decide(learned(sample)).chosen.tags, sample) == 1


def test_on_real_text_the_printed_rules_are_sound_and_beat_both_taggers(jos, write):
    whole = read_training_set(Inputs([jos.repaired]), read_table(jos.table))
    training, test = whole.select(whole.sentences[:700]), whole.select(whole.sentences[700:1000])
    statements = learned(training)
    text = as_text(statements, training)
    assert check_source(text).diagnostics == []
    assert read(write("a.rules", text)).rules == RuleFile(tuple(statements)).rules
    alone = max(accuracy(tags, test) for tags in test.table.answers("tag"))
    assert accuracy(test.decide(statements).chosen.tags, test) > alone + 0.03


def test_of_two_rules_that_say_the_same_the_unaided_one_gets_more_weight():
    rows = np.arange(3, 203)
    lattice = Lattice(rows.repeat(2), np.tile([1, 2], len(rows)), rows)
    holds = np.zeros((len(lattice.rows) + len(lattice.left), 2), np.float32)
    holds[np.flatnonzero(lattice.tags == 1)] = 1
    lesson = Minibatch(lattice, (lattice.tags == 2).astype(float), csr_array(holds))
    aided, unaided = fit([lesson] * 20, np.random.default_rng(0), unaided=np.array([False, True]))
    assert unaided > aided > 0


def test_landmarks_come_from_the_gold_tags(jos):
    sample = read_training_set(Inputs([jos.repaired]), read_table(jos.table))
    common, *verbs = find_landmarks(sample)
    assert common[:4] == [*"NVAS"] and verbs == ["V", "V+Type:main", "V+Form:participle"]


def test_shares_are_the_probabilities_of_all_paths():
    random = np.random.default_rng(0)
    counts = [2, 3, 1, 1, 2, 2, 3]
    rows = np.repeat(np.arange(3, 10), counts)
    lattice = Lattice(rows, np.arange(1, len(rows) + 1), np.array([3, 8]))
    nodes, links = random.normal(size=len(lattice.rows)), random.normal(size=len(lattice.left))
    first, middle, last = np.flatnonzero(lattice.rows < 0)
    places = [np.flatnonzero(lattice.rows == row) for row in range(3, 10)]
    expected, total = np.zeros(len(nodes) + len(links)), 0
    for path in product([first], *places[:5], [middle], *places[5:], [last]):
        on_path = np.isin(np.arange(len(nodes)), path)
        used = np.append(on_path, on_path[lattice.left] & on_path[lattice.right])
        weight = np.exp(used @ np.append(nodes, links))
        expected, total = expected + weight * used, total + weight
    assert lattice.shares(nodes, links) == pytest.approx(expected / total)


def test_folding_joins_rules_of_one_weight(write):
    rows = [("b", "N", 1), ("a", "N", 1), ("c", "N", 2), ("a", "V", 1)]
    text = "".join(f"IF Lower = {word} AND POS = {pos} THEN Score += {n}\n" for word, pos, n in rows)
    folded = """IF Lower IN {a, b} AND POS = N THEN Score += 1
        IF Lower = c AND POS = N THEN Score += 2
        IF Lower = a AND POS = V THEN Score += 1"""
    assert fold_rules(read(write("a.rules", text)).rules) == list(read(write("b.rules", folded)).rules)
