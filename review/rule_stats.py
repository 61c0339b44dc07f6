"""How each rule fares on a corpus: how often it fires, how often it is right, and on which words."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache, partial
from operator import attrgetter
from typing import NamedTuple

from ..runtime.engine.decide import answer_of
from ..runtime.engine.reasons import Decision, decisions
from ..runtime.program import Program
from ..runtime.tags.layers import TAG_LAYERS, by_layer, layers_of, shown, tag_of
from .commonest import Commonest
from .effects.kinds import Kind, KindRecord, KindTally, largest_kinds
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
#: So that memory stays flat, words are kept until there are so many pairs of a rule and a word.
MAX_WORDS = 150_000
#: How many kinds of error are kept.
_KINDS = 30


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
    def __init__(self) -> None:
        self.outcomes: dict[str, Reservoir[Example]] = {
            outcome: Reservoir(size) for outcome, size in OUTCOMES.items()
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
        self.outcomes[outcome].offer(sentences.lot(decision.row), partial(_example, sentences, decision))

    def update(self, later: "RuleRecord") -> None:
        for outcome, sample in later.outcomes.items():
            self.outcomes[outcome].update(sample)
        for tagger, gain in later.edits.items():
            self.edits[tagger].update(gain)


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
    #: The commonest kinds of error or, without gold tags, of disagreement.
    kinds: dict[Kind, KindRecord] = field(default_factory=dict, repr=False)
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


def _add_edits(records: defaultdict[int, RuleRecord], sentences: Sentences, what_if: WhatIf) -> None:
    places = what_if.naming_others(sentences) | what_if.dropping(sentences, choices=False)
    for (rule, tagger), gain in what_if.gains(sentences, places).items():
        records[rule].edits[tagger].update(gain)


class _Words(NamedTuple):
    """A batch's size, and its decisions in order: the token's number in it, the rule and the word."""

    tokens: int
    fired: list[tuple[int, int, str]]


class _Counts:
    """All that stays small, however long a stretch of text is."""

    def __init__(self, program: Program) -> None:
        self.records: defaultdict[int, RuleRecord] = defaultdict(RuleRecord)
        self.scorer = Scorer(program.tagset)
        self.wins: Counter[int] = Counter()
        self.outcomes: Counter[str] = Counter()
        self.changed = 0

    def update(self, later: "_Counts") -> None:
        for rule, record in later.records.items():
            self.records[rule].update(record)
        self.scorer.update(later.scorer)
        self.wins.update(later.wins)
        self.outcomes.update(later.outcomes)
        self.changed += later.changed


def _observe(
    program: Program, batches: Iterator[Sentences]
) -> Iterator[_Words | _Counts | list[tuple[Kind, int, KindRecord]]]:
    counts, kinds = _Counts(program), KindTally(program.tagset)
    what_if = lru_cache(maxsize=1)(partial(WhatIf, program=program))
    pairs: set[tuple[int, str]] = set()
    for sentences in batches:
        table, decided = sentences.table, sentences.decided
        decisive = sorted(sentences.decisive, key=attrgetter("row"))
        for decision in decisive:
            counts.records[decision.rule].add(sentences, decision)
        if len(pairs) < MAX_WORDS:
            spelling = sentences.vocabulary.spelling
            fired = [
                (d.row - table.start + 1, d.rule, spelling[table.words[d.row]].lower()) for d in decisive
            ]
            pairs.update(each[1:] for each in fired)
            yield _Words(len(table.rows), fired)
        counts.wins.update(dict.fromkeys(sentences.taggers, 0))
        counts.wins.update(decided.winners.values())
        counts.changed += decided.changed
        kinds.add(sentences)
        if kinds.is_full:
            yield kinds.take()
        if sentences.has_gold:
            counts.scorer.add(sentences)
            counts.outcomes.update(_outcomes(sentences))
            if not program.weights:
                _add_edits(counts.records, sentences, what_if(sentences.engine.corpus))
    counts.scorer.count_waiting()
    yield from (kinds.take(), counts)


class _WordTally:
    def __init__(self, records: defaultdict[int, RuleRecord]) -> None:
        self._records, self._pairs = records, 0
        #: From how many tokens at the start the records have every word.
        self.tokens = 0

    def add(self, words: _Words) -> None:
        if self._pairs >= MAX_WORDS:
            return
        last = words.tokens
        for token, rule, word in words.fired:
            if token > last:
                break
            known = self._records[rule].words
            self._pairs += word not in known
            known[word] += 1
            if self._pairs >= MAX_WORDS:
                last = token
        self.tokens += last


def profile(texts: Inputs, program: Program) -> Profile:
    counts = _Counts(program)
    words = _WordTally(counts.records)
    with Commonest[KindRecord]() as commonest:
        for found in texts.gather(partial(_observe, program), program, numbered=True):
            if isinstance(found, _Words):
                words.add(found)
            elif isinstance(found, _Counts):
                counts.update(found)
            else:
                commonest.add(found)
        kinds = largest_kinds(commonest, _KINDS)
    score = finished(counts.scorer, texts) if counts.scorer.layers.tokens else None
    records = dict(sorted(counts.records.items()))
    return Profile(
        records, dict(counts.wins), counts.outcomes, score, texts, counts.changed, kinds, words.tokens
    )
