"""Give rules the other columns that they name, and refuse a test of what the inputs lack."""

from collections.abc import Iterator, Sequence

from ..cache import Cache, put, rows_where
from ..errors import InputError
from ..features.registry import FIELD, Feature, by_source
from ..formats.fields import Cell, Field
from ..formats.reader import XML, Reader
from ..lexicon.lookup import Lexicon
from ..program import Program
from ..tags.layers import LAYERS, NO_FEATS, TAG_LAYERS
from ..tags.tagset import UPOS_TAGS, Tagset, TagTable, unpacked
from .tokens import Tokens, TokenTable

#: So many tokens without features show that a tagger gives none. Fewer may just have none.
_TELLING = 200
_OTHER_NAMES = {"deprel": ("dep_rel", "relation"), "head": ("head_token_id",), "id": ("token_id",)}


class FieldReader:
    """Lets the tables of a corpus read any column or attribute by name. Any gold reader comes last."""

    def __init__(self, readers: Sequence[Reader]) -> None:
        self._readers = readers
        self._found: set[tuple[str, int]] = set()

    def __call__(self, table: TokenTable) -> None:
        inputs = [*table.said, *filter(None, [table.gold])]
        table.fields = Cache(lambda key: self._read(*key, inputs[key[1] - 1].written))

    def _read(self, name: str, tagger: int, written: list[bytes]) -> list[str]:
        reader, values = self._readers[tagger - 1], [""] * len(written)
        places = list(_places(reader, name))
        for field in places:
            if not any(values):
                put(values, rows_where(written), reader.read(field, list(filter(None, written))))
        has_column = bool(places) and reader.format != XML
        # A tagger that does not parse leaves its columns for syntax blank. Heads can do without ids.
        if any(values) or name == "id" or (has_column and name not in _OTHER_NAMES):
            self._found.add((name, tagger))
        if (name, tagger) not in self._found:
            message = f"{reader.name}: a condition reads {name}, which its tokens lack"
            if reader.named and not has_column:
                message += f"; its columns are {', '.join(reader.named)}"
            raise InputError(message)
        return values


def _places(reader: Reader, name: str) -> Iterator[Field]:
    """Where a file may keep what has a name."""
    for each in (name, *_OTHER_NAMES.get(name, ())):
        if reader.format == XML:
            yield Field(each)
        elif each.lower() in reader.named:
            yield Cell(reader.named[each.lower()].place, each, blanks=("_",))


def require_readable(program: Program, table: TokenTable, names: Sequence[str]) -> None:
    """Refuse rules that test a column or a layer which a text lacks, judged by its first table."""
    for name, tagger in sorted(program.fields):
        table.column(FIELD + name, tagger)
    written = program.corrections.written if program.corrections else set()
    inputs = [*table.said, *filter(None, [table.gold])]
    if near_misses := program.module.get("NEAR_MISSES"):
        _refuse_slips(program, near_misses, inputs, table.rows)
    had: Cache[int, set[str]] = Cache(lambda tagger: layers_in(inputs[tagger - 1], table.rows))
    for source, features in by_source(program.features).items():
        for feature in features if not source.column.startswith(FIELD) else ():
            if feature.is_lexical and program.lexicon:
                _require_shared(program, program.lexicon, had[source.tagger or 1], feature)
            layer = layer_of(feature, program.tagset)
            if not layer or (source.is_chosen and feature.name in written):
                continue
            taggers = [source.tagger] if source.tagger else range(1, len(table.said) + 1)
            if not any(layer in had[tagger] for tagger in taggers):
                lacking = f"{names[source.tagger - 1]} has no" if source.tagger else "no input has"
                raise InputError(f"{program.name}: the rules test {feature.name}, but {lacking} {layer}")


def _refuse_slips(program: Program, near_misses: dict[str, str], inputs: list[Tokens], rows: range) -> None:
    """A coarse code set may share a name or two with UD's."""
    found = {unpacked(tag).upos for each in inputs for tag in set(each.tags[rows.start : rows.stop])} - {""}
    for value, meant in near_misses.items():
        if found <= UPOS_TAGS and (meant in found or len(found) > 3):
            raise InputError(
                f'{program.name}: the rules test UPOS for "{value}", but the inputs have UD\'s tags; '
                f'did you mean "{meant}"?'
            )


def _require_shared(program: Program, lexicon: Lexicon, had: set[str], feature: Feature) -> None:
    if not lexicon.can_answer(feature.base, had):
        listed = lexicon.layers
        own = f"only {' and '.join(sorted(listed))}, which the input lacks" if listed else "no tags"
        raise InputError(f"{program.name}: the rules test {feature.name}, but the lexicon has {own}")


def layer_of(feature: Feature, tagset: Tagset) -> str | None:
    if feature.attribute and not isinstance(tagset, TagTable):
        return "Feats"
    return feature.base if feature.base in LAYERS else None


def layers_in(tokens: Tokens, rows: range) -> set[str]:
    tags = [unpacked(tag) for tag in set(tokens.tags[rows.start : rows.stop])]
    had = {name for name, values in zip(TAG_LAYERS, zip(*tags)) if set(values) - {"", NO_FEATS}}
    had |= {"Feats"} if len(rows) < _TELLING else set()
    return had | {"Lemma"} if any(tokens.lemmas[rows.start : rows.stop]) else had
