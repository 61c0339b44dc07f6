"""The examples in the README and the manual run, on the bundled example, and their links lead somewhere."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def blocks(page, kind):
    return re.findall(rf"```{kind}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S)


def test_the_readme(run, tmp_path):
    commands = re.findall(r"^\$ metatag (.*)", "".join(blocks("README.md", "console")), re.M)
    run("demo", "-o", ".")
    for command in commands:
        run(*command.split())
    assert (tmp_path / "merged.xml").read_bytes() != (tmp_path / "tagger1.xml").read_bytes()
    assert (tmp_path / "report.html").exists()


@pytest.mark.parametrize("page", ["docs/merging.md", "docs/compiling.md"])
def test_the_manual(run, tmp_path, page):
    run("demo", "-o", ".")
    for command in "".join(blocks(page, "sh")).splitlines():
        run(*command.split()[1:])
    (script,) = blocks(page, "python")
    run("-c", script, command="python")
    assert (tmp_path / "merged.xml").exists()


@pytest.mark.parametrize("page", [ROOT / "README.md", *ROOT.glob("docs/*.md")], ids=lambda page: page.name)
def test_links(page):
    for name, anchor in re.findall(r"]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]
