"""What is particular to TreeTagger's output: its tags for a sentence's end, and its probabilities."""

import re
from collections.abc import Iterable

from ..fields import Field
from .names import Table
from .sample import Sample

#: In the English, French and Italian parameter files, the German ones, and the Spanish.
_FINAL_TAGS = frozenset({"SENT", "$.", "FS"})
#: A cell of `-prob` output. Less likely analyses follow in further cells.
_SCORED = re.compile(r"(?P<tag>\S++)\s(?:(?P<lemma>.+)\s)?[01]\.\d++")


class Scored(Field):
    """The tag or the lemma of `VVP bark 0.971000`."""

    def __init__(self, part: str) -> None:
        super().__init__(1, "column 2")
        self._part = part

    def get(self, text: str) -> str:
        found = _SCORED.fullmatch(text)
        value = found[self._part] if found else text if self._part == "tag" else ""
        return value or ""

    def put(self, text: str, value: str) -> str:
        found = _SCORED.fullmatch(text)
        if self._part == "tag":
            value = value.replace(" ", "_")
        if not found or not found[self._part]:
            return value if self._part == "tag" else text
        return text[: found.start(self._part)] + (value or "_") + text[found.end(self._part) :]


def _scored(table: Table) -> list[re.Match[str]]:
    return [found for cells in table if cells[1:] and (found := _SCORED.fullmatch(cells[1].strip()))]


def has_probabilities(table: Table) -> bool:
    return 2 * len(_scored(table[:50])) > len(table[:50])


def scored_fields(table: Table) -> dict[str, Field]:
    parts = ("tag", "lemma") if any(found["lemma"] for found in _scored(table)) else ("tag",)
    return {part: Scored(part) for part in parts}


def final_tags(sample: Sample, tags: Iterable[str]) -> frozenset[str]:
    return frozenset() if sample.marks_sentences else _FINAL_TAGS.intersection(tags)
