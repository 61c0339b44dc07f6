"""The parts of a learned file, from the safest to the boldest, each learned on top of those before it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import NamedTuple

from ..grammar.nodes import Choose, Correct, Rule, RuleFile, Statement
from ..runtime.engine.chosen import Chosen
from ..runtime.engine.decide import Decided
from ..runtime.tags.layers import TAG_LAYERS
from ..runtime.tags.tagset import TagTable
from .allowed import learn_allowed
from .defaults import Trust, best_overall, default_rule, target_of
from .feature_sets import FeatureSets
from .feature_table import FeatureTable
from .settings import MAX_RULES, Progress, Settings, quiet
from .training_set import TrainingSet, column_of
from .transformations.greedy import FIRM, TENTATIVE, Found, learn_transformations
from .transformations.headings import Headed, heading_of, section, under_headings
from .transformations.text import TrainingText, copy_of

#: The most of a layer's rules that may be choices. Corrections, which see the chosen values, gain more.
_CHOICE_SHARE = 0.15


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
        self._settled: dict[str, list[int]] = {}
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
        chosen = self._begin(layers)
        errors = {layer: 1 + self._sample.errors(layer, chosen) for layer in layers}
        for layer in self._sample.layers:
            if layer == "Lemma" and self._may_follow_tag():
                chosen = self._lemmas_by_tag_or_vote()
            if layer in layers:
                room = self._room() * errors[layer] // sum(errors.values())
                chosen = self._learn_layer(layer, plan[layer], room, chosen)
                del errors[layer]
        return self.parts

    def _begin(self, layers: Sequence[str]) -> Chosen:
        """The values so far, if some layers are to build on them."""
        if not layers:
            return Chosen(self._sample.table)
        decided = self.decide()
        self._settled = {layer: self._settled_in(layer, decided) for layer in layers}
        return decided.chosen

    def _may_follow_tag(self) -> bool:
        """Whether tags are taken whole, so that the winner of one can give the lemma too."""
        return self._sample.tag_layers == ["Tag"] or isinstance(self._sample.tagset, TagTable)

    def _lemmas_by_tag_or_vote(self) -> Chosen:
        """Drop the lemmas' learned vote if the tags' winners have lemmas as good."""
        others = [rule for rule in self.parts.defaults if rule.action.target != "Lemma" or rule.span.line]
        following = replace(self.parts, defaults=others)
        by_tag, by_vote = self.decide(following).chosen, self.decide().chosen
        if self._sample.errors("Lemma", by_tag) > self._sample.errors("Lemma", by_vote):
            return by_vote
        self.parts = following
        return by_tag

    def learn_choices(self, layers: Sequence[str]) -> None:
        """Add choices alone. They need gold only where the taggers differ."""
        chosen = self._begin(layers)
        for layer in layers:
            chosen = self._choose(layer, self._room() // len(layers), chosen)

    def _room(self) -> int:
        return self._limit - len(self.parts.defaults) - len(self.parts.choices) - len(self.parts.corrections)

    def _choose(self, layer: str, room: int, chosen: Chosen) -> Chosen:
        # A choice would keep weighted rules from a tag.
        if len(self._trust[layer]) < 2 or (layer != "Lemma" and self.parts.weights) or room < 2:
            return chosen
        sets = FeatureSets(self._sample, layer, list(self._trust[layer]))
        templates, questions = sets.choosing_templates(), sets.choosing_questions()
        text = TrainingText(self._table, layer, chosen, templates, questions, self._settled[layer])
        for found in learn_transformations(text, 1 + int(room * _CHOICE_SHARE), FIRM):
            self.parts.choices.append(self._learned(layer, Level.FIRM, found, _as_choice(found.rule)))
        return text.merged

    def _learn_layer(self, layer: str, level: Level, room: int, chosen: Chosen) -> Chosen:
        """Returns the values that later layers build on."""
        parts, spare = self.parts, self._room() - room
        chosen = self._choose(layer, room, chosen)
        sets = FeatureSets(self._sample, layer, list(self._trust[layer]))
        templates, questions = sets.correcting_templates(), sets.correcting_questions()
        text = TrainingText(self._table, layer, chosen, templates, questions, self._settled[layer])
        for stage in sorted({min(self._built_on, level), level}):
            for found in learn_transformations(text, self._room() - spare, _CAUTION[stage]):
                parts.corrections.append(self._learned(layer, stage, found, found.rule))
            if stage <= self._built_on:
                chosen = copy_of(text.merged, self._sample)
        choices, corrections = (
            sum(each.layer == layer for each in own) for own in (parts.choices, parts.corrections)
        )
        self._progress(f"{layer}: choices: {choices}, corrections: {corrections}")
        return chosen

    def _learned(self, layer: str, level: Level, found: Found, rule: Rule) -> Learned:
        rows = {(layer, change.row) for change in found.changes}
        return Learned(layer, level, Headed(heading_of(found, self._sample, layer), rule, rows))

    def _settled_in(self, layer: str, decided: Decided) -> list[int]:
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
