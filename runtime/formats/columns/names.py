"""What each column is called: by the user, by a header row, or by its look."""

import re
from collections import Counter
from collections.abc import Sequence

from ...errors import InputError

#: The cells of a file's first rows.
Table = list[list[str]]

_SYNONYMS = {
    synonym: name
    for name, synonyms in {
        "word": "form,token,wordform,word form,beseda",
        "tag": "msd,tagger,postag,pos tag,part of speech,oznaka",
        "xpos": "xpostag",
        "upos": "upostag,cpostag,cpos",
        "feats": "feat,ufeats,features",
        "morph": "morphology",
        "lemma": "lema",
        "head": "head_token_id",
        "deprel": "dep_rel",
        "-": ",_",
    }.items()
    for synonym in synonyms.split(",")
}
_TAGS = "tag|xpos|pos|upos|feats|morph"
_TAGGERS = re.compile(rf"({_TAGS})\d*")
_ANALYSIS = re.compile(rf"gold[_ ]?({_TAGS}|lemma)?|({_TAGS}|lemma|lempos)\d*")
#: In so many rows, a token's tag would be likely to occur again.
_ENOUGH_ROWS = 50
#: Of ASCII, it has only small letters. Many words are so, and few tags.
_WORD = re.compile(r"[a-z\x80-\U0010ffff]+")


def is_analysis(name: str) -> bool:
    return bool(_ANALYSIS.fullmatch(name))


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
    # This is spaCy's name for the word, and elsewhere that of a whole sentence.
    return names if "word" in names else ["word" if name == "text" else name for name in names]


def is_header(table: Table) -> bool:
    """Whether the first row names the columns. Taggers' own names are told from tags by not recurring."""
    names = names_of(table[0]) if table else []
    if len(set(names)) > 1 and all(map(is_analysis, names)):
        return True
    if names.count("word") != 1 or len(names) < 2:
        return False
    return any(map(is_analysis, names)) or (
        names[0] == "word"
        and len(table) > _ENOUGH_ROWS
        and set(filter(None, table[0][1:])).isdisjoint(cell for cells in table[1:] for cell in cells[1:])
    )


def guess_names(header: list[str], table: Table, width: int, suffix: str, name: str) -> list[str]:
    if not header and (column := _likelier_word_column(table, width)):
        raise _unnamed(table, f"{name}: column {column + 1} looks more like the words than column 1 does, so")
    # A pipe has no name to tell by.
    is_tg3 = suffix == ".tg3" or (not suffix and not header and _has_only_tags(table))
    if is_tg3 and width > 3 and not any(map(_TAGGERS.fullmatch, header)):
        return ["word", "gold", *(f"tag{k}" for k in range(1, width - 1))]
    if any(map(is_analysis, header)):
        return header
    if width == 1:
        raise InputError(f"{name}: no tags were found: its lines hold one column")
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
    raise _unnamed(table, f"{name}:")


def _unnamed(table: Table, opening: str) -> InputError:
    shown = ", ".join(f"{index} {cell[:20]}" for index, cell in enumerate(table[0][:8], 1))
    return InputError(
        f"{opening} name its columns, as in --columns word,lemma,tag; its first row has {shown}"
    )


def _likelier_word_column(table: Table, width: int) -> int:
    """A text has more different words than tags or lemmas. 0 unless another column clearly has the most."""
    columns = list(zip(*(cells for cells in table if len(cells) >= width)))[:width]
    varieties = [len(set(cells)) for cells in columns]
    most = varieties.index(max(varieties))
    if varieties[most] <= 1.05 * varieties[0] + 2 or not _are_words(columns[most]):
        return 0
    # A short list of homographs has more lemmas than words.
    return 0 if _are_words(columns[0]) and len(table) <= _ENOUGH_ROWS else most


def _are_words(cells: Sequence[str]) -> bool:
    return 3 * sum(bool(_WORD.fullmatch(cell)) for cell in cells) > len(cells)


def _has_only_tags(table: Table) -> bool:
    """Whether the cells after a word mostly start with one letter, as one token's tags do."""
    # Punctuation may be its own tag.
    words = [cells[1:] for cells in table if set(cells) != {cells[0]}]
    initials = [{cell[:1] for cell in cells} for cells in words]
    return 2 * sum(len(each) == 1 and min(each).isalpha() for each in initials) > len(words)


def require_sound(names: list[str], table: Table, width: int, name: str) -> None:
    if len(names) > max(map(len, table)):
        raise InputError(f"{name}: {len(names)} columns are named, but its lines have {width}")
    counts = Counter(each for each in names if each == "word" or is_analysis(each))
    repeated = [each for each, times in counts.items() if times > 1]
    if repeated or "word" not in names:
        problem = f"two columns are named {repeated[0]}" if repeated else "no column is named word"
        raise InputError(f"{name}: {problem}; name them as in --columns word,lemma,tag")
