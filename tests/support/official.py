"""The official scorer and validator of Universal Dependencies."""

import gzip
import io
import re
import subprocess
import sys

from udtools import udeval


def official_scores(gold, system):
    """`udeval`'s scores by name. It needs trees, so both files are given flat ones."""
    return udeval.evaluate(_load(gold), _load(system))


def validator_errors(path):
    """The kind of each error that `udvalidate --level 2` finds."""
    command = [sys.executable, "-m", "udtools.cli", "--lang", "ud", "--level", "2", "--max-err", "0", path]
    result = subprocess.run(command, capture_output=True, encoding="utf-8")
    errors = re.findall(r"\[L\d (?!WARNING)\w+ ([\w-]+)]", result.stdout + result.stderr)
    assert ("*** PASSED ***" in result.stdout + result.stderr) == (not errors), result.stderr[-500:]
    return errors


def _load(path):
    lines = []
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        for line in file:
            cells = line.split("\t")
            if cells[0].isdigit():
                cells[6:9] = "0" if cells[0] == "1" else "1", "dep", "_"
            lines.append("\t".join(cells))
    return udeval.load_conllu(io.StringIO("".join(lines)), str(path), {})
