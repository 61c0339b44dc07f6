"""Random rules over random mixes of layers, on both back ends, against the interpreter."""

from random import Random

import pytest
from interpreter import Token, merged

from metatag.compiler.targets.module import generate
from metatag.grammar.parser import parse
from metatag.runtime.corpus.tokens import Tokens, TokenTable
from metatag.runtime.engine.decide import Engine
from metatag.runtime.program import Program
from metatag.runtime.tags.layers import tag_of
from metatag.runtime.tags.tagset import OpenTagset

VALUES = {
    "UPOS": ["PRON", "VERB", "AUX"],
    "Feats": ["_", "PronType=Int,Rel", "PronType=Rel", "Person=0|PronType=Int", "Person=1"],
    "XPOS": ["WP", "VB", "MD"],
    "Lemma": ["a", "b", "c"],
}
TESTED = {**VALUES, "PronType": ["Int", "Rel", "Int,Rel", "0"], "Person": ["0", "Zero", "1"]}
CHOICES = ["Tagger1", "Tagger2", "Tagger3", "Majority", "Vote {Tagger3: 1.5, Tagger1: 1, Tagger2: 0.5}"]


def condition(random, chosen):
    base, side = random.choice(list(TESTED)), random.choice(["", "", "Prev_", "Next_"])
    if base in VALUES and random.random() < 0.2:
        return f"{side}Agree_{base} = {random.choice(['yes', 'no'])}"
    whose = random.choice(["_1", "_2", "_3", *[""] * 4 * chosen])
    return f'{side}{base}{whose} {random.choice(["=", "=", "!="])} "{random.choice(TESTED[base])}"'


def random_rules(random):
    def tests(chosen):
        return " AND ".join(condition(random, chosen) for _ in range(random.randint(1, 2)))

    targets = random.choice([["Tagger", "Lemma"], ["Tagger", *VALUES]])
    lines = [f"IF {tests(False)} THEN {random.choice(targets)} = {random.choice(CHOICES)}" for _ in range(8)]
    lines += [f"ELSE {target} = {random.choice(CHOICES)}" for target in targets if random.random() < 0.6]
    for part in random.choices(list(VALUES), k=random.randint(0, 5)):
        value = random.choice([f'"{random.choice(VALUES[part])}"', f"@Prev_{part}", f"@{part}_2"])
        lines.append(f"IF {tests(True)} THEN {part} = {value}")
    return parse("\n".join(["TAGSET UD", *lines]))


def random_text(random):
    layers = [
        {random.choice(["UPOS", "XPOS"]), *random.sample(list(VALUES), random.randint(1, 4))} for _ in "123"
    ]

    def token(sentence):
        said = [
            [random.choice(each) if name in own else "" for name, each in VALUES.items()] for own in layers
        ]
        return Token("w", tuple(tag_of(each[:3]) for each in said), tuple(each[3] for each in said), sentence)

    return [token(sentence) for sentence in range(4) for _ in range(random.randint(1, 5))]


@pytest.mark.parametrize("back_end", ["dispatch", "tables"])
def test_each_layer_is_what_the_interpreter_says(seeds, back_end):
    for seed in seeds(150):
        random = Random(seed)
        rules, tokens = random_rules(random), random_text(random)
        starts = [n == 0 or tokens[n - 1].sentence != token.sentence for n, token in enumerate(tokens)]
        said = [[[token[n][k] for token in tokens] for n in (1, 2)] for k in range(3)]
        table = TokenTable.from_lists([Tokens([b"w"] * len(tokens), starts, *each, [], []) for each in said])
        program = Program(generate(rules, OpenTagset(), list_choices=True), "rules")
        chosen = Engine(program, bytes.decode, [set()] * 3, back_end=back_end).decide(table).chosen
        found = tuple(column[table.start : table.stop] for column in (chosen.tags, chosen.lemmas))
        assert found == merged(rules, tokens, OpenTagset()), seed


@pytest.mark.parametrize("value", ["Rel", "Int"])
def test_a_weight_holds_of_one_of_several_values(run, write, value):
    first = write("1.tsv", "word\tupos\tfeats\nwho\tPRON\tPronType=Dem\n")
    second = write("2.tsv", "word\tupos\tfeats\nwho\tPRON\tPronType=Int,Rel\n")
    rules = write("r.rules", f"ELSE Tagger = Tagger1\nIF PronType = {value} THEN Score += 1\n")
    assert run("merge", first, second, "--rules", rules).stdout == second.read_text()


PENN = "The/DT dog/NN has/VBZ left/VBN a/DT big/JJ bone/NN"
CLAWS = "The/AT0 dog/NN1 has/VHZ left/AJ0 a/AT0 big/AJ0 bone/NN1"


def tsv(text):
    return "".join(token.replace("/", "\t") + "\n" for token in text.split()) * 10


def test_a_witness_is_tested_but_never_written(run, write):
    other = PENN.replace("VBN", "JJ")
    inputs = [write(f"{k}.tsv", tsv(text)) for k, text in enumerate([PENN, other, CLAWS, CLAWS])]
    rules = write("r.rules", "IF XPOS_3 = AJ0 THEN XPOS = Tagger2\nELSE Tagger = Majority\n")
    result = run("merge", *inputs, "--rules", rules)
    assert result.stdout == tsv(other)
    assert "2.tsv has another code set for XPOS" in result.stderr


@pytest.mark.parametrize(
    ("rules", "said"),
    [
        ("ELSE Tagger = Tagger2", "different code sets, as DT and AT0"),
        (
            "ELSE Tagger = Tagger1\nIF Word = left THEN XPOS = @XPOS_2",
            "r.rules:2: the rule would write XPOS_2",
        ),
        ("ELSE Tagger = Tagger1\nIF Word = left THEN Tag = Vmep", "r.rules:2: the rule would write Vmep"),
        ("IF Word = left THEN Tag = VBD", "ELSE Tagger = Tagger2"),
    ],
)
def test_rules_that_would_write_the_wrong_tags_are_refused(run, write, rules, said):
    inputs = write("1.tsv", tsv(PENN)), write("2.tsv", tsv(CLAWS))
    assert said in run("merge", *inputs, "--rules", write("r.rules", rules), status=1).stderr
