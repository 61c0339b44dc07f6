"""`metatag test`: run each example through the whole rule file, and say which rule spoils one that fails."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ...compiler.checks.examples import name_of, unsound_examples
from ...compiler.places import place_of
from ...compiler.targets.module import generate
from ...grammar.diagnostics import Diagnostic, RuleError, located, render
from ...grammar.nodes import Choose, Correct, Example, Rule, RuleFile, Span, TaggedWord
from ...runtime.engine.decide import Engine
from ...runtime.engine.reasons import Decision, decisions
from ...runtime.errors import InputError, Pathname
from ...runtime.features.registry import shown_name
from ...runtime.program import Place, Program
from ...runtime.tags.layers import LAYERS, layers_of, sorted_values, tag_of
from ...runtime.tags.tagset import ABSENT, ZERO, Tagset, TagTable
from ..rule_source import RuleSource, cite
from ..text import format_features
from .table import as_table

#: The file is compiled again without each of so many rules, to find the one that interferes.
_SUSPECTS = 12


class Failure(NamedTuple):
    rule: Place
    #: The rule that spoils the example, if one does.
    interfering: Place | None
    diagnostic: Diagnostic


class Tested(NamedTuple):
    rules: RuleFile
    examples: int
    failures: list[Failure]

    def __str__(self) -> str:
        return render([each.diagnostic for each in self.failures], self.rules.path, self.rules.source)


def run_examples(rules: Pathname, *, tagset: Pathname | None = None) -> Tested:
    """Run the examples of a rule file, and of those that it includes."""
    book = RuleSource(rules, tagset)
    if not book.source:
        raise InputError(f"{rules}: a compiled module holds no examples; test {book.name}")
    return run_compiled(book.source, book.program, book.checked_tagset)


def run_compiled(rules: RuleFile, program: Program, tagset: Tagset | None) -> Tested:
    """As `run_examples`, for rules that have been compiled with `every_rule` under their checked tagset."""
    if errors := [each for each in unsound_examples(rules, tagset) if each.severity == "error"]:
        raise RuleError(errors, rules.path, rules.source)
    tester = _Tester(rules, program, tagset)
    cases = [(rule, example) for rule in rules.rules for example in rule.examples]
    return Tested(rules, len(cases), [*filter(None, (tester.failure(*case) for case in cases))])


class _Fault(NamedTuple):
    word: TaggedWord
    row: int
    message: str
    #: The layer that has a wrong value, or "" where the values are right.
    layer: str = ""


class _Run:
    """One example, as one version of the rules decides it."""

    def __init__(self, rules: RuleFile, program: Program, rule: Rule, example: Example) -> None:
        self._rule, self._example, self._tagset = rule, example, program.tagset
        table = as_table(example, program)
        self.engine = Engine(program, bytes.decode, [set() for _ in table.said], back_end="dispatch")
        self.decided = self.engine.decide(table)
        made = decisions(self.decided, self.engine.margins(table))
        #: The decisions of written rules, in the order in which they were made.
        self.made = [(rules.rules[each.rule], each) for each in made if 0 <= each.rule < len(rules.rules)]
        self.fault = next(self._faults(), None)

    def deciders(self, row: int) -> list[tuple[Rule, Decision]]:
        return [(rule, decision) for rule, decision in self.made if decision.row == row]

    def _faults(self) -> Iterator[_Fault]:
        words, is_counter = self._example.words, self._example.is_counter
        is_marked = any(word.expected for word in words)
        for row, word in zip(self.decided.table.rows, words):
            if is_marked and not word.expected:
                continue
            quoted = f'"{word.word.text}"'
            fired = any(rule.span == self._rule.span for rule, _ in self.deciders(row))
            if is_counter and fired:
                yield _Fault(word, row, f"the rule fires on {quoted}")
            yield from self._wrong_values(word, row)
            for _, decision in self.deciders(row) if not is_marked else ():
                if decision.correction:
                    yield _Fault(word, row, f"{quoted} is not left alone", decision.layers[0])
            # Weights and proposals decide only together, so their results alone are judged.
            if not is_counter and not fired and isinstance(self._rule.action, Choose | Correct):
                yield _Fault(word, row, f"{quoted} comes out right, but not by this rule")

    def _wrong_values(self, word: TaggedWord, row: int) -> Iterator[_Fault]:
        for item in word.expected:
            name, wanted = name_of(item, self._tagset), item.value.text
            value = self.engine.read([name], self.decided, [row])[0][name] or ABSENT
            if not _is_same(name, value, wanted):
                of_attributes = "XPOS" if isinstance(self._tagset, TagTable) else "Feats"
                message = f'"{word.word.text}" gets {format_features({name: value})}, not {wanted}'
                yield _Fault(word, row, message, name if name in LAYERS else of_attributes)


def _is_same(name: str, value: str, wanted: str) -> bool:
    if name == "Feats":
        return value == layers_of(tag_of(["", wanted, ""])).feats
    if name in LAYERS:
        return value == wanted
    return value == sorted_values(wanted) or (value == ZERO and wanted in ZERO.split(","))


class _Tester:
    def __init__(self, rules: RuleFile, program: Program, tagset: Tagset | None) -> None:
        self._rules, self._program, self._tagset = rules, program, tagset
        self._without: dict[Span, tuple[RuleFile, Program]] = {}

    def failure(self, rule: Rule, example: Example) -> Failure | None:
        run = _Run(self._rules, self._program, rule, example)
        if not (fault := run.fault):
            return None
        culprit = self._culprit(rule, example, run, fault)
        own, other = place_of(self._rules, rule), place_of(self._rules, culprit) if culprit else None
        hint = f"{other.under(self._rules.path)} interferes" if other else self._own_part(rule, run, fault)
        subject = f"example of {own.name}" if own.name else "example"
        problem = Diagnostic("E033", fault.word.word.span, f"the {subject} fails: {fault.message}", hint)
        return Failure(own, other, located(problem, self._rules.source))

    def _culprit(self, rule: Rule, example: Example, run: _Run, fault: _Fault) -> Rule | None:
        """A rule without which the example passes or, failing that, the last to decide the wrong value."""
        nearest = sorted(run.made, key=lambda made: (abs(made[1].row - fault.row), -made[1].rule))
        suspects = {other.span: other for other, _ in nearest if other.span != rule.span and other.conditions}
        for other in [*suspects.values()][:_SUSPECTS]:
            if not _Run(*self._leaving_out(other), rule, example).fault:
                return other
        last = [other for other, decision in run.deciders(fault.row) if fault.layer in decision.layers][-1:]
        return next((other for other in last if other.span in suspects), None)

    def _leaving_out(self, rule: Rule) -> tuple[RuleFile, Program]:
        if rule.span not in self._without:
            kept = tuple(each for each in self._rules.statements if each.span != rule.span)
            rules = replace(self._rules, statements=kept)
            program = Program(generate(rules, self._tagset), rules.path, self._program.table)
            self._without[rule.span] = rules, program
        return self._without[rule.span]

    def _own_part(self, rule: Rule, run: _Run, fault: _Fault) -> str:
        """What the rule saw, where no other rule is to blame."""
        fired = any(other.span == rule.span for other, _ in run.deciders(fault.row))
        if fired:
            return "no other rule interferes"
        if isinstance(rule.action, Choose) and not run.deciders(fault.row):
            return "a rule that chooses is asked only where the taggers differ, as in has(VERB; AUX => AUX)"
        number = next(n for n, each in enumerate(self._rules.rules) if each is rule)
        citation = cite(self._rules, number)
        (values,) = run.engine.read(citation.features, run.decided, [fault.row])
        seen = {name: values[name] for name in citation.features}
        shown = {shown_name(name): value for name, value in seen.items()}
        return f"the rule does not fire there{', where ' * bool(seen)}{format_features(shown)}"
