"""The mistakes that stop a rule file from compiling, because they would leave a rule silently dead."""

from collections.abc import Iterable, Iterator

from ..grammar.diagnostics import Diagnostic
from ..grammar.nodes import (
    Action,
    Choose,
    Condition,
    Correct,
    OtherFeature,
    Propose,
    RuleFile,
    SetDefinition,
    SetName,
    Text,
)
from ..runtime.features import (
    CHOSEN,
    WORD_FEATURES,
    Feature,
    chosen_names,
    feature_names,
    parse_feature,
    possible_values,
)
from ..runtime.tagset import OpenTagset, Tagset, TagTable
from .weights import beyond_the_decoder

_FIXED_NAMES = ("Tag", "POS", "Tagger", "Lemma", "First", "Last", *WORD_FEATURES)


def find_errors(rules: RuleFile, tagset: Tagset | None) -> list[Diagnostic]:
    """Unknown features, values and sets. Without a tagset, any attribute and value may exist."""
    problems = list(_sets(rules))
    choosing = {id(c) for rule in rules.rules if isinstance(rule.action, Choose) for c in rule.conditions}
    sound = set()
    for condition in rules.conditions():
        chooses = id(condition) in choosing
        if (condition, chooses) not in sound:
            found = list(_condition(rules, condition, tagset, chooses))
            problems += found
            if not found:
                sound.add((condition, chooses))
    for rule in rules.rules:
        problems += _action(rules, rule.action, tagset)
        problems += beyond_the_decoder(rule)
    return sorted(dict.fromkeys(problems), key=lambda problem: problem.span)


def _sets(rules: RuleFile) -> Iterator[Diagnostic]:
    for statement in rules.statements:
        if (
            isinstance(statement, SetDefinition)
            and (last := rules.sets[statement.name.text]) is not statement
        ):
            message = f"the set {last.name.text} is defined again"
            yield Diagnostic("E014", last.name.span, message, f"it is also on line {statement.span.line}")


def _action(rules: RuleFile, action: Action, tagset: Tagset | None) -> Iterator[Diagnostic]:
    tags = action.tags if isinstance(action, Propose) else ()
    if isinstance(action, Correct):
        part = action.part
        feature = parse_feature(part.text)
        if not feature or feature.source != (CHOSEN, 0) or not _exists(feature, tagset):
            known = ("Tagger", "Lemma", "Tag", "POS", *(tagset or Tagset()).attributes)
            hint = "a rule sets Tagger, Lemma, Tag, POS or an attribute of the tagset"
            yield _unknown("E008", part, f'a rule cannot set "{part.text}"', known, hint)
        else:
            yield from _condition(rules, action.outcome, tagset, False)
            tags = rules.values(action.outcome) if part.text == "Tag" else ()
    if isinstance(tagset, TagTable):
        for tag in tags:
            if tag.text not in tagset.tags:
                message = f'{tagset.name} has no tag "{tag.text}"'
                yield _unknown("E012", tag, message, tagset.tags, "a rule can only give a tag of the table")


def _exists(feature: Feature, tagset: Tagset | None) -> bool:
    if not feature.attribute:
        return True
    if feature.source.column != CHOSEN:
        return not tagset or tagset.has(feature.attribute)
    # Any misspelt name reads as an attribute of the chosen tag, so these get no benefit of the doubt.
    if isinstance(tagset, OpenTagset) and not Tagset().has(feature.attribute):
        return feature.attribute.isalpha() and not _closest(feature.attribute, _FIXED_NAMES)
    return (tagset or Tagset()).has(feature.attribute)


def _condition(
    rules: RuleFile, condition: Condition, tagset: Tagset | None, chooses: bool
) -> Iterator[Diagnostic]:
    operand = condition.operand
    if isinstance(operand, SetName) and operand.text not in rules.sets:
        hint = f"define it with SET {operand.text} = {{a, b}}, or write = for one value"
        yield _unknown("E013", operand, f"there is no set {operand.text}", rules.sets, hint)
    for name in (condition.feature, operand) if isinstance(operand, OtherFeature) else (condition.feature,):
        feature = parse_feature(name.text)
        if feature is None or not _exists(feature, tagset):
            yield _unknown_feature(name, feature, tagset, chooses)
        elif chooses and feature.source.column == CHOSEN:
            message = f"there is no feature {name.text} before a tagger is chosen"
            yield Diagnostic("E011", name.span, message, f'did you mean "{name.text}_1"?', f"{name.text}_1")
        elif possible := possible_values(feature, tagset or Tagset()):
            for value in rules.values(condition):
                if value.text not in possible:
                    message = f'{name.text} has no value "{value.text}"'
                    yield _unknown(
                        "E012", value, message, possible, f"it can be {', '.join(sorted(possible))}"
                    )


def _unknown_feature(name: Text, feature: Feature | None, tagset: Tagset | None, chooses: bool) -> Diagnostic:
    message = f"there is no feature {name.text}"
    if feature and tagset and feature.source.column != CHOSEN:
        message += f": {tagset.name} has no attribute {feature.attribute}"
    hint = "features read like Case_1, Prev_POS_2, Agree_Case, Word or Suffix3"
    known = list(feature_names(tagset or Tagset(), max(2, feature.tagger if feature else 0)))
    return _unknown(
        "E011", name, message, known if chooses else known + chosen_names(tagset or Tagset()), hint
    )


def _unknown(code: str, found: Text, message: str, known: Iterable[str], hint: str) -> Diagnostic:
    meant = _closest(found.text, known)
    return Diagnostic(code, found.span, message, f'did you mean "{meant}"?' if meant else hint, meant)


def _closest(text: str, known: Iterable[str]) -> str | None:
    from difflib import get_close_matches

    folded = {name.lower(): name for name in sorted(known)}
    return next((folded[match] for match in get_close_matches(text.lower(), folded, 1, 0.7)), None)
