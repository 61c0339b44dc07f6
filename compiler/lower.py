"""The one step from the AST to the IR. Every target and every analysis reads what it gives."""

from collections.abc import Iterable
from decimal import Decimal
from hashlib import sha256

from ..grammar import nodes
from ..runtime import ir
from ..runtime.tags.tagset import ABSENT
from .patterns import for_re2, grouping

#: From so many values on, a set is an `ir.LongSet`.
_LONG = 1_000


class Lowering:
    """Lowers the rules of one file, and any others that use its sets."""

    def __init__(self, file: nodes.RuleFile) -> None:
        self._file = file
        #: By a term's id, since a tree's rules share their parents' terms.
        self._tests: dict[int, ir.Test] = {}
        #: Keeps those terms alive, so that no other gets one of their ids.
        self._terms: list[nodes.Term] = []
        self._distinct: dict[ir.Test, ir.Test] = {}
        self._sets: dict[str, tuple[str, ...]] = {}
        #: The searches of what has been lowered, by their names.
        self.searches: dict[str, ir.Search] = {}

    def test(self, term: nodes.Term) -> ir.Test:
        if known := self._tests.get(id(term)):
            return known
        if isinstance(term, nodes.Either):
            options = tuple(tuple(map(self.test, option)) for option in term.options)
            test = ir.Test("", ir.AnyOf(options), term.negated)
        else:
            test = ir.Test(self.feature(term.feature), self._operand(term), term.negated)
        # Equal tests become one object, which later steps compare by identity.
        test = self._tests[id(term)] = self._distinct.setdefault(test, test)
        self._terms.append(term)
        return test

    def feature(self, name: nodes.Text) -> str:
        """A name that means the same in every file."""
        if not (written := name.search):
            return self._file.numbered(name.text)
        search = ir.Search(tuple(map(self.test, written.target)), tuple(map(self.test, written.barrier)))
        reads = f"_{written.reads.text}" if written.reads else ""
        landmark = name.text.removesuffix(reads)
        inside = nodes.every_condition(written.target + written.barrier)
        if self._file.taggers or any(isinstance(each.operand, nodes.SetName) for each in inside):
            landmark = f"{landmark[:-1]} #{_digest(search)})"
        self.searches[landmark] = search
        return self._file.numbered(landmark + reads)

    def _operand(self, condition: nodes.Condition) -> ir.Operand:
        operand = condition.operand
        if isinstance(operand, nodes.OtherFeature):
            return self.feature(operand)
        if isinstance(operand, nodes.Pattern):
            return ir.Pattern(for_re2(operand.text))
        if not isinstance(operand, nodes.SetName):
            return _texts(operand)
        if operand.text not in self._sets:
            self._sets[operand.text] = _texts(self._file.values(condition))
        return self._sets[operand.text]

    def tests(self, rule: nodes.Rule) -> tuple[ir.Test, ...]:
        return tuple([self._tests.get(id(term)) or self.test(term) for term in rule.conditions])

    def action(self, rule: nodes.Rule) -> ir.Action:
        action = rule.action
        if isinstance(action, nodes.Choose) and not action.weights:
            return ir.Choice(action.target, action.tagger)
        if isinstance(action, nodes.Choose):
            unit = unit_of(weight for _, weight in action.weights)
            weights = sorted((tagger, int(weight * unit)) for tagger, weight in action.weights)
            return ir.Choice(action.target, action.tagger, tuple(weights))
        if isinstance(action, nodes.Correct):
            first, *also = (self._correction(rule, edit.part.text, edit.value) for edit in action.edits)
            return first._replace(also=tuple(also))
        return (
            ir.Weight(action.weight) if isinstance(action, nodes.Weigh) else ir.Proposal(_texts(action.tags))
        )

    def _correction(self, rule: nodes.Rule, part: str, value: nodes.Text) -> ir.Correction:
        if isinstance(value, nodes.OtherFeature):
            return ir.Correction(part, self.feature(value), True)
        if isinstance(value, nodes.Template) and (found := grouping(rule)):
            name, pattern = found[0]
            return ir.Correction(part, self.feature(name), True, (for_re2(pattern), *value.pieces))
        return ir.Correction(part, ABSENT if isinstance(value, nodes.Removal) else value.text, False)

    def rules(self) -> list[ir.Rule]:
        rules = [ir.Rule(n, self.tests(rule), self.action(rule)) for n, rule in enumerate(self._file.rules)]
        self._tests.clear()
        self._terms.clear()
        return rules


def lower(file: nodes.RuleFile) -> list[ir.Rule]:
    return Lowering(file).rules()


def unit_of(weights: Iterable[Decimal]) -> int:
    """The least power of ten that makes them all whole numbers."""
    return int(10 ** -min([0, *(int(weight.as_tuple().exponent) for weight in weights)]))


def _digest(value: object) -> str:
    return sha256(ascii(value).encode()).hexdigest()[:10]


def _texts(values: tuple[nodes.Text, ...]) -> tuple[str, ...]:
    texts = (values[0].text,) if len(values) == 1 else tuple(dict.fromkeys(value.text for value in values))
    if len(texts) >= _LONG:
        texts = ir.LongSet(texts)
        texts.name = f"_SET_{_digest(tuple(texts))}"
    return texts
