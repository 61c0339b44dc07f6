"""Each folder here holds rules, each tagger's file and the merged one."""

import runpy
from pathlib import Path
from random import Random

import pytest
from interpreter import OFFSETS, Features, Token, merged, merged_tags, tokens_of, winner

from metatag.compiler.build import checked_tagset
from metatag.compiler.targets.module import generate
from metatag.grammar.parser import parse, read
from metatag.grammar.printer import format_rules
from metatag.runtime.corpus.tokens import Tokens, TokenTable
from metatag.runtime.engine.decide import Engine
from metatag.runtime.merge.files import merge
from metatag.runtime.program import Program, load_module
from metatag.runtime.tags.layers import tag_of
from metatag.runtime.tags.tagset import Tagset

CASES = sorted(path.parent for path in Path(__file__).parent.glob("*/case.*"))
BACK_ENDS = ["dispatch", "tables"]


def source_of(rules):
    return generate(rules, checked_tagset(rules, None), list_choices=True)


def sentences_of(path):
    """Each token's word, tag and lemma."""
    header, text = path.read_text("utf-8").split("\n", 1)

    def token(line):
        cells = dict(zip(header.split("\t"), line.split("\t")))
        return (
            cells["word"],
            tag_of(cells.get(name, "") for name in ("upos", "feats", "tag")),
            cells.get("lemma", ""),
        )

    return [list(map(token, part.splitlines())) for part in text.split("\n\n")]


@pytest.mark.parametrize("back_end", BACK_ENDS)
@pytest.mark.parametrize("form", ["source", "reprinted", "compiled"])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_a_case_merges_as_expected(tmp_path, write, case, form, back_end):
    rules = read(next(case.glob("case.*")))
    source = source_of(parse(format_rules(rules)) if form == "reprinted" else rules)
    program = load_module(write("case.py", source)) if form == "compiled" else Program(source, "case")
    merge(sorted(case.glob("?.tsv")), program, tmp_path / "out.tsv", back_end=back_end)
    assert (tmp_path / "out.tsv").read_bytes() == (case / "expected.tsv").read_bytes()


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_the_interpreter_expects_the_same(case):
    rules = read(next(case.glob("case.*")))
    inputs = map(sentences_of, sorted(case.glob("?.tsv")))
    tokens = [
        Token(words[0], tags, lemmas, number)
        for number, each in enumerate(zip(*inputs))
        for words, tags, lemmas in (zip(*rows) for rows in zip(*each))
    ]
    expected = [token[1:] for sentence in sentences_of(case / "expected.tsv") for token in sentence]
    assert list(zip(*merged(rules, tokens, checked_tagset(rules, None) or Tagset()))) == expected


TAGS = ["Nn", "Na", "Vv"]
VALUES = {
    "Agree_POS": ["yes", "no", "0"],
    "Agree_Tag": ["yes", "no", "0"],
    "First": ["yes", "no"],
    "Last": ["yes", "no"],
    "POS_1": ["N", "V", "0"],
    "Tag_2": [*TAGS, "0"],
    "Votes_1": ["1", "2", "0"],
    "Majority_2": ["yes", "no"],
    "Shape": ["lower", "title", "0"],
    "Suffix1": ["a", "b", "0"],
}


def random_choices(random):
    def condition():
        name = random.choice(list(VALUES))
        return (
            f"{random.choice(list(OFFSETS))}{name} {random.choice(['=', '!='])} {random.choice(VALUES[name])}"
        )

    tests = (" AND ".join(condition() for _ in range(random.randint(1, 3))) for _ in range(6))
    return parse("".join(f"IF {each} THEN Tagger = Tagger{random.randint(1, 2)}\n" for each in tests))


def table_of(tokens):
    starts = [n == 0 or tokens[n - 1].sentence != token.sentence for n, token in enumerate(tokens)]
    words = [token.word.encode() for token in tokens]
    said = zip(*(token.tags for token in tokens))
    return TokenTable.from_lists([Tokens.of(words=words, starts=starts, tags=list(tags)) for tags in said])


def known_to_a_caller(features):
    """What someone who calls `decide` would pass: the tokens that exist, but not whether taggers agree."""
    near = [
        prefix for prefix, offset in OFFSETS.items() if features.sentence(features.index + offset) is not None
    ]
    names = [*(name for name in VALUES if "Agree" not in name), "POS_2", "Tag_1"]
    return {prefix + name: features.get(prefix + name) for prefix in near for name in names}


def test_both_back_ends_and_a_module_alone_agree_with_the_interpreter_at_the_edges(seeds, write):
    for seed in seeds(60):
        random = Random(seed)
        sizes = random.choices([1, 2, 3], k=random.randint(1, 3))
        tokens = tokens_of(
            [[(random.choice(["a", "Ab"]), *random.choices(TAGS, k=2)) for _ in range(n)] for n in sizes]
        )
        # One table serves several sets of rules.
        table = table_of(tokens)
        for rules in (random_choices(random), random_choices(random)):
            source, expected = generate(rules, list_choices=True), merged_tags(rules, tokens, Tagset())
            for back_end in BACK_ENDS:
                engine = Engine(Program(source, "rules"), bytes.decode, [set()] * 2, back_end=back_end)
                assert engine.decide(table).chosen.tags[table.start : table.stop] == expected, seed
            decide = runpy.run_path(str(write("rules.py", source)))["decide"]
            for features in (Features(tokens, index, Tagset()) for index in range(len(tokens))):
                assert decide(known_to_a_caller(features)).tagger == winner(rules, features), seed


def test_a_table_keeps_its_arrays_while_the_rules_change():
    table, arrays = table_of(tokens_of([[("a", "Nn", "Vv")]])), []
    for tag in ("Nn", "Na"):
        source = generate(parse(f"IF Tag_1 = {tag} THEN Tagger = Tagger1"), list_choices=True)
        engine = Engine(Program(source, "rules"), bytes.decode, [set()] * 2, back_end="tables")
        assert engine.decide(table).chosen.tags[table.start] == ("Nn" if tag == "Nn" else "Vv")
        arrays.append(table.arrays)
    assert arrays[0] is arrays[1] is not None
