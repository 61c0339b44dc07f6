"""Find the nearest token of a kind, such as `Prev[N]`, without the fixed cost of arrays. For short texts."""

from collections.abc import Sequence
from functools import partial
from itertools import compress, pairwise, repeat

from ..cache import Cache
from ..corpus.tokens import Spell, TokenTable
from ..ir import Test, is_inclusive, search_for
from .describe import Describer
from .registry import CHOSEN, Landmark, Record, by_source, shape


def is_by_tag(landmark: Landmark) -> bool:
    """Whether one tag alone says if a token is of its kind."""
    groups = by_source(test.feature for test in search_for(landmark, {}).target) if landmark.kind else {}
    return len(groups) == 1 and all(
        source.column in ("tag", CHOSEN) and not source.offset and not any(f.is_lexical for f in features)
        for source, features in groups.items()
    )


class Nearby:
    """For landmarks that go by a tag."""

    def __init__(self, describer: Describer, spell: Spell) -> None:
        self._fits = Cache(partial(_fitting, describer, spell))
        self._is_mark: Cache[bytes, bool] = Cache(lambda word: shape(spell(word)) == "punctuation")
        self._words: list[bytes] = []
        #: What has been worked out for those words, and no correction can change.
        self._found: dict[Landmark, list[int]] = {}
        self._spans: dict[bool, tuple[list[int], list[int]]] = {}

    def __call__(self, landmark: Landmark, table: TokenTable, chosen: Sequence[str]) -> list[int]:
        """For every row of the table, that of its landmark, or -1."""
        if table.words is not self._words:
            self._words, self._found, self._spans = table.words, {}, {}
        if not landmark.tagger:
            return self._search(landmark, table, chosen)
        if landmark not in self._found:
            self._found[landmark] = self._search(landmark, table, table.column("tag", landmark.tagger))
        return self._found[landmark]

    def _search(self, landmark: Landmark, table: TokenTable, tags: Sequence[str]) -> list[int]:
        rows, side = table.rows, landmark.side
        fits = bytes(map(self._fits[landmark].__getitem__, tags[: rows.stop]))
        firsts, stops = self._bounds(table, landmark.in_clause)
        before = map(fits.rfind, repeat(True), firsts, rows)
        after = map(fits.find, repeat(True), range(rows.start + 1, rows.stop + 1), stops)
        found = map(_nearer, rows, before, after) if not side else before if side < 0 else after
        return [-1] * rows.start + list(found)

    def _bounds(self, table: TokenTable, of_clauses: bool) -> tuple[list[int], list[int]]:
        """Where each token's sentence or clause starts and stops. A mark is a clause by itself."""
        if of_clauses not in self._spans:
            rows = table.rows
            edges = {*compress(rows, table.starts[rows.start :]), rows.start, rows.stop}
            if of_clauses:
                for mark in compress(rows, self._is_mark.each(table.words[rows.start : rows.stop])):
                    edges |= {mark, mark + 1}
            firsts, stops = self._spans[of_clauses] = [], []
            for first, stop in pairwise(sorted(edges)):
                firsts += [first] * (stop - first)
                stops += [stop] * (stop - first)
        return self._spans[of_clauses]


def _nearer(row: int, before: int, after: int) -> int:
    return after if after >= 0 and (before < 0 or after - row < row - before) else before


def _fitting(describer: Describer, spell: Spell, landmark: Landmark) -> Cache[str, bool]:
    tests = search_for(landmark, {}).target
    (features,) = by_source(test.feature for test in tests).values()
    records = describer.records(features, spell)
    return Cache(lambda tag: all(_has_value(records[tag], test) for test in tests))


def _has_value(record: Record, test: Test) -> bool:
    value = record[test.feature] or ""
    return test.values[0] in (value, *value.split(",") * is_inclusive(test.feature, test.values))
