"""The training table of 2009, in Orange's format: a row for each disagreement that one tagger got right."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import compress

from ..runtime.corpus.inputs import Corpus
from ..runtime.corpus.tokens import Tokens, batches
from ..runtime.engine.dispatch import Records
from ..runtime.errors import InputError, Pathname
from ..runtime.features.describe import Describer
from ..runtime.features.registry import features_of_2009
from ..runtime.formats.reader import Options
from ..runtime.output import open_output, protect
from ..runtime.tags.tagset import TagTable, read_table

#: The values that Orange takes for missing ones, or for the start of a quotation. Each follows a tab.
_MISREAD = re.compile(r"""\t((?:[.?~]|NA|nan)(?![^\t\r\n])|["'\\][^\t\r\n]*+)""")


def write_dataset(
    corpus: Pathname,
    output: Pathname | None = None,
    *,
    tagset: Pathname,
    options: Options | Sequence[Options] | None = None,
    legacy: bool = False,
) -> int:
    """Write the table for a TG3-style file. Returns the number of rows.

    `legacy` gives the bytes of 2009, in which Orange takes some punctuation for missing values.
    """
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
            text = "".join(row + os.linesep for row in rows)
            file.write((text if legacy else _MISREAD.sub(_escaped, text)).encode())
            count += len(rows)
        if not count:
            raise InputError(f"{corpus}: there is nothing to learn: no tagger is right where the tags differ")
    return count


def _escaped(found: re.Match[str]) -> str:
    """Orange undoes a spreadsheet's quotes, but even in quotes a full stop is a missing value."""
    value = found[1]
    return '\t"' + value.replace('"', '""') + '"' if value.startswith('"') else f"\t\\{value}"


def _rows(corpus: Corpus, table: TagTable, names: list[str]) -> Iterator[list[str]]:
    taggers = len(corpus.taggers)
    records = Records(names, Describer(table), bytes.decode)
    for tokens in batches(_known_rows(corpus, table), has_gold=True):
        answers, gold = list(zip(*tokens.answers("tag"))), tokens.column("tag", 0)
        rows = [row for row in tokens.rows if 0 < answers[row].count(gold[row]) < taggers]
        lines = []
        for row, *found in zip(rows, *records(tokens, rows)):
            values: dict[str, str] = {}
            for record in found:
                values.update(record)
            lines.append(
                "\t".join([f"Tagger{answers[row].index(gold[row]) + 1}", *map(values.__getitem__, names)])
            )
        yield lines


def _known_rows(corpus: Corpus, table: TagTable) -> Iterator[list[Tokens]]:
    """Drop rows with an unknown tag. A row of equal fields is punctuation, and makes its tag known."""
    known = set(table.tags)
    first = corpus.taggers[0].reader
    words = dropped = 0
    for chunk in corpus.chunks({"gold"}):
        keep: list[bool] = []
        for word, *answers, gold in zip(chunk[0].words, *(each.tags for each in chunk)):
            if not known.issuperset(answers) and {first.spell(word), *answers} == {gold}:
                known.add(gold)
            keep.append(known.issuperset(answers))
            words += gold[:1].isalnum()
        dropped += keep.count(False)
        if any(keep):
            yield [Tokens._make(list(compress(column, keep)) for column in each) for each in chunk]
    if 2 * dropped > words:
        raise InputError(
            f"{first.name}: {table.name} fits few of its tags: it lacks {dropped:,} of {words:,}"
        )
