"""What each column holds: by the names that it is given, by a header row, or by its look."""

import re
from itertools import zip_longest

from ...errors import InputError
from ..fields import Cell, Field, Lempos

#: The cells of a file's first rows.
Table = list[list[str]]

#: The view of a file's correct tags. Taggers' views are numbered from 1.
GOLD = 0

CONLLU = ["-", "word", "lemma", "upos", "tag", "feats", "-", "-", "-", "-"]
_SYNONYMS = {
    synonym: name
    for name, synonyms in {
        "word": "form,token,wordform,word form,beseda",
        "tag": "xpos,pos,msd,tagger,pos tag,part of speech,oznaka",
        "lemma": "lema",
        # These belong to the text or its syntax, and not to a tag.
        "-": ",_,id,head,deprel,deps,misc",
    }.items()
    for synonym in synonyms.split(",")
}
_TAGGERS = re.compile(r"(tag|upos|feats)\d*")
_KNOWN = re.compile(r"gold[_ ]?(tag|lemma)?|(tag|upos|feats|lemma|lempos)\d*")
#: In so many rows, a token's tag would be likely to occur again.
_ENOUGH_ROWS = 50


def names_of(cells: list[str]) -> list[str]:
    names = []
    for cell in cells:
        written = cell.lower().strip().lstrip("# ")
        name = written.rstrip("0123456789")
        number, name = written[len(name) :], name.rstrip("_ ")
        name = _SYNONYMS.get(name, name)
        names.append("-" if name == "-" or len(number) > 2 else name + number)
    while names[-1:] == ["-"]:
        names.pop()
    return names


def is_header(table: Table) -> bool:
    """Whether the first row names the columns. Taggers' own names are told from tags by not recurring."""
    names = names_of(table[0]) if table else []
    if names.count("word") != 1 or len(names) < 2:
        return False
    return any(map(_KNOWN.fullmatch, names)) or (
        names[0] == "word"
        and len(table) > _ENOUGH_ROWS
        and set(filter(None, table[0][1:])).isdisjoint(cell for cells in table[1:] for cell in cells[1:])
    )


def guess_names(header: list[str], table: Table, width: int, suffix: str, name: str) -> list[str]:
    if suffix == ".tg3" and width > 3 and not any(map(_TAGGERS.fullmatch, header)):
        return ["word", "gold", *(f"tag{k}" for k in range(1, width - 1))]
    if any(map(_KNOWN.fullmatch, header)):
        return header
    if width == 2:
        return ["word", "tag"]
    if width == 3:
        # Most words start as their lemmas do, and few as their tags do.
        rows = [
            [cell[:2].lower() for cell in cells] for cells in table if len(cells) > 2 and cells[0].isalpha()
        ]
        second, third = (sum(row[0] == row[k] for row in rows) for k in (1, 2))
        if max(second, third) > max(2 * min(second, third), len(rows) / 4):
            return ["word", "lemma", "tag"] if second > third else ["word", "tag", "lemma"]
    shown = ", ".join(f"{index} {cell[:20]}" for index, cell in enumerate(table[0][:8], 1))
    raise InputError(f"{name}: name its columns, as in --columns word,lemma,tag; its first row has {shown}")


def views_of(names: list[str], table: Table, empty: str, untagged: bool) -> dict[int, dict[str, Field]]:
    """The fields of each tagger, and the gold ones. `empty` is the format's own mark for no value."""
    views: dict[int, dict[str, Field]] = {1: {}} if untagged else {}
    columns = zip_longest(*table or [names], fillvalue=None)
    for index, (name, column) in enumerate(zip(names, columns)):
        if name in ("word", "-"):
            continue
        cells = {cell.strip() for cell in set(column) if cell is not None}
        role = name.rstrip("0123456789")
        view = GOLD if role.startswith("gold") else int(name[len(role) :] or 1)
        role = role.removeprefix("gold").lstrip("_ ") or "tag"
        # Words without features are common, but features without a UPOS are not.
        is_unused = role in ("tag", "upos") or (role == "feats" and empty and "upos" not in views.get(1, ()))
        if is_unused and cells <= {"_"} and not untagged:
            continue
        if role == "lemma" and len(cells) > 9 and all(re.search(r".-\w$", cell) for cell in cells):
            role = "lempos"
        label = "XPOS" if empty and role == "tag" else f"column {index + 1}"
        marks = {"tag": "_", "upos": "_-", "feats": "_-"}.get(role, "")
        blank = empty or next((mark for mark in marks if mark in cells), "")
        spaced = role == "feats" and not empty and any(" " in cell for cell in cells)
        fields = views.setdefault(view, {})
        fields[role] = Cell(index, label, blank, " " if spaced else "|")
        if role == "lempos":
            fields.setdefault("lemma", Lempos(index, label))
    return views or {1: {}}
