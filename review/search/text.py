"""Write hits as a concordance, as TSV or as JSON. Each gives its text piece by piece, as the hits come."""

import csv
import io
import json
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, chain
from operator import add
from typing import NamedTuple

from ...runtime.answers.sheet import guarded
from ...runtime.cache import picker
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

    #: A line is `opening`, a number padded to `width`, and the rest.
    opening: str
    width: int
    numbers: Sequence[int]
    rests: list[str]
    #: What stands above the first line of all.
    heading: str = ""

    def renumbered(self, shift: int) -> "_Lines":
        return self._replace(numbers=[number + shift for number in self.numbers])

    def whole(self) -> list[str]:
        opening, width, numbers, rests, _ = self
        return [f"{opening}{str(number).ljust(width)}{rest}" for number, rest in zip(numbers, rests)]


def _listed(
    found: Search, describe: Callable[[Sentences, Matches], _Lines], limit: int | None, lemmas: bool = True
) -> Iterator[_Lines]:
    for lines in found.gather(describe, lemmas, _Lines.renumbered):
        yield lines._replace(rests=lines.rests[:limit])
        if limit and (limit := limit - len(lines.rests)) <= 0:
            return


def concordance(found: Search, limit: int | None = None) -> Iterator[str]:
    """A line for each hit, which ends in its analysis, and in the gold one where that differs."""
    return ("".join(lines.whole()) for lines in _listed(found, _in_concordance, limit, lemmas=False))


def _in_concordance(sentences: Sentences, matches: Matches) -> _Lines:
    vocabulary, rows = sentences.vocabulary, matches.rows
    rests = [f" {a}  {b}\n" for a, b in zip(_contexts(sentences, rows), _analyses(sentences, rows))]
    file = printable(f"{vocabulary.file}:") if vocabulary.relative else ""
    return _Lines(file, 7, list(map(sentences.number(0).__add__, rows)), rests)


def _contexts(sentences: Sentences, rows: list[int]) -> list[str]:
    """Each word in brackets, in the middle of as much of its sentence as fits."""
    table, spelling = sentences.table, sentences.vocabulary.spelling
    # The sentences with hits make one text, with blanks between them that fill a line.
    words = [_BLANKS]
    places: list[int] = []
    for sentence in table.sentences:
        if hits := rows[bisect_left(rows, sentence.start) : bisect_left(rows, sentence.stop)]:
            places += map((len(words) - sentence.start).__add__, hits)
            words += spelling.each(table.words[sentence.start : sentence.stop])
            words.append(_BLANKS)
    if not (text := " ".join(words)).isprintable():
        words = [*map(printable, words)]
        text = " ".join(words)
    pick = picker(places)
    starts = map(add, pick([0, *accumulate(map(len, words))]), places)
    return [
        f"{text[start - _BEFORE : start]}[{word}]{text[start + len(word) : start + _ONWARD]}"
        for start, word in zip(starts, pick(words))
    ]


def _analyses(sentences: Sentences, rows: list[int]) -> list[str]:
    chosen, gold = sentences.decided.chosen, sentences.table.gold
    pick, blanks = picker(rows), [""] * len(rows)
    columns = [chosen.tags, chosen.lemmas, *((gold.tags, gold.lemmas) if gold else ())]
    return [*map(_shown, *(pick(column) if column else blanks for column in columns))]


@lru_cache(maxsize=1 << 14)
def _shown(tag: str, lemma: str, gold_tag: str = "", gold_lemma: str = "") -> str:
    text = printable(f'{shown(tag)} "{lemma}"' if lemma else shown(tag))
    pairs = zip((*layers_of(gold_tag), gold_lemma), (*layers_of(tag), lemma))
    differs = any(right and right != value for right, value in pairs)
    return f"{text}  gold: {_shown(gold_tag, gold_lemma)}" if differs else text


def hits_as_tsv(found: Search, limit: int | None = None) -> Iterator[str]:
    is_first = True
    for lines in _listed(found, _in_tsv, limit):
        yield lines.heading * is_first + "".join(lines.whole())
        is_first = False
    if is_first:
        yield _row(Context._fields)


def _in_tsv(sentences: Sentences, matches: Matches) -> _Lines:
    numbers, rests = [], []
    for (_, number, *context), merged, taggers, gold in hits_in(sentences, matches):
        numbers.append(number)
        rests.append("\t" + _row(chain(context, merged, *taggers, gold or ())))
    owners = ["", *(f"_{k}" for k in sentences.taggers), *["_gold"] * sentences.has_gold]
    heading = _row([*Context._fields, *(layer + owner for owner in owners for layer in Analysis._fields)])
    return _Lines(_row([sentences.vocabulary.file])[:-1] + "\t", 0, numbers, rests, heading)


def hits_as_json(found: Search, limit: int | None = None) -> Iterator[str]:
    return _array(",\n".join(lines.whole()) for lines in _listed(found, _in_json, limit))


def _in_json(sentences: Sentences, matches: Matches) -> _Lines:
    numbers, rests = [], []
    for hit in hits_in(sentences, matches):
        data = hit.to_json()
        del data["file"]
        numbers.append(data.pop("token"))
        rests.append(", " + _json(data)[1:])
    return _Lines(f'{{"file": {_json(sentences.vocabulary.file)}, "token": ', 0, numbers, rests)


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
