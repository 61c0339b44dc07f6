"""`search` beside `merge`, on a million tokens of CoNLL-U: two taggers' Slovene, repeated."""

import gzip
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import METATAG, data, race, show

TAGGERS, COPIES = ("Stanford-18", "TurkuNLP-18"), 150
RARE, COMMON = "UPOS = NOUN AND Prev_UPOS = ADP AND Case != @Prev_Case", "UPOS = NOUN"
RULES = {
    1: "IF UPOS = ADJ AND Next_UPOS = NOUN THEN Case = @Next_Case\n",
    2: "ELSE Tagger = Majority\n",
}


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
            "a concordance of 1 % of the tokens": [RARE],
            "a concordance of every noun": [COMMON],
        }
        merge = [METATAG, "merge", *paths[:count], "--rules", rules, *output]
        searches = [[METATAG, "search", *paths[:count], *output, "--where", *each] for each in cases.values()]
        baseline, *runs = race([merge, *searches])
        for name, run in zip(cases, runs):
            show(f"{count} inputs, {name}", run, baseline, "1")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(folder))
