"""From a rule file to a module on disk, or to a program in memory."""

import py_compile
from contextlib import suppress
from pathlib import Path

from ..grammar.diagnostics import Diagnostic, RuleError
from ..grammar.nodes import RuleFile, TagRow, TagsetName
from ..grammar.parser import read
from ..runtime.errors import Pathname
from ..runtime.output import protect, write_text
from ..runtime.program import Program
from ..runtime.tagset import OpenTagset, Tagset, TagTable, read_table, require_same_table
from .errors import find_errors
from .generate import generate
from .prune import prune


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
        lines = (rows.get(number, "") for number in range(1, max(rows, default=0) + 1))
        own = TagTable(lines, rules.path) if rows else OpenTagset()
        if table:
            require_same_table(own, table, rules.path)
        return own
    if table or not names:
        return table
    path = Path(rules.path).parent / names[0].path.text
    try:
        return read_table(path)
    except OSError as error:
        hint = "the path starts from the rule file's folder"
        problem = Diagnostic("E015", names[0].path.span, f"cannot read {path}: {error.strerror}", hint)
        raise RuleError([problem], rules.path, rules.source) from None


def to_source(rules: RuleFile, table: TagTable | None = None, *, every_rule: bool = True) -> str:
    """The module's source. Raises `RuleError` where the rules have errors."""
    tagset = tagset_of(rules, table)
    if errors := find_errors(rules, tagset):
        raise RuleError(errors, rules.path, rules.source)
    return generate(prune(rules) if rules.is_tree and not every_rule else rules, tagset)


def to_program(rules: RuleFile, table: TagTable | None = None, *, every_rule: bool = True) -> Program:
    source = to_source(rules, table, every_rule=every_rule)
    return Program(compile(source, "<compiled rules>", "exec"), rules.path, table)


def compile_rules(rules: Pathname, output: Pathname | None = None, *, tagset: Pathname | None = None) -> None:
    """Compile a tree or an IF/THEN file to a module, written to `output` or to standard output."""
    protect([rules, tagset], output)
    write_text(output, to_source(read(rules), read_table(tagset) if tagset else None))
    if output and Path(output).suffix == ".py" and Path(output).is_file():
        # Python takes longer to read a large module than a merge takes on a small file.
        with suppress(OSError):
            py_compile.compile(str(output), invalidation_mode=py_compile.PycInvalidationMode.CHECKED_HASH)
