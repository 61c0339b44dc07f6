"""Write decisions into the first input's tokens. A layer whose value stays keeps its bytes."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import compress, repeat
from operator import eq, ne

from ..cache import Cache, Memo, picker, put, rows_where
from ..corpus.inputs import Corpus
from ..corpus.tokens import TokenTable
from ..engine.chosen import Column
from ..engine.decide import Decided
from ..features.registry import shape
from ..formats.reader import CONLLU, XML
from ..formats.tags import TAG_FIELDS
from ..tags.layers import NO_FEATS, NO_LEMMA, are_ud_feats, layers_of
from ..tags.tagset import UPOS_TAGS, Tagset, TagTable
from .complete import Analyses
from .relations import contradicts
from .restated import Donor, Restated, Values
from .summary import Contradiction, Summary


class Editor:
    def __init__(self, corpus: Corpus, tagset: Tagset, summary: Summary) -> None:
        self._cursors = corpus.taggers
        self._first = corpus.taggers[0]
        self._reader = reader = self._first.reader
        self._summary = summary
        self._analyses = Analyses(corpus)
        self._restated = Restated(self._first, self._analyses)
        # Under a table, XPOS says all that UPOS and features do, so they follow it.
        self._completes = isinstance(tagset, TagTable)
        # What another CoNLL-U file holds is as fit for the output as it was there.
        keeps_to_ud = reader.format == CONLLU and any(each.reader.format != CONLLU for each in corpus.taggers)
        self._unwritten: set[str] = set()
        #: The inputs that gave a new UPOS, and have no features to go with it.
        self._without_features: set[str] = set()
        self._memos: dict[int, Memo[bytes]] = defaultdict(Memo)
        self._differences = Cache(
            partial(_difference, reader.tag_fields, self._unwritten if keeps_to_ud else None)
        )
        self._upos: Cache[str, str] = Cache(lambda tag: layers_of(tag).upos)
        self._contradicts: Cache[tuple[str, str], bool] = Cache(lambda pair: contradicts(*pair))

    def notes(self) -> list[str]:
        notes = self._restated.notes()
        if examples := ", ".join(sorted(self._unwritten)[:5]):
            notes.append(f"values that CoNLL-U forbids were not written, such as {examples}")
        if self._reader.gives_features and "feats" in self._reader.tag_fields:
            notes += (
                f"{name} gives no features, so tokens that took its UPOS have those of another tagger"
                for name in sorted(self._without_features)
            )
        return notes

    def apply(self, decided: Decided) -> list[bytes]:
        """Edit the first input's column of tokens in place, and return it."""
        ours, chosen = decided.table.said[0], decided.chosen
        retagged = _changed(chosen.tags, ours.tags)
        donors = dict(zip(retagged, map(decided.donors.get, retagged, repeat(1))))
        for row in _changed(chosen.lemmas, ours.lemmas):
            donors.setdefault(row, decided.lemma_donors.get(row, 1))
        for k in set(donors.values()):
            self._edit(decided, k, sorted(compress(donors, map(eq, donors.values(), repeat(k)))))
        if retagged and "deprel" in self._reader.named:
            self._count_contradictions(decided.table, chosen.tags, retagged)
        return ours.written

    def _edit(self, decided: Decided, k: int, rows: list[int]) -> None:
        """Edit the rows whose new values are tagger `k`'s, or nobody's where that is 1."""
        tokens, chosen = decided.table.said[0].written, decided.chosen
        if not self._reader.tokens_recur:
            put(tokens, rows, self._edited(decided, k, rows))
            return
        columns = [tokens, decided.table.said[k - 1].written, chosen.tags, chosen.lemmas]
        keys = list(zip(*map(picker(rows), filter(None, columns))))
        put(tokens, rows, self._memos[k].each(rows, keys, lambda new: self._edited(decided, k, new)))

    def _edited(self, decided: Decided, k: int, rows: Sequence[int]) -> list[bytes]:
        pick, said = picker(rows), decided.table.said
        tokens, tags = pick(said[0].written), pick(decided.chosen.tags)
        donor = Donor(self._cursors[k - 1], pick(said[k - 1].written), pick(said[k - 1].tags))
        values: Values = dict(zip(TAG_FIELDS, zip(*self._differences.each(zip(pick(said[0].tags), tags)))))
        if said[0].lemmas:
            values["lemma"] = self._new_lemmas(pick(said[0].lemmas), pick(decided.chosen.lemmas))
        elif k > 1 and self._first.moves_lemmas:
            # Lemmas that no rule reads are not in the table, and come straight from their tagger's token.
            lemmas = donor.cursor.field("lemma", donor.tokens)
            values["lemma"] = lemmas if all(lemmas) and NO_LEMMA not in lemmas else list(map(_known, lemmas))
        if self._completes and self._analyses.follow_xpos:
            self._complete(values, tokens, tags, donor)
        if k > 1 and not self._completes and not donor.cursor.reader.gives_features and any(values["upos"]):
            self._without_features.add(donor.cursor.reader.name)
        values |= self._restated.following(values, tokens, tags, donor)
        fields = self._reader.fields
        changes = {
            fields[name]: column
            for name, column in values.items()
            if name in fields and column.count(None) < len(rows)
        }
        return self._reader.write(tokens, changes)

    def _new_lemmas(self, old: Sequence[str], new: Sequence[str]) -> list[str | None]:
        lemmas = [None if after == before else _known(after) for before, after in zip(old, new)]
        if self._reader.format == XML and not all(old):
            # A mark has no lemma there, where other formats repeat it.
            return [
                after if before or shape(after or "") != "punctuation" else None
                for before, after in zip(old, lemmas)
            ]
        return lemmas

    def _complete(self, values: Values, tokens: Sequence[bytes], tags: Sequence[str], donor: Donor) -> None:
        """Add the UPOS and features that an XPOS calls for, where it came alone."""
        rows = [
            row
            for row in rows_where(map(ne, tags, donor.tags))
            if values["tag"][row] and values["upos"][row] is None and values["feats"][row] is None
        ]
        if rows:
            pick = picker(rows)
            for name, completed in self._analyses.complete(pick(values["tag"]), pick(tokens)).items():
                values[name] = column = list(values[name])
                put(column, rows, completed)

    def _count_contradictions(self, table: TokenTable, tags: Sequence[str], rows: list[int]) -> None:
        reader, ours, pick = self._reader, table.said[0], picker(rows)
        new_upos = self._upos.each(pick(tags))
        rows = list(compress(rows, map(ne, new_upos, self._upos.each(pick(ours.tags)))))
        pick = picker(rows)
        relations = reader.read(reader.named["deprel"], pick(ours.written)) if rows else ()
        found = list(compress(zip(rows, relations), self._contradicts.each(zip(pick(tags), relations))))
        summary = self._summary
        summary.contradiction_count += len(found)
        for row, relation in found[: summary.LISTED - len(summary.contradictions)]:
            number = table.before + row - table.start + 1
            word, upos = reader.spell(table.words[row]), self._upos[tags[row]]
            summary.contradictions.append(Contradiction(reader.name, number, word, upos, relation))


def _changed(new: Column, old: Sequence[str]) -> list[int]:
    edited = sorted(set(new.edited))
    pick = picker(edited)
    return list(compress(edited, map(ne, pick(new), pick(old))))


def _known(lemma: str) -> str | None:
    return None if lemma in ("", NO_LEMMA) else lemma


def _is_valid(field: str, value: str) -> bool:
    """Whether UD's validator takes the value."""
    if field == "upos":
        return value in UPOS_TAGS
    return field != "feats" or value in ("", NO_FEATS) or bool(are_ud_feats(value))


def _difference(
    fields: Sequence[str], unwritten: set[str] | None, tags: tuple[str, str]
) -> tuple[str | None, ...]:
    """The new value of each of `TAG_FIELDS`, or None where it stays.

    With `unwritten`, a value that UD forbids goes there, and replaces none that it allows.
    """
    values: list[str | None] = []
    for name, old, new in zip(TAG_FIELDS, *map(layers_of, tags)):
        if not new or new == old or name not in fields:
            values.append(None)
        elif unwritten is not None and _is_valid(name, old) and not _is_valid(name, new):
            unwritten.add(new)
            values.append(None)
        else:
            values.append("" if name == "feats" and new == NO_FEATS else new)
    return tuple(values)
