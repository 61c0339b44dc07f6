"""What the report's script knows of the rules. What many rules share is stored once, and cited by number."""

from collections.abc import Hashable, Iterator, Mapping
from typing import Any, TypeVar

from ...compiler.targets.english import English
from ...grammar.nodes import DEFAULT_RULE, Comment, Rule, RuleFile
from ...grammar.printer import format_action, format_condition, format_share
from ...runtime.engine.reasons import spell_out
from ...runtime.tags.tagset import Tagset
from ..rule_stats import Example, RuleRecord

T = TypeVar("T", bound=Hashable)
#: The script's name for the kind of rule that sets each target.
_KINDS = {
    "Tagger": "choice",
    "Lemma": "choice",
    "Tag": "correction",
    "Score": "weight",
    "Candidates": "weight",
}


class _Numbered(dict[T, int]):
    def __missing__(self, key: T) -> int:
        return self.setdefault(key, len(self))


def describe_rules(rules: RuleFile, tagset: Tagset, records: Mapping[int, RuleRecord]) -> dict[str, Any]:
    """Each rule is its line, conditions, action, share and comment, then its record if it has fired."""
    english = {weighs: English(rules, tagset, weighs) for weighs in (False, True)}
    conditions: dict[tuple[str, bool], tuple[int, str]] = {}
    actions: dict[str, tuple[int, str, str]] = {}
    examples: _Numbered[Example] = _Numbered()
    # The rules of a tree share their parents' conditions.
    numbers: dict[int, int] = {}
    listed = [*_commented(rules), *[(DEFAULT_RULE, "")] * (len(rules.rules) in records)]
    described = []
    for index, (rule, comment) in enumerate(listed):
        # The default that a tree ends with is not written in its file, so it cannot be an unused rule.
        if not rule.span.line and index not in records:
            continue
        kind = _KINDS[rule.action.target]
        weighs = kind == "weight"
        for condition in rule.conditions:
            if id(condition) not in numbers:
                if (key := (format_condition(condition), weighs)) not in conditions:
                    conditions[key] = len(conditions), english[weighs].condition(condition)
                numbers[id(condition)] = conditions[key][0]
        if (action := format_action(rule.action)) not in actions:
            actions[action] = len(actions), english[weighs].action(rule.action), kind
        tests = [numbers[id(condition)] for condition in rule.conditions]
        record = [_describe_record(records[index], examples)] if index in records else []
        described.append([rule.span.line, tests, actions[action][0], format_share(rule), comment, *record])
    files: _Numbered[str] = _Numbered()
    tags = {tag for each in examples for tag in (*each.answers, str(each.winner), each.gold, each.runner_up)}
    return {
        "conditions": [[text, reading] for (text, _), (_, reading) in conditions.items()],
        "actions": [[text, reading, kind] for text, (_, reading, kind) in actions.items()],
        "rules": described,
        "examples": [[files[file], *place, *facts] for (file, *place), *facts in examples],
        "files": list(files),
        "tags": [[tag, reading] for tag in sorted(tags) if (reading := spell_out(tagset, tag))],
    }


def _commented(rules: RuleFile) -> Iterator[tuple[Rule, str]]:
    """Each rule, with the comments just above it and within it."""
    above: tuple[str, ...] = ()
    for statement in rules.statements:
        if isinstance(statement, Rule):
            # A node shares its ancestors' conditions, but not their comments.
            within = () if rules.is_tree else (line for c in statement.conditions for line in c.comments)
            yield statement, "\n".join([*above, *within, *statement.comments])
        above = statement.lines if isinstance(statement, Comment) and not statement.detached else ()


def _describe_record(record: RuleRecord, examples: _Numbered[Example]) -> list[object]:
    """The harm, how often each tagger was right, and for each outcome its count and then its examples."""
    outcomes = {
        name: [sample.seen, *(examples[each] for each in sample.examples)]
        for name, sample in record.outcomes.items()
        if sample.seen
    }
    return [record.harm, sorted(record.if_named.items()), outcomes]
