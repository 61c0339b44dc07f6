"""The column readers on random files, in random dialects, cut into random chunks, whole and damaged."""

import random
import re
from contextlib import closing

import pytest
from merging import merged

from metatag.runtime.errors import InputError
from metatag.runtime.formats.detect import open_views
from metatag.runtime.formats.reader import Options

WORDS = ["a", "žena", "#", '"', "NA", "0", "10 000", "<", "<b>", "_", "#tag", "日本", "1-2", "it's", "word"]
OTHER_LINES = {
    "conllu": ["", " ", "\t", "# text = a\tb", "#", "1-2\tab" + "\t_" * 8, "1.1\tab" + "\t_" * 8],
    "vert": ["", " ", "\t", "# a = b", "<s>", '</s n="#">', "<g/>\t"],
}
DAMAGE = [
    b"",
    b"\t",
    b"\t" * 40,
    b"\n",
    b"\r",
    b" ",
    b"\0",
    b"\xc5",
    b"\xef\xbb\xbf",
    b"\xff\xfe",
    b"#",
    b"<",
]
DAMAGE += [
    b">",
    b'"',
    b'""',
    b"_",
    b"1",
    b"-",
    b"word\ttag\n",
    b"\xc2\xa0",
    b"\x0b",
    b"\x1c",
    b";",
    b"=",
    b"|",
]


def files(seed):
    """A file's name, its columns, two taggers' versions of it, and each one's words, tags and lemmas."""
    rng = random.Random(seed)
    suffix, oddness = rng.choice(list(OTHER_LINES)), rng.choice([0, 0.05, 0.5])
    newline, opening = rng.choice(["\n", "\r\n", "\r", " \n"]), rng.choice(["", "\ufeff"])
    names = ["word", *rng.sample(["tag", "lemma", *"-" * rng.choice([0, 1, 12])], 2)]
    names += [
        name for name in ("tag", "lemma", *"-" * rng.choice([0, 9])) if name == "-" or name not in names
    ]
    if suffix == "conllu":
        names = ["id", "word", "lemma", "-", "tag", *"-----"]
    separator = " " if suffix == "vert" and rng.random() < 0.2 else "\t"
    words = WORDS if separator == "\t" else [word for word in WORDS if " " not in word and word != "<b>"]
    texts, tokens = [opening, opening], [[], []]
    for number in range(1, rng.randrange(2, 60)):
        between = rng.choice(OTHER_LINES[suffix]) + newline if rng.random() < oddness else ""
        word = rng.choice(words) if number > 1 else "a"
        for k in (0, 1):
            tag = rng.choice(["Ncmsn", "Sl", "#", "Č"])
            lemma = rng.choice([each for each in words if each not in ("_", "word")])
            cells = {"id": str(number), "word": word, "tag": tag, "lemma": lemma, "-": "_"}
            texts[k] += between + separator.join(map(cells.get, names)) + newline
            tokens[k].append((word, tag, lemma))
    if rng.random() < 0.2:
        texts = [text.removesuffix(newline) for text in texts]
    return f"a.{suffix}", Options(columns=",".join(names)), [text.encode() for text in texts], tokens


def read(path, options):
    found = []
    with closing(open_views(path, options)[1]) as source:
        for block in source.blocks():
            lemmas = source.read(source.fields["lemma"], block.tokens)
            found += zip(map(source.spell, block.words), block.tags, lemmas, strict=True)
    return found


def test_reads_and_changes_what_was_written(tmp_path, chunked, seeds):
    for seed in seeds(200):
        chunked(seed)
        name, options, (first, second), (ours, theirs) = files(seed)
        output, _ = merged(tmp_path, {name: first, f"b{name}": second}, mode="strict", options=[options])
        assert read(tmp_path / name, options) == ours, seed
        (tmp_path / name).write_bytes(output)
        assert read(tmp_path / name, options) == theirs, seed
        assert re.findall(rb"[\t\r\n]", output) == re.findall(rb"[\t\r\n]", first), seed


def test_a_damaged_file_keeps_its_bytes_or_is_refused_by_name(tmp_path, chunked, seeds):
    outcomes = set()
    for seed in seeds(400):
        chunked(seed)
        rng = random.Random(seed)
        name, options, (text, other), _ = files(seed)
        for _ in range(rng.randrange(1, 4)):
            place = rng.randrange(len(text) + 1)
            text = text[:place] + rng.choice(DAMAGE) + text[place + rng.choice([0, 0, 1, 5, 30, 9999]) :]
        name = rng.choice([name, "a.txt"])
        settings = {"options": [rng.choice([options, Options()])]}
        try:
            assert merged(tmp_path, {name: text, f"b{name}": text}, **settings)[0] == text, seed
            merged(tmp_path, {name: text, f"b{name}": other}, **settings)
            merged(tmp_path, {f"b{name}": other, name: text}, **settings)
            outcomes.add("merged")
        except InputError as error:
            assert name in str(error), seed
            outcomes.add("refused")
    assert outcomes == {"merged", "refused"}


def test_a_wide_row_of_empty_cells_is_refused_without_a_search(tmp_path):
    text = ("a\tQ" + "\tx" * 30 + "\n") * 3 + "a" + "\t" * 60 + "\tx" * 40 + "\n"
    with pytest.raises(InputError, match="a:4: the line has 101 columns"):
        merged(tmp_path, {"a": text, "b": text}, options=[Options(columns="word,tag")])
