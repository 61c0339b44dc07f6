"""Large inputs, made from the reference data in a scratch folder."""

import random
import re
from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

from harness import data

JOS = data() / "jos"
TREE = JOS / "decision-tree.txt"
TABLE = JOS / "josMSD-18-msd-canon-en.tbl"
PAIR = [JOS / "jos100k-en-test-amebis.xml", JOS / "jos100k-en-test-tnt.xml"]
_LETTERS = str.maketrans("0123456789", "aeiklmnost")

#: A row holds the word, the gold tag, and each tagger's tag.
Sentence = list[list[str]]


def read_rows(path: Path) -> list[Sentence]:
    blocks = path.read_text("utf-8").strip("\n").split("\n\n")
    return [[line.split("\t") for line in block.split("\n")] for block in blocks]


def write_rows(path: Path, sentences: Iterable[Sentence], columns: Sequence[int] = (0, 1, 2, 3)) -> Path:
    blocks = ("".join("\t".join(row[k] for k in columns) + "\n" for row in rows) for rows in sentences)
    path.write_text("\n".join(blocks), "utf-8")
    return path


def repeat(source: bytes, target: Path, times: int, opening: bytes = b"", closing: bytes = b"") -> Path:
    """Repeat what lies from the first `opening` to the last `closing`. Each copy's ids are its own."""
    start, end = source.index(opening), source.rindex(closing) + len(closing)
    with target.open("wb") as file:
        file.write(source[:start])
        for copy in range(times):
            file.write(source[start:end].replace(b'xml:id="', b'xml:id="c%d.' % copy))
        file.write(source[end:])
    return target


def repeated_pair(folder: Path, times: int) -> list[Path]:
    return [repeat(path.read_bytes(), folder / path.name, times, b"<p>", b"</p>") for path in PAIR]


def shuffled_pair(folder: Path, tokens: int, ids: bool = True, drop: float = 0, new: int = 0) -> list[Path]:
    """All of jos100k's sentences, drawn at random.

    The second file may `drop` a share of the tokens. One word in every `new` is made one that is seen once.
    """
    sentences = read_rows(JOS / "jos100k-en.repaired.tg3")
    paths = [folder / "shuffled1.xml", folder / "shuffled2.xml"]
    for column, path in enumerate(paths, 2):
        order, dropping, numbers = random.Random(1), random.Random(2), count()
        with path.open("w", encoding="utf-8") as file:
            file.write('<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body><p>\n')
            number = 0
            while number < tokens:
                file.write("<s>\n")
                for row, number in zip(order.choice(sentences), numbers):
                    is_new = new and not number % new and row[0].isalpha()
                    word = new_word(row[0], number) if is_new else row[0]
                    if column == 2 or dropping.random() >= drop:
                        file.write(tei_token(word, row[column], f' xml:id="t{number}"' if ids else ""))
                file.write("</s>\n")
            file.write("</p></body></text></TEI>\n")
    return paths


def new_word(word: str, number: int) -> str:
    return word + str(number).translate(_LETTERS)


def tei_token(word: str, tag: str, identifier: str = "") -> str:
    if word == tag:
        return f"\t<c{identifier}>{escape(word)}</c>\n"
    return f"\t<w{identifier} lemma={quoteattr(word.lower())} msd={quoteattr(tag)}>{escape(word)}</w>\n"


def retagged(source: bytes, pattern: bytes, share: float = 0.18) -> bytes:
    """A second tagger's view: a share of the pattern's matches are replaced by other matches."""
    chance = random.Random(3)
    values = re.findall(pattern, source)
    return re.sub(
        pattern, lambda match: chance.choice(values) if chance.random() < share else match[0], source
    )
