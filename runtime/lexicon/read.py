"""Read lexicon files. Any corpus is one, since each of its tokens is a form with an analysis."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import count

from ..corpus.inputs import Corpus
from ..corpus.tokens import Spell, Tokens
from ..errors import InputError
from ..formats.reader import Options
from ..tags.layers import NO_LEMMA
from .packed import Packed, as_row, pack

#: A file's path, and the names of its columns where they cannot be told.
LexiconFile = tuple[str, str | None]


def read_lexicon(files: Sequence[LexiconFile]) -> Packed:
    """All the rows of some files. They are read again only if one has changed."""
    statuses = (os.stat(path) for path, _ in files)
    states = [(each.st_ino, each.st_mtime_ns, each.st_ctime_ns, each.st_size) for each in statuses]
    return _read(tuple(files), tuple(states))


@lru_cache(maxsize=2)
def _read(files: tuple[LexiconFile, ...], _: object) -> Packed:
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    rows: list[bytes] = []
    for path, columns in files:
        for tokens, spell in _chunks(path, columns):
            found = zip(map(spell, tokens.words), tokens.lemmas, tokens.tags)
            chunk = [as_row(form, lemma * (lemma != NO_LEMMA), numbers[tag]) for form, lemma, tag in found]
            # XML can hold a tab or a line break inside a word.
            rows += {row for row in chunk if row.count(b"\t") == 2 and b"\n" not in row}
    return pack(list(numbers), rows)


def _chunks(path: str, columns: str | None) -> Iterator[tuple[Tokens, Spell]]:
    with Corpus([path], [Options(columns=columns)]) as corpus:
        if len(corpus.taggers) > 1 or corpus.gold:
            raise InputError(f"{path}: it has several tags for each word; name the one to use with COLUMNS")
        [cursor] = corpus.taggers
        for [tokens] in cursor.chunks({"lemmas"}):
            yield tokens, cursor.reader.spell
