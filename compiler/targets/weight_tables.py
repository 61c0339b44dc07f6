"""Compile weighted rules and proposals to tables. All such rules apply, in no order, so they need no code.

Rules that ask the same questions share a table, which the runtime matches in one go however long it is.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...grammar.nodes import Confidence
from ...runtime.features.registry import CHOSEN, parse_feature
from ...runtime.ir import Choice, Proposal, Question, Rule, Table, Test, Weight, features_of
from ..lower import unit_of

Answer = str | tuple[str, ...]


class Weights(NamedTuple):
    #: What a weight of 1 in the rule file is in the tables, which hold whole numbers.
    unit: int
    weights: list[Table]
    proposals: list[Table]
    #: The rules whose choice of a tagger is final.
    final: list[int]


def compile_weights(rules: Sequence[Rule]) -> Weights:
    weighted = [(rule, rule.action.weight) for rule in rules if type(rule.action) is Weight]
    unit = unit_of(weight for _, weight in weighted)
    weights = _tabulate((rule, int(weight * unit)) for rule, weight in weighted)
    proposals = _tabulate((rule, rule.action.tags) for rule in rules if type(rule.action) is Proposal)
    final = [n for n, tests, action in rules if tests and type(action) is Choice and action.target != "Lemma"]
    return Weights(unit, weights, proposals, final)


def compile_confidence(
    lines: Sequence[Confidence], terms: Sequence[Rule]
) -> dict[str, tuple[float, list[Table]]]:
    """For each layer, the weight of the margin, and tables of the others. `terms` are the lowered lines."""
    compiled = {}
    for layer in dict.fromkeys(line.layer for line in lines):
        own = [(line, term) for line, term in zip(lines, terms) if line.layer == layer]
        per_margin = sum(line.weight for line, _ in own if line.per_margin)
        tables = _tabulate((term, float(line.weight)) for line, term in own if not line.per_margin)
        compiled[layer] = float(per_margin), tables
    return compiled


def _tabulate(outcomes: Iterable[tuple[Rule, object]]) -> list[Table]:
    tables: dict[tuple[Question, ...], list[tuple[object, ...]]] = {}
    for rule, outcome in outcomes:
        questions, answers = _ask(rule.tests)
        tables.setdefault(questions, []).append((rule.number, outcome, *answers))
    return [Table(neighbour_of(questions), questions, rows) for questions, rows in tables.items()]


def _ask(tests: Sequence[Test]) -> tuple[tuple[Question, ...], list[Answer]]:
    """A rule as questions and their answers. Only its largest set is an answer: several would multiply."""
    sizes = [0 if test.negated else len(test.values) for test in tests]
    questions: list[Question] = []
    answers: list[Answer] = []
    for index, (feature, operand, negated) in enumerate(tests):
        values = tests[index].values
        if sizes[index] == 1 or (sizes[index] and index == sizes.index(max(sizes))):
            questions.append(feature)
            answers.append(values if len(values) > 1 else values[0])
        else:
            questions.append((feature, operand))
            answers.append("no" if negated else "yes")
    return tuple(questions), answers


def neighbour_of(questions: Sequence[Question]) -> int:
    """The offset of the other candidate that the questions read, or 0."""
    offsets = map(candidate_offset, features_of(questions))
    return next(filter(None, offsets), 0)


def candidate_offset(name: str) -> int | None:
    feature = parse_feature(name)
    return (
        feature.source.offset
        if feature and feature.source.column == CHOSEN and not feature.landmark
        else None
    )
