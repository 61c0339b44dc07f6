"""Find sentences at which all inputs can be cut, without reading the text between them.

A cut is only a good guess. Whoever reads a part proves that its cuts were safe.
"""

import os
import re
from collections.abc import Sequence
from itertools import islice, pairwise

from ..formats.excerpt import Excerpt
from ..formats.reader import Reader
from .align import WINDOW

#: A part has at least so many tokens, and so outweighs the start of a process.
MIN_PART = 150_000
#: About how many tokens an excerpt has from the file's start, before its part, and after it.
_HEAD, _BEFORE, _AFTER = 3_500, 3 * WINDOW // 2, 1_500
#: The head holds all that a reader judges a file by.
_MIN_HEAD = 100_000
#: A sentence is known by so many words, which lie within so many bytes.
_WORDS, _SENTENCE = 10, 8_192
#: Another input is searched in pieces of this size, and no further from the likely place than this share.
_PIECE, _DRIFT = 1 << 18, 0.02

#: An offset in each input.
_Cut = Sequence[int]


class Unsafe(Exception):
    """The inputs cannot be read in parts, or not with the same result."""


class _Input:
    def __init__(self, reader: Reader) -> None:
        stream = reader.stream
        if not (reader.sentence_start and stream.is_plain):
            raise Unsafe
        self.reader, self.size = reader, os.path.getsize(reader.name)
        self._start = re.compile(reader.sentence_start)

    def read(self, start: int, stop: int) -> bytes:
        with open(self.reader.name, "rb") as file:
            file.seek(start)
            return file.read(max(stop - start, 0))

    def sentences(self, start: int, stop: int) -> list[int]:
        start = max(start, 0)
        return [start + found.end() for found in self._start.finditer(self.read(start, stop))]

    def words(self, start: int) -> list[bytes]:
        return self.reader.skim(self.read(start, start + _SENTENCE))

    def find(self, words: list[bytes], near: int) -> int:
        """Where the nearest sentence with these words starts, or 0."""
        longest = re.compile(re.escape(max(words, key=len)))
        for step in range(2 * int(_DRIFT * self.size / _PIECE) + 3):
            start = max(near - _PIECE // 2 + (-1) ** step * ((step + 1) // 2) * _PIECE, 0)
            hits = [start + each.start() for each in longest.finditer(self.read(start, start + _PIECE))]
            for hit in sorted(hits, key=lambda hit: abs(hit - near))[:8]:
                for sentence in self.sentences(hit - _SENTENCE, hit + 1)[::-1][:3]:
                    if self.words(sentence)[:_WORDS] == words:
                        return sentence
        return 0


def most_parts(first: Reader) -> int:
    """How many parts the first input is long enough for."""
    found = _Input(first)
    return int(found.size / _token_size(found) / MIN_PART)


def excerpts(readers: Sequence[Reader], parts: int) -> list[list[Excerpt]]:
    """For each of two or more parts, an excerpt of each input. Each reader has read some tokens."""
    inputs = list(map(_Input, readers))
    first, sizes = inputs[0], [each.size for each in inputs]
    token = _token_size(first)
    origin = [0] * len(inputs)
    opening = (first.sentences(0, first.size // 100) or [0])[0]
    head = _cut(inputs, origin, opening + int(max(_HEAD * token, _MIN_HEAD * first.size / min(sizes))))
    seams = [_cut(inputs, origin, first.size * k // parts) for k in range(1, parts)]
    starts = [head, *(_cut(inputs, seam, -int(_BEFORE * token)) for seam in seams)]
    stops = [*(_cut(inputs, seam, int(_AFTER * token)) for seam in seams), sizes]
    found = []
    for k, each in enumerate(inputs):
        opened = each.reader.open_elements(each.read(0, head[k]), [])
        for start, stop in zip(starts[1:], stops):
            # Two parts read this stretch, and each takes the head's elements to be open at its own end of it.
            if not head[k] < start[k] < stop[k] or opened != each.reader.open_elements(
                each.read(start[k], stop[k]), opened
            ):
                raise Unsafe
        closing = b"".join(b"</%b>" % name for name in reversed(opened))
        owns = pairwise([0, *(seam[k] for seam in seams), each.size])
        found.append(
            [
                Excerpt(
                    each.reader.name,
                    head[k],
                    range(start[k], stop[k]),
                    range(*own),
                    closing * (stop is not sizes),
                )
                for start, stop, own in zip(starts, stops, owns)
            ]
        )
    return list(map(list, zip(*found)))


def _token_size(first: _Input) -> float:
    """How many bytes a token takes in the middle of the file."""
    starts = first.sentences(first.size // 2, first.size // 2 + _PIECE // 4)
    if len(starts) < 2 or not (words := first.reader.skim(first.read(starts[0], starts[-1]))):
        raise Unsafe
    return (starts[-1] - starts[0]) / len(words)


def _cut(inputs: Sequence[_Input], known: _Cut, distance: int) -> _Cut:
    """A cut some bytes of the first input away from a known one."""
    first, *others = inputs
    near = [offset + distance * each.size // first.size for offset, each in zip(known, inputs)]
    starts = first.sentences(near[0], near[0] + _PIECE // 4)
    worded = ((start, first.words(start)[:_WORDS]) for start in starts)
    sentences = dict(islice(((start, words) for start, words in worded if len(words) == _WORDS), 6))
    for start, words in sentences.items():
        found = [each.find(words, offset) for each, offset in zip(others, near[1:])]
        if all(found):
            return [start, *found]
    raise Unsafe
