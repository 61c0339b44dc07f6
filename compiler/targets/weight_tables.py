"""Compile weighted rules and proposals to tables. All such rules apply, in no order, so they need no code.

Rules that ask the same questions share a table, which the runtime matches in one go however long it is.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ...grammar.diagnostics import Diagnostic
from ...grammar.nodes import Condition, Correct, OtherFeature, Propose, Rule, RuleFile, Text, Weigh
from ...runtime.features.registry import CHOSEN, parse_feature
from ...runtime.ir import MAX_CANDIDATES, Question, Table, features_of

Answer = str | tuple[str, ...]


class Weights(NamedTuple):
    #: What a weight of 1 in the rule file is in the tables, which hold whole numbers.
    unit: int
    weights: list[Table]
    proposals: list[Table]
    #: The rules whose choice of a tagger is final.
    final: list[int]


def is_weighted(rules: RuleFile) -> bool:
    return any(isinstance(rule.action, Weigh) for rule in rules.rules)


def is_final(rule: Rule) -> bool:
    """Whether a rule makes a choice that no weights overrule."""
    return rule.action.target == "Tagger" and bool(rule.conditions)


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
    final = [number for number, rule in enumerate(rules.rules) if is_final(rule)]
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
    for name in _names(rule.conditions):
        offset = _candidate_offset(name.text)
        if offset is None:
            continue
        if isinstance(action, Propose):
            message = f"there is no feature {name.text} before the candidates are known"
        elif abs(offset) > 1:
            message = f"a weighted rule cannot see {name.text}, a candidate two tokens away"
        elif offset and neighbour and offset != _candidate_offset(neighbour.text):
            message = f"a weighted rule sees one neighbour's candidate: {neighbour.text} or {name.text}"
        else:
            neighbour = name if offset else neighbour
            continue
        yield Diagnostic("E020", name.span, message, f"test what a tagger said there, as in {name.text}_1")


def out_of_reach(rules: RuleFile) -> Iterator[Diagnostic]:
    """Only the decoder searches a sentence for the nearest token of some kind."""
    others = [rule for rule in rules.rules if not isinstance(rule.action, Weigh | Propose)]
    copies = [rule.action.outcome for rule in others if isinstance(rule.action, Correct)]
    for name in _names([*RuleFile(tuple(others)).conditions(), *copies]):
        if "[" in name.text and (feature := parse_feature(name.text)) and feature.landmark:
            message = f"only a rule that adds to Score or Candidates can see {name.text}"
            yield Diagnostic("E020", name.span, message, "other rules see two tokens on each side")


def idle(rules: RuleFile) -> Iterator[Diagnostic]:
    """Warn of weights and proposals that can change no tag."""
    weighted = is_weighted(rules)
    for rule in rules.rules:
        if isinstance(rule.action, Propose) and not weighted:
            message = "no rule adds to Score, so this candidate never wins"
            yield Diagnostic("W020", rule.span, message, "add a rule such as IF Tag = … THEN Score += 1")
        elif isinstance(rule.action, Weigh) and all(
            _candidate_offset(name.text) is None for name in _names(rule.conditions)
        ):
            message = "this rule adds the same to every candidate, so it changes nothing"
            yield Diagnostic("W020", rule.span, message, "test the candidate too, as in Tag = @Tag_1")


def _names(conditions: Iterable[Condition]) -> Iterator[Text]:
    return (name for each in conditions for name in each.features)
