"""The component runs in real spaCy, and the manual's page with real models."""

import gzip
import os
import pickle
import re
import subprocess
import sys

import pytest
import spacy
from manual import Reader, blocks, fenced
from merging import TABLE
from spacy.tokens import Doc
from ufal import udpipe

import metatag

PAGE = "docs/spacy.md"


@pytest.fixture(scope="module")
def model():
    return os.environ.get("METATAG_SPACY_MODEL") or pytest.skip("METATAG_SPACY_MODEL names no model")


def pipeline(rules, tagset=None):
    nlp = spacy.blank("xx")
    nlp.add_pipe("metatag", config={"rules": str(rules), "tagset": tagset and str(tagset)})
    return nlp


def test_each_layer_is_set_and_the_rest_is_kept(write):
    rules = """
        IF Prev_UPOS = AUX AND XPOS = VBD THEN XPOS = VBN
        IF XPOS = VBN THEN VerbForm = Part
        IF Lower = has THEN Lemma = "have"
        IF Lower = so THEN UPOS = ADV
    """
    nlp = pipeline(write("a.rules", rules))
    doc = Doc(
        nlp.vocab,
        ["has", "\n", "left", "so", "has", "left"],
        pos=["AUX", "SPACE", "VERB", "X", "AUX", "VERB"],
        tags=["VBZ", "_SP", "VBD", "RB", "VBZ", "VBD"],
        morphs=["", "", "Tense=Past|VerbForm=Fin", "", "", "VerbForm=Fin"],
        lemmas=["ha", "\n", "leave", "so", "ha", "leave"],
        sent_starts=[True, False, False, False, False, True],
    )
    assert [(t.lemma_, t.pos_, t.tag_, str(t.morph)) for t in nlp(doc)] == [
        ("have", "AUX", "VBZ", ""),
        ("\n", "SPACE", "_SP", ""),
        ("leave", "VERB", "VBN", "Tense=Past|VerbForm=Part"),
        ("so", "ADV", "RB", ""),
        ("have", "AUX", "VBZ", ""),
        ("leave", "VERB", "VBD", "VerbForm=Fin"),
    ]
    assert len(nlp("")) == 0


def test_a_saved_pipeline_needs_neither_the_rules_nor_an_import(write, tmp_path):
    files = write("a.rules", "IF Prev_Tag = Sl THEN Case = locative"), write("a.tbl", TABLE)
    nlp = pipeline(*files)
    nlp.to_disk(tmp_path / "saved")
    copy = pickle.loads(pickle.dumps(nlp.get_pipe("metatag")))
    assert copy(Doc(nlp.vocab, ["v", "hotel"], tags=["Sl", "Ncmsn"]))[1].tag_ == "Ncmsl"
    for file in files:
        file.unlink()
    script = """import spacy
nlp = spacy.load("saved")
print(nlp(spacy.tokens.Doc(nlp.vocab, ["v", "hotel"], tags=["Sl", "Ncmsn"]))[1].tag_)"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True) == "Ncmsl\n"


def test_rules_for_two_taggers_are_refused(write):
    with pytest.raises(metatag.Error, match="need 2 taggers"):
        pipeline(write("a.rules", "ELSE Tagger = Tagger2"))("word")


def train_udpipe(conllu):
    reader, sentences = udpipe.InputFormat.newConlluInputFormat(), udpipe.Sentences()
    reader.setText(conllu)
    while reader.nextSentence(sentence := udpipe.Sentence()):
        sentences.append(sentence)
    options = "epochs=2;dimension=16;batch_size=10", "iterations=2", "none"
    return udpipe.Trainer.train("morphodita_parsito", sentences, udpipe.Sentences(), *options)


def test_the_page(model, data, write, tmp_path):
    gold = gzip.decompress((data / "ensembles/en_spacy/learn/gold.conllu.gz").read_bytes()).decode()
    sentences = gold.split("\n\n")
    write("english.udpipe", train_udpipe("\n\n".join([*sentences[:150], ""])))
    write("text.txt", "\n\n".join(re.findall("# text = (.*)", "\n".join(sentences[150:190]))))
    for name, text in zip(("english.rules", "pronouns.rules"), blocks(PAGE, "rules"), strict=True):
        write(name, text)
    reader = Reader(tmp_path)
    for kind, text in fenced(PAGE):
        getattr(reader, kind)(text.replace('"en_core_web_sm"', repr(model)))
    own, merged = (
        [line.split("\t") for line in (tmp_path / name).read_text("utf-8").splitlines() if line]
        for name in ("spacy.conllu", "merged.conllu")
    )
    assert [row[:5] for row in merged] == [row[:5] for row in own]
    assert any("Mood=Ind" in new[5] and "Mood" not in old[5] for old, new in zip(own, merged))
