"""Read one part of a text from its excerpts, and prove that it reads as it would in the whole text."""

from collections.abc import Iterable, Iterator
from operator import itemgetter
from sys import maxsize

from ..formats.reader import Reader
from .abstention import SAMPLE, Abstention
from .align import WINDOW, Aligner
from .cuts import Unsafe
from .diff import Span
from .inputs import Corpus
from .tokens import TokenTable

#: How many tokens after a part may bear on its pairing.
_AFTER = 500


def _own(reader: Reader) -> range:
    """The numbers of the part's tokens, as far as the reader has come."""
    _, start, stop = (reader.cuts.get(offset, (maxsize,))[0] for offset in reader.stream.cuts)
    return range(start, stop)


class _PartAligner(Aligner):
    """A short gap is bridged by the words close by, so all who read them bridge it alike."""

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
        return super()._number(gap) - _own(self._ours.cursor.reader).start


class Part:
    """`conventions` is what the readers made of the files, on which all parts must agree."""

    conventions = ""

    def tables(
        self, corpus: Corpus, abstention: Abstention, tables: Iterable[TokenTable]
    ) -> Iterator[TokenTable]:
        """Of the excerpts' tables, the part's own rows, which are numbered from 0."""
        corpus.aligner = _PartAligner
        reader, tail = corpus.taggers[0].reader, None
        _, start, stop = reader.stream.cuts
        for table in tables:
            own, spacing = _own(reader), table.said[0].spacing
            if not table.before:
                self.conventions = _conventions(corpus)
                if start:
                    # Code sets are judged on the file's start.
                    abstention(table)
                    abstention.unknown = 0
                    abstention.unknown_tags.clear()
            first, last = (table.start + number - table.before for number in (own.start, own.stop))
            if last in table.rows:
                tail = spacing[last][: len(spacing[last]) - reader.cuts[stop][1]]
            if first in table.rows and start:
                spacing[first] = spacing[first][len(spacing[first]) - reader.cuts[start][1] :]
            if any(row in table.rows and table.starts and not table.starts[row] for row in (first, last)):
                raise Unsafe
            if rows := range(max(first, table.start), min(last, table.stop)):
                yield _narrowed(table, rows, own.start)
        _require_margins(reader, table.before + len(table.rows))
        if (
            any(each.reader.needs_whole_file for each in corpus.taggers)
            or _conventions(corpus) != self.conventions
        ):
            raise Unsafe
        if tail is not None:
            reader.tail = tail


def _conventions(corpus: Corpus) -> str:
    readers = [each.reader for each in corpus.taggers]
    fields = [{name: (type(field), field.label) for name, field in each.fields.items()} for each in readers]
    return repr((fields, [each.gives_features for each in readers]))


def _require_margins(reader: Reader, tokens: int) -> None:
    head, own = reader.cuts[reader.stream.cuts[0]][0], _own(reader)
    if head < SAMPLE or 0 < own.start < head + WINDOW + _AFTER or own.stop <= tokens < own.stop + _AFTER:
        raise Unsafe


def _narrowed(table: TokenTable, rows: range, skipped: int) -> TokenTable:
    taggers, ahead = table.said, rows.start - table.start
    if ahead:
        taggers = [each.changed(itemgetter(slice(ahead, None))) for each in taggers]
    return TokenTable(taggers, None, rows.stop - ahead, table.before + ahead - skipped)
