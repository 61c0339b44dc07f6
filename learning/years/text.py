"""Find the numbers of a tagged file, each with its neighbours, some hundreds of tokens at a time."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from ...runtime.corpus import Corpus
from ...runtime.cursor import Cursor
from .features import Number, Token, YearSettings


class Mention(NamedTuple):
    #: Its index in the passage. Until the next passage is read, `Cursor.place` takes it too.
    row: int
    token: Token
    number: Number
    values: dict[str, str]


class Passage(NamedTuple):
    gaps: list[bytes]
    tokens: list[bytes]
    mentions: list[Mention]


def first_view(corpus: Corpus) -> Cursor:
    """The first tagger's columns, or the gold ones in a file that has no others."""
    return next(cursor for cursor in (*corpus.taggers, corpus.gold) if cursor)


def passages(cursor: Cursor, settings: YearSettings) -> Iterator[Passage]:
    cursor.begin({"gap", "start"})
    before: deque[Token] = deque(maxlen=2)
    while buffered := cursor.fill(2):
        # The last token waits for its right neighbour, unless the file has ended.
        size = max(buffered - 1, 1)
        columns = cursor.columns
        tokens = list(map(Token, map(cursor.reader.spell, columns["word"]), columns["tag"]))
        starts = [*columns["start"], True]
        mentions = []
        for row, token in enumerate(tokens[:size]):
            if starts[row]:
                before.clear()
            if number := settings.number(token.word):
                right = None if starts[row + 1] else tokens[row + 1]
                mentions.append(Mention(row, token, number, settings.describe(before, number, right)))
            before.append(token)
        yield Passage(columns["gap"][:size], columns["token"][:size], mentions)
        cursor.take(size)
