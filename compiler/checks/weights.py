"""What weighted rules and proposals may not test, and when they change nothing."""

from collections.abc import Iterable, Iterator

from ...grammar.diagnostics import Diagnostic
from ...grammar.nodes import Choose, Propose, Rule, RuleFile, Term, Text, Weigh, every_condition
from ...runtime.features.registry import CHOSEN_LEMMA, parse_feature
from ...runtime.ir import MAX_CANDIDATES
from ..targets.weight_tables import candidate_offset


def is_weighted(rules: RuleFile) -> bool:
    return any(isinstance(rule.action, Weigh) for rule in rules.rules)


def is_final(rule: Rule) -> bool:
    """Whether a rule makes a choice that no weights overrule."""
    return isinstance(rule.action, Choose) and rule.action.target != "Lemma" and bool(rule.conditions)


def beyond_the_decoder(rules: RuleFile, rule: Rule) -> Iterator[Diagnostic]:
    """The decoder finds candidates before it chooses any, and then scores two neighbours at a time."""
    action = rule.action
    if not isinstance(action, Weigh | Propose):
        return
    if isinstance(action, Propose) and len({tag.text for tag in action.tags}) > MAX_CANDIDATES:
        message = f"a token can have at most {MAX_CANDIDATES} candidates"
        yield Diagnostic("E021", action.span, message, "propose fewer tags, under narrower conditions")
    for name in _names(every_condition(rule.conditions)):
        if (feature := parse_feature(rules.numbered(name.text))) and feature.source.column == CHOSEN_LEMMA:
            message = f"only a correction can see {name.text}, a chosen lemma"
            yield Diagnostic("E020", name.span, message, f"test what a tagger said, as in {name.text}_1")
    neighbour: Text | None = None
    for name in _names(rule.conditions):
        offset = candidate_offset(rules.numbered(name.text))
        if offset is None:
            continue
        if isinstance(action, Propose):
            message = f"there is no feature {name.text} before the candidates are known"
        elif abs(offset) > 1:
            message = f"a weighted rule cannot see {name.text}, a candidate two tokens away"
        elif offset and neighbour and offset != candidate_offset(neighbour.text):
            message = f"a weighted rule sees one neighbour's candidate: {neighbour.text} or {name.text}"
        else:
            neighbour = name if offset else neighbour
            continue
        yield Diagnostic("E020", name.span, message, f"test what a tagger said there, as in {name.text}_1")


def idle(rules: RuleFile) -> Iterator[Diagnostic]:
    """Warn of weights and proposals that can change no tag."""
    weighted = is_weighted(rules)
    for rule in rules.rules:
        if isinstance(rule.action, Propose) and not weighted:
            message = "no rule adds to Score, so this candidate never wins"
            yield Diagnostic("W020", rule.span, message, "add a rule such as IF Tag = … THEN Score += 1")
        elif isinstance(rule.action, Weigh) and all(
            candidate_offset(rules.numbered(name.text)) is None for name in _names(rule.conditions)
        ):
            message = "this rule adds the same to every candidate, so it changes nothing"
            yield Diagnostic("W020", rule.span, message, "test the candidate too, as in Tag = @Tag_1")


def _names(conditions: Iterable[Term]) -> Iterator[Text]:
    return (name for each in conditions for name in each.features)
