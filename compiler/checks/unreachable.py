"""Warn of rules that can never fire: repeated, shadowed by earlier ones, or impossible under the tagset."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace

from ...grammar.diagnostics import Diagnostic
from ...grammar.nodes import TARGETS, Correct, Rule, RuleFile, Span
from ...runtime.features.registry import parse_feature
from ...runtime.tags.tagset import Tagset
from ..analysis.impossible import Impossibilities
from ..analysis.lists import in_turn, is_layered
from ..analysis.regions import (
    ANY,
    Box,
    Key,
    Regions,
    TooHard,
    example,
    features_in,
    meet,
    multi_valued,
    unsettled,
)
from ..analysis.solver import Index, before, is_empty, members
from .names import contradiction

#: The steps that the search for shadowed rules may take in a file. Each rule has an equal share, or two.
STEPS = 100_000
#: In a longer file, a rule that only a value outside the tagset could reach is not reported.
SHORT = 500


def find_unused(rules: RuleFile, tagset: Tagset | None, errors: list[Span]) -> Iterator[Diagnostic]:
    """At most one warning for a rule, and none for a rule with an error or a node below a reported one."""
    errors = sorted(errors)
    regions = Regions(rules, multi_valued([rules], tagset))
    for target in filter(rules.choosing, TARGETS):
        listed = (
            in_turn(rules, target) if target != "Tagger" and is_layered(rules) else rules.choosing(target)
        )
        sound = [rule for rule in listed if not _holds_any(rule.span, errors)]
        why_unused = _Reachability(regions, sound, tagset)
        reported: set[int] = set()
        # Backwards, a tree's nodes come before their children.
        for number, rule in reversed(list(enumerate(sound))):
            if rule.action.target != target:
                continue
            if rules.is_tree and not reported.isdisjoint(map(id, rule.conditions)):
                continue
            if problem := why_unused(number):
                reported.update(map(id, rule.conditions[-1:]))
                yield problem
    # Setting one of several values drops the others, so here a test must be of the whole value.
    yield from _idle_corrections(rules, Regions(rules), tagset, errors)


def _idle_corrections(
    file: RuleFile, regions: Regions, tagset: Tagset | None, errors: list[Span]
) -> Iterator[Diagnostic]:
    """Every correction runs, so none shadows another. It may still be impossible, or change nothing."""
    found = [
        (r, r.action) for r in file.rules if isinstance(r.action, Correct) and not _holds_any(r.span, errors)
    ]
    boxes = [regions.box(rule) for rule, _ in found]
    # Among more taggers, fewer tests are impossible, and the file may be meant for more than it names.
    impossible = Impossibilities(boxes, tagset if found else None, taggers=3)
    for (rule, action), box in zip(found, boxes):
        changes = (replace(edit.outcome, negated=not edit.outcome.negated) for edit in action.edits)
        changing = [replace(rule, conditions=(*rule.conditions, change)) for change in changes]
        if problem := _impossibility(regions, rule, impossible.culprits(box)):
            yield problem
        elif not is_empty(box) and all(is_empty(regions.box(each)) for each in changing):
            message = f"this correction changes nothing: {action.part.text} has this value already"
            yield Diagnostic("W011", action.span, message)


def _impossibility(regions: Regions, rule: Rule, culprits: list[Key]) -> Diagnostic | None:
    if not culprits:
        return None
    tested = [c for c in rule.conditions if regions.test(c)[0] in culprits]
    names = " and ".join(sorted(features_in(culprits)))
    return Diagnostic("W004", tested[-1].span, f"no known tags pass the tests on {names}")


def _holds_any(span: Span, places: list[Span]) -> bool:
    index = bisect_left(places, span[:2])
    return index < len(places) and places[index][:2] < span[2:]


class _Reachability:
    def __init__(self, regions: Regions, rules: list[Rule], tagset: Tagset | None) -> None:
        self._regions, self._rules = regions, rules
        self._index = Index(map(regions.box, rules))
        first: dict[frozenset[object], int] = {}
        self._twins = [first.setdefault(frozenset(box.items()), n) for n, box in enumerate(self._index.boxes)]
        names = sorted(features_in({key for box in self._index.boxes for key in box}))
        taggers = [feature.tagger for name in names if (feature := parse_feature(name))]
        most = max([2, *taggers, *(rule.tagger for rule in rules)])
        self._impossible = Impossibilities(self._index.boxes, tagset if rules else None, most)
        self._bounds: Box = {
            name: bounds for name in names if (bounds := self._impossible.bounds(name)) != ANY
        }

    def __call__(self, number: int) -> Diagnostic | None:
        rule, box = self._rules[number], self._index.boxes[number]
        if not rule.span.line:
            return None
        if is_empty(box):
            return contradiction(self._regions, rule, "W001")
        if self._twins[number] != number:
            twin = self._rules[self._twins[number]]
            outcome = "" if twin.action == rule.action else ", which chooses otherwise and wins"
            message = (
                f"this rule repeats the conditions on {self._regions.file.cite(twin.span.line)}{outcome}"
            )
            return Diagnostic("W002", rule.span, message, "keep one of the two")
        if problem := _impossibility(self._regions, rule, self._impossible.culprits(box)):
            return problem
        return self._shadowed(number) if box else None

    def _shadowed(self, number: int) -> Diagnostic | None:
        rule, box = self._rules[number], self._index.boxes[number]
        # A learned rule often stands behind tests for every known value, to catch the unknown ones.
        if rule.confidence is None and len(self._rules) <= SHORT:
            known = meet(box, self._bounds)
            box = known if known and not is_empty(known) else box
        try:
            if self._index.escape(box, before(number), max(STEPS // len(self._rules), 2)) is not None:
                return None
            case = self._index.escape(box, 0, STEPS // SHORT)
        except TooHard:
            return None
        if case is None:
            return None
        catching = members(self._index.holding(example(case) or {}, before(number)))
        first = next(catching)
        alone = not unsettled(box, self._index.boxes[first])
        line = self._regions.file.cite(self._rules[first].span.line)
        takers = f"the rule on {line} takes" if alone else f"earlier rules, such as that on {line}, take"
        hint = "the first rule that holds wins, so put the narrower rule first"
        return Diagnostic("W003", rule.span, f"this rule never fires: {takers} all its cases", hint)
