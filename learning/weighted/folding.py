"""Shorten rules that all apply, by joining those that differ in one value into one with `IN {…}`."""

from collections.abc import Iterable
from dataclasses import replace

from ...grammar.nodes import Action, Condition, Rule, Terms, Text, leaves


def fold_rules(rules: Iterable[Rule]) -> list[Rule]:
    """Rules with the same effect. No two of the given rules may have the same conditions."""
    forms: dict[tuple[str | tuple[str, str], ...], list[Rule]] = {}
    for rule in rules:
        form = tuple(
            c.feature.text if isinstance(c.operand, tuple) else (c.feature.text, c.operand.text)
            for c in leaves(rule.conditions)
        )
        forms.setdefault(form, []).append(rule)
    folded = []
    for form, alike in forms.items():
        ways = [_fold(alike, place) for place, test in enumerate(form) if isinstance(test, str)]
        folded += sorted(ways or [alike], key=len)[0]
    return folded


def _fold(rules: list[Rule], place: int) -> list[Rule]:
    groups: dict[tuple[Terms, Terms, Action], list[Text]] = {}
    for rule in rules:
        before, (varied, *after) = rule.conditions[:place], rule.conditions[place:]
        assert isinstance(varied, Condition) and isinstance(varied.operand, tuple)
        groups.setdefault((before, tuple(after), rule.action), []).extend(varied.operand)
    [varied] = leaves([rules[0].conditions[place]])
    return [
        Rule((*before, replace(varied, operand=tuple(sorted(values, key=lambda v: v.text))), *after), action)
        for (before, after, action), values in groups.items()
    ]
