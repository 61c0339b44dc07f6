"""Find the numbers of a tagged file, each with its neighbours, some hundreds of tokens at a time."""

from collections.abc import Iterator
from typing import NamedTuple

from ...runtime.cache import Cache, rows_where
from ...runtime.corpus.cursor import Cursor
from ...runtime.corpus.inputs import Corpus
from ...runtime.tags.tagset import Tagset
from .features import EDGE, REACH, Describer, Token
from .numbers import number_reader
from .settings import YearSettings


class Mention(NamedTuple):
    #: Its index in the passage. Until the next passage is read, `Cursor.place` takes it too.
    row: int
    token: Token
    #: Each feature's value, or None where the number is no candidate.
    values: dict[str, str] | None


class Passage(NamedTuple):
    gaps: list[bytes]
    tokens: list[bytes]
    mentions: list[Mention]


def first_view(corpus: Corpus) -> Cursor:
    """The first tagger's columns, or the gold ones in a file that has no others."""
    return next(cursor for cursor in (*corpus.taggers, corpus.gold) if cursor)


def passages(cursor: Cursor, settings: YearSettings) -> Iterator[Passage]:
    cursor.begin({"spacing", "starts"})
    read_number, describe = number_reader(settings.suffixes), Describer(settings.class_length)

    def token(written: tuple[bytes, str]) -> Token:
        word = cursor.reader.spell(written[0])
        return Token(word, Tagset().whole(written[1]), read_number(word))

    known = Cache(token)
    tokens, starts = [EDGE] * REACH, [False] * REACH
    while buffered := cursor.fill(REACH + 1):
        # The last tokens wait for their right neighbours, unless the file has ended.
        size = buffered - REACH if buffered > REACH else buffered
        ahead = cursor.buffer
        tokens[REACH:] = known.each(zip(ahead.words, ahead.tags))
        starts[REACH:] = [*ahead.starts, True]
        mentions = []
        for row in rows_where(each.number for each in tokens[REACH : REACH + size]):
            here = tokens[REACH + row]
            values = None
            if here.number and here.number.is_candidate:
                values = describe(here.number, _window(tokens, starts, REACH + row))
            mentions.append(Mention(row, here, values))
        yield Passage(ahead.spacing[:size], ahead.written[:size], mentions)
        cursor.take(size)
        del tokens[:size], starts[:size]


def _window(tokens: list[Token], starts: list[bool], index: int) -> list[Token]:
    """A token and `REACH` on each side, with `EDGE` for those outside its sentence."""
    left = next((n for n in range(REACH) if starts[index - n]), REACH)
    right = next((n for n in range(REACH) if starts[index + n + 1]), REACH)
    return [EDGE] * (REACH - left) + tokens[index - left : index + right + 1] + [EDGE] * (REACH - right)
