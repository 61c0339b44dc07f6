"""The mistakes that stop a rule file from compiling, because they would leave a rule silently dead."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from ...grammar.diagnostics import Diagnostic, closest, suggest
from ...grammar.nodes import (
    TARGETS,
    Choose,
    Condition,
    Correct,
    Pattern,
    Propose,
    Removal,
    Rule,
    RuleFile,
    SetDefinition,
    SetName,
    Text,
    every_condition,
    leaves,
)
from ...runtime.features.registry import (
    CHOSEN,
    OF_TOKEN,
    RELATIONS,
    Feature,
    Landmark,
    Source,
    chosen_names,
    feature_names,
    parse_feature,
)
from ...runtime.tags.tagset import ABSENT, OpenTagset, Tagset, TagTable
from ..aliases import strays
from ..analysis.regions import NONE, Regions, multi_valued
from ..analysis.solver import is_empty
from ..lexicons import find_lexicon_errors
from ..lower import Lowering
from ..patterns import fault_in
from .patterns import find_bad_patterns
from .taggers import find_wrong_taggers
from .values import Vocabulary
from .weights import beyond_the_decoder

_FIXED_NAMES = frozenset({"Tag", "POS", "Deprel", *TARGETS, *OF_TOKEN})


def find_errors(rules: RuleFile, tagset: Tagset | None) -> list[Diagnostic]:
    """Every error. Without a tagset, any attribute may exist and have any value."""
    problems = [*find_misnamed(rules, tagset), *find_dead(rules, tagset)]
    return sorted((problem for problem in problems if problem.severity == "error"), key=lambda p: p.span)


def find_misnamed(rules: RuleFile, tagset: Tagset | None) -> list[Diagnostic]:
    """Unknown features, values and sets, and the warnings about doubtful values."""
    problems = [
        *_sets(rules),
        *_rule_names(rules),
        *find_bad_patterns(rules),
        *find_wrong_taggers(rules, tagset),
    ]
    problems += find_lexicon_errors(rules)
    vocabulary = Vocabulary(tagset)
    choices = () if rules.is_tree else (rule for rule in rules.rules if isinstance(rule.action, Choose))
    choosing = {id(condition) for rule in choices for condition in every_condition(rule.conditions)}
    sound = set()
    for condition in rules.conditions():
        chooses, operand = rules.is_tree or id(condition) in choosing, condition.operand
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
        problems += beyond_the_decoder(rules, rule)
    return list(dict.fromkeys(problems))


def find_dead(rules: RuleFile, tagset: Tagset | None) -> Iterator[Diagnostic]:
    """Rules that contradict themselves or follow an ELSE. In a tree, as in 2009, neither is an error."""
    if rules.is_tree:
        return
    last: dict[str, Rule] = {}
    single, several = Regions(rules), Regions(rules, multi_valued([rules], tagset))
    lowering = Lowering(rules)
    for condition in () if isinstance(tagset, TagTable) else rules.conditions():
        if rules.values(condition)[1:] and (found := strays(lowering.test(condition))) and single.is_ud:
            message = f'"{found[0]}" is of another layer than the set\'s other values, so some never match'
            yield Diagnostic(
                "E012", condition.span, message, "test UPOS and XPOS apart, and join them with OR"
            )
    yield from _overwritten(rules)
    for rule in rules.rules:
        if isinstance(rule.action, Choose):
            if (otherwise := last.get(rule.action.target)) is not None:
                message = f"this rule never fires: it follows the ELSE on {rules.cite(otherwise.span.line)}"
                yield Diagnostic(
                    "E019", rule.span, message, "rules are tried from the top, so ELSE goes last"
                )
            elif not rule.conditions:
                last[rule.action.target] = rule
        if problem := contradiction(single, rule, "E017"):
            message = "the rule fires only where a feature has several values at once, as in Int,Rel"
            is_dead = contradiction(several, rule, "E017")
            yield problem if is_dead else replace(problem, code="W012", message=message)


def _overwritten(rules: RuleFile) -> Iterator[Diagnostic]:
    """`IF … THEN Case = Nom ELSE Case = Acc` reads like one rule, but would make every token accusative."""
    for earlier, rule in pairwise(rules.rules):
        decided = [each.part.text for each in earlier.edits] or [earlier.action.target]
        for edit in () if rule.conditions else rule.edits:
            if type(edit.value) in (Text, Removal) and (part := edit.part.text) in decided:
                message = f"this ELSE sets {part} on every token, and so undoes the rule above it"
                hint = (
                    "say with IF where it applies, or move it above a correction that it is the default for"
                )
                yield Diagnostic("W013", rule.span, message, hint)


def contradiction(regions: Regions, rule: Rule, code: str) -> Diagnostic | None:
    """The first of a rule's conditions that cannot hold together with those before it."""
    names = [name.text for term in rule.conditions for name in term.features]
    if len(set(names)) == len(names) and not regions.file.taggers:
        return None
    # An undefined set has its own error.
    tested = tuple(
        term
        for term in rule.conditions
        if all(regions.file.values(c) for c in leaves([term]) if isinstance(c.operand, SetName))
        and not any(isinstance(c.operand, Pattern) and fault_in(c.operand.text) for c in leaves([term]))
    )
    if not is_empty(regions.box(Rule(tested, rule.action))):
        return None
    growing = (regions.box(Rule(tested[: n + 1], rule.action)) for n in range(len(tested)))
    culprit, box = next((term, box) for term, box in zip(tested, growing) if is_empty(box))
    name = culprit.features[0].text
    hint = "for either of two values write IN {a, b}" if NONE in box.values() and not culprit.negated else ""
    return Diagnostic(code, culprit.span, f"the rule never fires: its tests on {name} contradict", hint)


def _rule_names(rules: RuleFile) -> Iterator[Diagnostic]:
    first: dict[str, Text] = {}
    for name in filter(None, (rule.name for rule in rules.rules)):
        if (earlier := first.setdefault(name.text, name)).span != name.span:
            message = f"another rule is named {name.text}"
            yield Diagnostic("E031", name.span, message, f"it is on {rules.cite(earlier.span.line)}")


def _sets(rules: RuleFile) -> Iterator[Diagnostic]:
    for statement in rules.statements:
        if (
            isinstance(statement, SetDefinition)
            and (last := rules.sets[statement.name.text]) is not statement
        ):
            message = f"the set {last.name.text} is defined again"
            yield Diagnostic(
                "E014", last.name.span, message, f"it is also on {rules.cite(statement.span.line)}"
            )


def _action(
    rules: RuleFile, action: Correct | Propose, tagset: Tagset | None, vocabulary: Vocabulary
) -> Iterator[Diagnostic]:
    tags = list(action.tags) if isinstance(action, Propose) else []
    for edit in action.edits if isinstance(action, Correct) else ():
        part = edit.part
        feature = parse_feature(part.text)
        is_own = feature and feature.source.is_chosen and not feature.offset and not feature.is_lexical
        if not feature or not is_own or not _exists(feature, tagset):
            known = (*TARGETS, "Tag", "POS", *(tagset or Tagset()).attributes)
            hint = "a rule sets Tagger, UPOS, Feats, XPOS, Lemma, Tag, POS or an attribute of the tagset"
            yield suggest("E008", part, f'a rule cannot set "{part.text}"', known, hint)
        elif isinstance(edit.value, Removal):
            if not feature.attribute:
                hint = 'REMOVE takes an attribute, such as Case; Feats = "_" removes them all'
                yield Diagnostic("E008", part.span, f"a rule cannot remove {part.text}", hint)
        elif edit.value.text in ("", ABSENT) and not feature.attribute and type(edit.value) is Text:
            yield Diagnostic("E012", edit.value.span, f"a rule cannot empty {part.text}", "give it a value")
        elif found := list(_condition(rules, edit.outcome, tagset, vocabulary, False)):
            yield from found
        elif part.text in ("Tag", "XPOS"):
            tags += rules.values(edit.outcome)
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
        if feature is None or not _exists(feature, tagset) or (chooses and _reads_chosen(feature)):
            yield _unknown_feature(rules, name, feature, tagset, chooses)
        else:
            if feature.landmark and feature.landmark.kind:
                yield from _landmark(name, feature.landmark, tagset, vocabulary)
            if name.search and name.search.barrier and name.search.direction in RELATIONS:
                message = f"{name.search.direction}(…) passes no tokens, so it takes no BARRIER"
                yield Diagnostic("E020", name.span, message, "join the tests with AND NOT")
            values = rules.values(condition)
            yield from filter(None, (vocabulary.fault(feature, value, len(values) == 1) for value in values))


def _reads_chosen(feature: Feature) -> bool:
    landmark = feature.landmark
    return feature.source.is_chosen or bool(landmark and landmark.kind and not landmark.tagger)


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


def _unknown_feature(
    rules: RuleFile, name: Text, feature: Feature | None, tagset: Tagset | None, chooses: bool
) -> Diagnostic:
    name = (name.search and name.search.reads) or name
    message = f"there is no feature {name.text}"
    if feature and feature.attribute and tagset and not _reads_chosen(feature):
        message += f": {tagset.name} has no attribute {feature.attribute}"
    hint = "features read like Case_1, Prev_POS_2, Agree_Case, Word or Suffix3"
    if feature is None and parse_feature(rules.numbered(name.text)):
        hint = "a search reads the token that it finds; ask about its neighbours between the brackets"
        return Diagnostic("E011", name.span, f"a search cannot read {name.text}", hint)
    if name.text.lower() in ("form", "text", "token"):
        return Diagnostic("E011", name.span, message, 'did you mean "Word"?', "Word")
    if re.match(r"(Prev|Next)\d\d|Head_Head", name.text):
        hint = "neighbours end at Prev9_ and Next9_; search further, as in Prev(…) or Head(Head_UPOS = VERB)"
        return Diagnostic("E011", name.span, message, hint)
    taggers = len(rules.taggers) or max(2, feature.tagger if feature else 0)
    known = list(map(rules.named, feature_names(tagset or Tagset(), taggers)))
    numbered = rules.named(f"{name.text}_1")
    if chooses and (numbered in known or (feature and _reads_chosen(feature) and _exists(feature, tagset))):
        return Diagnostic("E011", name.span, message, f'say which tagger\'s, as in "{numbered}"', numbered)
    return suggest(
        "E011", name, message, known if chooses else known + chosen_names(tagset or Tagset()), hint
    )
