"""Rules in, Python source out. The same rules give the same bytes. They must have passed their checks."""

from collections.abc import Iterable
from functools import cache
from itertools import chain
from json import JSONEncoder
from pathlib import Path

from jinja2 import Environment, StrictUndefined, Template

from ...grammar.nodes import DEFAULT_TAGGER, RuleFile
from ...runtime.features.registry import OFFSETS, Feature, by_source
from ...runtime.ir import Choice, Correction, Rule, Test, features_of
from ...runtime.program import CHOOSERS, CORRECTOR, FORMAT
from ...runtime.tags.tagset import ABSENT, OpenTagset, Tagset, TagTable
from ..lower import lower
from ..origin import digest
from .plan import Pending, not_skipped, plan
from .statements import Emitter
from .weight_tables import compile_weights

#: A list of choices up to this long is written as data too, for the array tables. Those need numpy, whose
#: loading would slow a small merge, so that is done only beside corrections, which load it anyway.
_MAX_LISTED = 1024
_PREFIXES = {offset: prefix for prefix, offset in OFFSETS.items()}


def generate(file: RuleFile, tagset: Tagset | None = None, *, list_choices: bool = False) -> str:
    """The module's source. Its RULES are the file's rules in order, then each list's default."""
    rules = lower(file)
    lines = [rule.span.line for rule in file.rules]
    choices: dict[str, list[Rule]] = {}
    for target, entry in CHOOSERS.items():
        own = [rule for rule in rules if type(rule.action) is Choice and rule.action.target == target]
        if own or target == "Tagger":
            rules.append(Rule(len(rules), (), Choice(target, DEFAULT_TAGGER if target == "Tagger" else None)))
            lines.append(0)
            choices[entry] = [*own, rules[-1]]
    pending = {entry: [Pending(rule.number, rule.tests) for rule in own] for entry, own in choices.items()}
    if corrections := [rule for rule in rules if type(rule.action) is Correction]:
        pending[CORRECTOR] = [Pending(r.number, (*r.guards, not_skipped(r.number))) for r in corrections]
    functions = {
        entry: Emitter(entry, _features(rule.tests for rule in own), plan(own), lines)
        for entry, own in pending.items()
    }
    # What a correction sets must exist in the tagset, just as if it were tested.
    tests = set(chain.from_iterable(rule.guards for rule in rules))
    features = {each.name: each for each in chain(*by_source(_features([tests])).values())}
    winners = [rule.action.tagger if type(rule.action) is Choice else None for rule in rules]
    return _template().render(
        format=FORMAT,
        source=Path(file.path).name,
        digest=digest(file.source),
        taggers=max([2, *(each.tagger for each in features.values()), *filter(None, winners)]),
        functions=functions,
        edges={
            name: (_PREFIXES[features[name].offset], features[name].definition.edge)
            for entry in choices
            for name in functions[entry].features
            if features[name].offset
            and (features[name].agreement or features[name].definition.edge != ABSENT)
        },
        corrections=[(*_as_data(rule), *rule.action) for rule in corrections],
        choices={
            entry: [*map(_as_data, own)]
            for entry, own in choices.items()
            if (corrections or list_choices) and len(own) <= _MAX_LISTED
        },
        weights=compile_weights(rules),
        rules=list(zip(winners, lines)),
        tested=_tested(tests, features),
        tagset=tagset.rows()
        if isinstance(tagset, TagTable)
        else tagset.name
        if isinstance(tagset, OpenTagset)
        else None,
    )


def _as_data(rule: Rule) -> tuple[int, tuple[tuple[object, ...], ...]]:
    return rule.number, tuple(map(tuple, rule.tests))


def _features(rules: Iterable[Iterable[Test]]) -> list[str]:
    return sorted(features_of(test for test in set(chain.from_iterable(rules)) if test.feature))


def _tested(tests: set[Test], features: dict[str, Feature]) -> dict[str, tuple[str, ...]]:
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
