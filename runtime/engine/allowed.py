"""Keep rules from combining a part of speech with a feature that does not go with it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import partial

from ..cache import Cache
from ..ir import Correction
from ..tags.layers import pairs_of
from ..tags.retag import Retagger
from ..tags.tagset import ABSENT, Tagset, unpacked
from .corrections import Change


def features_in(feats: str) -> set[str]:
    """One for each value.

    >>> sorted(features_in("Case=Nom|PronType=Int,Rel"))
    ['Case=Nom', 'PronType=Int', 'PronType=Rel']
    """
    return {f"{name}={value}" for name, values in pairs_of(feats).items() for value in values.split(",")}


class Pruner:
    """`allowed` has the features of each `ALLOW` line, by its part of speech."""

    def __init__(self, allowed: Mapping[str, Collection[str]], corrections: Mapping[int, Correction]) -> None:
        self._strays, self._retag = Cache(partial(_unlisted, allowed)), Retagger(Tagset())
        self._named: Cache[int, set[str]] = Cache(lambda rule: _named(corrections[rule]))

    def __call__(
        self, rows: Iterable[int], tags: Sequence[str], votes: Sequence[Sequence[str]], made: Sequence[Change]
    ) -> dict[int, str]:
        """The new tag of each of the rows that loses a feature. `made` holds the corrections' changes."""
        strays = {row: self._strays[tags[row]] for row in rows if self._strays[tags[row]]}
        for change in made if strays else ():
            if change.row in strays:
                strays[change.row] = strays[change.row] - self._named[change.rule]
        pruned = {}
        for row, features in strays.items():
            tag = tags[row]
            for upos, feats, _ in (unpacked(said[row]) for said in votes):
                if upos == unpacked(tag).upos:
                    features = features - features_in(feats)
            for feature in features:
                pruned[row] = tag = self._retag(tag, feature.partition("=")[0], ABSENT)
        return pruned


def _named(correction: Correction) -> set[str]:
    """The features that a correction spells out."""
    named = set()
    for part, value, *_ in (edit for edit in correction.edits if not edit.copies):
        feats = {"Feats": value, "Tag": unpacked(value).feats}.get(part, f"{part}={value}")
        named |= features_in(feats.replace("=Zero", "=0"))
    return named


def _unlisted(allowed: Mapping[str, Collection[str]], tag: str) -> set[str]:
    upos, feats, _ = unpacked(tag)
    return features_in(feats).difference(allowed[upos]) if upos in allowed else set()
