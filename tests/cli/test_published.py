"""The published 2009 files, and the real corpora."""

import gzip
import random
import re

import pytest
from lxml import etree
from merging import merged

from metatag.runtime.errors import InputError
from metatag.runtime.formats.reader import Options
from metatag.runtime.tags.tagset import read_table


def test_metataggertag_gives_the_published_file(jos, run, tmp_path):
    result = run(*jos.pair, jos.table, jos.tree, "out.xml", command="MetaTaggerTag")
    assert (tmp_path / "out.xml").read_bytes() == jos.tagged.read_bytes()
    assert result.stdout + result.stderr == ""


def test_both_commands_give_the_published_dataset(jos, data, run, tmp_path):
    run(jos.table, jos.tg3, "old.tab", command="MetaTaggerTrain")
    run("dataset", jos.tg3, "--tagset", jos.table, "-o", "new.tab")
    published = gzip.decompress((data / "jos/orange-dataset.tab.gz").read_bytes()).splitlines()
    assert (tmp_path / "old.tab").read_bytes().splitlines() == published
    plain = (tmp_path / "new.tab").read_bytes().replace(b"\t\\", b"\t").replace(b'""""', b'"')
    assert plain.splitlines() == published


def test_every_form_of_the_tree_gets_9352_words_right(jos, run, tmp_path):
    run("rules", jos.tree, "-o", "tree.rules")
    run("compile", jos.tree, "--tagset", jos.table, "-o", "tree.py")
    outputs = set()
    for rules in jos.tree, "tree.rules", "tree.py":
        run("merge", *jos.pair, "--rules", rules, "--tagset", jos.table, "-o", "out.xml")
        outputs.add((tmp_path / "out.xml").read_bytes())
    [output] = outputs
    gold = [line.split("\t")[1] for line in jos.tg3.read_text("utf-8").split("\n") if line][-11_942:]
    tokens = etree.fromstring(output).iter("{*}w", "{*}c")
    table = read_table(jos.table).tags
    words = [token.get("msd") == tag for token, tag in zip(tokens, gold, strict=True) if tag in table]
    assert (sum(words), len(words)) == (9_352, 10_146)


@pytest.mark.parametrize(
    ("name", "size", "tag", "attribute", "value"),
    [
        ("jos/josMSD-18-msd-canon-en.tbl", 1908, "Sd", "Case", "dative"),
        ("tagsets/josMSD-canon-sl.tbl", 1902, "Somei", "število", "ednina"),
        ("tagsets/msd-canon-sl.tbl", 1900, "Ncmsg", "Case", "genitive"),
    ],
)
def test_all_three_table_layouts_load(data, name, size, tag, attribute, value):
    table = read_table(data / name)
    assert (len(table.tags), table.describe(tag)[attribute]) == (size, value)
    assert len(table.attributes) in (14, 15)


VERTICAL = Options(columns="word,lempos,tag,-,upos,feats")
#: For each corpus, what comes before a tag and what the tag is.
CORPORA = {
    "siparl.ana.xml": rb'(ana="mte:)([^"]+)',
    "siparl.conllu": rb"(?m)(^\d+(?:\t[^\t]+){3}\t)([^\t]+)",
    "siparl.vert": rb"(?m)(^[^\t\n]+\t[^\t]+\t)([^\t]+)",
    "parczech-nested-w.ana.xml": rb'(ana="pdt:)([^"]+)',
    "eltec-slv-L2.excerpt.xml": rb'(XPOS=)([^"|]+)',
    "clarinsi-example-2018.xml": rb'(ana="mte:)([^"]+)',
    "galahad-markup-in-w.xml": rb'( pos=")([^"]+)',
    "gum-news-asylum.conllu": rb"(?m)(^\d+(?:\t[^\t]+){3}\t)([^\t]+)",
    "treetagger.txt": rb"(?m)(^[^\t\n]+\t+)([^\t]+)",
}


@pytest.mark.parametrize("name", CORPORA)
def test_a_corpus_changes_in_exactly_the_tokens_that_differ(data, tmp_path, name):
    original = (data / "corpora" / name).read_bytes()
    rng = random.Random(0)
    tags = [tag for _, tag in re.findall(CORPORA[name], original)]
    changed = re.sub(
        CORPORA[name], lambda m: m[1] + (rng.choice(tags) if rng.random() < 0.3 else m[2]), original
    )
    differing = sum(
        old != new for old, (_, new) in zip(tags, re.findall(CORPORA[name], changed), strict=True)
    )
    settings = {"mode": "strict", "options": [VERTICAL if name.endswith(".vert") else Options()]}
    assert merged(tmp_path, {name: original, f"b-{name}": original}, **settings)[0] == original
    output, summary = merged(tmp_path, {name: original, f"b-{name}": changed}, **settings)
    assert output == changed
    assert summary.disagreements == differing > 0


def test_a_corpus_root_is_not_merged(data, tmp_path):
    root = (data / "corpora/parlamint-es-ct-root.ana.xml").read_bytes()
    with pytest.raises(InputError, match="only includes other files"):
        merged(tmp_path, [root, root])


@pytest.mark.parametrize(("name", "gaps"), [("siparl.conllu", []), ("siparl.vert", [472])])
@pytest.mark.parametrize(
    "rules", ["ELSE Tagger = Tagger2", "IF Case_1 = Nom THEN Tagger = Tagger1 ELSE Tagger = Tagger2"]
)
def test_siparl_merges_across_formats(data, tmp_path, name, gaps, rules):
    inputs = {each: (data / "corpora" / each).read_bytes() for each in ("siparl.ana.xml", name)}
    output, summary = merged(tmp_path, inputs, rules, options=[Options(), VERTICAL if gaps else Options()])
    assert output == inputs["siparl.ana.xml"]
    assert (summary.tokens, summary.disagreements, [gap.number for gap in summary.gaps]) == (1014, 0, gaps)


def test_a_verticals_suffixes_stay_out_of_lemmas_and_its_columns_out_of_conllu(data, tmp_path):
    conllu, vertical = (
        (data / "corpora" / name).read_text("utf-8") for name in ("siparl.conllu", "siparl.vert")
    )
    inputs = {"a.conllu": conllu.replace("\ttočka\tNOUN\tNcfsa", "\tx\tNOUN\tNcfsi"), "b.vert": vertical}
    output, summary = merged(tmp_path, inputs, options=[Options(columns="word,lemma,tag,-,upos,feats")])
    assert (output == conllu, summary.disagreements > 0) == (True, True)
