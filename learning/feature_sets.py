"""What a rule for one layer may ask of a token. Everything derives from the sample, simplest first."""

from collections.abc import Sequence
from itertools import combinations, permutations, product

from ..runtime.tags.tagset import TagTable
from .feature_table import Comparison, Question
from .training_set import TrainingSet
from .transformations.text import Template
from .weighted.landmarks import LANDMARKS, find_landmarks

_SIDES = ("Prev_", "Next_")
_SPELLING: list[Question] = ["Shape", "First", "Lower", "Suffix1", "Suffix2"]
_FORMS = ("Lower", "Word")
#: How many of a layer's best taggers a rule may take a value from, and of how many it may see the details.
_DONORS, _LEADERS = 5, 3


class FeatureSets:
    """`voters` are the taggers that may give the layer's value, the best first."""

    def __init__(self, sample: TrainingSet, layer: str, voters: Sequence[int]) -> None:
        self._sample, self._layer = sample, layer
        self._donors, self._leaders = voters[:_DONORS], voters[:_LEADERS]
        self._has_parts = layer == sample.attribute_layer
        self._agreeing = sample.agreeing if self._has_parts else []
        self._pos = "UPOS" if "UPOS" in sample.layers else "POS"

    def choosing_templates(self) -> list[Template]:
        """Each names a dispute, and the tagger to follow in it."""
        layer, (best, *others) = self._layer, self._donors
        if layer == "Lemma":
            tests = [(k, Comparison(f"Lemma_{k}", f"Lemma_{j}")) for k, j in permutations(self._donors, 2)]
            tests += [(k, Comparison(f"Lemma_{k}", form)) for k, form in product(self._donors, _FORMS)]
            tests += [
                (k, Comparison(f"Lemma_{k}", listed))
                for k in self._donors
                for listed in self._listed(f"Lemma_{k}")
            ]
            return [Template(layer, (test,), f"Lemma_{k}") for k, test in tests]
        parts = [*(["POS"] if self._has_parts and layer != "Feats" else []), *self._agreeing, layer]
        disputes: list[tuple[int, tuple[Question, ...]]] = []
        for part, k in product(parts, others):
            differ = Comparison(f"{part}_{k}", f"{part}_{best}")
            disputes += [(k, tuple(f"{part}_{j}" for j in sorted((best, k)))), (k, (differ,))]
        disputes += [(k, (f"Listed_{best}", f"Listed_{k}")) for k in others if self._sample.lexicon]
        return [Template(layer, tests, f"{layer}_{k}", is_dispute=True) for k, tests in disputes]

    def choosing_questions(self) -> list[Question]:
        layer, best = self._layer, self._leaders[0]
        questions = [*self._said(), *self._agreements(), *_SPELLING]
        questions += [Comparison(f"{layer}_{k}", f"{layer}_{j}") for k, j in combinations(self._donors, 2)]
        if layer == "Lemma":
            return questions + [Comparison(f"Lemma_{k}", form) for k, form in product(self._leaders, _FORMS)]
        for side in _SIDES:
            questions += [f"{side}{part}_{best}" for part in (self._pos, *self._agreeing, layer)]
            questions += [f"{side}Lower", f"{side}Shape"]
            questions += [
                Comparison(f"{part}_{k}", f"{side}{part}_{j}")
                for part, k, j in product(self._agreeing, self._leaders[:2], self._leaders[:2])
            ]
        return questions

    def correcting_templates(self) -> list[Template]:
        layer, pos = self._layer, self._pos
        templates = [
            Template(layer, (question,), f"{layer}_{k}")
            for k in (self._donors if len(self._donors) > 1 else ())
            for question in (Comparison(layer, f"{layer}_{k}"), pos)
        ]
        if layer == "Lemma":
            templates += [
                Template(layer, (Comparison(layer, listed),), listed) for listed in self._listed("Lemma")
            ]
            templates += [Template(layer, (question,)) for question in ("Lower", "Lemma")]
            return templates + [Template(layer, (q,), form) for q, form in product((pos, "Shape"), _FORMS)]
        for k in self._donors if len(self._donors) > 1 and self._sample.lexicon else ():
            templates.append(Template(layer, ("Listed", f"Listed_{k}"), f"{layer}_{k}"))
        clues = dict.fromkeys([layer, pos, *self._sample.tag_layers, "Lower"])
        if layer == "Feats":
            templates += [Template(layer, (pos, clue), is_for_one_pos=True) for clue in clues if clue != pos]
        else:
            templates += [Template(layer, (clue,)) for clue in clues]
        if self._has_parts and not isinstance(self._sample.tagset, TagTable):
            templates += [
                Template(part, (pos, part), is_for_one_pos=True) for part in self._sample.troublesome
            ]
        elif self._agreeing:
            templates += [Template(layer, (layer, clue)) for clue in ("Suffix1", "Lower")]
            templates += [Template(part, (*own, part)) for part in self._agreeing for own in ((pos,), ())]
            templates += [Template(layer, (layer,), f"{layer}_{k}") for k in self._leaders]
        return templates + self._agreement_templates()

    def _agreement_templates(self) -> list[Template]:
        """A word takes a neighbour's value, or the value of the tagger that agrees with a neighbour."""
        layer, agreeing, templates = self._layer, self._agreeing, []
        for side, part in product(_SIDES, agreeing):
            others = tuple(Comparison(other, side + other) for other in agreeing if other != part)
            templates += [Template(part, (self._pos,), side + part)]
            templates += [Template(part, others, side + part)] if others else []
        for side, k in product(_SIDES, self._leaders if agreeing else ()):
            tests = [Comparison(f"{part}_{k}", side + part) for part in agreeing]
            templates += [Template(layer, each, f"{layer}_{k}") for each in (*zip(tests), tuple(tests))]
        templates += [Template(part, (self._pos,), f"{part}_{k}") for part in agreeing for k in self._leaders]
        for side, part in product(("Prev2_", "Next2_"), agreeing[:1]):
            templates += [Template(part, (self._pos,), side + part)]
        return templates

    def correcting_questions(self) -> list[Question]:
        layer, pos, agreeing, sample = self._layer, self._pos, self._agreeing, self._sample
        questions: list[Question] = [pos, *agreeing, *sample.tag_layers, layer, *self._agreements()]
        questions += [Comparison(layer, f"{layer}_{k}") for k in self._donors]
        for other in sample.layers:
            questions += [
                Comparison(other, f"{other}_{k}") for k in self._donors if k in sample.voters(other)
            ]
        questions += [*self._said(), *_SPELLING, *self._listed("")]
        if layer == "Lemma":
            lemmas = ["Lemma", *(f"Lemma_{k}" for k in self._leaders)]
            return questions + [Comparison(lemma, form) for lemma, form in product(lemmas, _FORMS)]
        for side in _SIDES:
            questions += [side + base for base in (pos, *agreeing, layer, "Shape", "Lower")]
            questions += [f"{side}XPOS"] * ("XPOS" in sample.layers)
            questions += [Comparison(part, side + part) for part in agreeing]
        for side in ("Prev2_", "Next2_"):
            questions += [side + base for base in (pos, *agreeing[:1])]
            questions += [Comparison(part, side + part) for part in agreeing[:1]]
        return questions + self._far()

    def _far(self) -> list[Question]:
        """The nearest noun, verb and so on, with which a word may agree, or which may govern it."""
        if not self._agreeing or not (landmarks := find_landmarks(self._sample)):
            return []
        k, (first, *others) = self._leaders[0], self._agreeing
        common, governor, lexical, inflected = landmarks
        questions: list[Question] = [f"Clause[{governor}]_{base}_{k}" for base in ("Lower", self._layer)]
        questions += [f"Clause[{kind}]_{self._pos}_{k}" for kind in (lexical, inflected)]
        for far in (f"{side}[{kind}]" for side, kind in product(("Prev", "Next"), common[:LANDMARKS])):
            questions += [f"{far}_{first}_{k}", *(Comparison(p, f"{far}_{p}_{k}") for p in self._agreeing)]
        for part, kind in product(others, (governor, inflected)):
            questions.append(Comparison(part, f"Clause[{kind}]_{part}_{k}"))
        return questions

    def _agreements(self) -> list[Question]:
        parts = dict.fromkeys([*self._sample.layers, self._pos])
        return [f"Agree_{part}" for part in parts if self._sample.taggers > 1]

    def _said(self) -> list[Question]:
        """What the best taggers said of the token, and what the witnesses did."""
        own = [] if self._layer == "Lemma" else [self._layer]
        said: list[Question] = [
            f"{part}_{k}" for part in (self._pos, *self._agreeing, *own) for k in self._leaders
        ]
        said += [name for k in self._leaders for name in self._listed(f"_{k}")]
        return said + self._sample.witnessed

    def _listed(self, ending: str) -> list[str]:
        """The feature whose name is `Listed` and this ending, if there is a lexicon to ask."""
        return [f"Listed{ending}"] if self._sample.lexicon else []
