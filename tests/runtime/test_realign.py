"""Formulaic text, in which a pairing can look right for a while and be wrong."""

import random
import re
from itertools import chain, pairwise
from typing import NamedTuple

import pytest
from merging import SECOND, merged
from official import official_scores

from metatag.compiler.build import to_program
from metatag.grammar.parser import parse
from metatag.runtime.corpus.spelling import fold
from metatag.runtime.errors import InputError
from metatag.runtime.merge.files import merge

OPENINGS = ["Thank you . The floor is now yours .", "I give the floor to NAME , who has five minutes ."]
CLOSINGS = ["Thank you .", "Applause", "That is all that I had to say on this item , thank you ."]
VOTE = "We now vote on amendment NAME , with NAME in favour and NAME against ."


class Sentence(NamedTuple):
    name: str
    #: Each word, and the mark that says which token of the original it is.
    tokens: list[tuple[str, str]]
    is_formula: bool = False
    opens_speech: bool = False


def sentence(name, words, **kind):
    return Sentence(name, [(word, f"{name}x{k}") for k, word in enumerate(words)], **kind)


def conllu(sentences, tagger, ids=None, paragraphs=False):
    """Each token's lemma is its mark. `ids` is "names", or "count" to number the sentences afresh."""
    lines = []
    for number, each in enumerate(sentences, 1):
        lines += ["# newpar"] * (paragraphs and each.opens_speech)
        lines += [f"# sent_id = {each.name if ids == 'names' else number}"] * bool(ids)
        for k, (word, mark) in enumerate(each.tokens, 1):
            lines.append(f"{k}\t{word}\t{mark}\t_\tN{tagger}\t_\t_\t_\t_\t_")
        lines.append("")
    return "\n".join(lines) + "\n"


def pair(folder, first, second, **layout):
    """For each of the first's tokens, its mark and that of its counterpart or None; and the summary."""
    inputs = {"a.conllu": conllu(first, "a", **layout), "b.conllu": conllu(second, "b", **layout)}
    output, summary = merged(folder, inputs)
    rows = [line.split("\t") for line in output.splitlines() if "\t" in line]
    marks = [mark for each in first for _, mark in each.tokens]
    return [
        (mark, row[2] if row[4] == "Nb" else None) for mark, row in zip(marks, rows, strict=True)
    ], summary


def speeches(count, skip=(), formula=OPENINGS[0], closes=False):
    text = []
    for n in sorted(set(range(count)) - set(skip)):
        parts = [(f"f{n}", formula.split()), (f"s{n}", [f"w{n}x{k}" for k in range(20)])]
        for k, (name, words) in enumerate(parts[::-1] if closes else parts):
            text.append(
                sentence(name, [word.replace("NAME", f"n{n}") for word in words], opens_speech=k == 0)
            )
    return text


def wrong_and_missed(pairs, second):
    shared = {mark for each in second for _, mark in each.tokens}
    wrong = [mark for mark, found in pairs if found not in (mark, None)]
    return wrong, [mark for mark, found in pairs if found is None and mark in shared]


@pytest.mark.parametrize("formula", [*OPENINGS, VOTE])
@pytest.mark.parametrize("skip", [(30, 31, 32), (0,), range(20, 110), (5, 7, 9, 100)])
def test_missing_speeches_shift_no_tag(tmp_path, formula, skip):
    whole, part = speeches(200, (), formula), speeches(200, skip, formula)
    for first, second in (whole, part), (part, whole):
        pairs, summary = pair(tmp_path, first, second)
        assert wrong_and_missed(pairs, second) == ([], [])
        assert summary.gap_count == sum(n - 1 not in skip for n in skip)


def test_a_formula_that_fits_two_places_stays_unpaired(tmp_path):
    second = speeches(40, (30, 31), closes=True)
    pairs, summary = pair(tmp_path, speeches(40, closes=True), second)
    assert wrong_and_missed(pairs, second) == ([], [f"f29x{k}" for k in range(9)])
    assert summary.gap_count == 1


@pytest.mark.parametrize("layout", [{"ids": "names"}, {"paragraphs": True}])
def test_ids_or_paragraphs_show_where_a_formula_belongs(tmp_path, layout):
    second = speeches(40, (30, 31), closes=True)
    pairs, _ = pair(tmp_path, speeches(40, closes=True), second, **layout)
    assert wrong_and_missed(pairs, second) == ([], [])


def test_ids_that_merely_count_are_no_evidence(tmp_path):
    second = speeches(40, (30, 31), closes=True)
    pairs, _ = pair(tmp_path, speeches(40, closes=True), second, ids="count")
    assert wrong_and_missed(pairs, second) == ([], [f"f29x{k}" for k in range(9)])


def test_a_formula_is_not_paired_where_each_side_has_its_own_speech(tmp_path):
    second = speeches(40, [21])
    pairs, _ = pair(tmp_path, speeches(40, [20]), second)
    wrong, missed = wrong_and_missed(pairs, second)
    assert not wrong
    assert all(mark.startswith("f") for mark in missed)


def test_a_text_of_one_pattern_does_not_run_on_out_of_step(tmp_path):
    def votes(numbers):
        text = "We now vote on amendment {} , which the committee has backed ."
        return [sentence(f"v{n}", text.format(n).split()) for n in numbers]

    second = votes([*range(300), *range(600, 1500)])
    pairs, _ = pair(tmp_path, votes(range(1500)), second)
    assert wrong_and_missed(pairs, second) == ([], [])


def test_a_text_that_repeats_whole_is_bridged_at_the_nearest_place(tmp_path):
    text = [sentence(f"s{n}", [f"w{n % 30}x{k}" for k in range(12)]) for n in range(2000)]
    second = text[:500] + text[502:]
    assert wrong_and_missed(pair(tmp_path, text, second)[0], second) == ([], [])


def debate(rng):
    """Speeches of free text between formulas, and votes that differ only in their numbers."""
    text = []

    def add(pattern, **kind):
        words = [word.replace("NAME", f"n{rng.randrange(10**6)}") for word in pattern.split()]
        text.append(sentence(f"s{len(text)}", words, **kind))

    for _ in range(rng.randrange(150, 400)):
        add(rng.choice(OPENINGS), is_formula=True, opens_speech=True)
        for _ in range(rng.randrange(1, 5)):
            common = [rng.choice(["the", "of", ",", "is"]) for _ in range(rng.randrange(1, 8))]
            words = common + [f"w{rng.randrange(3000)}" for _ in range(rng.randrange(3, 12))]
            add(" ".join([*rng.sample(words, len(words)), "."]))
        if rng.random() < 0.5:
            add(rng.choice(CLOSINGS), is_formula=True)
        for _ in range(rng.choice([0, 0, 0, 0, 1, 6])):
            add(VOTE, is_formula=True)
    return text


def edited(text, rng):
    """Two copies that lack, repeat and resplit passages, and the sentences at the passages' edges."""
    copies, edges = ([], []), set()
    number = 0
    while number < len(text):
        size = rng.randrange(60, 200)
        for copy in copies:
            copy += text[number : number + size]
        number += size
        passage = text[number : min(number + rng.choice([1, 2, 5, 20, 80]), len(text) - 5)]
        changed, kept = rng.sample(copies, 2)
        kept += passage
        changed += rng.choice([[], [], passage * 2, [resplit(each, rng, 0.3) for each in passage]])
        edges |= {number, number + len(passage)}
        number += len(passage)
    return [[resplit(each, rng, 0.002) for each in copy] for copy in copies], edges


def resplit(each, rng, share):
    tokens = []
    for word, mark in each.tokens:
        is_split = len(word) > 1 and "-" not in mark and rng.random() < share
        tokens += [(word[0], f"{mark}-1"), (word[1:], f"{mark}-2")] if is_split else [(word, mark)]
    return each._replace(tokens=tokens)


def formulas_at(edges, text):
    """The names of the formulas that follow or precede an edge, with no free text between."""
    names = set()
    for edge in edges:
        for numbers in range(edge, len(text)), range(min(edge, len(text)) - 1, -1, -1):
            for number in numbers:
                if not text[number].is_formula:
                    break
                names.add(text[number].name)
    return names


def test_no_tag_lands_on_another_token_of_a_debate(tmp_path, seeds):
    # In the first, both texts split the same word in different uses of a formula.
    for seed in chain([411585937314], seeds(24)):
        rng = random.Random(seed)
        text = debate(rng)
        (first, second), edges = edited(text, rng)
        ids = [None, "count", "names"][seed % 3]
        pairs, _ = pair(tmp_path, first, second, ids=ids, paragraphs=seed % 4 == 0)
        wrong, _ = wrong_and_missed(pairs, second)
        assert {mark.partition("x")[0] for mark in wrong} <= formulas_at(edges, text), seed
        shared = {mark for mark, _ in pairs} & {mark for each in second for _, mark in each.tokens}
        assert len({mark for mark, found in pairs if found == mark}) >= 0.99 * len(shared), seed


@pytest.mark.parametrize("folder", ["en_ewt", "en_spacy", "fi_tdt", "sl_ssj"])
def test_as_many_words_pair_up_as_the_official_scorer_aligns(tmp_path, data, folder):
    gold = data / "ensembles" / folder / "test/gold.conllu.gz"
    for path in sorted(set(gold.parent.iterdir()) - {gold})[-2:]:
        gaps = []
        summary = merge([gold, path], to_program(parse(SECOND), None), tmp_path / "out", on_gap=gaps.append)
        unpaired = sum(gap.sizes[0] for gap in gaps)
        assert summary.tokens - unpaired == official_scores(gold, path)["Words"].correct, path


def test_a_parliament_without_some_sentences_pairs_up(tmp_path, data):
    text = []
    for number, block in enumerate((data / "corpora/siparl.conllu").read_text("utf-8").strip().split("\n\n")):
        text.append(
            sentence(f"s{number}", [line.split("\t")[1] for line in block.split("\n") if line[0] != "#"])
        )
    for start in range(len(text) - 4):
        second = text[:start] + text[start + 3 :]
        assert wrong_and_missed(pair(tmp_path, text, second, ids="names")[0], second) == ([], []), start
        assert wrong_and_missed(pair(tmp_path, text, second)[0], second)[0] == [], start


def test_any_two_texts_pair_in_order_or_are_refused(tmp_path, seeds, chunked):
    """Few words and many edits, so that nearly every pairing is in doubt."""
    for seed in seeds(60):
        rng = random.Random(seed)
        chunked(seed)
        words = rng.sample(["a", "b", "ab", "c", ".", "''", '"', "d", "e", "f"], rng.randrange(2, 11))
        base = [rng.choices(words, k=rng.randrange(1, 12)) for _ in range(rng.choice([3, 30, 300]))]
        share = rng.choice([0.003, 0.03, 0.2])
        texts = [], []
        for text in texts:
            for number, each in enumerate(base):
                for _ in range(rng.choice([0, 2]) if number and rng.random() < share else 1):
                    kept = [rng.choice(words) if rng.random() < share else word for word in each]
                    kept = [word for word in kept if rng.random() > share] or each
                    text.append(sentence(f"s{len(text)}", kept)._replace(name=f"s{number}"))
        try:
            pairs, _ = pair(tmp_path, *texts, ids=rng.choice([None, "names"]))
        except InputError as error:
            assert re.search("different texts|do not meet again", str(error)), seed
            continue
        first, second = ([token for each in text for token in each.tokens] for text in texts)
        places = {mark: place for place, (_, mark) in enumerate(second)}
        paired = [(word, places[found]) for (word, _), (_, found) in zip(first, pairs) if found]
        assert all(fold(word) == fold(second[place][0]) for word, place in paired), seed
        assert all(before[1] < after[1] for before, after in pairwise(paired)), seed
