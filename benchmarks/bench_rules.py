"""Time checking, simplifying, compiling and deciding, on the published tree and by the number of rules."""

import re
import sys
from pathlib import Path
from random import Random
from runpy import run_path
from tempfile import TemporaryDirectory
from timeit import repeat

from harness import METATAG, measure, race, show
from inputs import TABLE, TREE

sys.path.append(str(Path(__file__).parent.parent / "tests/support"))
from rule_cases import SHAPES, many_rules

COUNTS = (500, 5_000, 50_000)
TARGETS = {("check", "published tree"): "0.5 s", ("compile", "50,000"): "300 MB"}


def time_commands(case: str, rules: Path, module: Path, options: list[object], rounds: int) -> None:
    """The baseline is a process that only parses the same file."""
    commands = {
        "check": [METATAG, "check", rules, *options],
        "simplify": [METATAG, "rules", rules, "--simplify"],
        "compile": [METATAG, "compile", rules, *options, "-o", module],
    }
    parse = "import gc, sys; gc.disable(); from metatag.grammar.parser import read; read(sys.argv[1])"
    baseline, *runs = race([[sys.executable, "-c", parse, rules], *commands.values()], rounds)
    for name, run in zip(commands, runs):
        show(f"{name}, {case}", run, baseline, TARGETS.get((name, case.partition(" rules")[0]), ""))


def microseconds_to_decide(module: Path, inputs: list[dict[str, str]]) -> float:
    decide = run_path(str(module))["decide"]
    return min(repeat(lambda: list(map(decide, inputs)), number=1, repeat=7)) / len(inputs) * 1e6


def main(shapes: list[str]) -> None:
    deciding = []
    with TemporaryDirectory() as folder:
        rules, module = Path(folder, "many.rules"), Path(folder, "many.py")
        print("| Case | Time | Parsing alone | Ratio | Target | Memory |\n|---|---|---|---|---|---|")
        time_commands("published tree", TREE, module, ["--tagset", TABLE], 5)
        for shape in shapes:
            fewest = 0.0
            for count in COUNTS:
                text, inputs = many_rules(shape, count, Random(0))
                rules.write_text(text)
                case = f"{count:,} rules ({shape})"
                time_commands(case, rules, module, [], 1)
                time = microseconds_to_decide(module, inputs[:: count // COUNTS[0]])
                fewest = fewest or time
                growth = module.stat().st_size / len(text)
                deciding.append(f"| {case} | {time:.1f} µs | {time / fewest:.2f} | {growth:.1f} |")
        text, _ = many_rules("mixed", COUNTS[-1], Random(0))
        rules.write_text(re.sub(r"THEN Tagger = Tagger(\d)", r"THEN XPOS = T\1", text))
        run = measure([METATAG, "compile", rules, "-o", module])
        print(f"| compile, 50,000 corrections | {run.seconds:.3f} s | | | 300 MB | {run.megabytes:.0f} MB |")
    print(f"\n| Rules | One decision | Ratio to {COUNTS[0]} rules | Code size / source |\n|---|---|---|---|")
    print("\n".join(deciding))


if __name__ == "__main__":
    main(sys.argv[1:] or list(SHAPES))
