"""The lexicon that learned rules may ask: that of `--lexicon`, with any that the kept rules name."""

import os
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ..grammar.diagnostics import RuleError
from ..grammar.nodes import LexiconName, RuleFile, Text
from ..runtime.errors import Pathname, UsageError
from ..runtime.lexicon.lookup import Lexicon
from ..runtime.lexicon.read import read_lexicon
from ..runtime.program import Program
from ..runtime.tags.tagset import TagTable
from .build import checked_tagset, checked_to_program
from .lexicons import find_lexicon_errors, lexicon_files
from .tagsets import beside


@dataclass(frozen=True)
class NamedLexicon:
    #: With whole paths.
    statements: tuple[LexiconName, ...]
    lexicon: Lexicon

    def statements_for(self, output: Pathname | None) -> list[LexiconName]:
        """The lines of a rule file at `output` or, without one, in the working folder."""
        folder = Path(output).parent.resolve() if output else Path.cwd()
        return [replace(each, path=Text(_from(folder, each.path.text))) for each in self.statements]

    def program(self, rules: RuleFile, table: TagTable | None) -> Program:
        """Learning compiles many programs, so they share the lexicon rather than each carry it."""
        tagset = checked_tagset(replace(rules, statements=(*self.statements, *rules.statements)), table)
        program = checked_to_program(rules, tagset, table, every_rule=True)
        program.lexicon = self.lexicon
        return program


def _from(folder: Path, path: str) -> str:
    # On Windows the two may be on different drives.
    with suppress(ValueError):
        path = os.path.relpath(path, folder)
    return Path(path).as_posix()


def read_named(given: Pathname | None, kept: RuleFile, gold: str) -> NamedLexicon | None:
    if errors := list(find_lexicon_errors(kept)) if kept.lexicons else []:
        raise RuleError(errors, kept.path, kept.source)
    files = [(beside(kept, each.path.text), each.columns) for each in kept.lexicons]
    files += [(Path(given), None)] if given else []
    statements = tuple(dict.fromkeys(LexiconName(Text(str(path.resolve())), named) for path, named in files))
    if not statements:
        return None
    if any(os.path.exists(gold) and os.path.samefile(each.path.text, gold) for each in statements):
        raise UsageError(
            f"{gold} cannot be both the gold and the lexicon: it would list every right answer, and rules "
            "would trust it on words that it lacks. Split the file, and use one part for each"
        )
    return NamedLexicon(statements, Lexicon(read_lexicon(lexicon_files(RuleFile(statements)))))
