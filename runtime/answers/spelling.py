"""Tell a mistyped tag from a rare one, by the tag table, by UD's values and by the tags in the text."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches
from typing import NamedTuple

from ..corpus.tokens import TokenTable
from ..tags.layers import NO_FEATS, TAG_LAYERS, are_ud_feats, layers_of
from ..tags.tagset import UPOS_TAGS, Tagset, TagTable
from ..tags.ud import is_ud_value, universal_values
from .questions import INSIST, Question


class Mistake(NamedTuple):
    message: str
    #: Where nothing lists a layer's values, one that no tagger uses may yet be right.
    is_certain: bool = True


class Spelling:
    """Knows the values that the questions offer, and those of the tables that it is given."""

    def __init__(self, tagset: Tagset, questions: Iterable[Question] = ()) -> None:
        self._table = tagset if isinstance(tagset, TagTable) else None
        #: By layer.
        self.seen: dict[str, set[str]] = {layer: set() for layer in TAG_LAYERS}
        for question in questions:
            if question.layer in self.seen:
                self.seen[question.layer].update(filter(None, question.values))

    def add(self, table: TokenTable) -> None:
        """A witness's values do not count, since they are in another code set."""
        rows = slice(table.start, table.stop)
        tags = set().union(*(each.tags[rows] for each in [*table.votes, *filter(None, [table.gold])]))
        for layer, values in zip(TAG_LAYERS, zip(*map(layers_of, tags))):
            self.seen[layer].update(filter(None, values))

    def mistake(self, question: Question) -> Mistake | None:
        """What seems wrong with an answer, by the text seen so far."""
        layer, value = question.layer, question.answer
        if layer == "Lemma" or question.insisted or value in self.seen[layer]:
            return None
        seen = self.seen[layer]
        if layer == "XPOS" and self._table:
            return _unless_in(self._table.tags, question, f"is not in {self._table.name}")
        if not seen:
            return Mistake(f"no tagger gives {layer}")
        if layer == "UPOS" and not seen.isdisjoint(UPOS_TAGS):
            return _unless_in(UPOS_TAGS | seen, question, "is no UPOS")
        if layer == "Feats" and any(map(are_ud_feats, seen)):
            return None if value == NO_FEATS else self._in_features(value)
        if _is_like(value, seen):
            return None
        in_other_case = value.lower() in map(str.lower, seen)
        return _unless_in(seen, question, f"is no {layer} that a tagger gives in this text", in_other_case)

    def _in_features(self, feats: str) -> Mistake | None:
        known: dict[str, set[str]] = {name: set() for name in Tagset.attributes}
        for pair in "|".join(self.seen["Feats"]).split("|"):
            name, _, values = pair.partition("=")
            known.setdefault(name, set()).update(values.split(","))
        for pair in feats.split("|"):
            name, _, values = pair.partition("=")
            if not values or "=" in values:
                return Mistake(f'features are written as in Case=Nom|Number=Sing, or _ for none: "{feats}"')
            if name not in known and name.partition("[")[0] not in known:
                is_certain = not are_ud_feats(pair) or bool(_closest(name, known))
                return Mistake(f'"{name}" is no feature; {_hint(_closest(name, known))}', is_certain)
            own = known.get(name, set()) | universal_values(name)
            for value in values.split(","):
                if value not in own and not is_ud_value(name, value):
                    return Mistake(f'{name} has no value "{value}"; {_hint(_closest(value, own))}')
        return None


def _is_like(tag: str, seen: Collection[str]) -> bool:
    """Whether each letter is in its place in some tag that starts alike. No text has all of a rich tagset."""
    places = {place for other in seen if other[0] == tag[0] for place in enumerate(other)}
    return len(tag) > 3 and places.issuperset(enumerate(tag)) and len(tag) in map(len, seen)


def _unless_in(
    known: Collection[str], question: Question, problem: str, is_certain: bool = True
) -> Mistake | None:
    value = question.answer
    if value in known:
        return None
    offered = [each for each in question.values if each in known]
    close = _closest(value, known, 1) or _closest(value, offered) or _closest(value, known)
    return Mistake(f'"{value}" {problem}; {_hint(close)}', is_certain)


def _closest(value: str, known: Collection[str], likeness: float = 0.6) -> str:
    folded = {each.lower(): each for each in sorted(known)}
    matches = get_close_matches(value.lower(), folded, 1, likeness)
    return folded[matches[0]] if matches else ""


def _hint(close: str) -> str:
    insist = f"it is right, end the answer with {INSIST}"
    return f'did you mean "{close}"? If {insist}' if close else f"if {insist}"
