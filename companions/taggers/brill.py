"""Brill's tagger: each word's most frequent tag, then correction rules in the rule language."""

from collections.abc import Sequence
from itertools import accumulate, chain, repeat
from typing import Self

from ...compiler.build import to_program
from ...grammar.nodes import RuleFile
from ...grammar.parser import parse
from ...grammar.printer import format_rules
from ...runtime.cache import Cache, put
from ...runtime.corpus.cursor import Columns
from ...runtime.corpus.tokens import Batch
from ...runtime.engine.lists import Lists
from ...runtime.errors import InputError
from ...runtime.features.registry import CHOSEN, REACH, Describer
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
_EDGE = [None] * REACH


class Brill:
    def __init__(self, lexicon: Lexicon, rules: RuleFile) -> None:
        self.lexicon, self.rules = lexicon, rules
        self._likeliest = Cache(lexicon.likeliest)
        program = to_program(rules)
        if program.weights or not program.columns <= {"word", "start", "tag1", CHOSEN}:
            raise InputError(
                f"{rules.path}: a tagger's rules are corrections that test words and its own tags"
            )
        describer = Describer(program.tagset)
        self._lists = Lists(program, describer, bytes.decode, (), 1)

    @classmethod
    def train(cls, sentences: list[Sentence], max_rules: int) -> Self:
        # The learner takes longer to import than a small file takes to tag.
        from ...learning.corrections.learn import Template, learn_corrections
        from ...learning.training_set import TrainingSet

        lexicon = Lexicon.count(sentences)
        first: list[str] = []
        for rest, fold in splits(sentences, _FOLDS):
            first += map((Lexicon.count(rest) if rest else lexicon).likeliest, chain(*words_of(fold)))
        columns = _columns(words_of(sentences), first)
        columns["tag0"] = [*_EDGE, *(tag for _, tag in chain(*sentences)), *_EDGE]
        sample = TrainingSet("the training text", columns, 1, Tagset())
        rules = learn_corrections(sample, columns["tag1"], [Template("Tag", ("Tag",))], _QUESTIONS, max_rules)
        return cls(lexicon, RuleFile(tuple(rules)))

    @classmethod
    def from_text(cls, lexicon: Lexicon, source: str, path: str) -> Self:
        has_rules = any(line and not line.startswith("#") for line in source.split("\n"))
        return cls(lexicon, parse(source, path) if has_rules else RuleFile(()))

    def rules_text(self) -> str:
        return format_rules(self.rules)

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[list[str]]:
        tags = self._likeliest.each(chain(*sentences))
        if tags:
            columns = _columns(sentences, tags)
            for change in self._lists.correct(Batch(columns, REACH, REACH + len(tags), 0)):
                tags[change.row - REACH] = change.new
        return regrouped(tags, sentences)


def _columns(sentences: Sequence[Sequence[str]], tags: list[str]) -> Columns:
    starts = [False] * (len(tags) + 1)
    put(starts, accumulate(map(len, sentences), initial=0), repeat(True))
    return {
        "word": [*_EDGE, *map(str.encode, chain(*sentences)), *_EDGE],
        "start": [*_EDGE, *starts[:-1], *_EDGE],
        "tag1": [*_EDGE, *tags, *_EDGE],
    }
