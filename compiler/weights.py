"""Compile weighted rules and proposals to tables. All such rules apply, in no order, so they need no code.

Rules that ask the same questions share a table, which the runtime matches in one go however long it is.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..grammar.diagnostics import Diagnostic
from ..grammar.nodes import Choose, OtherFeature, Propose, Rule, RuleFile, Text, Weigh
from ..runtime.features import CHOSEN, parse_feature
from ..runtime.program import MAX_CANDIDATES, Question, Table, features_of

Answer = str | tuple[str, ...]


class Weights(NamedTuple):
    #: What a weight of 1 in the rule file is in the tables, which hold whole numbers.
    unit: int
    weights: list[Table]
    proposals: list[Table]
    #: The rules whose choice of a tagger is final.
    final: list[int]


def compile_weights(rules: RuleFile) -> Weights:
    actions = [rule.action for rule in rules.rules]
    exponents = (int(action.weight.as_tuple().exponent) for action in actions if isinstance(action, Weigh))
    unit = 10 ** -min([0, *exponents])
    weights = [(n, int(each.weight * unit)) for n, each in enumerate(actions) if isinstance(each, Weigh)]
    proposals = [
        (n, tuple(tag.text for tag in each.tags))
        for n, each in enumerate(actions)
        if isinstance(each, Propose)
    ]
    final = [
        number
        for number, rule in enumerate(rules.rules)
        if isinstance(rule.action, Choose) and rule.action.target == "Tagger" and rule.conditions
    ]
    return Weights(unit, _tabulate(rules, weights), _tabulate(rules, proposals), final)


def _tabulate(rules: RuleFile, outcomes: Iterable[tuple[int, object]]) -> list[Table]:
    tables: dict[tuple[Question, ...], list[tuple[object, ...]]] = {}
    for number, outcome in outcomes:
        questions, answers = _ask(rules, rules.rules[number])
        tables.setdefault(questions, []).append((number, outcome, *answers))
    return [Table(neighbour_of(questions), questions, rows) for questions, rows in tables.items()]


def _ask(rules: RuleFile, rule: Rule) -> tuple[tuple[Question, ...], list[Answer]]:
    """A rule as questions and their answers. Only its largest set is an answer, lest the sets multiply."""
    sets = [tuple(sorted({value.text for value in rules.values(each)})) for each in rule.conditions]
    sizes = [0 if each.negated else len(values) for each, values in zip(rule.conditions, sets)]
    questions: list[Question] = []
    answers: list[Answer] = []
    for index, (each, values) in enumerate(zip(rule.conditions, sets)):
        if isinstance(each.operand, OtherFeature):
            questions.append((each.feature.text, each.operand.text))
            answers.append("no" if each.negated else "yes")
        elif sizes[index] == 1 or (sizes[index] and index == sizes.index(max(sizes))):
            questions.append(each.feature.text)
            answers.append(values if len(values) > 1 else values[0])
        else:
            questions.append((each.feature.text, values))
            answers.append("no" if each.negated else "yes")
    return tuple(questions), answers


def neighbour_of(questions: Sequence[Question]) -> int:
    """The offset of the other candidate that the questions read, or 0."""
    offsets = (_candidate_offset(name) for question in questions for name in features_of(question))
    return next(filter(None, offsets), 0)


def _candidate_offset(name: str) -> int | None:
    feature = parse_feature(name)
    return feature.source.offset if feature and feature.source.column == CHOSEN else None


def beyond_the_decoder(rule: Rule) -> Iterator[Diagnostic]:
    """The decoder finds candidates before it chooses any, and then scores two neighbours at a time."""
    action = rule.action
    if not isinstance(action, Weigh | Propose):
        return
    if isinstance(action, Propose) and len({tag.text for tag in action.tags}) > MAX_CANDIDATES:
        message = f"a token can have at most {MAX_CANDIDATES} candidates"
        yield Diagnostic("E021", action.span, message, "propose fewer tags, under narrower conditions")
    neighbour: Text | None = None
    others = [each.operand for each in rule.conditions if isinstance(each.operand, OtherFeature)]
    for name in sorted([*(each.feature for each in rule.conditions), *others], key=lambda name: name.span):
        offset = _candidate_offset(name.text)
        if offset is None:
            continue
        if isinstance(action, Propose):
            message = f"there is no feature {name.text} before the candidates are known"
        elif abs(offset) > 1:
            message = f"a weighted rule cannot see {name.text}, a candidate two tokens away"
        elif offset and neighbour and offset != _candidate_offset(neighbour.text):
            message = (
                f"a weighted rule sees one neighbour's candidate, not both {neighbour.text} and {name.text}"
            )
        else:
            neighbour = name if offset else neighbour
            continue
        yield Diagnostic("E020", name.span, message, f"test what a tagger said there, as in {name.text}_1")
