"""Scores and explanations as lines of text."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from ..grammar.printer import format_value
from ..runtime.engine.reasons import Reason, Weighing
from ..runtime.features.registry import Record
from .agreement import MERGED, Agreement
from .asking.score import AnswerScore
from .explain import Analysis, Explanation
from .rule_source import RuleSource
from .score import Score, Tally
from .wording import chance, counted, in_context, indented, listed, percent, table

#: How many of the taggers' commonest differences are shown in each layer.
_DIFFERENCES = 8
#: The longest comes last.
_SHOWN_LAYERS = ("UPOS", "XPOS", "Lemma", "Feats")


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


def format_explanation(explanation: Explanation, rules: RuleSource) -> list[str]:
    analyses, layers = _analyses(explanation)
    has_layers = "UPOS" in layers or "Feats" in layers
    rows = [["", *layers, ""]] if has_layers else []
    for name, (tag, reading, lemma, ignored, values) in analyses:
        cells = [values.get(layer, "-") for layer in layers] if has_layers else [tag or "-", lemma]
        rows.append([name, *cells, f"{reading} (ignored: {ignored})".lstrip() if ignored else reading])
    return [*in_context(explanation.context), *indented([*table(rows), *format_reasons(explanation, rules)])]


def _analyses(explanation: Explanation) -> tuple[list[tuple[str, Analysis]], list[str]]:
    """Each analysis under its name, and the layers that any of them has."""
    analyses = [*zip(explanation.names, explanation.taggers), ("Merged", explanation.merged)]
    analyses += [("Gold", explanation.gold)] if explanation.gold else []
    return analyses, [name for name in _SHOWN_LAYERS if any(name in each.layers for _, each in analyses)]


def format_reasons(explanation: Explanation, rules: RuleSource) -> list[str]:
    names, (_, layers) = explanation.names, _analyses(explanation)
    has_layers = "UPOS" in layers or "Feats" in layers
    lines = _not_asked(explanation, layers) if has_layers else _tag_not_asked(explanation)
    for reason in explanation.reasons:
        if reason.answered_in:
            lines.append(
                f"An answer gives {next(iter(reason.layers))} {reason.answer}, in {reason.answered_in}"
            )
            continue
        if reason.weighing:
            lines += _format_weighing(reason.weighing, rules)
            continue
        lines.append(f"{_outcome(reason, names, has_layers)}, by {rules.place(reason.place)}")
        lines += indented(reason.rule.split("\n") if reason.rule else ())
        if reason.features:
            features = {_named(name, rules): value for name, value in reason.features.items()}
            lines.append(f"{'because' if reason.rule else 'which looked at'} {format_features(features)}")
    if chances := [f"{layer} {chance(each)}" for layer, each in explanation.confidence.items()]:
        lines.append(f"Confidence: {', '.join(chances)}")
    return lines


def _named(feature: str, rules: RuleSource) -> str:
    """The feature with its tagger's name for its number, where the rules name their taggers."""
    base, _, number = feature.rpartition("_")
    names = rules.program.names
    return f"{base}_{names[int(number) - 1]}" if names and number.isdigit() else feature


def _outcome(reason: Reason, names: Sequence[str], has_layers: bool) -> str:
    if has_layers:
        values = listed([f"{layer} {value or 'none'}" for layer, value in reason.layers.items()])
        return (
            f"{names[reason.winner - 1]} gives {values}" if reason.winner else f"A correction gives {values}"
        )
    if reason.winner:
        with_lemma = " and the lemma" * (len(reason.layers) > 1)
        return f"{names[reason.winner - 1]} gives the {reason.target}{with_lemma}"
    return f"The {reason.target} is corrected to {reason.answer}"


def _tag_not_asked(explanation: Explanation) -> list[str]:
    if any(reason.target == "tag" and reason.winner for reason in explanation.reasons):
        return []
    agree = len({analysis.tag for analysis in explanation.taggers}) == 1
    cause = "the taggers agree" if agree else f"{explanation.names[0]} keeps it"
    return [f"No rule was asked for the tag: {cause}."]


def _not_asked(explanation: Explanation, layers: Sequence[str]) -> list[str]:
    """How each layer that no rule decided came by its value."""
    decided = {layer for reason in explanation.reasons for layer in reason.layers}
    causes: defaultdict[str, list[str]] = defaultdict(list)
    for layer in layers:
        if layer in decided or layer not in explanation.merged.layers:
            continue
        values = [analysis.layers.get(layer) for analysis in explanation.taggers]
        if explanation.merged.layers[layer] != values[0]:
            causes["it follows the other layers"].append(layer)
        elif any(values[1:]) and set(values) <= {values[0], None}:
            causes["the taggers agree"].append(layer)
        else:
            causes[f"the value of {explanation.names[0]} stays"].append(layer)
    lines = [f"No rule was asked for {listed(own)}: {cause}." for cause, own in causes.items()]
    if explanation.unpruned:
        lines.append(
            f"The rules give {explanation.unpruned}, of which only what ALLOW lists for its UPOS stays."
        )
    return lines


def _format_weighing(weighing: Weighing, rules: RuleSource) -> list[str]:
    scores, heaviest, rest, proposed_on = weighing
    winner, runner_up, *_ = scores
    lines = [f"Weighted rules give the tag {winner}. The scores are"]
    lines += indented(table((tag, f"{score:+g}") for tag, score in scores.items()))
    if proposed_on:
        lines.append(f"No tagger gave it, but it is proposed by {', '.join(map(rules.place, proposed_on))}")
    if not heaviest:
        return [*lines, f"No rule tells it from {runner_up}, which is a later candidate."]
    weights = [(f"{lead:+g}", rules.place(place), rule or "") for lead, place, rule in heaviest]
    weights += [(f"{rest:+g}", "all other rules", "")] if rest else []
    return [*lines, f"These rules weighed most for it (+) or for {runner_up} (-):", *indented(table(weights))]


def format_features(features: Record) -> str:
    return ", ".join(f"{name} = {format_value(value or '')}" for name, value in features.items())
