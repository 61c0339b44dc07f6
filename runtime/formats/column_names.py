"""Work out from the start of a column file how its lines are laid out, and what each column holds."""

import codecs
import re
from collections import Counter

from ..errors import InputError, not_text
from .columns import Dialect, other_line
from .fields import Cell, Field, Lempos
from .reader import Options
from .stream import Stream

#: The view of a file's correct tags. Taggers' views are numbered from 1.
GOLD = 0

_CONLLU = ["-", "word", "lemma", "upos", "tag", "feats", "-", "-", "-", "-"]
_SYNONYMS = {
    "form": "word",
    "token": "word",
    "xpos": "tag",
    "pos": "tag",
    "msd": "tag",
    "tagger": "tag",
    "_": "-",
    "": "-",
}
_BOM = "\ufeff".encode()


def describe_columns(
    stream: Stream, options: Options, suffix: str
) -> tuple[Dialect, dict[int, dict[str, Field]]]:
    """The file's dialect, and the fields of each view: each tagger's, and the gold one if it has one."""
    head = _head(stream)
    newline = b"\r" if b"\r" in head and b"\n" not in head else b"\n"
    opening = _BOM if head.startswith(_BOM) else b""
    lines = head[len(opening) :].split(newline)
    rows = [line for line in lines if not re.fullmatch(other_line(conllu=False), line)]
    separator = b"\t" if not rows or any(b"\t" in row.strip() for row in rows) else b" "
    table = [
        row.decode(errors="replace").strip("\r ").split("\t" if separator == b"\t" else None) for row in rows
    ]
    numbered = sum(len(cells) >= len(_CONLLU) and bool(re.fullmatch(r"[\d.-]+", cells[0])) for cells in table)
    like_conllu = 2 * numbered > len(table) and _width(table) == len(_CONLLU)
    if suffix == ".conllu" or (like_conllu and not options.columns):
        return Dialect(len(_CONLLU), 1, True, newline, b"\t", opening), _views(
            _CONLLU, table, "_", options.untagged
        )
    header = _names(table[0]) if table else []
    is_header = header[:1] == ["word"] and any(
        re.fullmatch(r"(gold|tag|lemma|upos)\d*", name) for name in header
    )
    if is_header and not (len(header) == 3 and header[2] == "word"):
        opening = head[: head.index(rows[0]) + len(rows[0]) + 1]
        table = table[1:]
    if not table:
        return Dialect(2, 0, newline=newline, opening=opening), {1: {}}
    width = _width(table)
    if options.columns:
        names = _names(options.columns.split(","))
    elif options.untagged and width == 1:
        names = ["word"]
    else:
        names = header if is_header else _guess(table, width, suffix, stream.name)
    if len(names) > max(map(len, table)):
        raise InputError(f"{stream.name}: {len(names)} columns are named, but its lines have {width}")
    repeated = [name for name, times in Counter(names).items() if times > 1 and name != "-"]
    if repeated or "word" not in names:
        problem = f"two columns are named {repeated[0]}" if repeated else "no column is named word"
        raise InputError(f"{stream.name}: {problem}; name them as in --columns word,lemma,tag")
    dialect = Dialect(max(width, len(names)), names.index("word"), False, newline, separator, opening)
    return dialect, _views(names, table, "", options.untagged)


def _head(stream: Stream) -> bytes:
    """The whole lines among the bytes that were looked at."""
    try:
        head = codecs.getincrementaldecoder(stream.encoding)().decode(stream.head).encode()
    except UnicodeDecodeError as error:
        error.encoding = stream.encoding
        raise not_text(stream.name, error, 1, stream.remedy) from None
    return head if stream.ended else head[: max(head.rfind(b"\n"), head.rfind(b"\r")) + 1] or head


def _width(table: list[list[str]]) -> int:
    """The usual number of columns. Empty ones at the end count only where some line fills them."""
    usual = Counter(map(len, table)).most_common(1)[0][0]
    while usual > 1 and not any("".join(cells[usual - 1 : usual]).strip() for cells in table):
        usual -= 1
    return usual


def _names(cells: list[str]) -> list[str]:
    parts = (re.fullmatch(r"(.*?)[_ ]?(\d*)", cell.strip().lower(), re.S) for cell in cells)
    names = [_SYNONYMS.get(part[1], part[1]) + part[2] for part in parts if part]
    while names[-1:] == ["-"]:
        names.pop()
    return names


def _guess(table: list[list[str]], width: int, suffix: str, name: str) -> list[str]:
    if suffix == ".tg3" and width > 3:
        return ["word", "gold", *(f"tag{k}" for k in range(1, width - 1))]
    if width == 2:
        return ["word", "tag"]
    if width == 3:
        # Most words start as their lemmas do, and few as their tags do.
        rows = [
            [cell[:2].lower() for cell in cells]
            for cells in table
            if len(cells) == width and cells[0].isalpha()
        ]
        second, third = (sum(row[0] == row[k] for row in rows) for k in (1, 2))
        if max(second, third) > max(2 * min(second, third), len(rows) / 4):
            return ["word", "lemma", "tag"] if second > third else ["word", "tag", "lemma"]
    shown = ", ".join(f"{index} {cell[:20]}" for index, cell in enumerate(table[0][:8], 1))
    raise InputError(f"{name}: name its columns, as in --columns word,lemma,tag; its first row has {shown}")


def _views(
    names: list[str], table: list[list[str]], empty: str, untagged: bool
) -> dict[int, dict[str, Field]]:
    views: dict[int, dict[str, Field]] = {1: {}} if untagged else {}
    for index, name in enumerate(names):
        if name in ("word", "-"):
            continue
        cells = {row[index].strip() for row in table if index < len(row)}
        role = name.rstrip("0123456789")
        view = GOLD if role.startswith("gold") else int(name[len(role) :] or 1)
        role = role.removeprefix("gold").lstrip("_ ") or "tag"
        if role in ("tag", "upos") and cells <= {"_"} and not untagged:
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
    return views
