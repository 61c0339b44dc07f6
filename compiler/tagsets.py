"""Find the tagset that a rule file names or carries."""

from pathlib import Path

from ..grammar.diagnostics import Diagnostic, RuleError
from ..grammar.nodes import LexiconName, RuleFile, TagRow, TagsetName
from ..runtime.tags.tagset import OpenTagset, Tagset, TagTable, read_table, require_same_table


def named_files(rules: RuleFile) -> list[Path]:
    """Every other file that the rules are made from: tag table, lexicons, included files and word lists."""
    names = [s.path.text for s in rules.statements if isinstance(s, TagsetName | LexiconName)]
    return [*(beside(rules, name) for name in names), *map(Path, rules.included)]


def beside(rules: RuleFile, name: str) -> Path:
    return Path(rules.path).parent / name.replace("\0", "\ufffd")


def tagset_of(rules: RuleFile, table: TagTable | None = None) -> Tagset | None:
    """The tagset that the rules run under. A given table overrides one that the file merely names."""
    rows = {
        s.span.line or number: s.row for number, s in enumerate(rules.statements, 1) if isinstance(s, TagRow)
    }
    names = [s for s in rules.statements if isinstance(s, TagsetName)]
    if len(names) + bool(rows) > 1:
        hint = "keep one TAGSET line, or the TAG rows"
        problem = Diagnostic("E015", names[-1].span, "the file has more than one tagset", hint)
        raise RuleError([problem], rules.path, rules.source)
    if rows or (names and names[0].path.text.upper() == "UD"):
        # A mistake in a row is reported by its line, in the file that holds the first row.
        top = min(rows, default=1)
        holder, line = rules.locate(top)
        lines = (rows.get(number, "") for number in range(top - line + 1, max(rows, default=0) + 1))
        own = TagTable(lines, holder) if rows else OpenTagset()
        if table:
            require_same_table(own, table, rules.path)
        return own
    if table or not names:
        return table
    path = beside(rules, names[0].path.text)
    try:
        return read_table(path)
    except OSError as error:
        hint = "the path starts from the rule file's folder"
        problem = Diagnostic("E015", names[0].path.span, f"cannot read {path}: {error.strerror}", hint)
        raise RuleError([problem], rules.path, rules.source) from None
