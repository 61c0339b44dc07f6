"""From a rule file to a module on disk, or to a program in memory."""

import py_compile
from contextlib import suppress
from pathlib import Path

from ..grammar.diagnostics import RuleError
from ..grammar.nodes import RuleFile
from ..grammar.parser import read
from ..runtime.errors import Pathname
from ..runtime.output import protect, write_text
from ..runtime.program import Program
from ..runtime.tagset import Tagset, TagTable, read_table
from .errors import find_errors
from .generate import generate
from .prune import prune
from .tables import named_tables, tagset_of


def _checked_tagset(rules: RuleFile, table: TagTable | None) -> Tagset | None:
    tagset = tagset_of(rules, table)
    if errors := find_errors(rules, tagset):
        raise RuleError(errors, rules.path, rules.source)
    return tagset


def to_source(rules: RuleFile, table: TagTable | None = None) -> str:
    """The module's source. Raises `RuleError` where the rules have errors."""
    return generate(rules, _checked_tagset(rules, table))


def to_program(rules: RuleFile, table: TagTable | None = None, *, every_rule: bool = True) -> Program:
    tagset = _checked_tagset(rules, table)
    # A table that the program is given need not be written into its code and read back.
    source = generate(
        prune(rules) if rules.is_tree and not every_rule else rules, None if tagset is table else tagset
    )
    program = Program(compile(source, "<compiled rules>", "exec"), rules.path, table)
    program.files += map(str, named_tables(rules))
    # No tagset was named, so only now is it settled that attributes are UD's.
    unnamed = type(program.tagset) is Tagset and program.needs_ud
    if unnamed and (errors := find_errors(rules, program.tagset)):
        raise RuleError(errors, rules.path, rules.source)
    return program


def compile_rules(rules: Pathname, output: Pathname | None = None, *, tagset: Pathname | None = None) -> None:
    """Compile a tree or an IF/THEN file to a module, written to `output` or to standard output."""
    parsed = read(rules)
    protect([rules, tagset, *named_tables(parsed)], output)
    write_text(output, to_source(parsed, read_table(tagset) if tagset else None))
    # Python's own compiler needs the memory.
    del parsed
    if output and Path(output).suffix == ".py" and Path(output).is_file():
        # Python takes longer to read a large module than a merge takes on a small file.
        with suppress(OSError):
            py_compile.compile(str(output), invalidation_mode=py_compile.PycInvalidationMode.CHECKED_HASH)
