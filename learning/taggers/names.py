"""Call a learned file's taggers by the names that the user gave them."""

from collections.abc import Sequence
from dataclasses import replace

from ...grammar.actions import unfit_names
from ...grammar.nodes import (
    Choose,
    Condition,
    Confidence,
    Correct,
    OtherFeature,
    Rule,
    RuleFile,
    Statement,
    TaggerNames,
    Text,
)
from ...runtime.errors import UsageError


def declared(given: Sequence[str], kept: RuleFile) -> RuleFile:
    """A file of just the TAGGERS line, or an empty one where nobody named the taggers."""
    if given and kept.taggers and tuple(given) != kept.taggers:
        raise UsageError(f"{kept.path}: the rules are for {', '.join(kept.taggers)}, not {', '.join(given)}")
    names = tuple(map(Text, given or kept.taggers))
    for problem in unfit_names(names):
        raise UsageError(f"--names: {problem.message}")
    return RuleFile((TaggerNames(names),) if names else ())


def with_names(statement: Statement, file: RuleFile) -> Statement:
    """`IF XPOS_spacy = NN THEN UPOS = udpipe` for `IF XPOS_1 = NN THEN UPOS = Tagger2`."""
    if not isinstance(statement, Rule | Confidence) or not file.taggers:
        return statement
    conditions = tuple(
        _named(each, file) if isinstance(each, Condition) else each for each in statement.conditions
    )
    if isinstance(statement, Confidence):
        return replace(statement, conditions=conditions)
    action = statement.action
    if isinstance(action, Choose):
        numbers = [action.tagger] if action.tagger else [k for k, _ in action.weights]
        action = replace(action, names=tuple(file.taggers[k - 1] for k in numbers))
    elif isinstance(action, Correct) and isinstance(action.value, OtherFeature):
        action = replace(action, value=OtherFeature(file.named(action.value.text)))
    return replace(statement, conditions=conditions, action=action)


def _named(condition: Condition, file: RuleFile) -> Condition:
    operand = condition.operand
    if isinstance(operand, OtherFeature):
        operand = OtherFeature(file.named(operand.text))
    return replace(condition, feature=Text(file.named(condition.feature.text)), operand=operand)
