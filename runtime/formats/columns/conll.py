"""The CoNLL family, whose columns are known without a header: CoNLL-U, CoNLL-U Plus and CoNLL-2009."""

import re

from ...errors import InputError
from .names import Table, names_of
from .sample import Sample

CONLLU = ["id", "word", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc"]
SUFFIXES = (".conllu", ".conllup", ".cupt")
#: CoNLL-2009 has each annotation twice: the correct one, then a predicted one.
_PAIRED_2009 = ("lemma", "xpos", "feats")
#: Its columns up to the second relation. Those for predicates and their arguments vary in number.
_WIDTH_2009 = 12
_GLOBAL_COLUMNS = re.compile(r"\ufeff?(?:[ \t]*+(?:#.*)?[\r\n])*?#[ \t]*global\.columns[ \t]*=([^\r\n]*)")


def conll_names(head: str, sample: Sample, suffix: str, named: list[str], name: str) -> list[str] | None:
    """The columns of a file of this family, or None. Those that the user `named` count in CoNLL-2009."""
    table = sample.table
    if "global.columns" in head and (declared := _GLOBAL_COLUMNS.match(head.replace("\r", "\n"))):
        names = names_of(declared[1].split())
        if "word" not in names:
            raise InputError(f"{name}: its global.columns line names no FORM column")
        return names
    if suffix in SUFFIXES:
        return CONLLU
    if sample.header or sample.dialect.separator != b"\t" or sample.dialect.quoted or not _is_numbered(table):
        return None
    if sample.dialect.width == len(CONLLU) and not named:
        return CONLLU
    return (named or _names_2009(table)) if is_2009(table) and named[:1] != ["word"] else None


def _is_numbered(table: Table) -> bool:
    return 2 * sum(cells[0][:1].isdecimal() for cells in table) > len(table)


def is_2009(table: Table) -> bool:
    """Its ninth and tenth columns are heads."""
    fitting = sum(
        len(cells) >= _WIDTH_2009 and all(cell.isdecimal() or cell in ("_", "-1") for cell in cells[8:10])
        for cells in table
    )
    return 2 * fitting > len(table)


def _names_2009(table: Table) -> list[str]:
    """The predicted columns are the tagger's, and the others gold. A file with one set has no gold."""
    has_first, has_second = (any(cells[k] != "_" for cells in table if len(cells) > k) for k in (4, 5))
    names = ["id", "word"]
    for layer in _PAIRED_2009:
        names += [f"gold{layer}" if has_first else "-", layer] if has_second else [layer, "-"]
    return names + (["-", "head", "-", "deprel"] if has_second else ["head", "-", "deprel", "-"])
