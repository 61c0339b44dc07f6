"""Which layer of which tagger each column holds."""

import re
from collections.abc import Iterable, Mapping
from itertools import zip_longest
from typing import NamedTuple

from ..contents import are_features, are_upos, fields_of_list
from ..fields import Cell, Field, Lempos, Unspaced, layer_cell
from ..tags import TAG_FIELDS
from .names import Table, is_analysis

#: The view of a file's correct tags. Taggers' views are numbered from 1.
GOLD = 0
#: The fields of each view.
Views = dict[int, dict[str, Field]]

#: These belong to the text or its syntax, whoever names them.
_NO_ANALYSIS = re.compile(r"-|word|(.*[_ ])?id|p?head|p?dep(rel|s)?|misc|sentence|text|start|end")
#: Only R's tables have these, and in them NA is no value.
_OF_R = {"doc_id", "token_id"}


class _Column(NamedTuple):
    place: int
    #: Its first cells.
    cells: list[str]


def named_fields(names: list[str]) -> dict[str, Field]:
    return {name: Cell(index, f"column {index + 1}", "_") for index, name in enumerate(names) if name != "-"}


def views_of(names: list[str], table: Table, *, conll: bool, by_user: bool) -> Views:
    """A column that holds no layer is a field only if it was named `by_user`, to change with the tag."""
    columns: dict[int, dict[str, _Column]] = {}
    for index, (name, cells) in enumerate(zip_longest(names, zip_longest(*table), fillvalue=())):
        if isinstance(name, str) and (is_analysis(name) or (by_user and not _NO_ANALYSIS.fullmatch(name))):
            role = name.rstrip("0123456789")
            view = GOLD if role.startswith("gold") else int(name[len(role) :] or 1)
            column = _Column(index, [cell.strip() for cell in cells if cell is not None])
            columns.setdefault(view, {})[role.removeprefix("gold").lstrip("_ ") or "tag"] = column
    empty = "_" if conll else "" if _OF_R.isdisjoint(names) else "NA"
    # Taggers in one file have one kind of tag, however few of each one's show it.
    plain = [each.get("tag") or each.get("pos") for each in columns.values()]
    tags = [cell for column in plain if column for cell in column.cells]
    views = {view: _fields(_by_layer(each, tags), empty) for view, each in columns.items()}
    filled = {
        view: fields for view, fields in views.items() if view != GOLD or is_filled(fields, fields, table)
    }
    return filled if filled.keys() - {GOLD} else {**filled, 1: {}}


def is_filled(fields: Mapping[str, Field], names: Iterable[str], table: Table) -> bool:
    """Whether any of the named fields has a value in the first rows."""
    places = [(fields[name], int(fields[name].place)) for name in names if name in fields]
    return any(field.get(cells[k].strip()) for cells in table for field, k in places if k < len(cells))


def _by_layer(columns: Mapping[str, _Column], tags: list[str]) -> dict[str, _Column]:
    """What a column named `tag` or `pos` holds depends on the others, and on the file's first `tags`."""
    found = dict(columns)
    if "morph" in found:
        found.setdefault("feats", found.pop("morph"))
    if "pos" in found:
        is_coarse = "upos" not in found and not columns.keys().isdisjoint(("tag", "xpos", "morph"))
        found.setdefault("upos" if is_coarse else "tag", found.pop("pos"))
    if "tag" in found and "feats" not in found and are_features(tags):
        found["list"] = found.pop("tag")
    elif "tag" in found and "upos" not in found and are_upos(tags):
        found["upos"] = found.pop("tag")
    if "xpos" in found:
        found["tag"] = found.pop("xpos")
    return found


def _fields(columns: Mapping[str, _Column], empty: str) -> dict[str, Field]:
    """`empty` is the format's own mark for no value."""
    fields: dict[str, Field] = {}
    conll = empty == "_"
    for role, (place, cells) in columns.items():
        label = f"column {place + 1}"
        if role == "list":
            fields |= {
                name: each
                for name, each in fields_of_list(place, label, cells).items()
                if name not in columns
            }
        elif role == "lempos" or (role == "lemma" and not conll and _have_suffixes(cells)):
            fields["lempos"] = Field(place, label)
            fields.setdefault("lemma", Lempos(place, label))
        elif conll and role in TAG_FIELDS:
            fields[role] = Unspaced(place, label, empty)
        else:
            is_spaced = role == "feats" and not conll and _are_spaced(columns)
            fields[role] = layer_cell(role, place, label, cells, empty, " " if is_spaced else "|")
    return fields


def _have_suffixes(cells: list[str]) -> bool:
    lemmas = set(cells)
    return len(lemmas) > 9 and sum(lemma[1:][-2:-1] == "-" for lemma in lemmas) >= 0.9 * len(lemmas)


def _are_spaced(columns: Mapping[str, _Column]) -> bool:
    """Whether features have spaces between them, as they must where `|` parts a contraction's words."""
    upos = columns["upos"].cells if "upos" in columns else []
    return any(" " in cell for cell in columns["feats"].cells) or any("|" in cell for cell in upos)
