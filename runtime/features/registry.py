"""The one definition of each feature: its name, its values, its value beyond the text, and how it is read.

A feature reads one *cell*, in one column of the token table at one offset: `Prev_Case_2` reads tagger 2's tag
one token back. Features that read the same cell share a `Source`.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from ..tags.layers import LAYERS, TAG_LAYERS
from ..tags.tagset import ABSENT, Tagset

#: The nearest come first.
OFFSETS = {"": 0} | {
    f"{side}{n if n > 1 else ''}_": n * sign
    for n in range(1, 10)
    for side, sign in (("Prev", -1), ("Next", 1))
}
#: How many tokens on each side a feature can see. `Next9_Last` looks at the start of a tenth.
REACH = 10
#: The column that a feature of a tag reads where it has no tagger's number, as in `Prev_Case`.
CHOSEN, CHOSEN_LEMMA = "chosen", "chosen_lemma"
#: The start of the name of a column that holds one of an input's other columns or attributes.
FIELD = "field:"
SHAPES = ("lower", "title", "upper", "mixed", "number", "punctuation")
YES_OR_NO = frozenset({"yes", "no"})

_NAME = re.compile(r"(Prev[2-9]?_|Next[2-9]?_|)(?:Agree_(.+)|(.+)_([1-9][0-9]{0,2})|(.+))", re.S)
_FAR = re.compile(r"((?:Clause)?(?:Prev|Next)|Clause)\[([^]]+)\]_(.+?)(?:_([1-9][0-9]{0,2}))?", re.S)
_SEARCH = re.compile(r"(?:((\w+)\(.*\))|Head(?=_))(?:_([^()]+))?", re.S)
_FIELD = re.compile(r"Deprel|Field\[([^]]+)\]")
#: For each way to find a landmark: the side to search, or 0 for both, and whether it stops at punctuation.
SEARCHES = {
    "Prev": (-1, False),
    "Next": (1, False),
    "ClausePrev": (-1, True),
    "ClauseNext": (1, True),
    "Clause": (0, True),
}
#: The ways to find one along the syntax.
RELATIONS = ("Head", "Child")
#: The prefixes that are worth suggesting.
_NEAR = [prefix for prefix, offset in OFFSETS.items() if abs(offset) <= 2]

Record = Mapping[str, str | None]


class Landmark(NamedTuple):
    """The nearest other token of some kind in the sentence."""

    #: Whose tags `kind` is about, or 0 for the chosen ones.
    tagger: int = 0
    side: int = 0
    in_clause: bool = False
    #: Pairs of `POS` or an attribute and its value. `[N+Case:genitive]` has two.
    kind: tuple[tuple[str, str], ...] = ()
    #: In place of a kind: the name, such as `Prev(UPOS = ADP)`, under which a program lists its tests.
    search: str = ""
    #: In place of a side: one of `RELATIONS`.
    relation: str = ""


class Source(NamedTuple):
    """Columns: `word` and `start`; one tagger's `tag` and `lemma`; and all taggers' `tags` and `lemmas`.

    `chosen` holds the chosen tags, or candidates for them, and `chosen_lemma` the chosen lemmas. Both end
    with the sentence.
    """

    column: str
    offset: int = 0
    tagger: int = 0
    #: The token that a feature such as `Prev[V]_Case_2` reads, in place of the one at the offset.
    landmark: Landmark | None = None

    @property
    def is_chosen(self) -> bool:
        return self.column in (CHOSEN, CHOSEN_LEMMA)


class Compared(NamedTuple):
    """What all the taggers said of one token, and the parts on which those that have them differ."""

    answers: Sequence[str]
    differing: set[str]


class Definition(NamedTuple):
    column: str
    #: The value, or nothing where it is absent. It is given the word's text, what a tag says, or `Compared`.
    read: Callable[[Any, "Feature"], str | None]
    #: In English. That of a feature which answers yes or no is a claim.
    reading: str
    #: None where they depend on the tagset, or have no end.
    values: frozenset[str] | None = None
    #: The value beyond the text's ends.
    edge: str = ABSENT


class Feature(NamedTuple):
    name: str
    source: Source
    #: What it reads: an attribute, or a built-in name such as `POS`, `Tag`, `Votes`, `First` or `Suffix2`.
    base: str
    definition: Definition
    #: The tagger that it names, or 0.
    tagger: int = 0

    @property
    def landmark(self) -> Landmark | None:
        return self.source.landmark

    @property
    def is_lexical(self) -> bool:
        return self.base in OF_LEXICON

    @property
    def agreement(self) -> bool:
        """Whether it compares the taggers, as `Agree_Case` does."""
        return self.definition.read is _agree

    @property
    def attribute(self) -> str | None:
        """The attribute that the tagset must have for this feature to exist."""
        is_of_tags = self.source.column in ("tag", "tags", CHOSEN)
        return self.base if is_of_tags and self.base not in OF_TAGGER else None

    @property
    def offset(self) -> int:
        """That of the token which it describes. `Last` reads the next one's cell."""
        return self.source.offset - (self.definition is OF_TOKEN["Last"])


def shape(word: str) -> str:
    """Capitalisation, or what a word without letters is made of."""
    if not word.isalpha() and not any(map(str.isalpha, word)):
        return "number" if any(map(str.isalnum, word)) else "punctuation" if word else ABSENT
    if word == word.lower():
        return "lower"
    if word[1:] == word[1:].lower():
        return "title"
    return "upper" if word.isupper() else "mixed"


def _yes(truth: object, _: object = None) -> str:
    return "yes" if truth else "no"


def _agree(said: Compared, feature: Feature) -> str:
    return "no" if feature.base in said.differing else "yes"


def _votes(said: Compared, feature: Feature) -> int:
    answer = said.answers[feature.tagger - 1]
    return said.answers.count(answer) if answer else 0


def _of_lower(part: slice, reading: str) -> Definition:
    return Definition("word", lambda word, _: word.lower()[part], reading)


#: The features that take no tagger's number.
OF_TOKEN = {
    "Word": Definition("word", lambda word, _: word, "the form of {token}"),
    "Lower": _of_lower(slice(None), "the lower-case form of {token}"),
    "Shape": Definition(
        "word", lambda word, _: shape(word), "the capitalisation of {token}", frozenset({*SHAPES, ABSENT})
    ),
    **{f"Suffix{n}": _of_lower(slice(-n, None), f"the {n}-letter ending of {{token}}") for n in range(1, 10)},
    **{f"Prefix{n}": _of_lower(slice(n), f"the {n}-letter beginning of {{token}}") for n in range(1, 10)},
    "First": Definition("start", _yes, "{token} {is} the first of its sentence", YES_OR_NO, "yes"),
    "Last": Definition("start", _yes, "{token} {is} the last of its sentence", YES_OR_NO, "yes"),
}
_OF_TAG = Definition("tag", lambda parts, feature: parts.get(feature.base), "{whose} {noun} for {token}")
#: The features that ask the lexicon about a tag together with its word. No one cell settles them.
OF_LEXICON = {
    "Listed": _OF_TAG._replace(
        reading="the lexicon’s answer to whether it lists {whose} analysis of {token}",
        values=YES_OR_NO | {ABSENT},
    ),
    "ListedLemma": _OF_TAG._replace(
        reading="the lemma that the lexicon lists for {whose} analysis of {token}"
    ),
}
#: The features that take a tagger's number. Any other name that has one is an attribute.
OF_TAGGER = {
    "POS": _OF_TAG,
    "Tag": _OF_TAG,
    **dict.fromkeys(TAG_LAYERS, _OF_TAG),
    # What lowering makes of `POS = N` among rules that otherwise speak UD.
    "XPOS1": _OF_TAG._replace(read=lambda parts, _: parts.get("XPOS", "")[:1]),
    **OF_LEXICON,
    "Lemma": _OF_TAG._replace(column="lemma", read=lambda lemma, _: lemma),
    "Votes": Definition(
        "tags",
        lambda said, feature: str(_votes(said, feature)),
        "the number of votes for {whose} tag on {token}",
    ),
    "Majority": Definition(
        "tags",
        lambda said, feature: _yes(2 * _votes(said, feature) > len(said.answers) - said.answers.count("")),
        "{tagger} {is} in the majority on {token}",
        YES_OR_NO,
    ),
}
_AGREEMENT = Definition("tags", _agree, "the taggers {agree} on the {noun} of {token}", YES_OR_NO)
_OF_FIELD = Definition(FIELD, lambda text, _: text, "the {noun} of {token}{in_input}")
#: A search that reads nothing, such as `Prev(UPOS = ADP)`.
FOUND = Definition("word", lambda *_: "yes", "there {is} {token}", YES_OR_NO, "no")


@lru_cache(maxsize=4096)
def parse_feature(name: str) -> Feature | None:
    """What a name means, whatever the tagset; None where it can name no feature.

    >>> parse_feature("Prev_Owner_Number_2")[1:3]
    (Source(column='tag', offset=-1, tagger=2, landmark=None), 'Owner_Number')
    """
    if far := _FAR.fullmatch(name):
        return _far_feature(name, *far.groups())
    if far := _SEARCH.fullmatch(name):
        return _searching_feature(name, *far.groups())
    match = _NAME.fullmatch(name)
    if not match:
        return None
    prefix, agreed, base, number, plain = match.groups()
    offset = OFFSETS[prefix]
    if agreed in OF_LEXICON:
        return None
    if agreed:
        return Feature(name, Source("lemmas" if agreed == "Lemma" else "tags", offset), agreed, _AGREEMENT)
    if plain in OF_TOKEN:
        definition = OF_TOKEN[plain]
        return Feature(name, Source(definition.column, offset + (plain == "Last")), plain, definition)
    if field := _FIELD.fullmatch(base or plain):
        source = Source(FIELD + (field[1] or "deprel"), offset, int(number or 1))
        return Feature(name, source, base or plain, _OF_FIELD, int(number or 0))
    definition = OF_TAGGER.get(base or plain, _OF_TAG)
    if base:
        source = Source(definition.column, offset, 0 if definition.column == "tags" else int(number))
        return Feature(name, source, base, definition, int(number))
    column = {"tag": CHOSEN, "lemma": CHOSEN_LEMMA}.get(definition.column)
    return Feature(name, Source(column, offset), plain, definition) if column else None


def _far_feature(name: str, direction: str, kind: str, base: str, tagger: str | None) -> Feature | None:
    terms = (term.rpartition(":") for term in kind.split("+"))
    landmark = Landmark(
        int(tagger or 0), *SEARCHES[direction], tuple((part or "POS", value) for part, _, value in terms)
    )
    feature = _at(landmark, name, f"{base}_{tagger}" if tagger and base not in OF_TOKEN else base)
    return feature and feature._replace(tagger=landmark.tagger)


def _searching_feature(
    name: str, search: str | None, direction: str | None, reads: str | None
) -> Feature | None:
    direction = direction or "Head"
    if direction in RELATIONS:
        landmark = Landmark(search=search or "", relation=direction)
    elif direction in SEARCHES:
        landmark = Landmark(0, *SEARCHES[direction], search=search or "")
    else:
        return None
    return _at(landmark, name, reads) if reads else Feature(name, Source("word", -1, 0, landmark), "", FOUND)


def _at(landmark: Landmark, name: str, reads: str) -> Feature | None:
    """A feature of a landmark's own cell. Its offset says only that the token can be missing."""
    near = None if _FAR.fullmatch(reads) or _SEARCH.fullmatch(reads) else parse_feature(reads)
    if not near or near.source.offset or near.source.column == "start":
        return None
    return near._replace(
        name=name, source=near.source._replace(offset=landmark.side or -1, landmark=landmark)
    )


@lru_cache(maxsize=1 << 12)
def shown_name(name: str) -> str:
    """Without the digest that tells a search from its like in a file with other sets or names."""
    return re.sub(r" #[0-9a-f]{10}(?=\)[^()]*$)", "", name)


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
    for prefix in _NEAR:
        for base in ("POS", *tagset.attributes, "Tag", *LAYERS):
            yield from (f"{prefix}{base}_{k}" for k in range(1, taggers + 1))
            yield f"{prefix}Agree_{base}"
        yield from (prefix + base for base in (*OF_TOKEN, "Deprel"))
        yield from (
            f"{prefix}{base}_{k}"
            for base in ("Votes", "Majority", *OF_LEXICON)
            for k in range(1, taggers + 1)
        )


def chosen_names(tagset: Tagset) -> list[str]:
    """The features of the chosen tags, which rules that choose a tagger cannot test."""
    return [
        prefix + base for prefix in _NEAR for base in ("Tag", "POS", *tagset.attributes, *LAYERS, *OF_LEXICON)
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
    if values := feature.definition.values:
        return values | {feature.definition.edge} if feature.offset else values
    return tagset.values(feature.attribute) if feature.attribute else None
