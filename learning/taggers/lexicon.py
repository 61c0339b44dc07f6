"""The tags that each word was seen with, and a guess from its ending for a word that was never seen."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Self

from ...runtime.cache import Cache
from .gold import Sentence

#: Unknown words behave like those seen at most this often.
_RARE = 10
_LONGEST_SUFFIX = 6
#: The most tags that are guessed for one word.
_GUESSES = 10

#: Whether a word is capitalised, and its last letters.
_Ending = tuple[bool, str]


class Lexicon:
    def __init__(self, counts: Mapping[tuple[str, str], int]) -> None:
        #: How often each word had each tag.
        self.counts = dict(sorted(counts.items()))
        self.tags: Counter[str] = Counter()
        self._words: dict[str, dict[str, int]] = {}
        for (word, tag), times in self.counts.items():
            self._words.setdefault(word, {})[tag] = times
            self.tags[tag] += times
        self._endings: defaultdict[_Ending, list[str]] = defaultdict(list)
        for word, tags in self._words.items():
            if sum(tags.values()) <= _RARE:
                for ending in _endings_of(word):
                    self._endings[ending] += tags
        self._guesses: Cache[_Ending, dict[str, float]] = Cache(self._interpolate)

    @classmethod
    def count(cls, sentences: Iterable[Sentence]) -> Self:
        return cls(Counter(chain.from_iterable(sentences)))

    def seen(self, word: str) -> Mapping[str, float]:
        """The counts of the word's tags, or failing that of its lower case's."""
        return self._words.get(word) or self._words.get(word.lower(), {})

    def guess(self, word: str) -> Mapping[str, float]:
        """P(tag | ending) for the likeliest tags, by the longest ending that a rare word shares."""
        return self._guesses[self._longest_ending(word)]

    def likeliest(self, word: str) -> str:
        if not (tags := self.seen(word)):
            ending = self._longest_ending(word)
            found = self._endings.get(ending)
            # Shorter endings cannot outvote one whose words all agree.
            if found and found.count(found[0]) == len(found):
                return found[0]
            tags = self._guesses[ending]
        return max(tags, key=tags.__getitem__)

    def _longest_ending(self, word: str) -> _Ending:
        endings = _endings_of(word)
        return next(filter(self._endings.__contains__, endings), endings[-1])

    def _interpolate(self, ending: _Ending) -> dict[str, float]:
        """The more kinds of tag an ending has, the more the next shorter one counts (Witten–Bell)."""
        capital, suffix = ending
        counts = Counter(self._endings.get(ending) or self.tags)
        shorter = self._guesses[capital, suffix[1:]] if suffix else {}
        weight = len(counts) if suffix else 0
        total = counts.total() + weight
        shares = {tag: weight * share for tag, share in shorter.items()}
        for tag, times in counts.items():
            shares[tag] = shares.get(tag, 0) + times
        likeliest = sorted(shares, key=shares.__getitem__, reverse=True)[:_GUESSES]
        return {tag: shares[tag] / total for tag in likeliest}


def _endings_of(word: str) -> list[_Ending]:
    """From the longest to the empty one."""
    capital, tail = word[:1].isupper(), word[-_LONGEST_SUFFIX:]
    return [(capital, tail[start:]) for start in range(len(tail) + 1)]
