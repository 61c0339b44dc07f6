"""The year tagger's accuracy on the GUM sample."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import data

from metatag.companions.years.commands import examples, fit
from metatag.companions.years.settings import DEFAULT, ORIGINAL
from metatag.runtime.formats.reader import Options

TRAIN, TEST = (data() / "years" / name for name in ("train.tsv", "test.tsv"))
PENN, UPOS = "word,-,tag,type", "word,tag,-,type"
METHODS = {
    "`--original`, UD classes": (ORIGINAL, UPOS),
    "`--original`, Penn tags": (ORIGINAL, PENN),
    "The default, UD classes": (DEFAULT, UPOS),
    "The default, Penn tags": (DEFAULT, PENN),
}


def plain_rule(path: Path) -> int:
    rows = re.findall(r"(?m)^(\d+)\S*\t.*\t(YEAR|NUM)$", path.read_text("utf-8"))
    return sum((1000 <= int(digits) <= 2100) == (label == "YEAR") for digits, label in rows)


def correct(settings, train: list, test: list) -> int:
    model = fit(settings, train)
    return sum(model.classify(values).is_year == is_year for values, is_year in test)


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


def accuracy(folder: Path) -> None:
    paths = [TRAIN, TEST, *write_folds(folder)]
    print("| Method | Ten folds of the training file | Test file |\n|---|---|---|")
    for method, (settings, columns) in METHODS.items():
        train, test, *folds = (list(examples(path, options=Options(columns=columns))) for path in paths)
        held_out = sum(
            correct(settings, [each for other in folds if other is not fold for each in other], fold)
            for fold in folds
        )
        tested = share(correct(settings, train, test), len(test))
        print(f"| {method} | {share(held_out, len(train))} | {tested} |")
    shares = share(plain_rule(TRAIN), len(train)), share(plain_rule(TEST), len(test))
    print("| Four digits from 1000 to 2100 | {} | {} |".format(*shares))


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        accuracy(Path(scratch))
