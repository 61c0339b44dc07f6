"""A token as the report and the workbench list it: in its sentence, with everyone's value in one layer."""

from typing import NamedTuple

from ...runtime.tags.layers import TAG_LAYERS, layers_of, shown
from ..sentences import Context, Sentences

#: How many words are shown on each side.
REACH = 12


class Token(NamedTuple):
    context: Context
    taggers: tuple[str, ...]
    merged: str
    #: "" where there is none, or the token is not scored.
    gold: str


def value_in(layer: str, tags: list[str], lemmas: list[str], row: int) -> str:
    """The value in a layer, or the whole "Tag"."""
    if layer == "Tag":
        return shown(tags[row])
    if layer == "Lemma":
        return lemmas[row] if lemmas else ""
    return layers_of(tags[row])[TAG_LAYERS.index(layer)]


def merged_in(sentences: Sentences, layer: str, row: int) -> str:
    return value_in(layer, sentences.decided.chosen.tags, sentences.decided.chosen.lemmas, row)


def gold_in(sentences: Sentences, layer: str, row: int) -> str:
    gold = sentences.table.gold
    return value_in(layer, gold.tags, gold.lemmas, row) if gold and sentences.counted[row] else ""


def token_at(sentences: Sentences, row: int, layer: str) -> Token:
    return Token(
        sentences.context(row, REACH),
        tuple(value_in(layer, said.tags, said.lemmas, row) for said in sentences.table.said),
        merged_in(sentences, layer, row),
        gold_in(sentences, layer, row),
    )
