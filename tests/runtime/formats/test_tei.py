import gzip
import os
import threading

import pytest
from merging import merged, tei

from metatag.runtime.errors import InputError
from metatag.runtime.formats import reader
from metatag.runtime.formats.reader import Options


def document(*tokens):
    return f"<text>{''.join(tokens)}</text>"


@pytest.mark.parametrize(
    ("declared", "codec", "mark"),
    [
        ("UTF-8", "utf-8", "\ufeff"),
        ("UTF-16", "utf-16-le", "\ufeff"),
        ("UTF-16", "utf-16-be", "\ufeff"),
        ("UTF-16BE", "utf-16-be", ""),
        ("UTF-32", "utf-32-le", "\ufeff"),
        (None, "utf-16-le", "\ufeff"),
        ("ISO-8859-2", "iso-8859-2", ""),
        ("windows-1250", "cp1250", ""),
        ("US-ASCII", "ascii", ""),
        ("Shift_JIS", "shift_jis", ""),
        ("ISO-2022-JP", "iso2022_jp", ""),
    ],
)
def test_the_output_keeps_the_declared_encoding(tmp_path, declared, codec, mark):
    def encoded(token):
        declaration = f'<?xml version="1.0" encoding="{declared}"?>\r\n' if declared else ""
        return (mark + declaration + tei(*[token] * 3000)).encode(codec, "xmlcharrefreplace")

    output, _ = merged(tmp_path, [encoded("že表/Q/x"), tei(*["že表/Sl/č日"] * 3000)])
    assert output == encoded("že表/Sl/č日")


def test_an_undeclared_encoding_is_named_as_the_cause(tmp_path):
    with pytest.raises(InputError, match=r"a\.xml:2:\d+: the bytes do not fit the encoding"):
        merged(tmp_path, [tei("že/Q").encode("cp1250"), tei("že/Q")])


def test_values_are_escaped_for_their_own_quotes(tmp_path):
    first = document("<w msd='Q' lemma='x'>a</w>", '<w lemma="x" msd="Q">b</w>')
    second = tei("a/Sl/'&quot;&amp;&lt;", "b/Sl/'&quot;&amp;&#9;")
    expected = document(
        "<w msd='Sl' lemma='&apos;\"&amp;&lt;'>a</w>", '<w lemma="\'&quot;&amp;&#9;" msd="Sl">b</w>'
    )
    assert merged(tmp_path, [first, second])[0] == expected


def test_an_equal_value_keeps_its_spelling(tmp_path):
    output, summary = merged(tmp_path, [tei("a/Q/&#269;", "b/&#83;l/x"), tei("a/Sl/č", "b/Sl/x")])
    assert (output, summary.disagreements) == (tei("a/Sl/&#269;", "b/&#83;l/x"), 1)


def test_each_file_has_its_own_entities(tmp_path):
    second = tei("&c;e/Sl/&c;", doctype='<!DOCTYPE TEI [<!ENTITY c "&#269;">]>')
    assert merged(tmp_path, [tei("če/Q/x"), second], mode="strict")[0] == tei("če/Sl/č")


def test_no_external_entity_or_dtd_is_read(tmp_path, write):
    secret, dtd = write("secret.txt", "SECRET"), write("a.dtd", '<!ENTITY d "SECRET">')
    doctype = f'<!DOCTYPE TEI SYSTEM "{dtd.as_uri()}" [<!ENTITY s SYSTEM "{secret.as_uri()}">]>'
    first, second = (tei(f"&s;/{tag}/x", f"&d;/{tag}/x", doctype=doctype) for tag in ("Q", "Sl"))
    assert (
        merged(tmp_path, [first, second], "IF Word = SECRET THEN Tagger = Tagger1 ELSE Tagger = Tagger2")[0]
        == second
    )


def test_a_value_with_an_unknown_entity_is_not_copied_wrongly(tmp_path):
    second = tei("a/Sl/&ccaron;", doctype='<!DOCTYPE TEI SYSTEM "tei.dtd">')
    with pytest.raises(InputError, match=r"b\.xml: .*&ccaron;"):
        merged(tmp_path, [tei("a/Q"), second])


@pytest.mark.parametrize(
    ("first", "second", "where"),
    [
        ('ana="mte:Q"', 'ana="mte:Sl"', "XPOS in ana, behind mte:"),
        ('ana="#Q"', 'ana="#Sl"', "XPOS in ana, behind #"),
        ('ana="sem:A mte:Q"', 'ana="sem:A mte:Sl"', "XPOS in ana, behind mte:"),
        ('pos="NN"', 'pos="VB"', "XPOS in pos"),
        ('pos="NOU-C(number=pl)"', 'pos="VRB(tense=past)"', "XPOS in pos"),
        ('pos="X" msd="XPOS=Q"', 'pos="ADP" msd="Case=Loc|XPOS=Sl"', "XPOS in msd, under XPOS"),
        (
            'msd="Case=Loc|SpaceAfter=No|XPOS=Sl"',
            'msd="Abbr=Yes|SpaceAfter=No|Typo=Yes|XPOS=Q"',
            "XPOS in msd, under XPOS",
        ),
        (
            'ana="mte:Q" msd="UPosTag=PART"',
            'ana="mte:Sl" msd="UPosTag=ADP|Case=Loc"',
            "XPOS in ana, behind mte:",
        ),
        ('msd="UPosTag=ADP|Case=Acc"', 'msd="UPosTag=ADP|Case=Loc"', "UPOS in msd, under UPosTag"),
        ('pos="ADP" msd="Case=Acc"', 'pos="NOUN" msd="Case=Loc"', "UPOS in pos, Feats in msd"),
        ('pos="ADP"', 'pos="NOUN"', "UPOS in pos"),
    ],
)
def test_well_known_conventions_need_no_option(tmp_path, first, second, where):
    first, second = (document(*[f"<w {attributes}>a</w>"] * 999) for attributes in (first, second))
    output, summary = merged(tmp_path, [first, second])
    (places,) = summary.conventions[1]
    assert output == second and where in places


def test_an_ambiguous_file_names_the_choices(tmp_path):
    inputs = [document(f'<w ana="{tag[0]}x" msd="{tag}">a</w>') for tag in ("Q", "Sl")]
    with pytest.raises(InputError, match=r"a\.xml: .* --tag-attr ana or --tag-attr msd"):
        merged(tmp_path, inputs)
    assert merged(tmp_path, inputs, options=[Options(tag_attr="msd")])[0] == inputs[1]


def test_attributes_can_be_named_for_each_input(tmp_path):
    inputs = [document('<w c7="Q" base="x" n="1">a</w>'), document('<w n="2" t="k=v|T=Sl" lemma="y">a</w>')]
    with pytest.raises(InputError, match=r"a\.xml: no tags were found"):
        merged(tmp_path, inputs)
    output, _ = merged(tmp_path, inputs, options=[Options("c7", "base"), Options("t/T")])
    assert output == document('<w c7="Sl" base="y" n="1">a</w>')


def test_space_after_belongs_to_the_text_and_stays(tmp_path):
    first, second = (
        document('<w msd="SpaceAfter=No|XPOS=Q">a</w>'),
        document('<w msd="Case=Loc|XPOS=Sl">a</w>'),
    )
    assert merged(tmp_path, [first, second])[0] == document('<w msd="Case=Loc|SpaceAfter=No|XPOS=Sl">a</w>')


def test_rules_decide_tagged_punctuation_even_outside_the_table(tmp_path):
    first, second = (tei("a/Q", f'<pc msd="{tag}">.</pc>') for tag in ("Z", "U"))
    assert merged(tmp_path, [first, second], table="Q Particle Case=0")[0] == second


def test_untagged_tokens_take_the_winner_s_values_and_give_nothing(tmp_path):
    first = tei("<w>a</w>", "b/Q", ",", "c/Q", '<w msd="">d</w>')
    second = tei("a/Sl", "<w>b</w>", '<pc msd="Z">,</pc>', "c/Sl", "d/Sl")
    output, summary = merged(tmp_path, [first, second], mode="strict")
    assert (output, summary.disagreements) == (
        tei('<w msd="Sl" lemma="a">a</w>', "b/Q", ",", "c/Sl", '<w msd="Sl" lemma="d">d</w>'),
        1,
    )


@pytest.mark.parametrize(
    "between",
    [
        "<c> </c>",
        "<c>,</c><w>v</w><c>&#160;</c>",
        "<name><seg></seg></name>",
        "<choice><orig><w>x</w><c>.</c></orig></choice>",
        '<egXML xmlns="http://www.tei-c.org/ns/Examples"><w msd="Q">x</w></egXML>',
    ],
)
def test_what_is_no_token_is_no_neighbour(tmp_path, between):
    first, second = (tei(*["v/Sl", between, f"a/{tag}"] * 400) for tag in ("Q", "Ncmsl"))
    rules = "IF Prev_Word = v THEN Tagger = Tagger2 ELSE Tagger = Tagger1"
    assert merged(tmp_path, [first, second], rules)[0] == second


def test_the_parts_of_a_contraction_pair_with_conllu_words(tmp_path):
    def contraction(tag):
        return document(
            f'<w>aby<w msd="J" norm="aby"/><w msd="{tag}" norm="by"/></w><w msd="N">p<hi>e</hi>s</w>'
        )

    rows = ["1-2\taby\t_\t_\t_", "1\taby\t_\t_\tJ", "2\tby\t_\t_\tVc", "3\tpes\t_\t_\tN"]
    conllu = "".join(row + "\t_" * 5 + "\n" for row in rows)
    assert merged(tmp_path, {"a.xml": contraction("X"), "b.conllu": conllu}, mode="strict")[0] == contraction(
        "Vc"
    )


def test_a_tagged_word_inside_a_tagged_word_is_decided_too(tmp_path):
    first, second = (document(f'<w msd="{a}">ab<w msd="{b}">cd</w></w>') for a, b in ("QQ", "RS"))
    assert merged(tmp_path, [first, second])[0] == second


def test_a_long_stretch_without_tokens_passes_through_disk(tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "_MAX_GAP", 1000)
    filler = "".join(f'<link n="{n}"/>\n' for n in range(20_000))
    first, second = (tei(filler, f"a/{tag}", filler, f"b/{tag}", filler) for tag in ("Q", "Sl"))
    assert merged(tmp_path, [first, second])[0] == second


def test_gzipped_input_is_read_and_its_damage_is_named(tmp_path):
    packed = gzip.compress(tei("a/Sl").encode())
    assert merged(tmp_path, {"a.xml": tei("a/Q"), "b.xml.gz": packed})[0] == tei("a/Sl")
    with pytest.raises(InputError, match=r"b\.xml\.gz: the gzip data is cut off"):
        merged(tmp_path, {"a.xml": tei("a/Q"), "b.xml.gz": packed[:-9]})


def test_an_input_may_be_a_pipe(tmp_path, write, run):
    os.mkfifo(tmp_path / "pipe")
    threading.Thread(target=write, args=("pipe", tei(*["a/Sl"] * 9000)), daemon=True).start()
    first, rules = write("a.xml", tei(*["a/Q"] * 9000)), write("r", "ELSE Tagger = Tagger2")
    assert run("merge", first, "pipe", "--rules", rules).stdout == tei(*["a/Sl"] * 9000)


BOMB = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            tei(*["a/Q"] * 5000, '<w msd="Q" msd="Q">a</w>'),
            r"a\.xml:5002:\d+: malformed XML: Attribute msd redefined",
        ),
        (tei(*["a/Q"] * 5000).replace("\n", "")[:-30], r"a\.xml:1:13\d{4}: the XML is cut off"),
        ("", r"a\.xml: the file is empty"),
        (b'<_SO"?><a><w msd="Q" lemma="\xe8">a</w></a>', r"a\.xml:1:\d+: "),
        (tei("R&D/Q/x"), r"a\.xml:2:\d+: .*& must be written &amp;"),
        ("plain text", r"a\.xml:1:1: malformed XML"),
        (tei(), r"a\.xml: the file holds no tokens"),
        (
            '<teiCorpus><include xmlns="http://www.w3.org/2001/XInclude"/></teiCorpus>',
            "only includes other files",
        ),
        (tei("&t;", doctype="<!DOCTYPE TEI [<!ENTITY t '<w>a</w>'>]>"), "the entity &t; holds a token"),
        (tei("&e9;/Q", doctype=f'<!DOCTYPE TEI [<!ENTITY e0 "x">{BOMB}]>'), r"a\.xml.*(amplification|limit)"),
        (tei(f'<w msd="Q">{"<hi>" * 99}a{"</hi>" * 99}</w>'), "limit of 40 levels"),
        (tei("a" * 11_000_000 + "/Q/a"), r"a\.xml:\d+: .*limit of 10,000,000 bytes"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_bad_xml_is_refused_with_its_cause_and_place(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        merged(tmp_path, [content, content])
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.xml", "b.xml"]


@pytest.mark.parametrize("header", range(8120, 8200, 8))
def test_the_convention_does_not_depend_on_where_the_first_chunk_ends(tmp_path, header):
    opening = f"<teiHeader>{'x' * header}</teiHeader>" + '<pc pos="PUNCT">(</pc>'
    first, second = (document(opening, *[f'<w pos="ADP" msd="{tag}">v</w>'] * 50) for tag in ("Sl", "Sa"))
    assert merged(tmp_path, [first, second])[0] == second


def test_a_blank_before_one_value_hides_nothing(tmp_path):
    first, second = (document(*['<w msd="Q">a</w>'] * 999, f'<w msd= "{tag}">a</w>') for tag in ("Q", "Sl"))
    assert merged(tmp_path, [first, second])[0] == second


def test_an_error_that_lxml_reports_only_at_the_end_is_not_lost(tmp_path, monkeypatch):
    # Left in, the quote holds the parser up until the file ends.
    monkeypatch.setattr("metatag.runtime.formats.tei.wellformed._without_quotes", lambda markup: markup[0])
    text = tei("a/Q", "<x:pb/>", doctype="<!DOCTYPE TEI [<!-- it's -->]>")
    with pytest.raises(InputError, match=r"a\.xml:3:\d+: malformed XML: .*prefix x"):
        merged(tmp_path, [text, text])
