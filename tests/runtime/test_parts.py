"""A large file merged in parts gives the bytes and the summary that one core gives."""

import gzip
import multiprocessing
import random

import pytest
from large_texts import FORMATS, RULES, answered, as_tg3, text, watch_parts

import metatag


@pytest.fixture(autouse=True)
def parts(monkeypatch, write):
    write("a.rules", RULES)
    return watch_parts(monkeypatch)


def result(paths, jobs, logs=(), name="out", **settings):
    folder = paths[0].parent
    files = {log: folder / log for log in logs}
    try:
        summary = metatag.merge(paths, folder / "a.rules", folder / name, jobs=jobs, **files, **settings)
    except metatag.Error as error:
        return str(error)
    assert not list(folder.glob(".*"))
    return str(summary), *(file.read_bytes() for file in [folder / name, *files.values()])


@pytest.mark.parametrize("gaps", [0, 0.0002, 0.01])
@pytest.mark.parametrize("suffixes", ["xml xml", "conllu conllu conllu", "vert xml", "conllu vert"])
def test_the_same_result(write, parts, suffixes, gaps):
    paths = [write(f"{k}.{each}", text(each, 1, k, gaps * k)) for k, each in enumerate(suffixes.split())]
    found = result(paths, 3)
    assert parts == [3] and "then changed" in found[0] and ("gaps" in found[0]) == bool(gaps)
    assert found == result(paths, 1)


@pytest.mark.parametrize("suffixes", ["xml xml", "conllu vert conllu"])
def test_the_same_logs(write, parts, suffixes):
    paths = [write(f"{k}.{each}", text(each, 1, k, 0.005 * k)) for k, each in enumerate(suffixes.split())]
    found = result(paths, 3, ["gaps", "trace"])
    assert parts == [3] and all(found)
    assert found == result(paths, 1, ["gaps", "trace"])


@pytest.mark.parametrize("suffix", ["conllu", "vert"])
def test_the_same_confidence_and_answers(write, tmp_path, parts, suffix):
    write("a.rules", RULES + "CONFIDENCE XPOS += 1.5 WHERE XPOS_2 = NN\n")
    paths = [write(f"{k}.{suffix}", text(suffix, 1, k)) for k in (0, 1)]
    answers = answered(paths, tmp_path / "answers.tsv")
    found = result(paths, 3, confidence=True, answers=answers)
    assert parts == [3] and "(which override the rules)" in found[0] and b"0.818" in found[1]
    assert found == result(paths, 1, confidence=True, answers=answers)


def test_an_output_s_name_must_fit_and_may_pack_it(write, parts):
    paths = [write(f"{k}.xml", text("xml", 1, k)) for k in (0, 1)]
    assert "out.conllu: the output has the format of" in result(paths, 2, name="out.conllu")
    assert gzip.decompress(result(paths, 2, name="out.xml.gz")[1]) == result(paths, 1)[1]
    assert parts == [2]


def test_one_file_with_a_column_for_each_tagger(write, parts):
    paths = [write("a.tg3", as_tg3(text("vert", 1, 1, size=6000)))]
    assert result(paths, 3) == result(paths, 1)
    assert parts == [3]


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


def test_packed_files_are_not_cut(write, parts):
    paths = [write(f"{k}.xml.gz", gzip.compress(text("xml", 1, k).encode(), 1)) for k in (0, 1)]
    assert result(paths, 3) == result(paths, 1) and not parts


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
        logs = chance.choice([[], ["gaps", "trace"]])
        assert result(paths, chance.choice([2, 3]), logs) == result(paths, 1, logs), seed
