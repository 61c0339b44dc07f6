"""A lexicon as a compiled module carries it: sorted rows, compressed in blocks, of which a look-up opens one.

So millions of rows take tens of megabytes, and no time to load.
"""

import zlib
from base64 import b64decode, b64encode
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

#: A block has so many rows, and the rest of its last form's.
_BLOCK = 128


class Packed(NamedTuple):
    #: Each tag that the rows cite by its number.
    tags: Sequence[str]
    #: The first form of each block.
    firsts: Sequence[str]
    #: In Base64. A row is a form, a lemma and a tag's number, with tabs between them.
    blocks: Sequence[str]

    def entries(self, form: str) -> list[tuple[str, str]]:
        """Each tag and lemma of a form.

        >>> pack(["NN", "VB"], [as_row("saw", "see", 1), as_row("saw", "saw", 0)]).entries("saw")
        [('NN', 'saw'), ('VB', 'see')]
        """
        index = bisect_right(self.firsts, f"{form}\t", key=lambda first: f"{first}\t") - 1
        if index < 0:
            return []
        block = zlib.decompress(b64decode(self.blocks[index]))
        rests = (rest.partition(b"\n")[0] for rest in block.split(f"\n{form}\t".encode())[1:])
        cells = (rest.decode().split("\t") for rest in rests)
        return [(self.tags[int(row[1])], row[0]) for row in cells if len(row) == 2]


def as_row(form: str, lemma: str, tag: int) -> bytes:
    return f"{form}\t{lemma}\t{tag}".encode()


def pack(tags: Sequence[str], rows: list[bytes]) -> Packed:
    """The rows are sorted in place. UTF-8 sorts as its text does."""
    rows.sort()
    firsts, blocks = [], []
    for block in _blocks(rows):
        firsts.append(_form(block[0]).decode())
        blocks.append(b64encode(zlib.compress(b"\n".join([b"", *dict.fromkeys(block)]))).decode())
    return Packed(tuple(tags), tuple(firsts), tuple(blocks))


def _blocks(rows: list[bytes]) -> Iterator[list[bytes]]:
    start = 0
    while start < len(rows):
        last = _form(rows[min(start + _BLOCK, len(rows)) - 1])
        # A line break sorts right after the tab that ends the form.
        stop = bisect_right(rows, last + b"\n", start)
        yield rows[start:stop]
        start = stop


def _form(row: bytes) -> bytes:
    return row.partition(b"\t")[0]
