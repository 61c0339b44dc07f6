import gc
import json
import os
import pty
import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
from merging import SECOND, TABLE, tei

import metatag
from metatag.compiler.build import to_program
from metatag.grammar.parser import parse
from metatag.runtime.corpus.folders import pair_files
from metatag.runtime.merge.files import merge
from metatag.runtime.merge.release import release
from metatag.runtime.tags.tagset import TagTable

BIN = Path(sys.executable).parent
MERGE = ["merge", "a", "b", "--rules", "r.rules", "-o", "out"]


@pytest.fixture
def corpus(write):
    """Write two taggers' folders. Returns what the output should hold."""

    def corpus(files, tokens=3):
        write("r.rules", SECOND)
        expected = {}
        for number in range(files):
            name = f"{2000 + number % 3}/seja {number}.xml"
            write(f"a/{name}", tei(f"w{number}/Q").replace("<s>", "<s>" + '<w msd="Q">a</w>' * tokens))
            expected[name] = tei(f"w{number}/Sl").replace("<s>", "<s>" + '<w msd="Q">a</w>' * tokens)
            write(f"b/{name}", expected[name])
        return expected

    return corpus


def outputs(folder):
    kept = {".metatag-ledger", ".metatag-logs"}
    paths = [path for path in (folder / "out").rglob("*") if path.is_file() and kept.isdisjoint(path.parts)]
    return {str(path.relative_to(folder / "out")): path.read_text() for path in paths}


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def test_files_pair_by_path_and_then_across_formats(write, tmp_path):
    for name in (
        "a/x.xml",
        "a/x.conllu",
        "b/x.xml",
        "a/d/y.ana.xml",
        "b/d/y.conllu.gz",
        "b/z.xml",
        "a/.DS_Store",
    ):
        write(name, "")
    found = [
        (name, [Path(path).name for path in paths])
        for name, paths, _ in pair_files([tmp_path / "a", tmp_path / "b"])
    ]
    assert found == [
        ("d/y.ana.xml", ["y.ana.xml", "y.conllu.gz"]),
        ("x.conllu", ["x.conllu"]),
        ("x.xml", ["x.xml", "x.xml"]),
        ("z.xml", ["z.xml"]),
    ]


@pytest.mark.parametrize("jobs", [[], ["--jobs", "1"], ["--jobs", "3"], ["--trace", "trace.jsonl"]])
def test_bad_and_unpaired_files_are_reported_and_the_rest_merged(corpus, write, run, tmp_path, jobs):
    expected = corpus(7)
    write("a/only.xml", tei("a/Q"))
    write("b/extra.xml", tei("a/Q"))
    write("b/2000/seja 0.xml", expected.pop("2000/seja 0.xml")[:-5])
    report = run(*MERGE, *jobs, status=1).stderr
    assert outputs(tmp_path) == expected
    for line in "a/only.xml: it has no counterpart in b", "b/extra.xml: it has no", "b/2000/seja 0.xml:3:":
        assert f"error: {line}" in report
    assert "files: 6 merged, 0 skipped, 3 failed" in report


def test_resume_skips_only_what_is_whole_and_from_the_same_inputs_and_rules(corpus, write, run, tmp_path):
    expected = corpus(5)
    run(*MERGE)
    assert "0 merged, 5 skipped" in run(*MERGE, "--resume").stderr
    changed = tmp_path / "b/2000/seja 0.xml"
    times = changed.stat()
    expected["2000/seja 0.xml"] = changed.read_text().replace("Sl", "Sa")
    changed.write_text(expected["2000/seja 0.xml"])
    os.utime(changed, ns=(times.st_atime_ns, times.st_mtime_ns))
    write("out/2001/seja 1.xml", "damaged")
    (tmp_path / "out/2002/seja 2.xml").unlink()
    assert "3 merged, 2 skipped" in run(*MERGE, "--resume").stderr
    assert outputs(tmp_path) == expected
    assert "5 merged, 0 skipped" in run(*MERGE, "--resume", "--strict").stderr
    write("r.rules", "ELSE Tagger = Tagger1")
    assert "5 merged, 0 skipped" in run(*MERGE, "--resume", "--strict").stderr


LOGS = ["--gaps", "gaps.txt", "--trace", "trace.jsonl"]


@pytest.fixture
def with_gaps(write):
    """Three files, each with one gap and four decisions."""
    write("r.rules", SECOND)
    for name in "123":
        write(f"a/{name}.tsv", "a\tN\nb\tN\nc\tN\nd\tN\ne\tN\n")
        write(f"b/{name}.tsv", "a\tV\nc\tV\nd\tV\ne\tV\n")


def logs(folder):
    return [(folder / name).read_text().splitlines() for name in LOGS[1::2]]


def test_resume_keeps_the_gaps_and_trace_of_skipped_files(with_gaps, run, tmp_path):
    run(*MERGE, *LOGS)
    gaps, trace = logs(tmp_path)
    assert [f"a/{name}.tsv:2" in gap for name, gap in zip("123", gaps)] == [True] * 3
    assert [json.loads(line)["file"] for line in trace] == sorted(["a/1.tsv", "a/2.tsv", "a/3.tsv"] * 4)
    assert "0 merged, 3 skipped" in run(*MERGE, *LOGS, "--resume").stderr
    assert logs(tmp_path) == [gaps, trace]
    # A killed run leaves neither log, and not every output.
    for name in "gaps.txt", "trace.jsonl", "out/2.tsv":
        (tmp_path / name).unlink()
    assert "1 merged, 2 skipped" in run(*MERGE, *LOGS, "--resume").stderr
    assert logs(tmp_path) == [gaps, trace]


def test_resume_merges_again_where_a_log_is_missing_or_stale(with_gaps, write, run, tmp_path):
    run(*MERGE)
    assert "3 merged" in run(*MERGE, *LOGS, "--resume").stderr
    write("b/1.tsv", (tmp_path / "a/1.tsv").read_text())
    assert "1 merged, 2 skipped" in run(*MERGE, "--resume").stderr
    write("b/2.tsv", b"\xff")
    assert "1 merged, 1 skipped, 1 failed" in run(*MERGE, *LOGS, "--resume", status=1).stderr
    gaps, trace = logs(tmp_path)
    assert (len(gaps), len(trace), "a/3.tsv" in gaps[0]) == (1, 4, True)


def test_workers_list_gaps_in_the_order_of_the_paths(with_gaps, run, tmp_path):
    run(*MERGE, *LOGS)
    expected = logs(tmp_path)
    run(*MERGE, *LOGS[:2], "--jobs", "3")
    assert logs(tmp_path) == expected


@pytest.mark.parametrize(
    ("link", "target", "problem"),
    [
        ("out/1.tsv", "a/2.tsv", "would replace an input"),
        ("out/1.tsv", "r.rules", "would replace an input"),
        ("out/.metatag-ledger", "b/2.tsv", "would replace an input"),
        ("out/1.tsv", "a/new.tsv", "would go into an input folder"),
        ("out/sub", "b", "would go into an input folder"),
        ("out/1.tsv", "out/2.tsv", "two outputs"),
        ("a/9.tsv", "out/3.tsv", "would replace an input"),
    ],
)
def test_no_link_leads_an_output_onto_another_file(with_gaps, write, run, tmp_path, link, target, problem):
    for name in "a/sub/4.tsv", "b/sub/4.tsv", "out/3.tsv":
        write(name, "x\tN\n")
    (tmp_path / link).symlink_to(tmp_path / target)
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    assert problem in run(*MERGE, status=1).stderr
    assert {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()} == before


def test_a_link_to_elsewhere_is_written_through(with_gaps, write, run, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/1.tsv").symlink_to(write("elsewhere.tsv", ""))
    run(*MERGE)
    assert (tmp_path / "elsewhere.tsv").read_text().startswith("a\tV")


def test_an_input_is_safe_behind_standard_input_and_output(with_gaps, run, tmp_path):
    first = tmp_path / "a/1.tsv"
    before = first.read_text()
    with first.open() as file:
        result = run("merge", "-", "b/1.tsv", "--rules", "r.rules", "-o", first, stdin=file, status=1)
    assert "would replace an input" in result.stderr
    with first.open("a") as file:
        line = [BIN / "metatag", "merge", first, "b/1.tsv", "--rules", "r.rules"]
        assert subprocess.run(line, cwd=tmp_path, stdout=file).returncode == 1
    assert first.read_text() == before


def test_a_second_run_on_one_folder_is_refused_and_the_first_finishes(corpus, run, tmp_path, monkeypatch):
    expected = corpus(3)
    refusals = []

    def interfere(step):
        if step.done == 1:
            refusals.append(run(*MERGE, status=1).stderr)

    monkeypatch.chdir(tmp_path)
    assert not metatag.merge(["a", "b"], "r.rules", "out", jobs=1, progress=interfere).failed
    assert ["error: out: another merge is writing" in text for text in refusals] == [True]
    assert outputs(tmp_path) == expected
    assert "3 skipped" in run(*MERGE, "--resume").stderr


def start(folder, *more):
    """A merge that has finished at least one file."""
    line = [BIN / "metatag", *MERGE, *more]
    process = subprocess.Popen(line, cwd=folder, stderr=subprocess.PIPE, text=True, start_new_session=True)
    ledger = folder / "out/.metatag-ledger"
    wait_for(lambda: ledger.exists() and ledger.stat().st_size)
    return process


@pytest.mark.parametrize(
    ("kill", "how"), [(os.killpg, signal.SIGKILL), (os.kill, signal.SIGKILL), (os.killpg, signal.SIGINT)]
)
def test_a_killed_run_is_resumed(corpus, run, tmp_path, kill, how):
    expected = corpus(40, 30_000)
    process = start(tmp_path, "--jobs", "2")
    kill(process.pid, how)
    # The pipe closes only when the workers are gone too.
    assert "Traceback" not in process.communicate(timeout=60)[1]
    finished = {
        name: text
        for name, text in outputs(tmp_path).items()
        if how == signal.SIGINT or name.endswith(".xml")
    }
    assert finished.items() < expected.items()
    assert " 0 skipped" not in run(*MERGE, "--resume").stderr
    assert outputs(tmp_path) == expected


def test_a_dead_worker_fails_only_the_files_under_way(corpus, tmp_path):
    expected = corpus(40, 30_000)
    process = start(tmp_path, "--jobs", "2")
    workers = subprocess.run(["pgrep", "-P", str(process.pid)], capture_output=True, text=True).stdout.split()
    os.kill(int(workers[-1]), signal.SIGKILL)
    report = process.communicate(timeout=60)[1]
    assert (process.returncode, 1 <= report.count("its worker died") <= 5) == (1, True), report
    assert len(outputs(tmp_path).items() & expected.items()) >= 35


@pytest.mark.parametrize("output", ["a", "b/inside", ".", "r.rules"])
def test_the_output_stays_apart_from_the_inputs(corpus, run, output):
    corpus(1)
    assert f"error: {output}: " in run(*MERGE[:-1], output, status=1).stderr


def test_a_terminal_gets_a_progress_bar(corpus, tmp_path):
    corpus(2)
    ours, theirs = pty.openpty()
    size = {"COLUMNS": "80", "LINES": "24", "TQDM_NCOLS": "80", "TQDM_NROWS": "24"}
    subprocess.run([BIN / "metatag", *MERGE], cwd=tmp_path, stderr=theirs, env=os.environ | size, check=True)
    assert b"0/2" in os.read(ours, 10_000)


class Cluster:
    """A Dask scheduler on this machine, and workers as they are asked for."""

    def __init__(self, folder, stack):
        distributed = pytest.importorskip("distributed")
        self._folder, self._stack = folder, stack
        self._launch("scheduler", "--port", "0")
        client = distributed.Client(scheduler_file=str(folder / "scheduler.json"), timeout=120)
        self.client = stack.enter_context(client)
        self.address = client.scheduler.address

    def _launch(self, *arguments, **options):
        line = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
        line += ["--dashboard-address", "127.0.0.1:0", "--scheduler-file", self._folder / "scheduler.json"]
        process = self._stack.enter_context(subprocess.Popen(line, stderr=subprocess.DEVNULL, **options))
        self._stack.callback(process.kill)
        return process

    def add_worker(self, **options):
        return self._launch("worker", "--nthreads", "1", "--no-nanny", **options)


@pytest.fixture
def cluster(tmp_path):
    with ExitStack() as stack:
        yield Cluster(tmp_path, stack)


def test_a_dask_cluster_survives_the_loss_of_a_worker(corpus, cluster, tmp_path):
    expected = corpus(60, 30_000)
    workers = [cluster.add_worker() for _ in range(2)]
    cluster.client.wait_for_workers(2, timeout=120)
    process = start(tmp_path, "--scheduler", cluster.address)
    workers[0].kill()
    assert len(list((tmp_path / "out").rglob("*.xml"))) < len(expected)
    report = process.communicate(timeout=120)[1]
    assert (process.returncode, "60 merged, 0 skipped, 0 failed" in report) == (0, True), report
    assert outputs(tmp_path) == expected


@pytest.mark.parametrize("theirs", ["metatag 0", "no metatag, or an older one"])
def test_waiting_is_said_and_another_metatag_refused_by_name(corpus, cluster, tmp_path, theirs):
    corpus(2)
    other = tmp_path / "other/metatag"
    shutil.copytree(Path(metatag.__file__).with_name("runtime"), other / "runtime")
    shutil.copy(metatag.__file__, other)
    (other / "runtime/new.py").write_text("# One more line.")
    if theirs.startswith("no"):
        (other / "runtime/merge/release.py").unlink()
    line = [BIN / "metatag", *MERGE, "--scheduler", cluster.address]
    process = subprocess.Popen(line, cwd=tmp_path, stderr=subprocess.PIPE, text=True)
    assert process.stderr.readline() == f"note: {cluster.address} has no workers; waiting for one to join\n"
    cluster.add_worker(cwd=other.parent)
    report = process.communicate(timeout=120)[1]
    [worker] = cluster.client.nthreads()
    assert (process.returncode, report.startswith(f"error: {worker} has {theirs}")) == (1, True), report
    assert f"and this is {release()}" in report
    assert not outputs(tmp_path)


@pytest.mark.parametrize(
    "rules",
    [
        "IF Prev[N]_Case_1 = nominative THEN Tagger = Tagger1",
        "IF Prev(POS = S)_Case = locative THEN Case = locative",
        "IF Word = a THEN Candidates += {Ncmsl}\nIF Case = locative THEN Score += 1",
    ],
)
def test_a_file_leaves_nothing_for_the_collector(tmp_path, rules):
    """It seldom runs, so the memory of a folder's merge would grow with each file."""
    program = to_program(parse(f"{rules}\n{SECOND}"), TagTable(TABLE.split("\n"), "table.tbl"))
    paths = [tmp_path / "a.xml", tmp_path / "b.xml"]
    for path, tag in zip(paths, ("Ncmsn", "Ncmsa")):
        path.write_text(tei(*["v/Sl", f"a/{tag}"] * 200))
    # New rules push older ones out of the shared caches.
    merge(paths, program, tmp_path / "out.xml")
    gc.collect()
    gc.set_debug(gc.DEBUG_SAVEALL)
    try:
        merge(paths, program, tmp_path / "out.xml")
        gc.collect()
        assert {type(each) for each in gc.garbage if "metatag." in str(type(each))} == set()
    finally:
        gc.set_debug(0)
        gc.garbage.clear()


def test_each_file_is_read_by_its_own_spelling_and_marks(write, tmp_path):
    """The arrays that one file leaves serve the next, in which the same bytes may mean something else."""
    rules = write("r.rules", f"IF Word = x THEN Candidates += {{X}}\nIF Tag = X THEN Score += 1\n{SECOND}")
    files = {
        "1.xml": (tei("&e;/Q", doctype='<!DOCTYPE TEI [<!ENTITY e "x">]>'), 'msd="Q"', 'msd="X"'),
        "2.xml": (tei("&e;/Q", doctype='<!DOCTYPE TEI [<!ENTITY e "y">]>'), "", ""),
        "3.xml": (tei("a/Q", "x") + " " * 99, "", ""),
        "4.xml": (tei("a/Q", "x/x"), 'msd="x"', 'msd="X"'),
    }
    for name, (text, _, _) in files.items():
        write(f"a/{name}", text), write(f"b/{name}", text)
    metatag.merge([tmp_path / "a", tmp_path / "b"], rules, tmp_path / "out", jobs=1)
    for name, (text, old, new) in files.items():
        assert (tmp_path / "out" / name).read_text() == text.replace(old, new), name
