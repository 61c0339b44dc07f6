"""The training table of 2009, in Orange's format: a row for each disagreement that one tagger got right."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress

from ..runtime.corpus.cursor import Columns
from ..runtime.corpus.inputs import Corpus
from ..runtime.corpus.tokens import batches
from ..runtime.engine.decide import gather
from ..runtime.errors import InputError, Pathname
from ..runtime.features.registry import Describer, by_source, features_of_2009
from ..runtime.formats.reader import Options
from ..runtime.output import open_output, protect
from ..runtime.tags.tagset import TagTable, read_table


def write_dataset(
    corpus: Pathname,
    output: Pathname | None = None,
    *,
    tagset: Pathname,
    options: Options | Sequence[Options] | None = None,
) -> int:
    """Write the table for a TG3-style file. Returns the number of rows."""
    protect([corpus, tagset], output)
    table = read_table(tagset)
    listed = [options] if isinstance(options, Options) else options or [Options()]
    with Corpus([corpus], listed, default_suffix=".tg3") as source, open_output(output) as file:
        if source.gold is None or len(source.taggers) < 2:
            raise InputError(f"{corpus}: a row must hold a word, its gold tag and two taggers' tags")
        names = features_of_2009(table, len(source.taggers))
        header = ["\t".join(["Tagger", *names]), "\t".join(["discrete"] * (len(names) + 1)), "class", ""]
        file.write(os.linesep.join(header).encode())
        count = 0
        for rows in _rows(source, table, names):
            file.write("".join(row + os.linesep for row in rows).encode())
            count += len(rows)
        if not count:
            raise InputError(f"{corpus}: there is nothing to learn: no tagger is right where the tags differ")
    return count


def _rows(corpus: Corpus, table: TagTable, names: list[str]) -> Iterator[list[str]]:
    taggers = len(corpus.taggers)
    describer = Describer(table)
    caches = {
        source: describer.records(features, bytes.decode) for source, features in by_source(names).items()
    }
    for columns, start, stop, _ in batches(_known_rows(corpus, table, corpus.columns({"gold"}))):
        answers = list(zip(*(columns[f"tag{k}"] for k in range(1, taggers + 1))))
        gold = columns["tag0"]
        rows = [row for row in range(start, stop) if 0 < answers[row].count(gold[row]) < taggers]
        lines = []
        for row, *records in zip(rows, *gather(caches, columns, rows, taggers)):
            values: dict[str, str] = {}
            for record in records:
                values.update(record)
            lines.append(
                "\t".join([f"Tagger{answers[row].index(gold[row]) + 1}", *map(values.__getitem__, names)])
            )
        yield lines


def _known_rows(corpus: Corpus, table: TagTable, chunks: Iterable[Columns]) -> Iterator[Columns]:
    """Drop rows with an unknown tag. A row of equal fields is punctuation, and makes its tag known."""
    known = set(table.tags)
    first = corpus.taggers[0].reader
    words = dropped = 0
    for columns in chunks:
        tags = [f"tag{k}" for k in range(1, len(corpus.taggers) + 1)]
        keep = []
        for word, gold, answers in zip(
            columns["word"], columns["tag0"], zip(*map(columns.__getitem__, tags))
        ):
            if not known.issuperset(answers) and {first.spell(word), *answers} == {gold}:
                known.add(gold)
            keep.append(known.issuperset(answers))
            words += gold[:1].isalnum()
        dropped += keep.count(False)
        yield {name: list(compress(columns[name], keep)) for name in ("word", "tag0", *tags)}
    if 2 * dropped > words:
        raise InputError(
            f"{first.name}: {table.name} fits few of its tags: it lacks {dropped:,} of {words:,}"
        )
