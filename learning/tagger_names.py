"""Call a learned file's taggers by the names that the user gave them."""

from collections.abc import Sequence
from dataclasses import replace

from ..grammar.actions import unfit_names
from ..grammar.nodes import Choose, Condition, Rule, RuleFile, Statement, TaggerNames, Text
from ..runtime.errors import UsageError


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
    if not isinstance(statement, Rule) or not file.taggers:
        return statement
    action = statement.action
    if isinstance(action, Choose):
        numbers = [action.tagger] if action.tagger else [k for k, _ in action.weights]
        action = replace(action, names=tuple(file.taggers[k - 1] for k in numbers))
    conditions = tuple(
        replace(each, feature=Text(file.named(each.feature.text))) if isinstance(each, Condition) else each
        for each in statement.conditions
    )
    return replace(statement, conditions=conditions, action=action)
