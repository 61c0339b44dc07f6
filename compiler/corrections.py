"""Compile corrections: a function for each, and the gates that spare the runtime most calls."""

from collections.abc import Sequence
from typing import NamedTuple

from ..grammar.nodes import Correct, OtherFeature
from .emit import Emitter
from .plan import Pending, plan

#: For each feature: the corrections that each value lets through, and those that any other value does.
Gates = dict[str, tuple[dict[str, int], int]]


class Corrections(NamedTuple):
    stages: list[Emitter]
    #: The rows of the module's CORRECTIONS.
    rows: list[tuple[int, str, str, bool]]
    gates: Gates


def compile_corrections(rules: Sequence[tuple[Pending, Correct]], lines: Sequence[int]) -> Corrections:
    stages, rows = [], []
    for rule, action in rules:
        copies = isinstance(action.value, OtherFeature)
        names = {
            name for test in rule.tests for name in (test.feature, test.operand) if isinstance(name, str)
        }
        features = sorted(names | {action.value.text} if copies else names)
        stages.append(Emitter(f"correct_{rule.number}", features, plan([rule]), lines))
        rows.append((rule.number, action.part.text, action.value.text, copies))
    return Corrections(stages, rows, _gates([rule for rule, _ in rules]))


def _gates(rules: Sequence[Pending]) -> Gates:
    """Bit n stands for correction n. A comparison of two features closes no gate."""
    tests: dict[str, list[tuple[int, set[str], bool]]] = {}
    for turn, rule in enumerate(rules):
        for feature, operand, negated in rule.tests:
            if not isinstance(operand, str):
                tests.setdefault(feature, []).append((1 << turn, set(operand), negated))

    def passing(feature: str, value: str | None) -> int:
        failing = {bit for bit, values, negated in tests[feature] if (value in values) == negated}
        return (1 << len(rules)) - 1 - sum(failing)

    gates: Gates = {}
    for feature in sorted(tests):
        named = sorted({value for _, values, _ in tests[feature] for value in values})
        gates[feature] = {value: passing(feature, value) for value in named}, passing(feature, None)
    return gates
