"""Today's corpora: siParl as TEI and as CoNLL-U, mismatched tokens, and folders of small and large files.

With --large, it also merges a file of 1 GB.
"""

import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import METATAG, data, lxml_baseline, measure, race, show
from inputs import TABLE, TREE, repeat, retagged, shuffled_pair

CORPORA = data() / "corpora"
SIPARL_TABLE = data() / "tagsets/msd-canon-sl.tbl"
CONLLU = """
import sys, conllu
for path in sys.argv[1:]:
    for sentence in conllu.parse_incr(open(path, encoding="utf-8")):
        pass
"""


def siparl(folder: Path, name: str, times: int) -> list[Path]:
    """The sample over and over, and a second tagger that differs on about 18 % of its tokens."""
    source = (CORPORA / name).read_bytes()
    if name.endswith(".xml"):
        other, ends = retagged(source, rb' ana="mte:[^"]*" msd="[^"]*"'), (b"<u ", b"</u>")
    else:
        other, ends = retagged(source, rb"\t[A-Z]+\t[A-Z][^\t]*\t[^\t]+(?=\t\d)"), (b"", b"")
    return [repeat(text, folder / f"{k}.{name}", times, *ends) for k, text in enumerate((source, other))]


def linked(folder: Path, pair: list[Path], files: int) -> list[Path]:
    """A folder for each tagger, with its file under many names."""
    folders = [folder / "a", folder / "b"]
    for each, path in zip(folders, pair):
        each.mkdir(parents=True)
        first = path.rename(each / "0.xml")
        for number in range(1, files):
            (each / f"{number}.xml").hardlink_to(first)
    return folders


with TemporaryDirectory() as scratch:
    folder = Path(scratch)
    # The published tree, under the names that siParl's table gives to the same things.
    renamed = TREE.read_text().replace("Animacy", "Animate").replace("Participle", "Clitic")
    known = set(re.findall(r"(\w+)=(\S+)", SIPARL_TABLE.read_text(encoding="utf-8")))
    lines, skip = [], None
    for line in renamed.splitlines(keepends=True):
        depth, (feature, _, value, *_) = line.count("\t"), line.split()
        attribute = re.sub(r"^(Prev|Next)_|_\d$", "", feature)
        if skip is None or depth <= skip:
            skip = None if attribute == "POS" or "Agree" in feature or (attribute, value) in known else depth
            lines += [line] * (skip is None)
    (folder / "tree.txt").write_text("".join(lines))
    measure([METATAG, "compile", folder / "tree.txt", "--tagset", SIPARL_TABLE, "-o", folder / "siparl.py"])
    measure([METATAG, "compile", TREE, "--tagset", TABLE, "-o", folder / "jos.py"])

    def merge(inputs: list[Path], rules: str, output: str = "out") -> list[object]:
        return [METATAG, "merge", *inputs, "--rules", folder / rules, "-o", folder / output]

    pair = siparl(folder, "siparl.ana.xml", 1000)
    show(
        "siParl TEI, a million tokens",
        *race([merge(pair, "siparl.py"), lxml_baseline("ana", pair)], 2),
        "0.5",
    )
    pair = siparl(folder, "siparl.conllu", 1000)
    peer = [sys.executable, "-c", CONLLU, *pair]
    show("siParl CoNLL-U, beside the conllu package", *race([merge(pair, "siparl.py"), peer], 2), "0.1")

    for name in "clean", "gaps":
        (folder / name).mkdir()
    clean = shuffled_pair(folder / "clean", 1_000_000)
    gaps = shuffled_pair(folder / "gaps", 1_000_000, drop=0.01)
    show("1 % of tokens missing, beside none", *race([merge(gaps, "jos.py"), merge(clean, "jos.py")]), "1.3")

    folders = linked(folder / "small", siparl(folder, "siparl.ana.xml", 1), 500)
    files = [path for each in folders for path in each.iterdir()]
    commands = [merge(folders, "siparl.py", "small/merged"), lxml_baseline("ana", files)]
    show("A folder of 500 files of 1,000 tokens", *race(commands, 2))

    folders = linked(folder / "large", siparl(folder, "siparl.ana.xml", 25), 100)
    one, two = (race([merge(folders, "siparl.py", "merged")], 2, cores)[0] for cores in (1, 2))
    show("A folder of 100 files on two cores, beside one", two, one, "0.59")

    if "--large" in sys.argv:
        pair = siparl(folder, "siparl.ana.xml", 3500)
        show("siParl TEI, 1 GB", *race([merge(pair, "siparl.py"), lxml_baseline("ana", pair)], 1), "0.5")
