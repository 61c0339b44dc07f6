"""Errors and disagreements by kind, such as nominative for accusative."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import combinations, compress
from operator import ne
from typing import NamedTuple

from ...runtime.cache import Cache, picker
from ...runtime.tags.layers import layers_of, pairs_of
from ...runtime.tags.tagset import ABSENT, Tagset, TagTable
from ..commonest import Commonest
from ..reservoir import Reservoir
from ..sentences import Sentences
from .tokens import Token, token_at


class Kind(NamedTuple):
    """Two values of one feature. In an error, the merged value comes first and the gold one second."""

    layer: str
    #: As a rule names it: a layer, `POS` or an attribute.
    feature: str
    one: str
    other: str

    def title(self, tagset: Tagset, is_error: bool = True) -> str:
        """The two values in words.

        >>> Kind("Feats", "Case", "Nom", "0").title(Tagset())
        'Nom for none'
        """
        names = {ABSENT: "none"} if self.feature != "Lemma" else {}
        if self.feature == "POS" and isinstance(tagset, TagTable):
            names = {tag[0]: category.lower() for tag, category in tagset.categories.items()}
        link = "for" if is_error else "or"
        return f"{names.get(self.one, self.one)} {link} {names.get(self.other, self.other)}"


class Classifier:
    """Where the part of speech differs, that is the only kind. Else each attribute that differs is one."""

    def __init__(self, tagset: Tagset) -> None:
        self._tagset = tagset
        self._between: Cache[tuple[str, str], list[Kind]] = Cache(lambda tags: [*self._differences(*tags)])
        self._among: Cache[tuple[str, ...], set[Kind]] = Cache(self._disputed)

    def errors(self, sentences: Sentences) -> dict[Kind, list[int]]:
        """The rows of each kind of error."""
        found: defaultdict[Kind, list[int]] = defaultdict(list)
        if not (gold := sentences.table.gold):
            return {}
        chosen, counted = sentences.decided.chosen, sentences.counted
        for row in differing(sentences, chosen.tags, gold.tags):
            for kind in self._between[chosen.tags[row], gold.tags[row]] if counted[row] else ():
                found[kind].append(row)
        for row in differing(sentences, chosen.lemmas, gold.lemmas):
            if counted[row] and chosen.lemmas[row] and gold.lemmas[row]:
                found[Kind("Lemma", "Lemma", chosen.lemmas[row], gold.lemmas[row])].append(row)
        return found

    def disagreements(self, sentences: Sentences) -> dict[Kind, list[int]]:
        """The rows in which one tagger gives a kind's one value, and another its other."""
        found: defaultdict[Kind, list[int]] = defaultdict(list)
        for name, classify in (("tag", self._among.__getitem__), ("lemma", _disputed_lemmas)):
            first, *others = columns = sentences.table.answers(name)
            rows = sorted({row for other in others for row in differing(sentences, first, other)})
            for row, values in zip(rows, zip(*map(picker(rows), filter(None, columns)))):
                for kind in classify(values):
                    found[kind].append(row)
        return found

    def agreed(self, sentences: Sentences, kind: Kind, rows: Iterable[int]) -> int:
        """In how many rows of an error no choice could have helped, since all the taggers make it."""
        if kind.layer == "Lemma":
            lemmas = [column for column in sentences.table.answers("lemma") if column]
            return sum(not _disputed_lemmas([column[row] for column in lemmas]) for row in rows)
        tags = sentences.table.answers("tag")
        disputes = (self._among[tuple([column[row] for column in tags])] for row in rows)
        about = ("POS", "UPOS", kind.feature)
        return sum(all(each.feature not in about for each in disputed) for disputed in disputes)

    def _disputed(self, tags: tuple[str, ...]) -> set[Kind]:
        kinds = (kind for pair in combinations(dict.fromkeys(tags), 2) for kind in self._between[pair])
        return {Kind(layer, feature, *sorted(values)) for layer, feature, *values in kinds}

    def _differences(self, tag: str, other_tag: str) -> Iterator[Kind]:
        one, other = layers_of(tag), layers_of(other_tag)
        if _differ(one.upos, other.upos):
            yield Kind("UPOS", "UPOS", one.upos, other.upos)
        elif _differ(one.feats, other.feats):
            kinds = _attributes("Feats", pairs_of(one.feats), pairs_of(other.feats))
            yield from kinds or [Kind("Feats", "Feats", one.feats, other.feats)]
        if not _differ(one.xpos, other.xpos):
            return
        table = self._tagset.tags if isinstance(self._tagset, TagTable) else {}
        kinds = []
        if one.xpos in table and other.xpos in table:
            kinds = _attributes("XPOS", {"POS": one.xpos[0]}, {"POS": other.xpos[0]})
            kinds = kinds or _attributes("XPOS", table[one.xpos], table[other.xpos])
        yield from kinds or [Kind("XPOS", "XPOS", one.xpos, other.xpos)]


def differing(sentences: Sentences, one: list[str], other: list[str]) -> list[int]:
    """The rows of some sentences in which two columns differ."""
    rows = sentences.rows
    return list(compress(sentences.table.rows, map(ne, one[rows], other[rows])))


def _differ(one: str, other: str) -> bool:
    return bool(one and other and one != other)


def _attributes(layer: str, one: dict[str, str], other: dict[str, str]) -> list[Kind]:
    kinds = (Kind(layer, name, one.get(name, ABSENT), other.get(name, ABSENT)) for name in one | other)
    return [kind for kind in kinds if kind.one != kind.other]


def _disputed_lemmas(lemmas: Iterable[str]) -> set[Kind]:
    return {Kind("Lemma", "Lemma", *pair) for pair in combinations(sorted({*lemmas} - {""}), 2)}


class KindRecord:
    def __init__(self) -> None:
        self.sample: Reservoir[Token] = Reservoir(4)
        #: How many of these errors all the taggers make.
        self.agreed = 0


class KindTally:
    """The kinds of error in some text or, where it has no gold, the kinds of disagreement."""

    #: So many kinds may wait in memory, with their examples.
    _MOST = 5_000

    def __init__(self, tagset: Tagset) -> None:
        self._classifier = Classifier(tagset)
        self._records: defaultdict[Kind, KindRecord] = defaultdict(KindRecord)

    def add(self, sentences: Sentences) -> None:
        classify = self._classifier.errors if sentences.has_gold else self._classifier.disagreements
        for kind, rows in classify(sentences).items():
            record = self._records[kind]
            for row in rows:
                record.sample.offer(sentences.lot(row), partial(token_at, sentences, row, kind.layer))
            if sentences.has_gold:
                record.agreed += self._classifier.agreed(sentences, kind, rows)

    @property
    def is_full(self) -> bool:
        return len(self._records) > self._MOST

    def take(self) -> list[tuple[Kind, int, KindRecord]]:
        """The counts so far, for a `Commonest`. It then starts afresh."""
        records, self._records = self._records, defaultdict(KindRecord)
        return [(kind, record.sample.seen, record) for kind, record in records.items()]


def largest_kinds(commonest: Commonest[KindRecord], limit: int) -> dict[Kind, KindRecord]:
    found: defaultdict[Kind, KindRecord] = defaultdict(KindRecord)
    for kind, _, records in commonest.largest(limit):
        for record in records:
            found[Kind(*kind)].sample.update(record.sample)
            found[Kind(*kind)].agreed += record.agreed
    return dict(found)
