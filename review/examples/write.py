"""Write a token of a corpus, in its sentence, as an example that can go below a rule."""

from collections.abc import Mapping

from ...compiler.checks.examples import HEAD, name_of
from ...grammar.nodes import Example, Item, TaggedWord, Text
from ...grammar.printer import format_statement
from ...runtime.corpus.tokens import Spell, TokenTable
from ...runtime.engine.decide import Decided
from ...runtime.tags.layers import LAYERS, NO_FEATS, are_ud_feats, by_layer, pairs_of
from ...runtime.tags.tagset import ABSENT, Tagset, TagTable
from ...runtime.tags.ud import universal_values


def as_example(
    decided: Decided,
    row: int,
    spell: Spell = bytes.decode,
    tagset: Tagset | None = None,
    *,
    expected: Mapping[str, str] | None = None,
    is_counter: bool = False,
) -> str:
    """The text of an EXAMPLE or a COUNTEREXAMPLE. `tagset` is the rules'.

    `expected` has the right value of some layers. By default these are the merged values of the layers in
    which some tagger said otherwise or, where none did, of all.
    """
    table = decided.table
    if not expected:
        chosen = decided.chosen
        merged = by_layer(chosen.tags[row], chosen.lemmas[row] if chosen.lemmas else "")
        said = _said(table, row)
        moved = {
            name: value for name, value in merged.items() if any(s.get(name, value) != value for s in said)
        }
        expected = moved or merged
    result = tuple(_item(name, expected[name], tagset) for name in LAYERS if expected.get(name))
    sentence = next(each for each in table.sentences if row in each)
    words = [
        TaggedWord(Text(spell(table.words[at])), _analyses(table, at, tagset), result if at == row else ())
        for at in sentence
    ]
    return format_statement(Example(tuple(words), is_counter))


def _said(table: TokenTable, row: int) -> list[dict[str, str]]:
    """What each tagger has to give, which leaves out a tag that the table lacks or another code set's."""
    return [by_layer(each.tags[row], each.lemmas[row] if each.lemmas else "") for each in table.votes]


def _analyses(table: TokenTable, row: int, tagset: Tagset | None) -> tuple[tuple[Item, ...], ...]:
    analyses = [
        (*_items(said, tagset), *_fields(table, row, k)) for k, said in enumerate(_said(table, row), 1)
    ]
    return tuple(analyses[:1] if len(set(analyses)) == 1 else analyses) if any(analyses) else ()


def _items(said: dict[str, str], tagset: Tagset | None) -> list[Item]:
    items = [_item(name, said[name], tagset) for name in ("UPOS", "XPOS") if name in said]
    feats = said.get("Feats", ABSENT)
    pairs = pairs_of(feats) if are_ud_feats(feats) and not isinstance(tagset, TagTable) else {}
    if pairs and all(_is_common(name, value) for name, value in pairs.items()):
        items += (_item(name, value, tagset) for name, value in pairs.items())
    elif feats != (NO_FEATS if "UPOS" in said else ABSENT):
        items.append(_item("Feats", feats, tagset))
    return [*items, _item("Lemma", said["Lemma"], tagset)] if "Lemma" in said else items


def _is_common(name: str, value: str) -> bool:
    """Whether a feature passes `check` under any tagset but a table."""
    return Tagset().has(name) and value in universal_values(name)


def _fields(table: TokenTable, row: int, tagger: int) -> list[Item]:
    names = {"deprel": "Deprel", "head": HEAD}
    return [
        Item(Text(names.get(name, f"Field[{name}]")), Text(column[row]))
        for (name, k), column in sorted(table.fields.items())
        if k == tagger and column[row]
    ]


def _item(name: str, value: str, tagset: Tagset | None) -> Item:
    bare = Item(None, Text(value))
    return bare if name_of(bare, tagset) == name else Item(Text(name), Text(value))
