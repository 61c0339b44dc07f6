"""Score rules against gold tags, beside each tagger alone and the best possible pick."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Mapping
from typing import TYPE_CHECKING

from .guard import note
from .layout import counted, percent, table
from .review import INPUTS, RULES, add_json, add_review, finish, natural, open_texts
from .training import add_learning, open_sample, refuse_learning

if TYPE_CHECKING:
    from ..learning.score import Score, Tally


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help=INPUTS)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--rules", help=RULES)
    source.add_argument("--folds", type=folds, metavar="K", help="learn rules, and cross-validate on K folds")
    add_learning(parser)
    add_json(parser)
    add_review(parser)


def folds(text: str) -> int:
    if natural(text) < 2:
        raise ArgumentTypeError("cross-validation needs two folds or more")
    return natural(text)


def run(args: Namespace) -> int:
    if args.folds:
        from ..learning.validation import cross_validate

        texts, sample, settings = open_sample(args)
        score = cross_validate(sample, settings, args.folds, note)
    else:
        from ..learning.rulebook import Rulebook
        from ..learning.score import evaluate

        refuse_learning(args)
        rules = Rulebook(args.rules, args.tagset, every_rule=False)
        texts = open_texts(args, rules)
        score = evaluate(texts, rules.program)
    lines = format_totals(score)
    if score.lemmas:
        lines += ["", *_breakdown("", {"Lemmas": score.lemmas})]
    lines += ["", *_breakdown("Part of speech", score.by_pos)]
    lines += ["", *_breakdown("Attribute", score.by_attribute)]
    reading = {"tokens": texts.summary.tokens, "gaps": texts.summary.gap_count, "skipped": texts.skipped}
    return finish(args, texts, lines, score.to_json() | reading)


def format_totals(score: "Score") -> list[str]:
    tags = score.tags
    interval = "(95 % interval: {} to {})".format(*map(percent, score.interval)) if score.interval else ""
    rows = [
        ("Merged", tags.correct, interval),
        *((f"Tagger{k} alone", correct, "") for k, correct in tags.taggers.items()),
        ("Best possible pick", tags.best_possible, ""),
    ]
    heading = f"{counted(tags.words, 'word')} in {counted(score.sentences, 'sentence')}"
    if score.unscored:
        heading += f", and {score.unscored:,} left out for want of a known gold tag"
    cells = ((name, percent(right / tags.words), f"{right:,}", remark) for name, right, remark in rows)
    return [heading, "", *table(cells, numbers=(1, 2))]


def _breakdown(title: str, tallies: "Mapping[str, Tally]") -> list[str]:
    rows: list[list[str]] = []
    for name, tally in tallies.items():
        if not rows:
            rows.append([title, "Words", "Merged", *(f"Tagger{k}" for k in tally.taggers), "Best pick"])
        counts = [tally.correct, *tally.taggers.values(), tally.best_possible]
        rows.append([name, f"{tally.words:,}", *(percent(right / tally.words) for right in counts)])
    return table(rows, numbers=range(1, len(rows[0]))) if rows else []
