"""Every page's examples run on the bundled example, and its links and options lead somewhere."""

import re
import shutil

import pytest
from commands_page import PAGE, current_page, parsers
from manual import PAGES, ROOT, Reader, blocks, read

import metatag

#: Names that the pages use for a reader's own files, and the example's files that stand in for them.
STAND_INS = {"my.rules": "slovene.rules", "old.rules": "slovene.rules", "other.rules": "majority.rules"}
STAND_INS |= {"table.tbl": "tagset.tbl", "text.xml": "tagger1.xml"}
#: The same for CoNLL-U, with the column of corpus.tg3 that gives the tags.
CONLLU = {"gold.conllu": 1, "one.conllu": 2, "two.conllu": 3, "text.conllu": 2}


@pytest.fixture
def reader(tmp_path):
    metatag.demo(tmp_path)
    for name, source in STAND_INS.items():
        shutil.copy(tmp_path / source, tmp_path / name)
    text = (tmp_path / "corpus.tg3").read_text("utf-8").strip()
    # Learning needs more text than the example has, so it comes again with its words spelt backwards.
    text += "\n\n" + re.sub(r"(?m)^\w+", lambda word: word[0][::-1], text)
    for name, column in CONLLU.items():
        with (tmp_path / name).open("w", encoding="utf-8") as file:
            for sentence in text.split("\n\n"):
                for number, row in enumerate(map(str.split, sentence.split("\n")), 1):
                    print(number, row[0], "_", "_", row[column], *"_____", sep="\t", file=file)
                print(file=file)
    return Reader(tmp_path)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if page not in ("docs/tutorial.md", "docs/spacy.md")]
)
def test_the_examples_run(reader, page):
    reader.follow(page)


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("sh", "metatag merge tagger1.xml absent.xml --rules slovene.rules"),
        ("sh", "metatag diff slovene.rules absent.rules"),
        ("console", "$ metatag check slovene.rules\nslovene.rules: 1 error, no warnings\n"),
        ("python", "import metatag; metatag.absent"),
        ("rules", "TAGSET tagset.tbl\nIF Case_1 = genetive THEN Tagger = Tagger1"),
    ],
)
def test_a_wrong_example_would_be_caught(reader, kind, text):
    with pytest.raises(AssertionError):
        getattr(reader, kind)(text)


def test_the_readme_s_commands_make_what_they_promise(tmp_path):
    reader = Reader(tmp_path)
    reader.follow("README.md")
    assert {"merged.xml", "report.html"} <= {path.name for path in reader.folder.iterdir()}
    assert len(reader.statuses) == len(re.findall("^metatag ", "".join(blocks("README.md", "sh")), re.M))


def test_the_readme_lists_every_page():
    assert [page for page in PAGES if f"]({page})" not in read("README.md")] == ["README.md"]


@pytest.mark.parametrize("page", PAGES)
def test_links(page):
    for name, anchor in re.findall(r"]\((?!http)([^)#\s]*)#?([^)\s]*)\)", read(page)):
        target = (ROOT / page).parent / name if name else ROOT / page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", read(target), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


@pytest.mark.parametrize("page", PAGES)
def test_a_command_that_is_mentioned_has_the_options_shown(page):
    helps = {parser.prog.removeprefix("metatag "): parser.format_help() for parser in parsers()}
    for name, rest in re.findall(rf"`(?:metatag )?({'|'.join(helps)}) ([^`]*)`", read(page)):
        assert set(re.findall(r"--[\w-]+", rest)) <= set(re.findall(r"--[\w-]+", helps[name])), (name, rest)


def test_the_commands_page_is_what_the_parsers_say():
    assert read(PAGE) == current_page(), "run `make docs`"
