"""What a tag says: its part of speech and its attributes."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache
from sys import intern
from unicodedata import normalize

from ..errors import InputError, Pathname, holds_nul, not_text
from .layers import NO_FEATS, Layers, are_ud_feats, layers_of, pairs_of

#: The value of an attribute that does not apply, and of any feature beyond the text's ends.
ABSENT = "0"
#: UD has the value `Person=0`. Rules read it as both of these, so that they can tell it from no value.
ZERO = "0,Zero"

#: The key that holds the part of speech among UD features, as ParlaMint spells it.
UPOS_KEY = "UPosTag"
_UPOS = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X"
UPOS_TAGS = frozenset(_UPOS.split())

#: The features that Universal Dependencies defines for all languages, then common particular ones.
_UD_ATTRIBUTES = """
    Abbr Animacy Aspect Case Clusivity Definite Degree Deixis DeixisRef Evident ExtPos Foreign Gender Mood
    NounClass NumType Number Person Polarity Polite Poss PronType Reflex Tense Typo VerbForm Voice
    AdpType AdvType Clitic ConjType Hyph NameType NounType NumForm PartType PrepCase PunctSide PunctType
    Style Variant VerbType
"""

# MULTEXT-East repeats the tag and its attributes in two more columns, which do not count.
_SECOND_HALF = re.compile(r"\t[^\s=]+\t[^\s=]+ .*")
_PAIR = re.compile(r"\w=\w")
# A spreadsheet may save cells in quotes.
_QUOTED_CELL = re.compile(r'(?<![^\t])"((?:[^"\t]|"")*)"(?![^\t])')


class Tagset:
    """No table: attributes are the tag's features. `Tag` and `POS` mean XPOS wherever a token has one."""

    name = "UD"
    attributes: tuple[str, ...] = tuple(_UD_ATTRIBUTES.split())

    # Programs under equal tagsets share what has been worked out about tags.
    def __eq__(self, other: object) -> bool:
        return self is other or (type(self) is type(other) and not isinstance(self, TagTable))

    def __hash__(self) -> int:
        return hash(self.name)

    def describe(self, tag: str) -> Mapping[str, str]:
        """The tag's `POS` and the attributes that apply to it."""
        upos, feats, xpos = unpacked(tag)
        pairs = {name: ZERO if value == ABSENT else value for name, value in pairs_of(feats).items()}
        pos = self._prefer(upos, xpos[:1])
        return pairs | {"POS": pos} if pos else pairs

    def whole(self, tag: str) -> str:
        """What a rule means by `Tag`: one XPOS, or UPOS and features as in `UPosTag=NOUN|Case=Nom`."""
        upos, feats, xpos = layers_of(tag)
        return self._prefer(ud_tag((upos, feats)), xpos or ("" if feats else upos))

    def _prefer(self, of_ud: str, of_xpos: str) -> str:
        return of_xpos or of_ud

    @staticmethod
    def is_ud(tag: str) -> bool:
        """Whether a tag has UPOS or features."""
        return any(unpacked(tag)[:2])

    def has(self, attribute: str) -> bool:
        return attribute.partition("[")[0] in self.attributes

    def values(self, attribute: str) -> frozenset[str] | None:
        """Every value that the attribute takes, or None where the values are not known."""
        return None


class UdTagset(Tagset):
    """Rules that speak UD, in which `Tag` and `POS` mean UPOS and features wherever a token has them."""

    def _prefer(self, of_ud: str, of_xpos: str) -> str:
        return of_ud or of_xpos


class OpenTagset(UdTagset):
    """`TAGSET UD`: the author vouches for features that only some languages have."""

    def has(self, attribute: str) -> bool:
        return True


class TagTable(Tagset):
    """A table with a row for each tag: the tag, its category, then `Attribute=value` pairs."""

    def __init__(self, lines: Iterable[str], name: str) -> None:
        self.name = name
        self.categories: dict[str, str] = {}
        #: For each tag, the attributes that apply to it.
        self.tags: dict[str, dict[str, str]] = {}
        self._pairs: dict[str, tuple[str, str]] = {}
        lines = list(lines)
        if not any(_PAIR.search(line) for line in lines) and any(map(str.strip, lines)):
            raise InputError(f"{name}:1: this is not a tag table: no row has an Attribute=value pair")
        tabbed = any("\t" in line and "=" in line for line in lines)
        for number, line in enumerate(lines, 1):
            if '"' in line:
                line = _QUOTED_CELL.sub(lambda cell: cell[1].replace('""', '"'), line)
            fields = (_SECOND_HALF.sub("", line) if line.count("\t") == 3 else line).split()
            is_title = tabbed and "\t" not in line.strip()
            is_header = not self.tags and "=" not in line and (is_title or len(fields) != 2)
            is_comment = line[:1] == "#" and line[:2] != "#\t" and "=" not in "".join(fields[2:3])
            if fields and not is_header and not is_comment:
                self._add(fields, f"{name}:{number}")
        if not self.tags:
            raise InputError(f"{name}: the tag table holds no tags")
        self.attributes = tuple(dict.fromkeys(attribute for attribute, _ in self._pairs.values()))
        if not self.attributes:
            raise InputError(f"{name}:1: this is not a tag table: no row has an Attribute=value pair")

    def _add(self, fields: list[str], place: str) -> None:
        shape = "a row reads: Sl Preposition Case=locative, split by tabs or spaces"
        if len(fields) < 2 or "=" in fields[1]:
            raise InputError(f'{place}: the tag "{fields[0][:40]}" has no category; {shape}')
        tag, category, *cells = fields
        row = {}
        for cell in cells:
            if cell not in self._pairs:
                attribute, _, value = cell.partition("=")
                if not attribute or not value:
                    raise InputError(f'{place}: "{cell[:40]}" is not Attribute=value; {shape}')
                self._pairs[cell] = intern(attribute), intern(value)
            attribute, value = self._pairs[cell]
            if value != ABSENT:
                row[attribute] = value
        if self.tags.setdefault(intern(tag), row) != row:
            raise InputError(f'{place}: the tag "{tag}" is listed again with other values')
        self.categories[tag] = category

    def describe(self, tag: str) -> Mapping[str, str]:
        xpos = self.whole(tag)
        return {"POS": xpos[:1], **self.tags.get(xpos, {})} if xpos else {}

    def whole(self, tag: str) -> str:
        return layers_of(tag).xpos

    def has(self, attribute: str) -> bool:
        return attribute in self.attributes

    def values(self, attribute: str) -> frozenset[str] | None:
        return self._values.get(attribute)

    @cached_property
    def has_several(self) -> bool:
        """Whether some value is several, as `Int,Rel` is."""
        return any("," in value for _, value in self._pairs.values())

    @cached_property
    def _values(self) -> dict[str, frozenset[str]]:
        pairs = self._pairs.values()
        return {a: frozenset({ABSENT, *(v for name, v in pairs if name == a)}) for a in self.attributes}

    def rows(self) -> list[str]:
        """The table as short lines that load to an equal table. The first names every attribute, in order."""
        lines: list[str] = []
        for tag, row in self.tags.items():
            pairs = row if lines else dict.fromkeys(self.attributes, ABSENT) | row
            lines.append(" ".join([tag, self.categories[tag], *map("=".join, pairs.items())]))
        return lines


def ud_tag(parts: tuple[str, ...]) -> str:
    """One spelling for a UD analysis, whatever the file's."""
    upos, feats = parts
    pairs = sorted(set(feats.split("|")) - {"", NO_FEATS}, key=str.lower)
    return "|".join([f"{UPOS_KEY}={upos}", *pairs] if upos else pairs)


def ud_parts(tag: str) -> tuple[str, str]:
    """The part of speech and the features, which `ud_tag` joins."""
    upos, feats, _ = unpacked(tag)
    return upos, "" if feats == NO_FEATS else feats


@lru_cache(maxsize=1 << 14)
def unpacked(tag: str) -> Layers:
    """A tag's layers, where a lone `NOUN` or `UPosTag=NOUN|Case=Nom` counts as what it says."""
    if tag in UPOS_TAGS:
        return Layers(tag)
    if "\t" in tag or not (tag.startswith(f"{UPOS_KEY}=") or are_ud_feats(tag)):
        return layers_of(tag)
    pairs = pairs_of(tag)
    upos = pairs.pop(UPOS_KEY, "")
    return Layers(upos, "|".join(map("=".join, pairs.items())) or NO_FEATS)


def read_table(path: Pathname) -> TagTable:
    try:
        with open(path, encoding="utf-8-sig") as file:
            text = normalize("NFC", file.read())
    except UnicodeDecodeError as error:
        raise not_text(path, error) from None
    if "\0" in text:
        raise holds_nul(path, text.count("\n", 0, text.index("\0")) + 1)
    return TagTable(text.split("\n"), str(path))


def require_same_table(own: Tagset, given: TagTable, owner: str) -> None:
    """Refuse a table that describes tags otherwise than the one that `owner` was made for."""
    if not isinstance(own, TagTable):
        raise InputError(f"{owner} tests UD features, which need no table: leave out {given.name}")
    if own.tags != given.tags:
        tag = next(tag for tag in [*own.tags, *given.tags] if own.tags.get(tag) != given.tags.get(tag))
        raise InputError(
            f'{owner} relies on another tag table than {given.name}: they differ on the tag "{tag}"; '
            "leave out --tagset, or compile the rules with this table"
        )
