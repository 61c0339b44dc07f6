"""Several taggers' CoNLL-U for one text, made as long as a benchmark needs."""

import gzip
import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from pathlib import Path

from harness import data
from inputs import new_word

#: A row holds CoNLL-U's ten columns.
Sentence = list[list[str]]
FORM, LEMMA, UPOS, XPOS, FEATS = range(1, 6)


def read_taggers(folder: str, names: Sequence[str]) -> list[tuple[Sentence, ...]]:
    """Each sentence that all the taggers split alike, as each of them has it."""
    first, *others = ({_words(each): each for each in _read(folder, name)} for name in names)
    shared = [words for words in first if all(words in other for other in others)]
    return [tuple(tagger[words] for tagger in (first, *others)) for words in shared]


def _read(folder: str, name: str) -> Iterator[Sentence]:
    for part in ("learn", "test"):
        packed = (data() / f"ensembles/{folder}/{part}/{name}.conllu.gz").read_bytes()
        for block in gzip.decompress(packed).decode().strip().split("\n\n"):
            rows = (line.split("\t") for line in block.split("\n"))
            yield [row for row in rows if row[0].isdigit()]


def _words(sentence: Sentence) -> tuple[str, ...]:
    return tuple(row[FORM] for row in sentence)


def shuffled(sentences: Sequence[Sentence], tokens: int, new: int = 20) -> Iterator[Sentence]:
    """Sentences drawn at random. One word in every `new`, and its lemma, is made one that is seen once."""
    order, numbers, number = random.Random(1), count(), 0
    while number < tokens:
        sentence = [row.copy() for row in order.choice(sentences)]
        for row, number in zip(sentence, numbers):
            if not number % new and row[FORM].isalpha():
                row[FORM], row[LEMMA] = new_word(row[FORM], number), new_word(row[LEMMA], number)
        yield sentence


def write_conllu(path: Path, sentences: Iterable[Sentence]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines("".join("\t".join(row) + "\n" for row in rows) + "\n" for rows in sentences)
    return path
