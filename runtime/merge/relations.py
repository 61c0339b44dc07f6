"""Which parts of speech Universal Dependencies allows under a relation. A merge never changes relations."""

from ..tags.layers import layers_of, pairs_of
from ..tags.tagset import UPOS_TAGS

_CONTENT = {"PROPN", "ADJ", "PRON", "DET", "NUM", "AUX"}
_ALLOWED = {
    "advmod": {"ADV", "ADJ", "CCONJ", "DET", "PART", "SYM"},
    "aux": {"AUX"},
    "case": UPOS_TAGS - _CONTENT,
    "cc": UPOS_TAGS - _CONTENT - {"NOUN", "VERB", "INTJ"},
    "cop": {"AUX", "PRON", "DET", "SYM"},
    "det": {"DET", "PRON"},
    "expl": {"PRON", "DET", "PART"},
    "fixed": UPOS_TAGS - {"PROPN"},
    "goeswith": {"X"},
    "mark": UPOS_TAGS - _CONTENT - {"NOUN", "INTJ"},
    "nummod": {"NUM", "NOUN", "SYM"},
    "punct": {"PUNCT"},
}
_OTHERS = """acl advcl amod appos ccomp clf compound conj csubj dep discourse dislocated flat iobj list nmod
    nsubj obj obl orphan parataxis reparandum vocative xcomp"""
_WITHOUT_PUNCTUATION = {*_OTHERS.split(), *_ALLOWED} - {"punct"}


def contradicts(tag: str, relation: str) -> bool:
    """A fixed expression's first word has the `ExtPos` of the whole. Other schemes' labels fit any tag.

    >>> contradicts("VERB\\t_\\tVBZ", "aux:pass"), contradicts("ADP\\tExtPos=ADV\\tIN", "advmod")
    (True, False)
    """
    upos, feats, _ = layers_of(tag)
    upos, relation = pairs_of(feats).get("ExtPos", upos), relation.partition(":")[0]
    if upos == "PUNCT":
        return relation in _WITHOUT_PUNCTUATION
    return upos in UPOS_TAGS and upos not in _ALLOWED.get(relation, UPOS_TAGS)
