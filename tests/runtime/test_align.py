import random

import pytest
from merging import merged

from metatag.runtime.errors import InputError
from metatag.runtime.formats import reader


def align(folder, first, second, **settings):
    """For each of the first's words, the index of the second's word that it paired with, and the summary."""
    inputs = {
        "a.vert": "".join(f"{word}\tA\n" for word in first),
        "b.vert": "".join(f"{word}\tA{index}\n" for index, word in enumerate(second)),
    }
    output, summary = merged(folder, inputs, **settings)
    tags = [line.split("\t")[1][1:] for line in output.splitlines()]
    return [int(tag) if tag else None for tag in tags], summary


def text(size, seed=0):
    rng = random.Random(seed)
    return [
        rng.choice([",", "je", "in", f"w{rng.randrange(5000)}", f"w{rng.randrange(5000)}"])
        for _ in range(size)
    ]


@pytest.mark.parametrize(
    ("first", "second", "expected", "gaps"),
    [
        ("a 22- b", "a 22 - b", [0, None, 3], 1),
        ("a S . V . b", "a S.V. b", [0, None, None, None, None, 2], 1),
        ("a b c d", "b c d", [None, 0, 1, 2], 1),
        ("a b c d", "a b c", [0, 1, 2, None], 1),
        ("a b c", "a b c d", [0, 1, 2], 1),
        ("a b c d", "a x c d", [0, None, 2, 3], 1),
        ("a b c d e f g h", "a c e f g h", [0, None, 1, None, 2, 3, 4, 5], 2),
        ("a b b c d e", "a b c d e", [0, None, None, 2, 3, 4], 1),
        ("a de el b c d", "a del b c d", [0, None, None, 2, 3, 4], 1),
        ("“ go ” ( it ’s — … ]", "`` go '' -LRB- it 's -- ... -RSB-", [*range(9)], 0),
        ("Že c\u030ce", "že če", [0, 1], 0),
    ],
)
def test_tokens_pair_up_on_their_text(tmp_path, first, second, expected, gaps):
    pairs, summary = align(tmp_path, first.split(), second.split())
    assert (pairs, summary.gap_count) == (expected, gaps)


@pytest.mark.parametrize("seed", range(12))
def test_random_edits_never_shift_a_tag(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(reader, "CHUNK", [90, 900, 9000][seed % 3])
    rng = random.Random(seed)
    first, second, truth = text(4000, seed), [], []
    for word in first:
        edit = rng.randrange(120)
        truth.append(len(second) if edit > 2 else None)
        second += {0: [], 1: ["other"], 2: [word[:1], word[1:] or "-"], 3: [word, "extra"]}.get(edit, [word])
    pairs, summary = align(tmp_path, first, second)
    assert all(index is None or second[index] == word for word, index in zip(first, pairs))
    # Where a dropped word has a twin beside it, either may be the dropped one, so both stay unpaired.
    twins = {k + side for k in range(3999) if first[k] == first[k + 1] for side in (0, 1)}
    errors = [k for k, found in enumerate(pairs) if found != truth[k] and (found or k not in twins)]
    assert len(errors) < 15
    assert all(abs(found - true) <= 2 for found, true in zip(pairs, truth) if None not in (found, true))
    assert summary.gap_count > 100


@pytest.mark.parametrize("size", [10, 300, 4000])
def test_a_long_passage_may_be_missing_from_either_side(tmp_path, size):
    common, passage = text(12_000), [f"p{n}" for n in range(size)]
    longer = common[:3000] + passage + common[3000:]
    assert align(tmp_path, longer, common)[0] == [*range(3000), *[None] * size, *range(3000, 12_000)]
    assert align(tmp_path, common, longer)[0] == [*range(3000), *range(3000 + size, 12_000 + size)]


def test_each_gap_is_listed_with_both_lines(tmp_path):
    first = [f"w{n}" for n in range(30_000)]
    gaps = []
    _, summary = align(
        tmp_path, first, [word for n, word in enumerate(first) if n % 1000 != 7], on_gap=gaps.append
    )
    assert (len(gaps), len(summary.gaps), summary.gap_count) == (30, 20, 30)
    expected = f'token 29,008: {tmp_path}/a.vert:29008 has "w29007" where {tmp_path}/b.vert:28979 has nothing'
    assert str(gaps[-1]) == expected


def test_a_text_full_of_penn_quotes_and_brackets_merges(tmp_path):
    first = ["He", "said", '"', "go", '"', "(", "twice", ")", "to", "me", "."] * 40
    second = ["He", "said", "``", "go", "''", "-LRB-", "twice", "-RRB-", "to", "me", "."] * 40
    pairs, summary = align(tmp_path, first, second)
    assert (pairs, summary.gap_count) == ([*range(440)], 0)


def test_a_word_may_be_split_into_many_tokens(tmp_path):
    parts = [f"p{n}/" for n in range(60)]
    pairs, summary = align(tmp_path, [*"abc", "".join(parts), *"def"], [*"abc", *parts, *"def"])
    assert (pairs, summary.gap_count) == ([0, 1, 2, None, 63, 64, 65], 1)


@pytest.mark.parametrize(
    ("first", "second", "shown"),
    [
        (["40 %"], ["40", "%"], ('"40 %"', '"40" "%"')),
        (["22-"], ["22", "-"], ('"22-"', '"22 -"')),
        (["co\u00adop"], ["coop"], ('"co<U+00AD>op"', '"coop"')),
        ([], [" "], ("nothing", "a token of white space")),
        ([*"0123456789"], [], ('"0 1 2 3 4 5 6 7 …" (10 tokens)', "nothing")),
    ],
)
def test_a_gap_shows_how_its_sides_differ(tmp_path, first, second, shown):
    def conllu(words):
        words = ["Up", *words, *"abcdefghijkl"]
        return "".join(f"{k}\t{word}\t_\tX\tX\t_\t_\t_\t_\t_\n" for k, word in enumerate(words, 1))

    (gap,) = merged(tmp_path, {"a.conllu": conllu(first), "b.conllu": conllu(second)})[1].gaps
    assert str(gap).endswith(f"a.conllu:2 has {shown[0]} where {tmp_path}/b.conllu:2 has {shown[1]}")


@pytest.mark.parametrize(
    ("second", "mode", "message"),
    [
        ("a x c", "strict", r'words differ at token 2: .*a\.vert:2 has "b" where .*b\.vert:2 has "x"'),
        ("a b", "strict", r'counts differ at token 3: .*has "c" where .*b\.vert:2 has nothing'),
        ("a b c d", "strict", "counts differ at token 4"),
        ("x y", "count", "counts differ at token 3"),
        ("x y z", "realign", "hold different texts"),
    ],
)
def test_refusals_name_the_place(tmp_path, second, mode, message):
    with pytest.raises(InputError, match=message):
        align(tmp_path, "abc", second.split(), mode=mode)


@pytest.mark.parametrize("size", [50, 1000, 20_000])
def test_unrelated_texts_are_refused(tmp_path, size):
    with pytest.raises(InputError, match=r"different texts|texts differ"):
        align(tmp_path, text(size, 1), text(size, 2))


def test_a_column_file_that_was_cut_off_is_refused(tmp_path):
    with pytest.raises(InputError, match="one input ends early"):
        align(tmp_path, text(3000), text(3000)[:2800])


def test_texts_that_mostly_pair_up_are_not_called_different(tmp_path):
    def text(own):
        return "".join(f"{own if n % 240 >= 150 else 'w'}{n}\tQ\n" for n in range(24_100))

    assert merged(tmp_path, {"a": text("a"), "b": text("b")})[1].gap_count == 100
