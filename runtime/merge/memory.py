"""Merge sentences that are in memory, as a merge of files would."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple
from unicodedata import normalize

from ..cache import Cache
from ..corpus.abstention import Abstention
from ..corpus.diff import Span, differences
from ..corpus.readable import require_readable
from ..corpus.spelling import fold
from ..corpus.tokens import Tokens, TokenTable
from ..engine.decide import Decided, Engine
from ..errors import InputError
from ..program import Program
from ..tags.layers import LAYERS, NO_FEATS, TAG_LAYERS, Layers, layers_of, tag_of
from ..tags.tagset import TagTable
from .complete import ByXpos
from .confidence import Probabilities, confidence_at, confidence_of

Token = Mapping[str, Any]
_KEYS = ("upos", "feats", "xpos")


class DecidingRule(NamedTuple):
    #: Its line in the rule file, or 0 where no written rule held.
    line: int
    #: The tagger whose value it took, from 1, or None where weights or a correction gave the value.
    tagger: int | None
    #: That of `RULE name`, or "".
    name: str = ""
    #: The included file that the line is in, from the rule file's folder, or "" for the rule file itself.
    included: str = ""


class MergedToken(dict[str, Any]):
    """The first tagger's token, with the merged values."""

    __slots__ = ("_row", "_sentence")
    _row: int
    _sentence: "_Sentence"

    @property
    def rules(self) -> dict[str, DecidingRule]:
        """For each of `upos`, `feats`, `xpos` and `lemma` that a rule decided, the last such rule."""
        return self._sentence.rules.get(self._row, {})

    @property
    def confidence(self) -> dict[str, float]:
        """Under the same keys, how likely each value is to be right, if the rules have CONFIDENCE lines."""
        found = confidence_at(self._sentence.confidence, self._row)
        return {layer.lower(): probability for layer, probability in found.items()}

    def __reduce__(self) -> tuple[type, tuple[dict[str, Any]]]:
        return dict, (dict(self),)


class _Sentence:
    """Why a sentence's tokens got their values, which is worked out only if someone asks."""

    def __init__(self, program: Program, engine: Engine, decided: Decided) -> None:
        self._program, self._engine, self._decided = program, engine, decided

    @cached_property
    def confidence(self) -> Probabilities:
        return confidence_of(self._engine, self._program.tagset, self._decided)

    @cached_property
    def rules(self) -> dict[int, dict[str, DecidingRule]]:
        decided, found = self._decided, dict[int, dict[str, DecidingRule]]()

        def note(row: int, layer: str, rule: int, tagger: int | None) -> None:
            line, name, included = self._program.place(rule)
            found.setdefault(row, {})[layer.lower()] = DecidingRule(line, tagger, name, included)

        for layer in LAYERS:
            for row, rule, tagger in zip(*decided.disputes.layer(layer)):
                if tagger:
                    note(row, layer, rule, tagger)
        if margins := self._engine.margins(decided.table):
            chosen = dict(zip(decided.disputes.rows, decided.disputes.tags))
            for row, margin in margins.at(list(margins.rows)).items():
                heaviest = next((rule for rule, lead in margin.rules if lead > 0), -1)
                for layer in _changed(
                    chosen.get(row, decided.table.taggers[0].tags[row]), margin.candidates[0][0]
                ):
                    note(row, layer, heaviest, None)
        for change in decided.corrections:
            for layer in ["Lemma"] if change.target == "lemma" else _changed(change.old, change.new):
                note(change.row, layer, change.rule, None)
        for row, tagger in decided.lemma_donors.items():
            own = found.get(row, {})
            if own and "lemma" not in own and tagger > 1:
                own["lemma"] = own.get("xpos", next(iter(own.values())))._replace(tagger=tagger)
        return found


def _changed(old: str, new: str) -> list[str]:
    return [
        layer for layer, before, after in zip(TAG_LAYERS, layers_of(old), layers_of(new)) if before != after
    ]


class Merger:
    """Rules, ready to merge one sentence at a time.

    It remembers what its taggers are like, so give it the same ones each time, and keep it to one thread.
    """

    def __init__(self, program: Program) -> None:
        self.program = program
        self._stages: dict[int, tuple[Engine, Abstention, list[_Reader]]] = {}
        self._checked: set[int] = set()
        self._completer = _Completer() if isinstance(program.tagset, TagTable) else None

    def merge(self, taggers: Sequence[Sequence[Token]]) -> list[MergedToken]:
        """The first tagger's tokens, with the values that the rules decide."""
        if len(taggers) not in self._stages:
            self._stages[len(taggers)] = self._start(len(taggers))
        engine, abstention, readers = self._stages[len(taggers)]
        first, *others = [read(tokens) for read, tokens in zip(readers, taggers)]
        if not first.words:
            return []
        table = TokenTable.from_lists([first, *(_paired(first, each, k) for k, each in enumerate(others, 2))])
        if self.program.fields:
            table.fields = {(name, k): _field(table, taggers, name, k) for name, k in self.program.fields}
        if len(taggers) not in self._checked:
            require_readable(self.program, table, [f"input {k + 1}" for k in range(len(taggers))])
            self._checked.add(len(taggers))
        decided = engine.decide(abstention(table))
        sentence = _Sentence(self.program, engine, decided)
        merged = list(map(MergedToken, taggers[0]))
        for row, token in zip(table.rows, merged):
            token._row, token._sentence = row, sentence
        said, tags, lemmas = table.said[0], decided.chosen.tags, decided.chosen.lemmas
        completed = self._completer(decided) if self._completer else {}
        for row in tags.edited:
            for key, old, new in zip(
                _KEYS, layers_of(said.tags[row]), completed.get(row) or layers_of(tags[row])
            ):
                if new != old:
                    merged[row - table.start][key] = new
        for row in lemmas.edited:
            if lemmas[row] != said.lemmas[row]:
                merged[row - table.start]["lemma"] = lemmas[row]
        return merged

    def _start(self, taggers: int) -> tuple[Engine, Abstention, list["_Reader"]]:
        if not taggers:
            raise InputError("there is no input: give a list with each tagger's tokens")
        marks: list[set[str]] = [set() for _ in range(taggers)]
        engine = Engine(self.program, bytes.decode, marks)
        self.program.require_default(taggers)
        names = [f"input {k}" for k in range(1, taggers + 1)]
        return engine, Abstention(self.program, names, bytes.decode, marks), list(map(_Reader, names))


class _Completer:
    """Adds the UPOS and features that an XPOS calls for where it came alone, by the tokens seen so far."""

    def __init__(self) -> None:
        self._known = ByXpos(_KEYS[:2])
        self._seen: set[str] = set()

    def __call__(self, decided: Decided) -> dict[int, Layers]:
        said, tags, completed = decided.table.said, decided.chosen.tags, {}
        if not self._seen.issuperset(said[0].tags) and len(self._seen) < Cache.LIMIT:
            for upos, feats, xpos in map(layers_of, set(said[0].tags) - self._seen):
                self._known.add(xpos, (upos, feats.removeprefix(NO_FEATS)))
            self._seen.update(said[0].tags)
        for row in tags.edited:
            old, new = layers_of(said[0].tags[row]), layers_of(tags[row])
            donated = said[decided.donors.get(row, 1) - 1].tags[row]
            if old.xpos != new.xpos and old[:2] == new[:2] != ("", "") and tags[row] != donated:
                upos, feats = self._known.complete(new.xpos, (old.upos, old.feats.removeprefix(NO_FEATS)))
                completed[row] = Layers(upos, feats or (old.feats and NO_FEATS), new.xpos)
        return completed


class _Reader:
    """Makes columns of one tagger's tokens."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._words = Cache(self._word)
        self._lemmas = Cache(self._value)
        self._tags = Cache(self._tag)
        #: Until it gives some features, a token without any says nothing of them.
        self._gives_feats = False

    def __call__(self, tokens: Sequence[Token]) -> Tokens:
        try:
            words = self._words.each([token.get("form") for token in tokens])
            lemmas = self._lemmas.each([token.get("lemma") for token in tokens])
            feats = [token.get("feats") for token in tokens]
            if dict in map(type, feats):
                feats = [_joined(each) if isinstance(each, dict) else each for each in feats]
            if not self._gives_feats and any(feats) and any(map(self._value, feats)):
                self._gives_feats = True
                self._tags.clear()
            tags = self._tags.each([(t.get("upos"), own, t.get("xpos")) for t, own in zip(tokens, feats)])
        except (AttributeError, TypeError):
            shape = 'a list of tokens such as {"form": "dogs", "upos": "NOUN", "feats": "Number=Plur"}'
            raise InputError(f"{self._name}: expected {shape}, whose values are text") from None
        return Tokens(words, [True] + [False] * (len(words) - 1), tags, lemmas, [], [])

    def _text(self, value: str | None) -> str:
        if value and "\0" in value:
            raise InputError(f"{self._name}: {value!r} holds a NUL character")
        return normalize("NFC", "" if value is None else value)

    def _word(self, form: str | None) -> bytes:
        return self._text(form).encode(errors="replace")

    def _value(self, value: str | None) -> str:
        return "" if value == "_" else self._text(value).strip()

    def _tag(self, layers: tuple[str | None, ...]) -> str:
        upos, feats, xpos = map(self._value, layers)
        return tag_of((upos, feats or NO_FEATS * (self._gives_feats and bool(upos or xpos)), xpos))


def _field(table: TokenTable, taggers: Sequence[Sequence[Token]], name: str, number: int) -> list[str]:
    """What one tagger's tokens have under some other key, such as `deprel` or `head`."""
    tokens, edge = taggers[number - 1], [""] * table.start
    if name != "id" and not any(name in token for token in tokens):
        raise InputError(f'input {number}: a condition reads {name}, and its tokens have no key "{name}"')
    if len(tokens) != len(table.rows):
        raise InputError(
            f"input {number}: a condition reads its {name}, so it must have the first input's tokens"
        )
    values = ("" if token.get(name) in (None, "_") else str(token[name]) for token in tokens)
    return [*edge, *(normalize("NFC", value) for value in values), *edge]


def _joined(feats: Mapping[str, str]) -> str:
    return "|".join(map("=".join, feats.items()))


def _paired(first: Tokens, other: Tokens, number: int) -> Tokens:
    """The counterpart of each of the first tagger's tokens. An unpaired one is blank."""
    if first.words != other.words and (any(other.words) or len(first.words) != len(other.words)):
        ours, theirs = ([fold(word.decode()) for word in each.words] for each in (first, other))
        gaps = list(differences(ours, theirs, Span(0, len(ours), 0, len(theirs))))
        unrelated = sum(max(gap.sizes) for gap in gaps if not gap.is_resplit(ours, theirs))
        if not any(ours) or (theirs and 2 * unrelated > max(len(ours), len(theirs))):
            raise InputError(
                f"inputs 1 and {number} hold different texts: most of their words do not pair up"
            )
        for gap in reversed(gaps):
            for column in (other.tags, other.lemmas):
                column[gap.their_start : gap.their_stop] = [""] * gap.sizes[0]
    return other._replace(words=[], starts=[])
