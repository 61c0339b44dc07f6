"""The forms that a learned weighted rule may take. They name no tagset's attributes, but are given them."""

from collections.abc import Iterator, Sequence
from itertools import product

from .table import Comparison, Question

#: How many parts of speech are looked for along the sentence.
LANDMARKS = 4

#: The questions that a rule asks. Each combination of answers is a rule to weigh.
Pattern = tuple[Question, ...]


def patterns(
    taggers: Sequence[int], attributes: Sequence[str], parts_of_speech: Sequence[str]
) -> list[Pattern]:
    """The best tagger comes first, as do the attribute most often wrong and the commonest part of speech."""
    # In a language that inflects, the first three are those in which words agree.
    agreeing, attributes = attributes[:3], attributes[:5]
    forms = [
        *_votes(taggers, attributes),
        *_words(taggers, attributes),
        *_paradigms(taggers[:2], agreeing),
        *_neighbours(taggers[:2], agreeing),
        *_pairs(taggers[:2], agreeing, attributes),
        *_phrases(taggers[:2], attributes),
        *_landmarks(taggers[0], agreeing, parts_of_speech[:LANDMARKS]),
        *_clauses(taggers[:2], agreeing, parts_of_speech[:LANDMARKS]),
    ]
    return list({frozenset(pattern): pattern for pattern in map(_parse, forms) if pattern}.values())


def _parse(form: str) -> Pattern:
    """`Case=Prev_Case` asks whether the two are equal."""
    parts = (part.partition("=") for part in dict.fromkeys(form.split()))
    return tuple(Comparison(name, other) if other else name for name, _, other in parts)


def _each(form: str, items: Sequence[object]) -> str:
    return " ".join(form.format(item) for item in items)


def _votes(taggers: Sequence[int], attributes: Sequence[str]) -> Iterator[str]:
    """How the candidate compares with what the taggers said."""
    voters = taggers[:4]
    for other in ("", "Tag", "POS", "Shape First", "Lower", "Suffix2"):
        yield f"{_each('Tag=Tag_{}', voters)} {other}"
    for k in taggers:
        yield f"Tag=Tag_{k}"
    for part in ("Tag", "POS", *attributes):
        yield f"{_each(part + '_{}', taggers[:2])} {part}"
        yield f"{_each(f'{part}={part}_{{}}', voters)} POS"


def _words(taggers: Sequence[int], attributes: Sequence[str]) -> Iterator[str]:
    """The candidate and its word's spelling."""
    yield from ("Tag", "Tag Lower", "POS Lower", "Shape First Tag", "Tag Prefix2 Shape")
    yield from ("POS Suffix3", "POS Suffix4", "POS Prefix3")
    yield from (f"Tag Suffix{n}" for n in (1, 2, 3, 4))
    for part in attributes:
        yield f"{part} Prefix4"
        yield f"POS {part} Suffix2"
    for k in taggers:
        yield f"Tag_{k} Tag"
        yield f"POS_{k} POS Shape First"


def _paradigms(taggers: Sequence[int], agreeing: Sequence[str]) -> Iterator[str]:
    """Which other readings a form has, given one of them."""
    yield from (f"POS {_each('{}', agreeing)} Suffix{n}" for n in (1, 2))
    for k in taggers:
        yield f"Tag_{k} Suffix1 Tag"
        yield from (f"Tag_{k} POS {part}" for part in agreeing)
        yield from (f"POS Suffix1 {_each(f'{{0}}_{k} {{0}}', [part, agreeing[-1]])}" for part in agreeing[:2])


def _neighbours(taggers: Sequence[int], agreeing: Sequence[str]) -> Iterator[str]:
    """The words on each side, and what the taggers said of them."""
    best = taggers[0]
    yield f"POS Prev_POS_{best} Next_POS_{best}"
    for side in ("Prev", "Next"):
        yield from (f"{part} {side}_Lower" for part in ("POS", *agreeing))
        yield f"POS Shape {side}_Shape"
        yield f"POS {side}_POS_{best} {side}2_POS_{best}"
        for part in agreeing:
            yield f"POS {part} {side}2_Tag_{best}"
            for k in taggers:
                yield f"POS {side}_POS_{k} {part}={side}_{part}_{k}"
                yield f"POS {side}_POS_{k} {side}2_POS_{k} {part}={side}2_{part}_{k}"
                yield f"{side}2_POS_{k} {part}={side}2_{part}_{k}"


def _phrases(taggers: Sequence[int], attributes: Sequence[str]) -> Iterator[str]:
    """What holds of one word or stem, or of a pair of words."""
    best = taggers[0]
    yield f"Lower {_each('Tag_{}', taggers)} Tag"
    for side in ("Prev", "Next"):
        yield from (f"Tag Lower {side}_Lower", f"Tag Lower {side}_POS_{best}")
    for first in attributes[:1]:
        yield from (f"{first} Prev2_Lower", f"{first} Prev_Lower Next_POS_{best}")
    yield from (f"POS {part} Prefix6" for part in attributes[1:])


def _pairs(taggers: Sequence[int], agreeing: Sequence[str], attributes: Sequence[str]) -> Iterator[str]:
    """The candidate and the previous token's candidate."""
    both = "Prev_POS POS"
    yield from (both, "Prev_Tag Tag", "Prev_Tag POS", "Prev_POS Tag", f"{both} Lower", f"{both} Prev_Lower")
    yield f"{both} {_each('Tag=Tag_{0} Prev_Tag=Prev_Tag_{0}', taggers)}"
    yield from (f"{known} {_each('{0}=Prev_{0}', agreeing)}" for known in ("", both))
    yield from (f"{both} {part}=Prev_{part}" for part in agreeing)
    yield from (f"{both} Prev_{part} {part}" for part in attributes)
    for first in agreeing[:1]:
        yield from (f"Prev_Tag {first}", f"Prev_POS Prev_{first} Tag", f"Prev_Lower Prev_{first} {first}")
        for side in ("", "Prev_"):
            yield f"{both} {side}{first} {_each('{0}=Prev_{0}', agreeing[1:])}"
        for side in ("Prev2", "Next"):
            yield f"{both} {side}_POS_{taggers[0]} {first}=Prev_{first}"


def _landmarks(k: int, agreeing: Sequence[str], parts_of_speech: Sequence[str]) -> Iterator[str]:
    """The nearest noun, verb and so on, however far away: a word may agree with it, or be governed by it."""
    first, *others = agreeing or ["POS"]
    for side, part_of_speech in product(("Prev", "Next"), parts_of_speech):
        far = f"{side}[{part_of_speech}]"
        agreement = _each(f"{{0}}={far}_{{0}}_{k}", others)
        yield f"POS {side}_POS_{k} {first}={far}_{first}_{k}"
        yield f"POS {first}={far}_{first}_{k}"
        yield f"POS {first} {far}_{first}_{k}"
        yield f"{first} {far}_Tag_{k}"
        yield f"POS {first} {agreement}"
        yield f"POS {agreement}"


def _clauses(
    taggers: Sequence[int], agreeing: Sequence[str], parts_of_speech: Sequence[str]
) -> Iterator[str]:
    """Landmarks together with what else surrounds the token, and as the other tagger sees them."""
    best, other = taggers[0], taggers[-1]
    first, *others = agreeing or ["POS"]
    for name in parts_of_speech:
        before, after = f"Prev[{name}]_{first}_{best}", f"Next[{name}]_{first}_{best}"
        yield f"{first} {before} {after}"
        yield f"Prev_POS_{best} Prev2_POS_{best} {first}={before}"
        for side in ("Prev", "Next"):
            far, near = f"{side}[{name}]", f"{side}_POS_{best}"
            yield f"{first} {near} {_each(f'{{0}}={far}_{{0}}_{best}', others)}"
            yield f"POS {near} {_each(f'{{0}}={far}_{{0}}_{other}', agreeing)}"
