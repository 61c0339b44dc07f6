"""Complete a new tag's analysis from the first input's other tokens with that tag.

Under a tag table, a new XPOS alone leaves the token's UPOS and features describing the one that lost. Where
the other tokens do not settle them, they stay.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

from ..cache import Cache
from ..corpus.inputs import Corpus

#: The fields of an analysis. Each would contradict a new value in another.
BOUND_TO_TAG = ("tag", "upos", "feats")
#: How many tokens at the start of the first input are learned from.
SAMPLE = 100_000

#: A field's name with one of its values. Each feature is a value.
_Fact = tuple[str, str]
_Analysis = tuple[str, ...]


class Analyses:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._first = corpus.taggers[0]
        self._completers: dict[tuple[str, ...], Cache[tuple[_Analysis, _Analysis], _Analysis]] = {}

    def complete(
        self, given: Mapping[str, Sequence[str]], tokens: Sequence[bytes]
    ) -> dict[str, Sequence[str]]:
        """For the first input's tokens, which get the `given` values, the values of their other fields."""
        missing = [name for name in BOUND_TO_TAG if name in self._first.reader.fields and name not in given]
        missing = [name for name in missing if name in self._first.tag_fields]
        if not missing or not given:
            return {}
        names = (*given, *missing)
        if names not in self._completers:
            self._completers[names] = self._completer(list(given), missing)
        changes = zip(zip(*given.values()), zip(*self._first.fields(missing, tokens)))
        return dict(zip(missing, zip(*self._completers[names].each(changes))))

    def _completer(
        self, given: list[str], missing: list[str]
    ) -> Cache[tuple[_Analysis, _Analysis], _Analysis]:
        known = defaultdict(set)
        for analysis in self._seen:
            if rest := _facts(missing, [analysis[name] for name in missing]):
                known[_facts(given, [analysis[name] for name in given])].add(rest)

        def complete(change: tuple[_Analysis, _Analysis]) -> _Analysis:
            others = known.get(_facts(given, change[0]), set())
            facts = _supported(others, _facts(missing, change[1]))
            values = tuple(
                "|".join(sorted((value for field, value in facts if field == name), key=str.lower))
                for name in missing
            )
            if len(others) == 1:
                return tuple(
                    new or old * (name != "feats") for name, old, new in zip(missing, change[1], values)
                )
            return tuple(new or old for old, new in zip(change[1], values))

        return Cache(complete)

    @cached_property
    def _seen(self) -> list[dict[str, str]]:
        """The distinct analyses. They are read afresh, so that a result depends on no block's size."""
        seen: set[_Analysis] = set()
        with self._corpus.first_again() as cursor:
            while cursor and (size := min(cursor.fill(1), SAMPLE - cursor.position)):
                seen.update(zip(*cursor.fields(BOUND_TO_TAG, cursor.take(size).written)))
        return [dict(zip(BOUND_TO_TAG, analysis)) for analysis in seen]


def _facts(names: Sequence[str], values: Sequence[str]) -> frozenset[_Fact]:
    return frozenset(
        (name, part)
        for name, value in zip(names, values)
        for part in (value.split("|") if name == "feats" else [value])
        if part
    )


def _supported(known: set[frozenset[_Fact]], old: frozenset[_Fact]) -> frozenset[_Fact]:
    """What all the known analyses say, and as much of the old one as fits them. Nothing is guessed."""
    if not known:
        return frozenset()
    most = max(len(old & facts) for facts in known)
    nearest = [facts for facts in known if len(old & facts) == most]
    return frozenset.intersection(*known) | old.intersection(*nearest)
