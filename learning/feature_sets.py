"""What the learners may ask of a token. Everything derives from the tagset and the sample, simplest first."""

from .corrections.learn import Template
from .feature_table import Comparison, Question
from .training_set import TrainingSet

_SIDES = ("Prev_", "Next_")


def choosing_questions(sample: TrainingSet) -> list[Question]:
    numbers = range(1, sample.taggers + 1)
    agreeing = sample.agreeing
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
    if any(map(sample.has_lemmas, numbers)):
        questions += [f"{side}Lemma_{k}" for side in ("", "Prev_", "Next_") for k in numbers]
        questions += ["Agree_Lemma", *(Comparison(f"Lemma_{k}", "Lower") for k in numbers)]
    return questions


def correcting_templates(sample: TrainingSet) -> list[Template]:
    templates = [Template("Tag", (question,)) for question in ("Tag", "POS", "Lower")]
    for part in sample.agreeing:
        templates += [Template(part, ("POS", part)), Template(part, (part,))]
        templates += [Template(part, ("POS",), copy=side + part) for side in _SIDES]
    for k in range(1, sample.taggers + 1):
        templates += [Template("Tag", (question,), copy=f"Tag_{k}") for question in ("POS", "Agree_Tag")]
    return templates


def correcting_questions(sample: TrainingSet) -> list[Question]:
    """They are fewer than for choosing, since each gives the search more flukes to find."""
    numbers = range(1, sample.taggers + 1)
    agreeing = sample.agreeing
    first = agreeing[:1]
    questions: list[Question] = ["POS", *agreeing, "Tag", "Agree_Tag", "Agree_POS"]
    questions += [Comparison("Tag", f"Tag_{k}") for k in numbers]
    questions += [f"{base}_{k}" for base in ("POS", *first, "Tag") for k in numbers]
    questions += ["Shape", "First", "Lower", "Suffix1", "Suffix2", "Suffix3"]
    for side in _SIDES:
        questions += [side + base for base in ("POS", *agreeing, "Tag", "Shape", "Lower")]
        questions += [Comparison(part, side + part) for part in agreeing]
    for side in ("Prev2_", "Next2_"):
        questions += [side + base for base in ("POS", *first)]
        questions += [Comparison(part, side + part) for part in first]
    return questions
