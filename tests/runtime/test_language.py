"""Alternatives, patterns, searches, syntax and several actions do what the interpreter says."""

from random import Random

import pytest
from interpreter import merged
from language_cases import conllu, random_rules, random_text

from metatag.compiler.targets.module import generate
from metatag.grammar.formatter import format_source
from metatag.grammar.parser import parse
from metatag.runtime.corpus.inputs import Corpus
from metatag.runtime.corpus.tokens import batches
from metatag.runtime.engine.decide import CorpusEngine
from metatag.runtime.program import Program
from metatag.runtime.tags.tagset import OpenTagset


def in_pieces(chunks, size):
    for chunk in chunks:
        for start in range(0, len(chunk[0].words), size):
            yield [each.changed(lambda column, at=start: column[at : at + size]) for each in chunk]


def decided(paths, program, back_end, size):
    """The tags and lemmas, from batches that are cut every few tokens."""
    tags, lemmas = [], []
    with Corpus(paths) as corpus:
        engine = CorpusEngine(corpus, program, back_end=back_end)
        for table in batches(in_pieces(corpus.chunks({"lemmas", *engine.needs}), size)):
            chosen = engine(table).chosen
            tags += chosen.tags[table.start : table.stop]
            lemmas += chosen.lemmas[table.start : table.stop]
    return tags, lemmas


@pytest.mark.parametrize("weighted", [False, True], ids=["choices and corrections", "weights"])
def test_both_back_ends_do_what_the_interpreter_says(seeds, write, weighted):
    for seed in seeds(40 if weighted else 120):
        random = Random(seed)
        text, tokens = random_rules(random, weighted), random_text(random, 5, 4 if weighted else 12)
        # Each input shows at once that it has every layer.
        tokens[0] = tokens[0]._replace(tags=("NOUN\tCase=Nom\tNN",) * 2)
        paths = [
            write(f"{k}.conllu", conllu(tokens, [t.tags[k] for t in tokens], [t.lemmas[k] for t in tokens]))
            for k in range(2)
        ]
        expected, printed = merged(parse(text), tokens, OpenTagset()), parse(format_source(text))
        assert printed == parse(text), seed
        program = Program(generate(printed, OpenTagset(), list_choices=True), "rules")
        # A weight or an attribute that gives a tagger's tag brings its lemma, which the interpreter omits.
        edits = ([e.part.text for e in r.action.edits] for r in printed.rules if r.action.target == "Tag")
        moves_lemmas = weighted or ["Case"] in edits
        for back_end in ("dispatch", "tables"):
            tags, lemmas = decided(paths, program, back_end, random.choice([3, 20, 100]))
            assert tags == expected[0], (seed, back_end)
            assert moves_lemmas or lemmas == expected[1], (seed, back_end)
