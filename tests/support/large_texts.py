"""Texts that are just long enough to be read in parts, and a way to tell whether they were."""

import random
from functools import lru_cache

import metatag
from metatag.runtime.merge import parts

RULES = """\
IF Prev2_XPOS_1 = NN AND Next_XPOS_2 != VB THEN Tagger = Tagger1
ELSE Tagger = Tagger2
IF Prev_XPOS = JJ AND Next2_XPOS = VB THEN XPOS = NN
"""
TAGS = [("NOUN", "NN"), ("VERB", "VB"), ("ADJ", "JJ")]
FORMATS = {
    "xml": (
        '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader/><text><body><p>\n',
        '<s n="{n}">\n',
        '<w lemma="{word}" msd="{xpos}">{word}</w> ',
        "<pc>.</pc></s>\n",
        "</p></body></text></TEI>\n",
    ),
    "conllu": (
        "",
        "# sent_id = {n}\n",
        "{k}\t{word}\t{word}\t{upos}\t{xpos}\t_\t0\tamod\t_\t_\n",
        "{k}\t.\t.\tPUNCT\t.\t_\t0\tpunct\t_\t_\n\n",
        "",
    ),
    "vert": ("<doc>\n", "<s>\n", "{word}\t{xpos}\n", ".\t.\n</s>\n", "</doc>\n"),
}


@lru_cache(16)
def text(suffix, seed, tagger, gaps=0.0, size=3_000):
    opening, start, token, end, closing = FORMATS[suffix]
    words, own = random.Random(seed), random.Random(seed + tagger / 10)
    pieces = [opening]
    for n in range(size):
        sentence = []
        for word in (f"word{words.randrange(10**6)}" for _ in range(words.randint(1, 30))):
            sentence += own.choice([[word[:2], word[2:]], []]) if own.random() < gaps else [word]
        pieces.append(start.format(n=n))
        for k, word in enumerate(sentence, 1):
            upos, xpos = own.choice(TAGS)
            pieces.append(token.format(k=k, word=word, upos=upos, xpos=xpos))
        pieces.append(end.format(k=len(sentence) + 1))
    return "".join([*pieces, closing])


def as_tg3(vertical):
    """The gold and the first tagger have the text's tags, and the second always says NN."""
    rows = [line.split("\t") for line in vertical.splitlines()[1:-1] if line != "<s>"]
    return "\n".join("\t".join([*row[:2], row[1], "NN"]) if row[1:] else "" for row in rows)


def answered(inputs, path):
    """An answers file in which tagger 2 is right at some tokens all over the text."""
    metatag.ask(inputs, path, n=40, jobs=1)
    heading, *rows = (line.split("\t") for line in path.read_text("utf-8-sig").splitlines())
    for row in rows:
        row[heading.index("answer")] = "2"
    path.write_text("".join("\t".join(row) + "\n" for row in [heading, *rows]), "utf-8")
    return path


def watch_parts(monkeypatch):
    """Make parts small. Gives a list that gets the number of parts of each text which was read in them."""
    monkeypatch.setattr("metatag.runtime.corpus.cuts.MIN_PART", 13_000)
    monkeypatch.setattr(parts, "LARGE_TEXT", 0)
    monkeypatch.setattr(parts, "LARGE_FOLDER", 0)
    proved, sizes = parts._proved, []

    def counting(*arguments):
        done = proved(*arguments)
        sizes.append(len(done))
        return done

    monkeypatch.setattr(parts, "_proved", counting)
    return sizes
