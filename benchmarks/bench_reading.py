"""How quickly the 2009 markup could be read, as shares of the lxml baseline's CPU time on the same file.

Only the first row is a reader. The others know this one layout, and check nothing, so they are lower bounds.
"""

import re
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from harness import best, lxml_baseline, measure
from inputs import shuffled_pair

from metatag.runtime.corpus.inputs import Corpus

TOKENS, ROUNDS = 600_000, 3
WITHOUT_GROUPS = re.compile(rb'<(?:w lemma="[^"]*+" msd="[^"]++"|c)>[^<]++</[wc]>[^<]*+')
#: For each length up to eight bytes, the bits that it fills.
MASKS = np.array([(1 << 8 * size) - 1 for size in range(9)], np.uint64)


def with_numpy(text: bytes) -> tuple[np.ndarray, ...]:
    """Where each `w` starts, and a key for its tag and one for its word. No object is made for a token."""
    data = np.frombuffer(text + bytes(16), np.uint8)
    eights = np.ndarray(len(text) + 8, "<u8", data, strides=(1,))
    signs = np.flatnonzero((data == ord("<")) | (data == ord('"')))
    tokens = np.flatnonzero(eights[signs] == int.from_bytes(b"<w lemma", "little"))

    def key(starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
        head, tail = (eights[starts + k] & MASKS[np.clip(stops - starts - k, 0, 8)] for k in (0, 8))
        return head * np.uint64(0x9E3779B97F4A7C15) + tail

    opening, closing, end = (signs[tokens + k] for k in (3, 4, 5))
    return signs[tokens], key(opening + 1, closing), key(closing + 2, end)


def read(path: Path) -> None:
    with Corpus([path]) as corpus:
        for _ in corpus.chunks():
            pass


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


with TemporaryDirectory() as scratch:
    path, _ = shuffled_pair(Path(scratch), TOKENS, ids=False, new=50)
    sentences = path.read_bytes().split(b"<s>")
    pieces = [b"<s>".join(sentences[start : start + 120]) for start in range(0, len(sentences), 120)]
    cases: dict[str, Callable[[], object]] = {
        "The reader": lambda: read(path),
        "Its pattern alone, making no objects": lambda: [len(WITHOUT_GROUPS.split(each)) for each in pieces],
        "NumPy, finding and hashing tags and words": lambda: [len(with_numpy(each)) for each in pieces],
    }
    baseline = best(measure(lxml_baseline("msd", [path])) for _ in range(ROUNDS)).cpu
    for name, work in cases.items():
        print(f"| {name} | {min(seconds(work) for _ in range(ROUNDS)) / baseline:.2f} |")
