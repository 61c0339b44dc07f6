"""The XML reader against lxml's own tree, on random documents cut into random chunks."""

import random
import re
from contextlib import closing, suppress
from unicodedata import normalize

import pytest
from lxml import etree
from merging import merged

from metatag.runtime.errors import InputError
from metatag.runtime.formats import reader
from metatag.runtime.formats.detect import open_views
from metatag.runtime.formats.fields import Field

TEI = "http://www.tei-c.org/ns/1.0"
TEXTS = [
    "a",
    "žena",
    "R&amp;D",
    "&#269;e",
    "&lt;w&gt;",
    "a>b",
    '"',
    "it's",
    "&ent;",
    " x\n y ",
    "]]",
    "日本",
    "''",
]
VALUES = [
    "x",
    "č",
    "a>b",
    "a/>",
    " msd=",
    "&amp;",
    "&#34;",
    "&ent;",
    "{other}",
    "msd={other}Q{other}",
    "a\nb",
]
NOISE = [
    "\n",
    "\r\n\t",
    "",
    "<S/>",
    "text &amp; more",
    '<!-- <w msd="Q">no</w> -->',
    "<!-- ' \" ]]> ?> -->",
    '<![CDATA[<w msd="Q">no</w> <!-- ]]>',
    '<?pi <w msd="Q">no</w> ?>',
    '<word msd="Q">no</word><cell n="a>b"/><pcx/>',
    '<x:w msd="Q">no</x:w>',
    '<eg xmlns="urn:other"><eg><w lemma="x" msd="Q">no</w></eg><c>no</c></eg>',
    '<w xmlns="urn:other" msd="Q">no</w>',
    "<c> </c>",
    '<c type="space">\n</c>',
]
DOCTYPE = (
    '<!DOCTYPE TEI [<!-- it\'s <w> --><!ENTITY ent "e&#110;t"><!ENTITY odd "]> <!-- -->"><?pi " <w> ?>]>'
)


def token(rng, oddness):
    """A token, as a function of which tagger's values it shows."""

    def odd(usual, others):
        return rng.choice(others) if rng.random() < oddness else usual

    name = odd("w", ["t:w", "pc", "c"])
    quote, space, equals = odd('"', "'"), odd(" ", ["\n  ", "\t"]), odd("=", [" = "])
    other = "'" if quote == '"' else '"'
    text = odd("beseda", [*TEXTS, "b<hi>es</hi>eda", "be<lb/>s<!-- c -->e", "<![CDATA[a<&]]>"])
    if rng.random() < 0.15:
        mark = odd(",", ['"', "&quot;", "''", '"x"', "…", " . "])
        return lambda k: f"<c>{mark}</c>"
    tags = [rng.choice(["Ncmsn", "Ncmsa", "Sl", "N&amp;"]) for _ in range(2)]
    lemmas = [odd("lema", VALUES).replace("{other}", other), odd("drugo", ["a&amp;b", "&lt;"])]
    names = odd(["lemma", "msd"], [["msd", "lemma"], ["n", "msd", "lemma"], ["lemma", "x:msd", "msd", "n"]])
    value = odd("1", VALUES).replace("{other}", other)
    end = odd(
        f">{text}</{name}>", [f" >{text}</{name} >", "/>", f"></{name}>"] if name != "c" else [">x</c>"]
    )

    def spell(k):
        values = {"msd": tags[k], "lemma": lemmas[k]}
        return (
            f"<{name}"
            + "".join(f"{space}{n}{equals}{quote}{values.get(n, value)}{quote}" for n in names)
            + end
        )

    return spell


def documents(seed):
    """Both taggers' versions of a random text."""
    rng = random.Random(seed)
    oddness = rng.choice([0, 0.02, 0.4])
    parts = [lambda k: '<w lemma="a" msd="Q">a</w>']
    for _ in range(rng.randrange(80)):
        noise = rng.choice(NOISE) if rng.random() < oddness else rng.choice(["\n", "", "</s><s>"])
        parts += [lambda k, noise=noise: noise, token(rng, oddness)]
    root = f'{DOCTYPE}<TEI xmlns="{TEI}" xmlns:t="{TEI}" xmlns:x="urn:x">'
    return [(root + "<s>" + "".join(part(k) for part in parts) + "</s></TEI>\n").encode() for k in (0, 1)]


def lxml_tokens(document):
    """Word, tag and lemma of each token."""
    root, found = etree.fromstring(document), []
    namespaces = {TEI, "", etree.QName(root).namespace or ""}
    for element in root.iter(*(f"{{{uri}}}{name}" for uri in namespaces for name in ("w", "c", "pc"))):
        name, tag = etree.QName(element).localname, element.get("msd")
        word = " ".join("".join(element.xpath(".//text()")).split())
        is_wrapper = tag is None and list(element.iterdescendants("{*}w", "{*}pc"))
        if not is_wrapper and (word or tag or name != "c"):
            tag = word if tag is None and name != "w" else (tag or "").strip(" ")
            found.append((word, tag, element.get("lemma", "").strip(" ")))
    return [tuple(normalize("NFC", text) for text in token) for token in found]


def our_tokens(path):
    found = []
    with closing(open_views(path, reader.Options())[1]) as source:
        for block in source.blocks():
            lemmas = source.read(Field("lemma"), block.tokens)
            found += zip(map(source.spell, block.words), block.tags, lemmas, strict=True)
    return found


def test_finds_the_tokens_that_lxml_finds(write, chunked, seeds):
    for seed in seeds(300):
        chunked(seed)
        document, _ = documents(seed)
        assert our_tokens(write("a.xml", document)) == lxml_tokens(document), seed


def test_a_merge_changes_the_chosen_values_and_nothing_else(tmp_path, chunked, seeds):
    for seed in seeds(150):
        chunked(seed)
        first, second = documents(seed)
        output, _ = merged(tmp_path, [first, second], mode="strict")
        pairs = zip(lxml_tokens(first), lxml_tokens(second), strict=True)
        assert lxml_tokens(output) == [b for _, b in pairs], seed
        assert len(output.split(b"<")) == len(first.split(b"<")), seed
        assert merged(tmp_path, [first, second], "ELSE Tagger = Tagger1")[0] == first, seed


DAMAGE = rb"""< > " ' & &#1; &nope; &#x110000; &#xD800; &ent; &odd; ]]> / c : = <!-- --> <? ?> <![CDATA[
    </w> <w> <w/> <c/> <hi/> <w>b</w> <w><w>b</w></w> <!--c--> <!DOCTYPE %p;""".split()
DAMAGE += [
    b"",
    b" ",
    b"\r",
    b"\x01",
    b"\0",
    b"\xc5",
    b"\xef\xbf\xbe",
    b"\xef\xbb\xbf",
    b"\xc2\xa0",
    b"\xcc\x8c",
]
DAMAGE += [b' msd="Q"', b' lemma="Q"', b' xmlns=""', b' xmlns:t="urn:x"', b'<w lemma="a" msd="Q">a</w>']
#: The reader's own refusals, which docs/formats.md lists.
LIMITS = ": the entity &\\w+; holds a token|: the value .* needs an external DTD"


def test_a_damaged_file_is_read_or_refused_as_by_lxml(write, chunked, seeds):
    refused = 0
    for seed in seeds(1500):
        rng = random.Random(seed)
        chunked(seed)
        document, _ = documents(seed)
        for _ in range(rng.choice([1, 1, 2])):
            place = rng.randrange(len(document))
            document = document[:place] + rng.choice(DAMAGE) + document[place + rng.choice([0, 0, 1, 9]) :]
        path = write("a.xml", document)
        try:
            expected = lxml_tokens(document)
        except etree.XMLSyntaxError as error:
            # Where an external DTD might declare an entity, the reader keeps it as it is written.
            if error.code == etree.ErrorTypes.WAR_UNDECLARED_ENTITY:
                with suppress(InputError):
                    our_tokens(path)
                continue
            refused += 1
            with pytest.raises(InputError, match=rf"a\.xml(:\d+:\d+: |{LIMITS})"):
                our_tokens(path)
        else:
            try:
                assert our_tokens(path) == expected, seed
            except InputError as error:
                assert re.search(LIMITS, str(error)), seed
    assert refused > 750
