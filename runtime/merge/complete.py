"""Complete a new analysis from what the first input's other tokens have with the same value.

Under a tag table, a new XPOS alone leaves the token's UPOS and features describing the one that lost. Where
the other tokens do not settle them, they stay.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from ..cache import Cache
from ..corpus.inputs import Corpus
from ..formats.fields import Lempos

#: How many tokens at the start of the first input are learned from.
SAMPLE = 100_000

#: A field's name with one of its values. Each feature is a value.
_Fact = tuple[str, str]
_Analysis = tuple[str, ...]


class Analyses:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._first = corpus.taggers[0]
        self._completed: Cache[tuple[str, _Analysis], _Analysis] = Cache(self._complete)
        self._maps: dict[tuple[str, str, int | None], dict[str, str]] = {}

    @cached_property
    def follow_xpos(self) -> list[str]:
        """The layers of the first input that a new XPOS bears on."""
        reader = self._first.reader
        return [name for name in ("upos", "feats") if name in reader.fields and name in reader.tag_fields]

    def complete(self, tags: Sequence[str], tokens: Sequence[bytes]) -> dict[str, Sequence[str]]:
        """For the first input's tokens, which get new XPOS values, their other layers."""
        changes = zip(tags, zip(*self._first.fields(self.follow_xpos, tokens)))
        return dict(zip(self.follow_xpos, zip(*self._completed.each(changes))))

    def with_value(self, name: str, layer: str) -> dict[str, str]:
        """For each value of a layer, the one value that another field has with it."""
        if (name, layer, None) not in self._maps:
            self._maps[name, layer, None] = _settled(self._seen([layer, name]))
        return self._maps[name, layer, None]

    def suffixes(self, layer: str, letters: int | None = None) -> dict[str, str]:
        """The same for the suffix of a lempos, by a layer's value or by its first letters."""
        if ("-", layer, letters) not in self._maps:
            seen = self._seen([layer, "lempos"])
            pairs = ((value[:letters], Lempos.parts(lempos)[1]) for value, lempos in seen)
            self._maps["-", layer, letters] = _settled(pairs)
        return self._maps["-", layer, letters]

    def _complete(self, change: tuple[str, _Analysis]) -> _Analysis:
        names, (xpos, old) = self.follow_xpos, change
        others = self._by_xpos.get(xpos, set())
        facts = _supported(others, _facts(names, old))
        new = [
            "|".join(sorted((value for field, value in facts if field == name), key=str.lower))
            for name in names
        ]
        # Where an XPOS always has one analysis, that may be one without features.
        may_empty = {"feats"} if len(others) == 1 else set()
        return tuple(
            after if after or name in may_empty else before for name, before, after in zip(names, old, new)
        )

    @cached_property
    def _by_xpos(self) -> dict[str, set[frozenset[_Fact]]]:
        known = defaultdict(set)
        for xpos, *rest in self._seen(["tag", *self.follow_xpos]):
            if facts := _facts(self.follow_xpos, rest):
                known[xpos].add(facts)
        return known

    def _seen(self, names: Sequence[str]) -> set[_Analysis]:
        """The distinct values of some fields. They are read afresh, so that no block's size matters."""
        seen: set[_Analysis] = set()
        with self._corpus.first_again() as cursor:
            while cursor and (size := min(cursor.fill(1), SAMPLE - cursor.position)):
                seen.update(zip(*cursor.fields(names, cursor.take(size).written)))
        return seen


def _settled(pairs: Iterable[Sequence[str]]) -> dict[str, str]:
    """The keys that have one value."""
    values = defaultdict(set)
    for key, value in pairs:
        if key and value:
            values[key].add(value)
    return {key: next(iter(each)) for key, each in values.items() if len(each) == 1}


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
