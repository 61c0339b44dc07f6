"""Every command and its Python function: on a small input, a large one, and ten times the large one.

Arguments pick a part, as in `bench_commands.py merge tagger help`. Times are CPU time on one core, and those
under a second are the best of three. `--quick` runs only the commands, once, on a tenth of the larger sizes.
The baseline is a Python process that counts the words in the case's largest inputs. Growth is the time at ten
times the size over that at the large size, so above 10 the time grows faster than the input.

bench_workbench.py times the workbench, and bench_interfaces.py `metatag.load`.
"""

import json
import os
import shutil
import sys
from collections.abc import Callable, Sequence
from contextlib import chdir
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from harness import METATAG, Command, Run, best, measure, race
from inputs import TABLE, TREE
from unseen import (
    write_alignments,
    write_answered,
    write_corpora,
    write_examples,
    write_rules,
    write_word_list,
    write_years,
)

from metatag.cli.main import COMMANDS


class Kind(NamedTuple):
    unit: str
    small: int
    write: Callable[[Path, int], None]


class Case(NamedTuple):
    title: str
    kind: Kind
    large: int
    #: It runs in the folder of one size's inputs. The one above holds the tree, its table and the `MODELS`.
    line: str
    status: int = 0


TEXT, YEARS = Kind("tokens", 1000, write_corpora), Kind("tokens", 1000, write_years)
RULES, BLOCKS = Kind("rules", 10, write_rules), Kind("blocks", 10, write_alignments)
ANSWERED, WORDS = Kind("tokens", 1000, write_answered), Kind("words", 10, write_word_list)
EXAMPLES = Kind("examples", 10, write_examples)
QUICK = "--quick" in sys.argv
PAIR = "1.conllu 2.conllu"
TAGSET = "--tagset ../table"
BY_TREE = f"--rules ../tree {TAGSET}"
#: Each is made from 10,000 tokens of its own, when a case needs it.
MODELS = {
    "../tree.py": (TEXT, f"compile ../tree {TAGSET}"),
    "../learned": (TEXT, f"learn corpus.tg3 {TAGSET}"),
    "../hmm": (TEXT, "tagger train gold.conllu --kind hmm"),
    "../brill": (TEXT, "tagger train gold.conllu --kind brill"),
    "../years": (YEARS, "years train years.tsv"),
}
CASES = [
    Case("`merge`, TEI, a compiled tree", TEXT, 100_000, "merge 1.xml 2.xml --rules ../tree.py"),
    Case("`merge`, CoNLL-U, learned rules", TEXT, 100_000, f"merge {PAIR} --rules ../learned"),
    Case("`merge --confidence`", TEXT, 20_000, f"merge {PAIR} --rules ../learned --confidence"),
    Case("`merge --answers`", ANSWERED, 20_000, f"merge {PAIR} {BY_TREE} --answers answers.tsv"),
    Case("`merge --trace`", TEXT, 20_000, f"merge 1.xml 2.xml {BY_TREE} --trace trace"),
    Case("`learn`", TEXT, 5_000, f"learn corpus.tg3 {TAGSET}"),
    Case("`learn --best`", TEXT, 5_000, f"learn corpus.tg3 {TAGSET} --best"),
    Case("`learn --answers`", ANSWERED, 5_000, f"learn {PAIR} {TAGSET} --answers answers.tsv"),
    Case("`ask`", TEXT, 100_000, f"ask {PAIR} {TAGSET}"),
    Case("`ask --rules`", TEXT, 20_000, f"ask {PAIR} --rules ../learned"),
    Case("`ask --gold`", TEXT, 2_000, f"ask {PAIR} {TAGSET} --gold gold.conllu"),
    Case("`compile`", RULES, 1_000, "compile old.rules -o out.py"),
    Case("`compile`, a word list", WORDS, 20_000, "compile listed.rules -o out.py"),
    Case("`rules --simplify`", RULES, 1_000, "rules old.rules --simplify"),
    Case("`check`", RULES, 1_000, "check old.rules"),
    Case("`check`, a word list", WORDS, 20_000, "check listed.rules"),
    Case("`test`", EXAMPLES, 200, "test tested.rules"),
    Case("`fmt --check`", RULES, 1_000, "fmt --check old.rules", 1),
    Case("`lsp`, opening a file", RULES, 1_000, "lsp < lsp.json"),
    Case("`eval`", TEXT, 100_000, f"eval corpus.tg3 {BY_TREE}"),
    Case("`eval --folds 2`", TEXT, 2_000, f"eval corpus.tg3 {TAGSET} --folds 2"),
    Case("`search --count`", TEXT, 100_000, "search 1.conllu --where POS=N --count"),
    Case("`search`, a concordance", TEXT, 100_000, f"search {PAIR} --where Agree_XPOS=no"),
    Case("`explain`, every *je*", TEXT, 20_000, f"explain corpus.tg3 {BY_TREE} --word je --limit 99999"),
    Case("`diff`, rules alone", RULES, 1_000, "diff old.rules new.rules", 1),
    Case("`diff --corpus`", TEXT, 20_000, f"diff ../tree ../learned --corpus corpus.tg3 {TAGSET}", 1),
    Case("`report`", TEXT, 100_000, f"report corpus.tg3 {BY_TREE}"),
    Case("`tagger train`, HMM", TEXT, 20_000, "tagger train gold.conllu --kind hmm"),
    Case("`tagger train`, Brill", TEXT, 5_000, "tagger train gold.conllu --kind brill"),
    Case("`tagger tag`, HMM", TEXT, 20_000, "tagger tag ../hmm 1.conllu"),
    Case("`tagger tag`, Brill", TEXT, 20_000, "tagger tag ../brill 1.conllu"),
    Case("`tagger folds --folds 2`", TEXT, 5_000, "tagger folds gold.conllu --folds 2"),
    Case("`years train`", YEARS, 50_000, "years train years.tsv"),
    Case("`years tag`", YEARS, 50_000, "years tag ../years years.tsv --label guess"),
    Case("`alt`", BLOCKS, 5_000, "alt alignments.txt"),
    Case("`dataset`", TEXT, 20_000, f"dataset corpus.tg3 {TAGSET}"),
    Case("`MetaTaggerTag`", TEXT, 100_000, "MetaTaggerTag 1.xml 2.xml ../table ../tree out"),
    Case("`MetaTaggerTrain`", TEXT, 20_000, "MetaTaggerTrain ../table corpus.tg3 out"),
]
COUNT_WORDS = """import collections, sys
for path in sys.argv[1:]:
    collections.Counter(word for line in open(path, "rb") for word in line.split())"""


@cache
def inputs(kind: Kind, size: int) -> Path:
    folder = Path(f"{kind.write.__name__}-{size}").resolve()
    folder.mkdir()
    kind.write(folder, size)
    return folder


def command(line: str) -> Command:
    words = line.split()
    if "<" in words:
        return ["sh", "-c", f'exec "$0" {line}', METATAG]
    return [METATAG, *words] if words[0] in COMMANDS else [METATAG.with_name(words[0]), *words[1:]]


def timed(folder: Path, line: Command, status: int = 0) -> Run:
    with chdir(folder):
        first = measure(line, status=status)
        return best(
            [first, *(measure(line, status=status) for _ in range(2 * (first.cpu < 1 and not QUICK)))]
        )


def in_a_warm_process(case: Case, folders: Sequence[Path]) -> list[Run]:
    record = Path("warm.json").resolve()
    measure([sys.executable, Path(__file__).with_name("warm.py"), record, case.line, *folders])
    return [Run(cpu, megabytes, cpu) for cpu, megabytes in json.loads(record.read_text())]


def show_growth(title: str, size: str, runs: Sequence[Run], baseline: Run) -> None:
    _, large, tenfold = runs
    times = " | ".join(f"{run.cpu:.3f} s" for run in runs)
    ratios = f"{tenfold.cpu / baseline.cpu:.1f} | {tenfold.cpu / large.cpu:.1f}"
    print(
        f"| {title} | {size} | {times} | {ratios} | {large.megabytes:.0f} → {tenfold.megabytes:.0f} MB |",
        flush=True,
    )


def run_case(case: Case) -> None:
    words = case.line.split()
    for model in MODELS.keys() & words:
        kind, line = MODELS[model]
        with chdir(inputs(kind, 10_000)):
            if not os.path.exists(model):
                measure(command(f"{line} -o {model}"))
    large = max(case.large // 10, case.kind.small) if QUICK else case.large
    folders = [inputs(case.kind, size) for size in (case.kind.small, large, 10 * large)]
    own = {path.name for path in folders[-1].glob("*.*") if path.stem != "out"}
    baseline = timed(folders[-1], [sys.executable, "-c", COUNT_WORDS, *own.intersection(words)])
    runs = [timed(folder, command(case.line), case.status) for folder in folders]
    show_growth(case.title, f"{case.kind.small:,}; {large:,} {case.kind.unit}", runs, baseline)
    if words[0] in COMMANDS and words[0] != "lsp" and not QUICK:
        show_growth("↳ from Python", "", in_a_warm_process(case, folders), baseline)


def start_up(names: Sequence[str]) -> None:
    """Wall times. The baseline is a Python that does nothing."""
    lines = (
        {"`--help`": ["--help"], **{f"`{name} --help`": [name, "--help"] for name in COMMANDS}}
        if "help" in names
        else {}
    )
    lines |= {"`demo`": ["demo"]} if "demo" in names else {}
    baseline, *runs = race([[sys.executable, "-c", ""], *([METATAG, *line] for line in lines.values())], 5)
    print("\n| Command | Time | Ratio to an idle Python | Memory |\n|---|---|---|---|")
    for title, run in zip(lines, runs):
        ratio = run.seconds / baseline.seconds
        print(f"| {title} | {run.seconds:.3f} s | {ratio:.1f} | {run.megabytes:.0f} MB |")


def main(names: Sequence[str]) -> None:
    known = [*dict.fromkeys(case.line.split()[0] for case in CASES), "demo", "help"]
    if missing := ({*COMMANDS} - {"workbench"}).union(names).difference(known):
        sys.exit(f"There is no case for {', '.join(missing)}. The cases are {', '.join(known)}.")
    names = names or known
    shutil.copy(TREE, "tree")
    shutil.copy(TABLE, "table")
    if cases := [case for case in CASES if case.line.split()[0] in names]:
        print("| Case | Sizes | Small | Large | Large × 10 | Ratio | Growth | Memory, large → × 10 |")
        print("|---" * 8 + "|")
    for case in cases:
        run_case(case)
    if "help" in names or "demo" in names:
        start_up(names)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch, chdir(scratch):
        main([name for name in sys.argv[1:] if name != "--quick"])
