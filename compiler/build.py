"""From a rule file to a module on disk, or to a program in memory."""

import marshal
import shutil
from contextlib import suppress
from importlib.util import MAGIC_NUMBER, cache_from_source, source_hash
from pathlib import Path

from ..grammar.diagnostics import RuleError
from ..grammar.nodes import RuleFile
from ..grammar.parser import read
from ..runtime.bytecode import compile_module
from ..runtime.errors import InputError, Pathname
from ..runtime.output import open_output, protect, write_text
from ..runtime.program import Program, UnknownValue
from ..runtime.tags.tagset import Tagset, TagTable, read_table
from .checks.names import find_errors
from .load import is_module
from .origin import record_source
from .passes.prune import prune
from .tagsets import named_files, tagset_of
from .targets.module import generate


def checked_tagset(rules: RuleFile, table: TagTable | None) -> Tagset | None:
    """The rules' tagset, if they have one. Raises `RuleError` where they have errors."""
    tagset = tagset_of(rules, table)
    _refuse_errors(rules, tagset)
    return tagset


def _refuse_errors(rules: RuleFile, tagset: Tagset | None) -> None:
    if errors := find_errors(rules, tagset):
        raise RuleError(errors, rules.path, rules.source) from None


def to_source(rules: RuleFile, table: TagTable | None = None) -> str:
    """The module's source. Raises `RuleError` where the rules have errors."""
    return generate(rules, checked_tagset(rules, table))


def to_program(rules: RuleFile, table: TagTable | None = None, *, every_rule: bool = True) -> Program:
    return checked_to_program(rules, checked_tagset(rules, table), table, every_rule)


def checked_to_program(
    rules: RuleFile,
    tagset: Tagset | None,
    table: TagTable | None,
    every_rule: bool,
    list_choices: bool = False,
) -> Program:
    """As `to_program`, for rules that `checked_tagset` has passed."""
    # A table that the program is given need not be written into its code and read back.
    source = generate(
        prune(rules) if rules.is_tree and not every_rule else rules,
        tagset,
        carry_table=tagset is not table,
        list_choices=list_choices,
    )
    try:
        program = Program(source, rules.path, table)
    except UnknownValue:
        # No tagset was named, so only now is it settled that attributes are UD's. Say where the value is.
        _refuse_errors(rules, Tagset())
        raise
    program.files += map(str, named_files(rules))
    return program


def compile_rules(rules: Pathname, output: Pathname | None = None, *, tagset: Pathname | None = None) -> None:
    """Compile a tree or an IF/THEN file to a module, written to `output` or to standard output."""
    parsed = read(rules)
    protect([rules, tagset, *named_files(parsed)], output)
    path = Path(output) if output and (Path(output).is_file() or not Path(output).exists()) else None
    if path and not is_module(path):
        raise InputError(f"{output}: a module's name must end in .py, for merge to tell it from a rule file")
    write_text(output, to_source(parsed, read_table(tagset) if tagset else None))
    # Python's own compiler needs the memory.
    del parsed
    if path:
        with suppress(OSError, InputError):
            _write_bytecode(path)
        record_source(path, rules)


def _write_bytecode(path: Path) -> None:
    """Python takes longer to read a large module than a merge takes on a small file."""
    source, bytecode = path.read_bytes(), Path(cache_from_source(str(path)))
    # The flags of PEP 552 have Python check it against the source's hash.
    header = MAGIC_NUMBER + (0b11).to_bytes(4, "little") + source_hash(source)
    bytecode.parent.mkdir(parents=True, exist_ok=True)
    with open_output(bytecode) as file:
        file.writelines([header, marshal.dumps(compile_module(source.decode(), str(path)))])
    shutil.copymode(path, bytecode)
