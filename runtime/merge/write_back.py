"""Write decisions into the first input's tokens. A tag brings the rest of its analysis with it."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import compress

from ..cache import Memo, picker, put
from ..corpus.cursor import Cursor
from ..corpus.inputs import Corpus
from ..corpus.tokens import Tokens
from ..engine.decide import Decided
from ..tags.tagset import ud_parts
from .complete import BOUND_TO_TAG, Analyses


class Editor:
    def __init__(self, corpus: Corpus) -> None:
        self._first, *self._others = corpus.taggers
        self._analyses = Analyses(corpus)
        self.notes = self._analyses.notes
        self._memos: dict[tuple[object, ...], Memo[bytes]] = defaultdict(Memo)

    def apply(self, decided: Decided) -> list[bytes]:
        """Edit the first input's column of tokens in place, and return it."""
        ours, *others = decided.table.taggers
        tokens = ours.written
        lemma_rows = {row for row, winner in zip(decided.lemmas.rows, decided.lemmas.winners) if winner}
        decided_rows, donors, novel = decided.donors()
        for k, (winner, theirs) in enumerate(zip(self._others, others), 2):
            rows = list(compress(decided_rows, map(k.__eq__, donors)))
            if len(self._others) > 1:
                rows = [row for row in rows if theirs.tags[row] != ours.tags[row]]
            names = list(self._first.reader.fields)
            if lemma_rows:
                names = [name for name in names if name != "lemma"]
                chosen = [
                    row
                    for row, by in zip(decided.lemmas.rows, decided.lemmas.winners)
                    if by == k and theirs.written[row]
                ]
                lemmas = sorted({*rows} - lemma_rows | {*chosen})
                self._copy(["lemma"], winner, k, lemmas, theirs, tokens)
            self._copy(names, winner, k, rows, theirs, tokens)
        if novel:
            self._retag(novel, tokens)
        return tokens

    def _retag(self, tags: dict[int, str], tokens: list[bytes]) -> None:
        """Write tags that no tagger gave. The lemma stays."""
        values: dict[str, Sequence[str]] = {"tag": list(tags.values())}
        if self._first.tag_fields != ("tag",):
            values = dict(zip(("upos", "feats"), zip(*map(ud_parts, tags.values()))))
        put(tokens, list(tags), self._written(picker(list(tags))(tokens), values))

    def _copy(
        self, names: list[str], winner: Cursor, k: int, rows: list[int], theirs: Tokens, tokens: list[bytes]
    ) -> None:
        def edit(rows: Sequence[int]) -> list[bytes]:
            pick = picker(rows)
            return self._edited(names, winner, pick(tokens), pick(theirs.written), pick(theirs.tags))

        if rows and self._first.reader.tokens_recur:
            pick = picker(rows)
            pairs = list(zip(pick(tokens), pick(theirs.written)))
            put(tokens, rows, self._memos[k, *names].each(rows, pairs, edit))
        elif rows:
            put(tokens, rows, edit(rows))

    def _edited(
        self,
        names: list[str],
        winner: Cursor,
        ours: Sequence[bytes],
        theirs: Sequence[bytes],
        tags: Sequence[str],
    ) -> list[bytes]:
        """Our tokens, with the named fields of theirs."""
        first = self._first
        shared = first.reader.fields.keys() & winner.reader.fields
        names = [name for name in names if name in shared and not (name == "lemma" and "lempos" in shared)]
        has_tags = "tag" in names and first.tag_fields == winner.tag_fields == ("tag",)
        unread = [name for name in names if not (has_tags and name == "tag")]
        read = dict(zip(unread, winner.fields(unread, theirs)))
        values = {name: read.get(name, tags) for name in names}
        if not all(values.get("lemma", ())):
            values["lemma"] = [new or old for new, old in zip(values["lemma"], first.field("lemma", ours))]
        return self._written(ours, values)

    def _written(self, tokens: Sequence[bytes], values: dict[str, Sequence[str]]) -> list[bytes]:
        """Our tokens with the values, and with the rest of the analysis that a new tag calls for."""
        given = {name: values[name] for name in BOUND_TO_TAG if name in values}
        values = values | self._analyses.complete(given, tokens)
        reader = self._first.reader
        return reader.write(
            tokens, {field: values[name] for name, field in reader.fields.items() if name in values}
        )
