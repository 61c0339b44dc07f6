"""Where a rule is written, as compiled modules and reviews cite it."""

import os
from pathlib import Path

from ..grammar.nodes import Rule, RuleFile
from ..grammar.sources import locate
from ..runtime.program import Place


def place_of(file: RuleFile, rule: Rule) -> Place:
    path, line = locate(file.source, rule.span.line) if file.included else ("", rule.span.line)
    return Place(line, rule.name.text if rule.name else "", path and from_its_folder(file, path))


def from_its_folder(file: RuleFile, path: str) -> str:
    """An included file's path, which is then the same wherever the rules are compiled from."""
    return Path(os.path.relpath(path, Path(file.path).parent)).as_posix()
