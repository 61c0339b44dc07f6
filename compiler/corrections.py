"""Compile corrections: a function for each, and a table of what each sets."""

from collections.abc import Sequence
from typing import NamedTuple

from ..grammar.nodes import Correct, OtherFeature
from .emit import Emitter
from .plan import Pending, plan


class Corrections(NamedTuple):
    stages: list[Emitter]
    #: The rows of the module's CORRECTIONS.
    rows: list[tuple[int, str, str, bool]]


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
    return Corrections(stages, rows)
