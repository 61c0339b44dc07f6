"""Tag a tokenised file as a stream. Tag values change or are added, and every other byte stays."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import chain

from ...runtime.cache import Cache, picker, put
from ...runtime.corpus.tokens import Tokens, batches
from ...runtime.errors import Pathname
from ...runtime.formats.columns.append import NewColumn
from ...runtime.formats.columns.reader import ColumnReader
from ...runtime.formats.detect import open_views, require_fitting_name
from ...runtime.formats.fields import Features, Field, Keyed
from ...runtime.formats.reader import XML, Options, Reader
from ...runtime.formats.tei.conventions import ROLES, named_attribute
from ...runtime.merge.complete import BOUND_TO_TAG
from ...runtime.output import open_output, protect
from ...runtime.tags.tagset import UPOS_KEY, ud_parts
from .gold import AUTO
from .model_file import load_model

#: Both taggers work on arrays, which pays from some thousands of tokens on.
BATCH = 10_000


def tag_file(
    model: Pathname, corpus: Pathname, output: Pathname | None = None, *, options: Options = AUTO
) -> int:
    """Write the file with the model's tags, to `output` or to standard output. Returns how many it gave."""
    protect([model, corpus], output)
    (tagger, is_ud), count = load_model(model), 0
    with ExitStack() as stack:
        views = open_views(corpus, options._replace(untagged=True))
        for view in views.values():
            stack.callback(view.close)
        require_fitting_name(views[1], output)
        reader, file = views[1], stack.enter_context(open_output(output))
        writer, spelt = _Writer(reader, is_ud, options), Cache(reader.spell)
        for table in batches(_chunks(reader), BATCH):
            read, rows = table.taggers[0], slice(table.start, table.stop)
            sentences = [spelt.each(read.words[each.start : each.stop]) for each in table.sentences]
            tags = list(chain.from_iterable(tagger.tag(sentences)))
            gaps, tokens = read.spacing[rows], read.written[rows]
            # A mark that is its own tag has no place for another.
            if places := [row for row, old in enumerate(read.tags[rows]) if old not in reader.marks]:
                pick = picker(places)
                put(tokens, places, writer.tagged(pick(tokens), pick(tags)))
            if not table.before:
                gaps[0] = writer.opening(gaps[0])
            file.writelines(reader.restore(b"".join(map(bytes.__add__, gaps, tokens))))
            count += len(places)
        file.writelines(reader.restore(reader.tail))
    return count


def _chunks(reader: Reader) -> Iterator[list[Tokens]]:
    for block in reader.blocks():
        starts = reader.starts(block.gaps, block.tokens, block.previous)
        yield [Tokens(block.words, starts, block.tags, [], block.tokens, block.gaps)]


class _Writer:
    """Puts tags where the file keeps them, or makes a place, and empties what would contradict them."""

    def __init__(self, reader: Reader, is_ud: bool, options: Options) -> None:
        self._reader, self._is_ud = reader, is_ud
        #: The fields that an XML file gains if it lacks them.
        self._added: dict[str, Field] = {}
        self._new_column: NewColumn | None = None
        if isinstance(reader, ColumnReader):
            self._is_ud &= {"upos", "feats"} <= reader.fields.keys()
            if not self._is_ud and "tag" not in reader.fields:
                self._new_column = NewColumn(reader, "tag")
            return
        if reader.format != XML:
            self._is_ud = False
            return
        named = named_attribute(options)
        place = "msd" if not named or named in ROLES else named
        self._added = (
            {"upos": Keyed(place, UPOS_KEY), "feats": Features(place)} if is_ud else {"tag": Field(place)}
        )
        self._among_features = Keyed(place, "XPOS")

    def tagged(self, tokens: Sequence[bytes], tags: Sequence[str]) -> list[bytes]:
        values = (
            dict(zip(("upos", "feats"), zip(*map(ud_parts, tags)))) if self._is_ud else {"tag": tuple(tags)}
        )
        fields = {name: field for name, field in self._reader.fields.items() if name in BOUND_TO_TAG}
        added = self._added
        if "tag" in added and any(field.place == added["tag"].place for field in fields.values()):
            added = {"tag": self._among_features}
        # Stale values go first, since a new one may share their attribute.
        changes = {field: ("",) * len(tags) for name, field in fields.items() if name not in values}
        changes |= {field: values[name] for name, field in (added | fields).items() if name in values}
        written = self._reader.write(tokens, changes)
        return self._new_column.added(written, tags) if self._new_column else written

    def opening(self, gap: bytes) -> bytes:
        """The text before the first token, with a name for the new column if it has a header row."""
        return self._new_column.opening(gap) if self._new_column else gap
