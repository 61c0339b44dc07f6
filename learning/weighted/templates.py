"""The forms that a learned weighted rule may take. They name no tagset's attributes, but are given them."""

from collections.abc import Iterator, Sequence
from itertools import product

from ...runtime.features.registry import parse_feature
from ...runtime.ir import features_of
from ..defaults import Trust
from ..training_set import TrainingSet
from .landmarks import LANDMARKS, Landmarks, find_landmarks
from .rule_numbers import Pattern, as_pattern, as_patterns

#: How many parts of speech are looked for in the clause.
IN_CLAUSE = 8


def patterns(trust: Trust, sample: TrainingSet) -> list[Pattern]:
    layers = sample.tag_layers
    taggers = list(trust[sample.attribute_layer if sample.attribute_layer in layers else layers[0]])
    agreeing, attributes = sample.agreeing, sample.troublesome[:5]
    forms = [
        *_votes(taggers, attributes),
        *_words(taggers[:4], attributes),
        *_paradigms(taggers[:2], agreeing),
        *_neighbours(taggers[0], agreeing),
        *_pairs(taggers[:2], agreeing, attributes),
        *_phrases(taggers[:2], attributes),
    ]
    forms += (f"{part} {witness}" for part, witness in product(("Tag", *layers), sample.witnessed))
    if layers != ["Tag"]:
        forms += (form for layer in layers for form in _layer(layer, trust, layers))
    if sample.lexicon:
        forms += ("Listed", "Listed POS", f"Listed Tag=Tag_{taggers[0]}")
    if landmarks := find_landmarks(sample):
        forms += [*_landmarks(taggers[:2], agreeing, landmarks), *_clauses(taggers[:2], agreeing, landmarks)]
    return as_patterns(forms)


def vote_patterns(trust: Trust, sample: TrainingSet) -> dict[Pattern, float]:
    """The layers' votes as weights. A tagger's layers tend to be right together, so they count for less."""
    share = len(sample.tag_layers) ** -0.5
    return {
        as_pattern(f"{layer}={layer}_{k}"): share * weight
        for layer in sample.tag_layers
        for k, weight in trust[layer].items()
    }


def asks_the_taggers(pattern: Pattern) -> bool:
    """Whether it reads what a tagger said of the token, or of one beside it."""
    features = map(parse_feature, features_of(pattern))
    return any(f and f.tagger and not f.landmark and abs(f.source.offset) < 2 for f in features)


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


def _layer(layer: str, trust: Trust, layers: Sequence[str]) -> Iterator[str]:
    """One layer of the candidate: who voted for it, and how it fits the word and the other layers."""
    voters = list(trust[layer])
    votes, best = _each(f"{layer}={layer}_{{}}", voters[:5]), voters[0]
    yield from (votes, f"{votes} POS_{best}", f"{votes} Shape First")
    for k in voters:
        yield f"{layer}={layer}_{k}"
    for k in voters[:5]:
        yield from (f"{layer}={layer}_{k} {other}" for other in (f"POS_{k}", "Lower", layer))
        yield f"{layer}_{k} {layer}"
    for other in [each for each in layers if each != layer]:
        yield f"{layer} {other}"
        yield from (f"{layer} {other}_{k}" for k in list(trust[other])[:2])
    yield from (f"{layer} {clue}" for clue in ("", "Lower", "Shape First", "Suffix2", "Suffix3"))
    for side in ("Prev", "Next"):
        yield from (f"{layer} {side}_{clue}" for clue in ("Lower", f"{layer}_{best}"))
        yield f"{layer} Lower {side}_POS_{best}"
    yield f"Prev_{layer} {layer}"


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


def _neighbours(best: int, agreeing: Sequence[str]) -> Iterator[str]:
    """The words on each side, and what the best tagger said of them."""
    yield f"POS Prev_POS_{best} Next_POS_{best}"
    yield "POS Shape Prev_Shape Next_Shape"
    for side in ("Prev", "Next"):
        yield from (f"{part} {side}_Lower" for part in ("POS", *agreeing))
        yield f"POS {side}_POS_{best} {side}2_POS_{best}"
        yield f"Tag {side}_Suffix2"
        for first in agreeing[:1]:
            yield f"{first} Suffix1 {side}_Suffix1"
            yield f"POS {first} {side}2_Tag_{best}"
            yield f"POS {side}_POS_{best} {side}2_POS_{best} {first}={side}2_{first}_{best}"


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


def _landmarks(taggers: Sequence[int], agreeing: Sequence[str], landmarks: Landmarks) -> Iterator[str]:
    """The nearest noun, verb and so on, however far away: a word may agree with it, or be governed by it."""
    k, (first, *others) = taggers[0], agreeing or ["POS"]
    for side, part_of_speech in product(("Prev", "Next"), landmarks.common[:LANDMARKS]):
        far = f"{side}[{part_of_speech}]"
        agreement = _each(f"{{0}}={far}_{{0}}_{k}", others)
        yield f"POS {side}_POS_{k} {first}={far}_{first}_{k}"
        yield f"{first} {far}_Tag_{k}"
        yield f"POS {first} {agreement}"
    # A pronoun agrees with an earlier noun, and a noun with the one that a conjunction joins it to.
    for side in ("Prev", "Next"):
        far = f"{side}[{landmarks.common[0]}]"
        yield f"Lower {_each(f'{{0}}={far}_{{0}}_{k}', others)}"
        yield from (f"POS {side}_Lower {first}={far}_{first}_{each}" for each in taggers)


def _clauses(taggers: Sequence[int], agreeing: Sequence[str], landmarks: Landmarks) -> Iterator[str]:
    """What else the clause holds. Its verb says much about the cases of its nouns."""
    k, (first, *others) = taggers[0], agreeing or ["POS"]
    common, governor, lexical, inflected = landmarks
    yield from (f"{first} Clause[{kind}]_Lower_{k}" for kind in common[:IN_CLAUSE])
    yield from (f"{own} Clause[{governor}]_Tag_{k}" for own in (first, f"POS {first}", "Tag"))
    yield from (f"POS {first} Clause[{lexical}]_{base}_{k}" for base in ("Lower", "Prefix4"))
    yield f"{first} {_each('{}', others)} Clause[{governor}]_Suffix2_{k}"
    yield f"POS Lower Clause[{lexical}]_POS_{k}"
    yield f"POS Next_POS_{k} Clause[{lexical}]_POS_{k} Clause[{governor}]_Lower_{k}"
    yield f"{first} Clause[{inflected}]_POS_{k} {_each(f'Clause{{}}[{lexical}]_POS_{k}', ['Prev', 'Next'])}"
    for far in (f"ClausePrev[{governor}]", f"ClauseNext[{governor}]", f"Clause[{inflected}]"):
        yield f"POS {first} {_each(f'{{0}}={far}_{{0}}_{k}', others)}"
    for part, tagger in product(others[-1:], taggers):
        yield f"POS {first} {part}=Clause[{governor}]_{part}_{tagger} Clause[{governor}]_Tag_{tagger}"
