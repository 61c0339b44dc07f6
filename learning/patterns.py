"""The forms that a learned weighted rule may take. They name no tagset's attributes, but are given them."""

from collections.abc import Iterator, Sequence

from ..runtime.program import Question

#: The questions that a rule asks. Each combination of answers is a rule to weigh.
Pattern = tuple[Question, ...]


def patterns(taggers: Sequence[int], attributes: Sequence[str]) -> list[Pattern]:
    """The best tagger comes first, and so does the attribute that the taggers most often get wrong."""
    attributes = attributes[:5]
    forms = [
        *_votes(taggers, attributes),
        *_words(attributes),
        *_context(taggers, attributes),
        *_pairs(attributes),
    ]
    return list(dict.fromkeys(map(_parse, forms)))


def _parse(form: str) -> Pattern:
    """`Case=Prev_Case` asks whether the two are equal."""
    parts = (part.partition("=") for part in form.split())
    return tuple((name, other) if other else name for name, _, other in parts)


def _votes(taggers: Sequence[int], attributes: Sequence[str]) -> Iterator[str]:
    voters = " ".join(f"Tag=Tag_{k}" for k in taggers[:4])
    for other in ("", "Tag", "POS", "Shape First", "Lower", "Suffix2"):
        yield f"{voters} {other}"
    for k in taggers:
        yield f"Tag=Tag_{k}"
        yield f"Tag_{k} Tag"
    yield " ".join(f"Tag_{k}" for k in taggers[:2]) + " Tag"
    for part in ("POS", *attributes):
        yield " ".join(f"{part}_{k}" for k in taggers[:2]) + f" {part}"
        yield " ".join(f"{part}={part}_{k}" for k in taggers[:4]) + " POS"


def _words(attributes: Sequence[str]) -> Iterator[str]:
    yield from ("Tag", "Tag Lower", "POS Lower", "Shape First Tag", "POS Suffix3")
    yield from (f"Tag Suffix{n}" for n in (1, 2, 3))
    for part in attributes:
        yield f"{part} Prefix4"
        yield f"POS {part} Suffix2"
    for side in ("Prev_", "Next_"):
        yield f"POS {side}Lower"
        yield f"Tag {side}Lower"
        yield f"Tag {side}Suffix2"
        yield f"POS Shape {side}Shape"
        yield from (f"{part} {side}Lower" for part in attributes[:3])
    for side in ("Prev2_", "Next2_"):
        yield f"POS {side}Lower"
        yield from (f"{part} {side}Lower" for part in attributes[:2])


def _context(taggers: Sequence[int], attributes: Sequence[str]) -> Iterator[str]:
    best = taggers[0]
    yield f"POS Prev_POS_{best} Next_POS_{best}"
    for side in ("Prev", "Next"):
        yield f"POS {side}_POS_{best} {side}2_POS_{best}"
        for k in taggers[:2]:
            yield f"Tag {side}_Tag_{k}"
            for part in attributes[:3]:
                yield f"POS {side}_POS_{k} {part}={side}_{part}_{k}"
                yield f"POS {side}_POS_{k} {side}2_POS_{k} {part}={side}2_{part}_{k}"
        for part in attributes[:3]:
            yield f"POS {part} {side}2_Tag_{best}"


def _pairs(attributes: Sequence[str]) -> Iterator[str]:
    yield from ("Prev_POS POS", "Prev_Tag Tag", "Prev_Tag POS", "Prev_POS Tag")
    yield from ("Prev_POS POS Lower", "Prev_POS POS Prev_Lower")
    yield "Prev_POS POS " + " ".join(f"{part}=Prev_{part}" for part in attributes[:3])
    for part in attributes[:3]:
        yield f"Prev_POS POS {part}=Prev_{part}"
        yield f"Prev_POS POS Prev_{part} {part}"
