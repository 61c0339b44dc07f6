"""Tag tables as editors and spreadsheets save them."""

import re

import pytest

from metatag.runtime.errors import InputError
from metatag.runtime.tagset import TagTable, read_table

TEXT = 'Y\tAbbreviation\nSl\tPreposition\tCase=locative\n"\tMark\tSide=both\n'


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + TEXT.replace("\n", "\r\n"),
        TEXT.replace("\t", "  "),
        TEXT.replace("\n", "\t\t\n"),
        "Slovene tags\t\t\n\nTag\tCategory\tAttributes\n" + TEXT,
        re.sub(r"[^\t\n]+", lambda cell: '"' + cell[0].replace('"', '""') + '"', TEXT),
    ],
)
def test_a_table_saved_otherwise_is_the_same(saved, write):
    table = read_table(write("table.tbl", saved))
    assert table.tags == {"Y": {}, "Sl": {"Case": "locative"}, '"': {"Side": "both"}}
    assert TagTable(table.rows(), "rows").tags == table.tags


def test_other_separators_are_refused_with_the_cause(write):
    with pytest.raises(InputError, match=r"table\.csv:1: .* split by tabs or spaces"):
        read_table(write("table.csv", TEXT.replace("\t", ";")))
