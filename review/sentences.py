"""Some whole sentences that rules have decided, with what a reviewer asks of them."""

from collections.abc import Collection
from functools import cached_property, partial
from hashlib import blake2b
from itertools import repeat
from typing import TYPE_CHECKING, NamedTuple

from ..runtime.answers.obey import Placed
from ..runtime.cache import Cache, picker, put, rows_where
from ..runtime.corpus.abstention import SAMPLE
from ..runtime.corpus.tokens import Spell, Tokens, TokenTable
from ..runtime.engine.decide import CorpusEngine, Decided
from ..runtime.engine.reasons import Decision, decisions, weighed
from ..runtime.errors import InputError
from ..runtime.features.registry import shape
from ..runtime.merge.confidence import Probabilities, confidence_of
from ..runtime.program import Program
from ..runtime.tags.layers import LAYERS, TAG_LAYERS, column_in, layers_of, shown, tag_of
from ..runtime.tags.tagset import Tagset, TagTable, UdTagset
from .wording import printable

if TYPE_CHECKING:
    from ..runtime.engine.margins import Margins

#: How many words of a sentence are shown on each side of a token.
CONTEXT = 40


class Context(NamedTuple):
    """A token in its sentence."""

    file: str
    #: The token's number in the file, from 1.
    token: int
    before: str
    word: str
    after: str


class Vocabulary:
    """The spelling of one corpus's tokens, and which of them count as words."""

    def __init__(
        self,
        file: str,
        spell: Spell,
        tagset: Tagset,
        layers: Collection[str] = TAG_LAYERS,
        has_ud_gold: bool = False,
        relative: str = "",
    ) -> None:
        self.file, self.spell, self.layers = file, spell, layers
        #: The file's path within its folder, or "" where no folder was named.
        self.relative = relative
        #: The layers that the first input has a place for.
        self.writable: Collection[str] = LAYERS
        #: Whether the gold is CoNLL-U, whose layers are scored on punctuation too.
        self.has_ud_gold = has_ud_gold
        self.spelling: Cache[bytes, str] = Cache(spell)
        self.printed: Cache[bytes, str] = Cache(lambda word: printable(spell(word)))
        self.is_mark: Cache[bytes, bool] = Cache(lambda word: shape(self.spelling[word]) == "punctuation")
        #: From a tag to what rules mean by `Tag`, going by only the layers that can be compared.
        self.whole: Cache[str, str] = Cache(partial(_whole, tagset, layers))
        self._has_table = isinstance(tagset, TagTable)
        self._scored: Cache[str, str] = Cache(partial(_scored, tagset, self.whole))

    def of_words(self, words: list[bytes], gold: list[str]) -> list[str]:
        """The whole gold tags, with "" for each token that is no word.

        A word's gold tag is in the table. Without a table, a word is a tagged token that is not punctuation.
        """
        tags = self._scored.each(gold)
        if not self._has_table:
            put(tags, rows_where(self.is_mark.each(words)), repeat(""))
        return tags


def _scored(tagset: Tagset, whole: Cache[str, str], tag: str) -> str:
    tag = whole[tag]
    is_word = (
        tag in tagset.tags if isinstance(tagset, TagTable) else tagset.describe(tag).get("POS") != "PUNCT"
    )
    return tag if is_word else ""


def _whole(tagset: Tagset, layers: Collection[str], tag: str) -> str:
    if isinstance(tagset, TagTable):
        return tagset.whole(tag)
    kept = tag_of(value if name in layers else "" for name, value in zip(TAG_LAYERS, layers_of(tag)))
    return (tagset if "XPOS" in layers else UdTagset()).whole(kept) or tagset.whole(tag) or shown(tag)


def shared_layers(table: TokenTable) -> Collection[str]:
    """The layers of a tag that the gold and all taggers have or, failing that, the gold and the first."""
    stop = min(table.stop, table.start + SAMPLE)

    def layers(tokens: Tokens) -> set[str]:
        # A mark that is its own tag does not make a layer.
        tags = [tag for tag in set(tokens.tags[table.start : stop]) if any(map(str.isalnum, tag))]
        return {name for name, values in zip(TAG_LAYERS, zip(*map(layers_of, tags))) if any(values)}

    first, *others = map(layers, table.said)
    first &= layers(table.gold) if table.gold else first
    return first.intersection(*others) or first or TAG_LAYERS


def lacks_gold(file: str) -> InputError:
    remedy = "name a file with --gold, or a column as in --columns word,gold,tag1,tag2"
    return InputError(f"{file}: there are no gold tags; {remedy}")


class Sentences:
    """Every list here is parallel to the table's columns, of which `rows` belong to these sentences."""

    def __init__(
        self, vocabulary: Vocabulary, program: Program, engine: CorpusEngine, decided: Decided
    ) -> None:
        self.vocabulary = vocabulary
        self.program = program
        self.engine = engine
        self.decided = decided
        self.table = table = decided.table
        self.rows = slice(table.start, table.stop)
        #: By row, what a person answered.
        self.answers: Placed = {}
        self.taggers = range(1, len(table.taggers) + 1)
        self._contexts: dict[tuple[int, int], Context] = {}

    @property
    def has_gold(self) -> bool:
        return self.table.gold is not None

    def require_gold(self) -> None:
        if not self.has_gold:
            raise lacks_gold(self.vocabulary.file)

    @cached_property
    def margins(self) -> "Margins | None":
        return self.engine.margins(self.table)

    @cached_property
    def confidence(self) -> Probabilities:
        return confidence_of(self.engine, self.program.tagset, self.decided)

    @cached_property
    def decisive(self) -> list[Decision]:
        """As `decisions`, but a token that weights decided is there once for each rule that was decisive."""
        if not (margins := self.margins):
            return self.decisions
        found = [
            each
            for each in decisions(self.decided)
            if each.row not in margins.rows or each.target == "lemma" or each.correction
        ]
        for row, margin in margins.decisive().items():
            decision = weighed(row, margin)
            rules = [*margin.proposers, *(rule for rule, _ in margin.rules)]
            found += (decision._replace(rule=rule) for rule in rules)
        return found

    @cached_property
    def decisions(self) -> list[Decision]:
        return list(decisions(self.decided, self.margins))

    @cached_property
    def decisions_at(self) -> dict[int, list[Decision]]:
        found: dict[int, list[Decision]] = {}
        for decision in self.decisions:
            found.setdefault(decision.row, []).append(decision)
        return found

    @cached_property
    def chosen(self) -> dict[str, list[str]]:
        """The merged values of "tag" and, where lemmas were read, of "lemma"."""
        chosen = {"tag": self.vocabulary.whole.each(self.decided.chosen.tags)}
        if self.table.taggers[0].lemmas:
            chosen["lemma"] = self.decided.chosen.lemmas
        return chosen

    @cached_property
    def gold_tags(self) -> list[str]:
        """The right whole tags, with "" where there is none or the token is no word."""
        tags = [""] * len(self.table.words)
        if gold := self.table.gold:
            tags[self.rows] = self.vocabulary.of_words(self.table.words[self.rows], gold.tags[self.rows])
        return tags

    @cached_property
    def gold(self) -> dict[str, list[str]]:
        """Likewise the right values of "tag" and "lemma"."""
        tags, gold = self.gold_tags, self.table.gold
        lemmas = [tag and lemma for tag, lemma in zip(tags, gold.lemmas)] if gold else []
        return {"tag": tags, "lemma": lemmas or [""] * len(tags)}

    @cached_property
    def counted(self) -> list[str]:
        """For each row, a true value if the gold's layers are scored there."""
        if self.table.gold and self.vocabulary.has_ud_gold:
            return self.table.gold.tags
        counted = self.gold_tags.copy() if self.answers else self.gold_tags
        for row, answers in self.answers.items():
            counted[row] = answers[0].answer
        return counted

    def chosen_in(self, layer: str) -> list[str]:
        """One layer's merged values, with "" where there is none."""
        chosen = self.decided.chosen
        return column_in(layer, chosen.tags, chosen.lemmas)

    def gold_in(self, layer: str) -> list[str]:
        """One layer's right values, with "" where there is none or the token is not scored."""
        if not (gold := self.table.gold):
            return [""] * len(self.table.words)
        return [flag and value for flag, value in zip(self.counted, column_in(layer, gold.tags, gold.lemmas))]

    def number(self, row: int) -> int:
        """The token's number in its file, from 1."""
        return self.table.before + row - self.table.start + 1

    def lot(self, row: int, salt: object = "") -> float:
        """A random number from 0 to 1, which is the same for a token on whichever core it is read."""
        key = f"{salt} {self.number(row)} {self.vocabulary.relative}".encode(errors="backslashreplace")
        return int.from_bytes(blake2b(key, digest_size=6).digest()) / 2**48

    def sentence(self, row: int) -> range:
        """The rows of the sentence that holds a row."""
        starts = self.table.starts
        first, stop = row, row + 1
        while first > self.rows.start and not starts[first]:
            first -= 1
        while stop < self.rows.stop and not starts[stop]:
            stop += 1
        return range(first, stop)

    def context(self, row: int, reach: int = CONTEXT) -> Context:
        # Many weighted rules may each keep one token as an example.
        if (row, reach) not in self._contexts:
            self._contexts[row, reach] = self._context(row, reach)
        return self._contexts[row, reach]

    def _context(self, row: int, reach: int) -> Context:
        sentence = self.sentence(row)
        first, stop = max(sentence.start, row - reach), min(sentence.stop, row + reach + 1)
        words = picker(self.table.words[first:stop])(self.vocabulary.spelling)
        return Context(
            self.vocabulary.file,
            self.number(row),
            "… " * (first > sentence.start) + " ".join(words[: row - first]),
            words[row - first],
            " ".join(words[row - first + 1 :]) + " …" * (stop < sentence.stop),
        )
