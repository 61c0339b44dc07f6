"""`ALLOW` and `CONFIDENCE`, as a person may write them."""

from math import exp, log

import pytest

from metatag.compiler.build import to_program
from metatag.compiler.checks.check import check_source
from metatag.grammar.formatter import format_source
from metatag.grammar.parser import parse
from metatag.runtime.corpus.tokens import Tokens, TokenTable
from metatag.runtime.engine.decide import Engine
from metatag.runtime.tags.layers import layers_of, tag_of

MIXED = "ELSE UPOS = Tagger1\nELSE Feats = Tagger2\nALLOW NOUN Case=Acc,Nom|PronType=Int\n"


def decide(rules, *taggers):
    """Each tagger is a list of tags such as "NOUN Case=Nom"."""
    size = len(taggers[0])
    words, starts = [b"w%d" % n for n in range(size)], [n == 0 for n in range(size)]
    tags = ([tag_of([*tag.split(), ""]) for tag in each] for each in taggers)
    table = TokenTable.from_lists([Tokens.of(words=words, starts=starts, tags=each) for each in tags])
    engine = Engine(to_program(parse(rules)), bytes.decode, [set()] * len(taggers))
    return engine, engine.decide(table), slice(table.start, table.stop)


@pytest.mark.parametrize(
    ("more", "one", "two", "feats"),
    [
        ("", "NOUN _", "ADJ Case=Nom|Definite=Def", "Case=Nom"),
        ("", "NOUN _", "ADJ Case=Gen", "_"),
        ("", "NOUN _", "PRON PronType=Int,Rel", "_"),
        ("", "NOUN _", "NOUN Definite=Def", "Definite=Def"),
        ("", "NOUN Definite=Def", "ADJ Case=Nom|Definite=Def", "Case=Nom|Definite=Def"),
        ("", "VERB _", "ADJ Definite=Def", "Definite=Def"),
        ("ALLOW NOUN Definite=Def", "NOUN _", "ADJ Case=Nom|Definite=Def", "Case=Nom|Definite=Def"),
        ("IF UPOS = ADJ THEN UPOS = NOUN", "ADJ Degree=Pos", "ADJ Degree=Pos", "_"),
        ("IF Word = w0 THEN Foreign = Yes", "NOUN _", "ADJ Degree=Pos", "Foreign=Yes"),
        (
            'IF Word = w0 THEN Feats = "Degree=Pos|Typo=Yes"',
            "NOUN _",
            "ADJ Degree=Pos",
            "Degree=Pos|Typo=Yes",
        ),
        ("IF Word = w0 THEN Degree = @Degree_2, UPOS = NOUN", "ADJ Degree=Pos", "ADJ Degree=Pos", "_"),
    ],
)
def test_a_feature_stays_if_it_is_listed_or_a_tagger_or_a_rule_gave_it(more, one, two, feats):
    _, decided, rows = decide(MIXED + more, [one], [two])
    assert [layers_of(tag).feats for tag in decided.chosen.tags[rows]] == [feats]


def test_the_lines_that_hold_add_up_to_log_odds():
    lines = """ELSE UPOS = Tagger2
        CONFIDENCE UPOS += 3
        CONFIDENCE UPOS += -1.5 WHERE UPOS != @UPOS_1
        CONFIDENCE UPOS += 0.25 WHERE Prev_UPOS IN {ADJ, DET} OR Word MATCHES "0"
        CONFIDENCE UPOS += 9 * Margin"""
    engine, decided, rows = decide(lines, ["DET _", "NOUN _", "VERB _"], ["ADJ _", "NOUN _", "VERB _"])
    ((layer, found),) = engine.confidence(decided).items()
    assert layer == "UPOS" and found[rows] == pytest.approx([1 / (1 + exp(-n)) for n in (1.75, 3.25, 3)])


def test_the_margin_is_the_log_odds_of_a_value_under_the_weights():
    lines = "ELSE Tagger = Tagger1\nIF UPOS = NOUN THEN Score += 1.5\nCONFIDENCE UPOS += 2 * Margin"
    engine, decided, rows = decide(lines, ["ADJ _", "VERB _"], ["NOUN _", "VERB _"])
    assert [log(p / (1 - p)) for p in engine.confidence(decided)["UPOS"][rows]] == pytest.approx([3, 16])


def test_rules_without_such_lines_have_no_confidence():
    engine, decided, _ = decide(MIXED, ["NOUN _"], ["NOUN _"])
    assert engine.confidence(decided) == {}


def test_the_lines_are_printed_with_their_comments():
    source = (
        "ELSE UPOS = Tagger1\n\nALLOW ADP _  # none\nALLOW DET Number[psor]=Plur,Sing|Poss=Yes\n\n"
        "CONFIDENCE UPOS += 0.5 * Margin\nCONFIDENCE Lemma += -1 WHERE Lower = where AND First = yes  # odd\n"
    )
    assert format_source(source) == source


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("CONFIDENCE UPSO += 1", "E008"),
        ("CONFIDENCE UPOS += 1 WHERE Wrod = a", "E011"),
        ("CONFIDENCE UPOS += 1 WHERE UPOS IN Open", "E013"),
    ],
)
def test_mistakes_in_them_are_found(line, code):
    assert [found.code for found in check_source(f"ELSE Tagger = Tagger1\n{line}").diagnostics] == [code]
