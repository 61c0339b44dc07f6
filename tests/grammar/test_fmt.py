"""`fmt`: one layout, with nothing lost."""

import re
from random import Random

import pytest
from rule_cases import TABLE, random_rules, random_tree

from metatag import format_file
from metatag.grammar.formatter import format_source
from metatag.grammar.parser import parse

MESSY = """\
# Header.

tagset table.tbl   # the table
set  A={a,b ,}
# Above.
if Word in A # why
and POS_1 != "N" then tagger=tagger1(91,2% of 10) else Tagger = Tagger2 # last
"""
NEAT = """\
# Header.

TAGSET table.tbl  # the table

SET A = {a, b}

# Above.
IF Word IN A AND  # why
   POS_1 != N
THEN Tagger = Tagger1 (91.2 % of 10)

ELSE Tagger = Tagger2  # last
"""


def test_the_layout():
    assert format_source(MESSY) == NEAT == format_source(NEAT)
    assert format_source("\ufeff" + MESSY.replace("\n", "\r\n")) == NEAT.replace("\n", "\r\n")


@pytest.mark.parametrize("seed", range(150))
def test_formatting_keeps_rules_and_comments_and_is_idempotent(seed):
    random = Random(seed)
    plain = random_rules(random)
    gaps = [" "] * 8 + ["\n", "\n\n\t", " # note{}\n", "\n# note{}\n\n"]
    words = plain.replace(" %", "%").split()
    text = "".join(random.choice(gaps).format(number) + word for number, word in enumerate(words))
    formatted = format_source(text)
    assert parse(formatted).rules == parse(plain).rules
    assert re.findall(r"note\d+", formatted) == re.findall(r"note\d+", text)
    assert format_source(formatted) == formatted


@pytest.mark.parametrize("seed", range(30))
def test_a_tree_stays_a_tree_with_its_comments(seed):
    random = Random(seed)
    lines = []
    for number, line in enumerate(random_tree(random).splitlines()):
        above = "\t" * line.count("\t") + f"# above {number}\n"
        lines.append(random.choice([line, line, f"{line}  # beside {number}", above + line]))
    neat = "\n".join([*lines, "# end\n"])
    assert format_source(neat.replace("\t", "  ").replace("\n", " \n\n")) == neat


@pytest.mark.parametrize(
    ("typed", "mended"),
    [
        ("“,”", '","'),
        ("„a b“", '"a b"'),
        ("”,”", '","'),
        ("«,»", '","'),
        ("‘don’t’", '"don’t"'),
        ("“don’t”", '"don’t"'),
        ('“,"', '","'),
        ('",”', '","'),
        ("“””", '"”"'),
        ('“"”', r'"\""'),
        ("“#”", '"#"'),
    ],
)
def test_curly_quotes_are_mended(typed, mended):
    rule = 'IF Word IN {{"“x”", {}}} THEN Tagger = Tagger1  # “as is”\n'
    assert format_source(rule.format(typed)) == rule.format(mended)


def test_the_command(write, run):
    messy, neat, broken = (
        write("a.rules", MESSY),
        write("b.rules", NEAT),
        write("c.rules", "IF Word = “a AND B = “b”"),
    )
    messy.chmod(0o640)
    assert run("fmt", "--check", "a.rules", "b.rules", status=1).stderr == "a.rules: needs formatting\n"
    assert messy.read_text() == MESSY
    untouched = neat.stat().st_ino
    errors = run("fmt", "c.rules", "missing.rules", "a.rules", "b.rules", status=1).stderr
    assert "c.rules:1:11: error" in errors and "missing.rules: No such file" in errors
    assert (messy.read_text(), messy.stat().st_mode & 0o777) == (NEAT, 0o640)
    assert neat.stat().st_ino == untouched and broken.read_text() == "IF Word = “a AND B = “b”"
    run("fmt", "--check", "a.rules")


def test_the_shipped_files_are_formatted():
    for path in [*TABLE.parent.glob("*.rules"), TABLE.with_name("decision-tree.txt")]:
        assert not format_file(path, check=True), path


def test_the_published_tree_is_formatted(jos):
    assert not format_file(jos.tree, check=True)
