import gzip
import json
import re
import tracemalloc

import pytest
from review_cases import EXAMPLE, GOLD, JUDGED, PAIR, RULES, TABLE, THREE, lemma_case

import metatag
from metatag.compiler.load import load_rules
from metatag.review.compare import compare
from metatag.review.inputs import Inputs
from metatag.review.rule_stats import profile
from metatag.review.score import Scorer, score_program
from metatag.runtime.tags.tagset import Tagset

MAJORITY = EXAMPLE / "majority.rules"


@pytest.fixture
def score(run):
    return lambda *arguments, **options: json.loads(run("eval", *arguments, "--json", **options).stdout)


def counts(tally):
    """Words, then the right ones of the merge, of each tagger and of the best pick."""
    parts = [tally, *tally["taggers"], tally["best_possible"]]
    return [tally["words"], *(part["correct"] for part in parts)]


@pytest.mark.parametrize("rules", [RULES, EXAMPLE / "decision-tree.txt", "rules.py"])
def test_the_score_is_that_of_the_merged_file(run, score, tmp_path, rules):
    run("compile", RULES, "-o", "rules.py")
    run("merge", *PAIR, "--rules", rules, "--tagset", TABLE, "-o", "merged.xml")
    found = score(*JUDGED, "--rules", rules, "--tagset", TABLE)
    for attribute, tally in (("msd", found), ("lemma", found["lemmas"])):
        gold, *answers = (
            re.findall(f'{attribute}="(.*?)"', path.read_text("utf-8"))
            for path in (GOLD, tmp_path / "merged.xml", *PAIR)
        )
        assert counts(tally)[:4] == [len(gold), *(sum(map(str.__eq__, gold, each)) for each in answers)]
    assert found["interval"][0] < found["accuracy"] == found["correct"] / 96 < found["interval"][1]


def test_the_published_tree(score, jos):
    found = score(jos.tg3, "--rules", jos.tree, "--tagset", jos.table)
    assert counts(found) == [100_003, 92_189, 85_718, 86_623, 94_323]
    assert sum(tally["correct"] for tally in found["by_pos"].values()) == found["correct"]


def test_breakdowns(score, write):
    rows = "a Ncfsl Ncfsd Ncfsd\nb Ncfsn Ncfsn Vmpr3s\nc Sl Sa Sl\nd Rgp Rgp Rgp\n, , , ,\n"
    found = score(write("a.tg3", rows), "--rules", MAJORITY, "--tagset", TABLE)
    assert {name: counts(tally) for name, tally in found["by_pos"].items()} == {
        "Noun": [2, 1, 1, 0, 1],
        "Preposition": [1, 0, 0, 1, 1],
        "Adverb": [1, 1, 1, 1, 1],
    }
    assert counts(found["by_attribute"]["Case"]) == [3, 1, 1, 1, 2]
    assert counts(found["by_attribute"]["Number"]) == [2, 2, 2, 2, 2]


def test_three_taggers_without_a_table(run, score, write):
    corpus = write("corpus.txt.gz", gzip.compress(THREE.encode()))
    assert counts(score(corpus, "--rules", MAJORITY)) == [4, 2, 1, 1, 3, 3]
    assert re.search(r"Tagger3 alone +75\.00 % +3\n", run("eval", corpus, "--rules", MAJORITY).stdout)


def test_a_tagger_that_abstains_is_scored_on_what_it_said(run, write):
    corpus = write("a.tg3", "a Sl Sl Bogus\nb Sl Sl Sl\nc Sa Bogus Sa\nd Sl Sl Sl\ne Odd Sl Sl\n")
    result = run("eval", corpus, "--rules", RULES, "--json")
    found = json.loads(result.stdout)
    assert (counts(found), found["unscored"]) == ([4, 3, 3, 3, 4], 1)
    assert "outside the table: 2 (such as Bogus)" in result.stderr


def test_lemma_rules(run, score, write):
    first, second, gold, rules = lemma_case(write)
    merged = run("merge", first, second, "--rules", rules).stdout
    assert [line.split()[2] for line in merged.splitlines()[1:]] == ["biti", "gori", "klopa", "sedeti"]
    assert counts(score(first, second, "--gold", gold, "--rules", rules)["lemmas"]) == [4, 3, 1, 3, 4]


@pytest.mark.parametrize(
    "written",
    ['"plain"', '"a&amp;b"', """'say "a"'""", '"it\'s"', '" padded "', '"c\u030c"', '"a\tb"', '"_"', '""'],
)
def test_a_lemma_in_xml_means_the_same_beside_any_others(write, written):
    """Plain lemmas are decoded together, and those of tokens like the first input's are not read at all."""

    def text(name, *lemmas, attribute="lemma"):
        tokens = [f'<w {attribute}={lemma} msd="NN">w{n}</w>' for n, lemma in enumerate(lemmas) if lemma]
        return write(name, f"<TEI><s>{''.join(tokens)}<c>.</c></s></TEI>")

    others = [f'"l{n}"' for n in range(30)]
    inputs = [
        text("a.xml", written, '"x"', *others),
        text("b.xml", written, '"y"', *others[:9], "", *others[10:]),
        text("c.xml", written, '"x"', *others, attribute="hw"),
    ]
    gold = text("gold.xml", written, '"&#121;"', *others)
    first, second = list(metatag.search(inputs, "XPOS = NN", gold=gold))[:2]
    assert {each.lemma for each in first.taggers} == {first.gold.lemma} and second.gold.lemma == "y"
    lemmas, more = metatag.evaluate(inputs, gold=gold).lemmas, bool(first.gold.lemma)
    assert (lemmas.words, lemmas.taggers) == (31 + more, dict.fromkeys([1, 2, 3], 30 + more))
    (alone,) = metatag.search(text("d.xml", written, '"&#121;"'), "Word = w0")
    assert alone.merged.lemma == first.gold.lemma


def test_scores_add_up_however_the_sentences_arrive():
    whole, parts = Scorer(Tagset()), Scorer(Tagset())
    gold, chosen, starts = (
        ["N", "", "V", "N", "A"],
        ["N", ",", "N", "N", "V"],
        [True, False, False, True, False],
    )
    whole.add_tags(gold, chosen, [chosen, gold], starts)
    expected = whole.result("gold")
    for rows in (slice(3), slice(3, None)):
        parts.add_tags(gold[rows], chosen[rows], [chosen[rows], gold[rows]], starts[rows])
    assert parts.result("gold") == expected
    assert (expected.sentences, expected.tags.words, expected.tags.correct) == (2, 4, 2)


@pytest.fixture
def folders(write):
    for name in ("a.xml", "deep/b.xml"):
        for folder, path in zip(("one", "two", "gold"), (*PAIR, GOLD)):
            write(f"{folder}/{name}", path.read_bytes())
    return ["one", "two", "--gold", "gold", "--rules", RULES]


def test_folders(score, folders):
    assert counts(score(*folders)) == [2 * count for count in counts(score(*JUDGED, "--rules", RULES))]


def test_unpaired_and_unreadable_files_are_reported_and_the_rest_scored(run, write, folders):
    write("one/lonely.xml", "<w/>")
    for folder in ("one", "two", "gold"):
        write(f"{folder}/empty.xml", "<TEI/>")
    result = run("eval", *folders, status=1)
    assert result.stdout.startswith("192 words in 28 sentences")
    assert "skipped lonely.xml: it is missing from two, gold" in result.stderr
    assert "skipped one/empty.xml" in result.stderr


def test_a_file_that_breaks_midway_gives_no_score(run, write):
    write("all/a.tg3", THREE)
    write("all/b.tg3", (THREE + "\n") * 20_000 + "short\trow\n")
    result = run("eval", "all", "--rules", MAJORITY, status=1)
    assert "b.tg3:140001" in result.stderr
    assert not result.stdout


@pytest.mark.parametrize("command", ["eval", "explain", "report"])
@pytest.mark.parametrize("output", ["gold.xml", "tagger2.xml", "slovene.rules", "tagset.tbl"])
def test_no_input_is_replaced(run, write, command, output):
    paths = {path.name: write(path.name, path.read_bytes()) for path in (*PAIR, GOLD, RULES, TABLE)}
    line = f"{command} tagger1.xml tagger2.xml --gold gold.xml --rules slovene.rules -o {output}"
    assert "would replace an input" in run(*line.split(), status=1).stderr
    assert paths[output].read_bytes() == (EXAMPLE / output).read_bytes()


def test_no_file_of_a_folder_is_replaced(run, folders):
    assert "would replace an input" in run("eval", *folders, "-o", "gold/deep/b.xml", status=1).stderr


def test_gold_tags_that_are_missing_or_foreign(run, write):
    assert "there are no gold tags" in run("eval", PAIR[0], status=1).stderr
    foreign = write("gold.xml", GOLD.read_text("utf-8").replace('msd="', 'msd="x'))
    message = run("eval", *PAIR, "--gold", foreign, "--rules", RULES, status=1).stderr
    assert "gold.xml: too little to score: 0 of 96 words" in message


@pytest.mark.parametrize(
    "name",
    [
        "siparl.ana.xml",
        "siparl.conllu",
        "parczech-nested-w.ana.xml",
        "eltec-slv-L2.excerpt.xml",
        "clarinsi-example-2018.xml",
        "galahad-markup-in-w.xml",
        "gum-news-asylum.conllu",
        "treetagger.txt",
    ],
)
def test_a_real_file_scores_full_marks_against_itself(data, name):
    path = data / "corpora" / name
    texts = Inputs([path, path], path)
    tags = score_program(texts, load_rules(MAJORITY)).tags
    assert texts.summary.tokens / 2 < tags.words == tags.correct < texts.summary.tokens


def test_a_gap_is_counted_and_costs_only_its_tagger(run, data):
    tei, vertical, conllu = (data / "corpora" / f"siparl.{end}" for end in ("ana.xml", "vert", "conllu"))
    reading = ["--columns", "auto", "--columns", "word,lempos,tag", "--columns", "auto"]
    arguments = ["eval", tei, vertical, "--gold", conllu, "--rules", MAJORITY, *reading]
    result = run(*arguments, "--json")
    found = json.loads(result.stdout)
    assert (found["tokens"], found["gaps"], found["accuracy"]) == (1014, 1, 1)
    assert found["taggers"][1]["correct"] == found["words"] - 1
    assert "token 472" in result.stderr
    assert "the words differ at token 472" in run(*arguments, "--strict", status=1).stderr


def test_ud_features_need_no_table(score, write, data):
    gold = data / "corpora/siparl.conllu"
    text = gold.read_text("utf-8")
    wrong = write("wrong.conllu", text.replace("Case=Loc", "Case=Dat"))
    rules = write("ud.rules", "IF Case_1 = Dat THEN Tagger = Tagger2\nELSE Tagger = Tagger1\n")
    found = score(wrong, gold, "--gold", gold, "--rules", rules)
    case = found["by_attribute"]["Case"]
    assert case["words"] == case["correct"] == case["taggers"][0]["correct"] + text.count("Case=Loc")
    assert "NOUN" in found["by_pos"]
    assert "PUNCT" not in found["by_pos"]


@pytest.mark.parametrize("review", [profile, lambda texts, program: compare(texts, program, program)])
def test_memory_does_not_grow_with_the_corpus(write, review):
    program, peaks = load_rules(MAJORITY), []
    sentence = "word\tNn\tNn\tVv\n" + f"{'long' * 50}\tNn\tNn\tNn\n" * 19 + "\n"
    # Even the smaller corpus must fill several batches, since two are held at a time.
    for times in (2000, 8000):
        texts = Inputs([write("a.tg3", sentence * times)])
        tracemalloc.start()
        review(texts, program)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.2 * peaks[0]


def test_one_tagged_file_is_scored_without_rules(run):
    run("merge", *PAIR, "--rules", RULES, "-o", "merged.xml")
    shown = run("eval", "merged.xml", "--gold", GOLD, "--tagset", TABLE).stdout
    assert "Tagger1 alone  93.75 %  90  (95 % interval" in shown
    assert "Merged" not in shown and "Best" not in shown
    shown = run("eval", *PAIR, "--gold", GOLD, "--tagset", TABLE).stdout
    assert "Tagger2 alone" in shown and "Best possible pick" in shown and "Merged" not in shown
