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
from ..runtime.tags.layers import shown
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
        row, target, _, winner, answer, margin, correction = decision
        outcome, whole = "unjudged", sentences.vocabulary.whole.__getitem__ if target == "tag" else str
        if gold := sentences.gold[target][row]:
            if margin:
                right = [winner] if whole(margin.candidates[1][0]) == gold else []
            elif correction:
                right = [CORRECTED] if whole(correction.old) == gold else []
            else:
                right = _right_taggers(sentences, target, row)
            for tagger in right:
                self.if_named[tagger] += 1
            outcome = "right" if whole(answer) == gold else "wrong" if right else "hopeless"
        self.outcomes[outcome].offer(partial(_example, sentences, decision))


def _example(sentences: Sentences, decision: Decision) -> Example:
    row, target, _, winner, answer, margin, _ = decision
    answers = sentences.said if target == "tag" else sentences.table.answers("lemma")
    return Example(
        sentences.context(row, 12),
        tuple(each[row] for each in answers),
        winner if winner > 0 else shown(answer),
        sentences.gold[target][row],
        shown(margin.candidates[1][0]) if margin else "",
    )


@dataclass
class Profile(Reviewed):
    #: By the rule's index in the program. A rule that never fired has no record.
    rules: dict[int, RuleRecord]
    #: For each tagger, how many disagreements on the tag it won.
    wins: dict[int, int]
    #: How the merged tag or lemma turned out where the taggers differ. A token counts once for each.
    outcomes: Counter[str]
    #: None where there are no gold tags.
    score: Score | None
    texts: Inputs | None = field(default=None, repr=False)


def _outcomes(sentences: Sentences) -> Iterator[str]:
    for row, target, *_, correction in decisions(sentences.decided):
        if not correction:
            gold = sentences.gold[target][row]
            if not gold or sentences.chosen[target][row] == gold:
                yield "right" if gold else "unjudged"
            else:
                yield "wrong" if _right_taggers(sentences, target, row) else "hopeless"


def _right_taggers(sentences: Sentences, target: str, row: int) -> list[int]:
    gold = sentences.gold[target][row]
    whole = sentences.vocabulary.whole.__getitem__ if target == "tag" else str
    return [k for k in sentences.taggers if whole(answer_of(sentences.table, target, k, row)) == gold]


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
