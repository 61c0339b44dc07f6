"""The official scorer of Universal Dependencies."""

import gzip
import io

from udtools import udeval


def official_scores(gold, system):
    """`udeval`'s scores by name. It needs trees, so both files are given flat ones."""
    return udeval.evaluate(_load(gold), _load(system))


def _load(path):
    lines = []
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        for line in file:
            cells = line.split("\t")
            if cells[0].isdigit():
                cells[6:9] = "0" if cells[0] == "1" else "1", "dep", "_"
            lines.append("\t".join(cells))
    return udeval.load_conllu(io.StringIO("".join(lines)), str(path), {})
