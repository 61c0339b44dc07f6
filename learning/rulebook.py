"""Compiled rules together with their text, so that a decision can quote its rule."""

import os
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ..compiler.build import to_program
from ..grammar.nodes import OtherFeature, RuleFile, TagsetName
from ..grammar.parser import read
from ..grammar.printer import format_statement
from ..runtime.errors import Pathname
from ..runtime.program import Program, load_module
from ..runtime.reasons import Citation
from ..runtime.tagset import read_table


class Rulebook(NamedTuple):
    program: Program
    #: None for a compiled module, which keeps only its rules' lines.
    source: RuleFile | None

    @property
    def name(self) -> str:
        """The file that the rules' lines refer to."""
        return self.source.path if self.source else str(self.program.module["SOURCE"])

    @property
    def files(self) -> list[Pathname]:
        """The rule file, and the tag table that it names."""
        statements = self.source.statements if self.source else ()
        folder = Path(self.program.name).parent
        return [self.program.name, *(folder / s.path.text for s in statements if isinstance(s, TagsetName))]

    def place(self, line: int) -> str:
        return f"{self.name}:{line}" if line else f"the default of {self.name}"

    def cite(self, index: int) -> Citation | None:
        if not self.source:
            return None
        if index >= len(self.source.rules):
            return Citation(f"ELSE Tagger = Tagger{self.program.rules[index][0]}", ())
        rule = self.source.rules[index]
        bare = replace(rule, comments=(), conditions=tuple(replace(c, comments=()) for c in rule.conditions))
        features = []
        for condition in rule.conditions:
            features.append(condition.feature.text)
            if isinstance(condition.operand, OtherFeature):
                features.append(condition.operand.text)
        return Citation(format_statement(bare), tuple(dict.fromkeys(features)))


def is_module(rules: Pathname) -> bool:
    return os.fspath(rules).lower().endswith(".py")


def open_rulebook(rules: Pathname, tagset: Pathname | None = None, *, every_rule: bool = True) -> Rulebook:
    """Load a tree, an IF/THEN file or a compiled module. Only with `every_rule` can its rules be cited."""
    table = read_table(tagset) if tagset else None
    if is_module(rules):
        return Rulebook(load_module(rules, table), None)
    source = read(rules)
    return Rulebook(to_program(source, table, every_rule=every_rule), source)
