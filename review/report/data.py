"""What the report's script knows of the rules. What many rules share is stored once, and cited by number."""

import re
from collections.abc import Callable, Hashable, Iterator
from typing import Any, TypeVar

from ...compiler.places import place_of
from ...compiler.targets.english import English
from ...grammar.nodes import DEFAULT_RULE, Comment, Rule, RuleFile
from ...grammar.printer import format_action, format_condition, format_share
from ...runtime.engine.reasons import spell_out
from ...runtime.tags.layers import LAYERS
from ...runtime.tags.tagset import Tagset
from ..rule_stats import Example, Profile, RuleRecord

T = TypeVar("T", bound=Hashable)
#: The script's name for the kind of rule that sets each target. Any other is a choice.
_KINDS = {"Tag": "correction", "Score": "weight", "Candidates": "weight"}


class _Numbered(dict[T, int]):
    def __missing__(self, key: T) -> int:
        return self.setdefault(key, len(self))


def describe(
    rules: RuleFile, tagset: Tagset, found: Profile, shorten: Callable[[str], str]
) -> dict[str, Any]:
    """Each rule is its place, conditions, action, share and comment, then its record if it has fired."""
    records = found.rules
    english = {weighs: English(rules, tagset, weighs) for weighs in (False, True)}
    conditions: dict[tuple[str, bool], tuple[int, str]] = {}
    actions: dict[str, tuple[int, str, str]] = {}
    examples: _Numbered[Example] = _Numbered()
    words: _Numbered[str] = _Numbered()
    # The rules of a tree share their parents' conditions.
    numbers: dict[int, int] = {}
    listed = [*_commented(rules), *[(DEFAULT_RULE, "")] * (len(rules.rules) in records)]
    described = []
    for index, (rule, comment) in enumerate(listed):
        # The default that a tree ends with is not written in its file, so it cannot be an unused rule.
        if not rule.span.line and index not in records:
            continue
        kind = _KINDS.get(rule.action.target, "choice")
        weighs = kind == "weight"
        for condition in rule.conditions:
            if id(condition) not in numbers:
                if (key := (format_condition(condition), weighs)) not in conditions:
                    conditions[key] = len(conditions), english[weighs].condition(condition)
                numbers[id(condition)] = conditions[key][0]
        if (action := format_action(rule.action)) not in actions:
            actions[action] = len(actions), english[weighs].action(rule.action), kind
        tests = [numbers[id(condition)] for condition in rule.conditions]
        record = [_describe_record(records[index], examples, words)] if index in records else []
        line, name, included = place_of(rules, rule)
        place = [line, name, included] if name or included else line
        described.append([place, tests, actions[action][0], format_share(rule), comment, *record])
    files: _Numbered[str] = _Numbered()
    kinds = _describe_kinds(found, tagset, files)
    tags = {tag for each in examples for tag in (*each.answers, str(each.winner), each.gold, each.runner_up)}
    tags.update(
        tag for *_, tokens in kinds for *_, said, merged, gold in tokens for tag in (*said, merged, gold)
    )
    # The search finds a rule by what the tags in it mean.
    tags.update(re.findall(r"[^\s{},\"]+", " ".join([*(text for text, _ in conditions), *actions])))
    return {
        "conditions": [[text, reading] for (text, _), (_, reading) in conditions.items()],
        "actions": [[text, reading, kind] for text, (_, reading, kind) in actions.items()],
        "rules": described,
        "isTree": rules.is_tree,
        "hasWeights": any(kind == "weight" for *_, kind in actions.values()),
        "kinds": kinds,
        "examples": [[files[file], *place, *facts] for (file, *place), *facts in examples],
        "files": list(map(shorten, files)),
        "words": list(words),
        "tags": [[tag, reading] for tag in sorted(tags) if (reading := spell_out(tagset, tag))],
    }


def _describe_kinds(found: Profile, tagset: Tagset, files: _Numbered[str]) -> list[list[Any]]:
    """Each is its feature, its title, its count, how many of those all taggers make, and some tokens."""
    return [
        [
            kind.feature,
            kind.title(tagset, bool(found.score)),
            record.sample.seen,
            record.agreed,
            [[files[file], *place, *values] for (file, *place), *values in record.sample.examples],
        ]
        for kind, record in found.kinds.items()
    ]


def _commented(rules: RuleFile) -> Iterator[tuple[Rule, str]]:
    """Each rule, with the comments just above it and within it."""
    above: tuple[str, ...] = ()
    for statement in rules.statements:
        if isinstance(statement, Rule):
            # A node shares its ancestors' conditions, but not their comments.
            within = () if rules.is_tree else (line for c in statement.conditions for line in c.comments)
            yield statement, "\n".join([*above, *within, *statement.comments])
        above = statement.lines if isinstance(statement, Comment) and not statement.detached else ()


def _describe_record(record: RuleRecord, examples: _Numbered[Example], words: _Numbered[str]) -> list[object]:
    """The harm and its edit; each outcome with its count and examples; and each word with its count."""
    outcomes = {
        name: [sample.seen, *(examples[each] for each in sample.examples)]
        for name, sample in record.outcomes.items()
        if sample.seen
    }
    edit = None
    if record.harm:
        gain = record.edits[record.best_edit]
        edit = record.best_edit, [(layer, gain[layer]) for layer in LAYERS if gain[layer]]
    return [
        record.harm,
        edit,
        outcomes,
        [n for word, times in record.words.items() for n in (words[word], times)],
    ]
