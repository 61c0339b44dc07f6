"""`Tag` and `POS` name no layer, so the values that rules give them say which they mean."""

from collections.abc import Collection, Iterable, Mapping
from itertools import chain

from ..runtime.features.registry import parse_feature
from ..runtime.ir import Correction, Proposal, Rule, Search, Test, is_inclusive, mapped, plain_tests
from ..runtime.tags.layers import layers_of, sorted_values, tag_of
from ..runtime.tags.tagset import ABSENT, UPOS_TAGS, Tagset
from ..runtime.tags.ud import universal_values


def speaks_ud(rules: Iterable[Rule], searches: Mapping[str, Search] = {}) -> bool:
    """Whether some rule names a value that is UD's, so that `Tag` and `POS` mean UPOS and features."""
    tests = set(_inside(searches))
    for _, own, action in rules:
        tests.update(own)
        if type(action) is Correction:
            tests.update(edit.is_needed for edit in action.edits)
        elif type(action) is Proposal:
            tests.add(Test("Tag", action.tags, False))
    return any(names_ud_value(test) for test in plain_tests(tests))


def _inside(searches: Mapping[str, Search]) -> Iterable[Test]:
    return chain(*chain(*searches.values()))


def names_ud_value(test: Test) -> bool:
    feature = parse_feature(test.feature)
    if not feature or feature.agreement or not (feature.attribute or feature.base in ("POS", "Tag")):
        return False
    values = set(test.values) - {ABSENT}
    if feature.base == "POS":
        return any(len(value) > 1 for value in values)
    if feature.base == "Tag":
        return any(map(Tagset.is_ud, values - UPOS_TAGS))
    return not universal_values(feature.attribute or "").isdisjoint(",".join(values).split(","))


def resolved(
    rules: list[Rule], searches: dict[str, Search], is_ud: bool
) -> tuple[list[Rule], dict[str, Search]]:
    """The rules with several values in UD's order and, if they speak UD, with `Tag = VBN` asked of XPOS."""
    tests = {test for rule in rules for test in rule.tests}.union(_inside(searches))
    # A tag table has no `Person=0`, and its values are seldom spelt as UD's.
    values = (value for test in plain_tests(tests) for value in _attribute_values(test))
    may_be_ud = is_ud or not any(value.islower() for value in values)
    new = {
        test: mapped(test, lambda each: resolved_test(_with_zero(each) if may_be_ud else each, is_ud))
        for test in tests
    }
    if all(test == other for test, other in new.items()):
        return rules, searches

    def renewed(old: Iterable[Test]) -> tuple[Test, ...]:
        return tuple(map(new.__getitem__, old))

    searches = {name: Search(*map(renewed, search)) for name, search in searches.items()}
    return [rule._replace(tests=renewed(rule.tests)) for rule in rules], searches


def _attribute_values(test: Test) -> tuple[str, ...]:
    feature = parse_feature(test.feature)
    is_attribute = feature and feature.attribute and not feature.agreement
    return test.operand if is_attribute and isinstance(test.operand, tuple) else ()


def _with_zero(test: Test) -> Test:
    """`Person = 0` holds of a token without a person, and of one with UD's `Person=0`."""
    values = _attribute_values(test)
    if ABSENT in values and "Zero" not in values and "Person" in test.feature:
        return test._replace(operand=(*values, "Zero"))
    return test


def resolved_test(test: Test, is_ud: bool) -> Test:
    feature = parse_feature(test.feature)
    if not feature or not isinstance(test.operand, tuple):
        return test
    if feature.base == "Feats" and not feature.agreement:
        return test._replace(operand=tuple(layers_of(tag_of(["", each, ""])).feats for each in test.operand))
    if is_inclusive(test.feature, test.operand):
        return test._replace(operand=tuple(map(sorted_values, test.operand)))
    if not is_ud or feature.agreement or not (layer := _layer(feature.base, set(test.operand) - {ABSENT})):
        return test
    before, _, after = test.feature.rpartition(feature.base)
    return test._replace(feature=before + layer + after)


def strays(test: Test) -> list[str]:
    """The values of XPOS that a set of `Tag` or `POS` has beside UD's, so that some of it never matches."""
    feature = parse_feature(test.feature)
    if not feature or feature.agreement or feature.base not in ("Tag", "POS"):
        return []
    telling = [value for value in test.values if value not in ("X", "SYM") and any(map(str.isalpha, value))]
    of_xpos = [value for value in telling if _layer(feature.base, [value]) in ("XPOS", "XPOS1")]
    return of_xpos if len(of_xpos) < len(telling) else []


def _layer(base: str, values: Collection[str]) -> str | None:
    if not values or base not in ("Tag", "POS"):
        return None
    if base == "POS":
        are_letters = all(len(value) == 1 and value.isalpha() for value in values)
        return "XPOS1" if are_letters and set(values) != {"X"} else None
    if UPOS_TAGS.issuperset(values):
        return "UPOS"
    return None if any(map(Tagset.is_ud, set(values) - UPOS_TAGS)) else "XPOS"
