"""Choices by layer, votes and taggers' names: what they parse to, and that a name is never a value."""

from decimal import Decimal

import pytest

from metatag.grammar.formatter import format_source
from metatag.grammar.nodes import MAJORITY, Choose, Correct, OtherFeature, Rule, RuleFile, Text
from metatag.grammar.parser import parse, parse_leniently
from metatag.grammar.printer import format_rules

NAMES = "TAGGERS spacy, udpipe-2.5, TnT  # in this order\n\n"
WEIGHTS = ((1, Decimal("2.1")), (3, Decimal(1)), (2, Decimal("0.8")))


@pytest.mark.parametrize(
    ("written", "action"),
    [
        ("UPOS = Tagger2", Choose("UPOS", 2)),
        ("Feats = Majority", Choose("Feats", MAJORITY)),
        ("XPOS = udpipe-2.5", Choose("XPOS", 2)),
        ("Tagger = TnT", Choose("Tagger", 3)),
        ("Lemma = spacy", Choose("Lemma", 1)),
        ("UPOS = Vote {spacy: 2.1, Tagger3: 1, udpipe-2.5: 0.8}", Choose("UPOS", MAJORITY, weights=WEIGHTS)),
        ("UPOS = AUX", Correct(Text("UPOS"), Text("AUX"))),
        ("XPOS = NN", Correct(Text("XPOS"), Text("NN"))),
        ('XPOS = "subst"', Correct(Text("XPOS"), Text("subst"))),
        ('XPOS = "TNT"', Correct(Text("XPOS"), Text("TNT"))),
        ('Feats = "Case=Gen|Number=Sing"', Correct(Text("Feats"), Text("Case=Gen|Number=Sing"))),
        ('Lemma = "be"', Correct(Text("Lemma"), Text("be"))),
        ('Lemma = "spacy"', Correct(Text("Lemma"), Text("spacy"))),
        ('Lemma = "majority"', Correct(Text("Lemma"), Text("majority"))),
        ('Type = "spacy"', Correct(Text("Type"), Text("spacy"))),
        ("Lemma = @Lower", Correct(Text("Lemma"), OtherFeature("Lower"))),
    ],
)
def test_an_action_parses_and_prints_as_written(written, action):
    text = f"{NAMES}IF XPOS_spacy = VBN THEN {written}\n"
    assert parse(text).rules[0].action == action
    assert format_source(text) == text


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("upos=vote{spacy:2,1,TnT :1,}", "UPOS = Vote {spacy: 2.1, TnT: 1}"),
        ('lemma = "tagger2"', "Lemma = Tagger2"),
        ('Tagger = "Majority"', "Tagger = Majority"),
        ("xpos = NN", "XPOS = NN"),
    ],
)
def test_other_spellings_mean_the_same(typed, clean):
    assert format_source(f"{NAMES}ELSE {typed}") == f"{NAMES}ELSE {clean}\n"


def test_a_vote_without_names_prints_numbers():
    rules = RuleFile((Rule((), Choose("Feats", MAJORITY, weights=WEIGHTS)),))
    assert format_rules(rules) == "ELSE Feats = Vote {Tagger1: 2.1, Tagger3: 1, Tagger2: 0.8}\n"


def test_a_feature_may_name_its_tagger():
    rules = parse(f"{NAMES}ELSE Tagger = spacy")
    assert rules.taggers == ("spacy", "udpipe-2.5", "TnT")
    for named, numbered in [("Prev_XPOS_spacy", "Prev_XPOS_1"), ("Prev[V]_Case_TnT", "Prev[V]_Case_3")]:
        assert (rules.numbered(named), rules.named(numbered)) == (numbered, named)
    assert rules.numbered("Owner_Number") == "Owner_Number" and rules.named("Case_4") == "Case_4"


@pytest.mark.parametrize(
    ("source", "code", "words"),
    [
        ("ELSE Lemma = be", "E008", '"be" in quotes'),
        ("ELSE XPOS = spacy", "E008", "a TAGGERS line"),
        ("ELSE XPOS = Tagger0", "E008", "names no tagger"),
        ("ELSE UPOS = Vote", "E008", "a vote reads"),
        (f"{NAMES}ELSE XPOS = spcy", "E008", 'did you mean "spacy"'),
        (f"{NAMES}ELSE XPOS = Spacy", "E008", 'did you mean "spacy"'),
        (f"{NAMES}ELSE Case = spacy", "E008", "cannot set"),
        ("ELSE Case = Vote {Tagger1: 1}", "E008", "cannot set"),
        ("ELSE UPOS = Majority {Tagger1: 1}", "E008", "expected Vote"),
        ("ELSE UPOS = Vote {stanza: 1}", "E008", "names no tagger"),
        (f"{NAMES}ELSE UPOS = Vote {{spacy: 1, Tagger1: 2}}", "E010", "a weight already"),
        ("ELSE UPOS = Vote {Tagger1: -1}", "E010", "above 0"),
        ("ELSE UPOS = Vote {Tagger1 1}", "E006", '":" and a weight'),
        ("ELSE UPOS = Vote {Tagger1: x}", "E006", "expected a weight"),
        ("ELSE UPOS = Vote {}", "E006", "expected a tagger"),
        ("ELSE UPOS = Tagger1\nTAGGERS a, b", "E009", "above its first rule"),
        ("TAGGERS a\nTAGGERS b", "E009", "one TAGGERS line"),
        ("TAGGERS a, NN", "E009", "looks like a tag"),
        ("TAGGERS Tagger2, a", "E009", "word of the language"),
        ("TAGGERS a, 2", "E009", "begin with a letter"),
        ("TAGGERS a, a", "E009", "two taggers"),
        ("TAGGERS spacy_lg, lg", "E009", "two taggers"),
        ("TAGGERS run_1", "E009", "a tagger's number"),
    ],
)
def test_each_mistake_is_named(source, code, words):
    [found] = parse_leniently(source)[1]
    assert found.code == code and words in f"{found.message} {found.hint}"
