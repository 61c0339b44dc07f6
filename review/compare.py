"""What an edit of the rules does to a corpus: the tokens that it changed, fixed and broke."""

from collections import Counter
from functools import partial
from itertools import compress, count
from operator import ne
from random import Random
from typing import Any, NamedTuple

from ..runtime.program import Program
from .inputs import Inputs, shared_tagset
from .reservoir import Reservoir
from .score import Score, Scorer
from .sentences import Context, Sentences
from .statistics import p_value

#: A change is "unjudged" where the token is no word, or has no gold value.
KINDS = ("fixed", "broken", "still wrong", "unjudged")


class Change(NamedTuple):
    context: Context
    old: str
    new: str
    gold: str
    #: The line of the rule that decided in each file, or 0 where no written rule did.
    old_line: int
    new_line: int


class Changes:
    """The changes to tags, or those to lemmas."""

    def __init__(self, target: str, limit: int) -> None:
        self._target = target
        self.kinds: dict[str, Reservoir[Change]] = {kind: Reservoir(limit, Random(0)) for kind in KINDS}
        #: How many sentences gained, or lost, so many words.
        self._gains: Counter[int] = Counter()

    @property
    def changed(self) -> int:
        return sum(sample.seen for sample in self.kinds.values())

    @property
    def net(self) -> int:
        return self.kinds["fixed"].seen - self.kinds["broken"].seen

    @property
    def p_value(self) -> float:
        return p_value(self._gains)

    def add(self, old: Sentences, new: Sentences) -> None:
        before, after, gold = old.chosen[self._target], new.chosen[self._target], old.gold[self._target]
        gains: Counter[int] = Counter()
        for row in compress(count(old.rows.start), map(ne, before[old.rows], after[old.rows])):
            gain = (after[row] == gold[row]) - (before[row] == gold[row]) if gold[row] else 0
            kind = {1: "fixed", -1: "broken", 0: "still wrong"}[gain] if gold[row] else "unjudged"
            self.kinds[kind].offer(partial(self._change, old, new, row))
            if gain:
                gains[old.sentence(row).start] += gain
        self._gains.update(gains.values())

    def _change(self, old: Sentences, new: Sentences, row: int) -> Change:
        before, after, gold = (each[self._target][row] for each in (old.chosen, new.chosen, old.gold))
        return Change(old.context(row, 10), before, after, gold, self._line(old, row), self._line(new, row))

    def _line(self, sentences: Sentences, row: int) -> int:
        # A lemma that no rule chose follows the tag.
        rules = [d.rule for d in sentences.decisions_at.get(row, ()) if d.target in ("tag", self._target)]
        return sentences.program.rules[rules[-1]][1] if rules else 0


class Comparison(NamedTuple):
    tokens: int
    #: The changes to each "tag" and, where lemmas were read, to each "lemma".
    changes: dict[str, Changes]
    #: The old and the new score, where there are gold tags.
    scores: tuple[Score, Score] | None

    def to_json(self) -> dict[str, Any]:
        data: dict[str, Any] = {"tokens": self.tokens}
        for name, score in zip(("old", "new"), self.scores or ()):
            data[name] = score.tags.to_json()
        for target, changes in self.changes.items():
            kinds = {kind.replace(" ", "_"): sample for kind, sample in changes.kinds.items()}
            data[f"{target}s"] = {
                "changed": changes.changed,
                **{kind: sample.seen for kind, sample in kinds.items()},
                "p_value": changes.p_value if self.scores else None,
                "examples": {
                    kind: [each._asdict() | {"context": each.context._asdict()} for each in sample.examples]
                    for kind, sample in kinds.items()
                },
            }
        return data


def compare(texts: Inputs, old: Program, new: Program, limit: int = 10) -> Comparison:
    """Run both programs in one reading. All changes are counted, and `limit` of each kind are kept."""
    changes = {"tag": Changes("tag", limit)}
    scorers = [Scorer(shared_tagset([old, new])) for _ in (old, new)]
    has_gold = False
    for before, after in texts.decide(old, new):
        for target in before.chosen:
            changes.setdefault(target, Changes(target, limit)).add(before, after)
        if before.has_gold:
            has_gold = True
            for scorer, sentences in zip(scorers, (before, after)):
                scorer.add(sentences)
    scores = (scorers[0].result(texts.gold_name), scorers[1].result(texts.gold_name)) if has_gold else None
    return Comparison(texts.summary.tokens, changes, scores)
