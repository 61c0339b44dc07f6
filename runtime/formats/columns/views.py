"""Which layer of which tagger each column holds."""

import re
from collections.abc import Mapping
from itertools import zip_longest
from typing import NamedTuple

from ..fields import Cell, Field, Lempos, layer_cell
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


def views_of(names: list[str], table: Table, *, conll: bool, by_user: bool, untagged: bool) -> Views:
    """A column that holds no layer is a field only if it was named `by_user`, to change with the tag."""
    columns: dict[int, dict[str, _Column]] = {1: {}} if untagged else {}
    for index, (name, cells) in enumerate(zip_longest(names, zip_longest(*table), fillvalue=())):
        if isinstance(name, str) and (is_analysis(name) or (by_user and not _NO_ANALYSIS.fullmatch(name))):
            role = name.rstrip("0123456789")
            view = GOLD if role.startswith("gold") else int(name[len(role) :] or 1)
            column = _Column(index, [cell.strip() for cell in cells if cell is not None])
            columns.setdefault(view, {})[role.removeprefix("gold").lstrip("_ ") or "tag"] = column
    is_from_r = not _OF_R.isdisjoint(names)
    views = {view: _fields(_by_layer(each), conll, is_from_r, untagged) for view, each in columns.items()}
    return {view: fields for view, fields in views.items() if fields or view == 1} or {1: {}}


def _by_layer(columns: Mapping[str, _Column]) -> dict[str, _Column]:
    """`pos` is the coarse part of speech beside a finer tag or a morphology string, and otherwise the tag."""
    found = dict(columns)
    if "morph" in found:
        found.setdefault("feats", found.pop("morph"))
    if "pos" in found:
        is_coarse = "upos" not in found and not columns.keys().isdisjoint(("tag", "xpos", "morph"))
        found.setdefault("upos" if is_coarse else "tag", found.pop("pos"))
    if "xpos" in found:
        found["tag"] = found.pop("xpos")
    return found


def _fields(columns: Mapping[str, _Column], conll: bool, is_from_r: bool, untagged: bool) -> dict[str, Field]:
    fields: dict[str, Field] = {}
    for role, (place, cells) in columns.items():
        # Words without features are common, but features without a UPOS are not.
        is_unused = role in ("tag", "upos") or (role == "feats" and conll and "upos" not in fields)
        if is_unused and set(cells) <= ({"_", "NA"} if is_from_r else {"_"}) and not untagged:
            continue
        label = f"column {place + 1}"
        if role == "lempos" or (role == "lemma" and not conll and _have_suffixes(cells)):
            fields["lempos"] = Field(place, label)
            fields.setdefault("lemma", Lempos(place, label))
        else:
            empty = "_" if conll else "NA" if is_from_r else ""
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
