"""Searches are asked late and again only where they may have changed, and patterns are tried together."""

from random import Random

import numpy as np
import pytest
from interpreter import merged
from language_cases import DIRECTIONS, HEAD, VALUES, conllu, random_text

import metatag
from metatag.grammar.parser import parse
from metatag.runtime.features.patterns import Patterns
from metatag.runtime.ir import Pattern
from metatag.runtime.tags.tagset import OpenTagset


def correction(random, searched):
    """Its search reads only some parts, so that changes to the others are seen only from nearby."""

    def test(parts, prefix=""):
        part = random.choice(parts)
        return f"{prefix}{part} = {random.choice(VALUES[part][:3])}"

    search = f"{random.choice(DIRECTIONS[:5])}({test(searched)} BARRIER {test(searched)})"
    far = random.choice([search, f"NOT {search}", test(searched, f"{search}_"), 'Word MATCHES "a$"'])
    parts = ["UPOS", "XPOS", "Case"]
    second = random.choice([far, test(parts, random.choice(["Prev_", "Next2_"]))])
    return f"IF {test(parts)} AND {test(parts, 'Next_')} AND {second} THEN {test(parts)}\n"


def test_a_long_list_with_searches_does_what_the_interpreter_says(seeds, write, tmp_path):
    for seed in seeds(6):
        random = Random(seed)
        searched = random.sample(["UPOS", "XPOS", "Case"], random.randint(1, 2))
        text = HEAD + "ELSE Tagger = one\n" + "".join(correction(random, searched) for _ in range(80))
        tokens = random_text(random, 25, 25)
        lemmas = [token.lemmas[0] for token in tokens]
        tokens = [token._replace(tags=token.tags[:1] * 2, lemmas=token.lemmas[:1] * 2) for token in tokens]
        path = write("in.conllu", conllu(tokens, [token.tags[0] for token in tokens], lemmas))
        metatag.merge([path, path], write("my.rules", text), output := tmp_path / "out.conllu")
        tags, _ = merged(parse(text), tokens, OpenTagset())
        assert output.read_text("utf-8") == conllu(tokens, tags, lemmas) != path.read_text("utf-8"), seed


@pytest.mark.parametrize(
    "expressions",
    [
        [f"^{n}|{n}$" for n in range(150)] + ["^$", "(?i)^Č", r"\b1\b"],
        [rf"\pL{{{n}}}|^1" for n in range(1, 64)],
    ],
    ids=["many", "too large for one automaton"],
)
def test_patterns_match_together_as_they_do_alone(expressions):
    patterns, values = [*map(Pattern, expressions)], []
    together = Patterns(values)
    together.add(patterns)
    for more in (["", "čas", "1\n62", "a 1"], [*map(str, range(0, 300, 7))]):
        values += more
        for pattern in patterns:
            found = together.matches(pattern, np.arange(len(values)))
            assert found.tolist() == [*map(pattern.found_in, values)], pattern
