"""The commands that review rules, on the whole TG3 file, and how soon a report opens.

They run on the published tree, and on a model that `learn --best` writes first, unless its file is given as
the argument. The baseline reads the published pair ten times over, for as many tokens as the TG3 file has.
"""

import shutil
import sys
import time
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from harness import METATAG, best, lxml_baseline, measure, show
from inputs import JOS, PAIR, TABLE, TREE

CORPUS = JOS / "jos100k-en.repaired.tg3"
ROUNDS = 3


def main(scratch: Path, model: str | None = None) -> None:
    weighted = Path(model or scratch / "best.rules")
    if not model:
        measure([METATAG, "learn", CORPUS, "--tagset", TABLE, "--best", "-o", weighted])
    print("| Case | Time | Baseline | Ratio | Target | Memory |\n|---|---|---|---|---|---|")
    edited, pages = scratch / "edited.txt", [scratch / "tree.html", scratch / "best.html"]
    table = ["--tagset", TABLE]
    edit(TREE, edited, "accusative => Tagger1", "accusative => Tagger2")
    time_cases(
        "published tree",
        ("eval", ["eval", CORPUS, "--rules", TREE, *table], 0, "1.5 s"),
        ("diff, one node edited", ["diff", TREE, edited, "--corpus", CORPUS, *table], 1, "1.5 s"),
        ("diff, equivalent", ["diff", TREE, TREE, "--corpus", CORPUS, *table], 0, "1.5 s"),
        ("report", ["report", CORPUS, "--rules", TREE, *table, "-o", pages[0]], 0, "3 s"),
    )
    edit(weighted, edited, "Score += 0.", "Score += 1.")
    time_cases(
        "`--best` rules",
        ("check", ["check", weighted], 0, ""),
        ("fmt --check", ["fmt", "--check", weighted], 0, ""),
        ("compile", ["compile", weighted, "-o", scratch / "best.py"], 0, ""),
        ("explain", ["explain", CORPUS, "--rules", weighted], 0, ""),
        ("diff, rules alone", ["diff", weighted, edited], 1, ""),
        ("report", ["report", CORPUS, "--rules", weighted, "-o", pages[1]], 0, ""),
    )
    chromium = find_spec("playwright") and shutil.which("chromium")
    print("\n| Report | Size (target: 5 MB) | Opens in (target: 1 s) |\n|---|---|---|")
    for name, page in zip(("published tree", "`--best` rules"), pages):
        opening = f"{opening_time(chromium, page):.2f} s" if chromium else "needs Chromium and Playwright"
        print(f"| {name} | {page.stat().st_size / 1e6:.2f} MB | {opening} |")


def edit(source: Path, target: Path, old: str, new: str) -> None:
    target.write_text(source.read_text("utf-8").replace(old, new, 1), "utf-8")


def time_cases(rules: str, *cases: tuple[str, list[object], int, str]) -> None:
    """Each case is its name, its arguments, its exit status and its target."""
    commands = [(lxml_baseline("msd", PAIR * 10), 0)]
    commands += [([METATAG, *arguments], status) for _, arguments, status, _ in cases]
    rounds = [[measure(command, status=status) for command, status in commands] for _ in range(ROUNDS)]
    baseline, *runs = map(best, zip(*rounds))
    for (name, *_, target), run in zip(cases, runs):
        show(f"{name}, {rules}", run, baseline, target)


def opening_time(chromium: str, page: Path) -> float:
    """From asking a running browser for the page until it has drawn the rules."""
    from playwright.sync_api import sync_playwright

    times = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        for _ in range(ROUNDS):
            tab = browser.new_page(offline=True)
            start = time.perf_counter()
            tab.goto(page.as_uri())
            tab.wait_for_selector("#list tbody tr")
            tab.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
            times.append(time.perf_counter() - start)
            tab.close()
    return median(times)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(folder), *sys.argv[1:])
