"""How well `ask --gold` finds planted mistakes beside cleanlab, and the time and memory of `ask`.

Name parts to run only those: gold, jos, memory. Any other word picks the ensembles whose names hold it.
"""

import csv
import random
import sys
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import numpy as np
from cleanlab.rank import get_label_quality_scores
from harness import METATAG, data, measure, race, show
from inputs import JOS, TABLE, TREE, read_rows, shuffled_pair
from sklearn.metrics import average_precision_score

from metatag.compiler.load import first_tagger
from metatag.review.inputs import Inputs
from metatag.runtime.tags.layers import layers_of

#: A token is its word, and the gold's and each tagger's values by layer.
Token = tuple[str, list[tuple[str, ...]]]
SWAPPED = 0.01


def ensemble(folder: Path, taggers: list[str]) -> list[list[Token]]:
    """The first tagger's sentences, with the words that pair in every input."""
    texts = Inputs([folder / f"{name}.conllu.gz" for name in taggers], folder / "gold.conllu.gz")
    sentences = []
    for (batch,) in texts.decide(first_tagger(), lemmas=True):
        table = batch.table
        inputs = [table.gold, *table.votes]
        for rows in table.sentences:
            paired = [row for row in rows if all(each.tags[row] for each in inputs)]
            words = [batch.vocabulary.spelling[table.words[row]] for row in paired]
            values = ([(*layers_of(each.tags[row]), each.lemmas[row]) for each in inputs] for row in paired)
            sentences.append(list(zip(words, values)))
    return list(filter(None, sentences))


def plant(tokens: list[Token]) -> np.ndarray:
    """Give some tokens the tag of a tagger that is wrong there, as their gold. Returns which they are."""
    chance, planted = random.Random(0), np.zeros(len(tokens), bool)
    wrong = {}
    for index, (_, (gold, *said)) in enumerate(tokens):
        swaps = [(*(new or old for new, old in zip(each[:3], gold)), *gold[3:]) for each in said]
        if swaps := [each for each in swaps if each != gold]:
            wrong[index] = swaps
    for index in chance.sample(sorted(wrong), round(SWAPPED * len(tokens))):
        tokens[index][1][0], planted[index] = chance.choice(wrong[index]), True
    return planted


def by_cleanlab(tokens: list[Token], method: str) -> np.ndarray:
    """Each token's lowest quality in any layer of its tag, with the shares of the votes as probabilities.

    The scores depend on a token's own row alone, so its values are numbered afresh for each token.
    """
    lowest, classes = np.ones(len(tokens)), len(tokens[0][1])
    for layer in range(min(3, len(tokens[0][1][0]))):
        shares = np.zeros((len(tokens), classes))
        for row, (_, analyses) in enumerate(tokens):
            values = [each[layer] for each in analyses]
            votes = [value for value in values[1:] if value and values[0]] or values[:1]
            for vote in votes:
                shares[row, values.index(vote)] += 1 / len(votes)
        labels = np.zeros(len(tokens), int)
        lowest = np.minimum(lowest, get_label_quality_scores(labels, shares.clip(0, 1), method=method))
    return lowest


def by_ask(folder: Path, sentences: list[list[Token]], columns: str, options: list[object]) -> np.ndarray:
    """Each token's first place in the answers file, among the questions on a layer of its tag."""
    paths = [folder / f"{k}.tsv" for k in range(len(sentences[0][0][1]))]
    for k, path in enumerate(paths):
        lines = ["\t".join(["word", *columns.split()])]
        for sentence in sentences:
            lines += ["\t".join([word, *(value or "_" for value in said[k])]) for word, said in sentence]
            lines.append("")
        path.write_text("\n".join(lines), "utf-8")
    tokens, output = sum(map(len, sentences)), folder / "answers.tsv"
    measure([METATAG, "ask", *paths[1:], "--gold", paths[0], *options, "-n", tokens, "-o", output])
    places = np.full(tokens, tokens)
    with output.open(encoding="utf-8-sig", newline="") as file:
        for place, row in enumerate(csv.DictReader(file, delimiter="\t")):
            places[int(row["token"]) - 1] = min(place, places[int(row["token"]) - 1])
    return places


def compare(
    case: str, folder: Path, sentences: list[list[Token]], columns: str, *options: object
) -> tuple[float, float]:
    """The average precision of `ask`, and that of the better of cleanlab's two usual scores."""
    tokens = [token for sentence in sentences for token in sentence]
    planted = plant(tokens)
    ours = average_precision_score(planted, -by_ask(folder, sentences, columns, list(options)))
    methods = ("self_confidence", "normalized_margin")
    theirs = max(average_precision_score(planted, -by_cleanlab(tokens, method)) for method in methods)
    print(f"| {case} | {ours:.3f} | {theirs:.3f} | {planted.sum():,} of {len(tokens):,} |", flush=True)
    return ours, theirs


def gold(folder: Path, wanted: list[str]) -> None:
    scores = []
    with (data() / "ensembles/cases.tsv").open(encoding="utf-8") as file:
        for case in csv.DictReader(file, delimiter="\t"):
            if not wanted or any(word in case["case"] for word in wanted):
                sentences = ensemble(data() / "ensembles" / case["folder"] / "test", case["taggers"].split())
                scores.append(compare(case["case"], folder, sentences, "upos feats xpos lemma"))
    ours, theirs = map(mean, zip(*scores))
    print(f"| Mean | {ours:.3f} | {theirs:.3f} | `ask` leads in {sum(a >= b for a, b in scores)} |")


def jos(folder: Path) -> None:
    rows = read_rows(JOS / "jos100k-en.repaired.tg3")[:800]
    sentences = [[(word, [(tag,) for tag in tags]) for word, *tags in each] for each in rows]
    compare("jos100k, first 800 sentences", folder, sentences, "tag", "--tagset", TABLE)


def memory(folder: Path) -> None:
    """Beside a merge by the same rules."""
    learned = folder / "learned.rules"
    measure([METATAG, "learn", JOS / "jos100k-en.repaired.tg3", "--tagset", TABLE, "-o", learned])
    for tokens in (300_000, 1_200_000):
        given = [*shuffled_pair(folder, tokens, new=20), "--tagset", TABLE, "-o"]
        for case, asked, rules in (("ask", [], TREE), ("ask --rules", ["--rules", learned], learned)):
            ask = [METATAG, "ask", *given, folder / "asked.tsv", *asked]
            merge = [METATAG, "merge", *given, folder / "merged.xml", "--rules", rules]
            show(f"`{case}`, {tokens:,} tokens", *race([ask, merge], rounds=1))


if __name__ == "__main__":
    parts = {"gold", "jos", "memory"}
    chosen = parts.intersection(sys.argv[1:]) or parts
    with TemporaryDirectory() as scratch:
        if "gold" in chosen:
            gold(Path(scratch), [word for word in sys.argv[1:] if word not in parts])
        if "jos" in chosen:
            jos(Path(scratch))
        if "memory" in chosen:
            memory(Path(scratch))
