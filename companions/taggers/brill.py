"""Brill's tagger: each word's most frequent tag, then correction rules in the rule language."""

from collections.abc import Sequence
from itertools import accumulate, chain, repeat
from typing import Self

from ...compiler.build import to_program
from ...grammar.nodes import RuleFile
from ...grammar.parser import parse
from ...grammar.printer import format_rules
from ...runtime.cache import Cache, put
from ...runtime.corpus.tokens import Tokens, TokenTable
from ...runtime.engine.chosen import Chosen
from ...runtime.engine.decide import Engine
from ...runtime.errors import InputError
from ...runtime.features.registry import CHOSEN, by_source
from ...runtime.tags.tagset import Tagset
from .gold import Sentence, regrouped, splits, words_of
from .lexicon import Lexicon

#: Rules are learned on tags from a lexicon of the other folds, so that they meet unknown words.
_FOLDS = 5
#: A rule changes one tag to another, and may test these to say when.
_QUESTIONS = [
    *(side + base for side in ("Prev_", "Next_") for base in ("POS", "Tag", "Suffix1", "Lower")),
    *("Prev2_Tag", "Next2_Tag", "Shape", "Suffix1", "Lower"),
]


class Brill:
    def __init__(self, lexicon: Lexicon, rules: RuleFile) -> None:
        self.lexicon, self.rules = lexicon, rules
        self._likeliest = Cache(lexicon.likeliest)
        program = to_program(rules)
        if program.weights or any(
            s.column not in ("word", "start", "tag", CHOSEN) or s.tagger > 1
            for s in by_source(program.features)
        ):
            raise InputError(
                f"{rules.path}: a tagger's rules are corrections that test words and its own tags"
            )
        self._engine = Engine(program, bytes.decode, [set()])

    @classmethod
    def train(cls, sentences: list[Sentence], max_rules: int) -> Self:
        # The learner takes longer to import than a small file takes to tag.
        from ...learning.feature_table import FeatureTable
        from ...learning.training_set import TrainingSet
        from ...learning.transformations.greedy import Caution, learn_transformations
        from ...learning.transformations.text import Template, TrainingText

        lexicon = Lexicon.count(sentences)
        first: list[str] = []
        for rest, fold in splits(sentences, _FOLDS):
            first += map((Lexicon.count(rest) if rest else lexicon).likeliest, chain(*words_of(fold)))
        gold = Tokens.of(tags=[tag for _, tag in chain(*sentences)])
        table = TokenTable.from_lists([_tokens(words_of(sentences), first)], gold)
        sample = TrainingSet("the training text", table, Tagset())
        text = TrainingText(
            FeatureTable(sample), "Tag", Chosen(table), [Template("Tag", ("Tag",))], _QUESTIONS
        )
        found = learn_transformations(text, max_rules, Caution(worth=1, value_worth=1.5, deviations=None))
        return cls(lexicon, RuleFile(tuple(each.rule for each in found)))

    @classmethod
    def from_text(cls, lexicon: Lexicon, source: str, path: str) -> Self:
        has_rules = any(line and not line.startswith("#") for line in source.split("\n"))
        return cls(lexicon, parse(source, path) if has_rules else RuleFile(()))

    def rules_text(self) -> str:
        return format_rules(self.rules)

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[list[str]]:
        tags = self._likeliest.each(chain(*sentences))
        if tags:
            table = TokenTable.from_lists([_tokens(sentences, tags)])
            tags = self._engine.decide(table).chosen.tags[table.start : table.stop]
        return regrouped(tags, sentences)


def _tokens(sentences: Sequence[Sequence[str]], tags: list[str]) -> Tokens:
    starts = [False] * (len(tags) + 1)
    put(starts, accumulate(map(len, sentences), initial=0), repeat(True))
    return Tokens.of(words=[*map(str.encode, chain(*sentences))], starts=starts[:-1], tags=tags)
