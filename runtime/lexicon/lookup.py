"""What a lexicon says of a word with some tag."""

from collections.abc import Mapping
from functools import cached_property

from ..cache import Cache
from ..tags.layers import TAG_LAYERS, Layers
from ..tags.tagset import ABSENT, unpacked
from .packed import Packed

_Entries = list[tuple[Layers, str]]


class Lexicon:
    def __init__(self, packed: Packed) -> None:
        self._packed = packed
        self._entries: Cache[str, _Entries] = Cache(self._read)
        #: From a word and a tag to the values of `Listed` and `ListedLemma`.
        self.features: Cache[tuple[str, str], Mapping[str, str]] = Cache(self._features)

    @cached_property
    def layers(self) -> set[str]:
        """The layers of a tag that its entries have."""
        return {
            name for name, values in zip(TAG_LAYERS, zip(*map(unpacked, self._packed.tags))) if any(values)
        }

    def can_answer(self, feature: str, layers: set[str]) -> bool:
        """Whether `Listed` or `ListedLemma` means anything of a tagger that has these layers."""
        return not self.layers.isdisjoint(layers) or (not self.layers and feature == "ListedLemma")

    def _read(self, form: str) -> _Entries:
        return [(unpacked(tag), lemma) for tag, lemma in self._packed.entries(form)]

    def _features(self, token: tuple[str, str]) -> Mapping[str, str]:
        """A word is looked up as it is written, and then in lower case."""
        word, tag = token
        layers = unpacked(tag)
        spellings = [self._entries[form] for form in dict.fromkeys([word, word.lower()])]
        if not any(spellings) or not tag:
            return {"Listed": ABSENT, "ListedLemma": ABSENT}
        fitting = [[lemma for own, lemma in entries if _fits(own, layers)] for entries in spellings]
        # A wrong case or tense seldom changes the lemma.
        alike = [[lemma for own, lemma in entries if own.upos == layers.upos != ""] for entries in spellings]
        lemmas = next(filter(None, [set(each) - {""} for each in fitting + alike]), set())
        return {
            "Listed": "yes" if any(fitting) else "no",
            "ListedLemma": min(lemmas) if len(lemmas) == 1 else ABSENT,
        }


def _fits(listed: Layers, given: Layers) -> bool:
    """Whether two analyses are the same in every layer that both have."""
    return all(one == other for one, other in zip(listed, given) if one and other)
