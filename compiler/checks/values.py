"""Which values a feature can have, and what is wrong with one that it cannot."""

import re
from collections.abc import Callable, Collection
from dataclasses import replace

from ...grammar.diagnostics import Diagnostic, closest, suggest
from ...grammar.nodes import Text
from ...runtime.features.registry import FIELD, Feature, parse_feature, possible_values
from ...runtime.tags.tagset import ABSENT, UPOS_TAGS, OpenTagset, Tagset, TagTable
from ...runtime.tags.ud import is_ud_value, spelt_as_ud, universal_values

#: A mark is its own tag, so only a tag with one of these in it must be in the table.
LIKE_A_TAG = re.compile(r"[A-Za-z]")
#: A hint lists no more values than this.
_LISTED = 40


class Vocabulary:
    """The values of each feature under a tagset. None is a tagset that is yet to be named."""

    def __init__(self, tagset: Tagset | None) -> None:
        self._tagset = tagset
        table = tagset if isinstance(tagset, TagTable) else None
        self._tags = frozenset(table.tags if table else ())
        #: For each part of speech of the table, its name.
        self.categories = {tag[0]: name for tag, name in table.categories.items()} if table else {}

    def known(self, feature: Feature) -> frozenset[str]:
        """The values worth offering. A feature such as `Word` has others too."""
        if possible := possible_values(feature, self._tagset or Tagset()):
            return possible
        if feature.attribute:
            return universal_values(feature.attribute) | {ABSENT}
        if feature.base == "UPOS":
            return UPOS_TAGS
        if feature.base == "POS":
            return frozenset(self.categories) or UPOS_TAGS
        return self._tags if feature.base in ("Tag", "XPOS") else frozenset()

    def fault(self, feature: Feature, value: Text, alone: bool) -> Diagnostic | None:
        """What is wrong with a value. `alone` says that it is not one of a set."""
        possible = possible_values(feature, self._tagset or Tagset())
        if value.text in (possible or (ABSENT,)):
            return None
        if self._names_a_feature(feature, value):
            message = f"{value.text} is a feature, but stands here as a value"
            hint = f"write {feature.name} = @{value.text} to compare the two, or quote the value"
            return Diagnostic("E018", value.span, message, hint, f"@{value.text}" if alone else None)
        if possible or not value.text:
            return _unknown(feature, value, possible or (), "a missing value is written 0")
        if feature.source.column == "word":
            return _spelling(feature, value)
        checks: dict[str, Callable[[Feature, Text], Diagnostic | None]] = {
            "POS": self._part_of_speech,
            "UPOS": self._upos,
            "Tag": self._tag,
            "XPOS": self._tag,
            "Votes": _count,
        }
        check = self._ud_value if feature.attribute else checks.get(feature.base)
        return check(feature, value) if check else None

    def _names_a_feature(self, feature: Feature, value: Text) -> bool:
        other = None if value.quoted else parse_feature(value.text)
        if other is None or other.source.column == "start" or other.source.column.startswith(FIELD):
            return False
        # Any word reads as an attribute of the chosen tag, and a table's values may have an underscore too.
        is_numbered = not other.source.is_chosen and "_" in value.text
        return other.base == feature.base or bool(other.source.offset or (is_numbered and feature.attribute))

    def _part_of_speech(self, feature: Feature, value: Text) -> Diagnostic | None:
        text, known = value.text, self.known(feature)
        is_mark = len(text) == 1 and not LIKE_A_TAG.match(text)
        if text in known or is_mark or (len(text) == 1 and not self.categories and not self._declares_ud):
            return None
        problem = _unknown(feature, value, known)
        names = {name: letter for letter, name in self.categories.items()}
        if name := closest(text, frozenset(names)):
            return replace(problem, hint=f'did you mean "{names[name]}" ({name})?', fix=names[name])
        if not LIKE_A_TAG.search(text):
            return replace(problem, hint="the POS of a mark is its first character; test Word for the whole")
        return problem

    def _upos(self, feature: Feature, value: Text) -> Diagnostic | None:
        """A file's coarse tags need not be UD's, so only a plain slip is an error."""
        if value.text in UPOS_TAGS:
            return None
        meant = closest(value.text, UPOS_TAGS)
        is_slip = meant and (self._declares_ud or sorted(meant) == sorted(value.text))
        # CONJ is the first version's CCONJ.
        if is_slip and value.text != "CONJ":
            return _unknown(feature, value, UPOS_TAGS)
        hint = "ignore this if your files have coarse tags of their own"
        return suggest("W007", value, f'"{value.text}" is not a UPOS tag of UD', UPOS_TAGS, hint)

    @property
    def _declares_ud(self) -> bool:
        return isinstance(self._tagset, OpenTagset)

    def _tag(self, feature: Feature, value: Text) -> Diagnostic | None:
        if not self._tags or value.text in self._tags or not LIKE_A_TAG.search(value.text):
            return None
        return _unknown(feature, value, self._tags, "it is neither a tag of the table nor a mark")

    def _ud_value(self, feature: Feature, value: Text) -> Diagnostic | None:
        """A language may have values of its own, but they are spelt as UD spells all, and need TAGSET UD."""
        if self._tagset is None or is_ud_value(feature.base, value.text):
            return None
        known, well_formed = universal_values(feature.base), spelt_as_ud(feature.base, value.text)
        if well_formed and self._declares_ud:
            message = f'"{value.text}" is not a universal value of {feature.base}'
            return suggest("W007", value, message, known, "ignore this if your language defines it")
        problem = _unknown(feature, value, known, "UD values begin with a capital or a digit")
        if value.text[:3].title() in known and not problem.fix:
            fix = value.text[:3].title()
            problem = replace(problem, hint=f'did you mean "{fix}"?', fix=fix)
        if self._declares_ud:
            return problem
        if well_formed:
            return replace(problem, message=f"{problem.message} in UD; TAGSET UD allows a language's own")
        hint = f"name the tag table with --tagset; if the tags are UD's, {problem.hint}"
        return replace(problem, message=f"{problem.message} in UD, and no tag table is named", hint=hint)


def _unknown(feature: Feature, value: Text, known: Collection[str], otherwise: str = "") -> Diagnostic:
    hint = f"it can be {', '.join(sorted(known))}" if 0 < len(known) <= _LISTED else otherwise
    return suggest("E012", value, f'{feature.name} has no value "{value.text}"', known, hint)


def _count(feature: Feature, value: Text) -> Diagnostic | None:
    counts = re.fullmatch("[1-9][0-9]*", value.text)
    return None if counts else _unknown(feature, value, (), "it is a number of taggers, such as 2")


def _spelling(feature: Feature, value: Text) -> Diagnostic | None:
    if feature.base == "Word":
        return None
    if feature.base != "Lower" and len(value.text) > int(feature.base[-1]):
        return _unknown(feature, value, (), f"it has at most {feature.base[-1]} characters")
    if value.text != value.text.lower():
        return _unknown(feature, value, [value.text.lower()])
    return None
