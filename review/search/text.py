"""Write hits as a concordance, as TSV or as JSON. Each gives its text piece by piece, as the hits come."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from ...runtime.answers.sheet import guarded
from ...runtime.tags.layers import layers_of, shown
from ..wording import printable, table
from .hits import Analysis, Hit, Search

#: How many characters of the sentence a concordance shows on each side, and how many words that may take.
_WIDTH, _WORDS = 36, 12

Groups = Sequence[tuple[tuple[str, ...], int]]


def concordance(found: Search) -> Iterator[str]:
    """A line for each hit, which ends in its analysis, and in the gold one where that differs."""
    for sentences, matches in found.batches():
        table, chosen, gold = sentences.table, sentences.decided.chosen, sentences.table.gold
        words = sentences.vocabulary.spelling.each(table.words) if matches.rows else []
        file = f"{sentences.vocabulary.file}:" if found.texts.are_folders else ""
        for row in matches.rows:
            sentence = table.sentences[table.sentence_numbers[row] - table.sentence_numbers[table.start]]
            before = " ".join(words[max(sentence.start, row - _WORDS) : row])[-_WIDTH:]
            after = " ".join(words[row + 1 : min(sentence.stop, row + _WORDS)])
            onward = f"[{words[row]}] {after}"[: max(_WIDTH + 8, len(words[row]) + 2)]
            tag, lemma = chosen.tags[row], chosen.lemmas[row] if chosen.lemmas else ""
            analysis = _shown(tag, lemma)
            if gold and _differs(Analysis.at(gold.tags, gold.lemmas, row), (*layers_of(tag), lemma)):
                analysis += f"  gold: {_shown(gold.tags[row], gold.lemmas[row] if gold.lemmas else '')}"
            place = f"{file}{table.before + row - table.start + 1}".ljust(len(file) + 7)
            line = f"{place} {before.rjust(_WIDTH)} {onward.ljust(_WIDTH + 8)}  {analysis}"
            yield f"{line if line.isprintable() else printable(line)}\n"


@lru_cache(maxsize=4096)
def _shown(tag: str, lemma: str) -> str:
    return f'{shown(tag)} "{lemma}"' if lemma else shown(tag)


def _differs(gold: Analysis, ours: Sequence[str]) -> bool:
    return any(right and right != value for right, value in zip(gold, ours))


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
