"""The rules for one target while passes rewrite them, and the one question that every pass asks."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ...grammar.nodes import DEFAULT_TAGGER, Choose, Comment, Rule, RuleFile, Statement
from ..logic import ANY, Box, as_boxes
from ..search import Index, TooHard, before, members
from .reword import reword

#: A change that is not proved safe in so many steps is not made.
STEPS = 200


class Draft:
    """Rules keep their numbers through every change. The number after the last is the default's."""

    def __init__(self, file: RuleFile, target: str) -> None:
        self.file = file
        self.rules = file.choosing(target)
        self._places = [n for n, s in enumerate(file.statements) if _chooses(s, target)]
        self._winners: list[int | None] = [rule.tagger for rule in self.rules]
        self._winners.append(DEFAULT_TAGGER if target == "Tagger" else None)
        self._index = Index([*as_boxes(file, self.rules), {}])
        self._live = before(len(self._winners))
        self._scored = sum(1 << n for n, rule in enumerate(self.rules) if rule.confidence is not None)
        #: For a rule that was merged into another: that rule, which takes over its comments.
        self._heirs: dict[int, int] = {}

    def numbers(self) -> list[int]:
        return list(members(self._live & before(len(self.rules))))

    def box(self, number: int) -> Box:
        return self._index.boxes[number]

    def reachable(self, number: int) -> bool:
        return self._escapes(self.box(number), self._live & before(number))

    def _escapes(self, box: Box, rules: int) -> bool:
        try:
            return self._index.escape(box, rules, STEPS) is not None
        except TooHard:
            return True

    def _takers(self, region: Box, others: int, among: int, unlike: int | None = None) -> Iterator[int]:
        """The rules `among` the `others` that fire in a region, and do not choose as rule `unlike` does."""
        for other, overlap in self._index.overlaps(region, others & among):
            counts = unlike is None or self._winners[other] != self._winners[unlike]
            if counts and self._escapes(overlap, others & before(other)):
                yield other

    def rival(self, region: Box, number: int, among: int, ignoring: int = 0) -> int | None:
        """The first rule of those given that would choose otherwise in the region, but for this one."""
        return next(self._takers(region, self._live & ~(1 << number | ignoring), among, number), None)

    def unscore(self, region: Box, number: int, among: int) -> None:
        """Forget the confidence of each rule whose cases change as this one leaves or enters a region."""
        for other in list(self._takers(region, self._live & ~(1 << number), among & self._scored)):
            self._scored &= ~(1 << other)

    def drop(self, number: int, heir: int | None = None) -> None:
        self._live &= ~(1 << number)
        if heir is not None:
            self._heirs[number] = heir

    def rewrite(self, number: int, box: Box) -> None:
        """Give a rule other conditions."""
        box = {key: values for key, values in box.items() if values != ANY}
        if box != self.box(number):
            self._index.replace(number, box)
            self._scored &= ~(1 << number)
        self.rules[number] = reword(self.file, self.rules[number], box)

    def finish(self) -> RuleFile:
        """The file with these rules in their places. The comment above a rule goes where the rule goes."""
        slots: list[list[Statement]] = [[statement] for statement in self.file.statements]
        notes: dict[int, list[str]] = {}
        for number, place in enumerate(self._places):
            above = self.file.statements[place - 1] if place else None
            heir = number
            while heir in self._heirs:
                heir = self._heirs[heir]
            slots[place] = []
            if isinstance(above, Comment) and not above.detached:
                notes.setdefault(heir, []).extend(above.lines)
                # The comment that opens the file may be about all of it.
                orphan = place == 1 and not self._live >> heir & 1
                slots[place - 1] = [replace(above, detached=True)] if orphan else []
            if heir != number:
                notes.setdefault(heir, []).extend(_comments(self.rules[number]))
        for number in self.numbers():
            rule = self.rules[number]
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
