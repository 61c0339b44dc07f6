"""Which layer each column and attribute holds, and the options that say so."""

import pytest
from merging import merged
from reading import read, tabbed

from metatag.runtime.errors import InputError, UsageError
from metatag.runtime.formats.reader import Options
from metatag.runtime.tags.layers import layers_of

LAYERS = "upos", "feats", "tag", "lemma"


def document(*attributes):
    return "<text>" + "".join(f"<w {each}>a</w>\n" for each in attributes) + "</text>"


@pytest.mark.parametrize(
    ("attributes", "layers"),
    [
        ('ana="#noun #plural"', (None, None, "noun plural", None)),
        ('pos="N" msd="Ncmsn"', ("N", None, "Ncmsn", None)),
        ('pos="NOMcom" msd="NOMB.=s|CAS=n"', ("NOMcom", "NOMB.=s|CAS=n", None, None)),
        ('pos="NN" msd="Number=Sing"', (None, "Number=Sing", "NN", None)),
        ('pos="NN" msd="UPosTag=NOUN|Number=Sing"', ("NOUN", "Number=Sing", "NN", None)),
        ('pos="CONJ" msd="Polarity=Neg"', ("CONJ", "Polarity=Neg", None, None)),
        ('pos="NOUN" msd="UPosTag=NOUN|Case=Nom" ana="x:N1"', ("NOUN", "Case=Nom", "N1", None)),
        ('c5="NN1" hw="saw" pos="SUBST"', ("SUBST", None, "NN1", "saw")),
        ('upos="NOUN" xpos="NN" feats="Case=Nom" lemma="b"', ("NOUN", "Case=Nom", "NN", "b")),
        ('ana="pdt:C=-------------"', (None, None, "C=-------------", None)),
    ],
)
def test_attributes(write, attributes, layers):
    path = write("a.xml", document(*[attributes] * 600))
    assert set(read(path, *LAYERS)) == {layers}
    assert {layers_of(tag) for tag in read(path, "whole")} == {tuple(each or "" for each in layers[:3])}


@pytest.mark.parametrize(
    ("header", "row", "layers"),
    [
        ("form lemma POS morph", "a b NOMcom NOMB.=s|CAS=n", ("NOMcom", "NOMB.=s|CAS=n", None, "b")),
        ("form xpostag upostag feats", "a [N] NOUN Case=Nom", ("NOUN", "Case=Nom", "[N]", None)),
        ("text lemma_ pos_ tag_ morph", "a b NOUN NN Number=Sing", ("NOUN", "Number=Sing", "NN", "b")),
        ("word pos msd", "a NN NN.UTR.SIN", ("NN", None, "NN.UTR.SIN", None)),
        ("word pos", "a NN", (None, None, "NN", None)),
        ("word pos", "a NOUN", ("NOUN", None, None, None)),
        ("word xpos", "a NOUN", (None, None, "NOUN", None)),
        ("word tag", "a UPosTag=NOUN|Case=Nom", ("NOUN", "Case=Nom", None, None)),
        ("word tag", "a C=-------------", (None, None, "C=-------------", None)),
    ],
)
def test_columns(write, header, row, layers):
    assert read(write("a.tsv", tabbed(header, row)), *LAYERS) == [layers]


def test_one_odd_value_changes_no_fields_meaning(write):
    assert read(write("a", "a\tNOUN\nb\tVERB\nc\tNone\n"), "upos") == ["NOUN", "VERB", "None"]
    assert read(write("a", "a\tNN\nb\tADV\nc\tA=B\n"), "tag") == ["NN", "ADV", "A=B"]
    odd = document('pos="NOUN" msd="Case=Nom"', 'pos="VERB" msd="Mood=Ind"', 'pos="N/A" msd="?"')
    assert read(write("a.xml", odd), "upos", "feats")[::2] == [("NOUN", "Case=Nom"), ("N/A", "?")]


def late(form, analysis):
    """Thousands of tokens with a UPOS alone, and then two with more."""
    rows = [("NOUN", "_", "_")] * 9000 + [analysis, ("NOUN", "_", "_")]
    if form == "conllu":
        return tabbed(*(f"1 a _ {upos} {xpos} {feats} _ _ _ _" for upos, feats, xpos in rows))
    if form == "tsv":
        return tabbed("word upos feats xpos", *(" ".join(["averylongword", *row]) for row in rows))
    pairs = (
        f"UPosTag={upos}|{feats}|XPOS={xpos}".replace("|XPOS=_", "").replace("|_", "")
        for upos, feats, xpos in rows
    )
    return document(*(f'msd="{each}"' for each in pairs))


@pytest.mark.parametrize("form", ["conllu", "tsv", "xml"])
def test_a_layer_may_be_empty_at_the_start_and_filled_later(tmp_path, form):
    first, second = late(form, ("NOUN", "Case=Nom", "NN")), late(form, ("NOUN", "Case=Acc", "NNS"))
    assert merged(tmp_path, {f"a.{form}": first, f"b.{form}": second})[0] == second
    assert list(map(layers_of, read(tmp_path / f"a.{form}", "whole")[-3:])) == [
        ("NOUN", "", ""),
        ("NOUN", "Case=Nom", "NN"),
        ("NOUN", "_", ""),
    ]


CONLLU = tabbed("1 has have {} VBZ _ 0 root _ _")
INPUTS = {"conllu": CONLLU.format("VERB"), "xml": document('msd="Q"'), "tsv": "a\tQ\n", "txt": "a/Q\n"}


@pytest.mark.parametrize(
    ("form", "options", "message"),
    [
        ("conllu", Options(tag_attr="deprel"), "--tag-attr deprel cannot apply to .*a.conllu: only XML"),
        ("conllu", Options(columns="word,tag"), "--columns word,tag cannot apply to .*: it is CoNLL-U"),
        ("tsv", Options(lemma_attr="hw"), "--lemma-attr hw cannot apply to .*: it is columns"),
        ("txt", Options(token_element="tok"), "--token-element tok cannot apply"),
        ("tsv", Options(word_attr="form"), "--word-attr form cannot apply"),
        ("xml", Options(columns="word,tag"), "it is XML, which has no columns"),
        ("xml", Options(lemma_attr="base"), "its tokens have no attribute base"),
        ("xml", Options(encoding="cp1250"), "XML names its own encoding, which is utf-8"),
        ("xml", Options(tag_attr="c7"), "a.xml: its tokens have no c7"),
        ("conllu", Options(tag_attr="feats"), "a.conllu: its tokens have no feats"),
    ],
)
def test_an_option_that_cannot_apply_is_refused(tmp_path, form, options, message):
    with pytest.raises((UsageError, InputError), match=message):
        merged(tmp_path, {f"{name}.{form}": INPUTS[form] for name in "ab"}, options=[options])


def test_an_option_for_all_inputs_need_apply_to_only_one(tmp_path):
    inputs = {"a.xml": document('c7="Q"'), "b.tsv": "x\ta\tSl\n"}
    options = [Options(tag_attr="c7", columns="-,word,tag", encoding="utf-8")]
    assert merged(tmp_path, inputs, options=options)[0] == document('c7="Sl"')


@pytest.mark.parametrize("name", ["upos", "UPOS", "Ud"])
def test_a_layer_is_named_in_any_case(tmp_path, name):
    inputs = {"a.conllu": CONLLU.format("VERB"), "b.conllu": CONLLU.format("AUX").replace("VBZ", "MD")}
    assert merged(tmp_path, inputs, options=[Options(tag_attr=name)])[0] == CONLLU.format("AUX")
