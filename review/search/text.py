"""Write hits as a concordance, as TSV or as JSON. Each gives its text piece by piece, as the hits come."""

import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, chain
from operator import add
from typing import NamedTuple

from ...runtime.answers.sheet import guarded
from ...runtime.cache import picker, rows_where
from ...runtime.tags.layers import layers_of, shown
from ..sentences import Context, Sentences
from ..wording import printable, table
from .hits import Analysis, Search, hits_in
from .query import Matches

#: How many characters of the sentence a concordance shows before a word, and from its start on.
_BEFORE, _ONWARD = 37, 42
_BLANKS = " " * _ONWARD

_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode

Groups = Sequence[tuple[tuple[str, ...], int]]


class _Lines(NamedTuple):
    """Some hits' lines, in pieces: a worker may not know the numbers of its tokens."""

    #: How a line opens, with a `%d` for its token's number. A cell of each column follows.
    form: str
    numbers: list[int]
    columns: list[list[str]]
    #: What stands above the first line of all.
    heading: str = ""

    def renumbered(self, shift: int) -> "_Lines":
        return self._replace(numbers=[number + shift for number in self.numbers])

    def text(self) -> str:
        return "".join(chain.from_iterable(zip(map(self.form.__mod__, self.numbers), *self.columns)))


def _literal(text: str) -> str:
    return text.replace("%", "%%")


def _listed(
    found: Search, describe: Callable[[Sentences, Matches], _Lines], limit: int | None, lemmas: bool = True
) -> Iterator[_Lines]:
    for lines in found.gather(describe, lemmas, _Lines.renumbered):
        yield lines._replace(numbers=lines.numbers[:limit])
        if limit and (limit := limit - len(lines.numbers)) <= 0:
            return


def concordance(found: Search, limit: int | None = None) -> Iterator[str]:
    """A line for each hit, which ends in its analysis, and in the gold one where that differs."""
    return (lines.text() for lines in _listed(found, _in_concordance, limit, lemmas=False))


def _in_concordance(sentences: Sentences, matches: Matches) -> _Lines:
    vocabulary, rows = sentences.vocabulary, matches.rows
    file = printable(f"{vocabulary.file}:") if vocabulary.relative else ""
    numbers = list(map(sentences.number(0).__add__, rows))
    return _Lines(_literal(file) + "%-7d ", numbers, [_contexts(sentences, rows), _analyses(sentences, rows)])


def _contexts(sentences: Sentences, rows: list[int]) -> list[str]:
    """Each word in brackets, in the middle of as much of its sentence as fits."""
    words, pick = sentences.vocabulary.printed.each(sentences.table.words), picker(rows)
    hits = pick(words)
    # The sentences make one text, with blanks between them that fill a line.
    for start in rows_where(sentences.table.starts):
        words[start - 1] += _BLANKS
    text, starts = " ".join(words), map(add, pick([0, *accumulate(map(len, words))]), rows)
    return [
        f"{text[start - _BEFORE : start]}[{word}]{text[start + len(word) : start + _ONWARD]}"
        for start, word in zip(starts, hits)
    ]


def _analyses(sentences: Sentences, rows: list[int]) -> list[str]:
    chosen, gold = sentences.decided.chosen, sentences.table.gold
    pick, blanks = picker(rows), [""] * len(rows)
    columns = [chosen.tags, chosen.lemmas, *((gold.tags, gold.lemmas) if gold else ())]
    return [*map(_ending, *(pick(column) if column else blanks for column in columns))]


@lru_cache(maxsize=1 << 14)
def _ending(*analyses: str) -> str:
    return f"  {_shown(*analyses)}\n"


def _shown(tag: str, lemma: str, gold_tag: str = "", gold_lemma: str = "") -> str:
    text = printable(f'{shown(tag)} "{lemma}"' if lemma else shown(tag))
    pairs = zip((*layers_of(gold_tag), gold_lemma), (*layers_of(tag), lemma))
    differs = any(right and right != value for right, value in pairs)
    return f"{text}  gold: {_shown(gold_tag, gold_lemma)}" if differs else text


def hits_as_tsv(found: Search, limit: int | None = None) -> Iterator[str]:
    is_first = True
    for lines in _listed(found, _in_tsv, limit):
        yield lines.heading * is_first + lines.text()
        is_first = False
    if is_first:
        yield _row(Context._fields)


def _in_tsv(sentences: Sentences, matches: Matches) -> _Lines:
    numbers, rests = [], []
    for (_, number, *context), merged, taggers, gold in hits_in(sentences, matches):
        numbers.append(number)
        rests.append(_row(chain(context, merged, *taggers, gold or ())))
    owners = ["", *(f"_{k}" for k in sentences.taggers), *["_gold"] * sentences.has_gold]
    heading = _row([*Context._fields, *(layer + owner for owner in owners for layer in Analysis._fields)])
    return _Lines(_literal(_row([sentences.vocabulary.file])[:-1]) + "\t%d\t", numbers, [rests], heading)


def hits_as_json(found: Search, limit: int | None = None) -> Iterator[str]:
    return _array(lines.text().removeprefix(",\n") for lines in _listed(found, _in_json, limit))


def _in_json(sentences: Sentences, matches: Matches) -> _Lines:
    numbers, rests = [], []
    for hit in hits_in(sentences, matches):
        data = hit.to_json()
        del data["file"]
        numbers.append(data.pop("token"))
        rests.append(_json(data)[1:])
    return _Lines(
        f',\n{{"file": {_literal(_json(sentences.vocabulary.file))}, "token": %d, ', numbers, [rests]
    )


def _row(cells: Iterable[object]) -> str:
    safe = [guarded(printable(each)) if isinstance(each, str) else each for each in cells]
    text = io.StringIO()
    csv.writer(text, "excel-tab", lineterminator="\n").writerow(safe)
    return text.getvalue()


def _array(items: Iterable[str]) -> Iterator[str]:
    """One array, with an item on each line."""
    opening = "[\n"
    for item in items:
        yield opening + item
        opening = ",\n"
    yield "[]\n" if opening == "[\n" else "\n]\n"


def groups_as_table(features: Sequence[str], groups: Groups) -> list[str]:
    rows = [["Count", *features], *([f"{count:,}", *values] for values, count in groups)]
    return [f"{line}\n" for line in table(rows, numbers={0})]


def groups_as_tsv(features: Sequence[str], groups: Groups) -> list[str]:
    return [_row(["count", *features]), *(_row([count, *values]) for values, count in groups)]


def groups_as_json(features: Sequence[str], groups: Groups) -> Iterator[str]:
    return _array(_json({"count": count, "values": dict(zip(features, values))}) for values, count in groups)
