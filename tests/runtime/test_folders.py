import os
import pty
import signal
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
from merging import SECOND, tei

from metatag.runtime.corpus.folders import pair_files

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
    paths = [
        path for path in (folder / "out").rglob("*") if path.is_file() and path.name != ".metatag-ledger"
    ]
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


def test_a_dask_cluster_survives_the_loss_of_a_worker(corpus, tmp_path):
    distributed = pytest.importorskip("distributed")
    expected = corpus(60, 30_000)
    common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    common += ["--scheduler-file", tmp_path / "scheduler.json"]
    with ExitStack() as stack:

        def launch(*arguments):
            process = stack.enter_context(
                subprocess.Popen(
                    [sys.executable, "-m", "dask", *arguments, *common], stderr=subprocess.DEVNULL
                )
            )
            stack.callback(process.kill)
            return process

        launch("scheduler", "--port", "0")
        workers = [launch("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
        with distributed.Client(scheduler_file=str(tmp_path / "scheduler.json"), timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
            address = client.scheduler.address
        process = start(tmp_path, "--scheduler", address)
        workers[0].kill()
        assert len(list((tmp_path / "out").rglob("*.xml"))) < len(expected)
        report = process.communicate(timeout=120)[1]
    assert (process.returncode, "60 merged, 0 skipped, 0 failed" in report) == (0, True), report
    assert outputs(tmp_path) == expected
