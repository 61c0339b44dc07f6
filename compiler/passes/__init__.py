"""Simplification: fewer, shorter rules that decide the same on every input, unknown values included.

A rule keeps its confidence only while its conditions, and the cases that it decides, stay the same.
"""

from dataclasses import replace
from itertools import cycle

from ...grammar.nodes import DEFAULT_RULE, TARGETS, RuleFile
from ..analysis.lists import is_layered
from ..analysis.regions import Regions
from ..checks.weights import is_weighted
from .conditions import drop_implied_conditions, join_conditions
from .draft import Draft
from .drop import drop_exceptions, drop_redundant, drop_unreachable
from .merge import merge_siblings

#: Siblings are merged before they lose conditions, after which they may no longer look alike.
PASSES = (
    join_conditions,
    drop_unreachable,
    drop_redundant,
    merge_siblings,
    drop_implied_conditions,
    drop_exceptions,
)


def simplify(rules: RuleFile) -> RuleFile:
    """Run the passes until none has more to do. Statements that choose no tagger are left as they are."""
    # Above weights, even a rule that repeats the default matters: it makes the choice final.
    for target in ("Lemma",) if is_weighted(rules) else TARGETS:
        if not rules.choosing(target):
            continue
        draft = Draft(rules, target)
        turns, idle = cycle(PASSES), 0
        while idle < len(PASSES):
            changes = draft.changes
            next(turns)(draft)
            idle = idle + 1 if draft.changes == changes else 0
        # Its last rule for a layer, or with a UD value, bears on what a file's other rules mean.
        shorter = draft.finish()
        is_alike = is_layered(shorter) == is_layered(rules) and Regions(shorter).is_ud == Regions(rules).is_ud
        if is_alike and draft.is_faithful:
            rules = shorter
    # A file needs a rule. This one says what happens without any.
    otherwise = () if rules.rules else (DEFAULT_RULE,)
    return replace(rules, statements=rules.statements + otherwise)
