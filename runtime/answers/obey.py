"""Put a person's answers over what the rules decided. Rules do not see them, so no other token changes."""

from collections.abc import Sequence
from copy import copy

from ..engine.chosen import Chosen
from ..engine.decide import Answered, Decided, Engine
from ..tags.layers import TAG_LAYERS, overlay, tag_of
from ..tags.tagset import Tagset, TagTable
from .questions import Question

#: The answered questions of a table, by row.
Placed = dict[int, list[Question]]


def with_answers(tag: str, lemma: str, answers: Sequence[Question]) -> tuple[str, str]:
    given = {each.layer: each.answer for each in answers}
    return overlay(tag, tag_of(given.get(layer, "") for layer in TAG_LAYERS)), given.get("Lemma", lemma)


def obey(engine: Engine, tagset: Tagset, decided: Decided, placed: Placed, source: str) -> Decided:
    """Only answered layers change, but for a tag table, under which an XPOS brings its tagger's analysis.

    The table must hold lemmas.
    """
    if not placed:
        return decided
    obeyed = _copy_of(decided)
    obeyed.by_rules = decided
    obeyed.answers = {
        row: [Answered(each.layer, each.answer, f"{source}:{each.row}") for each in answers]
        for row, answers in placed.items()
    }
    tags, lemmas = obeyed.chosen.tags, obeyed.chosen.lemmas
    said = decided.table.answers("lemma")
    if not isinstance(tagset, TagTable):
        obeyed.own_lemmas.update(placed)
    for row, answers in placed.items():
        tag, _ = with_answers(tags[row], "", answers)
        if tag != tags[row]:
            tags.put([row], [tag])
            engine.find_donors(obeyed, [row])
        # A donor's analysis must not undo the token's other answers.
        tag, lemma = with_answers(tags[row], lemmas[row], answers)
        tags.put([row], [tag])
        if lemma != lemmas[row]:
            lemmas.put([row], [lemma])
            obeyed.lemma_donors[row] = next((k for k, each in enumerate(said, 1) if each[row] == lemma), 1)
    return obeyed


def _copy_of(decided: Decided) -> Decided:
    other = copy(decided)
    other.donors, other.lemma_donors = decided.donors.copy(), decided.lemma_donors.copy()
    other.own_lemmas = decided.own_lemmas.copy()
    other.chosen = Chosen(decided.table)
    for name in ("tag", "lemma"):
        column = decided.chosen.column(name)
        other.chosen.column(name).put(column.edited, map(column.__getitem__, column.edited))
    return other
