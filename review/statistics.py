"""Uncertainty, with the sentence as the unit: the errors of neighbouring words are not independent."""

from collections import Counter
from collections.abc import Mapping
from math import erfc, sqrt

#: The normal quantile for a two-sided 95 % interval.
_Z = 1.959964
#: Up to this many changed words, the test counts every outcome.
_EXACT = 500


def interval(sentences: Mapping[tuple[int, int], int]) -> tuple[float, float] | None:
    """A 95 % interval for accuracy, from how many sentences had each (words, right words).

    It is Wilson's interval, on as many independent words as would vary as much as these sentences do.
    One sentence shows no variation, and so gives no interval.
    """
    count = sum(sentences.values())
    if count < 2:
        return None
    words = sum(size * times for (size, _), times in sentences.items())
    share = sum(right * times for (_, right), times in sentences.items()) / words
    squares = sum((right - share * size) ** 2 * times for (size, right), times in sentences.items())
    variance = count / (count - 1) * squares / words**2
    independent = min(words, share * (1 - share) / variance) if variance else words
    weight = _Z**2 / independent
    centre = (share + weight / 2) / (1 + weight)
    half = sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
    return max(0.0, min(share, centre - half)), min(1.0, max(share, centre + half))


def p_value(gains: Mapping[int, int]) -> float:
    """How often chance gives so large a net change, from how many sentences gained or lost so many words.

    This is the two-sided paired permutation test: by chance, each sentence's gain is as likely to be a loss.
    """
    net = abs(sum(gain * times for gain, times in gains.items()))
    if sum(abs(gain) * times for gain, times in gains.items()) > _EXACT:
        spread = sqrt(2 * sum(gain**2 * times for gain, times in gains.items()))
        return erfc(max(net - 1, 0) / spread)
    ways = Counter({0: 1})
    for gain in filter(None, Counter(gains).elements()):
        before, ways = ways, Counter()
        for total, times in before.items():
            ways[total - gain] += times
            ways[total + gain] += times
    return sum(times for total, times in ways.items() if abs(total) >= net) / ways.total()
