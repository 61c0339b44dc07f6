"""What an edit of the rules does to a corpus: the tokens that it changed, fixed and broke."""

from collections import Counter
from functools import partial
from itertools import compress, count
from operator import ne
from typing import Any, NamedTuple

from ..runtime.program import Place, Program
from ..runtime.tags.layers import TAG_LAYERS, by_layer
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
    #: Likewise its name, or else the included file that its line is in, or "".
    old_rule: str
    new_rule: str


class Changes:
    """The changes to one layer, or to the whole "tag"."""

    def __init__(self, layer: str, limit: int) -> None:
        self._layer = layer
        self.kinds: dict[str, Reservoir[Change]] = {kind: Reservoir(limit) for kind in KINDS}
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
        layer = self._layer
        if layer == "tag":
            before, after, gold = old.chosen["tag"], new.chosen["tag"], old.gold["tag"]
        else:
            before, after, gold = old.chosen_in(layer), new.chosen_in(layer), old.gold_in(layer)
        gains: Counter[int] = Counter()
        for row in compress(count(old.rows.start), map(ne, before[old.rows], after[old.rows])):
            gain = (after[row] == gold[row]) - (before[row] == gold[row]) if gold[row] else 0
            kind = {1: "fixed", -1: "broken", 0: "still wrong"}[gain] if gold[row] else "unjudged"
            change = partial(self._change, old, new, row, before[row], after[row], gold[row])
            self.kinds[kind].offer(old.lot(row), change)
            if gain:
                gains[old.sentence(row).start] += gain
        self._gains.update(gains.values())

    def _change(self, old: Sentences, new: Sentences, row: int, before: str, after: str, gold: str) -> Change:
        one, other = self._place(old, row), self._place(new, row)
        cited = one.line, other.line, one.name or one.included, other.name or other.included
        return Change(old.context(row, 10), before, after, gold, *cited)

    def _place(self, sentences: Sentences, row: int) -> Place:
        made = sentences.decisions_at.get(row, [])
        own = [each for each in made if self._layer in each.layers]
        follows_tag = self._layer == "Lemma" and sentences.program.lemma_follows_tag
        if not own and (self._layer == "tag" or follows_tag):
            own = [each for each in made if each.target == "tag"]
        return sentences.program.place(own[-1].rule) if own else Place(0)

    def to_json(self, has_gold: bool) -> dict[str, Any]:
        kinds = {kind.replace(" ", "_"): sample for kind, sample in self.kinds.items()}
        return {
            "changed": self.changed,
            **{kind: sample.seen for kind, sample in kinds.items()},
            "p_value": self.p_value if has_gold else None,
            "examples": {
                kind: [each._asdict() | {"context": each.context._asdict()} for each in sample.examples]
                for kind, sample in kinds.items()
            },
        }


class Comparison(NamedTuple):
    tokens: int
    #: The changes to each "tag" and, where lemmas were read, to each "lemma". Where the texts have more than
    #: XPOS, those to "UPOS", "Feats" and "XPOS" are there too.
    changes: dict[str, Changes]
    #: The old and the new score, where there are gold tags.
    scores: tuple[Score, Score] | None

    @property
    def layers(self) -> dict[str, Changes]:
        """The changes by layer, or nothing where the tags are XPOS alone."""
        layers = {layer: self.changes[layer] for layer in TAG_LAYERS if layer in self.changes}
        return layers | {"Lemma": self.changes["lemma"]} if layers and "lemma" in self.changes else layers

    def to_json(self) -> dict[str, Any]:
        data: dict[str, Any] = {"tokens": self.tokens}
        for name, score in zip(("old", "new"), self.scores or ()):
            data[name] = score.tags.to_json()
        for target in "tag", "lemma":
            if target in self.changes:
                data[f"{target}s"] = self.changes[target].to_json(bool(self.scores))
        if self.layers:
            data["layers"] = {layer: each.to_json(bool(self.scores)) for layer, each in self.layers.items()}
            for name, score in zip(("old", "new"), self.scores or ()):
                for layer in score.layers.keys() & self.layers.keys():
                    data["layers"][layer][name] = score.layers[layer].merged.to_json()
        return data


def compare(texts: Inputs, old: Program, new: Program, limit: int = 10) -> Comparison:
    """Run both programs in one reading. All changes are counted, and `limit` of each kind are kept."""
    changes = {"tag": Changes("tag", limit)}
    scorers = [Scorer(shared_tagset([old, new])) for _ in (old, new)]
    has_gold = False
    for before, after in texts.decide(old, new):
        tags = {*before.decided.chosen.tags[before.rows], *after.decided.chosen.tags[after.rows]}
        present = {layer for tag in tags for layer in by_layer(tag)}
        for layer in present if present - {"XPOS"} else ():
            changes.setdefault(layer, Changes(layer, limit))
        if "lemma" in before.chosen:
            changes.setdefault("lemma", Changes("Lemma", limit))
        for each in changes.values():
            each.add(before, after)
        if before.has_gold:
            has_gold = True
            for scorer, sentences in zip(scorers, (before, after)):
                scorer.add(sentences)
    scores = None
    if has_gold:
        scores = scorers[0].result(texts.gold_name, texts), scorers[1].result(texts.gold_name, texts)
    return Comparison(texts.summary.tokens, changes, scores)
