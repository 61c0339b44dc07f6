"""What the report's script knows of the rules. Conditions, tags and file names are each stored once."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from ..grammar.nodes import Comment, Correct, Propose, Rule, RuleFile, Weigh
from ..grammar.printer import format_action, format_condition, format_statement
from ..learning.profile import RuleRecord
from ..learning.rulebook import DEFAULT
from ..runtime.reasons import spell_out
from ..runtime.tagset import Tagset
from .english import English, read_action


def describe_rules(rules: RuleFile, tagset: Tagset, records: Mapping[int, RuleRecord]) -> dict[str, Any]:
    english = English(rules, tagset)
    readings: dict[str, tuple[int, str]] = {}
    numbers: dict[int, int] = {}
    for condition in rules.conditions():
        text = format_condition(condition)
        if text not in readings:
            readings[text] = len(readings), english.condition(condition)
        numbers[id(condition)] = readings[text][0]
    listed = list(_commented(rules))
    if len(listed) in records:
        listed.append((DEFAULT, ""))
    files: dict[str, int] = {}
    described = [
        {
            "line": rule.span.line,
            "conditions": [numbers[id(condition)] for condition in rule.conditions],
            "action": format_action(rule.action),
            "outcome": format_statement(replace(rule, conditions=(), comments=())).removeprefix("ELSE "),
            "reading": read_action(rule.action),
            "comment": comment,
            **({"corrects": True} if isinstance(rule.action, Correct) else {}),
            **({"weighs": True} if isinstance(rule.action, Weigh | Propose) else {}),
            **(_describe_record(records[index], files) if index in records else {}),
        }
        for index, (rule, comment) in enumerate(listed)
        # The default that a tree ends with is not written in its file, so it cannot be an unused rule.
        if rule.span.line or index in records
    ]
    samples = (sample for record in records.values() for sample in record.outcomes.values())
    tags = {tag for sample in samples for each in sample.examples for tag in (*each.answers, each.gold)}
    return {
        "conditions": [[text, reading] for text, (_, reading) in readings.items()],
        "rules": described,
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


def _describe_record(record: RuleRecord, files: dict[str, int]) -> dict[str, Any]:
    outcomes = {name: sample for name, sample in record.outcomes.items() if sample.seen}
    return {
        "fired": record.fired,
        "harm": record.harm,
        "ifNamed": sorted(record.if_named.items()),
        "counts": {name: sample.seen for name, sample in outcomes.items()},
        "examples": {
            name: [
                [files.setdefault(file, len(files)), *place, answers, winner, gold]
                for (file, *place), answers, winner, gold in sample.examples
            ]
            for name, sample in outcomes.items()
        },
    }
