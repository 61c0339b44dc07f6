"""Tag tables as editors and spreadsheets save them."""

import re

import pytest

from metatag.runtime.errors import InputError
from metatag.runtime.tags.tagset import TagTable, read_table

TEXT = 'Y\tAbbreviation\nSl\tPreposition\tCase=locative\n"\tMark\tSide=both\n'


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + TEXT.replace("\n", "\r\n"),
        TEXT.replace("\t", "  "),
        TEXT.replace("\n", "\t\t\n"),
        "Tags\n" + TEXT.replace("\t", " "),
        TEXT.replace("\n", '\t""\n'),
        "Slovene tags\t\t\n\nTag\tCategory\tAttributes\n" + TEXT,
        re.sub(r"[^\t\n]+", lambda cell: '"' + cell[0].replace('"', '""') + '"', TEXT),
    ],
)
def test_a_table_saved_otherwise_is_the_same(saved, write):
    table = read_table(write("table.tbl", saved))
    assert table.tags == {"Y": {}, "Sl": {"Case": "locative"}, '"': {"Side": "both"}}
    assert TagTable(table.rows(), "rows").tags == table.tags


def test_other_separators_are_refused_with_the_cause(write):
    with pytest.raises(InputError, match=r"table\.csv:2: .* split by tabs or spaces"):
        read_table(write("table.csv", TEXT.replace("\t", ";")))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a\tQ\tQ\tSl\nb\tQ\n", "table:1: this is not a tag table"),
        (TEXT.encode("utf-16"), "table:1: this is not UTF-8 text, but UTF-16; save it as UTF-8"),
        (TEXT.encode("utf-16-le"), "table:1: the text holds a NUL byte, as UTF-16 does"),
        (TEXT.replace("both", "obojestranška").encode("cp1250"), "table:3: this is not UTF-8 text"),
    ],
)
def test_what_is_no_table_is_refused_with_the_cause(write, content, message):
    with pytest.raises(InputError, match=message):
        read_table(write("table", content))
