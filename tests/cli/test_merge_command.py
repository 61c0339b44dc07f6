"""`metatag merge`, `metatag dataset` and the 2009 commands, as a shell meets them."""

import csv
import gzip
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from merging import SECOND, TABLE, tei

from metatag import merge

FIRST, OTHER = tei("na/Sl", "mizi/Ncmsn", ".", "a/Q"), tei("na/Sl", "mizi/Ncmsl", ".", "a/Zz")
MERGED = tei("na/Sl", "mizi/Ncmsl", ".", "a/Q")
MERGE = ["merge", "a.xml", "b.xml", "--rules", "tree.txt", "--tagset", "t.tbl"]
TAG = ["a.xml", "b.xml", "t.tbl", "tree.txt", "out.xml"]
METATAG = Path(sys.executable).with_name("metatag")


@pytest.fixture(autouse=True)
def files(write):
    contents = {"a.xml": FIRST, "b.xml": OTHER, "t.tbl": TABLE, "out.xml": "earlier", "second.rules": SECOND}
    contents["tree.txt"] = "Prev_Case_1 = locative => Tagger2 (0.9)\n"
    return {write(name, content): content for name, content in contents.items()}


def untouched(files, folder):
    return {path: path.read_text() for path in folder.iterdir() if path.is_file()} == files


def test_the_result_goes_to_standard_output_and_the_summary_to_standard_error(run):
    result = run(*MERGE)
    assert result.stdout == MERGED
    assert " ".join(result.stderr.split()) == (
        "tokens 4 disagreements 1 Tagger1 wins 0 (XPOS in msd) Tagger2 wins 1 (XPOS in msd) "
        "unknown tags 1 (such as Zz)"
    )


def test_the_output_keeps_its_permissions_and_its_link(run, tmp_path):
    (tmp_path / "out.xml").chmod(0o600)
    (tmp_path / "link.xml").symlink_to("out.xml")
    run(*MERGE, "-o", "link.xml")
    assert ((tmp_path / "out.xml").read_text(), (tmp_path / "out.xml").stat().st_mode & 0o777) == (
        MERGED,
        0o600,
    )


def test_a_gz_name_is_gzipped(run, tmp_path):
    run(*MERGE, "-o", "moj izhod č.xml.gz")
    assert gzip.decompress((tmp_path / "moj izhod č.xml.gz").read_bytes()).decode() == MERGED


@pytest.mark.parametrize("option", ["-o", "--gaps", "--trace"])
@pytest.mark.parametrize("name", ["a.xml", "./b.xml", "tree.txt", "t.tbl"])
def test_an_input_is_never_replaced(run, files, tmp_path, name, option):
    assert "would replace an input" in run(*MERGE, option, name, status=1).stderr
    assert untouched(files, tmp_path)


@pytest.mark.parametrize("command", [["merge", "a.xml", "b.xml", "--rules"], ["compile"]])
def test_nor_is_the_table_that_the_rules_name(run, write, command):
    write("named.rules", f'TAGSET "t.tbl"\n{SECOND}')
    assert "would replace an input" in run(*command, "named.rules", "-o", "t.tbl", status=1).stderr


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("b.xml", OTHER[:-9], "b.xml:6:3: the XML is cut off"),
        ("b.xml", OTHER.replace("mizi", "hiši"), 'words differ at token 2: a.xml:3 has "mizi" where b.xml:3'),
        ("tree.txt", "Prev_Cas_1 = locative => Tagger2 (0.9)", "tree.txt:1:1: error E011"),
        (
            "t.tbl",
            "Sl Preposition Case=locative\nSa Preposition Case",
            't.tbl:2: "Case" is not Attribute=value',
        ),
        ("t.tbl", "Dm predlog Case=locative", "t.tbl fits few of its tags"),
    ],
)
def test_a_failed_run_names_the_cause_and_leaves_the_earlier_output(
    run, write, files, tmp_path, name, content, message
):
    files[write(name, content)] = content
    assert message in run(*MERGE, "--strict", "-o", "out.xml", status=1).stderr
    assert message in run(*TAG, command="MetaTaggerTag", status=1).stderr
    assert untouched(files, tmp_path)


def test_missing_files_are_named(run):
    assert (
        "error: nope.xml: No such file"
        in run("merge", "a.xml", "nope.xml", "--rules", "second.rules", status=1).stderr
    )
    assert (
        "error: nope/out.xml: there is no folder nope" in run(*MERGE, "-o", "nope/out.xml", status=1).stderr
    )


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption_leaves_no_partial_file(write, files, tmp_path, interruption):
    long = tei(*["a/Q"] * 50_000)
    files[write("a.xml", long)] = long
    os.mkfifo(tmp_path / "pipe")
    line = [METATAG, "merge", "a.xml", "pipe", "--rules", "second.rules", "-o", "out.xml"]
    process = subprocess.Popen(line, cwd=tmp_path, stderr=subprocess.PIPE, text=True)
    with (tmp_path / "pipe").open("w") as pipe:
        pipe.write(long[:-100])
        pipe.flush()
        assert list(tmp_path.glob(".out.xml.*.partial"))
        process.send_signal(interruption)
    assert process.communicate()[1] == "error: interrupted; no unfinished file was kept\n"
    assert process.returncode == -interruption
    assert untouched(files, tmp_path)


def test_a_dash_is_standard_input_or_output(run):
    assert run("merge", "a.xml", "-", *MERGE[3:], "-o", "-", input=OTHER).stdout == MERGED


@pytest.mark.parametrize("name", ["out.conllu", "out.vert.gz"])
def test_the_output_is_not_named_as_another_format(run, name):
    assert "has the format of a.xml, XML, so its name" in run(*MERGE, "-o", name, status=1).stderr


def test_one_file_given_twice_gets_a_note(run):
    assert "note: inputs 1 and 2 are the same file" in run("merge", "a.xml", "./a.xml", *MERGE[3:]).stderr


def test_the_function_merges_files_and_folders(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    summary = merge(["a.xml", "b.xml"], "tree.txt", "out.xml", tagset="t.tbl")
    assert (summary.wins[2], (tmp_path / "out.xml").read_text()) == (1, MERGED)
    for name, content in {"a/x.xml": FIRST, "b/x.xml": OTHER, "a/y.xml": FIRST}.items():
        write(name, content)
    steps = []
    summary = merge(["a", "b"], "second.rules", "out", progress=steps.append)
    assert (summary.files, list(summary.failed)) == ({"merged": 1, "failed": 1}, ["y.xml"])
    assert (str(steps[0]), str(steps[-1])) == ("0 of 2 files", "2 of 2 files")


def test_gaps_and_decisions_can_be_recorded(run, write, tmp_path):
    write("b.xml", OTHER.replace("<c>.</c>", ""))
    run(*MERGE, "--gaps", "gaps.txt", "--trace", "trace.jsonl")
    assert (tmp_path / "gaps.txt").read_text() == 'token 3: a.xml:4 has "." where b.xml:5 has nothing\n'
    assert json.loads((tmp_path / "trace.jsonl").read_text())["chosen"] == "Ncmsl"


def test_merging_from_a_module_loads_no_heavy_library(run):
    run("compile", "tree.txt", "--tagset", "t.tbl", "-o", "rules.py")
    result = run(
        "merge", "a.xml", "b.xml", "--rules", "rules.py", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    )
    assert result.stdout == MERGED
    imported = {line.rpartition("| ")[2].strip() for line in result.stderr.splitlines()}
    assert imported & {"lxml", "lark", "jinja2", "sklearn", "numpy"} == {"lxml"}


@pytest.mark.parametrize(
    "arguments", [[], ["nope"], ["merge", "a.xml"], [*MERGE, "--jobs", "0"], [*MERGE, "-o", ""]]
)
def test_wrong_usage_has_status_2(run, arguments):
    assert "usage:" in run(*arguments, status=2).stderr


@pytest.mark.parametrize(
    ("arguments", "message"), [(["--resume"], "are for folders"), (["--encoding=utf-8"] * 3, "once for each")]
)
def test_so_have_options_that_do_not_fit_the_inputs(run, arguments, message):
    assert message in run(*MERGE, *arguments, status=2).stderr


@pytest.mark.parametrize("option", ["-v", "-V", "–v"])
def test_the_2009_options_ignore_case_and_the_kind_of_dash(run, tmp_path, option):
    assert "Wrote out.xml" in run(option, *TAG, command="MetaTaggerTag").stderr
    assert (tmp_path / "out.xml").read_text() == MERGED


def test_the_2009_word_check_can_be_skipped_but_not_the_count(run, write, tmp_path):
    write("b.xml", OTHER.replace(">na<", ">v<"))
    run("-!C", *TAG, command="MetaTaggerTag")
    assert (tmp_path / "out.xml").read_text() == MERGED
    write("b.xml", OTHER.replace("<c>.</c>", ""))
    assert "counts differ" in run("-!c", *TAG, command="MetaTaggerTag", status=1).stderr


def test_the_2009_commands_refuse_wrong_usage(run):
    assert "expected 5 files" in run("a.xml", command="MetaTaggerTag", status=2).stderr
    assert "unknown option -!c" in run("-!c", "a", "b", "c", command="MetaTaggerTrain", status=2).stderr


def test_the_dataset_drops_unknown_rows_before_it_finds_neighbours(run, write):
    write("corpus.txt", ",\t,\t,\t,\nx\tQ\tZz\tQ\n\nna\tSl\tSa\tSl\nv\tQ\tSl\tSa\n")
    names, kinds, flags, row = run("dataset", "corpus.txt", "--tagset", "t.tbl").stdout.splitlines()
    values = dict(zip(names.split("\t"), row.split("\t"), strict=True))
    assert (set(kinds.split("\t")), flags) == ({"discrete"}, "class")
    wanted = {
        "Tagger": "Tagger2",
        "Prev_POS_1": ",",
        "Prev_Case_2": "0",
        "Agree_Case": "no",
        "Next_Case_1": "locative",
    }
    assert wanted.items() <= values.items()


def test_the_dataset_spells_punctuation_so_that_orange_takes_it_for_values(run, write, tmp_path):
    marks = ['"', ".", "?", "'", ","]
    write("corpus.tg3", "".join("\t".join([mark] * 4) + "\nna\tSl\tSa\tSl\n" for mark in marks))
    rows = csv.reader(run("dataset", "corpus.tg3", "--tagset", "t.tbl").stdout.splitlines(), delimiter="\t")
    assert [row[1] for row in list(rows)[3:]] == ['"', "\\.", "\\?", "\\'", ","]
    run("t.tbl", "corpus.tg3", "old.tab", command="MetaTaggerTrain")
    assert [row.split("\t")[1] for row in (tmp_path / "old.tab").read_text().splitlines()[3:]] == marks


def test_a_dataset_without_rows_is_refused(run, write):
    write("corpus.tg3", "na\tSl\tSl\tSl\n")
    assert "nothing to learn" in run("dataset", "corpus.tg3", "--tagset", "t.tbl", status=1).stderr


def test_a_module_that_was_compiled_without_its_table_asks_for_it(run):
    run("compile", "tree.txt", "-o", "rules.py")
    assert "--tagset" in run("merge", "a.xml", "b.xml", "--rules", "rules.py", status=1).stderr
    assert run("merge", "a.xml", "b.xml", "--rules", "rules.py", "--tagset", "t.tbl").stdout == MERGED
