"""Keep in step the values that restate a layer: a second UPOS or tag, a lempos suffix, and `lemmaRef`.

Each is the winner's where its file has one. Otherwise it is what the first input's other tokens have with
the new value, or what the token's own spelling implies. Failing all that it stays, and the summary says so.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ..corpus.cursor import Cursor
from ..formats.fields import Lempos
from ..formats.tags import TAG_FIELDS
from ..tags.layers import layers_of
from .complete import Analyses

#: For some fields, by name, the new value in each token, or None where it stays.
Values = dict[str, Sequence[str | None]]

_LAYERS = (*TAG_FIELDS, "lemma")


class Donor(NamedTuple):
    """The tagger that gave some tokens their new values."""

    cursor: Cursor
    tokens: Sequence[bytes]
    tags: Sequence[str]


class _Change(NamedTuple):
    """One token's fields before the merge, those that change, and the donor's."""

    old: dict[str, str]
    new: dict[str, str]
    theirs: dict[str, str]
    #: Whether every layer of the donor's tag was taken.
    is_whole: bool

    def after(self, name: str) -> str:
        return self.new.get(name, self.old[name])


class Restated:
    def __init__(self, first: Cursor, analyses: Analyses) -> None:
        self._first = first
        self._analyses = analyses
        self._stale: set[str] = set()

    def notes(self) -> list[str]:
        return [
            f"some tokens keep their old {name}, since no input shows the one for their new analysis"
            for name in sorted(self._stale)
        ]

    def following(self, values: Values, tokens: Sequence[bytes], tags: Sequence[str], donor: Donor) -> Values:
        """The first input's other fields, once its `tokens` have the `values`, which make up the `tags`."""
        others = [name for name in self._first.reader.fields if name not in _LAYERS]
        if not others:
            return {}
        names = [*_LAYERS, *others]
        changes = [
            _Change(
                dict(zip(names, old)),
                {name: value for name, value in zip(values, new) if value is not None},
                dict(zip(names, theirs)),
                donor.cursor is not self._first and _holds(tag, donated),
            )
            for old, new, theirs, tag, donated in zip(
                zip(*self._first.fields(names, tokens)),
                zip(*values.values()),
                zip(*donor.cursor.fields(names, donor.tokens)),
                tags,
                donor.tags,
            )
        ]
        return {name: [self._follow(name, change) for change in changes] for name in others}

    def _follow(self, name: str, change: _Change) -> str | None:
        if name == "lemmaRef":
            return self._reference(change)
        if name == "lempos":
            return self._lempos(change)
        if name == "upos2":
            return change.new.get("upos") if change.old[name] else None
        if change.is_whole and change.theirs[name] and not change.new.keys().isdisjoint(TAG_FIELDS):
            return change.theirs[name]
        if "tag" not in change.new or not change.old[name]:
            return None
        if change.old[name] == change.old["tag"]:
            return change.new["tag"]
        known = self._analyses.with_value(name, "tag").get(change.new["tag"])
        if not known:
            self._stale.add(name)
        return known

    def _reference(self, change: _Change) -> str | None:
        """One lemma may have several entries, so the winner's counts even where the lemma stays."""
        old, lemma = change.old, change.after("lemma")
        is_new = lemma != old["lemma"]
        if change.theirs["lemmaRef"] not in ("", old["lemmaRef"]) and change.theirs["lemma"] == lemma:
            return change.theirs["lemmaRef"] if is_new or change.is_whole else None
        if not is_new or not old["lemmaRef"]:
            return None
        if known := self._analyses.with_value("lemmaRef", "lemma").get(lemma):
            return known
        base = old["lemmaRef"].removesuffix(old["lemma"])
        if base != old["lemmaRef"] and base.endswith(("#", "/", "=", ":")):
            return base + "%20".join(lemma.split())
        self._stale.add("lemmaRef")
        return None

    def _lempos(self, change: _Change) -> str | None:
        lemma, suffix = Lempos.parts(change.old["lempos"])
        if suffix and not change.new.keys().isdisjoint(("upos", "tag")):
            if not (found := self._suffix(change, suffix)):
                self._stale.add("lempos suffix")
            suffix = found or suffix
        return change.new.get("lemma", lemma) + suffix

    def _suffix(self, change: _Change, suffix: str) -> str | None:
        if change.is_whole and (theirs := Lempos.parts(change.theirs["lempos"])[1]):
            return theirs
        layers = [layer for layer in ("tag", "upos") if layer in change.new]
        for layer in layers:
            if known := self._analyses.suffixes(layer).get(change.new[layer]):
                return known
        layer = layers[0]
        old, new = change.old[layer][:1], change.new[layer][:1]
        if layer == "tag" and (known := suffix if old == new else self._analyses.suffixes(layer, 1).get(new)):
            return known
        return f"-{new.lower()}" if suffix == f"-{old.lower()}" and new.isalpha() else None


def _holds(tag: str, donated: str) -> bool:
    return bool(donated) and all(part in ("", own) for own, part in zip(layers_of(tag), layers_of(donated)))
