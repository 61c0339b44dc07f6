"""`search`, and rules with a lexicon of three million rows, beside a plain `merge`.

The text is a million tokens of CoNLL-U: two taggers' Slovene, repeated.
"""

import gzip
from itertools import islice, product
from pathlib import Path
from string import ascii_lowercase
from tempfile import TemporaryDirectory

from harness import METATAG, data, measure, race, show

TAGGERS, COPIES = ("Stanford-18", "TurkuNLP-18"), 150
RARE, COMMON = "UPOS = NOUN AND Prev_UPOS = ADP AND Case = Gen", "UPOS = NOUN"
RULES = {
    1: "IF UPOS = ADJ AND Next_UPOS = NOUN THEN Case = @Next_Case\n",
    2: "ELSE Tagger = Majority\n",
}
ROWS = 3_000_000
WITH_LEXICON = """LEXICON forms.tsv
IF Listed_1 = no AND Listed_2 = yes THEN Tagger = Tagger2
ELSE Tagger = Majority
IF ListedLemma != 0 THEN Lemma = @ListedLemma
"""


def main(scratch: Path) -> None:
    paths = [scratch / f"{name}.conllu" for name in TAGGERS]
    for path in paths:
        packed = data() / f"ensembles/sl_ssj/learn/{path.name}.gz"
        path.write_bytes(gzip.decompress(packed.read_bytes()) * COPIES)
    print("| Case | Time | Merge | Ratio | Target | Memory |\n|---|---|---|---|---|---|")
    for count, text in RULES.items():
        rules, output = scratch / "merge.rules", ["-o", scratch / "out"]
        rules.write_text(text)
        cases = {
            "--count": [RARE, "--count"],
            "a concordance of 6,450 hits": [RARE],
            "a concordance of every noun": [COMMON],
        }
        merge = [METATAG, "merge", *paths[:count], "--rules", rules, *output]
        searches = [[METATAG, "search", *paths[:count], *output, "--where", *each] for each in cases.values()]
        baseline, *runs = race([merge, *searches])
        for name, run in zip(cases, runs):
            show(f"{count} inputs, {name}", run, baseline, "1")
    time_lexicon(scratch, paths)


def time_lexicon(scratch: Path, paths: list[Path]) -> None:
    """The lexicon has the text's own analyses, and copies of them with made-up beginnings."""
    lines = (line.split("\t") for line in paths[0].read_text("utf-8")[:1_000_000].splitlines()[:-1])
    entries = sorted({(row[1], row[2], row[4]) for row in lines if len(row) == 10})
    starts = ["", *map("".join, product(ascii_lowercase, repeat=3))]
    rows = (f"{start}{word}\t{start}{lemma}\t{tag}\n" for start in starts for word, lemma, tag in entries)
    (scratch / "forms.tsv").write_text("word\tlemma\ttag\n" + "".join(islice(rows, ROWS)), "utf-8")
    plain, rules, module = (scratch / name for name in ("plain.rules", "lexicon.rules", "lexicon.py"))
    plain.write_text(RULES[2])
    rules.write_text(WITH_LEXICON)
    compiling = measure([METATAG, "compile", rules, "-o", module])
    merges = [[METATAG, "merge", *paths, "--rules", each, "-o", scratch / "out"] for each in (plain, module)]
    baseline, merging = race(merges)
    show(f"compiling the lexicon, to {module.stat().st_size / 1e6:.0f} MB", compiling, baseline)
    show("merging with its module", merging, baseline)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(folder))
