"""Give each comment to the statement or condition that it follows, so that printing keeps it."""

from bisect import bisect_right
from collections import deque
from dataclasses import replace
from itertools import groupby
from operator import attrgetter

from .nodes import Comment, Either, Rule, Span, Statement, TagRow, Terms, Text, leaves


def attach_comments(statements: list[Statement], comments: list[Text]) -> list[Statement]:
    if not comments:
        return statements
    waiting = deque(comments)
    result: list[Statement] = []
    written = [list(group) for _, group in groupby(statements, attrgetter("span"))]
    for (statement, *joined), following in zip(written, [*(s.span.line for s, *_ in written[1:]), None]):
        result += _blocks(_take(waiting, statement.span.line - 1), statement.span.line)
        # A comment at the end of a line belongs to the last statement on it.
        inside = _take(waiting, statement.span.end_line - (following == statement.span.end_line))
        result += [_with_comments(statement, joined, inside) if inside else statement, *joined]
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


def _with_comments(statement: Statement, joined: list[Statement], comments: list[Text]) -> Statement:
    if isinstance(statement, Comment | TagRow):
        return statement
    if isinstance(statement, Rule) and statement.conditions:
        starts = [condition.span for condition in leaves(statement.conditions)]
        first_action = min(rule.action.span for rule in (statement, *joined) if isinstance(rule, Rule))
        owned: dict[Span, tuple[str, ...]] = {}
        while comments and comments[0].span < first_action:
            comment = comments.pop(0)
            owner = starts[max(bisect_right(starts, comment.span) - 1, 0)]
            owned[owner] = (*owned.get(owner, ()), comment.text)
        statement = replace(statement, conditions=_commented(statement.conditions, owned))
    # What stands inside the action or a set joins the comment at the statement's end.
    return replace(statement, comments=(" ".join(comment.text for comment in comments),) if comments else ())


def without_comments(terms: Terms) -> Terms:
    return _commented(terms, {})


def _commented(terms: Terms, owned: dict[Span, tuple[str, ...]]) -> Terms:
    return tuple(
        replace(term, options=tuple(_commented(option, owned) for option in term.options))
        if isinstance(term, Either)
        else replace(term, comments=owned.get(term.span, ()))
        for term in terms
    )
