"""eval, diff and report on the published tree and the whole TG3 file, and how soon the page opens.

The baseline reads the published pair ten times over, which is as many tokens as the TG3 file has.
"""

import shutil
import sys
import time
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from harness import METATAG, Run, data, measure, show

ROUNDS = 5


def main(scratch: Path) -> None:
    jos = data() / "jos"
    tree, corpus = jos / "decision-tree.txt", jos / "jos100k-en.tg3"
    table = ["--tagset", jos / "josMSD-18-msd-canon-en.tbl"]
    pair = [jos / f"jos100k-en-test-{tagger}.xml" for tagger in ("amebis", "tnt")]
    edited, page = scratch / "edited.txt", scratch / "report.html"
    edited.write_text(tree.read_text().replace("accusative => Tagger1", "accusative => Tagger2", 1))
    cases = {
        "baseline": ([sys.executable, Path(__file__).with_name("baseline.py"), "msd", *pair * 10], 0, ""),
        "eval": ([METATAG, "eval", corpus, "--rules", tree, *table], 0, "1.5 s"),
        "diff, one node edited": ([METATAG, "diff", tree, edited, "--corpus", corpus, *table], 1, "1.5 s"),
        "diff, equivalent": ([METATAG, "diff", tree, tree, "--corpus", corpus, *table], 0, "1.5 s"),
        "report": ([METATAG, "report", corpus, "--rules", tree, *table, "-o", page], 0, "3 s"),
    }
    rounds = [
        [measure(command, status=status) for command, status, _ in cases.values()] for _ in range(ROUNDS)
    ]
    baseline, *runs = (
        Run(median(r.seconds for r in each), max(r.megabytes for r in each)) for each in zip(*rounds)
    )
    for (case, (_, _, target)), run in zip(list(cases.items())[1:], runs):
        show(case, run, baseline, target)
    print(f"The page holds {page.stat().st_size / 1e6:.2f} MB (target: 5 MB).")
    chromium = shutil.which("chromium")
    if chromium and find_spec("playwright"):
        print(f"It opens in {opening_time(chromium, page):.2f} s (target: 1 s).")
    else:
        print("To time its opening, install Chromium and Playwright.")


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
        main(Path(folder))
