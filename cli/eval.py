"""Score rules against gold tags, beside each tagger alone and the best possible pick."""

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from typing import TYPE_CHECKING

from .arguments import natural
from .guard import note
from .layout import counted, percent, table
from .review import INPUTS, RULES, add_json, add_review, finish, review_options
from .training import Form, add_learning, learning_options, open_sample, open_texts

if TYPE_CHECKING:
    from ..learning.learn import Progress
    from ..learning.score import Score, Tally
    from ..learning.texts import Paths, Reading
    from ..runtime.errors import Pathname


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help=INPUTS)
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--rules", help=f"{RULES} (default: score only the inputs)")
    source.add_argument(
        "--folds", type=natural, metavar="K", help="learn rules, and cross-validate on K folds"
    )
    add_learning(parser)
    add_json(parser)
    add_review(parser)


def evaluate(
    inputs: "Paths",
    rules: "Pathname | None" = None,
    *,
    gold: "Pathname | None" = None,
    tagset: "Pathname | None" = None,
    strict: bool = False,
    options: "Reading | None" = None,
) -> "Score":
    """Score rules against gold tags. Without rules, the first input's tags stand for the merged ones."""
    from ..learning import score
    from ..learning.rulebook import Rulebook, first_tagger
    from ..learning.texts import Texts

    program = Rulebook(rules, tagset, every_rule=False).program if rules else first_tagger(tagset)
    return score.evaluate(Texts(inputs, gold, options, strict=strict, rules=program.files), program)


def cross_validate(
    inputs: "Paths",
    folds: int = 10,
    *,
    gold: "Pathname | None" = None,
    tagset: "Pathname | None" = None,
    max_rules: int | None = None,
    best: bool = False,
    to: Form = "rules",
    keep: "Pathname | None" = None,
    seed: int = 0,
    strict: bool = False,
    options: "Reading | None" = None,
    progress: "Progress" = lambda message: None,
) -> "Score":
    """Score each fold under the rules that `learn` would get from the others."""
    from ..learning import validation

    texts = open_texts(inputs, keep, gold=gold, tagset=tagset, strict=strict, options=options)
    sample, settings = open_sample(texts, tagset, max_rules, best, to, keep, seed)
    score = validation.cross_validate(sample, settings, folds, progress)
    score.texts = texts
    return score


def run(args: Namespace) -> int:
    from ..runtime.errors import UsageError

    learning = learning_options(args)
    if args.folds:
        # `finish` would refuse the output too, but only after all the learning.
        open_texts(args.inputs, args.keep, **review_options(args)).protect(args.output)
        score = cross_validate(args.inputs, args.folds, progress=note, **learning, **review_options(args))
    elif learning:
        raise UsageError("the options for learning go with --folds")
    else:
        score = evaluate(args.inputs, args.rules, **review_options(args))
    merged = bool(args.folds or args.rules)
    lines = format_totals(score, merged)
    if score.lemmas:
        lines += ["", *_breakdown("", {"Lemmas": score.lemmas}, merged)]
    lines += ["", *_breakdown("Part of speech", score.by_pos, merged)]
    lines += ["", *_breakdown("Attribute", score.by_attribute, merged)]
    return finish(args, score.texts, lines, score.to_json())


def format_totals(score: "Score", merged: bool = True) -> list[str]:
    tags = score.tags
    heading = f"{counted(tags.words, 'word')} in {counted(score.sentences, 'sentence')}"
    if score.unscored:
        heading += f", and {score.unscored:,} left out for want of a known gold tag"
    rows = [
        [name, percent(right / tags.words), f"{right:,}", ""]
        for name, right in _counts(tags, merged, " alone", "Best possible pick").items()
    ]
    if score.interval:
        rows[0][-1] = "(95 % interval: {} to {})".format(*map(percent, score.interval))
    return [heading, "", *table(rows, numbers=(1, 2))]


def _counts(tally: "Tally", merged: bool, alone: str = "", best: str = "Best pick") -> dict[str, int]:
    """The words that each got right, under its name. One tagger leaves nothing to pick."""
    counts = {"Merged": tally.correct} if merged else {}
    counts |= {f"Tagger{k}{alone}": correct for k, correct in tally.taggers.items()}
    return counts | ({best: tally.best_possible} if len(tally.taggers) > 1 else {})


def _breakdown(title: str, tallies: "Mapping[str, Tally]", merged: bool) -> list[str]:
    rows: list[list[str]] = []
    for name, tally in tallies.items():
        counts = _counts(tally, merged)
        if not rows:
            rows.append([title, "Words", *counts])
        rows.append([name, f"{tally.words:,}", *(percent(right / tally.words) for right in counts.values())])
    return table(rows, numbers=range(1, len(rows[0]))) if rows else []
