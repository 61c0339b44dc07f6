"""Learn from each ensemble's `learn` part, merge its `test` part, and score the merged file with udeval.

Name methods to run only those: default, best, small (2,000 gold words) and answers (200 of them); and
folders, such as en_ewt, to run only their cases. The cut is the share of the best tagger's errors that goes.
"""

import csv
import sys
from concurrent.futures import Executor, ProcessPoolExecutor
from itertools import repeat
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from harness import data
from learned import Outcomes, answer, calibration_error, confidences, errors_held, gold_layers

import metatag
from metatag.learning.learn import format_learned, learn_rules
from metatag.learning.settings import Settings
from metatag.learning.training_set import read_training_set
from metatag.review.inputs import Inputs

sys.path.append(str(Path(__file__).parents[1] / "tests/support"))
from official import official_scores

ENSEMBLES = data() / "ensembles"
LAYERS = ("UPOS", "UFeats", "XPOS", "Lemmas")
TARGETS = {"default": 6, "best": 8, "small": 0, "answers": 2}
SMALL = 2_000

Case = dict[str, str]


def files(case: Case, part: str) -> tuple[list[Path], Path]:
    names = [*case["taggers"].split(), "gold"]
    *inputs, gold = (ENSEMBLES / case["folder"] / part / f"{name}.conllu.gz" for name in names)
    return inputs, gold


def learn(case: Case, method: str, rules: Path) -> None:
    inputs, gold = files(case, "learn")
    if method == "answers":
        answer(inputs, gold_layers(inputs, gold), answers := rules.with_name("answers.tsv"))
        metatag.learn(inputs, rules, answers=answers)
    elif method == "small":
        whole = read_training_set(Inputs(inputs, gold))
        sample = whole.select(each for each in whole.sentences if each.stop <= whole.rows.start + SMALL)
        rules.write_text(format_learned(learn_rules(sample), sample, Settings()), "utf-8")
    else:
        metatag.learn(inputs, rules, gold=gold, best=method == "best")


def test(case: Case, method: str) -> tuple[dict[str, float], list[Outcomes]]:
    """The merged file's score in each layer, and how sure the rules were."""
    with TemporaryDirectory() as folder:
        rules, merged = Path(folder, "learned.rules"), Path(folder, "merged.conllu")
        learn(case, method, rules)
        inputs, gold = files(case, "test")
        metatag.merge(inputs, rules, merged)
        scores = official_scores(gold, merged)
        return {layer: scores[layer].f1 for layer in LAYERS}, [
            *confidences(Inputs(inputs, gold), rules).values()
        ]


def run(cases: list[Case], method: str, pool: Executor) -> None:
    cuts: list[float] = []
    leads: list[float] = []
    outcomes: list[Outcomes] = []
    print(f"| {method} | {' | '.join(LAYERS)} |")
    for case, (scores, sure) in zip(cases, pool.map(test, cases, repeat(method))):
        cells = []
        for layer in LAYERS:
            score = round(100 * scores[layer], 2)
            best, vote = (float(case[f"{layer} {name}"]) for name in ("best", "vote"))
            cuts.append(100 * (score - best) / (100 - best))
            leads.append(round(score - max(best, vote), 2))
            cells.append(f"{score:.2f} ({leads[-1]:+.2f})")
        print(f"| {case['case']} | {' | '.join(cells)} |", flush=True)
        outcomes += sure
    print(f"{method}: mean cut {mean(cuts):.1f} % (target {TARGETS[method]} %)")
    print(
        f"{sum(lead < -0.3 for lead in leads)} of {len(leads)} scores are over 0.3 below the better baseline"
    )
    print(f"the worst is at {min(leads):+.2f}")
    if outcomes:
        pooled = [each for own in outcomes for each in own]
        print(f"the least sure 5 % hold {mean(map(errors_held, outcomes)):.1f} % of the errors (target 45 %)")
        print(
            f"calibration error: {calibration_error(pooled):.2f} points over all values (target 2),", end=" "
        )
        print(
            f"and {mean(map(calibration_error, outcomes)):.2f} in the mean of the cases' layers", flush=True
        )


if __name__ == "__main__":
    with (ENSEMBLES / "cases.tsv").open() as file:
        listed = list(csv.DictReader(file, delimiter="\t"))
    if unknown := set(sys.argv[1:]) - {*TARGETS, *(case["folder"] for case in listed)}:
        sys.exit(f"{min(unknown)} is neither a method nor a folder.\n{__doc__}")
    with ProcessPoolExecutor() as workers:
        for name in [each for each in TARGETS if each in sys.argv] or TARGETS:
            run([case for case in listed if case["folder"] in sys.argv] or listed, name, workers)
