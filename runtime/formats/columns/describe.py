"""Work out from the start of a column file how its lines are laid out, and what its columns hold."""

import re
from typing import NamedTuple

from ...errors import InputError
from ..fields import Field
from ..reader import Options
from .conll import CONLLU, SUFFIXES, conll_names, is_2009
from .dialect import Dialect
from .names import Table, guess_names, is_analysis, names_of, require_sound
from .sample import Sample, require_no_lone_title, take_sample, without_padding
from .treetagger import final_tags, has_probabilities, scored_fields
from .views import Views, named_fields, views_of

#: The names of columns that say which sentence a token is in, and of those that number its words.
_SENTENCE_ID = re.compile(r"(doc|document|paragraph|sentence|sent)[_ ]?(id|no|num|number|index)")
_NUMBERS = ("token_id", "id")


class Description(NamedTuple):
    dialect: Dialect
    views: Views
    #: Every column that has a name, whether or not a merge may change it.
    named: dict[str, Field]
    #: The first rows.
    table: Table
    #: Whether its columns are what the user called them, if anything.
    is_as_named: bool = True


def describe_columns(
    head: str, options: Options, suffix: str, name: str, default_suffix: str = ""
) -> Description:
    """`default_suffix` says what unnamed columns hold, but not how cells are separated or escaped."""
    sample = take_sample(head, suffix)
    suffix = suffix if suffix in SUFFIXES else default_suffix or suffix
    given = names_of(options.columns.split(",")) if options.columns else []
    if names := conll_names(head, sample, suffix, given, name):
        return _describe_conll(names, sample, suffix, given, name)
    if not sample.table:
        return Description(sample.dialect, {1: {}}, {}, [])
    require_no_lone_title(sample, name)
    if has_probabilities(sample.table) and {*given} <= {"word", "tag", "lemma"}:
        ends = final_tags(sample, [cells[1].partition(" ")[0] for cells in sample.table if cells[1:]])
        dialect = sample.dialect._replace(width=2, ragged=True, final_tags=ends)
        return Description(dialect, {1: scored_fields(sample.table)}, {}, sample.table)
    sample = without_padding(sample, len(given))
    names = given or _names(sample, options, suffix, name)
    dialect, table = sample.dialect, sample.table
    while len(names) > dialect.width and names[-1] != "word" and not is_analysis(names[-1]):
        names = names[:-1]
    require_sound(names, table, dialect.width, name)
    views = views_of(names, table, conll=False, by_user=bool(given))
    tag = views.get(1, {}).get("tag")
    dialect = dialect._replace(
        width=max(dialect.width, len(names)),
        word=names.index("word"),
        number=_number_column(names, table),
        sentence_ids=tuple(k for k, each in enumerate(names) if _SENTENCE_ID.fullmatch(each)),
        final_tags=final_tags(sample, _column(table, int(tag.place)) if tag else []),
    )
    return Description(dialect, views, named_fields(names), table)


def _describe_conll(
    names: list[str], sample: Sample, suffix: str, given: list[str], name: str
) -> Description:
    by_user = names is given
    dialect = Dialect(
        width=len(names),
        newline=sample.dialect.newline,
        opening=sample.dialect.opening,
        has_header=sample.dialect.has_header,
        conll=True,
        number=names.index("id") if "id" in names else 0 if by_user else None,
        ragged=names != CONLLU and suffix not in SUFFIXES and is_2009(sample.table),
    )
    # The reader says which line has too few columns.
    require_sound(names, sample.table if by_user else [names], sample.dialect.width, name)
    views = views_of(names, sample.table, conll=True, by_user=by_user)
    dialect = dialect._replace(word=names.index("word"))
    agrees = all(
        ours in ("-", theirs) or (ours, theirs) == ("tag", "xpos") for ours, theirs in zip(given, names)
    )
    return Description(dialect, views, named_fields(names), sample.table, agrees)


def _names(sample: Sample, options: Options, suffix: str, name: str) -> list[str]:
    dialect, header, table, _ = sample
    if options.untagged and not header and dialect.width == 1:
        return ["word"]
    if options.untagged and not header and dialect.separator == b" " and dialect.width > 3:
        raise InputError(f"{name}: tokenise the text, a word to a line, or name its columns with --columns")
    # R's `write.table` numbers the rows, and has no heading for that column.
    if header and len(header) == dialect.width - 1 and _counts_rows(_column(table, 0)):
        header = header if header[0] in ("-", *_NUMBERS) else ["-", *header]
    return guess_names(header, table, dialect.width, suffix, name)


def _column(table: Table, index: int) -> list[str]:
    return [cells[index].strip() for cells in table if len(cells) > index]


def _counts_rows(cells: list[str]) -> bool:
    return all(map(str.isdecimal, cells)) and len(set(cells)) == len(cells)


def _number_column(names: list[str], table: Table) -> int | None:
    """Ids that all have a dot or a hyphen are no ranges."""
    for index in (names.index(each) for each in _NUMBERS if each in names):
        if 2 * sum(map(str.isdecimal, _column(table, index))) > len(table):
            return index
    return None
