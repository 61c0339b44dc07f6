"""`metatag.search`: run a query over files or folders, as they are read."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeVar

from ...compiler.load import first_tagger
from ...runtime.corpus.inputs import Corpus, split_names
from ...runtime.corpus.tokens import Tokens, TokenTable
from ...runtime.engine.decide import CorpusEngine, Decided
from ...runtime.errors import Pathname
from ...runtime.formats.reader import Options
from ...runtime.program import Program
from ...runtime.tags.layers import layers_of
from ...runtime.tags.tagset import OpenTagset
from ..inputs import Inputs, Paths, Reading, Reviewed
from ..rule_source import RuleSource
from ..sentences import Context, Sentences
from .query import Matches, Query

T = TypeVar("T")
#: So many tokens at a time spread the fixed cost of asking the condition.
_BATCH = 6_000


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

    def __init__(self, corpus: Corpus, program: Program) -> None:
        super().__init__(corpus, program)
        self.batch_size = _BATCH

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

    def __iter__(self) -> Iterator[Hit]:
        """A loop may stop at any hit, so it reads on one core, and no further than it must."""
        for (sentences,) in self.texts.decide(self._program, lemmas=True):
            yield from hits_in(sentences, self.query.find(sentences.decided, sentences.vocabulary.spell))

    def gather(
        self,
        describe: Callable[[Sentences, Matches], T],
        lemmas: bool = False,
        renumber: Callable[[T, int], T] = lambda found, shift: found,
    ) -> Iterator[T]:
        """What `describe` makes of each batch that has hits, on all cores. `renumber` is as for `Inputs`.

        Without `lemmas`, those are read only where the condition, the rules or the gold call for them.
        """
        review, lemmas = partial(_described, self.query, describe), lemmas or "lemmas" in self.query.needs
        return self.texts.gather(review, self._program, lemmas=lemmas, renumber=renumber)

    def count(self) -> int:
        return sum(self.gather(lambda _, matches: len(matches.rows)))

    def groups(self) -> list[tuple[tuple[str, ...], int]]:
        """Each combination of the `by` features' values with its number of hits, commonest first."""
        counts: Counter[tuple[str, ...]] = Counter()
        for found in self.gather(lambda _, matches: Counter(matches.values)):
            counts.update(found)
        return sorted(counts.items(), key=lambda item: (-item[1], item[0]))


def _described(
    query: Query, describe: Callable[[Sentences, Matches], T], batches: Iterator[Sentences]
) -> Iterator[T]:
    for sentences in batches:
        matches = query.find(sentences.decided, sentences.vocabulary.spell)
        if matches.rows:
            yield describe(sentences, matches)


def hits_in(sentences: Sentences, matches: Matches) -> Iterator[Hit]:
    table, chosen = sentences.table, sentences.decided.chosen
    for row in matches.rows:
        yield Hit(
            sentences.context(row),
            Analysis.at(chosen.tags, chosen.lemmas, row),
            [_analysis(each, row) for each in table.said],
            table.gold and _analysis(table.gold, row),
        )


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
    jobs: int | None = None,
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
    texts = Inputs(inputs, gold, options, strict=strict, rules=program.files, jobs=jobs)
    if not rules:
        texts.engine_class = _Unmerged
    return Search(texts, program, query)
