import random

import pytest
from merging import merged
from reading import read

from metatag.runtime.errors import InputError
from metatag.runtime.formats.reader import Options


@pytest.mark.parametrize("columns", [None, "word,tag"])
@pytest.mark.parametrize("separator", "/_")
def test_only_the_tags_change(tmp_path, separator, columns):
    text = "\tOwls/NNS  hoot/{} and/or/CC //SYM ./.\r\n\r\nYes/UH ./.".replace("/", separator)
    inputs = {"a.txt": text.format("NN"), "b.txt": text.format("VBP")}
    assert merged(tmp_path, inputs, options=[Options(columns=columns)])[0] == inputs["b.txt"]
    words = ["Owls", "hoot", f"and{separator}or", separator, ".", "Yes", "."]
    assert read(tmp_path / "a.txt", "word", "start") == [(word, word in ("Owls", "Yes")) for word in words]


def test_it_merges_with_columns_and_penns_escape_is_a_slash(tmp_path):
    inputs = {"a": "1\\/2/NN cup/NN\n", "b.tsv": "1/2\tCD\ncup\tNN\n"}
    assert merged(tmp_path, inputs, mode="strict")[0] == "1\\/2/CD cup/NN\n"


def test_with_a_word_to_a_line_a_blank_one_ends_the_sentence(write):
    assert read(write("a", "a/DT\nb/NN\n\nc/NN\n"), "start") == [True, False, True]


def test_sgml_tags_are_no_words(write):
    text = '<s n="1 a"> The_AT end_NN1 </s> <s>\nSo_RR <b>_FO </s>\n'
    assert read(write("a", text), "word", "start") == [("The", 1), ("end", 0), ("So", 1), ("<b>", 0)]


def test_more_parts_must_be_named(write):
    path = write("a", "Owls/NNS/owl hoot/VBP/hoot and/or/CC/and/or\n")
    with pytest.raises(InputError, match=r"several parts.*--columns word,tag,lemma"):
        read(path, "word")
    assert read(path, "word", "tag", "lemma", columns="word,tag,lemma")[::2] == [
        ("Owls", "NNS", "owl"),
        ("and/or", "CC", "and/or"),
    ]


def test_a_tag_that_would_be_read_as_part_of_the_word_is_refused(tmp_path):
    with pytest.raises(InputError, match=r'a: "that/IN/that" cannot be written'):
        merged(tmp_path, {"a": "that/DT one/NN\n", "b": "that\tIN/that\none\tNN\n"})


def test_columns_with_separators_in_their_cells_are_no_such_text(write):
    assert read(write("a", "a_b\tN_s\nc_d\tN_p\n"), "word") == ["a_b", "c_d"]
    assert read(write("a", "a N_s\nc N_p\n"), "word") == ["a", "c"]


def test_reads_and_changes_what_was_written(tmp_path, chunked, seeds):
    for seed in seeds(200):
        chunked(seed)
        rng = random.Random(seed)
        separator, newline = rng.choice("/_"), rng.choice(["\n", "\r\n", "\r"])
        texts, expected, start = [rng.choice(["", "\ufeff"])] * 2, [], True
        for number in range(rng.randrange(8, 60)):
            odd = [separator, f"a{separator}b", "10\xa0000", "<", "<b>", "#", '"', ","]
            word = rng.choice(odd if number % 3 == 2 else ["a", "žena", "日本"])
            tags = rng.choice(["NN", "PP$", ",", "''"]), rng.choice(["VB", "NN", "Č"])
            gap = (
                rng.choice([" ", " ", "  ", newline, f" {newline * 2} ", ' <g n="a b"/> ']) if number else " "
            )
            texts = [f"{text}{word}{separator}{tag}{gap}" for text, tag in zip(texts, tags)]
            expected.append((word, tags[0], start))
            start = newline in gap
        assert merged(tmp_path, dict(zip("ab", texts)), mode="strict")[0] == texts[1], seed
        assert read(tmp_path / "a", "word", "tag", "start") == expected, seed
