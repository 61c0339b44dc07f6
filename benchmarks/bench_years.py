"""The year tagger's accuracy on the GUM sample, and the time and memory of `years tag` and `alt`."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import METATAG, data, measure

from metatag.learning.years.features import ORIGINAL_FEATURES, YearSettings
from metatag.learning.years.files import labelled_numbers
from metatag.learning.years.model import YearModel
from metatag.runtime.formats.reader import Options

TRAIN, TEST = (data() / "years" / name for name in ("train.tsv", "test.tsv"))
PENN, UPOS = "word,-,tag,type", "word,tag,-,type"
METHODS = {
    "Four digits from 1000 to 2100": (None, PENN),
    "`--original`, UD classes": (YearSettings(ORIGINAL_FEATURES, 0), UPOS),
    "`--original`, Penn tags": (YearSettings(ORIGINAL_FEATURES, 0), PENN),
    "The default, UD classes": (YearSettings(), UPOS),
    "The default, Penn tags": (YearSettings(), PENN),
}
BLOCK = """<EM>Lisboa</EM> ---> [<EM>Lisboa</EM>]:[Correcto]
<ALT>
<ALT1>
<ESPURIO>Governo PSD</ESPURIO> ---> [<EM>Governo PSD</EM>]:[Espúrio]
</ALT1>
<ALT2>
<EM>Governo PSD</EM> ---> [<EM>Governo PSD</EM>]:[Correcto]
</ALT2>
</ALT>
"""


def correct(settings: YearSettings | None, train: list, test: list) -> int:
    if not settings:
        return sum((each.number.shape in ("1000-1499", "1500-2100")) == year for each, year in test)
    model = YearModel(settings)
    for mention, year in train:
        model.add(mention.values, year)
    return sum(model.classify(each.number, each.values).is_year == year for each, year in test)


def write_folds(folder: Path) -> list[Path]:
    """The training file in ten parts. Document i, in order of name, is in part i mod 10."""
    sentences = re.findall(r"(?s)(# sent_id = (\S+)-\d+\n.*?\n\n)", TRAIN.read_text("utf-8") + "\n")
    documents = sorted({document for _, document in sentences})
    paths = [folder / f"fold{k}.tsv" for k in range(10)]
    for k, path in enumerate(paths):
        path.write_text("".join(text for text, name in sentences if name in documents[k::10]), "utf-8")
    return paths


def share(right: int, total: int) -> str:
    return f"{100 * right / total:.1f} % ({right:,} of {total:,})"


with TemporaryDirectory() as scratch:
    folder = Path(scratch)
    paths = [TRAIN, TEST, *write_folds(folder)]
    for method, (settings, columns) in METHODS.items():
        train, test, *folds = (
            list(labelled_numbers(path, options=Options(columns=columns))) for path in paths
        )
        held_out = sum(
            correct(settings, [each for other in folds if other is not fold for each in other], fold)
            for fold in folds
        )
        tested = share(correct(settings, train, test), len(test))
        print(f"| {method} | {share(held_out, sum(map(len, folds)))} | {tested} |")

    model, large, out = folder / "model", folder / "large.tsv", folder / "out"
    measure([METATAG, "years", "train", TRAIN, "--columns", PENN, "-o", model])
    for times in (5, 50):
        large.write_bytes(TRAIN.read_bytes() * times)
        tokens = large.read_bytes().count(b"\t") // 3
        run = measure([METATAG, "years", "tag", model, large, "--columns", PENN, "-o", out])
        print(f"| `years tag`, {tokens:,} tokens | {run.seconds:.2f} s | {run.megabytes:.0f} MB |")
    for blocks in (5_000, 50_000):
        large.write_text(BLOCK * blocks, "iso-8859-1")
        run = measure([METATAG, "alt", large, "-o", out])
        print(f"| `alt`, {blocks:,} blocks | {run.seconds:.2f} s | {run.megabytes:.0f} MB |")
