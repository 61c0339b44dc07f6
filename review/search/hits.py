"""`metatag.search`: run a query over files or folders, as they are read."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ...runtime.corpus.inputs import split_names
from ...runtime.corpus.tokens import Tokens, TokenTable
from ...runtime.engine.decide import CorpusEngine, Decided
from ...runtime.errors import Pathname
from ...runtime.formats.reader import Options
from ...runtime.program import Program
from ...runtime.tags.layers import layers_of
from ...runtime.tags.tagset import OpenTagset
from ..inputs import Inputs, Paths, Reading, Reviewed
from ..rule_source import RuleSource, first_tagger
from ..sentences import Context, Sentences
from .query import Matches, Query


class Analysis(NamedTuple):
    """A token's four layers, with "" for one that is lacking."""

    upos: str
    feats: str
    xpos: str
    lemma: str

    @classmethod
    def at(cls, tags: list[str], lemmas: list[str], row: int) -> "Analysis":
        return cls(*layers_of(tags[row]), lemmas[row] if lemmas else "")


class Hit(NamedTuple):
    context: Context
    #: What the rules made of the token or, without rules, what the first input says.
    merged: Analysis
    taggers: list[Analysis]
    gold: Analysis | None

    def to_json(self) -> dict[str, Any]:
        return {
            **self.context._asdict(),
            "merged": self.merged._asdict(),
            "taggers": [each._asdict() for each in self.taggers],
            "gold": self.gold and self.gold._asdict(),
        }


class _Unmerged(CorpusEngine):
    """Without rules the first input's values stay, so no disagreement need be found or settled."""

    @property
    def needs(self) -> set[str]:
        return set()

    def decide(self, table: TokenTable, only: Sequence[int] | None = None) -> Decided:
        return super().decide(table, only=[])


class Search(Reviewed):
    """The hits of a query. Each loop over them, and each count, reads the texts anew."""

    texts: Inputs

    def __init__(self, texts: Inputs, program: Program, query: Query) -> None:
        self.texts, self.query, self._program = texts, query, program

    def batches(self, lemmas: bool = False) -> Iterator[tuple[Sentences, Matches]]:
        """Without `lemmas`, those are read only where the condition, the rules or the gold call for them."""
        for (sentences,) in self.texts.decide(self._program, lemmas=lemmas or "lemmas" in self.query.needs):
            yield sentences, self.query.find(sentences.decided, sentences.vocabulary.spell)

    def __iter__(self) -> Iterator[Hit]:
        for sentences, matches in self.batches(lemmas=True):
            table, chosen = sentences.table, sentences.decided.chosen
            for row in matches.rows:
                yield Hit(
                    sentences.context(row),
                    Analysis.at(chosen.tags, chosen.lemmas, row),
                    [_analysis(each, row) for each in table.said],
                    table.gold and _analysis(table.gold, row),
                )

    def count(self) -> int:
        return sum(len(matches.rows) for _, matches in self.batches())

    def groups(self) -> list[tuple[tuple[str, ...], int]]:
        """Each combination of the `by` features' values with its number of hits, commonest first."""
        counts: Counter[tuple[str, ...]] = Counter()
        for _, matches in self.batches():
            counts.update(matches.values)
        return sorted(counts.items(), key=lambda item: (-item[1], item[0]))


def _analysis(tokens: Tokens, row: int) -> Analysis:
    return Analysis.at(tokens.tags, tokens.lemmas, row)


def search(
    inputs: Paths,
    where: str,
    *,
    by: str | Sequence[str] = (),
    rules: Pathname | None = None,
    gold: Pathname | None = None,
    tagset: Pathname | None = None,
    strict: bool = False,
    options: Reading | None = None,
) -> Search:
    """Find the tokens of which a condition holds. `tagset` is a tag table, or "UD" as in `TAGSET UD`."""
    is_open = str(tagset).upper() == "UD"
    table = None if is_open else tagset
    book = RuleSource(rules, table, every_rule=False) if rules else None
    program = book.program if book else first_tagger(table)
    features = [by] if isinstance(by, str) else by
    first = options if isinstance(options, Options) else options[0] if options else Options()
    names = split_names(first.names)
    query = Query(
        where, features, program, book.source if book else None, OpenTagset() if is_open else None, names
    )
    texts = Inputs(inputs, gold, options, strict=strict, rules=program.files)
    if not rules:
        texts.engine_class = _Unmerged
    return Search(texts, program, query)
