"""Which kinds of token a weighted rule looks for along the sentence, as the gold tags of a sample suggest."""

from collections import Counter, defaultdict
from typing import NamedTuple

from ..training_set import TrainingSet

#: How many parts of speech are looked for along the sentence.
LANDMARKS = 4
#: The share of a part of speech's different words that its lexical kind must hold.
_NEARLY_ALL = 0.9


class Landmarks(NamedTuple):
    """Each is what stands in a feature's brackets. The examples are for Slovene."""

    #: The parts of speech, the commonest first.
    common: list[str]
    #: The commonest of them that mostly lacks the most troublesome attribute, and so may govern it: the verb.
    governor: str
    #: Its narrowest kind that has nearly all of its different words: the main verb.
    lexical: str
    #: Its commonest kind that has most of the agreeing attributes: the participle.
    inflected: str


def find_landmarks(sample: TrainingSet) -> Landmarks | None:
    """None where no part of speech can stand in a feature's name."""
    tokens, governed = Counter[str](), Counter[str]()
    words: dict[str, set[bytes]] = defaultdict(set)
    having: dict[str, set[str]] = {}
    gold, spellings, agreeing = sample.gold, sample.table.words, sample.agreeing
    for (tag, word), count in Counter((gold[row], spellings[row]) for row in sample.words).items():
        values = sample.tagset.describe(tag)
        if not (pos := values.get("POS", "")).isalpha() or pos == "PUNCT":
            continue
        governed[pos] += count * any(part in values for part in agreeing[:1])
        for kind in [pos, *(f"{pos}+{a}:{v}" for a, v in values.items() if a != "POS" and (a + v).isalnum())]:
            tokens[kind] += count
            words[kind].add(word)
            having.setdefault(kind, set(agreeing)).intersection_update(values)
    common = [kind for kind, _ in tokens.most_common() if kind.isalpha()]
    if not common:
        return None
    governor = min(common, key=lambda pos: 2 * governed[pos] > tokens[pos])
    kinds = [kind for kind, _ in tokens.most_common() if kind.partition("+")[0] == governor]
    wide = [kind for kind in kinds if len(words[kind]) >= _NEARLY_ALL * len(words[governor])]
    lexical, inflected = min(wide, key=tokens.__getitem__), max(kinds, key=lambda kind: len(having[kind]))
    return Landmarks(common, governor, lexical, inflected)
