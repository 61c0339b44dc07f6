"""Features, defined once for training, merging and review.

A feature is a function of one *column* at one *offset*: `Prev_Case_2` reads the column `tag2` one
token back. Features that share both form a `Source`, and their values for one cell form a record.
Cells repeat, so records are cached, and deciding a token costs one look-up for each source.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import Any, NamedTuple

from ..cache import Cache
from ..tags.tagset import ABSENT, Tagset

OFFSETS = {"Prev2_": -2, "Prev_": -1, "": 0, "Next_": 1, "Next2_": 2}
#: How many tokens on each side a feature can see. `Next2_Last` looks at the start of a third.
REACH = 3
#: The column that a feature without a tagger's number reads, as `Tag` and `Prev_Case` do.
CHOSEN = "chosen"
SHAPES = ("lower", "title", "upper", "mixed", "number", "punctuation")

_NAME = re.compile(r"(Prev2?_|Next2?_|)(?:Agree_(.+)|(.+)_([1-9][0-9]{0,2})|(.+))", re.S)
_FAR = re.compile(r"(\w+)\[([^]]+)\]_(.+)_([1-9][0-9]{0,2})", re.S)
#: For each way to find a landmark: the side to search, or 0 for both, and whether it stops at punctuation.
SEARCHES = {
    "Prev": (-1, False),
    "Next": (1, False),
    "ClausePrev": (-1, True),
    "ClauseNext": (1, True),
    "Clause": (0, True),
}

Record = Mapping[str, str | None]
#: From cells to a list of their values for each feature.
Describe = Callable[[Sequence[Any]], list[list[str | None]]]


class Source(NamedTuple):
    """Columns: `word`, `start`, `tagK` and `lemmaK` of tagger K, and `tags` and `lemmas` of all taggers.

    The column `chosen` holds the chosen tags, or candidates for them, and is None beyond the sentence.
    """

    column: str
    offset: int


class Landmark(NamedTuple):
    """The nearest other token in the sentence to which a tagger gave a certain kind of tag."""

    tagger: int
    side: int
    in_clause: bool
    #: Pairs of `POS` or an attribute and its value. `[N+Case:genitive]` has two.
    kind: tuple[tuple[str, str], ...]


class Feature(NamedTuple):
    name: str
    source: Source
    #: What it reads: an attribute, or a built-in name such as `POS`, `Tag`, `Votes`, `First` or `Suffix2`.
    base: str
    #: The tagger that it names, or 0.
    tagger: int = 0
    #: Whether it compares the taggers, as `Agree_Case` does.
    agreement: bool = False
    #: The token that a feature such as `Prev[V]_Case_2` reads. Only weighted rules and proposals test these.
    landmark: Landmark | None = None

    @property
    def attribute(self) -> str | None:
        """The attribute that the tagset must have for this feature to exist."""
        of_tag = self.source.column.startswith(("tag", CHOSEN))
        return self.base if of_tag and self.base not in ("POS", "Tag", "Votes", "Majority") else None


@lru_cache(maxsize=4096)
def parse_feature(name: str) -> Feature | None:
    """What a name means, whatever the tagset; None where it can name no feature.

    >>> parse_feature("Prev_Owner_Number_2")[1:4]
    (Source(column='tag2', offset=-1), 'Owner_Number', 2)
    """
    if far := _FAR.fullmatch(name):
        return _far_feature(name, *far.groups())
    match = _NAME.fullmatch(name)
    if not match:
        return None
    prefix, agreed, base, tagger, plain = match.groups()
    offset = OFFSETS[prefix]
    if agreed:
        return Feature(
            name, Source("lemmas" if agreed == "Lemma" else "tags", offset), agreed, agreement=True
        )
    if base:
        column = (
            "tags" if base in ("Votes", "Majority") else f"{'lemma' if base == 'Lemma' else 'tag'}{tagger}"
        )
        return Feature(name, Source(column, offset), base, int(tagger))
    if plain in WORD_FEATURES:
        return Feature(name, Source("word", offset), plain)
    if plain in ("First", "Last"):
        return Feature(name, Source("start", offset + (plain == "Last")), plain)
    return None if plain in ("Lemma", "Votes", "Majority") else Feature(name, Source(CHOSEN, offset), plain)


def _far_feature(name: str, search: str, kind: str, base: str, tagger: str) -> Feature | None:
    near = parse_feature(f"Prev_{base}" if base in WORD_FEATURES else f"Prev_{base}_{tagger}")
    if (
        search not in SEARCHES
        or not near
        or near.source.column not in ("word", f"tag{tagger}", f"lemma{tagger}")
    ):
        return None
    terms = (term.rpartition(":") for term in kind.split("+"))
    landmark = Landmark(
        int(tagger), *SEARCHES[search], tuple((part or "POS", value) for part, _, value in terms)
    )
    source = near.source._replace(offset=landmark.side or -1)
    return near._replace(name=name, source=source, tagger=landmark.tagger, landmark=landmark)


def by_source(names: Iterable[str]) -> dict[Source, list[Feature]]:
    """The named features, grouped in the order of their first appearance."""
    groups: dict[Source, list[Feature]] = {}
    for name in names:
        feature = parse_feature(name)
        if feature is None:
            raise ValueError(f"{name} is not a feature")
        groups.setdefault(feature.source, []).append(feature)
    return groups


def feature_names(tagset: Tagset, taggers: int = 2) -> Iterator[str]:
    """Every feature of a tagset, for suggestions and completion."""
    for prefix in sorted(OFFSETS, key=len):
        for base in ("POS", *tagset.attributes, "Tag", "Lemma"):
            yield from (f"{prefix}{base}_{k}" for k in range(1, taggers + 1))
            yield f"{prefix}Agree_{base}"
        yield from (prefix + base for base in (*WORD_FEATURES, "First", "Last"))
        yield from (f"{prefix}{base}_{k}" for base in ("Votes", "Majority") for k in range(1, taggers + 1))


def chosen_names(tagset: Tagset) -> list[str]:
    """The features of the chosen tags, which rules that choose a tagger cannot test."""
    return [
        prefix + base for prefix in sorted(OFFSETS, key=len) for base in ("Tag", "POS", *tagset.attributes)
    ]


def features_of_2009(tagset: Tagset, taggers: int = 2) -> list[str]:
    """The features that the 2009 programs know, in the order of their dataset's columns."""
    bases = dict.fromkeys(("POS", *tagset.attributes))
    numbers = range(1, taggers + 1)
    return [
        *(f"Prev_{x}_{k}" for x in bases for k in numbers),
        *(name for x in bases for name in (*(f"{x}_{k}" for k in numbers), f"Agree_{x}")),
        *(f"Next_{x}_{k}" for x in bases for k in numbers),
    ]


def possible_values(feature: Feature, tagset: Tagset) -> frozenset[str] | None:
    """Every value that a feature can take, or None where there is no end to them."""
    edge = {ABSENT} if feature.source.offset else set()
    if feature.base in ("First", "Last") and feature.source.column == "start":
        return frozenset({"yes", "no"})
    if feature.agreement or feature.base == "Majority":
        return frozenset({"yes", "no", *edge})
    if feature.source.column == "word":
        return frozenset({*SHAPES, ABSENT}) if feature.base == "Shape" else None
    return tagset.values(feature.attribute) if feature.attribute else None


def shape(word: str) -> str:
    """Capitalisation, or what a word without letters is made of."""
    if not word.isalpha() and not any(map(str.isalpha, word)):
        return "number" if any(map(str.isalnum, word)) else "punctuation" if word else ABSENT
    if word == word.lower():
        return "lower"
    if word[1:] == word[1:].lower():
        return "title"
    return "upper" if word.isupper() else "mixed"


#: For each feature of a word: whether it reads the word in lower case, and what it makes of it.
WORD_FEATURES: dict[str, tuple[bool, Callable[[str], str]]] = {
    "Word": (False, str),
    "Lower": (True, str),
    "Shape": (False, shape),
    **{f"Suffix{n}": (True, itemgetter(slice(-n, None))) for n in range(1, 10)},
    **{f"Prefix{n}": (True, itemgetter(slice(n))) for n in range(1, 10)},
}


def majority(answers: Sequence[object]) -> int:
    """The first of the taggers whose answer has the most votes."""
    return answers.index(max(answers, key=answers.count)) + 1


class Describer:
    """Computes records under one tagset.

    `absent` is what a feature is where the token or the attribute is missing. Only MetaTaggerTag
    passes None, on which no test holds.
    """

    def __init__(self, tagset: Tagset, absent: str | None = ABSENT) -> None:
        self.absent = absent
        self._shared: dict[tuple[Feature, ...], Cache[Any, Record]] = {}
        blank = {} if absent else dict.fromkeys(tagset.attributes, ABSENT)
        known = getattr(tagset, "tags", ())
        self._tags: Cache[str, Mapping[str, str]] = Cache(
            lambda tag: {**(blank if tag in known else {}), **tagset.describe(tag), "Tag": tag or ABSENT}
        )

    def records(self, features: Sequence[Feature], spell: Callable[[bytes], str]) -> Cache[Any, Record]:
        cache = Cache(self.record(features, spell))
        # How a word is spelt depends on its file. All else is the same for every corpus.
        is_word = features[0].source.column == "word"
        return cache if is_word else self._shared.setdefault(tuple(features), cache)

    def record(self, features: Sequence[Feature], spell: Callable[[bytes], str]) -> Callable[[Any], Record]:
        """Cell → record, for features of one column. The cell beyond the text's ends is None."""
        column = features[0].source.column.rstrip("0123456789")
        beyond = dict.fromkeys((f.name for f in features), "yes" if column == "start" else self.absent)
        named = [(feature.name, feature.base) for feature in features]
        of_word = [(name, WORD_FEATURES[base]) for name, base in named if column == "word"]

        def record(cell: Any) -> Record:
            if cell is None or (isinstance(cell, tuple) and cell[0] is None):
                return beyond
            if column in ("tag", CHOSEN):
                values = self._tags[cell]
                return {name: values.get(base, self.absent) for name, base in named}
            if column == "tags":
                return self._compare(features, cell)
            if column == "word":
                word = spell(cell)
                forms = word, word.lower()
                return {name: read(forms[lowered]) or ABSENT for name, (lowered, read) in of_word}
            if column == "lemma":
                return dict.fromkeys(beyond, cell or ABSENT)
            return dict.fromkeys(beyond, _yes(len(set(cell)) == 1 if column == "lemmas" else cell))

        return record

    def columns(self, features: Sequence[Feature], spell: Callable[[bytes], str]) -> Describe:
        """Like `records`, for many cells at once. A text keeps bringing new words, so they get no record."""
        cache = self.records(features, spell)

        def describe(cells: Sequence[Any]) -> list[list[str | None]]:
            if features[0].source.column != "word" or None in cells:
                records = cache.each(cells)
                return [[record[feature.name] for record in records] for feature in features]
            words = [*map(spell, cells)]
            forms = words, [*map(str.lower, words)]
            readings = (WORD_FEATURES[feature.base] for feature in features)
            return [[value or ABSENT for value in map(read, forms[lowered])] for lowered, read in readings]

        return describe

    def _compare(self, features: Sequence[Feature], tags: tuple[str, ...]) -> Record:
        first, *others = map(self._tags.__getitem__, tags)
        differing = {base for other in others for base, _ in first.items() ^ other.items()}
        record = {}
        for name, _, base, tagger, agreement, _ in features:
            if agreement:
                record[name] = "no" if base in differing else "yes"
            else:
                votes = tags.count(tags[tagger - 1])
                record[name] = str(votes) if base == "Votes" else _yes(2 * votes > len(tags))
        return record


#: One describer for all the files of a folder, which then need not each work out the same records.
shared_describer = lru_cache(maxsize=2)(Describer)


def _yes(truth: object) -> str:
    return "yes" if truth else "no"
