"""Get a program from any form of rules. A module, or rules from the cache, load without Lark or Jinja."""

import os

from ..runtime.errors import Pathname
from ..runtime.program import Program, load_module
from ..runtime.tags.tagset import read_table


def is_module(rules: Pathname) -> bool:
    return os.fspath(rules).lower().endswith(".py")


def load_rules(rules: Pathname, tagset: Pathname | None = None, *, every_rule: bool = True) -> Program:
    """Load a tree, an IF/THEN file or a compiled module, with its tag table if it needs one.

    Without `every_rule`, rules that change no decision are left out, so that the rest compile sooner.
    Decisions then cite the rule that stands in for them.
    """
    table = read_table(tagset) if tagset else None
    if is_module(rules):
        return load_module(rules, table)
    from .cache import cached

    def build() -> Program:
        from ..grammar.parser import read
        from .build import to_program

        return to_program(read(rules), table, every_rule=every_rule)

    return cached(rules, table, every_rule, build)


def first_tagger(tagset: Pathname | None = None) -> Program:
    """A program that keeps the first input's tags, however few the inputs."""
    from ..grammar.nodes import Choose, Rule, RuleFile
    from .build import to_program

    return to_program(RuleFile((Rule((), Choose("Tagger", 1)),)), read_table(tagset) if tagset else None)
