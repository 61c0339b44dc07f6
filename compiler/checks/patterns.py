"""What is wrong with a pattern, or with a value that is made of its groups."""

from collections.abc import Iterator

from ...grammar.diagnostics import Diagnostic
from ...grammar.nodes import Pattern, Rule, RuleFile, Template
from ...runtime import ir
from ..patterns import fault_in, for_re2, grouping


def find_bad_patterns(rules: RuleFile) -> Iterator[Diagnostic]:
    for condition in rules.conditions():
        if isinstance(condition.operand, Pattern) and (fault := fault_in(condition.operand.text)):
            yield Diagnostic("E022", condition.operand.span, f"the pattern is wrong: {fault[0]}", fault[1])
    for rule in rules.rules:
        for edit in rule.edits:
            if isinstance(edit.value, Template) and (problem := _groups(rule, edit.value)):
                yield problem


def _groups(rule: Rule, template: Template) -> Diagnostic | None:
    found = grouping(rule)
    if len(found) != 1:
        message = f"a value with \\1 needs one pattern with groups, and the rule has {len(found) or 'none'}"
        hint = 'it stands outside any OR or NOT, as in Lower MATCHES "^(.+)ies$"; in others, group with (?:…)'
        return Diagnostic("E022", template.span, message, hint)
    [(_, pattern)] = found
    groups = ir.Pattern(for_re2(pattern)).compiled.groups
    if (wanted := max(piece for piece in template.pieces if isinstance(piece, int))) > groups:
        return Diagnostic("E022", template.span, f"the pattern has no group {wanted}", f"it has {groups}")
    return None
