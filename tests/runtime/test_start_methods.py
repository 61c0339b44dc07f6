"""Folders merge from a plain script, however the platform starts processes."""

import multiprocessing
import signal
import subprocess
import sys

import pytest
from merging import SECOND

SCRIPT = """\
import multiprocessing, sys, time
import metatag

print("started", flush=True)
if sys.argv[1] != "default":
    multiprocessing.set_start_method(sys.argv[1])

def watch(step):
    if step.done == 1:
        print(len(multiprocessing.active_children()), "workers", flush=True)
        time.sleep(float(sys.argv[2]))

print(metatag.merge(["a", "b"], "r.rules", "out", tagset="tags.tbl", jobs=2, progress=watch).failed)
"""
pytestmark = pytest.mark.parametrize("method", ["default", *multiprocessing.get_all_start_methods()])


@pytest.fixture(autouse=True)
def files(write):
    write("script.py", SCRIPT)
    write("r.rules", SECOND)
    write("tags.tbl", "N Noun Case=0\nV Verb Case=0\n")
    for number in range(6):
        write(f"a/{number}.tsv", f"w{number}\tN\n")
        write(f"b/{number}.tsv", f"w{number}\tV\n")


def test_a_script_without_a_main_guard_runs_once_and_uses_workers(run, tmp_path, method):
    result = run("script.py", method, 0, command="python")
    assert (result.stdout, result.stderr) == ("started\n2 workers\n{}\n", "")
    for number in range(6):
        assert (tmp_path / f"out/{number}.tsv").read_text() == f"w{number}\tV\n"


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_workers_end_with_the_script(tmp_path, method, how):
    line = [sys.executable, "script.py", method, "100"]
    process = subprocess.Popen(line, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    assert [process.stdout.readline() for _ in range(2)] == [b"started\n", b"2 workers\n"]
    process.send_signal(how)
    # The pipe closes only when the workers are gone too.
    process.communicate(timeout=60)
    assert process.returncode == -how
