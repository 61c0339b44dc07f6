import random

import pytest
from merging import TABLE, merged, tei

from metatag.runtime.cache import Cache
from metatag.runtime.errors import InputError
from metatag.runtime.formats import reader

FIRST = tei("Na/Sl", "MIZI/Ncmsn/miza", ",", "</s><s>", "2/Q")
SECOND = tei("Na/Sl/na", "MIZI/Ncmsl/mizo", ",", "</s><s>", "2/Q")
VALUES = """
    POS_1=N Tag_2=Ncmsl Case_1=nominative Case_2=locative Agree_Case=no Agree_Number=yes Agree_POS=yes
    Agree_Tag=no Prev_Case_1=locative Prev_Number_2=0 Next_POS_1="," Next_Case_2=0 Next2_Tag_1=Q
    Prev2_POS_1=0 Prev2_Word=0 Prev_Agree_Tag=yes Word=MIZI Lower=mizi Suffix2=zi Prefix3=miz Shape=upper
    Prev_Shape=title Next_Shape=punctuation Next2_Shape=number Lemma_1=miza Prev_Lemma_2=na Agree_Lemma=no
    First=no Prev_First=yes Last=no Next_Last=yes Next2_First=yes Next2_Last=yes Votes_1=1 Majority_2=no
    Prev_Votes_2=2 Prev_Majority_1=yes Case_2=@Prev_Case_1
"""


@pytest.mark.parametrize("test", VALUES.split())
def test_each_feature_has_its_value(tmp_path, test):
    for condition, wins in (test, 1), (test.replace("=", "!="), 0):
        rules = f"IF {condition} THEN Tagger = Tagger2 ELSE Tagger = Tagger1"
        assert merged(tmp_path, [FIRST, SECOND], rules, TABLE)[1].wins[2] == wins


def test_the_2009_mode_leaves_attributes_of_punctuation_absent(tmp_path):
    for legacy, test, wins in (False, "Next_Case_1", 1), (True, "Next_Case_1", 0), (True, "Prev_Number_1", 1):
        rules = f"{test} = 0 => Tagger1 (0.9)"
        assert merged(tmp_path, [FIRST, SECOND], rules, TABLE, legacy=legacy)[1].wins[1] == wins


def test_the_winner_gives_the_lemma_but_under_a_table_agreement_keeps_the_first(tmp_path):
    assert merged(tmp_path, [FIRST, SECOND])[0] == SECOND
    assert merged(tmp_path, [FIRST, SECOND], table=TABLE)[0] == SECOND.replace('"na"', '"Na"')


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ("ELSE Lemma = Tagger2 ELSE Tagger = Tagger1", ["a/Q/2", "b/Q/2", "c/Q/1"]),
        ("ELSE Lemma = Tagger1 ELSE Tagger = Tagger2", ["a/Q/1", "b/Sl/1", "c/Sl/1"]),
        ("IF Word = a THEN Lemma = Tagger2 ELSE Tagger = Tagger2", ["a/Q/2", "b/Sl/2", "c/Sl/1"]),
    ],
)
def test_rules_choose_the_lemma_apart_from_the_tag(tmp_path, rules, expected):
    inputs = [tei("a/Q/1", "b/Q/1", "c/Q/1"), tei("a/Q/2", "b/Sl/2", "c/Sl/1")]
    assert merged(tmp_path, inputs, rules)[0] == tei(*expected)


def test_three_taggers(tmp_path):
    columns = ["Q Q Q Q", "Sl Q Sl Q", "Sl Sa Sa Q"]
    inputs = [tei(*(f"w/{tag}/{k}" for tag in tags.split())) for k, tags in enumerate(columns, 1)]
    assert merged(tmp_path, inputs, "ELSE Tagger = Majority", TABLE)[0] == tei(
        "w/Sl/2", "w/Q/1", "w/Q/1", "w/Q/1"
    )
    rules = "IF POS_3 = S AND Majority_1 = no THEN Tagger = Tagger3 ELSE Tagger = Tagger1"
    assert merged(tmp_path, inputs, rules)[0] == tei("w/Sl/3", "w/Q/1", "w/Sa/3", "w/Q/1")
    with pytest.raises(InputError, match="the rules need 3 taggers, and the inputs hold 2"):
        merged(tmp_path, inputs[:2], rules)


def test_a_tag_outside_the_table_keeps_the_first_tag_and_is_counted(tmp_path):
    first, second = tei("a/Q", "b/Zz", "c/Q", "d/Q", "e/Q"), tei("a/Zy", "b/Sl", "c/Sl", "d/Q", "e/Q")
    output, summary = merged(tmp_path, [first, second], table=TABLE)
    assert output == tei("a/Q", "b/Zz", "c/Sl", "d/Q", "e/Q")
    assert (summary.unknown, set(summary.unknown_tags)) == (2, {"Zz", "Zy"})


def test_decisions_do_not_depend_on_chunks_or_caches(tmp_path, monkeypatch):
    rng = random.Random(0)
    breaks = [rng.random() < 0.1 for _ in range(1500)]
    inputs = [
        tei(*(part for end in breaks for part in ["</s><s>"] * end + [rng.choice(["w/Sl", "w/Sa", "w/Q"])]))
        for _ in range(2)
    ]
    for test in "Prev2_Tag_1 = @Next2_Tag_2", "Next2_Last = yes":
        rules = f"IF {test} THEN Tagger = Tagger1 ELSE Tagger = Tagger2"
        whole, summary = merged(tmp_path, inputs, rules)
        assert min(summary.wins.values()) > 50
        with monkeypatch.context() as patch:
            for name in "CHUNK", "_FIRST_CHUNK":
                patch.setattr(reader, name, 40)
            patch.setattr(Cache, "LIMIT", 2)
            assert merged(tmp_path, inputs, rules)[0] == whole


ENGLISH, SLOVENE = tei("a/Ncmsn", "b/Sl", "c/Q", "d/Ncmsa"), tei("a/Somei", "b/Dm", "c/L", "d/Sometn")


@pytest.mark.parametrize(
    ("inputs", "rules", "table", "message"),
    [
        ([ENGLISH, SLOVENE], "ELSE Tagger = Tagger2", None, "different code sets, as Ncmsn and Somei show"),
        ([ENGLISH, SLOVENE], "ELSE Tagger = Tagger2", TABLE, "different code sets"),
        (
            [SLOVENE, SLOVENE],
            "ELSE Tagger = Tagger2",
            TABLE,
            r"a\.xml: table\.tbl fits few of its tags.*Somei",
        ),
        (
            [ENGLISH, ENGLISH],
            "IF Case_1 = Loc THEN Tagger = Tagger1 ELSE Tagger = Tagger2",
            None,
            "not UD features.*--tagset",
        ),
        ([ENGLISH, ENGLISH], "IF Sklon_1 = x THEN Tagger = Tagger1", None, "Sklon.*--tagset"),
    ],
)
def test_tags_that_do_not_fit_are_refused(tmp_path, inputs, rules, table, message):
    with pytest.raises(InputError, match=message):
        merged(tmp_path, inputs, rules, table)
