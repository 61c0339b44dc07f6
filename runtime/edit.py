"""Write decisions into the first input's tokens. A tag brings the rest of its analysis with it."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import compress

from .cache import Memo, picker, put
from .corpus import Corpus
from .cursor import Columns, Cursor
from .decide import Decided
from .formats.fields import Field
from .tagset import ud_parts

#: Fields that would contradict a new tag, and so are emptied where the winner has nothing to put in them.
BOUND_TO_TAG = ("tag", "upos", "feats")


class Editor:
    def __init__(self, corpus: Corpus) -> None:
        self._first, *self._others = corpus.taggers
        #: The fields that were emptied for want of a value.
        self.emptied: set[str] = set()
        self._memos: dict[tuple[object, ...], Memo[bytes]] = defaultdict(Memo)

    def apply(self, decided: Decided) -> list[bytes]:
        """Edit the first input's column of tokens in place, and return it."""
        columns = decided.batch.columns
        tokens = columns["token1"]
        lemma_rows = {row for row, winner in zip(decided.lemmas.rows, decided.lemmas.winners) if winner}
        decided_rows, donors, novel = decided.donors()
        for k, winner in enumerate(self._others, 2):
            rows = list(compress(decided_rows, map(k.__eq__, donors)))
            if len(self._others) > 1:
                rows = [row for row in rows if columns[f"tag{k}"][row] != columns["tag1"][row]]
            names = list(self._first.reader.fields)
            if lemma_rows:
                names = [name for name in names if name != "lemma"]
                chosen = [
                    row
                    for row, by in zip(decided.lemmas.rows, decided.lemmas.winners)
                    if by == k and columns[f"token{k}"][row]
                ]
                lemmas = sorted({*rows} - lemma_rows | {*chosen})
                self._copy(["lemma"], winner, k, lemmas, columns, tokens)
            self._copy(names, winner, k, rows, columns, tokens)
        if novel:
            self._retag(novel, tokens)
        return tokens

    def _retag(self, tags: dict[int, str], tokens: list[bytes]) -> None:
        """Write tags that no tagger gave. The lemma stays, and fields that they cannot fill are emptied."""
        first = self._first
        if first.tag_fields == ("tag",):
            values = {"tag": list(tags.values())}
        else:
            values = dict(zip(("upos", "feats"), map(list, zip(*map(ud_parts, tags.values())))))
        fields = {name: field for name, field in first.reader.fields.items() if name in BOUND_TO_TAG}
        self.emptied |= fields.keys() - values.keys()
        changes = {field: values.get(name, [""] * len(tags)) for name, field in fields.items()}
        written = first.reader.write(picker(list(tags))(tokens), changes)
        put(tokens, list(tags), written)

    def _copy(
        self, names: list[str], winner: Cursor, k: int, rows: list[int], columns: Columns, tokens: list[bytes]
    ) -> None:
        def edit(rows: Sequence[int]) -> list[bytes]:
            pick = picker(rows)
            return self._edited(
                names, winner, pick(tokens), pick(columns[f"token{k}"]), pick(columns[f"tag{k}"])
            )

        if rows and self._first.reader.tokens_recur:
            pick = picker(rows)
            pairs = list(zip(pick(tokens), pick(columns[f"token{k}"])))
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
        changes: dict[Field, Sequence[str]] = {}
        for name in names:
            field = first.reader.fields.get(name)
            if not field or (
                name == "lemma" and "lempos" in first.reader.fields.keys() & winner.reader.fields
            ):
                continue
            if name == "tag" and first.tag_fields == winner.tag_fields == ("tag",):
                changes[field] = tags
            elif name in winner.reader.fields or name in BOUND_TO_TAG:
                values = winner.field(name, theirs)
                if name == "lemma" and not all(values):
                    values = [new or old for new, old in zip(values, first.field(name, ours))]
                elif name not in winner.reader.fields:
                    self.emptied.add(name)
                changes[field] = values
        return first.reader.write(ours, changes)
