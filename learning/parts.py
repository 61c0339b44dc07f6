"""The parts of a learned file, from the safest to the boldest, each learned on top of those before it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import NamedTuple

from ..grammar.nodes import Choose, Correct, Rule, RuleFile, Statement
from ..runtime.engine.decide import Decided
from ..runtime.tags.layers import TAG_LAYERS
from ..runtime.tags.tagset import TagTable
from .allowed import learn_allowed
from .defaults import Trust, best_overall, default_rule, target_of
from .feature_sets import FeatureSets
from .feature_table import FeatureTable, Question
from .settings import MAX_RULES, Progress, Settings, quiet
from .training_set import SILENT, TrainingSet, column_of
from .transformations.greedy import FIRM, TENTATIVE, Found, learn_transformations
from .transformations.headings import Headed, heading_of, section, under_headings
from .transformations.text import Template, TrainingText

#: The most of a layer's rules that may be choices. Corrections, which see the chosen values, gain more.
_CHOICE_SHARE = 0.05


class Level(IntEnum):
    """Which of a layer's rules are used, beside its `ELSE`."""

    NONE = 0
    FIRM = 1
    TENTATIVE = 2


_CAUTION = {Level.FIRM: FIRM, Level.TENTATIVE: TENTATIVE}
#: For each layer, its level. A layer that is missing has only its `ELSE`.
Plan = Mapping[str, Level]


class Learned(NamedTuple):
    layer: str
    level: Level
    rule: Headed


@dataclass
class Parts:
    defaults: list[Rule]
    #: Which features each part of speech may have.
    allowed: list[Statement]
    #: Weighted rules, with their proposals and comments.
    weights: list[Statement] = field(default_factory=list)
    #: In the order in which they were learned.
    choices: list[Learned] = field(default_factory=list)
    corrections: list[Learned] = field(default_factory=list)

    def statements(self, plan: Plan) -> list[Statement]:
        def grouped(rules: Sequence[Learned]) -> list[Statement]:
            return under_headings(
                rule for layer, level, rule in rules if level <= plan.get(layer, Level.NONE)
            )

        # Each choice was learned as an exception to those before it.
        choices = grouped(self.choices[::-1])
        return [
            *section("Whose value to take in some disputes. The first rule that holds wins.", choices),
            *section("Whose value to take wherever else the taggers differ.", self.defaults),
            *self.weights,
            *section("Corrections to the chosen values. Each rule runs in turn.", grouped(self.corrections)),
            *section(
                "The features that go with each part of speech, where rules combine them.", self.allowed
            ),
        ]

    def without_shares(self) -> "Parts":
        def bare(rules: list[Learned]) -> list[Learned]:
            return [
                each._replace(
                    rule=each.rule._replace(rule=replace(each.rule.rule, confidence=None, support=None))
                )
                for each in rules
            ]

        return replace(self, choices=bare(self.choices), corrections=bare(self.corrections))


class PartLearner:
    """Learns `parts`, around the decisions of the kept rules. It begins with each layer's `ELSE`.

    With `in_stages`, no firm rule builds on a tentative one, so that the firm ones can be used alone.
    """

    def __init__(
        self,
        sample: TrainingSet,
        settings: Settings,
        trust: Trust,
        progress: Progress = quiet,
        in_stages: bool = False,
    ) -> None:
        self._sample, self._settings, self._trust, self._progress = sample, settings, trust, progress
        self._table = FeatureTable(sample)
        self._built_on = Level.FIRM if in_stages else Level.TENTATIVE
        self._limit = settings.max_rules or MAX_RULES
        self._written = len(RuleFile(tuple(settings.kept.top)).rules)
        self.parts = Parts(self._defaults(), learn_allowed(sample))

    def _defaults(self) -> list[Rule]:
        kept = self._settings.kept.defaults
        own = [default_rule(layer, weights) for layer, weights in self._trust.items()]
        for_the_rest = Rule((), Choose("Tagger", best_overall(self._trust)))
        if not self._sample.tag_layers or self._sample.unlearned_layers:
            own.append(for_the_rest)
        if len({rule.action.target for rule in own}) > self._limit or self._sample.taggers == 1:
            own = [for_the_rest]
        by_target: dict[str, Rule] = {}
        for rule in [*kept, *own]:
            by_target.setdefault(rule.action.target, rule)
        return sorted(by_target.values(), key=lambda rule: rule.action.target == "Tagger")

    def decide(self, parts: Parts | None = None) -> Decided:
        """The sample as the kept rules and those so far decide it."""
        statements = (parts or self.parts).statements(dict.fromkeys(self._sample.layers, self._built_on))
        return self._sample.decide([*self._settings.kept.top, *statements], self._settings.kept.file)

    def learn(self, plan: Plan) -> Parts:
        """Add each layer's rules, up to its level. The layers share the room by their errors."""
        layers = [layer for layer in self._sample.layers if plan.get(layer)]
        decided = self.decide() if layers else None
        errors = {layer: 1 + self._errors(layer, decided) for layer in layers if decided}
        for layer in self._sample.layers:
            if layer == "Lemma" and self._lemma_follows_tag():
                decided = self.decide()
            if decided and layer in layers:
                room = self._room() * errors[layer] // sum(errors.values())
                decided = self._learn_layer(layer, plan[layer], room, decided)
                del errors[layer]
        return self.parts

    def _errors(self, layer: str, decided: Decided) -> int:
        gold = self._sample.gold_values(layer)
        return int(((self._sample.merged(layer, decided.chosen) != gold) & (gold != SILENT)).sum())

    def _lemma_follows_tag(self) -> bool:
        """Where tags are taken whole, drop the lemmas' vote if the tag's winner has the better lemmas."""
        sample, defaults = self._sample, self.parts.defaults
        others = [rule for rule in defaults if rule.action.target != "Lemma" or rule.span.line]
        if others == defaults or not (sample.tag_layers == ["Tag"] or isinstance(sample.tagset, TagTable)):
            return False
        following = replace(self.parts, defaults=others)
        if self._errors("Lemma", self.decide(following)) > self._errors("Lemma", self.decide()):
            return False
        self.parts = following
        return True

    def learn_choices(self, layers: Sequence[str]) -> None:
        """Add choices alone. They need gold only where the taggers differ."""
        for layer in layers:
            self._choose(layer, self._room() // len(layers), self.decide())

    def _room(self) -> int:
        return self._limit - len(self.parts.defaults) - len(self.parts.choices) - len(self.parts.corrections)

    def _text(
        self, layer: str, decided: Decided, templates: Sequence[Template], questions: Sequence[Question]
    ) -> TrainingText:
        settled = self._settled(layer, decided)
        return TrainingText(self._table, layer, decided.chosen, templates, questions, settled)

    def _choose(self, layer: str, room: int, decided: Decided) -> list[Found]:
        # A choice would keep weighted rules from a tag.
        if len(self._trust[layer]) < 2 or (layer != "Lemma" and self.parts.weights) or room < 2:
            return []
        sets = FeatureSets(self._sample, layer, list(self._trust[layer]))
        text = self._text(layer, decided, sets.choosing_templates(), sets.choosing_questions())
        found = learn_transformations(text, 1 + int(room * _CHOICE_SHARE), FIRM)
        self.parts.choices += (
            self._learned(layer, Level.FIRM, each, _as_choice(each.rule)) for each in found
        )
        return found

    def _learn_layer(self, layer: str, level: Level, room: int, decided: Decided) -> Decided:
        sample, parts = self._sample, self.parts
        if choices := self._choose(layer, room, decided):
            decided = self.decide()
        room -= len(choices)
        sets = FeatureSets(sample, layer, list(self._trust[layer]))
        text = self._text(layer, decided, sets.correcting_templates(), sets.correcting_questions())
        corrections: list[Learned] = []
        for stage in sorted({min(self._built_on, level), level}):
            found = learn_transformations(text, room - len(corrections), _CAUTION[stage])
            corrections += (self._learned(layer, stage, each, each.rule) for each in found)
        parts.corrections += corrections
        self._progress(f"{layer}: choices: {len(choices)}, corrections: {len(corrections)}")
        return self.decide() if corrections and layer != sample.layers[-1] else decided

    def _learned(self, layer: str, level: Level, found: Found, rule: Rule) -> Learned:
        rows = {(layer, change.row) for change in found.changes}
        return Learned(layer, level, Headed(heading_of(found, self._sample, layer), rule, rows))

    def _settled(self, layer: str, decided: Decided) -> list[int]:
        """The rows in which a kept rule has decided a layer."""
        if not self._written:
            return []
        rows, rules, _ = decided.disputes.layer(layer) if layer in (*TAG_LAYERS, "Lemma") else decided.tags
        settled = [row for row, rule in zip(rows, rules) if rule < self._written]
        for row, rule, old, new, column in decided.corrections:
            if rule < self._written and column == column_of(layer):
                settled += [row] * (self._sample.value_in(layer, old) != self._sample.value_in(layer, new))
        return settled


def _as_choice(rule: Rule) -> Rule:
    """`THEN UPOS = Tagger2` for `THEN UPOS = @UPOS_2`."""
    assert isinstance(rule.action, Correct)
    layer, _, tagger = rule.action.value.text.rpartition("_")
    return replace(rule, action=Choose(target_of(layer), int(tagger)))
