"""What `check` finds in layers, names, patterns, searches and actions, and what `--fix` mends."""

import pytest

from metatag import check_file
from metatag.compiler.checks.check import check_source
from metatag.grammar.diagnostics import RuleError
from metatag.grammar.formatter import format_source
from metatag.grammar.parser import parse, parse_condition

NAMES, ELSE = "TAGGERS a, b\n", "\nELSE Tagger = Tagger1\n"
TABLE = "TAG Sl Preposition Case=locative\nTAG Sg Preposition Case=genitive Owner_number=x\n"


@pytest.mark.parametrize(
    ("source", "code", "place"),
    [
        ("IF UPOS_1 = NUON THEN UPOS = Tagger2", "E012", "NUON"),
        ("TAGSET UD IF Word = a THEN UPOS = VERBS", "E012", "VERBS"),
        ("IF UPOS_1 = PREP THEN UPOS = Tagger2", "W007", "PREP"),
        (f"{TABLE}IF Word = a THEN XPOS = Sx", "E012", "Sx"),
        ('IF Word = a THEN Lemma = ""', "E012", '""'),
        ("TAGSET UD IF Tag_1 IN {VBN, NOUN} THEN UPOS = Tagger2", "E012", "Tag_1 IN {VBN, NOUN}"),
        (f"{NAMES}IF XPOS_c = NN THEN UPOS = b", "E011", "XPOS_c"),
        (f"{NAMES}IF XPOS_3 = NN THEN UPOS = b", "E009", "XPOS_3"),
        (f"{NAMES}IF Word = x THEN UPOS = Vote {{Tagger3: 1}}", "E009", "UPOS = Vote {Tagger3: 1}"),
        (f"TAGGERS a, number\n{TABLE}", "E009", "number"),
        (f"TAGGERS a, Sl\n{TABLE}", "E009", "Sl"),
        ("TAGGERS a, Lower", "E009", "Lower"),
        (f"{NAMES}IF XPOS_a = NN AND XPOS_1 = VB THEN UPOS = b", "E017", "XPOS_1 = VB"),
        ("IF Word = a AND (Word = b OR Word = c) THEN UPOS = AUX", "E017", "Word = b OR Word = c"),
        ('IF Word = a AND Word MATCHES "b" THEN UPOS = AUX', "E017", 'Word MATCHES "b"'),
        ("IF Case = Nom AND Case = Acc THEN UPOS = AUX", "W012", "Case = Acc"),
        ("IF Word = a THEN Tagger = Tagger2\nIF Word = a AND Last = no THEN UPOS = Tagger1", "W003", None),
        ("IF Word = a OR Last = no THEN UPOS = Tagger2\nIF Last = no THEN UPOS = Tagger1", "W003", None),
        ("ELSE XPOS = Tagger2\nIF Word = a THEN XPOS = Tagger1", "E019", None),
        ("IF UPOS = NOUN THEN Case = Nom ELSE Case = Acc", "W013", "ELSE Case = Acc"),
        ("IF Word = a THEN UPOS = Tagger2 ELSE UPOS = NOUN", "W013", "ELSE UPOS = NOUN"),
        ("IF Word = a OR UPOS = AUX THEN UPOS = Tagger2", "E011", "UPOS"),
        ("IF Prev(XPOS = NN) THEN UPOS = Tagger2", "E011", "XPOS"),
        ("IF Prev(Wrod = a) THEN UPOS = AUX", "E011", "Wrod"),
        ("IF Word = a THEN Case = @Prev(Shape = titel)_Case", "E012", "titel"),
        ("IF Prev(Word = a)_Next_Word = a THEN UPOS = AUX", "E011", "Next_Word"),
        ("IF Prev10_Word = a THEN UPOS = AUX", "E011", "Prev10_Word"),
        ("IF Head(Word = a BARRIER Word = b) THEN UPOS = AUX", "E020", "Head(Word = a BARRIER Word = b)"),
        ('IF Word MATCHES "(a" THEN UPOS = AUX', "E022", '"(a"'),
        ('IF Word MATCHES "a(?=b)" THEN UPOS = AUX', "E022", '"a(?=b)"'),
        (r'IF Word MATCHES "\bč" THEN UPOS = AUX', "E022", r'"\bč"'),
        (r'IF Word MATCHES "(a)" THEN Lemma = "\2"', "E022", r'"\2"'),
        (r'IF Word MATCHES "(a)" OR Last = no THEN Lemma = "\1"', "E022", r'"\1"'),
        ("IF Word = a THEN Deprel = obj", "E008", "Deprel"),
        ("IF Word = a THEN Field[misc] = x", "E008", "Field[misc]"),
        ("IF Word = a THEN Head_UPOS = AUX", "E008", "Head_UPOS"),
        ("IF Word = a THEN REMOVE Lemma", "E008", "Lemma"),
        ("IF Word = a THEN UPOS = AUX, UPOS = X", "E008", "UPOS = X"),
        ("IF Word = a THEN UPOS = AUX, Lemma = Tagger1", "E008", "Lemma = Tagger1"),
        (f"IF {'NOT (Word = a AND ' * 30}Last = no{')' * 30} THEN UPOS = AUX", "E006", None),
    ],
)
def test_a_mistake_is_found_where_it_is(source, code, place):
    [found] = check_source(source + ELSE).diagnostics
    line, column, _, end = found.span
    assert found.code == code
    assert place in (None, source.split("\n")[line - 1][column - 1 : end - 1])


@pytest.mark.parametrize(
    "text",
    [
        'IF Word = a OR (Word = b AND NOT Prev(Last = no)) THEN REMOVE Case, Lemma = "a"\n',
        "IF (Word = a OR  # one\n    Word = b) AND  # two\n   Last = no\n"
        "THEN UPOS = Tagger1, Feats = Majority  # three\n",
        'IF Lower MATCHES "^(\\w+)\\"$" THEN Lemma = "\\1\\\\\\""\n',
        "IF Lower IN {or, matches, remove} THEN Case = @Child(Deprel = det)_Case (9 %)\n",
    ],
)
def test_formatted_text_stays_as_it_is(text):
    assert format_source(text) == text


def test_not_binds_tighter_than_and_and_that_than_or():
    assert parse_condition("NOT a = 1 AND b = 1 OR c = 1") == parse_condition("(a != 1 AND b = 1) OR (c = 1)")
    assert parse_condition("a = 1 AND b = 1") == parse("IF a = 1 AND b = 1 THEN c = 1").rules[0].conditions
    with pytest.raises(RuleError, match="1:7: error E006: expected AND or OR, found THEN"):
        parse_condition("a = 1 THEN")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_fix_adds_the_else_that_was_implied_and_nothing_more(write, run, newline):
    text = f"\ufeffif Word=a then Tagger=Tagger1{newline}# the end"
    path = write("a.rules", text.encode())
    assert "ELSE Tagger = Tagger2" in run("check", path, status=1).stdout
    for _ in range(2):
        run("check", path, "--fix", "--strict")
        assert path.read_bytes().decode() == f"{text}{newline}{newline}ELSE Tagger = Tagger2{newline}"


def test_fix_leaves_alone_a_file_that_it_cannot_read_whole(write):
    path = write("a.rules", text := "IF Word = a THEN Tagger = Tagger1\nELSE Tagger Tagger1\n")
    assert [found.code for found in check_file(path, fix=True).diagnostics] == ["E006"]
    assert path.read_text() == text
