"""The mistakes that stop a rule file from compiling, because they would leave a rule silently dead."""

from collections.abc import Iterable, Iterator

from ..grammar.diagnostics import Diagnostic
from ..grammar.nodes import Condition, OtherFeature, RuleFile, SetDefinition, SetName, Text
from ..runtime.features import Feature, feature_names, parse_feature, possible_values
from ..runtime.tagset import Tagset


def find_errors(rules: RuleFile, tagset: Tagset | None) -> list[Diagnostic]:
    """Unknown features, values and sets. Without a tagset, any attribute and value may exist."""
    problems = list(_sets(rules))
    sound = set()
    for condition in rules.conditions():
        if condition not in sound:
            found = list(_condition(rules, condition, tagset))
            problems += found
            if not found:
                sound.add(condition)
    return sorted(dict.fromkeys(problems), key=lambda problem: problem.span)


def _sets(rules: RuleFile) -> Iterator[Diagnostic]:
    for statement in rules.statements:
        if (
            isinstance(statement, SetDefinition)
            and (last := rules.sets[statement.name.text]) is not statement
        ):
            message = f"the set {last.name.text} is defined again"
            yield Diagnostic("E014", last.name.span, message, f"it is also on line {statement.span.line}")


def _condition(rules: RuleFile, condition: Condition, tagset: Tagset | None) -> Iterator[Diagnostic]:
    operand = condition.operand
    if isinstance(operand, SetName) and operand.text not in rules.sets:
        hint = f"define it with SET {operand.text} = {{a, b}}, or write = for one value"
        yield _unknown("E013", operand, f"there is no set {operand.text}", rules.sets, hint)
    for name in (condition.feature, operand) if isinstance(operand, OtherFeature) else (condition.feature,):
        feature = parse_feature(name.text)
        if feature is None or (tagset and feature.attribute and not tagset.has(feature.attribute)):
            yield _unknown_feature(name, feature, tagset)
        elif possible := possible_values(feature, tagset or Tagset()):
            for value in rules.values(condition):
                if value.text not in possible:
                    message = f'{name.text} has no value "{value.text}"'
                    yield _unknown(
                        "E012", value, message, possible, f"it can be {', '.join(sorted(possible))}"
                    )


def _unknown_feature(name: Text, feature: Feature | None, tagset: Tagset | None) -> Diagnostic:
    message = f"there is no feature {name.text}"
    if feature and tagset:
        message += f": {tagset.name} has no attribute {feature.attribute}"
    hint = "features read like Case_1, Prev_POS_2, Agree_Case, Word or Suffix3"
    return _unknown(
        "E011",
        name,
        message,
        feature_names(tagset or Tagset(), max(2, feature.tagger if feature else 0)),
        hint,
    )


def _unknown(code: str, found: Text, message: str, known: Iterable[str], hint: str) -> Diagnostic:
    from difflib import get_close_matches

    folded = {name.lower(): name for name in sorted(known)}
    for match in get_close_matches(found.text.lower(), folded, 1, 0.7):
        return Diagnostic(code, found.span, message, f'did you mean "{folded[match]}"?', folded[match])
    return Diagnostic(code, found.span, message, hint)
