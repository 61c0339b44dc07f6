"""Compile a list of rules to gates: for each test's subject, the rules that each answer leaves possible.

Bit n stands for rule n of the list. The rules that hold are those whose bits are left by every gate.
"""

from collections.abc import Sequence

from ..runtime.features import CHOSEN, by_source
from ..runtime.program import Gates
from .plan import Pending, Test


def has_gate(test: Test) -> bool:
    """Words and lemmas have too many values to number, so comparisons with them have no gate."""
    compared = by_source([test.feature, test.operand]) if isinstance(test.operand, str) else ()
    return all(source.column.startswith(("tag", CHOSEN)) for source in compared)


def compile_gates(rules: Sequence[Pending]) -> Gates:
    tests: dict[str | tuple[str, str], list[tuple[int, set[str], bool]]] = {}
    for turn, rule in enumerate(rules):
        for feature, operand, negated in filter(has_gate, rule.tests):
            if isinstance(operand, str):
                tests.setdefault((feature, operand), []).append((1 << turn, {"yes"}, negated))
            else:
                tests.setdefault(feature, []).append((1 << turn, set(operand), negated))

    def passing(subject: str | tuple[str, str], answer: str | None) -> int:
        failing = {bit for bit, values, negated in tests[subject] if (answer in values) == negated}
        return (1 << len(rules)) - 1 - sum(failing)

    return {
        subject: (
            {
                value: passing(subject, value)
                for value in sorted({v for _, values, _ in made for v in values})
            },
            passing(subject, None),
        )
        for subject, made in tests.items()
    }
