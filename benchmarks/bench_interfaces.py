"""What else runs rules over a text, beside `merge`: `eval`, a trace, and sentences in memory."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import METATAG, measure, race, show
from inputs import JOS, TABLE, TREE, read_rows, shuffled_pair

import metatag


def in_memory(rules: Path) -> None:
    """One call for each 20 tokens."""
    rows = [row for sentence in read_rows(JOS / "jos100k-en.repaired.tg3") for row in sentence][-60_000:]
    sentences = [
        [[{"form": row[0], "xpos": row[k]} for row in rows[start : start + 20]] for k in (2, 3)]
        for start in range(0, len(rows), 20)
    ]
    merger = metatag.load(rules, tagset=TABLE)
    for text in ("first", "next"):
        half, sentences = sentences[:1500], sentences[1500:]
        start = time.process_time()
        for sentence in half:
            merger.merge(sentence)
        print(f"In memory, the {text} 30,000 tokens: {30_000 / (time.process_time() - start):,.0f} a second")


with TemporaryDirectory() as scratch:
    folder = Path(scratch)
    pair, module = shuffled_pair(folder, 400_000, ids=False, new=50), folder / "rules.py"
    measure([METATAG, "compile", TREE, "--tagset", TABLE, "-o", module])
    merge = [METATAG, "merge", *pair, "--rules", module, "-o", folder / "out.xml"]
    evaluate = [METATAG, "eval", *pair, "--rules", module, "--gold", pair[1]]
    merged, scored, traced = race([merge, evaluate, [*merge, "--trace", folder / "trace.jsonl"]])
    show("`eval`, over `merge`", scored, merged, "1.5")
    show("`merge --trace`, over `merge`", traced, merged, "3")
    learned = folder / "learned.rules"
    metatag.learn(JOS / "jos100k-en.repaired.tg3", learned, tagset=TABLE, max_rules=300)
    in_memory(learned)
