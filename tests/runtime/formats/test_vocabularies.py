"""XML whose tokens are not TEI's, and the formats that are refused by name."""

import bz2
import random
from xml.sax.saxutils import escape, quoteattr

import pytest
from damage import damaged
from lxml import etree
from merging import SECOND, merged, tei
from reading import read

from metatag.runtime.errors import InputError

TEITOK = """<TEI><teiHeader><!-- <w>x</w> --></teiHeader><text><s>
<tok id="w-1" lemma="ver" pos="{}">V<lb/>io</tok>
<tok id="w-2">do<dtok form="de" pos="SP"/><dtok form="o" pos="DA"/></tok>
</s><s><tok pos="I">Sim</tok></s></text></TEI>"""
PERSEUS = """<?xml version="1.0"?>
<treebank><sentence id="1">
  <word id="1" form="Vio" lemma="ver" postag="{}" head="0" relation="PRED"/>
  <word id="2" form="de" postag="r--------"/><word id="3" form="o" postag="l-s---ma-"/>
  <word id="4" insertion_id="0003e" artificial="elliptic" form="[0]"/>
</sentence><sentence id="2"><word id="1" form="Sim" postag="i--------"/></sentence></treebank>"""
TIGER = """<corpus><head><annotation><feature name="word" domain="T"/></annotation></head><body>
<s id="s1"><graph><terminals><t id="s1_1" word="Vio" lemma="ver" pos="{}" morph="Nom.Sg"/>
<t id="s1_2" word="de" lemma="--" pos="APPR" morph="--">
  <secedge label="MO" idref="s1_500"/>
</t><t word='o' pos="ART" morph="Nom.Sg"/></terminals>
<nonterminals><nt id="s1_500" cat="S"/></nonterminals></graph></s>
<s><t word="Sim" pos="ITJ" morph="--"/></s></body></corpus>"""


@pytest.mark.parametrize("name", ["a.xml", "a"])
@pytest.mark.parametrize("text", [TEITOK, PERSEUS, TIGER], ids=["TEITOK", "Perseus", "TIGER"])
def test_well_known_vocabularies_need_no_option(tmp_path, text, name):
    assert merged(tmp_path, {name: text.format("NN"), "b.xml": text.format("VV")})[0] == text.format("VV")
    assert read(tmp_path / name, "word", "start") == [
        ("Vio", True),
        ("de", False),
        ("o", False),
        ("Sim", True),
    ]


def test_a_difference_in_tigers_morphology_is_a_disagreement(tmp_path):
    first = TIGER.format("NN")
    second = first.replace('"NN" morph="Nom.Sg"', '"NN" morph="Acc.Sg"').replace(
        '"ART" morph="Nom.Sg"', '"ART" morph="--"'
    )
    output, summary = merged(tmp_path, [first, second])
    assert (output, summary.disagreements) == (second, 2)


def test_the_vocabulary_is_found_behind_a_long_header(write):
    text = TIGER.format("NN").replace("<head>", "<head>" + "<value>x</value>" * 20_000)
    assert read(write("a.xml", text.encode("utf-16")), "word") == ["Vio", "de", "o", "Sim"]


def test_options_name_any_other(run, write):
    text = '<doc><token text="a" tag="{}" base="x"/><token empty="V"/><mark text="." tag="Z"/></doc>'
    inputs = write("a.xml", text.format("N")), write("b.xml", text.format("V")), "--rules", write("r", SECOND)
    assert "--token-element" in run("merge", *inputs, status=1).stderr
    options = "--token-element", "token,mark", "--word-attr", "text", "--tag-attr", "tag"
    assert run("merge", *inputs, *options).stdout == text.format("V")


def test_a_parameter_entity_does_not_override_a_general_one(write):
    for subset in ('<!ENTITY n "NN"><!ENTITY % n "INCLUDE">', '<!ENTITY % n "INCLUDE"><!ENTITY n "NN">'):
        assert read(write("a.xml", tei("Wir/&n;", doctype=f"<!DOCTYPE TEI [{subset}]>")), "tag") == ["NN"]


@pytest.mark.parametrize(
    "word",
    [
        "<choice><orig>vnd</orig><reg>und</reg></choice>",
        "<choice>\n <corr>und</corr>\n <sic>nud</sic>\n</choice>",
        "u<choice><abbr>n.</abbr><expan>n<ex>d</ex></expan></choice>",
        "<choice><unclear>und</unclear><unclear>uns</unclear></choice>",
        "<choice><orig>und</orig></choice>",
    ],
)
def test_a_choice_inside_a_word_gives_one_reading(write, word):
    assert read(write("a.xml", tei(f'<w msd="CC">{word}</w>')), "word") == ["und"]


@pytest.mark.parametrize(
    ("content", "what"),
    [
        ('<FoLiA xmlns="http://ilk.uvt.nl/folia"><s><w><t>uil</t><pos class="N"/></w></s></FoLiA>', "FoLiA"),
        ('"<Owls>"\n\t"owl" N Pl\n"<hoot>"\n\t"hoot" V\n', "a CG-3 stream"),
        ("^Owls/owl<n><pl>$ ^hoot/hoot<vblex><pres>$^./.<sent>$\n", "an Apertium stream"),
        ("^owl<n><pl>$\n", "an Apertium stream"),
        ('[{"text": "Owls", "upos": "NOUN"}]', "JSON"),
        (b"PK\x03\x04\x14\0", "a zip archive"),
        (bz2.compress(b"a\tQ\n"), "packed with bzip2"),
    ],
)
def test_a_format_that_is_not_read_is_named_and_no_option_is_advised(write, content, what):
    with pytest.raises(InputError, match=f"a: this is {what}") as refusal:
        read(write("a", content), "word")
    assert "--" not in str(refusal.value).partition("this is")[2]


def documents(seed):
    """Two taggers' documents in one vocabulary, and the first one's words and tags."""
    rng = random.Random(seed)
    element, word_at, tag_at = rng.choice(
        [("tok", "", "pos"), ("word", "form", "postag"), ("t", "word", "pos")]
    )
    texts, tokens = ["<root>"] * 2, []
    for _ in range(rng.randrange(1, 40)):
        word, tags = (
            rng.choice(["a", "žena", '"', "R&D", "<", "it's", ">"]),
            rng.choices(["NN", "VB", "$("], k=2),
        )
        order, blank = rng.sample(range(3), 3), rng.choice([" ", " ", "\n  "])
        inside = escape(word) if not word_at else rng.choice(["", "", "\n<edge/>\n"])
        gap = rng.choice(["", "\n", f"<!-- <{element} word='x' form='x'/> -->", "<tokens/><text/><words/>"])
        for k, tag in enumerate(tags):
            attributes = [f'{tag_at}="{tag}"', f"{word_at or 'n'}={quoteattr(word)}", 'id="1"']
            start = blank.join([element, *(attributes[index] for index in order)])
            texts[k] += gap + (f"<{start}>{inside}</{element}>" if inside else f"<{start}/>")
        tokens.append((word, tags[0]))
    return [text + "</root>" for text in texts], tokens


def test_reads_and_changes_what_was_written(tmp_path, chunked, seeds):
    for seed in seeds(150):
        chunked(seed)
        texts, tokens = documents(seed)
        assert merged(tmp_path, texts, mode="strict")[0] == texts[1], seed
        assert read(tmp_path / "a.xml", "word", "tag") == tokens, seed


def test_a_damaged_file_keeps_its_bytes_or_is_refused_by_name(tmp_path, chunked, seeds):
    outcomes = set()
    for seed in seeds(300):
        chunked(seed)
        text = damaged(documents(seed)[0][0], random.Random(seed))
        try:
            assert merged(tmp_path, [text, text])[0] == text, seed
            assert etree.fromstring(text) is not None, seed
            outcomes.add("merged")
        except InputError as error:
            assert "a.xml" in str(error), seed
            outcomes.add("refused")
    assert outcomes == {"merged", "refused"}
