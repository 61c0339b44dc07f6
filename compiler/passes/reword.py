"""Change what a rule tests, and keep as much of its author's wording as still holds."""

from dataclasses import replace

from ...grammar.nodes import Condition, OtherFeature, Rule, RuleFile, Text
from ..analysis.regions import Box, Key, Values, as_test


def reword(file: RuleFile, rule: Rule, box: Box) -> Rule:
    """The rule with a condition for each test of the box. A lost condition's comment moves to the end."""
    written: dict[Key, list[Condition]] = {}
    for condition in rule.conditions:
        written.setdefault(as_test(file, condition)[0], []).append(condition)
    written |= {key: [] for key in box if key not in written}
    conditions = []
    remarks: list[str] = []
    for key, old in written.items():
        comments = tuple(comment for condition in old for comment in condition.comments)
        if key in box:
            conditions.append(replace(_saying(file, old, key, box[key]), comments=comments))
        else:
            remarks += comments
    remarks += rule.comments
    return replace(rule, conditions=tuple(conditions), comments=(" ".join(remarks),) if remarks else ())


def _saying(file: RuleFile, written: list[Condition], key: Key, values: Values) -> Condition:
    for condition in written:
        if as_test(file, condition)[1] == values:
            return condition
    if not isinstance(key, str):
        return Condition(Text(key[0]), OtherFeature(key[1]), values.negated)
    return Condition(Text(key), tuple(map(Text, sorted(values.named))), values.negated)
