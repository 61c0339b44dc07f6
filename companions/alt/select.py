"""Replace each `<ALT>` block of a HAREM alignment file by its most favourable reading.

One block is in memory at a time. Lines outside blocks are copied, and not checked.
"""

import re
from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

from ...runtime.errors import InputError, Pathname
from ...runtime.formats.lines import numbered_lines
from ...runtime.formats.reader import MAX_PIECE
from ...runtime.formats.stream import CHUNK, Stream
from ...runtime.output import open_output, protect
from .alignments import Alignment, LineError, parse_alignment
from .scores import Scores, best_reading, score_reading

_MARKER = re.compile(r"\s*+(<\s*+/?\s*+ALT\s*+\d*+\s*+>)(.*)", re.I | re.S)
_PRINTED_SCORES = re.compile(r"(?:\s++[^\s=<>]++=\s*+\S++)*+\s*+")
_REMARK = re.compile(r"\s*+(?:#|</?VERIFICACAO_MANUAL|$)")
_SCORE_NAMES = ("Precisão", "Abrangência", "Medida_F", "Erro_Combinado")


class _Reading(NamedTuple):
    #: The indexes of its two markers among the block's lines.
    start: int
    stop: int
    scores: Scores


class _Block:
    """Takes the lines after an `<ALT>`, one at a time."""

    def __init__(self, opening: str, number: int) -> None:
        self.number = number
        self._lines = [opening]
        self._size = 0
        self._readings: list[_Reading] = []
        #: Where the open reading starts, or 0 between readings.
        self._start = 0
        self._alignments: list[Alignment] = []

    def add(self, line: str, marker: str) -> bool:
        """True when the line ends the block."""
        index = len(self._lines)
        self._lines.append(line)
        self._size += len(line)
        if self._size > MAX_PIECE:
            raise LineError(f"the <ALT> of line {self.number} does not end within {MAX_PIECE:,} characters")
        if not marker:
            if self._start and not _REMARK.match(line):
                self._alignments.append(parse_alignment(line))
        elif marker not in self.expected():
            wanted = " or ".join(self.expected())
            raise LineError(f"expected {wanted}, not {marker}, in the <ALT> of line {self.number}")
        elif self._start:
            self._readings.append(_Reading(self._start, index, score_reading(self._alignments)))
            self._start, self._alignments = 0, []
        else:
            self._start = index
        return marker == "</ALT>"

    def expected(self) -> list[str]:
        name = f"ALT{len(self._readings) + 1}"
        if self._start:
            return [f"</{name}>"]
        return [f"<{name}>", "</ALT>"] if self._readings else [f"<{name}>"]

    def winner(self) -> str:
        start, stop, _ = self._readings[best_reading([reading.scores for reading in self._readings])]
        return "".join(self._lines[start + 1 : stop])

    def with_scores(self) -> str:
        lines = self._lines.copy()
        for start, _, scores in self._readings:
            line = lines[start]
            printed = "".join(f"\t{name}={round(value, 12)}" for name, value in zip(_SCORE_NAMES, scores))
            lines[start] = line[: line.index(">") + 1] + printed + line[len(line.rstrip("\r\n")) :]
        return "".join(lines)


def select_alternatives(
    path: Pathname, output: Pathname | None = None, *, encoding: str = "iso-8859-1", debug: bool = False
) -> int:
    """Write the file with its blocks resolved, in its own encoding, and return how many there were.

    `debug` keeps the blocks whole, and adds each reading's scores to its marker.
    """
    protect([path], output)
    with closing(Stream(path)) as stream:
        if not stream.look(CHUNK):
            raise InputError(f"{stream.name}: the file is empty")
        stream.use_encoding(encoding)
        # Misread letters would split words, and so change scores.
        stream.refuse_mislabelled("give --encoding utf-8")
        blocks = 0
        with open_output(output) as file:
            for piece in _pieces(stream):
                if isinstance(piece, _Block):
                    blocks += 1
                    piece = piece.with_scores() if debug else piece.winner()
                file.write(stream.encode(piece.encode()))
    return blocks


def _pieces(stream: Stream) -> Iterator[str | _Block]:
    """The file's blocks, and the lines around them."""
    block, has_alignments = None, False
    for number, line in numbered_lines(stream):
        if number == 1 and line.startswith("\ufeff"):
            yield line[0]
            line = line[1:]
        try:
            marker = _marker(line)
            has_alignments = has_alignments or bool(marker) or "--->" in line
            if block:
                if block.add(line, marker):
                    yield block
                    block = None
            elif marker == "<ALT>":
                block = _Block(line, number)
            elif marker:
                raise LineError(f"{marker} is outside any <ALT> block")
            else:
                yield line
        except LineError as error:
            raise InputError(f"{stream.name}:{number}: {error}") from None
    if block:
        raise InputError(f"{stream.name}:{block.number}: the file ends before this <ALT> has its </ALT>")
    if not has_alignments:
        raise InputError(f"{stream.name}: this is no alignment file: no line reads gold ---> [entities]")


def _marker(line: str) -> str:
    found = _MARKER.match(line)
    if not found:
        return ""
    if not _PRINTED_SCORES.fullmatch(found[2]):
        raise LineError(f"{found[1]} needs a line of its own")
    return "".join(found[1].upper().split())
