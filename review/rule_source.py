"""Rules together with their text, so that a decision can quote its rule."""

import os
import re
from dataclasses import replace
from functools import cached_property
from typing import Self

from ..compiler.build import checked_tagset, checked_to_program
from ..compiler.load import is_module
from ..compiler.lower import Lowering
from ..compiler.origin import source_name
from ..compiler.places import place_of
from ..compiler.tagsets import named_files
from ..grammar.comments import without_comments
from ..grammar.nodes import (
    DEFAULT_RULE,
    Condition,
    Correct,
    OtherFeature,
    Rule,
    RuleFile,
    Text,
    Weigh,
)
from ..grammar.parser import read
from ..grammar.printer import format_statement
from ..runtime.engine.reasons import Citation
from ..runtime.errors import Pathname
from ..runtime.program import Place, Program, load_module
from ..runtime.tags.tagset import Tagset, TagTable, read_table


class RuleSource:
    """A tree, an IF/THEN file or a compiled module. Only with `every_rule` can its rules be cited."""

    def __init__(self, rules: Pathname, tagset: Pathname | None = None, *, every_rule: bool = True) -> None:
        self.path = os.fspath(rules)
        #: None for a compiled module, which keeps only its rules' lines.
        self.source = None if is_module(rules) else read(rules)
        self._table = read_table(tagset) if tagset else None
        self._every_rule = every_rule

    @classmethod
    def from_source(cls, source: RuleFile, table: TagTable | None) -> Self:
        """Rules that have been parsed already."""
        rules = cls.__new__(cls)
        rules.path, rules.source, rules._table, rules._every_rule = source.path, source, table, True
        return rules

    @cached_property
    def program(self) -> Program:
        if not self.source:
            return load_module(self.path, self._table)
        return checked_to_program(self.source, self.checked_tagset, self._table, self._every_rule)

    @cached_property
    def checked_tagset(self) -> Tagset | None:
        """The rules' tagset, if they have one: unlike running them, reading them needs none.

        Raises `RuleError` where the rules have errors.
        """
        return checked_tagset(self.source, self._table) if self.source else self.program.tagset

    @cached_property
    def name(self) -> str:
        """The file that the rules' lines refer to."""
        return self.path if self.source else source_name(self.path)

    @property
    def files(self) -> list[Pathname]:
        """The rules' file, any tag table that was given, and the files that it names."""
        named = named_files(self.source) if self.source else []
        return [self.path, *named, *([self._table.name] if self._table else [])]

    def place(self, where: Place | Rule | None) -> str:
        """A rule's file and line, after its name if it has one. None is the default."""
        if isinstance(where, Rule) and self.source:
            where = place_of(self.source, where)
        return (where if isinstance(where, Place) else Place(0)).under(self.name)

    def cite(self, index: int) -> Citation | None:
        return cite(self.source, index) if self.source else None


def cite(rules: RuleFile, index: int) -> Citation:
    rule = rules.rules[index] if index < len(rules.rules) else DEFAULT_RULE
    bare = replace(rule, comments=(), name=None, conditions=without_comments(rule.conditions))
    if isinstance(rule.action, Weigh):
        return Citation(_in_brief(bare), ())
    names = [name for condition in rule.conditions for name in condition.features]
    if isinstance(rule.action, Correct):
        names += (edit.value for edit in rule.action.edits if isinstance(edit.value, OtherFeature))
    features = dict.fromkeys(map(Lowering(rules).feature, names))
    return Citation(format_statement(bare, rules.taggers), tuple(features))


def _in_brief(rule: Rule) -> str:
    """A rule on one line, with its long sets cut short, since a decision cites many weighted rules."""
    conditions = (
        replace(each, operand=(*each.operand[:3], Text("…")))
        if isinstance(each, Condition) and isinstance(each.operand, tuple) and len(each.operand) > 4
        else each
        for each in rule.conditions
    )
    return re.sub(r"\n *", " ", format_statement(replace(rule, conditions=tuple(conditions))))
