"""The mistakes that stop a rule file from compiling, because they would leave a rule silently dead."""

from collections import Counter
from collections.abc import Iterator

from ...grammar.diagnostics import Diagnostic, closest, suggest
from ...grammar.nodes import (
    Choose,
    Condition,
    Correct,
    Propose,
    Rule,
    RuleFile,
    SetDefinition,
    SetName,
    Text,
)
from ...runtime.features.registry import (
    CHOSEN,
    OF_TOKEN,
    Feature,
    Landmark,
    Source,
    chosen_names,
    feature_names,
    parse_feature,
)
from ...runtime.tags.tagset import OpenTagset, Tagset, TagTable
from ..analysis.regions import NONE, as_boxes, is_empty
from .values import Vocabulary
from .weights import beyond_the_decoder, out_of_reach

_FIXED_NAMES = frozenset({"Tag", "POS", "Tagger", "Lemma", *OF_TOKEN})


def find_errors(rules: RuleFile, tagset: Tagset | None) -> list[Diagnostic]:
    """Every error. Without a tagset, any attribute may exist and have any value."""
    problems = [*find_misnamed(rules, tagset), *find_dead(rules)]
    return sorted((problem for problem in problems if problem.severity == "error"), key=lambda p: p.span)


def find_misnamed(rules: RuleFile, tagset: Tagset | None) -> list[Diagnostic]:
    """Unknown features, values and sets, and the warnings about doubtful values."""
    problems = list(_sets(rules))
    vocabulary = Vocabulary(tagset)
    later = {id(c) for rule in rules.rules if not isinstance(rule.action, Choose) for c in rule.conditions}
    sound = set()
    for condition in rules.conditions():
        chooses, operand = id(condition) not in later, condition.operand
        said = tuple([(v.text, v.quoted) for v in operand]) if isinstance(operand, tuple) else operand
        written = condition.feature.text, said, chooses
        if written not in sound:
            found = list(_condition(rules, condition, tagset, vocabulary, chooses))
            problems += found
            # What is wrong in a set is reported at its definition, so once is enough.
            if not found or (isinstance(operand, SetName) and found[0].code == "E012"):
                sound.add(written)
    for rule in rules.rules:
        if isinstance(rule.action, Correct | Propose):
            problems += _action(rules, rule.action, tagset, vocabulary)
        problems += beyond_the_decoder(rule)
    problems += out_of_reach(rules)
    return list(dict.fromkeys(problems))


def find_dead(rules: RuleFile) -> Iterator[Diagnostic]:
    """Rules that contradict themselves or follow an ELSE. In a tree, as in 2009, neither is an error."""
    if rules.is_tree:
        return
    last: dict[str, Rule] = {}
    for rule in rules.rules:
        if isinstance(rule.action, Choose):
            if (otherwise := last.get(rule.action.target)) is not None:
                message = f"this rule never fires: it follows the ELSE on line {otherwise.span.line}"
                yield Diagnostic(
                    "E019", rule.span, message, "rules are tried from the top, so ELSE goes last"
                )
            elif not rule.conditions:
                last[rule.action.target] = rule
        if problem := contradiction(rules, rule, "E017"):
            yield problem


def contradiction(rules: RuleFile, rule: Rule, code: str) -> Diagnostic | None:
    """The first of a rule's conditions that cannot hold together with those before it."""
    names = [name.text for condition in rule.conditions for name in condition.features]
    if len(set(names)) == len(names):
        return None
    repeated = {name for name, times in Counter(names).items() if times > 1}
    # A feature that is named once can suit its condition. An undefined set has its own error.
    tested = tuple(
        c
        for c in rule.conditions
        if repeated.issuperset([name.text for name in c.features])
        and (not isinstance(c.operand, SetName) or rules.values(c))
    )
    [whole] = as_boxes(rules, [Rule(tested, rule.action)])
    if not is_empty(whole):
        return None
    growing = as_boxes(rules, (Rule(tested[: n + 1], rule.action) for n in range(len(tested))))
    culprit, box = next((c, box) for c, box in zip(tested, growing) if is_empty(box))
    name = culprit.feature.text
    hint = "for either of two values write IN {a, b}" if box.get(name) == NONE and not culprit.negated else ""
    return Diagnostic(code, culprit.span, f"the rule never fires: its tests on {name} contradict", hint)


def _sets(rules: RuleFile) -> Iterator[Diagnostic]:
    for statement in rules.statements:
        if (
            isinstance(statement, SetDefinition)
            and (last := rules.sets[statement.name.text]) is not statement
        ):
            message = f"the set {last.name.text} is defined again"
            yield Diagnostic("E014", last.name.span, message, f"it is also on line {statement.span.line}")


def _action(
    rules: RuleFile, action: Correct | Propose, tagset: Tagset | None, vocabulary: Vocabulary
) -> Iterator[Diagnostic]:
    tags = action.tags if isinstance(action, Propose) else ()
    if isinstance(action, Correct):
        part = action.part
        feature = parse_feature(part.text)
        if not feature or not feature.source.is_chosen or feature.offset or not _exists(feature, tagset):
            known = ("Tagger", "Lemma", "Tag", "POS", *(tagset or Tagset()).attributes)
            hint = "a rule sets Tagger, Lemma, Tag, POS or an attribute of the tagset"
            yield suggest("E008", part, f'a rule cannot set "{part.text}"', known, hint)
        elif found := list(_condition(rules, action.outcome, tagset, vocabulary, False)):
            yield from found
        elif part.text == "Tag":
            tags = rules.values(action.outcome)
    if isinstance(tagset, TagTable):
        for tag in tags:
            if tag.text not in tagset.tags:
                message = f'{tagset.name} has no tag "{tag.text}"'
                yield suggest("E012", tag, message, tagset.tags, "a rule can only give a tag of the table")


def _exists(feature: Feature, tagset: Tagset | None) -> bool:
    if not feature.attribute:
        return True
    if feature.source.column != CHOSEN:
        return not tagset or tagset.has(feature.attribute)
    # Any misspelt name reads as an attribute of the chosen tag, so these get no benefit of the doubt.
    if isinstance(tagset, OpenTagset) and not Tagset().has(feature.attribute):
        return feature.attribute.isalpha() and not closest(feature.attribute, _FIXED_NAMES)
    return (tagset or Tagset()).has(feature.attribute)


def _condition(
    rules: RuleFile, condition: Condition, tagset: Tagset | None, vocabulary: Vocabulary, chooses: bool
) -> Iterator[Diagnostic]:
    operand = condition.operand
    if isinstance(operand, SetName) and operand.text not in rules.sets:
        hint = f"define it with SET {operand.text} = {{a, b}}, or write = for one value"
        yield suggest("E013", operand, f"there is no set {operand.text}", rules.sets, hint)
    for name in condition.features:
        feature = parse_feature(rules.numbered(name.text))
        if feature is None or not _exists(feature, tagset) or (chooses and feature.source.is_chosen):
            yield _unknown_feature(name, feature, tagset, chooses)
        else:
            if feature.landmark:
                yield from _landmark(name, feature.landmark, tagset, vocabulary)
            values = rules.values(condition)
            yield from filter(None, (vocabulary.fault(feature, value, len(values) == 1) for value in values))


def _landmark(
    name: Text, landmark: Landmark, tagset: Tagset | None, vocabulary: Vocabulary
) -> Iterator[Diagnostic]:
    """What is wrong between the brackets of `Prev[N+Case:genitive]_Number_2`."""
    inside = name.text.partition("[")[2]
    start = name.span.end_column - len(inside)
    for term, (part, value) in zip(inside.partition("]")[0].split("+"), landmark.kind):
        end, feature = start + len(term), parse_feature(part)
        attribute = Text(part, name.span._replace(column=start, end_column=start + len(part)))
        wanted = Text(value, name.span._replace(column=end - len(value), end_column=end), quoted=False)
        if not feature or feature.source != Source(CHOSEN) or not _exists(feature, tagset):
            hint = "write a part of speech, as in [V], or an attribute and its value, as in [Case:genitive]"
            yield suggest(
                "E011", attribute, f"there is no attribute {part}", (tagset or Tagset()).attributes, hint
            )
        elif fault := vocabulary.fault(feature, wanted, False):
            yield fault
        start = end + 1


def _unknown_feature(name: Text, feature: Feature | None, tagset: Tagset | None, chooses: bool) -> Diagnostic:
    message = f"there is no feature {name.text}"
    if feature and tagset and feature.source.column != CHOSEN:
        message += f": {tagset.name} has no attribute {feature.attribute}"
    hint = "features read like Case_1, Prev_POS_2, Agree_Case, Word or Suffix3"
    known = list(feature_names(tagset or Tagset(), max(2, feature.tagger if feature else 0)))
    if chooses and (numbered := f"{name.text}_1") in known:
        return Diagnostic("E011", name.span, message, f'say which tagger\'s, as in "{numbered}"', numbered)
    return suggest(
        "E011", name, message, known if chooses else known + chosen_names(tagset or Tagset()), hint
    )
