"""Write decisions into the first input's tokens. A layer whose value stays keeps its bytes."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import compress, repeat
from operator import eq, ne

from ..cache import Cache, Memo, picker, put
from ..corpus.cursor import TAG_FIELDS, Cursor
from ..corpus.inputs import Corpus
from ..engine.decide import Decided
from ..features.registry import shape
from ..formats.reader import XML
from ..tags.layers import NO_FEATS, NO_LEMMA, layers_of
from ..tags.tagset import Tagset, TagTable
from .complete import Analyses

_LEMMA_FIELDS = ("lemma", "lempos")


class Editor:
    def __init__(self, corpus: Corpus, tagset: Tagset) -> None:
        self._cursors = corpus.taggers
        self._first = corpus.taggers[0]
        # Under a table, XPOS says all that UPOS and features do, so they follow it.
        self._analyses = Analyses(corpus) if isinstance(tagset, TagTable) else None
        self._memos: dict[object, Memo[bytes]] = defaultdict(Memo)
        self._differences = Cache(self._difference)

    def apply(self, decided: Decided) -> list[bytes]:
        """Edit the first input's column of tokens in place, and return it."""
        ours, chosen = decided.table.said[0], decided.chosen
        edited = list(dict.fromkeys(chosen.tags.edited))
        pick = picker(edited)
        rows = list(compress(edited, map(ne, pick(chosen.tags), pick(ours.tags))))
        donors = list(map(decided.donors.get, rows, repeat(1)))
        for k in set(donors):
            self._write_tags(decided, k, list(compress(rows, map(eq, donors, repeat(k)))))
        rows = [row for row in dict.fromkeys(chosen.lemmas.edited) if chosen.lemmas[row] != ours.lemmas[row]]
        if self._first.reader.format == XML:
            # A mark has no lemma there, where other formats repeat it.
            rows = [row for row in rows if ours.lemmas[row] or shape(chosen.lemmas[row]) != "punctuation"]
        if rows and "lemma" in self._first.reader.fields:
            self._write_lemmas(decided, rows)
        return ours.written

    def _write_tags(self, decided: Decided, k: int, rows: list[int]) -> None:
        ours, theirs, tags = decided.table.said[0], decided.table.said[k - 1], decided.chosen.tags
        # Lemmas that no rule reads are not in the table, and come straight from their tagger's token.
        with_lemma = not ours.lemmas

        def edit(rows: Sequence[int]) -> list[bytes]:
            pick = picker(rows)
            tokens, donated = list(pick(ours.written)), pick(theirs.written)
            differences = self._differences.each(zip(pick(ours.tags), pick(tags), pick(theirs.tags)))
            groups: dict[tuple[tuple[str, ...], bool], list[int]] = defaultdict(list)
            for index, (kind, _) in enumerate(differences):
                groups[kind].append(index)
            for (names, is_whole), indexes in groups.items():
                own = picker(indexes)
                values: dict[str, Sequence[str]] = dict(
                    zip(names, zip(*(each[1] for each in own(differences))))
                )
                if k > 1:
                    values |= self._rest(
                        self._cursors[k - 1], own(donated), own(tokens), is_whole, with_lemma
                    )
                if self._analyses and names == ("tag",) and not is_whole:
                    values |= self._analyses.complete({"tag": values["tag"]}, own(tokens))
                put(tokens, indexes, self._written(own(tokens), values))
            return tokens

        if self._first.reader.tokens_recur:
            pick = picker(rows)
            keys = list(zip(pick(ours.written), pick(theirs.written), pick(tags)))
            put(ours.written, rows, self._memos[k].each(rows, keys, edit))
        else:
            put(ours.written, rows, edit(rows))

    def _difference(self, tags: tuple[str, str, str]) -> tuple[tuple[tuple[str, ...], bool], list[str]]:
        """The fields that change, whether the donor has all the layers and gave them, and the new values."""
        old, new, donated = map(layers_of, tags)
        changed = {
            name: "" if name == "feats" and value == NO_FEATS else value
            for name, before, value in zip(TAG_FIELDS, old, new)
            if value and value != before and name in self._first.tag_fields
        }
        return (tuple(changed), new == donated), list(changed.values())

    def _rest(
        self, donor: Cursor, theirs: Sequence[bytes], ours: Sequence[bytes], is_whole: bool, with_lemma: bool
    ) -> dict[str, Sequence[str]]:
        """The other fields that come with a tagger's tag."""
        shared = [name for name in self._first.reader.fields if name in donor.reader.fields]
        names = [name for name in shared if name not in (*TAG_FIELDS, *_LEMMA_FIELDS) and is_whole]
        if with_lemma:
            names += [name for name in _LEMMA_FIELDS if name in shared][-1:]
        values = dict(zip(names, donor.fields(names, theirs))) if self._first.moves_lemmas else {}
        if not all(lemmas := values.get("lemma", ())) or NO_LEMMA in lemmas:
            kept = zip(lemmas, self._first.field("lemma", ours))
            values["lemma"] = [old if new in ("", NO_LEMMA) else new for new, old in kept]
        return values

    def _write_lemmas(self, decided: Decided, rows: list[int]) -> None:
        tokens, lemmas = decided.table.said[0].written, decided.chosen.lemmas
        by_donor: dict[int, list[int]] = defaultdict(list)
        for row in rows:
            k = decided.lemma_donors.get(row, 1)
            by_donor[k if decided.table.said[k - 1].lemmas[row] == lemmas[row] else 1].append(row)
        for k, own in by_donor.items():
            pick = picker(own)
            values = {"lemma": pick(lemmas)}
            if k > 1:
                theirs = pick(decided.table.said[k - 1].written)
                values = self._rest(self._cursors[k - 1], theirs, pick(tokens), False, True) or values
            put(tokens, own, self._written(pick(tokens), values))

    def _written(self, tokens: Sequence[bytes], values: dict[str, Sequence[str]]) -> list[bytes]:
        reader = self._first.reader
        return reader.write(
            tokens, {field: values[name] for name, field in reader.fields.items() if name in values}
        )
