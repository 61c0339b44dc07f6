"""Hand-written rules that learning leaves as they are."""

from itertools import pairwise
from typing import NamedTuple

from ..compiler.tagsets import tagset_of
from ..grammar.nodes import (
    Allow,
    Choose,
    Comment,
    Confidence,
    Correct,
    LexiconName,
    Rule,
    RuleFile,
    Statement,
    TagRow,
    TagsetName,
    last_line,
)
from ..grammar.parser import parse_alone, read
from ..grammar.printer import format_rules
from ..runtime.errors import Pathname
from ..runtime.tags.tagset import TagTable, read_table

#: How the learned part of a file begins.
HEADING = "# Learned by metatag"


class Kept(NamedTuple):
    """A rule file in two parts, since an `ELSE` on top would hide every learned rule."""

    file: RuleFile = RuleFile(())

    @property
    def top(self) -> list[Statement]:
        """What goes above the learned rules. The learned file has its own tagset and lexicon lines."""
        return [statement for statement in self.file.statements if not _moves(statement)]

    @property
    def defaults(self) -> list[Rule]:
        """The `ELSE` lines, which go below the learned choices."""
        return list(filter(_moves, self.file.rules))

    def text(self) -> str:
        """`top`, as its author wrote it."""
        if self.file.is_tree or self.file.included or any(_moves(r) and r.examples for r in self.file.rules):
            return format_rules(RuleFile(tuple(self.top)))
        lines = self.file.source.split("\n")
        for statement in filter(_moves, reversed(self.file.statements)):
            line, column, end_line, end_column = statement.span
            after = lines[end_line - 1][end_column - 1 :]
            rest = lines[line - 1][: column - 1] + ("" if after.lstrip().startswith("#") else after)
            lines[line - 1 : end_line] = [rest] if rest.strip() else []
        text = "\n".join(lines).strip("\n")
        return text and f"{text}\n"


def _moves(statement: Statement) -> bool:
    if isinstance(statement, Rule):
        return isinstance(statement.action, Choose) and not statement.conditions
    return isinstance(statement, TagRow | TagsetName | LexiconName | Allow | Confidence)


def hand_written(text: str, path: str) -> str:
    """What a person wrote in a file that may hold learned rules, to keep when it is learned again.

    That is all above the learner's heading and, below it, what the learner would not have written.
    """
    lines = text.split("\n")
    start = next((n for n, line in enumerate(lines) if line.startswith(HEADING)), len(lines))
    kept = lines[:start]
    for before, each in pairwise(parse_alone(text, path)[0].statements):
        if each.span.line > start and before.span != each.span and _is_hand_written(each):
            first = before if isinstance(before, Comment) and not before.detached else each
            last = last_line(each) if isinstance(each, Rule) else each.span.end_line
            kept += [*lines[first.span.line - 1 : last], ""]
    return "\n".join(kept)


def _is_hand_written(statement: Statement) -> bool:
    if not isinstance(statement, Rule):
        return not isinstance(statement, Comment) and not _moves(statement)
    is_plain = bool(statement.conditions) and isinstance(statement.action, Choose | Correct)
    return bool(statement.name or statement.examples) or (is_plain and statement.confidence is None)


def read_kept(path: Pathname | None, tagset: Pathname | None = None) -> tuple[Kept, TagTable | None]:
    """The rules to keep, if any, and the table to learn under: the given one, or else theirs."""
    table = read_table(tagset) if tagset else None
    if not path:
        return Kept(), table
    file = read(path)
    own = tagset_of(file, table)
    return Kept(file), own if isinstance(own, TagTable) else None
