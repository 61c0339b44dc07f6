"""Give each comment to the statement or condition that it follows, so that printing keeps it."""

from bisect import bisect_right
from collections import deque
from dataclasses import replace

from .nodes import Comment, Rule, Statement, TagRow, Text


def attach_comments(statements: list[Statement], comments: list[Text]) -> list[Statement]:
    waiting = deque(comments)
    result: list[Statement] = []
    for statement, following in zip(statements, [*(s.span.line for s in statements[1:]), None]):
        result += _blocks(_take(waiting, statement.span.line - 1), statement.span.line)
        # A comment at the end of a line belongs to the last statement on it.
        inside = _take(waiting, statement.span.end_line - (following == statement.span.end_line))
        result.append(_with_comments(statement, inside) if inside else statement)
    return result + list(_blocks(list(waiting), 0))


def _take(waiting: deque[Text], last_line: int) -> list[Text]:
    taken = []
    while waiting and waiting[0].span.line <= last_line:
        taken.append(waiting.popleft())
    return taken


def _blocks(comments: list[Text], next_line: int) -> list[Comment]:
    """Comments on consecutive lines form one block."""
    blocks = []
    run: list[Text] = []
    for comment, following in zip(comments, [*(c.span.line for c in comments[1:]), None]):
        run.append(comment)
        if following != comment.span.line + 1:
            span = run[0].span._replace(end_line=comment.span.line, end_column=comment.span.end_column)
            blocks.append(Comment(tuple(c.text for c in run), next_line != comment.span.line + 1, span))
            run = []
    return blocks


def _with_comments(statement: Statement, comments: list[Text]) -> Statement:
    if isinstance(statement, Comment | TagRow):
        return statement
    conditions = list(statement.conditions) if isinstance(statement, Rule) else []
    if isinstance(statement, Rule) and conditions:
        starts = [condition.span for condition in conditions]
        while comments and comments[0].span < statement.action.span:
            comment = comments.pop(0)
            owner = max(bisect_right(starts, comment.span) - 1, 0)
            conditions[owner] = replace(
                conditions[owner], comments=(*conditions[owner].comments, comment.text)
            )
        statement = replace(statement, conditions=tuple(conditions))
    # What stands inside the action or a set joins the comment at the statement's end.
    return replace(statement, comments=(" ".join(comment.text for comment in comments),) if comments else ())
