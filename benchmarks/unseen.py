"""Inputs of any size that nothing was tuned on, for every command.

The text is sentences of the UD treebank and of siParl, drawn at random. One word in twenty is made new, so
that the vocabulary keeps growing. Two made-up taggers each guess one word in four.
"""

import csv
import json
from collections import defaultdict
from contextlib import chdir
from functools import cache
from pathlib import Path
from random import Random

from harness import data
from inputs import TABLE, Sentence, read_rows, tei_token, write_rows

import metatag

SOURCES = ("ud/sl_ssj-ud-dev.conllu", "ud/sl_ssj-ud-test.conllu", "corpora/siparl.conllu")
FEATURES = [f"{side}{name}_{k}" for side in ("", "Prev_", "Next_") for name in ("Tag", "POS") for k in (1, 2)]


@cache
def _gold() -> list[list[tuple[str, str]]]:
    """Words and their tags. As in 2009, a mark is its own tag."""
    known = {line.split()[0] for line in TABLE.read_text("utf-8").splitlines()}
    sentences = (
        [(row[1], row[1] if row[3] == "PUNCT" else row[4]) for row in sentence if row[0].isdecimal()]
        for source in SOURCES
        for sentence in read_rows(data() / source)
    )
    return [each for each in sentences if all(tag in known or tag == word for word, tag in each)]


def _draw(sentences: list, tokens: int, random: Random) -> list:
    drawn = []
    while tokens > 0:
        drawn.append(random.choice(sentences))
        tokens -= len(drawn[-1])
    return drawn


def _vary(word: str, random: Random) -> str:
    new = word.isalpha() and random.random() < 0.05
    return "".join(random.choices("abcdeghijklmnoprstuvz", k=4)) + word if new else word


def _tagged(tokens: int, random: Random) -> list[Sentence]:
    """Rows of TG3. A tagger's mistake is the tag of another word of the same class and last letter."""
    alike = defaultdict(list)
    for sentence in _gold():
        for word, tag in sentence:
            alike[word[-1], tag[0]].append(tag)

    def guess(word: str, tag: str) -> str:
        return random.choice(alike[word[-1], tag[0]]) if word != tag and random.random() < 0.25 else tag

    return [
        [[_vary(word, random), tag, guess(word, tag), guess(word, tag)] for word, tag in sentence]
        for sentence in _draw(_gold(), tokens, random)
    ]


def write_corpora(folder: Path, tokens: int) -> None:
    """corpus.tg3, the taggers' 1 and 2 as .xml and .conllu, and gold.conllu."""
    sentences = _tagged(tokens, Random(tokens))
    write_rows(folder / "corpus.tg3", sentences)
    for column, name in enumerate(("gold", "1", "2"), 1):
        numbered = (
            [[str(number), row[0], "_", row[column]] for number, row in enumerate(rows, 1)]
            for rows in sentences
        )
        write_rows(folder / f"{name}.conllu", numbered, (0, 1, 1, 2, 3, 2, 2, 2, 2, 2))
    for column, name in enumerate(("1", "2"), 2):
        body = "".join(
            f"<s>\n{''.join(tei_token(row[0], row[column]) for row in rows)}</s>\n" for rows in sentences
        )
        (folder / f"{name}.xml").write_text(
            f'<TEI xmlns="http://www.tei-c.org/ns/1.0">\n{body}</TEI>\n', "utf-8"
        )


def write_answered(folder: Path, tokens: int) -> None:
    """The same corpora, and answers.tsv with the gold tags for 200 questions."""
    write_corpora(folder, tokens)
    path = folder / "answers.tsv"
    with chdir(folder):
        metatag.ask(["1.conllu", "2.conllu"], path, tagset=TABLE)
    gold = [row[1] for rows in read_rows(folder / "corpus.tg3") for row in rows if row[1:]]
    with path.open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file, delimiter="\t")
    for row in rows:
        row[header.index("answer")] = gold[int(row[header.index("token")]) - 1]
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter="\t").writerows([header, *rows])


def write_word_list(folder: Path, count: int) -> None:
    """words.txt, and listed.rules, which uses it in a choice and a correction."""
    random = Random(count)
    words = ("".join(random.choices("abcčdeghijklmnoprsštuvzž", k=8)) for _ in range(count))
    (folder / "words.txt").write_text("\n".join(words), "utf-8")
    (folder / "listed.rules").write_text(
        'SET Words FROM "words.txt"\nIF Lower IN Words THEN Tagger = Tagger1\nELSE Tagger = Tagger2\n'
        "IF Lower IN Words THEN Lemma = @Lower\n"
    )


def write_examples(folder: Path, count: int) -> None:
    """tested.rules, in which each correction has an example."""
    rules = (
        f"IF Lower = w{n} AND Prev_UPOS = DET THEN UPOS = NOUN\nEXAMPLE {{the(DET) w{n}(VERB => NOUN)}}\n"
        for n in range(count)
    )
    (folder / "tested.rules").write_text("".join(rules))


def write_years(folder: Path, tokens: int) -> None:
    """years.tsv, from the sentences of the GUM sample."""
    random = Random(tokens)
    gum = [[row for row in rows if len(row) == 4] for rows in read_rows(data() / "years/train.tsv")]
    drawn = [[[_vary(word, random), *rest] for word, *rest in rows] for rows in _draw(gum, tokens, random)]
    write_rows(folder / "years.tsv", [[["word", "-", "tag", "type"], *drawn[0]], *drawn[1:]])


def write_alignments(folder: Path, blocks: int) -> None:
    """alignments.txt, with two readings of a pair of words in each block."""
    random = Random(blocks)
    words = [word for sentence in _gold() for word, _ in sentence if word.isascii() and word.isalpha()]
    with (folder / "alignments.txt").open("w", encoding="iso-8859-1") as file:
        for _ in range(blocks):
            first, second = random.choices(words, k=2)
            credit = random.randint(1, 49) / 100
            partial = f"Parcialmente_Correcto_por_Defeito({credit}; {1 - credit:.2f})"
            file.write(
                f"<ALT>\n<ALT1>\n<EM>{first} {second}</EM> ---> [<EM>{first}</EM>]:[{partial}]\n</ALT1>\n"
                f"<ALT2>\n<EM>{first}</EM> ---> [<EM>{first}</EM>]:[Correcto]\n"
                f"<EM>{second}</EM> ---> [null]:[Em_Falta]\n</ALT2>\n</ALT>\n"
            )


def write_rules(folder: Path, count: int) -> None:
    """old.rules, each on an ending and two tags of a real token; new.rules, with one more; and lsp.json."""
    random = Random(count)
    rules = []
    for sentence in _tagged(20 * count, random):
        for before, own, after in zip(sentence, sentence[1:], sentence[2:]):
            if own[2] != own[3] and len(rules) < count:
                values = [tag[:size] for row in (own, before, after) for size in (None, 1) for tag in row[2:]]
                tests = [("Suffix3", own[0].lower()[-3:]), *random.sample(list(zip(FEATURES, values)), 2)]
                conditions = " AND ".join(
                    f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in tests
                )
                rules.append(f"IF {conditions} THEN Tagger = Tagger{1 + (own[2] != own[1])}\n")
    text = "".join(rules) + "ELSE Tagger = Tagger2\n"
    (folder / "old.rules").write_text(text, "utf-8")
    (folder / "new.rules").write_text("IF Lower = je THEN Tagger = Tagger1\n" + text, "utf-8")
    (folder / "lsp.json").write_bytes(b"".join(map(_frame, _opening(text))))


def _opening(text: str) -> list[dict]:
    """What an editor sends to have a file checked, and to leave."""
    document = {"uri": "file:///old.rules", "languageId": "metatag", "version": 1, "text": text}
    return [
        {"id": 1, "method": "initialize", "params": {"capabilities": {}}},
        {"method": "textDocument/didOpen", "params": {"textDocument": document}},
        {"id": 2, "method": "shutdown"},
        {"method": "exit"},
    ]


def _frame(message: dict) -> bytes:
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    return b"Content-Length: %d\r\n\r\n%b" % (len(body), body)
