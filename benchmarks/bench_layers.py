"""Five taggers and four layers of CoNLL-U, beside two taggers and one layer, on one core.

The ratio is of the time for each input token, of which five taggers bring two and a half times as many.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from harness import METATAG, measure, race, show
from treebanks import read_taggers, shuffled, write_conllu

TAGGERS = ["Stanford-18", "UDPipe-Future", "TurkuNLP-18", "Uppsala-18", "ICS-PAS"]
TOKENS = 500_000
ONE_LAYER = "IF UPOS_1 = AUX AND Next_UPOS_1 != VERB THEN UPOS = Tagger2\nELSE UPOS = Tagger1\n"
FOUR_LAYERS = """\
IF UPOS_1 = AUX AND Next_UPOS_1 != VERB THEN UPOS = Tagger2
ELSE UPOS = Vote {Tagger1: 1.4, Tagger2: 1.2, Tagger3: 1.1, Tagger4: 1, Tagger5: 0.9}
ELSE Feats = Majority
ELSE XPOS = Majority
ELSE Lemma = Majority
"""


def merge_command(folder: Path, name: str, text: str, inputs: list[Path]) -> list[object]:
    rules, module = folder / f"{name}.rules", folder / f"{name}.py"
    rules.write_text(text)
    measure([METATAG, "compile", rules, "-o", module])
    return [METATAG, "merge", *inputs, "--rules", module, "-o", folder / "out.conllu"]


def main(folder: Path) -> None:
    for treebank in ("sl_ssj", "en_ewt"):
        versions = zip(*read_taggers(treebank, TAGGERS))
        inputs = [
            write_conllu(folder / f"{k}.conllu", shuffled(own, TOKENS)) for k, own in enumerate(versions)
        ]
        five, two = race(
            [
                merge_command(folder, "four", FOUR_LAYERS, inputs),
                [*merge_command(folder, "one", ONE_LAYER, inputs[:2]), "--tag-attr", "upos"],
            ]
        )
        each = five._replace(seconds=five.seconds / 5), two._replace(seconds=two.seconds / 2)
        show(f"{treebank}, for each input of {TOKENS:,} tokens", *each, "1.5")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
