from collections import Counter
from itertools import product
from math import comb
from random import Random

import pytest

from metatag.review.reservoir import Reservoir
from metatag.review.statistics import interval, p_value


def test_independent_words_give_wilson_s_interval():
    assert interval({(1, 1): 810, (1, 0): 190}) == pytest.approx((0.7845, 0.8331), abs=2e-4)


def test_errors_that_come_together_widen_the_interval():
    spread, bunched = interval({(10, 9): 100}), interval({(10, 10): 90, (10, 0): 10})
    assert bunched[1] - bunched[0] > 3 * (spread[1] - spread[0])


def test_the_interval_covers_the_truth_95_times_in_100():
    random = Random(1)
    covered = 0
    for _ in range(500):
        sentences = Counter()
        for _ in range(150):
            size, chance = random.randint(2, 20), random.choice([0.62, 0.98])
            sentences[size, sum(random.random() < chance for _ in range(size))] += 1
        low, high = interval(sentences)
        covered += low <= 0.8 <= high
    assert 460 <= covered <= 490


def test_intervals_at_the_edges():
    assert interval({(10, 7): 1}) is None
    low, high = interval({(10, 10): 3})
    assert 0.8 < low < high == 1
    assert interval({(10, 0): 3})[0] == 0


@pytest.mark.parametrize("gains", [[], [0], [1], [1, -1], [1, 1, 1, 1, 1, 1], [3, -1, 2, 0, 1, 1, -2, 4]])
def test_the_p_value_counts_every_change_of_sign(gains):
    totals = [sum(signed) for signed in product(*((gain, -gain) for gain in gains))]
    expected = sum(abs(total) >= abs(sum(gains)) for total in totals) / len(totals)
    assert p_value(Counter(gains)) == pytest.approx(expected)


def test_many_changes_come_close_to_the_sign_test():
    exact = 2 * sum(comb(1000, k) for k in range(466)) / 2**1000
    assert p_value({1: 535, -1: 465}) == pytest.approx(exact, rel=0.01)


def test_a_sample_is_even_and_in_order():
    random, kept = Random(0), Counter()
    for _ in range(2000):
        sample = Reservoir(3)
        for number in range(10):
            sample.offer(random.random(), number.__int__)
        assert (sample.seen, len(sample.examples)) == (10, 3)
        assert sample.examples == sorted(sample.examples)
        kept.update(sample.examples)
    assert all(520 < kept[number] < 680 for number in range(10))


def test_samples_of_stretches_add_up_to_that_of_the_whole(seeds):
    for seed in seeds(100):
        random = Random(seed)
        size = random.randrange(5)
        whole, joined, stretch = (Reservoir(size) for _ in range(3))
        for number in range(random.randrange(40)):
            lot = random.randrange(20) / 20
            whole.offer(lot, number.__int__)
            stretch.offer(lot, number.__int__)
            if random.random() < 0.2:
                joined.update(stretch)
                stretch = Reservoir(size)
        joined.update(stretch)
        assert (joined.seen, joined.examples) == (whole.seen, whole.examples), seed
