"""Seeded rule files over so few features that every input can be tried."""

from itertools import product
from pathlib import Path

from metatag.compiler.targets.module import generate

TABLE = Path(__file__).parents[2] / "examples/tagset.tbl"
FEATURES = ("Word", "Prev_Word", "Lemma_1")
VALUES = ("a", "b", "0")
#: Each feature can have an unnamed value of its own, or share one.
INPUTS = [dict(zip(FEATURES, values)) for values in product((*VALUES, "x", "y", "z"), repeat=len(FEATURES))]


def random_condition(random, features=FEATURES, values=VALUES, compare=True):
    feature, kind = random.choice(features), random.random()
    if kind < 0.12 and compare:
        return f"{feature} {random.choice(['=', '!='])} @{random.choice(features)}"
    if kind < 0.3:
        return f"{feature} {random.choice(['IN', 'NOT IN'])} {{{', '.join(random.sample(values, 2))}}}"
    if kind < 0.36:
        return f"{feature} IN Some"
    return f"{feature} {'!=' if kind < 0.5 else '='} {random.choice(values)}"


def random_rules(random, count=None, actions=None, **vocabulary):
    """IF/THEN text with a rule on each line after the first. Each rule's confidence is its own."""
    actions = actions or ["Tagger = Tagger1", "Tagger = Tagger2"] * 3 + [
        "Tagger = Majority",
        "Lemma = Tagger1",
    ]
    lines = ["SET Some = {a, 0}"]
    for number in range(count or random.randint(1, 10)):
        conditions = [random_condition(random, **vocabulary) for _ in range(random.randint(1, 3))]
        lines.append(f"IF {' AND '.join(conditions)} THEN {random.choice(actions)} (50 % of {number})")
    if random.random() < 0.5:
        lines.append(f"ELSE {actions[1]}")
    return "\n".join(lines) + "\n"


def random_tree(random, depth=0):
    """A tree whose siblings mostly, but not always, test one feature for different values."""
    usual = random.choice(FEATURES)
    text = ""
    for value in random.sample(VALUES * random.choice([1, 1, 2]), random.randint(1, 3)):
        feature = usual if random.random() < 0.85 else random.choice(FEATURES)
        text += (
            "\t" * depth
            + f"{feature} = {value} => Tagger{random.randint(1, 2)} (0.{random.randint(500, 999)})\n"
        )
        if depth < 3 and random.random() < 0.5:
            text += random_tree(random, depth + 1)
    return text


def module_of(rules):
    """The globals of the generated module. The rules need not pass their checks."""
    module = {"__name__": "generated"}
    exec(generate(rules), module)
    return module


def many_rules(shape, count, random):
    """Sound IF/THEN text of one of `SHAPES`, and inputs that reach rules all through it."""
    names = [
        f"{prefix}{base}" for prefix in ("", "Prev_", "Next_") for base in ("Word", "Lemma_1", "Lemma_2")
    ]
    lines, inputs = [], []
    for number in range(count):
        point = {name: f"v{random.randrange(40)}" for name in random.sample(names, 3)}
        tests = [f"{name} = {value}" for name, value in point.items()]
        if shape == "words":
            point, tests = {"Word": f"w{number}"}, [f"Word = w{number}"]
        elif shape == "sets":
            point = {"Lower": f"w{number}", **point}
            tests = [f"Lower IN {{w{number}, w{number + 1}}}", tests[0].replace(" = v", " != u")]
        lines.append(f"IF {' AND '.join(tests)} THEN Tagger = Tagger{random.randint(1, 2)}")
        inputs.append(point)
    return "\n".join([*lines, "ELSE Tagger = Tagger2\n"]), inputs


SHAPES = ("words", "mixed", "sets")
