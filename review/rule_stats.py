"""How each rule fares on a corpus: how often it fires, how often it is right, and on which words."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from random import Random
from typing import NamedTuple

from ..runtime.engine.decide import answer_of
from ..runtime.engine.reasons import CORRECTED, Decision, decisions
from ..runtime.program import Program
from ..runtime.tags.layers import TAG_LAYERS, by_layer, layers_of, shown, tag_of
from .inputs import Inputs, Reviewed
from .reservoir import Reservoir
from .score import Score, Scorer
from .sentences import Context, Sentences

#: How a decision can turn out, and how many examples of that are kept for each rule. It is "wrong" where
#: another tagger was right, "hopeless" where none was, and "unjudged" where there is no gold value.
#: A correction is "wrong" where the tag was right before it, and "hopeless" where it is right neither way.
#: A weighted rule counts where it was decisive, and is "wrong" where the runner-up was right.
OUTCOMES = {"wrong": 5, "right": 3, "hopeless": 2, "unjudged": 3}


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
        #: For each tagger, how often the rule would have been right had it named that tagger. For a
        #: correction, `CORRECTED` counts how often the tag was right without it; for a weight, `WEIGHED`.
        self.if_named: Counter[int] = Counter()

    @property
    def fired(self) -> int:
        return sum(sample.seen for sample in self.outcomes.values())

    @property
    def right(self) -> int:
        return self.outcomes["right"].seen

    @property
    def harm(self) -> int:
        """How many words naming another tagger would gain, or dropping the correction or weight."""
        return max([self.right, *self.if_named.values()]) - self.right

    def add(self, sentences: Sentences, decision: Decision) -> None:
        outcome, view = "unjudged", _View(sentences, decision)
        if gold := view.gold:
            if decision.margin:
                right = [decision.winner] if view(decision.margin.candidates[1][0]) == gold else []
            elif decision.correction:
                right = [CORRECTED] if view(decision.correction.old) == gold else []
            else:
                right = view.right_taggers()
            for tagger in right:
                self.if_named[tagger] += 1
            outcome = "right" if view(decision.answer) == gold else "wrong" if right else "hopeless"
        self.outcomes[outcome].offer(partial(_example, sentences, decision))


class _View:
    """Shows of a tag only the layers that one decision settled, so that it is judged by those alone."""

    def __init__(self, sentences: Sentences, decision: Decision) -> None:
        self._sentences, self._decision = sentences, decision
        row, gold = decision.row, sentences.table.gold
        self._layers = set(decision.layers)
        self.gold = sentences.gold[decision.target][row]
        if self.gold and gold and decision.target == "tag":
            self._layers &= by_layer(gold.tags[row]).keys()
            self.gold = self(gold.tags[row])

    def __call__(self, value: str) -> str:
        if self._decision.target == "lemma":
            return value
        return shown(
            tag_of(each * (name in self._layers) for name, each in zip(TAG_LAYERS, layers_of(value)))
        )

    def right_taggers(self) -> list[int]:
        table, (row, target, *_) = self._sentences.table, self._decision
        return [k for k in self._sentences.taggers if self(answer_of(table, target, k, row)) == self.gold]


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
    rules: dict[int, RuleRecord]
    #: For each tagger, how many disagreements on the tag it won.
    wins: dict[int, int]
    #: How the merged values turned out where the taggers differ. A token counts once for each choice.
    outcomes: Counter[str]
    #: None where there are no gold tags.
    score: Score | None
    texts: Inputs | None = field(default=None, repr=False)


def _outcomes(sentences: Sentences) -> Iterator[str]:
    for decision in decisions(sentences.decided):
        if not decision.correction:
            view = _View(sentences, decision)
            if not view.gold:
                yield "unjudged"
            elif view(sentences.decided.chosen.column(decision.target)[decision.row]) == view.gold:
                yield "right"
            else:
                yield "wrong" if view.right_taggers() else "hopeless"


def profile(texts: Inputs, program: Program) -> Profile:
    records: defaultdict[int, RuleRecord] = defaultdict(partial(RuleRecord, Random(0)))
    wins: Counter[int] = Counter()
    outcomes: Counter[str] = Counter()
    scorer, has_gold = Scorer(program.tagset), False
    for (sentences,) in texts.decide(program):
        for decision in sentences.decisive:
            records[decision.rule].add(sentences, decision)
        decided = sentences.decided
        taken = [
            k
            for row in decided.tags.rows
            if row not in decided.changes
            or answer_of(decided.table, "tag", decided.donors[row], row) == decided.changes[row]
            for k in [decided.donors[row]]
        ]
        wins.update({k: taken.count(k) for k in sentences.taggers})
        if sentences.has_gold:
            has_gold = True
            scorer.add(sentences)
            outcomes.update(_outcomes(sentences))
    return Profile(
        dict(records), dict(wins), outcomes, scorer.result(texts.gold_name) if has_gold else None, texts
    )
