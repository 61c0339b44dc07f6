"""The tags that a token may get: the one that the rules chose, the taggers' own, then those proposed."""

from collections.abc import Collection, Sequence
from functools import partial
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from ..cache import Cache
from ..features.arrays import Answers, Coder, Codes, FeatureArrays, Positions
from ..ir import MAX_CANDIDATES, Table
from ..tags.layers import overlay
from ..tags.retag import Retagger
from ..tags.tagset import Tagset, TagTable
from .all_matches import Matcher
from .lattice import Lattice, spread


class Proposer:
    def __init__(self, tables: Sequence[Table], coder: Coder, tagset: Tagset) -> None:
        self._coder = coder
        self._table = tagset if isinstance(tagset, TagTable) else None
        self._completed = Cache(partial(_complete, Retagger(tagset)))
        self._matcher = Matcher(tables, coder.values)
        #: For each table: where each state's tags begin, how many they are, and all the tags.
        self._proposed: list[tuple[Codes, Codes, Codes]] = []
        for table, holding in zip(tables, self._matcher.holding):
            tags = [sorted({tag for index in rows for tag in table.rows[index][1]}) for rows in holding]
            counts = np.array([*map(len, tags)])
            self._proposed.append((counts.cumsum() - counts, counts, coder.tags.codes(chain(*tags))))
        # Alphabetical, so that no tie depends on the order of the rules.
        ordered = coder.tags.codes(sorted({tag for table in tables for row in table.rows for tag in row[1]}))
        self._ranks = np.zeros(len(coder.tags), np.intp)
        self._ranks[ordered] = np.arange(len(ordered))

    def __call__(
        self,
        arrays: FeatureArrays,
        span: range,
        chosen: Codes,
        pinned: Sequence[int] = (),
        fixed: Collection[str] = (),
    ) -> Lattice:
        """The candidates in a span of whole sentences. `chosen` has a tag for each row of the table.

        `fixed` holds tags that stay as they are, being a mark's own text.
        """
        coder, every = self._coder, np.arange(span.start, span.stop)
        chosen = chosen[every]
        is_open = self._usable(chosen, fixed)
        is_open[np.array(pinned, np.intp) - span.start] = False
        open_rows = every[is_open]
        offers = [(open_rows, said[open_rows]) for said in arrays.said()]
        offers.append(self._proposals(arrays, open_rows))
        if any("\t" in coder.tags.named[code] for code in np.flatnonzero(np.bincount(chosen)).tolist()):
            # The taggers' offers come first, and the proposals last.
            offers = [
                (rows, self._whole(chosen[rows - span.start], tags, index == len(offers) - 1))
                for index, (rows, tags) in enumerate(offers)
            ]
        rows, tags = map(np.concatenate, zip(*offers))
        usable = self._usable(tags, fixed)
        rows, tags = np.append(every, rows[usable]), np.append(chosen, tags[usable])
        kept = np.sort(np.unique(rows * len(coder.tags) + tags, return_index=True)[1])
        kept = kept[rows[kept].argsort(kind="stable")]
        kept = kept[np.arange(len(kept)) - rows[kept].searchsorted(rows[kept]) < MAX_CANDIDATES]
        starts = every[arrays.starts[every]]
        return Lattice(rows[kept], tags[kept], starts)

    def _whole(self, chosen: Codes, offered: Codes, proposed: bool) -> Codes:
        """The offered tags, with the chosen ones' values in the layers that they lack."""
        tags, size = self._coder.tags, len(self._coder.tags)
        pairs, inverse = np.unique(chosen * size + offered, return_inverse=True)
        keys = ((tags.named[pair // size], tags.named[pair % size], proposed) for pair in pairs.tolist())
        return tags.codes(self._completed.each(keys))[inverse]

    def holding(self, arrays: FeatureArrays, rows: Codes) -> list[list[tuple[int, Sequence[str]]]]:
        """For each row, the index and the tags of each rule that holds there."""
        rules: list[list[tuple[int, Sequence[str]]]] = [[] for _ in rows]
        found = self._matcher(Answers(arrays, Positions(rows)), len(rows))
        for table, holding, states in zip(self._matcher.tables, self._matcher.holding, found):
            for at_row, state in zip(rules, states.tolist()):
                at_row += map(table.outcome, holding[state])
        return rules

    def _proposals(self, arrays: FeatureArrays, rows: Codes) -> tuple[Codes, Codes]:
        offers = [(rows[:0], rows[:0])]
        found = self._matcher(Answers(arrays, Positions(rows)), len(rows))
        for states, (firsts, counts, tags) in zip(found, self._proposed):
            offers.append((rows.repeat(counts[states]), tags[spread(firsts[states], counts[states])]))
        rows, tags = map(np.concatenate, zip(*offers))
        order = self._ranks[tags].argsort()
        return rows[order], tags[order]

    def _usable(self, tags: Codes, fixed: Collection[str]) -> NDArray[np.bool_]:
        seen = np.bincount(tags)
        named, table = self._coder.tags.named, self._table
        usable = np.zeros(len(seen), bool)
        for code in np.flatnonzero(seen).tolist():
            tag = named[code]
            usable[code] = tag and tag not in fixed and (table is None or table.whole(tag) in table.tags)
        return usable[tags]


def _complete(retag: Retagger, key: tuple[str, str, bool]) -> str:
    chosen, offered, proposed = key
    return retag(chosen, "Tag", offered) if proposed else overlay(chosen, offered)
