"""Print rules as a 2009 tree that decides the same.

Rules that came from a tree give that tree back. Others are expanded, since a node has only one `=`
test and a walk never backs out of a node.
"""

from collections.abc import Iterator

from ...grammar.diagnostics import Diagnostic, RuleError
from ...grammar.nodes import DEFAULT_RULE, DEFAULT_TAGGER, MAJORITY, Rule, RuleFile
from ...grammar.printer import format_as_written, format_node
from ...runtime.features.registry import parse_feature
from ...runtime.ir import Test
from ..aliases import names_ud_value, resolved_test
from ..analysis.regions import Regions, multi_valued
from ..lower import lower

#: Expansion can grow exponentially, so it stops this many nodes beyond the number of rules.
MAX_GROWTH = 200_000

_Test = tuple[str, tuple[str, ...], bool]
_Rules = list[tuple[tuple[_Test, ...], Rule]]


def format_tree(rules: RuleFile) -> str:
    if rules.is_tree and rules.rules[0].conditions:
        return format_as_written(rules)
    pending: _Rules = [
        (_tests(rules, rule, each.tests), rule) for rule, each in zip(rules.rules, lower(rules))
    ]
    default = next((rule for tests, rule in pending if not tests), DEFAULT_RULE)
    if _tagger(rules, default) != DEFAULT_TAGGER:
        raise _refusal(rules, default, "where no node holds, tagger 2 wins")
    lines, nodes, attributes = [], set(), multi_valued([rules])
    features = filter(None, map(parse_feature, {test[0] for tests, _ in pending for test in tests}))
    several = {each.name for each in features if each.base in attributes and not each.agreement}
    path = [_children([*pending, ((), default)], several)]
    while path:
        for feature, value, below in path[-1]:
            rule = next(rule for tests, rule in below if all(negated for _, _, negated in tests))
            lines.append(format_node(len(path) - 1, feature, value, _tagger(rules, rule), rule.confidence))
            nodes.add(Test(feature, (value,), False))
            if len(lines) > len(pending) + MAX_GROWTH:
                raise _refusal(rules, rule, f"these rules would need more than {MAX_GROWTH:,} nodes")
            path.append(_children(below, several))
            break
        else:
            path.pop()
    if Regions(rules).is_ud:
        _require_same_layers(rules, pending, any(map(names_ud_value, nodes)))
    # A tree needs a node. This one changes nothing.
    return "\n".join(lines or [format_node(0, "Agree_POS", "no", DEFAULT_TAGGER, None)]) + "\n"


def _require_same_layers(rules: RuleFile, pending: _Rules, tree_speaks_ud: bool) -> None:
    """The layer that `Tag` or `POS` means follows from TAGSET UD and from a set, and a tree has neither."""
    for tests, rule in pending:
        for name, values, _ in tests:
            if (feature := parse_feature(name)) and feature.base in ("Tag", "POS"):
                asked = [Test(name, values, False), *(Test(name, (value,), False) for value in values)]
                if not tree_speaks_ud or len({resolved_test(test, True).feature for test in asked}) > 1:
                    raise _refusal(rules, rule, f"{name} would mean another layer; test UPOS or XPOS")


def _tagger(rules: RuleFile, rule: Rule) -> int:
    if rule.action.target != "Tagger" or rule.action.tagger == MAJORITY:
        raise _refusal(rules, rule, "a node can only give the tag to one tagger")
    return rule.action.tagger


def _tests(rules: RuleFile, rule: Rule, lowered: tuple[Test, ...]) -> tuple[_Test, ...]:
    tagger = _tagger(rules, rule)
    tests = []
    for feature, values, negated in lowered:
        if isinstance(values, str):
            raise _refusal(rules, rule, "a node cannot compare two features")
        if not isinstance(values, tuple) or "(" in feature:
            raise _refusal(rules, rule, "a node has no OR, pattern or search")
        if any(value.split() != [value] for value in values):
            raise _refusal(rules, rule, "a node's value cannot be empty or hold a blank")
        tests.append((feature, values, negated))
    if tests and all(negated for _, _, negated in tests) and tagger != DEFAULT_TAGGER:
        raise _refusal(rules, rule, "this rule holds where no node does, and there tagger 2 wins")
    return tuple(tests)


def _children(rules: _Rules, several: set[str]) -> Iterator[tuple[str, str, _Rules]]:
    """The nodes for these rules, in order: each one's test, and the rules left where it holds."""
    start = 0
    while rules[start][0]:
        first = feature, (value, *others), negated = rules[start][0][0]
        end = start
        while rules[end][0][:1] == (first,) and len(rules[end][0]) > 1:
            end += 1
        if rules[end][0] == (first,) and not others and not negated:
            # These rules cover the test completely, as a node and its descendants do.
            yield feature, value, [(tests[1:], rule) for tests, rule in rules[start : end + 1]]
            start = end + 1
        else:
            yield feature, value, _assuming(rules[start:], feature, value, True, feature in several)
            rules, start = _assuming(rules[start:], feature, value, False, True), 0


def _assuming(rules: _Rules, feature: str, value: str, equal: bool, is_open: bool) -> _Rules:
    """What is left of the rules once the feature is known to have, or not to have, the value.

    `is_open` says that it may still have any of the others.
    """
    left: _Rules = []
    for tests, rule in rules:
        kept = []
        for name, values, negated in tests:
            if name == feature and not equal:
                values = tuple(other for other in values if other != value)
            if values and (name != feature or (is_open and value not in values)):
                kept.append((name, values, negated))
            elif (value in values) == negated:
                break
        else:
            left.append((tuple(kept), rule))
            if not kept:
                break
    return left


def _refusal(rules: RuleFile, rule: Rule, reason: str) -> RuleError:
    problem = Diagnostic("E016", rule.span, f"a 2009 tree cannot say this: {reason}", "keep the IF/THEN form")
    return RuleError([problem], rules.path, rules.source)
