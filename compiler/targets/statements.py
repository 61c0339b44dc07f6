"""Write a plan as Python statements.

Text from a rule reaches the code only through `repr`. Every identifier is made here, from fixed words
and numbers.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...runtime.features.registry import FIELD, Source, by_source
from ...runtime.ir import AnyOf, LongSet, Pattern, Test
from ...runtime.program import CORRECTOR
from .plan import Block, Earliest, Function, If, Inclusive, Lookup, Return, Switch

_INDENT = "    "
#: Larger sets get a name, so that they are written once.
_INLINE_VALUES = 8


class Definition(NamedTuple):
    name: str
    summary: str
    lines: list[str]


class Table(NamedTuple):
    name: str
    annotation: str
    #: Each entry, with its comment.
    lines: list[str]


def _parameter(source: Source, index: int) -> str:
    if source.landmark or source.column.startswith(FIELD):
        return f"{'landmark' if source.landmark else 'field'}{index}"
    distance = abs(source.offset)
    prefix = (
        f"{'prev' if source.offset < 0 else 'next'}{distance if distance > 1 else ''}_" if distance else ""
    )
    return prefix + source.column + str(source.tagger or "")


class Emitter:
    """The functions and tables of one entry point. `lines` holds each rule's source line."""

    def __init__(
        self, entry: str, features: Sequence[str], functions: list[Function], lines: Sequence[int]
    ) -> None:
        self.entry = entry
        self._lines = lines
        sources = by_source(features)
        self.parameters = [_parameter(source, index) for index, source in enumerate(sources)]
        self.features = [feature.name for group in sources.values() for feature in group]
        self._reads = {
            f.name: f"{parameter}[{f.name!r}]"
            for parameter, own in zip(self.parameters, sources.values())
            for f in own
        }
        since = ["since"] * (entry == CORRECTOR)
        self._arguments = ", ".join(self.parameters + since)
        self.signature = ", ".join(
            [*map("{}: Features".format, self.parameters), *map("{}: int".format, since)]
        )
        self._sets: dict[tuple[str, ...], str] = {}
        self.tables: list[Table] = []
        self.definitions = [self._define(function) for function in functions]

    def _name(self, function: Function) -> str:
        return f"_{self.entry}_{function.index}" if function.index else self.entry

    def _cite(self, number: int) -> str:
        return f"line {self._lines[number]}" if self._lines[number] else "the default"

    def _define(self, function: Function) -> Definition:
        out: list[str] = []
        self._block(function.body, _INDENT, out)
        if not isinstance(function.body[-1], Return):
            out.append(f"{_INDENT}return NO_RULE")
        summary = (
            f"The first rule that holds, from {self._cite(function.first)} to {self._cite(function.last)}."
        )
        return Definition(self._name(function), summary, out)

    def _block(self, block: Block, indent: str, out: list[str]) -> None:
        for step in block:
            if isinstance(step, Return):
                out.append(f"{indent}return {step.number}  # {self._cite(step.number)}")
            elif isinstance(step, If):
                tests = " and ".join(map(self._test, step.tests))
                out.append(f"{indent}if {tests}:  # {self._cite(step.number)}")
                self._block(step.body, indent + _INDENT, out)
            elif isinstance(step, Switch):
                out.append(f"{indent}value = {self._reads[step.feature]}")
                for index, ((test,), body, number) in enumerate(step.cases):
                    keyword = "elif" if index else "if"
                    out.append(f"{indent}{keyword} value == {test.values[0]!r}:  # {self._cite(number)}")
                    self._block(body, indent + _INDENT, out)
            else:
                lines = self._lookup(step) if isinstance(step, Lookup) else self._earliest(step)
                out += (indent + line for line in lines)

    def _test(self, test: Test) -> str:
        feature, operand, negated = test
        if isinstance(operand, AnyOf):
            options = (" and ".join(map(self._test, option)) for option in operand.options)
            return f"{'not ' * negated}({' or '.join(options)})"
        if not feature:
            return f"since <= {operand}"
        read = self._reads[feature]
        if isinstance(operand, str):
            return f"{read} {'!=' if negated else '=='} {self._reads[operand]}"
        if isinstance(operand, Pattern):
            return f"{'not ' * negated}_matches({read}, {operand.expression!r})"
        if isinstance(operand, Inclusive):
            return f"{'not ' * negated}_has({read}, {self._set(operand)})"
        if len(operand) == 1:
            return f"{read} {'!=' if negated else '=='} {operand[0]!r}"
        return f"{read} {'not in' if negated else 'in'} {self._set(operand)}"

    def _set(self, values: tuple[str, ...]) -> str:
        if len(values) <= _INLINE_VALUES:
            return "{" + ", ".join(map(repr, values)) + "}"
        if values not in self._sets:
            lines = [f"*{values!r},"] if isinstance(values, LongSet) else [f"{value!r}," for value in values]
            self._sets[values] = self._table("set[str]", lines)
        return self._sets[values]

    def _table(self, annotation: str, lines: list[str]) -> str:
        name = f"_{self.entry.upper()}_{len(self.tables) + 1}"
        self.tables.append(Table(name, annotation, lines))
        return name

    def _lookup(self, step: Lookup) -> Iterator[str]:
        yield f"value = {self._reads[step.feature]}"
        if step.rules:
            entries = [
                f"{value!r}: {number},  # {self._cite(number)}" for value, number in step.rules.items()
            ]
            table = self._table("dict[str, int]", entries)
            yield f"if value in {table}:"
            yield f"{_INDENT}return {table}[value]"
        if step.functions:
            entries = [f"{value!r}: {self._name(f)}," for value, f in step.functions.items()]
            table = self._table("dict[str, Callable[..., int]]", entries)
            yield f"if value in {table} and (rule := {table}[value]({self._arguments})) != NO_RULE:"
            yield f"{_INDENT}return rule"

    def _earliest(self, step: Earliest) -> Iterator[str]:
        first, *others = step.functions
        yield f"rule = {self._name(first)}({self._arguments})"
        for function in others:
            yield f"if rule > {function.first}:  # {self._cite(function.first)} may come first"
            yield f"{_INDENT}rule = min(rule, {self._name(function)}({self._arguments}))"
        yield "if rule != NO_RULE:"
        yield f"{_INDENT}return rule"
