"""The one step from the AST to the IR. Every target and every analysis reads what it gives."""

from ..grammar import nodes
from ..runtime import ir


class Lowering:
    """Lowers the rules of one file, and any others that use its sets."""

    def __init__(self, file: nodes.RuleFile) -> None:
        self._file = file
        #: A tree's rules share their parents' conditions. Each is kept here, so that its id stays its own.
        self._tests: dict[int, tuple[ir.Test, nodes.Condition]] = {}
        self._sets: dict[str, tuple[str, ...]] = {}

    def test(self, condition: nodes.Condition) -> ir.Test:
        if known := self._tests.get(id(condition)):
            return known[0]
        test = ir.Test(
            self._file.numbered(condition.feature.text), self._operand(condition), condition.negated
        )
        self._tests[id(condition)] = test, condition
        return test

    def _operand(self, condition: nodes.Condition) -> tuple[str, ...] | str:
        operand = condition.operand
        if isinstance(operand, nodes.OtherFeature):
            return self._file.numbered(operand.text)
        if not isinstance(operand, nodes.SetName):
            return _texts(operand)
        if operand.text not in self._sets:
            self._sets[operand.text] = _texts(self._file.values(condition))
        return self._sets[operand.text]

    def tests(self, rule: nodes.Rule) -> tuple[ir.Test, ...]:
        return tuple(map(self.test, rule.conditions))


def lower(file: nodes.RuleFile) -> list[ir.Rule]:
    tests = Lowering(file).tests
    return [
        ir.Rule(number, tests(rule), _action(file, rule.action)) for number, rule in enumerate(file.rules)
    ]


def _action(file: nodes.RuleFile, action: nodes.Action) -> ir.Action:
    if isinstance(action, nodes.Choose):
        unit = 10 ** -min([0, *(int(weight.as_tuple().exponent) for _, weight in action.weights)])
        weights = sorted((tagger, int(weight * unit)) for tagger, weight in action.weights)
        return ir.Choice(action.target, action.tagger, tuple(weights))
    if isinstance(action, nodes.Correct):
        copies = isinstance(action.value, nodes.OtherFeature)
        value = file.numbered(action.value.text) if copies else action.value.text
        return ir.Correction(action.part.text, value, copies)
    return ir.Weight(action.weight) if isinstance(action, nodes.Weigh) else ir.Proposal(_texts(action.tags))


def _texts(values: tuple[nodes.Text, ...]) -> tuple[str, ...]:
    return (values[0].text,) if len(values) == 1 else tuple(dict.fromkeys(value.text for value in values))
