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

#: A field's name with one of its values. Each feature is a value.
_Fact = tuple[str, str]
_Analysis = tuple[str, ...]


class ByXpos:
    """What the tokens with each XPOS have in some other fields, `upos` or `feats`."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names
        self._known: defaultdict[str, set[frozenset[_Fact]]] = defaultdict(set)

    def add(self, xpos: str, values: Sequence[str]) -> None:
        if facts := _facts(self._names, values):
            self._known[xpos].add(facts)

    def complete(self, xpos: str, old: Sequence[str]) -> _Analysis:
        """What a token's old values become with a new XPOS."""
        names, others = self._names, self._known.get(xpos, set())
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


class Analyses:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._first = corpus.taggers[0]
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
            self._maps[name, layer, None] = _settled(self._corpus.seen_at_start([layer, name]))
        return self._maps[name, layer, None]

    def suffixes(self, layer: str, letters: int | None = None) -> dict[str, str]:
        """The same for the suffix of a lempos, by a layer's value or by its first letters."""
        if ("-", layer, letters) not in self._maps:
            seen = self._corpus.seen_at_start([layer, "lempos"])
            pairs = ((value[:letters], Lempos.parts(lempos)[1]) for value, lempos in seen)
            self._maps["-", layer, letters] = _settled(pairs)
        return self._maps["-", layer, letters]

    @cached_property
    def _completed(self) -> Cache[tuple[str, _Analysis], _Analysis]:
        known = ByXpos(self.follow_xpos)
        for xpos, *rest in self._corpus.seen_at_start(["tag", *self.follow_xpos]):
            known.add(xpos, rest)
        return Cache(lambda change: known.complete(*change))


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
