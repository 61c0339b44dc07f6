"""Write hits as a concordance, as TSV or as JSON. Each gives its text piece by piece, as the hits come."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, groupby

from ...runtime.answers.sheet import guarded
from ...runtime.cache import picker
from ...runtime.tags.layers import layers_of, shown
from ..sentences import Sentences
from ..wording import printable, table
from .hits import Analysis, Hit, Search

#: How many characters of the sentence a concordance shows on each side.
_WIDTH = 36

Groups = Sequence[tuple[tuple[str, ...], int]]


def concordance(found: Search) -> Iterator[str]:
    """A line for each hit, which ends in its analysis, and in the gold one where that differs."""
    for sentences, (rows, _) in found.batches():
        if rows:
            file = printable(f"{sentences.vocabulary.file}:") if found.texts.are_folders else ""
            first = sentences.table.before - sentences.table.start + 1
            for row, context, analysis in zip(rows, _contexts(sentences, rows), _analyses(sentences, rows)):
                yield f"{file}{first + row:<7} {context}  {analysis}\n"


def _contexts(sentences: Sentences, rows: list[int]) -> Iterator[str]:
    """Each word in brackets, in the middle of as much of its sentence as fits."""
    table, spelling = sentences.table, sentences.vocabulary.spelling
    first = table.sentence_numbers[table.start]
    for number, hits in groupby(rows, table.sentence_numbers.__getitem__):
        sentence = table.sentences[number - first]
        words = spelling.each(table.words[sentence.start : sentence.stop])
        if not (text := " ".join(words)).isprintable():
            words = [*map(printable, words)]
            text = " ".join(words)
        lengths = [0, *accumulate(map(len, words))]
        for row in hits:
            index = row - sentence.start
            word, start = words[index], lengths[index] + index
            before, after = text[:start][-_WIDTH - 1 :], text[start + len(word) : start + _WIDTH + 6]
            yield before.rjust(_WIDTH + 1) + f"[{word}]{after}".ljust(_WIDTH + 8)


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


def hits_as_tsv(hits: Iterable[Hit]) -> Iterator[str]:
    place = ["file", "token", "before", "word", "after"]
    is_first = True
    for context, merged, taggers, gold in hits:
        analyses = {"": merged} | {f"_{k}": each for k, each in enumerate(taggers, 1)}
        if gold:
            analyses["_gold"] = gold
        if is_first:
            yield _row([*place, *(layer + whose for whose in analyses for layer in Analysis._fields)])
            is_first = False
        yield _row([*context, *(value for each in analyses.values() for value in each)])
    if is_first:
        yield _row(place)


def _row(cells: Iterable[object]) -> str:
    safe = [guarded(printable(each)) if isinstance(each, str) else each for each in cells]
    text = io.StringIO()
    csv.writer(text, "excel-tab", lineterminator="\n").writerow(safe)
    return text.getvalue()


def as_json(items: Iterable[object]) -> Iterator[str]:
    """One array, with an item on each line."""
    opening = "[\n"
    for item in items:
        yield opening + json.dumps(item, ensure_ascii=False)
        opening = ",\n"
    yield "[]\n" if opening == "[\n" else "\n]\n"


def groups_as_table(features: Sequence[str], groups: Groups) -> list[str]:
    rows = [["Count", *features], *([f"{count:,}", *values] for values, count in groups)]
    return [f"{line}\n" for line in table(rows, numbers={0})]


def groups_as_tsv(features: Sequence[str], groups: Groups) -> list[str]:
    return [_row(["count", *features]), *(_row([count, *values]) for values, count in groups)]


def groups_as_json(features: Sequence[str], groups: Groups) -> Iterator[str]:
    return as_json({"count": count, "values": dict(zip(features, values))} for values, count in groups)
