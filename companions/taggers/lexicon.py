"""The tags that each word was seen with, and a guess from its ending for a word that was never seen."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Self

from ...runtime.cache import Cache
from .gold import Sentence

#: Unknown words behave like those seen at most this often.
_RARE = 10
_LONGEST_ENDING = 6
#: The most tags that are guessed for one word.
_GUESSES = 10
#: How many times as much as its ending one occurrence of a rare word counts.
_SEEN = 2
#: How many words' worth the next shorter ending counts, for each kind of tag that an ending has.
_BACK_OFF = 2


class Lexicon:
    def __init__(self, counts: Mapping[tuple[str, str], int]) -> None:
        #: How often each word had each tag.
        self.counts = dict(sorted(counts.items()))
        self.tags: Counter[str] = Counter()
        self._words: dict[str, dict[str, int]] = {}
        for (word, tag), times in self.counts.items():
            self._words.setdefault(word, {})[tag] = times
            self.tags[tag] += times
        #: For words without a capital, and for those with one.
        self._endings = _Endings(self.tags), _Endings(self.tags)
        for word, tags in self._words.items():
            if sum(tags.values()) <= _RARE:
                self._endings[word[:1].isupper()].add(word, tags)

    @classmethod
    def count(cls, sentences: Iterable[Sentence]) -> Self:
        return cls(Counter(chain.from_iterable(sentences)))

    def seen(self, word: str) -> Mapping[str, int]:
        """The counts of the word's tags, or failing that of its lower case's."""
        return self._words.get(word) or self._words.get(word.lower(), {})

    def expected(self, word: str) -> Mapping[str, float]:
        """The counts of the word's tags. A rare word may well have others, so its ending adds to them."""
        seen = self.seen(word)
        if sum(seen.values()) > _RARE:
            return seen
        endings = self._endings[word[:1].isupper()]
        counts = endings.shares[endings.longest(word)].copy()
        for tag, times in seen.items():
            counts[tag] = counts.get(tag, 0) + times * _SEEN
        return counts

    def likeliest(self, word: str) -> str:
        if tags := self.seen(word):
            return max(tags, key=tags.__getitem__) if len(tags) > 1 else next(iter(tags))
        endings = self._endings[word[:1].isupper()]
        return endings.commonest[endings.longest(word)]


class _Endings:
    """The tags of rare words, by their last letters. Without any such word, `all_tags` stands in."""

    def __init__(self, all_tags: Counter[str]) -> None:
        self._tags: defaultdict[str, list[str]] = defaultdict(list)
        self._counts: Cache[str, Counter[str]] = Cache(lambda end: Counter(self._tags.get(end, all_tags)))
        self.shares = Cache(self._interpolate)
        self.commonest = Cache(self._commonest)

    def add(self, word: str, tags: Iterable[str]) -> None:
        tail = word[-_LONGEST_ENDING:]
        for start in range(len(tail) + 1):
            self._tags[tail[start:]] += tags

    def longest(self, word: str) -> str:
        ending = word[-_LONGEST_ENDING:]
        while ending and ending not in self._tags:
            ending = ending[1:]
        return ending

    def _commonest(self, ending: str) -> str:
        """Ever shorter endings break a tie."""
        tags = self._tags.get(ending)
        if tags and tags.count(tags[0]) * 2 > len(tags):
            return tags[0]
        tied = list(self._counts[ending])
        for start in range(len(ending) + 1):
            counts = self._counts[ending[start:]]
            most = max(map(counts.__getitem__, tied))
            if len(tied := [tag for tag in tied if counts[tag] == most]) == 1:
                break
        return tied[0]

    def _interpolate(self, ending: str) -> dict[str, float]:
        """The more kinds of tag an ending has, the more the next shorter one counts (Witten–Bell)."""
        counts = self._counts[ending]
        weight, shorter = (_BACK_OFF * len(counts), self.shares[ending[1:]]) if ending else (0, {})
        total = counts.total() + weight
        shares = {tag: weight * share for tag, share in shorter.items()}
        for tag, times in counts.items():
            shares[tag] = shares.get(tag, 0) + times
        likeliest = sorted(shares, key=shares.__getitem__, reverse=True)[:_GUESSES]
        return {tag: shares[tag] / total for tag in likeliest}
