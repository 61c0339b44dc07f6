"""The `ALLOW` lines: the features that the gold or some tagger gave each part of speech."""

from collections import defaultdict
from itertools import chain

from ..grammar.nodes import Allow, Statement
from ..runtime.engine.allowed import features_in
from ..runtime.tags.tagset import UPOS_TAGS, unpacked
from .training_set import TrainingSet


def learn_allowed(sample: TrainingSet) -> list[Statement]:
    features: defaultdict[str, set[str]] = defaultdict(set)
    for upos, feats, _ in map(unpacked, set(chain(sample.gold, *sample.table.answers("tag")))):
        if upos in UPOS_TAGS and feats:
            features[upos] |= features_in(feats)
    if not any(features.values()):
        return []
    return [Allow(upos, tuple(sorted(features[upos], key=str.lower))) for upos in sorted(features)]
