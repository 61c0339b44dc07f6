"""A stand-in for the person who answers, and measures of confidence."""

import csv
from collections.abc import Sequence
from pathlib import Path

import numpy as np

import metatag
from metatag.compiler.load import load_rules
from metatag.learning.training_set import read_training_set
from metatag.review.inputs import Inputs
from metatag.runtime.tags.layers import by_layer

#: For each value: its confidence, and whether it is right.
Outcomes = list[tuple[float, bool]]

_BINS = 10


def answer(inputs: Sequence[Path], gold: Sequence[dict[str, str]], output: Path, **options: Path) -> set[int]:
    """Ask 200 questions, and answer them from each token's gold layers. Returns the tokens' positions."""
    output.unlink(missing_ok=True)
    metatag.ask(inputs, output, n=200, **options)
    with output.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    with output.open("w", encoding="utf-8", newline="") as file:
        sheet = csv.DictWriter(file, list(rows[0]), delimiter="\t")
        sheet.writeheader()
        sheet.writerows(row | {"answer": gold[int(row["token"]) - 1].get(row["layer"], "")} for row in rows)
    return {int(row["token"]) for row in rows}


def gold_layers(inputs: Sequence[Path], gold: Path) -> list[dict[str, str]]:
    """For each of the first input's tokens, the gold value in each layer."""
    table = read_training_set(Inputs(inputs, gold)).table
    return [by_layer(table.gold.tags[row], table.gold.lemmas[row]) for row in table.rows]


def confidences(texts: Inputs, rules: Path) -> dict[str, Outcomes]:
    """For each layer, the merged values that have a gold one."""
    found: dict[str, Outcomes] = {}
    for (batch,) in texts.decide(load_rules(rules), lemmas=True):
        for layer, sure in batch.engine.confidence(batch.decided).items():
            gold, merged = batch.gold_in(layer), batch.chosen_in(layer)
            own = [(sure[row], merged[row] == gold[row]) for row in batch.table.rows if gold[row]]
            found.setdefault(layer, []).extend(own)
    return found


def errors_held(outcomes: Outcomes) -> float:
    """The percentage of the errors that are in the least sure twentieth."""
    wrong = [not right for _, right in sorted(outcomes, key=lambda each: each[0])]
    return 100 * sum(wrong[: len(wrong) // 20]) / sum(wrong)


def calibration_error(outcomes: Outcomes) -> float:
    """In points, among the values under 0.99: the mean gap between confidence and accuracy, in equal bins."""
    unsure = np.array(sorted((each for each in outcomes if each[0] < 0.99), key=lambda each: each[0]))
    return 100 * np.mean([abs(np.subtract(*part.mean(axis=0))) for part in np.array_split(unsure, _BINS)])
