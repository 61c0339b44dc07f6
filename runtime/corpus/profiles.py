"""What a learned file records of its taggers, and the check that a merge has them in that order.

Taggers have habits: one says VERB where another says AUX. A *clue* is such a habit, with a weight for each
tagger. Inputs are refused only if their clues favour another order far beyond chance, so a short text is not.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations, permutations, repeat
from math import sqrt
from operator import add
from typing import Any

from ..errors import InputError
from ..tags.layers import TAG_LAYERS, layers_of, pairs_of
from .code_sets import codes_in, is_foreign
from .diff import common_prefix
from .tokens import Spell, TokenTable

#: How many standard deviations an exchange of two inputs must gain. Chance gives that less than once in 1,000
#: texts even if their taggers' habits have nothing to do with the recorded ones.
_SURE = 3.5
#: After so many tokens an order that has not been refused stands.
_MAX_TOKENS = 50_000
#: From so many tokens on, a tagger without features is taken to give none.
_ENOUGH = 500


class Profile:
    """From the records `["layers", k, …]`, `["codes", k, …]` and `["clue", text, weight…]`."""

    def __init__(self, records: Iterable[Sequence[Any]]) -> None:
        self.layers: dict[int, set[str]] = {}
        self.codes: dict[int, set[str]] = defaultdict(set)
        self.clues: dict[str, Sequence[float]] = {}
        for kind, key, *values in records:
            if kind == "layers":
                self.layers[key] = set(values)
            elif kind == "codes":
                self.codes[key].update(values)
            else:
                self.clues[key] = values


@lru_cache(maxsize=1 << 14)
def habits(tags: tuple[str, ...]) -> list[list[str]]:
    """For each tagger, how its tag stands to the others'.

    >>> habits(("NN", "VB"))
    [['XPOS NN for VB'], ['XPOS VB for NN']]
    """
    said = [
        {"UPOS": upos, "XPOS": xpos, "": feats, **pairs_of(feats)}
        for upos, feats, xpos in map(layers_of, tags)
    ]
    found: list[list[str]] = [[] for _ in tags]
    for part in sorted({part for each in said for part in each} - {""}):
        values = [each.get(part, each[""] and "none") for each in said]
        rivals = sorted(set(values) - {""})
        for own, value in zip(found, values):
            own += (f"{part} {value} for {rival}" for rival in rivals if value and rival != value)
            if value and values.count(value) == 1 and len(rivals) < len(values) - values.count(""):
                own.append(f"{part} alone")
    return found


def _lemma_habits(word: str, lemmas: Sequence[str]) -> list[list[str]]:
    """Such as to leave a word as it is, or to keep its capital.

    >>> _lemma_habits("Cats", ["Cats", "cat"])
    [['Lemma unchanged for -s+'], ['Lemma -s+ for unchanged']]
    """
    changes = [lemma and _change(word, lemma) for lemma in lemmas]
    rivals = sorted(set(changes) - {""})
    return [[f"Lemma {own} for {rival}" for rival in rivals if own and rival != own] for own in changes]


def _change(word: str, lemma: str) -> str:
    if word.lower() == lemma.lower():
        return "unchanged" if word == lemma else "recased"
    shared = common_prefix(word.lower(), lemma.lower())
    return f"-{word[shared:].lower()}+{lemma[shared:]}"


def disputes_in(table: TokenTable, spell: Spell) -> Iterator[tuple[int, str, list[list[str]]]]:
    """Each row in which the taggers differ, with its word in lower case and each tagger's habits there."""
    said = zip(*(each.tags[table.start : table.stop] for each in table.votes))
    lemmatised = zip(*(each.lemmas[table.start : table.stop] or repeat("") for each in table.votes))
    for row, tags, lemmas in zip(table.rows, said, lemmatised):
        if tags.count(tags[0]) < len(tags) or lemmas.count(lemmas[0]) < len(lemmas):
            word = spell(table.words[row])
            found = list(map(add, habits(tags), _lemma_habits(word, lemmas)))
            if any(found):
                yield row, word.lower(), found


def of_word(word: str, habit: str) -> str:
    return f"{word}: {habit.partition(' for ')[0]}"


class OrderCheck:
    """Is shown the tables of a text, and raises once they prove the inputs to be others than were learned."""

    def __init__(self, profile: Profile, rules: str, inputs: Sequence[str], spell: Spell) -> None:
        self._profile, self._rules, self._inputs, self._spell = profile, rules, inputs, spell
        self._tokens = self._tested_at = 0
        self._codes: list[set[str]] = [set() for _ in inputs]
        self._layers: list[set[str]] = [set() for _ in inputs]
        self._passages: set[tuple[bytes, ...]] = set()
        #: For each independent piece of evidence: how well each input fits each recorded tagger.
        self._fits: dict[object, list[list[float]]] = {}
        self.is_done = len(inputs) != len(profile.layers)

    def require_kinds(self, table: TokenTable) -> None:
        """Layers and code sets tell taggers apart at once."""
        self._tokens += len(table.rows)
        for codes, layers, said in zip(self._codes, self._layers, table.said):
            by_layer = list(zip(*map(layers_of, set(said.tags[table.start : table.stop]))))
            layers.update(name for name, values in zip(TAG_LAYERS, by_layer) if any(values))
            codes.update(codes_in(by_layer[-1]))
        self._refuse_misfits()

    def require_habits(self, table: TokenTable) -> None:
        for row, word, found in disputes_in(table, self._spell):
            self._weigh(word, tuple(table.words[row - 2 : row + 3]), found)
        # This takes time in step with all the evidence so far, so it waits for a quarter more text.
        if 4 * self._tokens < 5 * self._tested_at:
            return
        self._tested_at = self._tokens
        order = list(range(len(self._inputs)))
        # Each exchange fits better than the last, so this ends.
        while (gains := self._gains(order)) and max(gains)[0] > _SURE:
            _, i, j = max(gains)
            order[i], order[j] = order[j], order[i]
        if order != sorted(order):
            raise self._wrong_order(order, "the taggers' habits")
        self.is_done = self._tokens >= _MAX_TOKENS or all(gain < -_SURE for gain, _, _ in gains)

    def _weigh(self, word: str, passage: tuple[bytes, ...], found: list[list[str]]) -> None:
        """A text repeats its passages and a tagger its mistakes, so neither counts as new evidence."""
        if passage in self._passages:
            return
        self._passages.add(passage)
        clues, size = self._profile.clues, len(found)
        for place, own in enumerate(found):
            keyed = [*((word, habit) for habit in own), *((passage, of_word(word, habit)) for habit in own)]
            for key, clue in dict.fromkeys(keyed):
                if weights := clues.get(clue):
                    fits = self._fits.setdefault(key, [[0.0] * size for _ in found])
                    fits[place] = [fit + weight for fit, weight in zip(fits[place], weights)]

    def _gains(self, order: list[int]) -> list[tuple[float, int, int]]:
        """For each two places, what exchanging their inputs gains, in standard deviations."""
        gains = []
        for i, j in combinations(range(len(order)), 2):
            rows = ((fits[order[i]], fits[order[j]]) for fits in self._fits.values())
            changes = [one[j] + other[i] - one[i] - other[j] for one, other in rows]
            spread = sqrt(sum(change**2 for change in changes))
            gains.append((spread and sum(changes) / spread, i, j))
        return gains

    def _refuse_misfits(self) -> None:
        places = range(len(self._inputs))
        misfits = [[self._misfit(place, role) for role in places] for place in places]
        if not any(misfits[place][place] for place in places):
            return
        orders = permutations(places) if len(places) <= 8 else ()
        fitting = [
            each for each in orders if not any(misfits[place][role] for role, place in enumerate(each))
        ]
        if fitting:
            nearest = min(fitting, key=lambda order: sum(role != place for role, place in enumerate(order)))
            raise self._wrong_order(nearest, "the inputs' layers and code sets")
        for place in places:
            if misfits[place][place] == "code set":
                ours, theirs = min(self._codes[place]), min(self._recorded_codes(place))
                raise InputError(
                    f"{self._inputs[place]}: it has tags such as {ours}, but {self._rules} was learned on "
                    f"another code set, with tags such as {theirs}; learn rules for these taggers"
                )

    def _recorded_codes(self, role: int) -> set[str]:
        """Only a witness has codes of its own on record. Those of all the others are under 0."""
        return self._profile.codes.get(role + 1) or self._profile.codes.get(0, set())

    def _misfit(self, place: int, role: int) -> str:
        codes, known = self._codes[place], self._recorded_codes(role)
        if known and len(codes) >= 3 and 5 * len(codes & known) < len(codes):
            is_unlike = all(is_foreign(code, known) for code in codes if len(code) > 1)
            if len(codes) >= 20 or (is_unlike and codes.isdisjoint(known) and max(map(len, codes)) > 1):
                return "code set"
        given, recorded = self._layers[place], self._profile.layers.get(role + 1, set()) & set(TAG_LAYERS)
        lacking = recorded - given
        if self._tokens < _ENOUGH:
            lacking = lacking - {"Feats"} if given else set()
        return "layers" if lacking or given - recorded else ""

    def _wrong_order(self, order: Sequence[int], evidence: str) -> InputError:
        fitting = " ".join(self._inputs[place] for place in order)
        if len(set(self._inputs)) < len(order):
            fitting = "their columns " + ", ".join(str(place + 1) for place in order)
        return InputError(
            f"{self._rules} was learned with its taggers in another order, as {evidence} show. "
            f"The order that fits is: {fitting}"
        )
