"""The mistakes that stop a rule file from compiling, because they would leave a rule silently dead."""

from collections.abc import Iterator

from ..grammar.diagnostics import Diagnostic, suggest
from ..grammar.nodes import Choose, Condition, OtherFeature, Rule, RuleFile, SetDefinition, SetName, Text
from ..runtime.features import Feature, feature_names, parse_feature
from ..runtime.tagset import Tagset
from .logic import NONE, as_boxes, example
from .values import Vocabulary


def find_errors(rules: RuleFile, tagset: Tagset | None) -> list[Diagnostic]:
    """Every error. Without a tagset, any attribute may exist and have any value."""
    problems = [*find_misnamed(rules, tagset), *find_dead(rules)]
    return sorted((problem for problem in problems if problem.severity == "error"), key=lambda p: p.span)


def find_misnamed(rules: RuleFile, tagset: Tagset | None) -> list[Diagnostic]:
    """Unknown features, values and sets, and the warnings about doubtful values."""
    problems = list(_sets(rules))
    vocabulary = Vocabulary(tagset, rules.is_tree)
    sound = set()
    for condition in rules.conditions():
        # The width tells a quoted value from a bare one.
        written = condition, condition.span.end_column - condition.span.column
        if written not in sound:
            found = list(_condition(rules, condition, tagset, vocabulary))
            problems += found
            # What is wrong in a set is reported at its definition, so once is enough.
            if not found or (isinstance(condition.operand, SetName) and found[0].code == "E012"):
                sound.add(written)
    return list(dict.fromkeys(problems))


def find_dead(rules: RuleFile) -> Iterator[Diagnostic]:
    """Rules that contradict themselves or follow an ELSE. In a tree, as in 2009, neither is an error."""
    if rules.is_tree:
        return
    last: dict[str, Rule] = {}
    for rule in rules.rules:
        if isinstance(rule.action, Choose):
            if (otherwise := last.get(rule.action.target)) is not None:
                message = f"this rule never fires: it follows the ELSE on line {otherwise.span.line}"
                yield Diagnostic(
                    "E019", rule.span, message, "rules are tried from the top, so ELSE goes last"
                )
            elif not rule.conditions:
                last[rule.action.target] = rule
        if problem := contradiction(rules, rule, "E017"):
            yield problem


def contradiction(rules: RuleFile, rule: Rule, code: str) -> Diagnostic | None:
    """The first of a rule's conditions that cannot hold together with those before it."""
    names = {condition.feature.text for condition in rule.conditions}
    if len(names) == len(rule.conditions) and not any(
        type(c.operand) is OtherFeature for c in rule.conditions
    ):
        return None
    # An undefined set has its own error.
    tested = tuple(c for c in rule.conditions if not isinstance(c.operand, SetName) or rules.values(c))
    [whole] = as_boxes(rules, [Rule(tested, rule.action)])
    if example(whole) is not None:
        return None
    growing = as_boxes(rules, (Rule(tested[: n + 1], rule.action) for n in range(len(tested))))
    culprit, box = next((c, box) for c, box in zip(tested, growing) if example(box) is None)
    name = culprit.feature.text
    hint = "for either of two values write IN {a, b}" if box.get(name) == NONE and not culprit.negated else ""
    return Diagnostic(code, culprit.span, f"the rule never fires: its tests on {name} contradict", hint)


def _sets(rules: RuleFile) -> Iterator[Diagnostic]:
    for statement in rules.statements:
        if (
            isinstance(statement, SetDefinition)
            and (last := rules.sets[statement.name.text]) is not statement
        ):
            message = f"the set {last.name.text} is defined again"
            yield Diagnostic("E014", last.name.span, message, f"it is also on line {statement.span.line}")


def _condition(
    rules: RuleFile, condition: Condition, tagset: Tagset | None, vocabulary: Vocabulary
) -> Iterator[Diagnostic]:
    operand = condition.operand
    if isinstance(operand, SetName) and operand.text not in rules.sets:
        hint = f"define it with SET {operand.text} = {{a, b}}, or write = for one value"
        yield suggest("E013", operand, f"there is no set {operand.text}", rules.sets, hint)
    for name in (condition.feature, operand) if isinstance(operand, OtherFeature) else (condition.feature,):
        feature = parse_feature(name.text)
        if feature is None or (tagset and feature.attribute and not tagset.has(feature.attribute)):
            yield _unknown_feature(name, feature, tagset)
        else:
            values = rules.values(condition)
            yield from filter(None, (vocabulary.fault(feature, value, len(values) == 1) for value in values))


def _unknown_feature(name: Text, feature: Feature | None, tagset: Tagset | None) -> Diagnostic:
    message = f"there is no feature {name.text}"
    if feature and tagset:
        message += f": {tagset.name} has no attribute {feature.attribute}"
    known = set(feature_names(tagset or Tagset(), max(2, feature.tagger if feature else 0)))
    if (numbered := f"{name.text}_1") in known:
        return Diagnostic("E011", name.span, message, f'say which tagger\'s, as in "{numbered}"', numbered)
    return suggest(
        "E011", name, message, known, "features read like Case_1, Prev_POS_2, Agree_Case or Suffix3"
    )
