"""A large file merged in parts gives the bytes and the summary that one core gives."""

import gzip
import multiprocessing
import random
from functools import lru_cache

import pytest

import metatag
from metatag.compiler.load import load_rules
from metatag.runtime.formats.reader import Options
from metatag.runtime.merge.parts import merge_in_parts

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


@pytest.fixture(autouse=True)
def small_parts(monkeypatch, write):
    monkeypatch.setattr("metatag.runtime.corpus.cuts.MIN_PART", 13_000)
    monkeypatch.setattr("metatag.review.merge._LARGE", 0)
    write("a.rules", RULES)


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


def in_parts(paths, jobs=3):
    folder = paths[0].parent
    return merge_in_parts(
        paths, load_rules(folder / "a.rules"), folder / "parts", jobs, [Options()], "realign"
    )


def result(paths, jobs):
    folder = paths[0].parent
    try:
        summary = metatag.merge(paths, folder / "a.rules", folder / "out", jobs=jobs)
    except metatag.Error as error:
        return str(error)
    assert not list(folder.glob(".*"))
    return str(summary), (folder / "out").read_bytes()


@pytest.mark.parametrize("gaps", [0, 0.0002, 0.01])
@pytest.mark.parametrize("suffixes", ["xml xml", "conllu conllu conllu", "vert xml", "conllu vert"])
def test_the_same_result(write, tmp_path, suffixes, gaps):
    paths = [write(f"{k}.{each}", text(each, 1, k, gaps * k)) for k, each in enumerate(suffixes.split())]
    summary = in_parts(paths)
    assert summary and summary.changed and bool(summary.gaps) == bool(gaps)
    assert (str(summary), (tmp_path / "parts").read_bytes()) == result(paths, 1)


def test_one_file_with_a_column_for_each_tagger(write, tmp_path):
    rows = [line.split("\t") for line in text("vert", 1, 1, size=6000).splitlines()[1:-1] if line != "<s>"]
    lines = ("\t".join([*row[:2], row[1], "NN"]) if row[1:] else "" for row in rows)
    paths = [write("a.tg3", "\n".join(lines))]
    assert (str(in_parts(paths)), (tmp_path / "parts").read_bytes()) == result(paths, 1)


def in_the_middle(text, old, new):
    middle = len(text) // 2
    return text[:middle] + text[middle:].replace(old, new, 1)


CHANGES = {
    "malformed": lambda t: in_the_middle(t, "</s>", "</x>"),
    "cut off": lambda t: t[:-40],
    "deeper": lambda t: t.replace('<s n="900"', '<q><s n="900"').replace("</p>", "</q></p>"),
    "unclosed": lambda t: t.replace('<s n="900"', '<q><s n="900"'),
    "comment": lambda t: t.replace('<s n="900"', '<!--<s n="900"').replace('<s n="2200"', '--><s n="2200"'),
    "foreign": lambda t: t.replace('<s n="500"', '</p><p xmlns="urn:x"><s n="500"'),
    "new layer": lambda t: t.replace('<s n="700">\n<w', '<s n="700">\n<w pos="NOUN"'),
    "long gap": lambda t: in_the_middle(t, "</s>", "</s>" + "<lb/>" * 500_000),
    "lost passage": lambda t: t[: t.index('<s n="1700"')] + t[t.index('<s n="1800"') :],
}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("changed", [(0,), (0, 1)])
def test_where_a_cut_is_unsafe_one_core_goes_on(write, change, changed):
    texts = [CHANGES[change](text("xml", 1, k)) if k in changed else text("xml", 1, k) for k in (0, 1)]
    paths = [write(f"{k}.xml", each) for k, each in enumerate(texts)]
    assert result(paths, 3) == result(paths, 1)


def test_packed_files_are_not_cut(write):
    paths = [write(f"{k}.xml.gz", gzip.compress(text("xml", 1, k).encode(), 1)) for k in (0, 1)]
    assert in_parts(paths) is None


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_pool_s_worker_may_merge(write):
    paths = [write(f"{k}.xml", text("xml", 1, k)) for k in (0, 1)]
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply(result, (paths, 2)) == result(paths, 1)


def test_random_texts(write, seeds):
    for seed in seeds(3):
        chance = random.Random(seed)
        paths = []
        for k in range(chance.choice([2, 3])):
            suffix = chance.choice(list(FORMATS))
            whole = text(suffix, seed, k, chance.choice([0, 0.001, 0.03]))
            paths.append(write(f"{k}.{suffix}", whole.replace("\n", chance.choice(["\n", "\r\n"]))))
        assert result(paths, chance.choice([2, 3])) == result(paths, 1), seed
