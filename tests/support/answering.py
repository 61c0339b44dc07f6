"""A small text by two taggers, and ways to answer questions on it."""

import csv

FIRST = """\
We we PRON PRP Case=Nom
saw saw NOUN NN Number=Sing
= = SYM SYM _
-5 -5 NUM CD _
ducks duck VERB VBZ Number=Sing
. . PUNCT . _
"""
SECOND = """\
We we PRON PRP Case=Nom
saw see VERB VBD Tense=Past
= = PUNCT NFP _
-5 5 NUM CD _
ducks duck NOUN NNS Number=Plur
. . PUNCT . _
"""


def conllu(*sentences):
    """From lines of word, lemma, UPOS, XPOS and features."""
    lines = []
    for sentence in sentences:
        for number, line in enumerate(sentence.splitlines(), 1):
            lines.append("\t".join([str(number), *line.split(), "_", "_", "_", "_"]))
        lines.append("")
    return "\n".join(lines) + "\n"


def pair(write):
    return write("a.conllu", conllu(FIRST)), write("b.conllu", conllu(SECOND))


def answers(*rows, file="a.conllu"):
    """A file's text, from rows of token, layer, word and answer, and perhaps the two taggers' values."""
    lines = ["file\ttoken\tlayer\tword\tanswer\t1: a\t2: b"]
    lines += ("\t".join([file, *row.split(" ")]) for row in rows)
    return "\n".join(lines) + "\n"


def rows_of(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def fill(path, answer):
    """Answer each row with what a function says of it."""
    rows = [row | {"answer": answer(row)} for row in rows_of(path)]
    with open(path, "w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter="\t")
        writer.writeheader()
        writer.writerows(rows)
