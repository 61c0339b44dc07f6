"""Choose whose value to take in each layer, wherever the taggers differ.

Each list of choices gives its first rule that holds. For a layer, those of its own list and of the `Tagger`
list are then tried in turn, until one names a tagger that has the layer.
"""

from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache, partial
from itertools import compress, repeat
from operator import attrgetter, getitem, itemgetter, ne, or_
from typing import Any, NamedTuple

from ..cache import Cache, picker, rows_where
from ..corpus.tokens import TokenTable
from ..ir import Choice
from ..program import Program
from ..tags.layers import LAYERS, TAG_LAYERS, layers_of, tag_of
from .back_ends import BackEnds

_LEMMA = LAYERS.index("Lemma")


class Choices(NamedTuple):
    """For each row where the taggers differ: the index of the rule that decided, and the tagger that won."""

    rows: Sequence[int] = ()
    rules: Sequence[int] = ()
    #: Numbered from 1. For a lemma it is None where that follows the tag.
    winners: Sequence[Any] = ()


def winner_of(choices: Sequence[Choice], values: Sequence[str]) -> tuple[int, int | None]:
    """The index of the first choice that gives a value, and whose value that is. An abstainer has "".

    >>> winner_of([Choice("XPOS", 4), Choice("Tagger", 0)], ["RB", "NN", "NN", ""])
    (1, 2)
    """
    for index, (_, tagger, weights) in enumerate(choices):
        if tagger and values[tagger - 1]:
            return index, tagger
        if tagger == 0 and not weights and any(values):
            # The usual case, in a third of the time.
            if values[0] and 2 * values.count(values[0]) >= len(values):
                return index, 1
            return index, values.index(max(filter(None, values), key=values.count)) + 1
        totals: dict[str, tuple[int, int]] = {}
        for k, weight in weights:
            if value := values[k - 1]:
                total, first = totals.get(value, (0, k))
                totals[value] = total + weight, first
        if totals:
            return index, max(totals.values(), key=itemgetter(0))[1]
    return 0, None


class _Plan:
    """For each layer, the choices to try. Many rules make the same choices, and so share a plan."""

    def __init__(self, choices: tuple[tuple[Choice, ...], ...]) -> None:
        self.choices = choices


class _Fired(NamedTuple):
    #: For each layer, the rules behind its plan's choices.
    rules: tuple[tuple[int, ...], ...]
    plan: _Plan


class _Outcome(NamedTuple):
    tag: str
    #: The tagger that won the first contested layer, or 0 where there is none.
    winner: int
    #: For each layer in which some tagger offers another value than the first's: `winner_of`'s result.
    layers: dict[int, tuple[int, int | None]]


class _Dispute(dict[_Plan, _Outcome]):
    """What each plan makes of one combination of the taggers' tags."""

    __slots__ = ("_layers", "_open", "contested", "is_open")

    def __init__(self, votes: Sequence[str]) -> None:
        self._layers = list(zip(*map(layers_of, votes)))
        self._open: list[int] = []
        self.contested: list[int] = []
        # XPOS comes first, since under a tag table the lemma follows it.
        for n in (2, 0, 1):
            values = self._layers[n]
            if (size := len(offered := {*values} - {""})) > 1:
                self.contested.append(n)
            if size and offered != {values[0]}:
                self._open.append(n)
        self.is_open = bool(self._open)

    def __missing__(self, plan: _Plan) -> _Outcome:
        won, values = {}, [each[0] for each in self._layers]
        for n in self._open:
            won[n] = _, tagger = winner_of(plan.choices[n], self._layers[n])
            values[n] = self._layers[n][(tagger or 1) - 1]
        winner = (won[self.contested[0]][1] or 1) if self.contested else 0
        outcome = self[plan] = _Outcome(tag_of(values), winner, won)
        return outcome


class _Order:
    """`fired` gives the rules to try in each layer, for the rule that holds in each list of choices."""

    def __init__(self, program: Program, whole_lemmas: bool) -> None:
        self._program = program
        asked = ([layer, "Tagger"] if layer != "Lemma" or whole_lemmas else [layer] for layer in LAYERS)
        #: For each layer, the lists of choices that bear on it.
        self._lists = [tuple(filter(program.choices.__contains__, targets)) for targets in asked]
        self.fired = Cache(self._order)

    def _order(self, numbers: tuple[int, ...]) -> _Fired:
        fired = dict(zip(self._program.choices, numbers))
        tried = {lists: self._tried(lists, fired) for lists in set(self._lists)}
        orders, choices = zip(*map(tried.__getitem__, self._lists))
        return _Fired(orders, _shared_plan(choices))

    def _tried(
        self, lists: Sequence[str], fired: dict[str, int]
    ) -> tuple[tuple[int, ...], tuple[Choice, ...]]:
        """A layer's IF rule and a `Tagger` one go by their order in the file. Then come their ELSE rules."""
        program = self._program
        rules = [rule for target in lists for rule in self._chain(target, fired[target])]
        # Beside only `Tagger` rules, the whole `Lemma` list comes first.
        if len(program.choices.keys() - {"Lemma"}) > 1:
            conditional = sorted(rule for rule in rules if rule not in program.otherwise.values())
            rules = list(dict.fromkeys([*conditional, *rules]))
        deciding = [rule for rule in rules if program.rules[rule][0] is not None] or rules
        return tuple(deciding), tuple(map(program.choice, deciding))

    def _chain(self, target: str, rule: int) -> list[int]:
        return list(dict.fromkeys([rule, self._program.otherwise.get(target, rule)]))


# The files of a folder, and the edits of a rule file, need not each work these out again.
_shared_plan, _shared_dispute = lru_cache(Cache.LIMIT)(_Plan), lru_cache(Cache.LIMIT)(_Dispute)
_shared_order = lru_cache(2)(_Order)


class Disputes:
    """The rows of a table in which rules were asked, with what they chose there."""

    def __init__(
        self, rows: list[int], disputes: list[_Dispute], fired: list[_Fired], lemmas: Choices
    ) -> None:
        self.rows, self._disputes, self._fired, self.lemmas = rows, disputes, fired, lemmas
        self._outcomes = list(map(getitem, disputes, map(attrgetter("plan"), fired)))
        #: Each row's tag, and the tagger that won it, or 0 where the tags do not contradict each other.
        self.tags: list[str] = list(map(attrgetter("tag"), self._outcomes))
        self.winners: list[int] = list(map(attrgetter("winner"), self._outcomes))

    def layer(self, name: str) -> Choices:
        """The rows in which some tagger offers another value than the first's in one layer."""
        if name == "Lemma":
            return self.lemmas
        return self._choices([TAG_LAYERS.index(name)] * len(self.rows))

    def contested(self) -> Choices:
        """The rows in which two taggers' tags contradict each other, each by the first layer that does."""
        return self._choices([next(iter(dispute.contested), None) for dispute in self._disputes])

    def _choices(self, layers: Iterable[int | None]) -> Choices:
        found = [
            (row, fired.rules[layer][outcome.layers[layer][0]], outcome.layers[layer][1] or 1)
            for row, layer, fired, outcome in zip(self.rows, layers, self._fired, self._outcomes)
            if layer is not None and layer in outcome.layers
        ]
        return Choices(*zip(*found))


class Chooser:
    """`marks` holds each tagger's marks that are their own tags, which have no place for another.

    With `whole_lemmas`, the `Tagger` list decides lemmas too, and is asked where only those differ.
    """

    def __init__(
        self, program: Program, back_ends: BackEnds, marks: Sequence[Collection[str]], whole_lemmas: bool
    ) -> None:
        self._program, self._back_ends = program, back_ends
        self.whole_lemmas = whole_lemmas
        self._disputes = Cache(partial(_dispute, marks))
        self._fired = _shared_order(program, whole_lemmas).fired

    def __call__(self, table: TokenTable, only: Sequence[int] | None = None) -> Disputes:
        tags, lemmas = table.answers("tag"), table.answers("lemma")
        asks_lemmas = lemmas[0] and (self.whole_lemmas or "Lemma" in self._program.choices)
        lemma_rows = _differing(lemmas, table, only) if asks_lemmas else []
        rows = _differing(tags, table, only)
        if lemma_rows:
            rows = sorted({*rows, *lemma_rows})
        disputes = self._disputes.each(zip(*map(picker(rows), tags)))
        if not all(map(attrgetter("is_open"), disputes)):
            has_lemmas = map(set(lemma_rows).__contains__, rows)
            asked = list(map(or_, map(attrgetter("is_open"), disputes), has_lemmas))
            rows, disputes = list(compress(rows, asked)), list(compress(disputes, asked))
        if not rows:
            return Disputes([], [], [], Choices())
        numbers = (
            self._back_ends.first_match(rules, table, rows) for rules in self._program.choices.values()
        )
        fired = self._fired.each(zip(*numbers))
        if not lemma_rows:
            return Disputes(rows, disputes, fired, Choices())
        pick = picker(lemma_rows)
        cases = zip(pick(dict(zip(rows, fired))), zip(*map(pick, lemmas)))
        won = [_lemma_choice(each, values) for each, values in cases]
        return Disputes(rows, disputes, fired, Choices(lemma_rows, *zip(*won)))


def _lemma_choice(fired: _Fired, lemmas: tuple[str, ...]) -> tuple[int, int | None]:
    index, tagger = winner_of(fired.plan.choices[_LEMMA], lemmas)
    return fired.rules[_LEMMA][index], tagger


def _differing(columns: list[list[str]], table: TokenTable, only: Sequence[int] | None) -> list[int]:
    if only is not None:
        return [row for row, values in zip(only, zip(*map(picker(only), columns))) if len({*values}) > 1]
    if len(columns) == 2:
        rows = rows_where(map(ne, *columns))
    else:
        agreeing = map(tuple.count, zip(*columns), columns[0])
        rows = rows_where(map(ne, agreeing, repeat(len(columns))))
    while rows and rows[-1] >= table.stop:
        rows.pop()
    del rows[: sum(row < table.start for row in rows[: table.start])]
    return rows


def _dispute(marks: Sequence[Collection[str]], votes: tuple[str, ...]) -> _Dispute:
    has_mark = any(tag in own for tag, own in zip(votes, marks))
    return _shared_dispute(votes[:1] if has_mark else votes)
