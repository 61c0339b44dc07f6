"""Hand-written rules that learning leaves as they are."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby, pairwise
from operator import attrgetter
from typing import NamedTuple
from zlib import crc32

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
from ..grammar.printer import format_rules, format_statement
from ..runtime.errors import Pathname
from ..runtime.tags.tagset import TagTable, read_table

#: How the learned part of a file begins.
HEADING = "# Learned by metatag"
_SUMS_HEADING = "# Checksums of the learned rules. When the workbench learns again, it keeps all others."
_SUMS, _SUMS_A_LINE = "#=", 12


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
        return statement.is_else
    return isinstance(statement, TagRow | TagsetName | LexiconName | Allow | Confidence)


def checksums(statements: Iterable[Statement]) -> Comment:
    """A record of the rules that the learner wrote. Those that it kept have a line in their own file."""
    sums = [_checksum(each) for each in statements if isinstance(each, Rule) and not each.span.line]
    lines = (" ".join([_SUMS, *sums[n : n + _SUMS_A_LINE]]) for n in range(0, len(sums), _SUMS_A_LINE))
    return Comment((_SUMS_HEADING, *lines), detached=True)


def _checksum(rule: Rule) -> str:
    return f"{crc32(format_statement(replace(rule, comments=())).encode()):08x}"


def hand_written(text: str, path: str) -> str:
    """What a person wrote in a file that may hold learned rules, to keep when it is learned again.

    That is all above the learner's heading and, below it, what the learner did not write as it stands.
    """
    lines = text.split("\n")
    start = next((n for n, line in enumerate(lines) if line.startswith(HEADING)), len(lines))
    sums = {each for line in lines if line.startswith(_SUMS) for each in line.split()[1:]}
    kept = lines[:start]
    # The actions of one THEN are statements with one span.
    written = [list(parts) for _, parts in groupby(parse_alone(text, path)[0].statements, attrgetter("span"))]
    for [before, *_], [*others, each] in pairwise(written):
        if each.span.line > start and (others or _is_hand_written(each, sums)):
            first = before if isinstance(before, Comment) and not before.detached else each
            last = last_line(each) if isinstance(each, Rule) else each.span.end_line
            kept += [*lines[max(first.span.line - 1, start + 1) : last], ""]
    return "\n".join(kept)


def _is_hand_written(statement: Statement, sums: set[str]) -> bool:
    if not isinstance(statement, Rule):
        return not isinstance(statement, Comment) and not _moves(statement)
    if statement.name or statement.examples:
        return True
    if sums:
        return _checksum(statement) not in sums
    # In a file without checksums, the learner's choices and corrections are those with a share.
    return isinstance(statement.action, Choose | Correct) and statement.confidence is None


def read_kept(path: Pathname | None, tagset: Pathname | None = None) -> tuple[Kept, TagTable | None]:
    """The rules to keep, if any, and the table to learn under: the given one, or else theirs."""
    table = read_table(tagset) if tagset else None
    if not path:
        return Kept(), table
    file = read(path)
    own = tagset_of(file, table)
    return Kept(file), own if isinstance(own, TagTable) else None
