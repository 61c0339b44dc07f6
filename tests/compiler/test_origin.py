"""A module is not run only to be refused, and is noticed where it is out of date."""

import shutil

import pytest
from merging import SECOND

import metatag

PAIR = ["a/1.tsv", "b/1.tsv"]


@pytest.fixture(autouse=True)
def files(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("my.rules", f"{SECOND}\n")
    write("a/1.tsv", "a\tN\n")
    write("b/1.tsv", "a\tV\n")


@pytest.mark.parametrize(
    "line",
    [
        "report --rules m.py -o r.html",
        "report a/1.tsv b/1.tsv --rules m.py -o r.html",
        "diff m.py my.rules",
        "diff my.rules m.py",
        "merge a/1.tsv b/1.tsv --rules m.py -o a/1.tsv",
        "merge a/1.tsv b/1.tsv --rules m.py --trace m.py",
        "learn a/1.tsv b/1.tsv --gold b/1.tsv --keep m.py",
        "check m.py",
        "compile m.py",
    ],
)
def test_a_refused_module_is_not_run(run, write, tmp_path, line):
    write("m.py", run("compile", "my.rules").stdout + 'open("RAN", "w")\n')
    said = run(*line.split(), status=1).stderr
    assert not (tmp_path / "RAN").exists()
    assert line.split()[0] not in ("report", "diff") or "my.rules" in said


@pytest.mark.parametrize("module", ["m.py", "a/../build/m.py"])
def test_a_changed_rule_file_is_noticed(write, tmp_path, module):
    (tmp_path / "build").mkdir()
    metatag.compile_rules("my.rules", module)
    write("my.rules", f"\ufeff{SECOND}\r\n")
    assert metatag.merge(PAIR, module, "out.tsv").notes == []
    write("my.rules", "ELSE Tagger = Tagger1\n")
    note = f"my.rules has changed since {module} was compiled; compile it again"
    assert metatag.merge(PAIR, module, "out.tsv").notes == [note]
    assert metatag.diff(module, "my.rules", corpus=PAIR).notes == [note]
    (tmp_path / "my.rules").unlink()
    assert metatag.merge(PAIR, module, "out.tsv").notes == []


def test_it_is_noticed_without_the_cache_and_where_all_files_are_skipped(run, write, tmp_path):
    run("compile", "my.rules", "-o", "m.py")
    shutil.rmtree(tmp_path / "__pycache__")
    write("my.rules", "ELSE Tagger = Tagger1\n")
    for _ in range(2):
        said = run("merge", "a", "b", "--rules", "m.py", "-o", "out", "--resume").stderr
        assert said.count("note: my.rules has changed") == 1
