"""Rules in, Python source out. The same rules give the same bytes. They must have passed their checks."""

from collections.abc import Iterable
from functools import cache
from json import JSONEncoder
from pathlib import Path

from jinja2 import Environment, StrictUndefined, Template

from ...grammar.nodes import DEFAULT_TAGGER, Choose, Condition, Correct, OtherFeature, RuleFile
from ...runtime.features.registry import by_source
from ...runtime.program import FORMAT
from ...runtime.tags.tagset import OpenTagset, Tagset, TagTable
from .plan import Pending, Test, plan
from .statements import Emitter
from .weight_tables import compile_weights

#: Each entry point: what its rules set, and who wins where none holds. None lets the lemma follow the tag.
_STAGES = {"choose_tag": ("Tagger", DEFAULT_TAGGER), "choose_lemma": ("Lemma", None)}
#: The lengths at which a list of choices runs faster as data than as a function. That needs numpy, whose
#: loading would slow a small merge, so choices are listed only beside corrections, which load it anyway.
_LISTED = range(32, 1025)


def generate(rules: RuleFile, tagset: Tagset | None = None) -> str:
    """The module's source. Its RULES are the file's rules in order, then each entry point's default."""
    tests = {id(condition): _test(rules, condition) for condition in rules.conditions()}
    outcomes: list[tuple[int | None, int]] = [
        (rule.action.tagger if isinstance(rule.action, Choose) else None, rule.span.line)
        for rule in rules.rules
    ]
    stages = []
    lists: dict[str, list[Pending]] = {}
    for entry, (target, default) in _STAGES.items():
        pending = [
            Pending(number, tuple([tests[id(condition)] for condition in rule.conditions]))
            for number, rule in enumerate(rules.rules)
            if rule.action.target == target
        ]
        if pending or default:
            pending.append(Pending(len(outcomes), ()))
            outcomes.append((default, 0))
            lists[entry] = pending
            features = _features({test for rule in pending for test in rule.tests})
            stages.append(Emitter(entry, features, plan(pending), [line for _, line in outcomes]))
    correcting = [
        (Pending(number, tuple(tests[id(condition)] for condition in rule.conditions)), rule.action)
        for number, rule in enumerate(rules.rules)
        if isinstance(rule.action, Correct)
    ]
    # What a correction sets must exist in the tagset, just as if it were tested.
    asked = {*tests.values(), *(_test(rules, action.outcome) for _, action in correcting)}
    named = [f.tagger for group in by_source(_features(asked)).values() for f in group]
    return _template().render(
        format=FORMAT,
        source=Path(rules.path).name,
        taggers=max([2, *named, *(tagger or 0 for tagger, _ in outcomes)]),
        stages=stages,
        corrections=[
            (*_as_data(rule), action.part.text, action.value.text, isinstance(action.value, OtherFeature))
            for rule, action in correcting
        ],
        choices={
            entry: [*map(_as_data, listed)]
            for entry, listed in lists.items()
            if correcting and len(listed) in _LISTED
        },
        weights=compile_weights(rules),
        rules=outcomes,
        tested=_tested(asked),
        tagset=tagset.rows()
        if isinstance(tagset, TagTable)
        else "UD"
        if isinstance(tagset, OpenTagset)
        else None,
    )


def _as_data(rule: Pending) -> tuple[int, tuple[tuple[object, ...], ...]]:
    return rule.number, tuple(map(tuple, rule.tests))


def _test(rules: RuleFile, condition: Condition) -> Test:
    if isinstance(condition.operand, OtherFeature):
        return Test(condition.feature.text, condition.operand.text, condition.negated)
    values = tuple(sorted({value.text for value in rules.values(condition)}))
    return Test(condition.feature.text, values, condition.negated)


def _features(tests: Iterable[Test]) -> list[str]:
    return sorted({name for test in tests for name in (test.feature, test.operand) if isinstance(name, str)})


def _tested(tests: set[Test]) -> dict[str, tuple[str, ...]]:
    features = {f.name: f for group in by_source(_features(tests)).values() for f in group}
    tested: dict[str, set[str]] = {f.base: set() for f in features.values() if f.attribute or f.base == "POS"}
    for name, operand, _ in tests:
        feature = features[name]
        if (
            (feature.attribute or feature.base == "POS")
            and not feature.agreement
            and not isinstance(operand, str)
        ):
            tested[feature.base].update(operand)
    for part, value in (term for each in features.values() if each.landmark for term in each.landmark.kind):
        tested.setdefault(part, set()).add(value)
    return {attribute: tuple(sorted(tested[attribute])) for attribute in sorted(tested)}


@cache
def _template() -> Template:
    environment = Environment(
        optimized=False, trim_blocks=True, keep_trailing_newline=True, undefined=StrictUndefined
    )
    environment.filters["repr"] = repr
    environment.filters["json"] = JSONEncoder(ensure_ascii=False).encode
    environment.filters["items"] = lambda row: ", ".join(map(repr, row)) + ","
    return environment.from_string((Path(__file__).parent / "templates/module.py.jinja").read_text("utf-8"))
