"""Explanations, as lines of text."""

from collections import defaultdict
from collections.abc import Sequence

from ..grammar.printer import format_value
from ..runtime.engine.reasons import Reason, Weighing
from ..runtime.features.registry import Record
from .explain import Analysis, Explanation
from .rule_source import RuleSource
from .wording import chance, in_context, indented, listed, table

#: The longest comes last.
_SHOWN_LAYERS = ("UPOS", "XPOS", "Lemma", "Feats")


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
