"""Hand-written rules that learning leaves as they are."""

from typing import NamedTuple

from ..compiler.tagsets import tagset_of
from ..grammar.nodes import (
    Allow,
    Choose,
    Confidence,
    LexiconName,
    Rule,
    RuleFile,
    Statement,
    TagRow,
    TagsetName,
)
from ..grammar.parser import read
from ..grammar.printer import format_rules
from ..runtime.errors import Pathname
from ..runtime.tags.tagset import TagTable, read_table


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


def read_kept(path: Pathname | None, tagset: Pathname | None = None) -> tuple[Kept, TagTable | None]:
    """The rules to keep, if any, and the table to learn under: the given one, or else theirs."""
    table = read_table(tagset) if tagset else None
    if not path:
        return Kept(), table
    file = read(path)
    own = tagset_of(file, table)
    return Kept(file), own if isinstance(own, TagTable) else None
