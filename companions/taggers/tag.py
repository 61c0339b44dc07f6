"""Tag a tokenised file as a stream. The model's layers change or are added, and every other byte stays."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack
from itertools import chain

from ...runtime.cache import Cache, picker, put
from ...runtime.corpus.tokens import Tokens, batches
from ...runtime.errors import Pathname
from ...runtime.formats.columns.append import NewColumn
from ...runtime.formats.contents import are_upos
from ...runtime.formats.detect import open_views, require_fitting_name
from ...runtime.formats.fields import Features, Field, Keyed
from ...runtime.formats.options import require_applicable
from ...runtime.formats.reader import XML, Options, Reader
from ...runtime.formats.tei.conventions import named_attribute
from ...runtime.output import open_output, protect
from ...runtime.tags.tagset import UPOS_KEY, ud_parts
from .gold import AUTO
from .model_file import load_model

#: Both taggers work on arrays, which pays from some thousands of tokens on.
BATCH = 10_000
_UD_FIELDS = ("upos", "feats")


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
        require_applicable([views[1]])
        reader, file = views[1], stack.enter_context(open_output(output))
        writer, spelt = _Writer(reader, is_ud, tagger.lexicon.tags), Cache(reader.spell)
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
    """Puts a model's layers where the file keeps them, or makes a place. Other layers stay."""

    def __init__(self, reader: Reader, is_ud: bool, known: Collection[str]) -> None:
        """`known` are the model's tags."""
        self._reader = reader
        fields = reader.fields
        # A plain model's tags may be UPOS values, and so may those of a file's one column of tags.
        is_ud |= "tag" not in fields and "upos" in fields and are_upos(list(known))
        parts = list(map(ud_parts, known))
        self._layers = ["tag"]
        if is_ud:
            self._layers = [name for name, values in zip(_UD_FIELDS, zip(*parts)) if any(values)]
        #: Whether UD analyses go whole into one place, which is all that the file has or needs.
        self._is_packed = is_ud and reader.format != XML and not _has_places(reader)
        self._new_columns: list[tuple[str, NewColumn]] = []
        self._needless = "" if "feats" in self._layers else f"{UPOS_KEY}="
        if self._is_packed:
            self._layers = ["tag"]
        if reader.format != XML:
            missing = [name for name in self._layers if name not in fields]
            self._new_columns = [(name, NewColumn(reader, name, k)) for k, name in enumerate(missing)]

    def tagged(self, tokens: Sequence[bytes], tags: Sequence[str]) -> list[bytes]:
        values: dict[str, Sequence[str]] = {"tag": tags}
        if self._is_packed:
            values["tag"] = [tag.removeprefix(self._needless) for tag in tags]
        elif self._layers != ["tag"]:
            values = dict(zip(_UD_FIELDS, zip(*map(ud_parts, tags))))
        fields = self._reader.fields
        if self._reader.format == XML:
            fields = self._new_attributes() | fields
        changes = {fields[name]: values[name] for name in self._layers if name in fields}
        if "upos2" in fields and "upos" in self._layers:
            changes[fields["upos2"]] = values["upos"]
        written = self._reader.write(tokens, changes)
        for name, column in self._new_columns:
            written = column.added(written, [value or "_" for value in values[name]])
        return written

    def _new_attributes(self) -> dict[str, Field]:
        """Where an XML file gains the layers that it lacks."""
        fields = self._reader.fields
        place = named_attribute(self._reader.options) or "msd"
        there = [field for field in fields.values() if field.place == place]
        if there and not any(isinstance(field, Features) for field in there):
            return {"upos": Field("upos"), "feats": Features("feats"), "tag": Field("xpos")}
        xpos = Keyed(place, "XPOS") if there else Field(place)
        return {"upos": Keyed(place, UPOS_KEY), "feats": Features(place), "tag": xpos}

    def opening(self, gap: bytes) -> bytes:
        """The text before the first token, with names for the new columns if it has a header row."""
        names = [name for name, _ in self._new_columns]
        return self._new_columns[0][1].opening(gap, names) if names else gap


def _has_places(reader: Reader) -> bool:
    """Whether a file has places for UD's layers, or has an XPOS, beside which they need their own."""
    return not reader.fields.keys().isdisjoint(_UD_FIELDS) or reader.starts_tagged
