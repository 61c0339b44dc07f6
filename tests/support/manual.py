"""Read the manual's pages, and follow one as its reader would."""

import os
import re
import subprocess
import sys
from pathlib import Path

from metatag.compiler.checks.check import check_source

ROOT = Path(__file__).parents[2]
PAGES = [path.relative_to(ROOT).as_posix() for path in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])]
#: Commands that install, build or measure. They need a checkout or a network, and take minutes.
_SETUP = re.compile(
    r"(pip|make|git|npm|npx|code|cd editors/\S+|python3 -m venv|\. \S+|\S*python benchmarks/\S+)(\s|$)"
)
#: A line, with the text that it is given if it ends in <<'END'.
_COMMAND = re.compile(r".*<<'END'\n(?s:.*?)\nEND$|.+", re.M)
_RULE = re.compile(r"(#.*\n|\n)*(IF|ELSE|SET|TAGSET) ")


def read(page):
    return (ROOT / page).read_text("utf-8")


def fenced(page):
    """The kind and the text of each block. Plain text that starts as a rule file does is one."""
    for kind, text in re.findall(r"^```(\w*)\n(.*?)^```", read(page), re.S | re.M):
        yield "rules" if kind in ("", "text") and _RULE.match(text) else kind, text


def blocks(page, kind):
    return [text for found, text in fenced(page) if found == kind]


class Reader:
    """Has a method for each kind of block that can be tried. `statuses` records each command's end."""

    def __init__(self, folder):
        self.folder = folder
        self.statuses = []

    def follow(self, page):
        for kind, text in fenced(page):
            if kind not in ("text", "json", "lua"):
                getattr(self, kind)(text)

    def sh(self, text):
        for command in _COMMAND.findall(text.replace("\\\n", "")):
            self._type(command)

    def console(self, text):
        """The output must be as shown, where `...` stands for any lines."""
        for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.M):
            printed = self._type(command, may_fail="error" in shown)
            pattern = "(?:.*\n)*".join(map(re.escape, re.split(r"(?m)^\.\.\.\n", shown)))
            assert re.fullmatch(pattern, printed), f"$ {command}\n{printed}"

    def python(self, text):
        result = self._start([sys.executable, "-c", text])
        assert result.returncode == 0, result.stdout

    def rules(self, text):
        found = check_source(text, str(self.folder / "manual.rules")).diagnostics
        assert not [each for each in found if each.severity == "error"], text

    def diff(self, patch):
        """An edit to the example's rules."""
        lines = patch.splitlines(keepends=True)
        old, new = ("".join(line[1:] for line in lines if line[0] != other) for other in "+-")
        path = self.folder / "slovene.rules"
        text = path.read_text("utf-8")
        assert text.count(old) == 1
        path.write_text(text.replace(old, new), "utf-8")

    def _type(self, command, may_fail=False):
        if _SETUP.match(command) or not command or command.startswith("#"):
            return ""
        if command.startswith("cd "):
            self.folder /= command.split()[1]
            return ""
        result = self._start(["bash", "-o", "pipefail", "-c", command])
        differ = command.startswith("metatag diff") and "error" not in result.stdout
        assert result.returncode in (0, int(may_fail or differ)), f"$ {command}\n{result.stdout}"
        self.statuses.append(f"{' '.join(command.split()[:2])}: {result.returncode}")
        return result.stdout

    def _start(self, arguments):
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        return subprocess.run(
            arguments,
            cwd=self.folder,
            env=os.environ | {"PATH": path},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
