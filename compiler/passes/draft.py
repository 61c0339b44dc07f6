"""The rules for one target while passes rewrite them, and the one question that every pass asks."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ...grammar.nodes import DEFAULT_RULE, Choose, Comment, Example, Rule, RuleFile, Statement
from ..analysis.lists import is_layered, ranks
from ..analysis.regions import ANY, Box, Regions, TooHard, features_in, multi_valued
from ..analysis.solver import Index, after, before
from .reword import Wording

#: A change that is not proved safe in so many steps is not made.
STEPS = 200


class Draft:
    """Rules keep tkept numbers through every change. The number after the last is the default's."""

    def __init__(self, file: RuleFile, target: str) -> None:
        self.file = file
        self.rules = file.choosing(target)
        self._places = [n for n, s in enumerate(file.statements) if _chooses(s, target)]
        self._regions = regions = Regions(file, multi_valued([file]))
        self._wording = Wording(regions, self.rules)
        actions = [*(rule.action for rule in self.rules), DEFAULT_RULE.action if target == "Tagger" else None]
        #: Rules are interchangeable where they choose alike, and yield to the same rules of other lists.
        kinds: dict[object, int] = {}
        self.winners = [kinds.setdefault(each, len(kinds)) for each in zip(actions, ranks(file, target))]
        #: Where a winner lacks a layer, the ELSE decides it, even if no case is left for it otherwise.
        self.otherwise = next((n for n, rule in enumerate(self.rules) if not rule.conditions), None)
        #: A file that leaves the default unsaid may be given one.
        self._may_add_else = target == "Tagger" and self.otherwise is None and not is_layered(file)
        self._index = Index([*map(regions.box, self.rules), {}])
        self._live = before(len(self.winners))
        self._scored = sum(1 << n for n, rule in enumerate(self.rules) if rule.confidence is not None)
        #: For each dropped rule: the one that it was merged into, which takes over its comments.
        self._dropped: dict[int, int | None] = {}
        #: How often a rule has been dropped or reworded.
        self.changes = 0
        #: False once a rule reads another layer than it should, as `Tag` may when it loses some values.
        self.is_faithful = True

    def numbers(self) -> list[int]:
        return [number for number in range(len(self.rules)) if number not in self._dropped]

    def after(self, number: int) -> int:
        return after(number, self._live)

    def box(self, number: int) -> Box:
        return self._index.boxes[number]

    def needs_a_condition(self, number: int) -> bool:
        """Whether the rule is down to one test, without which it would be an ELSE that means otherwise."""
        if self._may_add_else:
            return False
        last = -1 if self.otherwise is None else self.otherwise
        return len(self.box(number)) == 1 and self.winners[number] != self.winners[last]

    def reachable(self, number: int) -> bool:
        if number == self.otherwise and all(self.box(n) for n in self.numbers() if n < number):
            return True
        return self._escapes(self.box(number), self._live & before(number))

    def _escapes(self, box: Box, rules: int) -> bool:
        try:
            return self._index.escape(box, rules, STEPS) is not None
        except TooHard:
            return True

    def _takers(self, region: Box, number: int, among: int, gone: int, unlike: bool) -> Iterator[int]:
        """The rules `among` some that fire in a region once this one, and the rule `gone`, are left out."""
        for other, overlap in self._index.overlaps(region, among):
            if not unlike or self.winners[other] != self.winners[number]:
                earlier = self._live & before(other)
                for left_out in {number, gone}:
                    if left_out < other:
                        earlier ^= 1 << left_out
                if self._escapes(overlap, earlier):
                    yield other

    def rival(self, region: Box, number: int, among: int, ignoring: int | None = None) -> int | None:
        """The first of some other live rules that would choose otherwise in the region, but for this one."""
        return next(self._takers(region, number, among, number if ignoring is None else ignoring, True), None)

    def unscore(self, region: Box, number: int, among: int) -> None:
        """Forget the confidence of each rule whose cases change as this one leaves or enters a region."""
        for other in list(self._takers(region, number, among & self._scored, number, False)):
            self._scored ^= 1 << other

    def drop(self, number: int, into: int | None = None) -> None:
        self.changes += 1
        self._live ^= 1 << number
        self._dropped[number] = into

    def rewrite(self, number: int, box: Box) -> None:
        """Give a rule other conditions."""
        box = {key: values for key, values in box.items() if values != ANY}
        if box != self.box(number):
            self._index.replace(number, box)
            self._scored &= ~(1 << number)
        reworded = self._wording.reword(self.rules[number], box)
        self.changes += reworded != self.rules[number]
        self.rules[number] = reworded
        self.is_faithful &= features_in(self._regions.box(reworded)) == features_in(box)

    def finish(self) -> RuleFile:
        """The file with these rules in tkept places. A rule's comment and examples go where it goes."""
        slots: list[list[Statement]] = [[statement] for statement in self.file.statements]
        notes: dict[int, list[str]] = {}
        examples: dict[int, tuple[Example, ...]] = {}
        for number, place in enumerate(self._places):
            above = self.file.statements[place - 1] if place else None
            kept = number
            while (following := self._dropped.get(kept)) is not None:
                kept = following
            slots[place] = []
            examples[kept] = examples.get(kept, ()) + self.rules[number].examples
            if isinstance(above, Comment) and not above.detached:
                notes.setdefault(kept, []).extend(above.lines)
                # The comment that opens the file may be about all of it.
                orphan = place == 1 and kept in self._dropped
                slots[place - 1] = [replace(above, detached=True)] if orphan else []
            if kept != number:
                notes.setdefault(kept, []).extend(_comments(self.rules[number]))
        for number in self.numbers():
            rule = replace(self.rules[number], examples=examples[number])
            if not self._scored >> number & 1:
                rule = replace(rule, confidence=None, support=None)
            slots[self._places[number]] = (
                [Comment(tuple(notes[number])), rule] if notes.get(number) else [rule]
            )
        return replace(self.file, statements=tuple(s for slot in slots for s in slot), is_tree=False)


def _chooses(statement: Statement, target: str) -> bool:
    action = statement.action if isinstance(statement, Rule) else None
    return isinstance(action, Choose) and action.target == target


def _comments(rule: Rule) -> Iterable[str]:
    return [*(comment for condition in rule.conditions for comment in condition.comments), *rule.comments]
