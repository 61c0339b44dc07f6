"""Find every mistake in a rule file in one run: syntax errors, the compiler's errors, and warnings."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from ...grammar.diagnostics import Diagnostic, RuleError, located
from ...grammar.nodes import OtherFeature, RuleFile, SetName, TagRow, TagsetName
from ...grammar.parser import parse_leniently, read_source
from ...runtime.errors import InputError, Pathname, UsageError
from ...runtime.features.registry import parse_feature
from ...runtime.output import write_text
from ...runtime.tags.tagset import ABSENT, Tagset, TagTable, read_table
from ..analysis.regions import Regions
from ..tagsets import tagset_of
from .examples import unsound_examples
from .names import find_dead, find_misnamed
from .taggers import OLD_DEFAULT, find_hidden_default
from .unreachable import find_unused
from .values import Vocabulary
from .weights import idle


class Checked(NamedTuple):
    #: The statements that could be read.
    rules: RuleFile
    #: None where neither the file nor the caller names one, so that attributes went unchecked.
    tagset: Tagset | None
    #: In the order of their places.
    diagnostics: list[Diagnostic]


def check_file(rules: Pathname, *, tagset: Pathname | None = None, fix: bool = False) -> Checked:
    """Check a tree or an IF/THEN file, with a tag table if it does not name its own.

    `fix` gives a file without an ELSE the one that earlier releases implied, and then checks the result.
    """
    if fix and str(rules) == "-":
        raise UsageError("--fix rewrites a file, so it cannot take standard input")
    table = read_table(tagset) if tagset else None
    try:
        source = read_source(rules)
    except RuleError as error:
        return Checked(RuleFile((), str(rules)), table, list(error.diagnostics))
    checked = check_source(source, str(rules), table)
    if fix and any(found.code in ("E023", "W005") for found in checked.diagnostics):
        newline = next(iter(re.findall(r"\r\n?|\n", source)), "\n")
        source = source.rstrip("\r\n") + newline * 2 + OLD_DEFAULT + newline
        write_text(rules, source)
        return check_source(source, str(rules), table)
    return checked


def check_source(source: str, path: str = "<rules>", table: TagTable | None = None) -> Checked:
    rules, syntax = parse_leniently(source, path)
    tagset, problems = _tagset(rules, table)
    problems += [
        *syntax,
        *find_misnamed(rules, tagset),
        *find_dead(rules, tagset),
        *_doubtful_conditions(rules),
    ]
    problems += [*_odd_comparisons(rules, tagset), *unsound_examples(rules, tagset)]
    if syntax:
        # A set whose definition could not be read is not missing.
        unread = set(re.findall(r"(?im)^[^\S\n]*set\s+([^\s=]+)", rules.source))
        used = {
            c.operand.span
            for c in rules.conditions()
            if type(c.operand) is SetName and c.operand.text in unread
        }
        problems = [problem for problem in problems if problem.code != "E013" or problem.span not in used]
    else:
        problems += [*_unused_sets(rules), *find_hidden_default(rules), *idle(rules)]
    # Where a line of a tree is unread, the nodes below it have the wrong parents.
    if not (syntax and rules.is_tree):
        problems += find_unused(
            rules, tagset, [problem.span for problem in problems if problem.severity == "error"]
        )
    ordered = sorted(dict.fromkeys(problems), key=lambda problem: (problem.span, problem.code))
    return Checked(rules, tagset, [located(problem, rules.source) for problem in ordered])


def _tagset(rules: RuleFile, table: TagTable | None) -> tuple[Tagset | None, list[Diagnostic]]:
    try:
        return tagset_of(rules, table), []
    except RuleError as error:
        return table, list(error.diagnostics)
    except InputError as error:
        span = next(s.span for s in rules.statements if isinstance(s, TagsetName | TagRow))
        return table, [Diagnostic("E015", span, str(error))]


def _doubtful_conditions(rules: RuleFile) -> Iterator[Diagnostic]:
    if rules.is_tree:
        return
    regions = Regions(rules)
    for rule in rules.rules:
        if len({term.features[0].text for term in rule.conditions}) < len(rule.conditions):
            seen = set()
            for condition in rule.conditions:
                if (test := regions.test(condition)) in seen:
                    hint = "was another feature meant?"
                    yield Diagnostic("W008", condition.span, "the rule has this condition twice", hint)
                seen.add(test)
    for condition in rules.conditions() if rules.sets else ():
        match condition.operand:
            case (value,) if value.text in rules.sets and len(value.text) > 1:
                message = f"{value.text} is a set, but stands here as a value"
                yield Diagnostic("W009", value.span, message, f"write IN {value.text} for its members")


def _odd_comparisons(rules: RuleFile, tagset: Tagset | None) -> Iterator[Diagnostic]:
    known = cache(Vocabulary(tagset).known)
    for condition in rules.conditions():
        if isinstance(condition.operand, OtherFeature):
            one, other = (parse_feature(rules.numbered(name.text)) for name in condition.features)
            if one and other and one.attribute and other.attribute:
                first, second = known(one) - {ABSENT}, known(other) - {ABSENT}
                if first and second and first.isdisjoint(second):
                    message = f"{one.name} and {other.name} share no value but {ABSENT}"
                    yield Diagnostic("W010", condition.span, message, "was another feature meant?")


def _unused_sets(rules: RuleFile) -> Iterator[Diagnostic]:
    used = {
        condition.operand.text for condition in rules.conditions() if isinstance(condition.operand, SetName)
    }
    for name, definition in rules.sets.items():
        # An included file may serve other rule files too.
        if name not in used and rules.locate(definition.span.line)[0] == rules.path:
            yield Diagnostic("W006", definition.name.span, f"no rule uses the set {name}")
