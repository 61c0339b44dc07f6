"""How each rule fares on a corpus: how often it fires, how often it is right, and on which words."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache, partial
from random import Random
from typing import NamedTuple

from ..runtime.engine.decide import answer_of
from ..runtime.engine.reasons import Decision, decisions
from ..runtime.program import Program
from ..runtime.tags.layers import TAG_LAYERS, by_layer, layers_of, shown, tag_of
from .effects.kinds import KindTally
from .effects.what_if import DROPPED, Gain, WhatIf, net
from .inputs import Inputs, Reviewed
from .reservoir import Reservoir
from .score import Score, Scorer, finished
from .sentences import Context, Sentences

#: How a decision can turn out, and how many examples of that are kept for each rule. It is "wrong" where
#: another tagger was right, "hopeless" where none was, and "unjudged" where there is no gold value.
#: A correction is "wrong" where the tag was right before it, and "hopeless" where it is right neither way.
#: A weighted rule counts where it was decisive, and is "wrong" where the runner-up was right.
OUTCOMES = {"wrong": 5, "right": 3, "hopeless": 2, "unjudged": 3}
#: So that memory stays flat, no more pairs of a rule and a word than these are kept.
MAX_WORDS = 150_000


class Example(NamedTuple):
    context: Context
    #: Each tagger's tag, or each one's lemma.
    answers: tuple[str, ...]
    #: The tagger that won, or the tag that a correction or weights gave.
    winner: int | str
    gold: str
    #: The candidate that came second, where weights decided.
    runner_up: str


class RuleRecord:
    def __init__(self, random: Random) -> None:
        self.outcomes: dict[str, Reservoir[Example]] = {
            outcome: Reservoir(size, random) for outcome, size in OUTCOMES.items()
        }
        #: What each layer would gain if the rule named another tagger, or were `DROPPED`. In a file with
        #: weights, that is reckoned from the rule's own decisions alone.
        self.edits: defaultdict[int, Gain] = defaultdict(Gain)
        #: How often it fired on each word, in lower case.
        self.words: Counter[str] = Counter()

    @property
    def fired(self) -> int:
        return sum(sample.seen for sample in self.outcomes.values())

    @property
    def right(self) -> int:
        return self.outcomes["right"].seen

    @property
    def harm(self) -> int:
        """How many values naming another tagger would gain, or dropping the correction or weight."""
        return max([0, *map(net, self.edits.values())])

    @property
    def best_edit(self) -> int:
        """The tagger whose naming would gain the harm, or `DROPPED`."""
        return max(sorted(self.edits), key=lambda tagger: net(self.edits[tagger]))

    def add(self, sentences: Sentences, decision: Decision) -> None:
        outcome, view = "unjudged", _View(sentences, decision)
        if gold := view.gold:
            is_right, has_weights = view(decision.answer) == gold, bool(sentences.program.weights)
            others = view.alternatives() if has_weights or not is_right else {}
            outcome = "right" if is_right else "wrong" if gold in others.values() else "hopeless"
            for tagger, other in others.items() if has_weights else ():
                self.edits[tagger][decision.layers[0]] += (other == gold) - is_right
        self.outcomes[outcome].offer(partial(_example, sentences, decision))


@lru_cache(maxsize=1 << 14)
def _within(layers: tuple[str, ...], tag: str) -> str:
    return shown(tag_of(each * (name in layers) for name, each in zip(TAG_LAYERS, layers_of(tag))))


@lru_cache(maxsize=1 << 14)
def _those_of(layers: tuple[str, ...], tag: str) -> tuple[str, ...]:
    """Those of some layers that a tag has."""
    return tuple(filter(by_layer(tag).__contains__, layers))


class _View:
    """Shows of a tag only the layers that one decision settled, so that it is judged by those alone."""

    def __init__(self, sentences: Sentences, decision: Decision) -> None:
        self._sentences, self._decision, self._layers = sentences, decision, decision.layers
        self.gold = sentences.gold[decision.target][decision.row]
        if self.gold and sentences.table.gold and decision.target == "tag":
            gold = sentences.table.gold.tags[decision.row]
            self._layers = _those_of(decision.layers, gold)
            self.gold = _within(self._layers, gold)

    def __call__(self, value: str) -> str:
        return value if self._decision.target == "lemma" else _within(self._layers, value)

    def offered(self) -> dict[int, str]:
        """What naming each tagger gives."""
        table, (row, target, *_) = self._sentences.table, self._decision
        return {k: self(answer_of(table, target, k, row)) for k in self._sentences.taggers}

    def alternatives(self) -> dict[int, str]:
        """What the token would have without a weight or a correction, or else by each tagger."""
        if margin := self._decision.margin:
            return {DROPPED: self(margin.candidates[1][0])}
        if correction := self._decision.correction:
            return {DROPPED: self(correction.old)}
        return self.offered()


def _example(sentences: Sentences, decision: Decision) -> Example:
    row, target, _, winner, answer, margin, *_ = decision
    view, table = _View(sentences, decision), sentences.table
    answers = [each.tags for each in table.said] if target == "tag" else table.answers("lemma")
    return Example(
        sentences.context(row, 12),
        tuple(view(each[row]) for each in answers),
        winner if winner > 0 else view(answer),
        view.gold,
        view(margin.candidates[1][0]) if margin else "",
    )


@dataclass
class Profile(Reviewed):
    #: By the rule's index in the program. A rule that never fired has no record.
    rules: dict[int, RuleRecord] = field(default_factory=dict)
    #: For each tagger, how many disagreements it won, as `merge` counts them.
    wins: dict[int, int] = field(default_factory=dict)
    #: How the merged values turned out where the taggers differ. A token counts once for each choice. It is
    #: "mended" where it is right although no tagger was.
    outcomes: Counter[str] = field(default_factory=Counter)
    #: None where there are no gold tags.
    score: Score | None = None
    texts: Inputs | None = field(default=None, repr=False)
    #: How many tokens weights or corrections then changed.
    changed: int = 0
    kinds: KindTally | None = field(default=None, repr=False)
    #: From how many tokens at the start the records have every word.
    tokens_with_words: int = 0


def _outcomes(sentences: Sentences) -> Iterator[str]:
    for decision in decisions(sentences.decided) if sentences.program.weights else sentences.decisions:
        if not decision.correction:
            view = _View(sentences, decision)
            was_offered = view(decision.answer) == view.gold or view.gold in view.offered().values()
            if not view.gold:
                yield "unjudged"
            elif view(sentences.decided.chosen.column(decision.target)[decision.row]) == view.gold:
                yield "right" if was_offered else "mended"
            else:
                yield "wrong" if was_offered else "hopeless"


def _add_words(records: defaultdict[int, RuleRecord], sentences: Sentences) -> None:
    words, spelling = sentences.table.words, sentences.vocabulary.spelling
    for decision in sentences.decisive:
        records[decision.rule].words[spelling[words[decision.row]].lower()] += 1


def _add_edits(records: defaultdict[int, RuleRecord], sentences: Sentences, what_if: WhatIf) -> None:
    places = what_if.naming_others(sentences) | what_if.dropping(sentences, choices=False)
    for (rule, tagger), gain in what_if.gains(sentences, places).items():
        records[rule].edits[tagger].update(gain)


def profile(texts: Inputs, program: Program) -> Profile:
    records: defaultdict[int, RuleRecord] = defaultdict(partial(RuleRecord, Random(0)))
    kinds, scorer, has_gold = KindTally(program.tagset), Scorer(program.tagset), False
    found, wins = Profile(texts=texts, kinds=kinds), Counter[int]()
    what_if = lru_cache(maxsize=1)(partial(WhatIf, program=program))
    for (sentences,) in texts.decide(program):
        for decision in sentences.decisive:
            records[decision.rule].add(sentences, decision)
        if sum(len(record.words) for record in records.values()) < MAX_WORDS:
            _add_words(records, sentences)
            found.tokens_with_words += len(sentences.table.rows)
        decided = sentences.decided
        wins.update(dict.fromkeys(sentences.taggers, 0))
        wins.update(decided.winners.values())
        found.changed += decided.changed
        kinds.add(sentences)
        if sentences.has_gold:
            has_gold = True
            scorer.add(sentences)
            found.outcomes.update(_outcomes(sentences))
            if not program.weights:
                _add_edits(records, sentences, what_if(sentences.engine.corpus))
    found.rules, found.wins = dict(records), dict(wins)
    found.score = finished(scorer, texts) if has_gold else None
    return found
