"""From a sample to rules. The same sample, settings and seed give the same rules."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from ..compiler.targets.tree import format_tree
from ..grammar.nodes import Choose, Comment, Rule, RuleFile, Statement
from ..grammar.printer import format_rules
from ..runtime.engine.choices import Choices
from ..runtime.engine.decide import Decided
from ..runtime.errors import InputError
from .choices.disagreements import Cases, find_cases, measured
from .choices.learn import learn_choices
from .choices.tree import learn_tree
from .corrections.learn import learn_corrections
from .feature_sets import correcting_questions, correcting_templates
from .kept_rules import Kept
from .training_set import TrainingSet
from .weighted.learn import learn_best

MAX_RULES = 300
#: The fewest disagreements to learn from.
MIN_CASES = 10
#: The most of the rules that may go to choosing tags, and to choosing lemmas. Corrections get what is left.
_TAG_SHARE, _LEMMA_SHARE = 0.25, 0.1

Model = Literal["rules", "tree", "best"]
Progress = Callable[[str], None]


def quiet(message: str) -> None:
    pass


class TooLittleData(InputError):
    pass


class Settings(NamedTuple):
    model: Model = "rules"
    #: None leaves it to the model. Kept rules do not count.
    max_rules: int | None = None
    seed: int = 0
    kept: Kept = Kept()


DEFAULTS = Settings()


def learn_rules(
    sample: TrainingSet, settings: Settings = DEFAULTS, progress: Progress = quiet
) -> list[Statement]:
    """The statements that go below the kept rules."""
    learner = _Learner(sample, settings, progress)
    if settings.model == "tree":
        return learner.tree()
    limit = settings.max_rules or MAX_RULES
    for_lemmas = int(limit * _LEMMA_SHARE) if sample.has_lemmas(0) else 0
    if settings.model == "best":
        statements = [*learner.choices(0), *learn_best(sample, settings.seed, progress)]
    else:
        statements = learner.choices(int((limit - 1) * _TAG_SHARE))
        room = limit - for_lemmas - len(RuleFile(tuple(statements)).rules)
        statements += learner.corrections(statements, room)
    return statements + learner.lemmas(statements, for_lemmas)


def format_learned(statements: Sequence[Statement], sample: TrainingSet, settings: Settings) -> str:
    """The whole file: the kept rules, the learned ones, and the tagset."""
    kept = settings.kept
    if settings.model == "tree":
        return format_tree(replace(kept.file, statements=(*kept.top, *statements), is_tree=False))
    heading = (
        f"# Learned by metatag from {len(sample.words):,} words.",
        "# (90.0 % of 20) means that a rule decided 20 cases of the training text, and 90 % of them rightly.",
    )
    tagset = _section("The tagset, so that a merge needs no other file.", sample.tagset_statements())
    learned = format_rules(RuleFile((Comment(heading, detached=True), *statements, *tagset)))
    return "\n".join(filter(None, [kept.text(), learned]))


class _Learner:
    """Each method learns one part of the file, around the decisions of the kept rules."""

    def __init__(self, sample: TrainingSet, settings: Settings, progress: Progress) -> None:
        self._sample, self._settings, self._progress = sample, settings, progress
        self._top = settings.kept.top
        self._written = len(RuleFile(tuple(self._top)).rules)
        _require_enough(sample, find_cases(sample, "tag"))
        self._by_hand = self._decide([])

    def _settled(self, choices: Choices) -> set[int]:
        return {row for row, rule in zip(choices.rows, choices.rules) if rule < self._written}

    def _decide(self, statements: Sequence[Statement]) -> Decided:
        return self._sample.decide([*self._top, *statements], self._settings.kept.file)

    def _measured(self, rules: list[Rule], cases: Cases) -> list[Rule]:
        """The choices that are the first to hold in some cases, each with how it fares in those."""
        decided = self._decide(rules)
        choices = decided.lemmas if rules and rules[0].action.target == "Lemma" else decided.tags
        fired = np.array(choices.rules)[np.searchsorted(choices.rows, cases.rows)] - self._written
        rights = [cases.right[fired == number, rule.tagger - 1] for number, rule in enumerate(rules)]
        return [
            Rule(rule.conditions, rule.action, *measured(right))
            for rule, right in zip(rules, rights)
            if len(right) or not rule.conditions
        ]

    def tree(self) -> list[Statement]:
        cases = find_cases(self._sample, "tag", self._settled(self._by_hand.tags))
        rules = learn_tree(self._sample, cases, self._settings.max_rules, self._settings.seed)
        self._progress(f"nodes: {len(rules):,}")
        return [*rules, *self._settings.kept.defaults("Tagger")]

    def choices(self, limit: int) -> list[Statement]:
        cases = find_cases(self._sample, "tag", self._settled(self._by_hand.tags))
        self._progress(f"disagreements that one tagger gets right: {len(cases.rows):,}")
        best = int(cases.right.sum(axis=0).argmax())
        kept = self._settings.kept.defaults("Tagger")
        default = kept or [Rule((), Choose("Tagger", best + 1))]
        decided = self._decide(default).tags
        fallback = np.array(decided.winners, np.intp)[np.searchsorted(decided.rows, cases.rows)]
        rules = learn_choices(self._sample, "Tagger", cases, fallback, limit, self._settings.seed)
        rules = self._measured(rules, cases)
        if limit:
            self._progress(f"rules that choose a tag: {len(rules)}")
        if not kept:
            default = self._measured(rules + default, cases)[-1:]
        return _section(
            "Whose tag to take where the taggers differ. The first rule that holds wins.", rules + default
        )

    def corrections(self, statements: Sequence[Statement], limit: int) -> list[Statement]:
        decided = self._decide(statements)
        settled = self._settled(decided.tags) | decided.changes.keys()
        templates, questions = correcting_templates(self._sample), correcting_questions(self._sample)
        rules = learn_corrections(self._sample, decided.chosen.tags, templates, questions, limit, settled)
        self._progress(f"corrections: {len(rules)}")
        return _section("Corrections to the chosen tags. Each rule runs in turn.", rules)

    def lemmas(self, statements: Sequence[Statement], limit: int) -> list[Statement]:
        default = self._settings.kept.defaults("Lemma")
        cases = find_cases(self._sample, "lemma", self._settled(self._by_hand.lemmas)) if limit else None
        rules = []
        if cases and len(cases.rows) >= MIN_CASES:
            lemmas = self._decide([*statements, *default]).chosen.lemmas
            answers = self._sample.table.answers("lemma")
            fallback = np.array(
                [[each[row] for each in answers].index(lemmas[row]) + 1 for row in cases.rows]
            )
            rules = learn_choices(self._sample, "Lemma", cases, fallback, limit, self._settings.seed)
            rules = self._measured(rules, cases)
            self._progress(f"rules that choose a lemma: {len(rules)}")
        return _section("Whose lemma to take. Where no rule holds, it comes with the tag.", rules + default)


def _section(title: str, statements: Sequence[Statement]) -> list[Statement]:
    return [Comment((f"# {title}",), detached=True), *statements] if statements else []


def _require_enough(sample: TrainingSet, cases: Cases) -> None:
    first, *others = sample.table.answers("tag")
    if not sample.words:
        raise TooLittleData(f"{sample.name}: there is nothing to learn: no word has a known gold tag")
    if all(tags == first for tags in others):
        raise TooLittleData(f"{sample.name}: there is nothing to learn: the taggers never disagree")
    if len(cases.rows) < MIN_CASES:
        raise TooLittleData(
            f"{sample.name}: there is too little data: learning needs {MIN_CASES} disagreements that "
            f"one tagger gets right, and found {len(cases.rows)} in {len(sample.words):,} words"
        )
