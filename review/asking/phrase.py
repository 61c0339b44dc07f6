"""Put a question so that a person can answer it without opening the corpus or the tagset's manual."""

import os
from collections.abc import Sequence

from ...runtime.answers.questions import Question
from ...runtime.engine.reasons import spell_out
from ...runtime.tags.layers import NO_FEATS, by_layer, layers_of, shown, tag_of
from ...runtime.tags.tagset import Tagset, TagTable
from ..inputs import Inputs
from ..sentences import Sentences
from ..wording import printable

#: How many characters of a sentence are shown on each side of its word. A spreadsheet's cells are limited.
_SHOWN = 1_000

_UPOS_NAMES = {
    "ADJ": "adjective",
    "ADP": "adposition",
    "ADV": "adverb",
    "AUX": "auxiliary",
    "CCONJ": "coordinating conjunction",
    "DET": "determiner",
    "INTJ": "interjection",
    "NOUN": "noun",
    "NUM": "numeral",
    "PART": "particle",
    "PRON": "pronoun",
    "PROPN": "proper noun",
    "PUNCT": "punctuation",
    "SCONJ": "subordinating conjunction",
    "SYM": "symbol",
    "VERB": "verb",
    "X": "other",
}


def askable_layers(sentences: Sentences) -> list[str]:
    """Those that a merge can write. Under a tag table, XPOS says all that UPOS and features do."""
    follow = ("UPOS", "Feats") if isinstance(sentences.program.tagset, TagTable) else ()
    return [layer for layer in sentences.vocabulary.writable if layer not in follow]


def name_in_questions(texts: Inputs, file: str) -> str:
    """What questions call one of the first input's files."""
    own = os.path.relpath(file, texts.inputs[0]) if texts.are_folders else file
    return texts.answers.names.get(file, own) if texts.answers else own


def question_on(sentences: Sentences, row: int, layer: str, file: str, doubt: str = "") -> Question:
    _, token, before, word, after = sentences.context(row)
    tags = [each.tags[row] for each in sentences.table.votes]
    lemmas = [each.lemmas[row] for each in sentences.table.votes]
    values = tuple(by_layer(*analysis).get(layer, "") for analysis in zip(tags, lemmas))
    sentence = printable(f"{before[-_SHOWN:]} [{word[:_SHOWN]}] {after[:_SHOWN]}".strip())
    readings = _readings(sentences.program.tagset, layer, values, tags)
    return Question(file, token, layer, word, values, sentence, readings, doubt)


def _readings(tagset: Tagset, layer: str, values: Sequence[str], tags: Sequence[str]) -> str:
    """What each value means, after the numbers of the taggers that gave it: `1, 3: noun; 2: verb`."""
    distinct = list(dict.fromkeys(filter(None, values)))
    parts = []
    for value in distinct:
        taggers = [k for k, other in enumerate(values, 1) if other == value]
        reading = reading_of(tagset, layer, value, distinct, tags[taggers[0] - 1])
        if layer in ("XPOS", "Lemma"):
            reading = f"{value} ({reading})" if reading else value
        parts.append(f"{', '.join(map(str, taggers))}: {reading}")
    return "; ".join(parts)


def reading_of(tagset: Tagset, layer: str, value: str, offered: Sequence[str], tag: str) -> str:
    """What one of the offered values means. `tag` is that of a tagger which gave it."""
    if layer == "UPOS":
        return _UPOS_NAMES.get(value, value)
    return _own_features(value, offered) if layer == "Feats" else _rest_of(tagset, layer, tag)


def _own_features(feats: str, all_feats: Sequence[str]) -> str:
    """Only where the taggers part, since long lists of features are hard to compare."""
    if feats == NO_FEATS:
        return "no features"
    shared = set.intersection(*(set(each.split("|")) for each in all_feats)) if len(all_feats) > 1 else ()
    return " ".join(pair for pair in feats.split("|") if pair not in shared) or "only what all have"


def _rest_of(tagset: Tagset, layer: str, tag: str) -> str:
    """What explains a tagger's XPOS or lemma: the table's reading, or that tagger's other layers."""
    upos, feats, xpos = layers_of(tag)
    if layer == "Lemma":
        return _UPOS_NAMES.get(upos, upos) or spell_out(tagset, xpos).partition(" ")[0] or xpos
    return spell_out(tagset, xpos) or shown(tag_of((upos, feats.replace("|", " "), "")))
