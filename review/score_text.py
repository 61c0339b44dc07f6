"""Scores and agreement, as lines of text."""

from collections.abc import Mapping, Sequence

from .agreement import MERGED, Agreement
from .asking.score import AnswerScore
from .score import Score, Tally
from .wording import counted, indented, percent, table

#: How many of the taggers' commonest differences are shown in each layer.
_DIFFERENCES = 8


def format_totals(score: Score, merged: bool = True) -> list[str]:
    tags = score.tags
    heading = f"{counted(tags.words, 'word')} in {counted(score.sentences, 'sentence')}"
    if score.unscored:
        heading += f", and {score.unscored:,} left out for want of a known gold tag"
    rows = [
        [name, percent(right / tags.words), f"{right:,}", ""]
        for name, right in _counts(tags, merged, score.names, " alone", "Best possible pick").items()
    ]
    if score.interval:
        rows[0][-1] = "(95 % interval: {} to {})".format(*map(percent, score.interval))
    return [heading, "", *table(rows, numbers=(1, 2))]


def _counts(
    tally: Tally, merged: bool, names: Sequence[str], alone: str = "", best: str = "Best pick"
) -> dict[str, int]:
    """The words that each got right, under its name. One tagger leaves nothing to pick."""
    counts = {"Merged": tally.correct} if merged else {}
    counts |= {f"{names[k - 1]}{alone}": correct for k, correct in tally.taggers.items()}
    return counts | ({best: tally.best_possible} if len(tally.taggers) > 1 else {})


def format_breakdown(
    title: str, tallies: Mapping[str, Tally], merged: bool, names: Sequence[str]
) -> list[str]:
    rows: list[list[str]] = []
    for name, tally in tallies.items():
        counts = _counts(tally, merged, names)
        if not rows:
            rows.append([title, "Words", *counts])
        rows.append([name, f"{tally.words:,}", *(percent(right / tally.words) for right in counts.values())])
    return table(rows, numbers=range(1, len(rows[0]))) if rows else []


def format_layers(score: Score | AnswerScore, merged: bool = True) -> list[str]:
    """A row for each layer. A tagger that lacks the layer, or has another code set for it, gets a dash."""
    if not score.layers:
        return []
    votes = len(score.names) > 1
    rows = [
        [
            "Layer",
            "Answers" if isinstance(score, AnswerScore) else "Tokens" if score.as_udeval else "Words",
            *["Merged"] * merged,
            *score.names,
            *["Vote"] * votes,
        ]
    ]
    for layer, found in score.layers.items():
        taggers = map(found.taggers.get, range(1, len(score.names) + 1))
        shares = [*[found.merged] * merged, *taggers, *[found.vote] * votes]
        rows.append(
            [layer, f"{found.merged.gold:,}", *(percent(each.score) if each else "-" for each in shares)]
        )
    lines = table(rows, numbers=range(1, len(rows[0])))
    if score.as_udeval:
        lines.append("These are F1 as udeval gives it: punctuation counts, and Feats is its UFeats.")
    return lines


def format_answer_score(score: AnswerScore, merged: bool) -> list[str]:
    caution = (
        "Questions are on hard tokens, so these figures compare the taggers, and are no text's accuracy."
    )
    return [*format_layers(score, merged), caution]


def format_agreement(agreement: Agreement) -> list[str]:
    names = ["Merged", *agreement.names]
    heading = (
        f"{counted(agreement.tokens, 'token')} and no gold tags, so this is how often the taggers agree."
    )
    if not agreement.layers:
        return [heading, "No two of them have a layer in the same code set."]
    pairs = {pair for found in agreement.layers.values() for pair in found}
    rows = [["Pair", *agreement.layers]]
    for i, j in sorted(pairs, key=lambda pair: (MERGED in pair, pair)):
        shares = (
            percent(found[i, j].share) if (i, j) in found else "-" for found in agreement.layers.values()
        )
        rows.append([f"{names[i]} and {names[j]}", *shares])
    lines = [heading, "", *table(rows, numbers=range(1, len(rows[0])))]
    for layer, found in agreement.layers.items():
        differences = [
            (each, pair) for pair in found if MERGED not in pair for each in found[pair].differences
        ]
        differences.sort(key=lambda item: -item[0].times)
        rows = [
            [f"{times:,}", f"{names[i]}: {one or 'none'}", f"{names[j]}: {other or 'none'}", f"as in {word}"]
            for ((one, other), times, word), (i, j) in differences[:_DIFFERENCES]
        ]
        if rows:
            lines += ["", f"In {layer} they differ most on", *indented(table(rows, numbers=[0]))]
    return lines
