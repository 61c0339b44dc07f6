"""How soon the workbench opens, and how soon its figures follow an edit, as Chromium shows them.

The rules are those that `learn` writes for jos100k, unless their file is given as the argument. Each edit
deletes a rule. It comes as soon as the page has checked the text before it.
"""

import os
import random
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from harness import METATAG, measure
from inputs import JOS, TABLE, new_word, read_rows, write_rows
from playwright.sync_api import Browser, sync_playwright

CORPUS = JOS / "jos100k-en.repaired.tg3"
#: From a change of the text until the frame after the one in which the figures are drawn.
TIME_AN_EDIT = """async (text) => {
  const { shared } = await import("./page.js");
  const watched = byId("accuracy");
  const drawn = new Promise((done) => new MutationObserver(done).observe(watched, { childList: true }));
  const start = performance.now();
  shared.editor.replace(text);
  await drawn;
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - start;
}"""


def main(scratch: Path, given: str | None = None) -> None:
    rules = scratch / "learned.rules"
    if given:
        shutil.copy(given, rules)
    else:
        measure([METATAG, "learn", CORPUS, "--tagset", TABLE, "-o", rules])
    print("| Words | Rules | Opens in | Server's CPU | An edit's figures | Server's CPU | Memory |")
    print("|---|---|---|---|---|---|---|")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        time_case(browser, "100,000", CORPUS, rules, 11)
        time_case(browser, "1,000,000", ten_times(scratch / "million.tg3"), rules, 5)


def ten_times(path: Path) -> Path:
    """The corpus's sentences in a random order, with one word in twenty made new."""
    rng = random.Random(0)
    sentences = read_rows(CORPUS) * 10
    rng.shuffle(sentences)

    def varied(word: str) -> str:
        return new_word(word, rng.randrange(10**6)) if word.isalpha() and rng.random() < 0.05 else word

    return write_rows(path, ([[varied(word), *tags] for word, *tags in rows] for rows in sentences))


def time_case(browser: Browser, words: str, corpus: Path, rules: Path, edits: int) -> None:
    text, page = rules.read_text("utf-8"), browser.new_page()
    written = re.findall(r"^IF (?:.+\n)+", text, re.M)
    page.set_default_timeout(600_000)
    start = time.perf_counter()
    command = [METATAG, "workbench", corpus, "--rules", rules, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            page.goto(server.stdout.readline())
            page.wait_for_selector("#accuracy strong")
            opening = f"{time.perf_counter() - start:.1f} s | {cpu_seconds(server.pid):.1f} s"
            waits, work = [], []
            for rule in random.Random(0).sample(written, edits):
                with page.expect_response("**/api/check"):
                    before = cpu_seconds(server.pid)
                    waits.append(page.evaluate(TIME_AN_EDIT, text.replace(rule, "", 1)))
                    work.append(1000 * (cpu_seconds(server.pid) - before))
                with page.expect_response("**/api/check"):
                    page.evaluate(TIME_AN_EDIT, text)
            peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())
        finally:
            page.close()
            server.terminate()
    following = f"{median(waits):.0f} ms | {median(work):.0f} ms"
    print(
        f"| {words} | {len(written)} | {opening} | {following} | {int(peak[1]) / 1000:.0f} MB |", flush=True
    )


def cpu_seconds(process: int) -> float:
    """The user and system time that a process has had, which other work on the machine disturbs less."""
    fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(folder), *sys.argv[1:])
