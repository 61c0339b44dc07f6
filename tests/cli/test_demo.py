import json
import re

from review_cases import EXAMPLE, GOLD, JUDGED, PAIR, RULES, TABLE

from metatag.review.demo import FILES


def test_the_demo_shows_decisions_and_leaves_nothing_behind(run, tmp_path):
    before = set(EXAMPLE.iterdir())
    shown = run("demo").stdout
    assert "Mama je v [kuhinji] skuhala juho ." in shown
    assert re.findall(r"by slovene\.rules:(\d+)", shown) == ["11", "17", "31"]
    assert "model-labelled" in shown
    assert not list(tmp_path.iterdir())
    assert set(EXAMPLE.iterdir()) == before


def test_the_first_line_is_a_command_that_gives_the_copied_merge(run, tmp_path):
    command = run("demo", "-o", ".").stdout.splitlines()[0].removeprefix("$ metatag ")
    assert {path.name for path in tmp_path.iterdir()} == {*FILES, "merged.xml"}
    copied = (tmp_path / "merged.xml").read_bytes()
    (tmp_path / "merged.xml").unlink()
    run(*command.split())
    assert (tmp_path / "merged.xml").read_bytes() == copied != PAIR[0].read_bytes()


def test_an_edited_copy_is_kept(run, write, tmp_path):
    run("demo", "-o", "new/folder")
    run("demo", "-o", "new/folder")
    edited = write("new/folder/slovene.rules", "ELSE Tagger = Tagger1\n")
    assert "slovene.rules: this differs" in run("demo", "-o", "new/folder", status=1).stderr
    assert edited.read_text() == "ELSE Tagger = Tagger1\n"


def test_the_table_holds_exactly_the_example_s_tags():
    used = {tag for path in (*PAIR, GOLD) for tag in re.findall('msd="(.*?)"', path.read_text("utf-8"))}
    assert used == {line.split()[0] for line in TABLE.read_text().splitlines()}


def test_the_column_file_holds_the_same_tags_as_the_xml_files(run):
    joined = run("eval", EXAMPLE / "corpus.tg3", "--rules", RULES, "--json").stdout
    apart = run("eval", *JUDGED, "--rules", RULES, "--json").stdout
    expected = json.loads(apart) | {"lemmas": None}
    del expected["layers"]["Lemma"]
    assert json.loads(joined) == expected
