"""A tag is one string that holds up to three layers: UPOS, Feats and XPOS. The lemma is beside it.

So one comparison finds whether two taggers differ in any of them. A tag of XPOS alone is that XPOS.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from operator import itemgetter
from sys import intern
from typing import NamedTuple

#: The layers of a tag, in the order of `Layers`, and then all the layers of an analysis.
TAG_LAYERS = ("UPOS", "Feats", "XPOS")
LAYERS = (*TAG_LAYERS, "Lemma")
#: The empty list of features, which is a value. A layer that a tagger lacks is "".
NO_FEATS = "_"
#: What TreeTagger writes where it knows no lemma. Rules can test it, but it is never written.
NO_LEMMA = "<unknown>"

_PAIR = r"[A-Z][A-Za-z0-9]*(?:\[[a-z0-9]+\])?=[A-Z0-9][A-Za-z0-9,]*"
#: Whether features are spelt as UD spells them.
are_ud_feats = re.compile(rf"{_PAIR}(?:\|{_PAIR})*").fullmatch


class Layers(NamedTuple):
    upos: str = ""
    feats: str = ""
    xpos: str = ""


@lru_cache(maxsize=1 << 14)
def layers_of(tag: str) -> Layers:
    return Layers(*tag.split("\t")) if "\t" in tag else Layers(xpos=tag)


def tag_of(layers: Iterable[str]) -> str:
    """The one spelling of UPOS, features and XPOS, whatever the order of UD features.

    >>> layers_of(tag_of(["PRON", "PronType=Rel,Int|Case=Nom", "WP"]))
    Layers(upos='PRON', feats='Case=Nom|PronType=Int,Rel', xpos='WP')
    """
    return _tag_of(*layers)


@lru_cache(maxsize=1 << 14)
def _tag_of(*layers: str) -> str:
    upos, feats, xpos = (value.replace("\t", " ") for value in layers)
    return intern(f"{upos}\t{_in_order(feats)}\t{xpos}" if upos or feats else xpos)


@lru_cache(maxsize=1 << 14)
def _in_order(feats: str) -> str:
    if not are_ud_feats(feats):
        return feats
    pairs = [f"{name}={sorted_values(value)}" for name, value in pairs_of(feats).items()]
    return "|".join(sorted(pairs, key=str.lower))


def sorted_values(value: str) -> str:
    """A feature's several values, in UD's order."""
    return ",".join(sorted(value.split(","), key=str.lower))


def pairs_of(feats: str) -> dict[str, str]:
    return dict(pair.partition("=")[::2] for pair in feats.split("|") if "=" in pair)


def overlay(tag: str, other: str) -> str:
    """The other tag, with this one's values in the layers that it lacks."""
    return tag_of(new or old for old, new in zip(layers_of(tag), layers_of(other)))


def by_layer(tag: str, lemma: str = "") -> dict[str, str]:
    """The value in each layer that an analysis has."""
    return {name: value for name, value in zip(LAYERS, (*layers_of(tag), lemma)) if value}


def column_in(layer: str, tags: list[str], lemmas: list[str]) -> list[str]:
    """One layer's values, from a column of tags and one of lemmas, which may be empty."""
    if layer == "Lemma":
        return lemmas or [""] * len(tags)
    return list(map(itemgetter(TAG_LAYERS.index(layer)), map(layers_of, tags)))


def shown(tag: str) -> str:
    """A tag for people to read: `NOUN NN Number=Sing`."""
    upos, feats, xpos = layers_of(tag)
    return " ".join(value for value in (upos, xpos, feats) if value not in ("", NO_FEATS)) or feats
