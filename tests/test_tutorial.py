"""Follow docs/tutorial.md: run its commands, make its edits, and compare what is printed."""

import os
import re
import subprocess
import sys
from pathlib import Path

TUTORIAL = Path(__file__).parent.parent / "docs/tutorial.md"


def edit(path, patch):
    lines = patch.splitlines(keepends=True)
    old, new = ("".join(line[1:] for line in lines if line[0] != other) for other in "+-")
    text = path.read_text("utf-8")
    assert text.count(old) == 1
    path.write_text(text.replace(old, new), "utf-8")


def test_the_tutorial(tmp_path):
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    folder, statuses = tmp_path, []
    for kind, block in re.findall(r"```(console|diff)\n(.*?)```", TUTORIAL.read_text("utf-8"), re.S):
        if kind == "diff":
            edit(folder / "slovene.rules", block)
        for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
            program, first, *_ = words = command.split()
            if program == "cd":
                folder /= first
                continue
            result = subprocess.run(
                words,
                cwd=folder,
                env=environment,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
            )
            pattern = "(?:.*\n)*".join(map(re.escape, re.split(r"(?m)^\.\.\.\n", expected)))
            assert re.fullmatch(pattern, result.stdout), f"$ {command}\n{result.stdout}"
            if program == "metatag":
                statuses.append(f"{first} {result.returncode}")
    assert (
        ", ".join(statuses)
        == "demo 0, report 0, explain 0, check 1, check 0, diff 1, compile 0, merge 0, eval 0"
    )
    assert "1 harmful rule" in (folder / "report.html").read_text("utf-8")


def test_the_examples_in_the_reference(run, tmp_path):
    run("demo", "-o", ".")
    (tmp_path / "old.rules").write_bytes((tmp_path / "slovene.rules").read_bytes())
    text = TUTORIAL.with_name("review.md").read_text("utf-8")
    for command in re.findall(r"```sh\nmetatag (.*)\n```", text):
        run(*command.split())
    assert len((tmp_path / "trace.jsonl").read_bytes().splitlines()) == 26
