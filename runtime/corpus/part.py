"""Read one part of a text from its excerpts, and prove that it reads as it would in the whole text."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from operator import itemgetter
from sys import maxsize
from typing import Any

from ..errors import Pathname
from ..formats.excerpt import Excerpt
from ..formats.reader import Reader
from .abstention import SAMPLE, Abstention
from .align import MARGIN, WINDOW, Aligner
from .cursor import Cursor
from .cuts import Unsafe
from .diff import Span
from .inputs import Corpus
from .tokens import TokenTable


def _own(reader: Reader) -> range:
    """The numbers of the part's tokens, as far as the reader has come."""
    _, start, stop = (reader.cuts.get(offset, (maxsize,))[0] for offset in reader.stream.cuts)
    return range(start, stop)


class _PartAligner(Aligner):
    """A short gap is bridged by the words close by, so all who read them bridge it alike."""

    def __init__(self, before: int, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._before = before

    def _realign(self) -> None:
        raise Unsafe

    def _settle(self, stop: int) -> None:
        ours, theirs = (_own(side.cursor.reader) for side in (self._ours, self._theirs))
        for cut, their_cut in ((ours.start, theirs.start), (ours.stop, theirs.stop)):
            if self._settled[0] <= cut < stop:
                earlier = [gap.span for gap in self._gaps if gap.span.start < cut]
                i, j = (earlier[-1].stop, earlier[-1].their_stop) if earlier else self._settled
                if i > cut or their_cut - cut != j - i:
                    raise Unsafe
        super()._settle(stop)

    def _announce(self, gap: Span) -> None:
        if gap.start in _own(self._ours.cursor.reader):
            super()._announce(gap)

    def _number(self, gap: Span) -> int:
        return super()._number(gap) - _own(self._ours.cursor.reader).start + self._before


class Part:
    """An excerpt of each input. Its tokens are numbered as if so many came `before` them.

    That number need not be the true one, but only the text's first part has 0.
    """

    #: The text's first table, once `tables` has begun.
    opening: TokenTable

    def __init__(self, inputs: list[Excerpt], before: int) -> None:
        self.inputs, self.before = inputs, before
        #: What the readers made of the files, on which all parts must agree.
        self.conventions = ""

    def tables(
        self, corpus: Corpus, abstention: Abstention, tables: Iterable[TokenTable]
    ) -> Iterator[TokenTable]:
        """Of the excerpts' tables, the part's own rows."""
        corpus.aligner = partial(_PartAligner, self.before)
        reader, tail = corpus.taggers[0].reader, None
        _, start, stop = reader.stream.cuts
        for table in tables:
            own, spacing = _own(reader), table.said[0].spacing
            if not table.before:
                self.opening, self.conventions = table, _conventions(corpus)
            if start:
                abstention.pass_over(table)
            first, last = (table.start + number - table.before for number in (own.start, own.stop))
            if spacing and last in table.rows:
                tail = spacing[last][: len(spacing[last]) - reader.cuts[stop][1]]
            if spacing and first in table.rows and start:
                spacing[first] = spacing[first][len(spacing[first]) - reader.cuts[start][1] :]
            if any(row in table.rows and table.starts and not table.starts[row] for row in (first, last)):
                raise Unsafe
            if rows := range(max(first, table.start), min(last, table.stop)):
                yield _narrowed(table, rows, self.before - own.start)
        _require_margins(reader, table.before + len(table.rows))
        if any(each.needs_whole_file for each in corpus.readers) or _conventions(corpus) != self.conventions:
            raise Unsafe
        if tail is not None:
            reader.tail = tail

    @staticmethod
    def size(cursor: Cursor) -> int:
        """How many of the part's tokens one input has had so far."""
        own = _own(cursor.reader)
        return min(own.stop, cursor.position) - own.start


def count_tokens(open_corpus: Callable[[Sequence[Pathname]], Corpus], part: Part) -> int:
    """Only the first input is read."""
    with open_corpus(part.inputs) as corpus:
        for _ in corpus.taggers[0].chunks(()):
            pass
        return part.size(corpus.taggers[0])


def _conventions(corpus: Corpus) -> str:
    readers = corpus.readers
    fields = [{name: (type(field), field.label) for name, field in each.fields.items()} for each in readers]
    return repr((fields, [each.gives_features for each in readers]))


def _require_margins(reader: Reader, tokens: int) -> None:
    head, own = reader.cuts[reader.stream.cuts[0]][0], _own(reader)
    if head < SAMPLE or 0 < own.start < head + WINDOW + MARGIN or own.stop <= tokens < own.stop + MARGIN:
        raise Unsafe


def _narrowed(table: TokenTable, rows: range, shift: int) -> TokenTable:
    taggers, gold, ahead = table.said, table.gold, rows.start - table.start
    if ahead:
        later = itemgetter(slice(ahead, None))
        taggers, gold = [each.changed(later) for each in taggers], gold and gold.changed(later)
    return TokenTable(taggers, gold, rows.stop - ahead, table.before + ahead + shift)
