"""Merging the 2009 markup with the published tree, beside the lxml baseline.

With --large, it also runs at ten times the size, which takes some minutes and 2 GB of disk.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import METATAG, lxml_baseline, measure, race, show
from inputs import PAIR, TABLE, TREE, repeated_pair, shuffled_pair

with TemporaryDirectory() as scratch:
    folder = Path(scratch)
    module = folder / "rules.py"
    measure([METATAG, "compile", TREE, "--tagset", TABLE, "-o", module])

    def compare(
        case: str, pair: list[Path], target: str, rounds: int = 3, rules: Path = module, cores: int = 1
    ) -> None:
        merge = [METATAG, "merge", *pair, "--rules", rules, "--tagset", TABLE, "-o", folder / "out.xml"]
        show(case, *race([merge, lxml_baseline("msd", pair)], rounds, cores), target)

    compare("The published pair, from a module", PAIR, "1.5", 21)
    compare("The published pair, from the tree", PAIR, "4", 11, TREE)
    compare("The pair 100 times, 1.2 million tokens", repeated_pair(folder, 100), "0.38", 5)
    compare("Shuffled text with ids, 1.2 million tokens", shuffled_pair(folder, 1_200_000), "0.38")
    plain = shuffled_pair(folder, 1_200_000, ids=False, new=50)
    compare("The same without ids, and with ever new words", plain, "0.33")
    compare("That on two cores", plain, "0.2", cores=2)
    if "--large" in sys.argv:
        compare("The pair 1,000 times", repeated_pair(folder, 1000), "0.38", 1)
        compare("Shuffled text with ids, 12 million tokens", shuffled_pair(folder, 12_000_000), "0.38", 1)
