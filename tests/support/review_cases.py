"""Inputs that the tests of eval, explain, diff and report share."""

from pathlib import Path

EXAMPLE = Path(__file__).parents[2] / "examples"
PAIR = [EXAMPLE / "tagger1.xml", EXAMPLE / "tagger2.xml"]
GOLD = EXAMPLE / "gold.xml"
RULES = EXAMPLE / "slovene.rules"
TABLE = EXAMPLE / "tagset.tbl"
#: The example's inputs, as arguments.
JUDGED = [*PAIR, "--gold", GOLD]

#: Three taggers. The majority is right on "a" and "d", only the third on "b", and none on "c".
THREE = "a\tNn\tNn\tVv\tNn\nb\tVv\tNn\tNn\tVv\n.\t.\t.\t.\t.\n\nc\tAa\tNn\tNn\tNn\nd\tVv\tNn\tVv\tVv\n"


#: Under a table, a lemma that no rule of its own chooses follows the tag.
LEMMA_TABLE = "".join(f"TAG {tag} Word Type={tag.lower()}\n" for tag in ("Va", "Vm", "Nc", "Rg"))


def columns(*rows):
    """A file of word, tag and lemma."""
    return "".join("\t".join(row.split()) + "\n" for row in ("word tag lemma", *rows))


def lemma_case(write):
    """Two inputs, a gold file and rules. Lemmas differ where the tags agree, and where they do not."""
    first = write("1.tsv", columns("je Va jesti", "gori Vm goreti", "klop Nc klopa", "sedi Vm sedeti"))
    second = write("2.tsv", columns("je Va biti", "gori Rg gori", "klop Nc klop", "sedi Nc sed"))
    gold = write("gold.tsv", columns("je Va biti", "gori Rg gori", "klop Nc klop", "sedi Nc sedeti"))
    rules = "IF Word = je THEN Lemma = Tagger2\nIF Word = sedi THEN Lemma = Tagger1\nELSE Tagger = Tagger2\n"
    return first, second, gold, write("lemma.rules", rules + LEMMA_TABLE)
