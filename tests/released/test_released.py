"""What users stored with a release gives the same output, and the names of its manual still work."""

import runpy
from functools import reduce
from pathlib import Path

import pytest

import metatag

STORED = Path(__file__).with_name("format1")
PAIR = [STORED / "tagger1.xml", STORED / "tagger2.xml"]
GOLD, TABLE = STORED / "gold.xml", STORED / "tagset.tbl"
SOURCES = ["learned.rules", "learned-best.rules", "learned-tree.txt", "edited.rules"]


def expected(name):
    return (STORED / "expected" / name).read_bytes()


@pytest.mark.parametrize("form", ["source", "stored module", "new module"])
@pytest.mark.parametrize("source", SOURCES)
def test_stored_rules_merge_as_they_did(tmp_path, source, form):
    rules = STORED / source
    if form == "stored module":
        rules = rules.with_suffix(".py")
    elif form == "new module":
        metatag.compile_rules(rules, rules := tmp_path / "new.py", tagset=TABLE)
    metatag.merge(PAIR, rules, tmp_path / "out.xml", tagset=TABLE)
    assert (tmp_path / "out.xml").read_bytes() == expected(f"{Path(source).stem}.xml")


@pytest.mark.parametrize("kind", ["hmm", "brill"])
def test_a_stored_tagger_tags_as_it_did(tmp_path, kind):
    assert metatag.tag_file(STORED / f"{kind}.model", PAIR[0], tmp_path / "out.xml") == 96
    assert (tmp_path / "out.xml").read_bytes() == expected(f"{kind}.xml")


def test_a_stored_year_model_labels_as_it_did(tmp_path):
    found = metatag.tag_years(
        STORED / "years.model", STORED / "labelled.tsv", tmp_path / "out", label="guess"
    )
    assert (found.years, found.numerals) == (5, 6)
    assert (tmp_path / "out").read_bytes() == expected("years.tsv")


def test_a_new_module_is_called_like_a_stored_one(tmp_path):
    metatag.compile_rules(STORED / "edited.rules", tmp_path / "new.py")
    features = {"Prev_POS_1": "S", "Prev_Case_1": "dative", "Case_1": "dative", "Lemma_1": "a", "Lower": "b"}
    for path in (STORED / "edited.py", tmp_path / "new.py"):
        module = runpy.run_path(str(path))
        assert module["SOURCE"] == "edited.rules"
        assert module["decide"](features)._asdict() == {"tagger": 1, "rule": 0, "line": 5}
        assert module["decide"]({"Case_1": "dative", "Next_POS_1": "N", "Next_POS_2": "N"}).tagger == 0
        assert module["decide_lemma"](features).tagger == 1
        assert module["decide_lemma"]({"Lemma_1": "a", "Lower": "a"}).tagger is None


def test_the_released_names_exist():
    names = """Error Options check_file compile_rules convert_rules cross_validate demo diff evaluate explain
        format_file learn merge report select_alternatives tag_file tag_years train_tagger train_years
        write_dataset write_folds"""
    assert all(callable(getattr(metatag, name)) for name in names.split())
    assert issubclass(metatag.Error, ValueError)
    assert metatag.Options(tag_attr="a", lemma_attr="b", columns="c", encoding="d")[:4] == tuple("abcd")


def attributes(result, names):
    return [reduce(getattr, name.split("."), result) for name in names.split()]


def test_results_have_the_released_attributes(tmp_path, write):
    rules, other = STORED / "learned.rules", STORED / "edited.rules"
    summary = metatag.merge(PAIR, rules, tmp_path / "out.xml")
    counts = attributes(summary, "tokens disagreements wins unknown gap_count notes failed")
    assert counts == [112, 26, {1: 12, 2: 14}, 0, 0, [], {}]

    score = metatag.evaluate(PAIR, rules, gold=GOLD)
    figures = attributes(score, "tags.words tags.correct tags.taggers lemmas.words notes")
    assert figures == [96, 94, {1: 81, 2: 82}, 96, []]
    assert score.to_json()["accuracy"] == score.tags.accuracy

    (hotel,) = metatag.explain(PAIR, rules, word="hotel", gold=GOLD)
    assert attributes(hotel.merged, "tag lemma") == attributes(hotel.gold, "tag lemma")
    assert [each.tag for each in hotel.taggers] == [each["tag"] for each in hotel.to_json()["taggers"]]
    assert hotel.reasons[0].rule.split("\n")[0] == rules.read_text().split("\n")[hotel.reasons[0].line - 1]

    comparison = metatag.diff(rules, other)
    assert comparison.equivalent is comparison.to_json()["equivalent"] is False

    bad = write("bad.rules", "IF Shape = titel THEN Tagger = Tagger1\nELSE Tagger = Tagger2")
    (found,) = metatag.check_file(bad).diagnostics
    assert attributes(found, "code severity span.line span.column") == ["E012", "error", 1, 12]
    assert "titel" in found.message and "title" in found.hint

    learned = metatag.learn(PAIR, tmp_path / "new.rules", gold=GOLD, tagset=TABLE, max_rules=20)
    assert 0.5 < learned.estimate.tags.accuracy <= 1 and learned.notes == []
    assert metatag.report(PAIR, rules, tmp_path / "page.html").notes == []
