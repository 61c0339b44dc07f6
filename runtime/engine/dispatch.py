"""The back end that calls a module's generated functions, with a record of features for each source."""

from bisect import bisect, bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache, partial
from itertools import compress, repeat
from operator import itemgetter
from typing import Any

from ..cache import Memo, picker
from ..corpus.tokens import EDGE, EDGE_WORD, Spell, TokenTable
from ..features.describe import Describer
from ..features.registry import CHOSEN, CHOSEN_LEMMA, Feature, Landmark, Record, by_source
from ..lexicon.lookup import Lexicon
from ..program import RuleList
from .chosen import Chosen

#: From some landmarks, a table, some rows and the chosen values, to the row of each one's landmark, or -1.
Locate = Callable[[tuple[Landmark, ...], TokenTable, Sequence[int], Chosen | None], list[Sequence[int]]]
#: The cell of a landmark that is not found, in the columns where that is not `EDGE`.
_NOWHERE = {"word": EDGE_WORD, "tags": (EDGE,), "lemmas": (EDGE,)}


def _shifted(rows: Sequence[int], offset: int) -> Callable[[Any], Sequence[Any]]:
    """What gathers, from a column, the cells at some distance from the rows."""
    if isinstance(rows, range):
        return itemgetter(slice(rows.start + offset, rows.stop + offset, rows.step))
    return picker([row + offset for row in rows] if offset else rows)


class Records:
    """Reads some features. Records are kept for each cell, so a token costs one look-up for each source."""

    def __init__(
        self,
        names: Sequence[str],
        describer: Describer,
        spell: Spell,
        locate: Locate | None = None,
        lexicon: Lexicon | None = None,
    ) -> None:
        self._locate = locate
        self._caches = {source: describer.records(each, spell) for source, each in by_source(names).items()}
        self.offsets = {0, *(source.offset for source in self._caches)}
        self.landmarks = tuple(dict.fromkeys(source.landmark for source in self._caches if source.landmark))
        self._lexicon, self._spell = lexicon, spell
        self._lexical = by_source(f.name for each in by_source(names).values() for f in each if f.is_lexical)
        self.columns = {source.column for source in self._caches} | ({"word"} if self._lexical else set())

    def __call__(
        self, table: TokenTable, rows: Sequence[int], chosen: Chosen | None = None
    ) -> list[list[Record]]:
        """For each source, each row's record."""
        pickers = {offset: _shifted(rows, offset) for offset in self.offsets}
        located = self._locate(self.landmarks, table, rows, chosen) if self._locate and self.landmarks else ()
        found = dict(zip(self.landmarks, located))
        records = []
        for source, known in self._caches.items():
            column, offset, tagger, landmark = source
            pick = picker(found[landmark]) if landmark else pickers[offset]
            if column in ("tags", "lemmas"):
                cells: Iterable[Any] = zip(*map(pick, table.answers(column[:-1])))
            elif not chosen or column not in (CHOSEN, CHOSEN_LEMMA):
                cells = pick(table.column(column, tagger))
            else:
                cells = pick(chosen.tags if column == CHOSEN else chosen.lemmas)
                if offset and not landmark:
                    here, there = pickers[0](table.sentence_numbers), pick(table.sentence_numbers)
                    cells = [cell if one == other else EDGE for cell, one, other in zip(cells, here, there)]
            if landmark:
                nowhere = _NOWHERE.get(column, EDGE)
                cells = [cell if row >= 0 else nowhere for cell, row in zip(cells, found[landmark])]
            records.append(list(map(known.__getitem__, cells)))
            if features := self._lexical.get(source):
                records[-1] = [
                    *map(partial(self._with_listed, features), records[-1], pick(table.words), cells)
                ]
        return records

    def _with_listed(self, features: list[Feature], record: Record, word: bytes, tag: str) -> Record:
        assert self._lexicon
        if tag == EDGE:
            return record
        listed = self._lexicon.features[self._spell(word), tag]
        return {**record, **{feature.name: listed[feature.base] for feature in features}}


@lru_cache(maxsize=8)
def _memo(rules: RuleList, describer: Describer) -> Memo[int]:
    """For rules that read only tags, which mean the same in every file of a folder."""
    return Memo()


class Dispatch:
    def __init__(self, describer: Describer, spell: Spell, locate: Locate, lexicon: Lexicon | None) -> None:
        self.records = cache(lambda names: Records(names, describer, spell, locate, lexicon))
        self._describer = describer

    def first_match(
        self,
        rules: RuleList,
        table: TokenTable,
        rows: Sequence[int],
        chosen: Chosen | None = None,
        since: Sequence[int] | None = None,
    ) -> list[int]:
        function, records = rules.function, self.records(rules.features)
        assert function

        def compute(rows: Sequence[int]) -> list[int]:
            if chosen:
                return list(map(function, *records(table, rows, chosen), since or repeat(0)))
            return list(map(function, *records(table, rows))) if records.columns else [function()] * len(rows)

        # Runs of tags recur, in a quarter of the cases within 100,000 words. Runs of words seldom do.
        if chosen or records.landmarks or not records.columns or not records.columns <= {"tag", "tags"}:
            return compute(rows)
        pickers = [_shifted(rows, offset) for offset in records.offsets]
        inputs = table.taggers if table.votes is table.taggers else table.taggers + table.votes
        keys = zip(*[pick(each.tags) for pick in pickers for each in inputs])
        return _memo(rules, self._describer).each(rows, list(keys), compute)

    def in_turn(
        self, rules: RuleList, table: TokenTable, rows: Sequence[int], chosen: Chosen
    ) -> Iterator[tuple[int, list[int]]]:
        """Each row waits for its next rule that holds, and is asked again after a match within its reach."""
        sentence = table.sentence_numbers
        reach = len(sentence) if rules.sees_far else rules.reach
        waiting: dict[int, int] = {}
        since = 0
        while True:
            found = self.first_match(rules, table, rows, chosen, [since] * len(rows))
            waiting.update(zip(rows, found))
            due = min(waiting.values(), default=rules.no_rule)
            if due == rules.no_rule:
                return
            matches = list(compress(waiting, map(due.__eq__, waiting.values())))
            yield due, matches
            near: set[int] = set()
            for row in matches:
                first, stop = bisect_left(sentence, sentence[row]), bisect(sentence, sentence[row])
                near.update(range(max(first, row - reach), min(stop, row + reach + 1)))
            rows, since = list(near), due + 1
