"""Each command that uses all cores, on two over the same on one: on one large text, and on folders."""

from pathlib import Path
from tempfile import TemporaryDirectory

from harness import METATAG, best, measure, show
from inputs import TABLE, TREE, shuffled_pair

TOKENS, FILES, ROUNDS = 1_200_000, 60, 2


def compare(texts: str, pair: list[Path], scratch: Path) -> None:
    """A merge of folders writes a folder, so each kind of text has its own output."""
    tree, gold = ["--rules", TREE, "--tagset", TABLE], ["--gold", pair[1]]
    module, output = ["--rules", scratch / "rules.py"], ["-o", scratch / "out"]
    merge = ["merge", *module, "-o", scratch / f"{pair[0].name}.merged"]
    cases = {
        "merge --trace": [*merge, "--trace", scratch / "trace.jsonl"],
        "eval": ["eval", *module, *gold, *output],
        "search": ["search", "--where", "POS = N", "--tagset", TABLE, *output],
        "ask": ["ask", "-o", scratch / "questions.tsv"],
        "report": ["report", *tree, *gold, *output],
    }
    for name, (command, *options) in cases.items():
        line = [METATAG, command, *pair, *options]
        one, two = zip(*((measure(line, 1), measure(line, 2)) for _ in range(ROUNDS)))
        show(f"`{name}` on {texts}", best(two), best(one))


def as_folders(pair: list[Path]) -> list[Path]:
    folders = [path.with_suffix("") for path in pair]
    for path, folder in zip(pair, folders):
        folder.mkdir()
        opening, *sentences = path.read_text("utf-8").rpartition("</p>")[0].split("<s>")
        for number in range(FILES):
            text = "<s>".join([opening, *sentences[number::FILES]]) + "</p></body></text></TEI>\n"
            (folder / f"{number}.xml").write_text(text, "utf-8")
    return folders


with TemporaryDirectory() as name:
    scratch = Path(name)
    measure([METATAG, "compile", TREE, "--tagset", TABLE, "-o", scratch / "rules.py"])
    pair = shuffled_pair(scratch, TOKENS, ids=False, new=50)
    print("| Case | Two cores | One | Ratio | Target | Memory |\n|---|---|---|---|---|---|")
    compare("one text", pair, scratch)
    compare(f"{FILES} files", as_folders(pair), scratch)
