"""The generated module: it decides as the interpreter does, at any size, and holds no code but ours."""

import ast
import gc
import os
import subprocess
import sys
from random import Random

import pytest
from interpreter import first_rule, walk_tree, winner
from rule_cases import INPUTS, SHAPES, TABLE, many_rules, module_of, random_rules, random_tree

from metatag.compiler.build import compile_rules, to_program, to_source
from metatag.compiler.load import load_rules
from metatag.compiler.passes.prune import prune
from metatag.compiler.targets.module import generate
from metatag.grammar.diagnostics import RuleError
from metatag.grammar.nodes import Choose, Rule, RuleFile, condition
from metatag.grammar.parser import parse
from metatag.runtime.errors import InputError

EXAMPLE = TABLE.with_name("slovene.rules")


def assert_compiles_faithfully(rules, inputs):
    module = module_of(rules)
    for entry, target in (("decide", "Tagger"), ("decide_lemma", "Lemma")):
        for features in inputs if entry in module else ():
            rule, decision = first_rule(rules, features, target), module[entry](features)
            assert (decision.tagger, decision.line) == (
                winner(rules, features, target),
                rule.span.line if rule else 0,
            )


@pytest.mark.parametrize("seed", range(60))
def test_compiling_preserves_decisions(seed):
    random = Random(seed)
    assert_compiles_faithfully(parse(random_rules(random)), INPUTS)
    assert_compiles_faithfully(parse(random_tree(random)), INPUTS)


@pytest.mark.parametrize("seed", range(6))
def test_long_unordered_lists_preserve_decisions(seed):
    random = Random(seed)
    features, values = ("Word", "Prev_Word", "Next_Word", "Lemma_1"), [f"v{n}" for n in range(60)]
    lines = random_rules(random, 900, features=features, values=values).split("\n")
    # A rule without a positive test would leave the later ones nothing to decide.
    rules = parse("\n".join(line for line in lines if " = v" in line or not line.startswith("IF")))
    assert_compiles_faithfully(
        rules, [{name: random.choice(values) for name in features} for _ in range(150)]
    )


@pytest.mark.parametrize("seed", range(60))
def test_pruning_preserves_decisions(seed):
    text = random_tree(Random(seed))
    pruned = prune(parse(text))
    assert [winner(pruned, each) for each in INPUTS] == [walk_tree(text, each)[0] for each in INPUTS]


def test_pruning_drops_what_repeats_its_parent():
    tree = parse("Word = a => Tagger1 (1)\n\tLower = a => Tagger1 (1)\n\tLower = b => Tagger2 (1)")
    assert [rule.span.line for rule in prune(tree).rules] == [3, 1, 0]


def test_the_module_is_deterministic_typed_and_stands_alone(write, run, tmp_path):
    words, _ = many_rules("mixed", 300, Random(0))
    wide = ", ".join(f"w{n}" for n in range(20))
    write("a.rules", f"IF Word IN {{{wide}}} AND Case_1 = @Case_2 THEN Lemma = Tagger1\n{words}")
    for seed in "12":
        run(
            "compile",
            "a.rules",
            "--tagset",
            TABLE,
            "-o",
            f"m{seed}.py",
            env={**os.environ, "PYTHONHASHSEED": seed},
        )
    assert (tmp_path / "m1.py").read_bytes() == (tmp_path / "m2.py").read_bytes()
    compile_rules(write("b.rules", "ELSE Tagger = Majority"), tmp_path / "plain.py")
    compile_rules(EXAMPLE, tmp_path / "example.py")
    call = "import m1, example; print(example.decide({'Number_2': 'dual'}).tagger, m1.decide({}).line)"
    for arguments, output in (
        (["-S", "-c", call], "1 302\n"),
        (["-m", "mypy", "--strict", "m1.py", "plain.py", "example.py"], "Success"),
    ):
        result = subprocess.run([sys.executable, *arguments], cwd=tmp_path, capture_output=True, text=True)
        assert result.stdout.startswith(output), result.stdout + result.stderr


def test_branches_cite_their_lines():
    source = to_source(parse("# first\n\nIF Word = a THEN Tagger = Tagger1"))
    assert "if word['Word'] == 'a':  # line 3" in source


@pytest.mark.parametrize(
    "hostile",
    [
        "'; boom() #",
        '"""\nboom()\n"""',
        "\\",
        "\nboom()",
        "\rboom()",
        "{{ boom() }}",
        "{boom()}",
        "\0",
        "\u2028boom()",
    ],
)
def test_text_never_becomes_code(hostile):
    values = [hostile, *(f"{hostile}{n}" for n in range(30))]
    conditions = [
        condition("Word", hostile),
        condition("Lemma_2", *values),
        condition(f"X{hostile}_1", hostile),
        *(condition("Lemma_1", value) for value in values),
    ]
    rules = RuleFile(tuple(Rule((each,), Choose("Tagger", 1)) for each in conditions), f"{hostile}.rules")
    assert not any(getattr(node, "id", "") == "boom" for node in ast.walk(ast.parse(generate(rules))))
    module = module_of(rules)
    assert module["SOURCE"] == f"{hostile}.rules"
    assert [module["decide"]({each.feature.text: hostile}).rule for each in conditions[:4]] == [0, 1, 2, 3]


def lines_run(function, inputs):
    """The mean number of lines of Python that a call executes: a measure of time that does not vary."""
    total = 0

    def trace(frame, event, argument):
        nonlocal total
        total += event == "line"
        return trace

    previous = sys.gettrace()
    sys.settrace(trace)
    try:
        for features in inputs:
            function(features)
    finally:
        sys.settrace(previous)
    return total / len(inputs)


@pytest.fixture
def rare_collection():
    """Collect garbage as seldom as the commands do, which makes a large file several times quicker."""
    usual = gc.get_threshold()
    gc.set_threshold(200_000, 50, 50)
    yield
    gc.set_threshold(*usual)


@pytest.mark.parametrize("shape", SHAPES)
def test_fifty_thousand_rules(shape, rare_collection):
    work, size = {}, {}
    for count in (500, 50_000):
        text, inputs = many_rules(shape, count, Random(0))
        rules = parse(text)
        source = to_source(rules)
        module = {"__name__": "generated"}
        exec(source, module)
        sample = inputs[:: count // 10]
        assert [module["decide"](each).line for each in sample] == [
            first_rule(rules, each).span.line for each in sample
        ]
        work[count], size[count] = (
            lines_run(module["decide"], inputs[:: count // 100]),
            len(source) / len(text),
        )
    assert work[50_000] < 5 * work[500]
    assert size[50_000] < 12


def test_a_tree_two_hundred_levels_deep():
    names = [f"Lemma_{n}" for n in range(1, 201)]
    text = "".join("\t" * n + f"{name} = a => Tagger{n % 2 + 1} (0.5)\n" for n, name in enumerate(names))
    for every_rule in (True, False):
        decide = to_program(parse(text), every_rule=every_rule).module["decide"]
        for depth in (0, 1, 12, 13, 101, 199, 200):
            features = dict.fromkeys(names[:depth], "a")
            assert decide(features)[::2] == walk_tree(text, features)


def test_a_module_of_another_format_is_refused(tmp_path):
    module = tmp_path / "m.py"
    compile_rules(EXAMPLE, module)
    module.write_text(
        module.read_text().replace("format 2", "format 99").replace("FORMAT = 2", "FORMAT = 99")
    )
    with pytest.raises(InputError, match=r"m\.py:1: the module has format 99"):
        load_rules(module)


def test_a_module_refuses_another_table(write, tmp_path):
    other = write("other.tbl", TABLE.read_text().replace("Case=dative", "Case=dajalnik"))
    compile_rules(EXAMPLE, tmp_path / "m.py")
    assert load_rules(tmp_path / "m.py", TABLE).tagset.has("Case")
    with pytest.raises(InputError, match="relies on another tag table"):
        load_rules(tmp_path / "m.py", other)
    compile_rules(write("a.rules", "IF Case_1 = dative THEN Tagger = Tagger1"), tmp_path / "bare.py")
    with pytest.raises(InputError, match='test Case for "dative"'):
        load_rules(tmp_path / "bare.py", other)


def test_rules_that_run_without_a_table_must_have_ud_values():
    assert to_program(parse('IF Case_1 = Gen AND PronType_1 = "Int,Rel" THEN Tagger = Tagger1'))
    for value in ("genitive", "Gne"):
        with pytest.raises(RuleError, match='did you mean "Gen"'):
            to_program(parse(f"IF Case_1 = {value} THEN Tagger = Tagger1"))


@pytest.mark.parametrize("value", ["genitive", "Gne", "GEN", "Dta,Gen"])
def test_a_module_without_a_tagset_is_held_to_the_same_ud_values(value, write, tmp_path):
    rule = 'IF Case_1 IN {{0, Dat, "{}"}} AND Variant_1 = Short THEN Tagger = Tagger1'
    compile_rules(write("a.rules", rule.format(value)), tmp_path / "typo.py")
    with pytest.raises(InputError, match=f'test Case for "{value}", which UD lacks; .* --tagset'):
        load_rules(tmp_path / "typo.py")
    compile_rules(write("b.rules", rule.format("Acc,Gen")), tmp_path / "sound.py")
    assert load_rules(tmp_path / "sound.py").needs_ud


def test_a_module_must_be_named_as_one(run, tmp_path):
    assert "must end in .py" in run("compile", EXAMPLE, "-o", "rules.txt", status=1).stderr
    assert not (tmp_path / "rules.txt").exists()
    assert run("compile", EXAMPLE, "-o", "/dev/stdout").stdout.startswith("# metatag module")
