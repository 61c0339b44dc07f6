"""What the learners may ask of a token. Everything derives from the tagset and the sample, simplest first."""

from collections import Counter
from collections.abc import Sequence
from itertools import product

from .sample import Sample
from .table import Comparison, Question
from .transformations import Template

#: How many attributes are compared with the neighbours'.
_AGREEING = 3
_SIDES = ("Prev_", "Next_")


def troublesome(sample: Sample) -> list[str]:
    """The attributes that the taggers most often get wrong, which are those that context decides."""
    wrong: Counter[str] = Counter()
    for k in range(1, sample.taggers + 1):
        tags = sample.columns[f"tag{k}"]
        for (gold, tag), times in Counter((sample.gold[row], tags[row]) for row in sample.words).items():
            said = sample.tagset.describe(tag)
            for name, value in sample.tagset.describe(gold).items():
                wrong[name] += times * (name != "POS" and said.get(name, value) != value)
    return [name for name, times in wrong.most_common(_AGREEING) if times]


def choosing_questions(sample: Sample) -> list[Question]:
    numbers = range(1, sample.taggers + 1)
    agreeing = troublesome(sample)
    own = ["POS", *sample.attributes, "Tag"]
    far = ["POS", *agreeing]
    questions: list[Question] = [f"{base}_{k}" for base in own for k in numbers]
    questions += [f"Agree_{base}" for base in own]
    questions += [f"{base}_{k}" for base in ("Votes", "Majority") for k in numbers if sample.taggers > 2]
    questions += ["Shape", "First", "Last", "Lower", "Suffix1", "Suffix2", "Suffix3"]
    for side in _SIDES:
        questions += [f"{side}{base}_{k}" for base in own for k in numbers]
        questions += [side + base for base in ("Agree_Tag", "Agree_POS", "Lower", "Shape", "Suffix1")]
    for side in ("Prev2_", "Next2_"):
        questions += [f"{side}{base}_{k}" for base in far for k in numbers]
        questions += [f"{side}Agree_Tag"]
    questions += [
        Comparison(f"{base}_{k}", f"{side}{base}_{other}")
        for side in ("Prev_", "Next_", "Prev2_", "Next2_")
        for base in agreeing
        for k in numbers
        for other in numbers
    ]
    if any(any(sample.columns[f"lemma{k}"]) for k in numbers):
        questions += [f"{side}Lemma_{k}" for side in ("", "Prev_", "Next_") for k in numbers]
        questions += ["Agree_Lemma", *(Comparison(f"Lemma_{k}", "Lower") for k in numbers)]
    return questions


def correcting_templates(sample: Sample) -> list[Template]:
    agreeing = troublesome(sample)
    said = [f"Tag_{k}" for k in range(1, sample.taggers + 1)]
    classes = ["Prev_POS", "Next_POS"]
    near = [*classes, "Prev_Tag", "Next_Tag"]
    words = ["Prev_Lower", "Next_Lower"]
    parts = [side + part for side in _SIDES for part in agreeing]
    own = ["Lower", "Suffix1", "Suffix2", "Suffix3", "Shape", "Last"]
    beside_shape = ["First", "Suffix1", "Prev_Shape", "Next_Shape", "Agree_Tag", "Agree_POS"]
    contexts: list[Sequence[str]] = [
        *([each] for each in (*near, *own, *words, *said, "Prev2_Tag", "Next2_Tag")),
        *product(["Lower"], [*near, *words, *parts, "Agree_Tag"]),
        *product(["Shape"], [*classes, *beside_shape]),
        *product(said, near),
        said,
        classes,
        ("Prev_Tag", "Next_Tag"),
        ("Prev_POS", "Prev2_Tag"),
        ("Next_POS", "Next2_Tag"),
    ]
    # Rules that set one attribute come first, since they cover most for their length.
    templates = []
    for side, part in product(_SIDES, agreeing):
        differs = Comparison(part, side + part)
        templates += [
            Template(part, ("POS", f"{side}POS", differs), copy=side + part),
            Template(part, ("POS", f"{side}POS", differs, f"Agree_{part}"), copy=side + part),
            Template(part, ("POS", part, f"{side}Tag")),
        ]
    return templates + [Template("Tag", ("Tag", *context)) for context in contexts]
