"""Turn a list of rules, of which the first that holds wins, into nested dispatch.

Neighbouring rules that begin by testing one feature share that test, which gives a tree back its shape.
Where the rules are too mixed for that, they are regrouped by feature whatever their order; each group
finds its own first rule, and the earliest of those wins. A rule is planned once, or once for each value
of one of its sets, so code grows in step with the source.
"""

from collections import Counter, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from typing import NamedTuple

from ...runtime.ir import Test

#: More runs than this are regrouped, more cases are looked up, and deeper blocks become functions.
MAX_RUNS = 16
MAX_CASES = 24
MAX_DEPTH = 12
#: Smaller groups are cheaper to test in line than to call.
MIN_GROUP = 4
#: The most rules in a function that several values of a look-up share.
MAX_SHARED = 16


class Inclusive(tuple[str, ...]):
    """The values of a test that also holds where a token has others beside them, so that it is no case."""


def not_skipped(number: int) -> Test:
    """A test of no feature, which holds unless the caller has asked for a later rule than this one."""
    return Test("", str(number), True)


class Pending(NamedTuple):
    """A rule's number and the tests that it has yet to pass."""

    number: int
    tests: tuple[Test, ...]
    copied: bool = False


#: Makes one in half the time of its constructor. A tree's rule is made anew for each of its levels.
_pending: Callable[[tuple[object, ...]], Pending] = partial(tuple.__new__, Pending)


class Return(NamedTuple):
    number: int


class If(NamedTuple):
    tests: tuple[Test, ...]
    body: "Block"
    #: The last rule inside, whose source the branch cites. In a tree, that is the branch's own node.
    number: int


class Switch(NamedTuple):
    """`If`s that test one feature for different values."""

    feature: str
    cases: list[If]


class Lookup(NamedTuple):
    """A wide `Switch`: each value leads straight to a rule, or to a function."""

    feature: str
    rules: dict[str, int]
    functions: "dict[str, Function]"


class Earliest(NamedTuple):
    """The earliest rule that any of the functions finds."""

    functions: "list[Function]"


Block = list[Return | If | Switch | Lookup | Earliest]


@dataclass
class Function:
    index: int
    #: The numbers of the first and last rule that it can return.
    first: int
    last: int
    body: Block = field(default_factory=list)


def plan(rules: list[Pending]) -> list[Function]:
    """The functions that decide among the rules, the entry point first."""
    planner = _Planner()
    planner.function(rules)
    # A queue rather than recursion, so that no tree is too deep.
    while planner.waiting:
        function, rules, regroup = planner.waiting.popleft()
        function.body = planner.block(rules, 0, regroup)
    return planner.functions


def _is_equality(test: Test) -> bool:
    return not test.negated and type(test.operand) is tuple


def _key(test: Test) -> str | Test:
    """What rules must share to share a branch: the feature of a plain equality, or else the whole test."""
    feature, operand, negated = test
    return feature if not negated and type(operand) is tuple and len(operand) == 1 else test


class _Planner:
    def __init__(self) -> None:
        self.functions: list[Function] = []
        self.waiting: deque[tuple[Function, list[Pending], bool]] = deque()

    def function(self, rules: list[Pending], regroup: bool = True) -> Function:
        function = Function(len(self.functions), rules[0].number, rules[-1].number)
        self.functions.append(function)
        self.waiting.append((function, rules, regroup))
        return function

    def block(self, rules: list[Pending], depth: int, regroup: bool = True) -> Block:
        ending: Block = []
        for index, rule in enumerate(rules):
            if not rule.tests:
                rules, ending = rules[:index], [Return(rule.number)]
                break
        if not rules:
            return ending
        if depth >= MAX_DEPTH:
            return [Earliest([self.function(rules)]), *ending]
        runs = [(key, list(run)) for key, run in groupby(rules, lambda rule: _key(rule.tests[0]))]
        if regroup and len(runs) > MAX_RUNS:
            groups = [self.function(group, regroup=False) for group in _regroup(rules)]
            return [Earliest(groups), *ending]
        return [self.dispatch(key, run, depth) for key, run in runs] + ending

    def dispatch(self, key: str | Test, run: list[Pending], depth: int) -> If | Switch | Lookup:
        if len(run) == 1:
            return If(run[0].tests, [Return(run[0].number)], run[0].number)
        cases: dict[Test, list[Pending]] = {}
        for number, tests, copied in run:
            cases.setdefault(tests[0], []).append(_pending((number, tests[1:], copied)))
        if isinstance(key, str) and len(cases) > MAX_CASES:
            return self.lookup(key, cases)
        branches = [
            If((test,), self.block(rules, depth + 1), rules[-1].number) for test, rules in cases.items()
        ]
        return Switch(key, branches) if isinstance(key, str) and len(branches) > 1 else branches[0]

    def lookup(self, feature: str, cases: dict[Test, list[Pending]]) -> Lookup:
        """Values with few rules share a function, since its heading would be longer than its body."""
        found = Lookup(feature, {}, {})
        shared: list[list[Pending]] = []
        for test, rules in cases.items():
            if not rules[0].tests:
                found.rules[test.values[0]] = rules[0].number
            elif len(rules) > MAX_SHARED // 2:
                found.functions[test.values[0]] = self.function(rules)
            else:
                if not shared or len(shared[-1]) + len(rules) > MAX_SHARED:
                    shared.append([])
                shared[-1] += (Pending(number, (test, *tests), copied) for number, tests, copied in rules)
        for rules in shared:
            function = self.function(sorted(rules, key=lambda rule: rule.number))
            found.functions.update({rule.tests[0].values[0]: function for rule in rules})
        return found


def _regroup(rules: list[Pending]) -> list[list[Pending]]:
    """Group each rule under the test that it shares with most others, and put that test first."""
    uses = Counter(test for rule in rules for test in rule.tests)

    def key(rule: Pending, test: Test) -> str | Test:
        # A set that few rules share is worth splitting into its values, but only one set of each rule.
        splits = _is_equality(test) and not rule.copied and uses[test] * MAX_CASES < len(rules)
        return test.feature if splits else _key(test)

    shared = Counter(key(rule, test) for rule in rules for test in rule.tests)
    variety = Counter(test.feature for test in uses)
    groups: dict[str | Test, list[Pending]] = {}
    for rule in rules:
        lead = max(rule.tests, key=lambda test: (shared[key(rule, test)], variety[test.feature]))
        rest = tuple(test for test in rule.tests if test != lead)
        group = key(rule, lead)
        leads = (
            [lead._replace(operand=(value,)) for value in lead.values] if isinstance(group, str) else [lead]
        )
        copied = rule.copied or len(leads) > 1
        groups.setdefault(group, []).extend(Pending(rule.number, (test, *rest), copied) for test in leads)
    large = [group for group in groups.values() if len(group) >= MIN_GROUP]
    others = [rule for group in groups.values() if len(group) < MIN_GROUP for rule in group]
    others.sort(key=lambda rule: rule.number)
    return sorted(filter(None, [*large, others]), key=lambda group: group[0].number)
