"""Give each example to the rule above it, with the comments that stand between the two."""

from dataclasses import replace

from .diagnostics import Diagnostic
from .nodes import Comment, Example, Rule, Statement


def attach_examples(statements: list[Statement]) -> tuple[list[Statement], list[Diagnostic]]:
    result: list[Statement] = []
    problems = []
    for statement in statements:
        if not isinstance(statement, Example):
            result.append(statement)
            continue
        above: tuple[str, ...] = ()
        while result and isinstance(last := result[-1], Comment):
            above = last.lines + above
            result.pop()
        owner = len(result) - 1
        while owner > 0 and isinstance(rule := result[owner], Rule) and rule.continues:
            owner -= 1
        if result and isinstance(rule := result[owner], Rule):
            result[owner] = replace(rule, examples=(*rule.examples, replace(statement, above=above)))
        else:
            hint = "an example stands right below the rule that it is about"
            problems.append(Diagnostic("E032", statement.span, "this example follows no rule", hint))
    return result, problems
