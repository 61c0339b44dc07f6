"""Whatever stops a command, earlier files survive, nothing partial looks complete, and the status says so.

Each command runs in a fork of the test process, which spares hundreds of start-ups.
"""

import atexit
import os
import resource
import shutil
import signal
import sys
import traceback
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from merging import SECOND, TABLE, tei

from metatag import Error
from metatag.cli import legacy
from metatag.cli.main import main
from metatag.runtime import output

TG3 = "v\tSl\tSl\tSa\nhiši\tNcmsl\tNcmsn\tNcmsl\n1984\tQ\tQ\tQ\n12\tSa\tSa\tSa\n\n" * 20
FIRST, OTHER = tei("v/Sl", "1984/Q", "hiši/Ncmsn"), tei("v/Sa", "1984/Q", "hiši/Ncmsl", ".")
INPUTS = {
    "a.xml": FIRST,
    "b.xml": OTHER,
    "a/x.xml": FIRST,
    "b/x.xml": OTHER,
    "c.tg3": TG3,
    "t.tbl": TABLE,
    "r.rules": SECOND.lower(),
    "tree.txt": "Prev_Case_1 = locative => Tagger2 (0.9)\n",
    "harem.txt": "<ALT>\n<ALT1>\n</ALT1>\n</ALT>\nA line outside any block.\n",
}
MERGE = "merge a.xml b.xml --rules r.rules"
#: Each command line, its output's name, and one of its inputs. Without `-o`, it writes to standard output.
PRINTERS = {
    "rules": ("rules tree.txt -o {}", "out", "tree.txt"),
    "check": ("check tree.txt --json -o {}", "out", "tree.txt"),
    "compile": ("compile r.rules -o {}", "out.py", "r.rules"),
    "merge": (MERGE + " -o {}", "out", "b.xml"),
    "gzip": (MERGE + " -o {}", "out.gz", "r.rules"),
    "eval": ("eval c.tg3 --rules r.rules -o {}", "out", "c.tg3"),
    "explain": ("explain c.tg3 --rules r.rules --word v -o {}", "out", "r.rules"),
    "report": ("report c.tg3 --rules r.rules -o {}", "out", "c.tg3"),
    "dataset": ("dataset c.tg3 --tagset t.tbl -o {}", "out", "t.tbl"),
    "learn": ("learn c.tg3 --tagset t.tbl --to tree -o {}", "out", "t.tbl"),
    "tagger train": ("tagger train c.tg3 --kind hmm -o {}", "out", "c.tg3"),
    "tagger tag": ("tagger tag hmm.model a.xml -o {}", "out", "hmm.model"),
    "tagger folds": ("tagger folds c.tg3 --folds 2 -o {}", "out", "c.tg3"),
    "years train": ("years train c.tg3 --year-tag Q -o {}", "out", "c.tg3"),
    "years tag": ("years tag years.model a.xml -o {}", "out", "a.xml"),
    "alt": ("alt harem.txt -o {}", "out", "harem.txt"),
}
NAMED = PRINTERS | {
    "trace": (MERGE + " -o /dev/null --trace {}", "out", "a.xml"),
    "gaps": (MERGE + " -o /dev/null --gaps {}", "out", "a.xml"),
    "MetaTaggerTag": ("MetaTaggerTag a.xml a.xml t.tbl tree.txt {}", "out", "tree.txt"),
    "MetaTaggerTrain": ("MetaTaggerTrain t.tbl c.tg3 {}", "out", "c.tg3"),
}
WRITERS = NAMED | {
    "fmt": ("fmt {}", "out.rules", ""),
    "folders": ("merge a b --rules r.rules -o merged", "merged/x.xml", ""),
    "demo": ("demo -o example", "", ""),
}
NOBODY = 65534


def start(line):
    name, *arguments = line.split()
    entry = {"MetaTaggerTag": legacy.tag, "MetaTaggerTrain": legacy.train}.get(name)
    return entry(arguments) if entry else main([name, *arguments])


def forked(line, fault=lambda: None):
    """The status of a command, negative for a signal, and what it said. `fault` sets its process up."""
    ours, theirs = os.pipe()
    if not (child := os.fork()):
        status = 99
        try:
            atexit._clear()
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
            os.dup2(theirs, 2)
            fault()
            sys.stdout, sys.stderr = os.fdopen(1, "w", encoding="utf-8"), os.fdopen(2, "w", 1, "utf-8")
            status = start(line)
            atexit._run_exitfuncs()
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(status)
    os.close(theirs)
    with open(ours, encoding="utf-8") as said:
        text = said.read()
    assert "Traceback" not in text, text
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), text


def contents():
    return {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    """The inputs. Every command is seen to work on them, which also imports what the forks need."""
    folder = tmp_path_factory.mktemp("inputs")
    for name, content in INPUTS.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(content)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        assert start(WRITERS["tagger train"][0].format("hmm.model")) == 0
        assert start(WRITERS["years train"][0].format("years.model")) == 0
        patch.chdir(shutil.copytree(folder, folder.with_name("trial")))
        for name in WRITERS:
            assert start(with_earlier_output(name)) == 0, name
    return folder


@pytest.fixture(autouse=True)
def folder(prepared, monkeypatch):
    # Unlike pytest's own folders, this one can be opened to another user.
    with TemporaryDirectory() as folder:
        monkeypatch.chdir(shutil.copytree(prepared, folder, dirs_exist_ok=True))
        yield


def with_earlier_output(name):
    line, target, _ = WRITERS[name]
    if target:
        Path(target).parent.mkdir(exist_ok=True)
        Path(target).write_text(SECOND.lower())
    return line.format(target)


@pytest.mark.parametrize(
    "stop", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP], ids=lambda s: s.name
)
@pytest.mark.parametrize("name", WRITERS)
def test_killed_in_the_middle_of_a_write(name, stop):
    def fault():
        write = output._File.write

        def half(file, data):
            write(file, data[: len(data) // 2])
            signal.raise_signal(stop)

        signal.signal(signal.SIGHUP, signal.SIG_DFL)
        output._File.write = half

    line, before = with_earlier_output(name), contents()
    status, said = forked(line, fault)
    left = {
        path: content for path, content in contents().items() if path not in before or content != before[path]
    }
    assert status == -stop and before.keys() <= contents().keys()
    if stop == signal.SIGKILL:
        assert left.pop("merged/.metatag-ledger", b"") == b""
        assert all(Path(path).match(".*.partial") for path in left)
    else:
        assert (left, said.splitlines()[-1]) == ({}, "error: interrupted; no unfinished file was kept")


def disk_of(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.mark.parametrize("name", WRITERS)
def test_a_full_disk(name):
    line, before = with_earlier_output(name), contents()
    status, said = forked(line, disk_of(1))
    assert (status, contents()) == (1, before)
    assert f"{WRITERS[name][1]}: File too large" in said


def test_a_disk_that_fills_after_the_module_leaves_it_usable():
    assert forked("compile tree.txt --tagset t.tbl -o whole.py")[0] == 0
    (bytecode,) = Path("__pycache__").iterdir()
    size = bytecode.stat().st_size - 99
    assert os.path.getsize("whole.py") < size
    assert forked("compile tree.txt --tagset t.tbl -o short.py", disk_of(size))[0] == 0
    assert forked("merge a.xml b.xml --rules short.py")[0] == 0


def test_of_several_outputs_the_one_that_failed_is_named():
    Path("a.xml").write_text(tei(*["v/Sl"] * 3000))
    Path("b.xml").write_text(tei(*["v/Sa"] * 3000))
    status, said = forked(MERGE + " -o /dev/null --trace trace", disk_of(99))
    assert (status, said) == (1, "error: trace: File too large\n")


def closed_pipe(number):
    reading, writing = os.pipe()
    os.close(reading)
    os.dup2(writing, number)


@pytest.mark.parametrize("name", [*PRINTERS, "demo"])
def test_standard_output_that_is_closed_or_full(name):
    line, before = WRITERS[name][0].partition(" -o")[0], contents()
    status, said = forked(line, lambda: closed_pipe(1))
    assert (status, "error" in said) == (141, False)
    if os.path.exists("/dev/full"):
        status, said = forked(line, lambda: os.dup2(os.open("/dev/full", os.O_WRONLY), 1))
        assert (status, said.splitlines()[-1]) == (1, "error: standard output: No space left on device")
    assert contents() == before


@pytest.mark.parametrize("name", ["merge", "learn", "tagger folds", "folders"])
def test_the_work_goes_on_where_nobody_reads_the_notes(name):
    line, before = with_earlier_output(name), contents()
    assert forked(line, lambda: closed_pipe(2))[0] == 0
    assert contents()[WRITERS[name][1]] != before[WRITERS[name][1]]


def test_notes_never_join_the_output(run, write):
    for name, content in INPUTS.items():
        write(name, content)
    assert run(*MERGE.split(), preexec_fn=lambda: os.close(2)).stdout == run(*MERGE.split()).stdout
    assert (
        "standard output: it is closed"
        in run(*MERGE.split(), preexec_fn=lambda: os.close(1), status=1).stderr
    )


@pytest.mark.parametrize("name", NAMED)
def test_an_output_that_must_not_or_cannot_be_written(name):
    line, _, source = NAMED[name]
    os.symlink(source, "link.py")
    os.link(source, "twin.py")
    before = contents()
    for target, message in {
        source: "would replace an input",
        "link.py": "would replace an input",
        "twin.py": "would replace an input",
        "none/out.py": "there is no folder none",
        "none/": "there is no folder none",
        "a": "this is a folder",
    }.items():
        status, said = forked(line.format(target))
        assert (status, said.count("\n"), message in said) == (1, 1, True), said
    assert contents() == before


@pytest.mark.parametrize(("locked", "message"), [("out", "the file is"), (".", "its folder is")])
def test_what_is_read_only_stays(locked, message):
    def fault():
        if os.getuid() == 0:
            os.setuid(NOBODY)

    line, before = with_earlier_output("alt"), contents()
    os.chmod(".", 0o777)
    os.chmod("out", 0o666)
    os.chmod(locked, 0o555)
    assert forked(line, fault) == (1, f"error: out: {message} read-only\n")
    assert contents() == before


@pytest.mark.parametrize("name", [*NAMED, "fmt", "folders"])
def test_a_replaced_file_keeps_its_link_owner_and_mode(name):
    line, target = with_earlier_output(name), Path(WRITERS[name][1])
    target.symlink_to(target.rename("real").resolve())
    target.chmod(0o640)
    owner = NOBODY if os.getuid() == 0 else os.getuid()
    os.chown(target, owner, -1)
    assert forked(line)[0] == 0
    assert (target.is_symlink(), target.stat().st_mode & 0o777, target.stat().st_uid) == (True, 0o640, owner)
    assert Path("real").read_bytes() != SECOND.lower().encode()


def test_a_named_descriptor_is_added_to():
    Path("log").write_text("earlier\n")
    appending = os.open("log", os.O_WRONLY | os.O_APPEND)
    assert forked("alt harem.txt -o /dev/stdout", lambda: os.dup2(appending, 1))[0] == 0
    os.close(appending)
    assert Path("log").read_text() == "earlier\nA line outside any block.\n"


def test_a_function_asks_for_a_file_where_standard_output_is_none():
    with redirect_stdout(StringIO()), pytest.raises(Error, match="name an output file"):
        output.write_text(None, "text")
