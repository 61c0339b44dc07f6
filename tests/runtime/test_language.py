"""Alternatives, patterns, searches, syntax and several actions do what the interpreter says."""

from random import Random

import pytest
from interpreter import merged
from language_cases import conllu, random_rules, random_text

import metatag
from metatag.compiler.targets.module import generate
from metatag.grammar.formatter import format_source
from metatag.grammar.parser import parse
from metatag.runtime.corpus.inputs import Corpus
from metatag.runtime.corpus.tokens import batches
from metatag.runtime.engine.decide import CorpusEngine
from metatag.runtime.program import Program
from metatag.runtime.tags.tagset import OpenTagset


def in_pieces(chunks, size):
    for chunk in chunks:
        for start in range(0, len(chunk[0].words), size):
            yield [each.changed(lambda column, at=start: column[at : at + size]) for each in chunk]


def decided(paths, program, back_end, size):
    """The tags and lemmas, from batches that are cut every few tokens."""
    tags, lemmas = [], []
    with Corpus(paths) as corpus:
        engine = CorpusEngine(corpus, program, back_end=back_end)
        for table in batches(in_pieces(corpus.chunks({"lemmas", *engine.needs}), size)):
            chosen = engine(table).chosen
            tags += chosen.tags[table.start : table.stop]
            lemmas += chosen.lemmas[table.start : table.stop]
    return tags, lemmas


@pytest.mark.parametrize("weighted", [False, True], ids=["choices and corrections", "weights"])
def test_both_back_ends_do_what_the_interpreter_says(seeds, write, monkeypatch, weighted):
    for seed in seeds(40 if weighted else 120):
        # Landmarks are found as in short texts or as in long ones, and remembered sums may share a slot.
        monkeypatch.setattr("metatag.runtime.engine.back_ends._MIN_TOKENS", 200 * (seed % 2))
        monkeypatch.setattr("metatag.runtime.engine.scorer._SLOT_BITS", 2 + 10 * (seed % 2))
        random = Random(seed)
        text, tokens = random_rules(random, weighted), random_text(random, 5, 4 if weighted else 12)
        # Each input shows at once that it has every layer.
        tokens[0] = tokens[0]._replace(tags=("NOUN\tCase=Nom\tNN",) * 2)
        paths = [
            write(f"{k}.conllu", conllu(tokens, [t.tags[k] for t in tokens], [t.lemmas[k] for t in tokens]))
            for k in range(2)
        ]
        expected, printed = merged(parse(text), tokens, OpenTagset()), parse(format_source(text))
        assert printed == parse(text), seed
        program = Program(generate(printed, OpenTagset(), list_choices=True), "rules")
        # A weight or an attribute that gives a tagger's tag brings its lemma, which the interpreter omits.
        edits = ([e.part.text for e in r.action.edits] for r in printed.rules if r.action.target == "Tag")
        moves_lemmas = weighted or ["Case"] in edits
        for back_end in ("dispatch", "tables"):
            tags, lemmas = decided(paths, program, back_end, random.choice([3, 20, 100]))
            assert tags == expected[0], (seed, back_end)
            assert moves_lemmas or lemmas == expected[1], (seed, back_end)


SENTENCE = """\
1	In	in	ADP	_	_	3	case	_	_
2-3	oldcities	_	_	_	_	_	_	_	_
2	old	old	ADJ	_	Case=Nom	3	amod	_	SpaceAfter=No
3	cities	cities	NOUN	_	Case=Dat|Number=Plur	0	root	_	_

"""


@pytest.mark.parametrize(
    ("rule", "old", "new"),
    [
        ("IF Deprel = amod THEN Case = @Head_Case", "Case=Nom", "Case=Dat"),
        ("IF Child(Deprel = case)_Lower = in THEN REMOVE Case", "Case=Dat|", ""),
        ('IF Field[misc] MATCHES "After=No" THEN UPOS = DET, Lemma = "a"', "old\tADJ", "a\tDET"),
        (r'IF Lower MATCHES "^(.+)ies$" THEN Lemma = "\1y"', "cities\tNOUN", "city\tNOUN"),
        ("IF Prev(UPOS = ADP BARRIER UPOS != ADJ) AND Last = yes THEN Case = Loc", "Dat", "Loc"),
        (
            'IF Feats = "Number=Plur|Case=Dat" THEN Number = Sing, Feats = "Case=Gen"',
            "Dat|Number=Plur",
            "Gen|Number=Sing",
        ),
    ],
)
def test_a_rule_changes_only_what_it_names(run, write, rule, old, new):
    merged = run("merge", write("a.conllu", SENTENCE), "--rules", write("a.rules", rule)).stdout
    assert merged == SENTENCE.replace(old, new)


def test_syntax_is_read_from_xml_and_from_memory(run, write):
    rules = write(
        "a.rules", "IF Deprel = ATR AND Head_Word = vir AND Field[cite] = x THEN Lemma = @Head_Word"
    )
    word = '<word id="{}" form="{}" lemma="{}" postag="n" head="{}" relation="{}" cite="x"/>'
    text = (
        f"<treebank><sentence>{word.format(1, 'bonus', '%s', 2, 'ATR')}{word.format(2, 'vir', 'b', 0, 'SBJ')}"
    )
    text += "</sentence></treebank>"
    assert run("merge", write("a.xml", text % "a"), "--rules", rules).stdout == text % "vir"
    tokens = [{"form": "bonus", "head": 2, "deprel": "ATR", "cite": "x"}, {"form": "vir", "head": 0}]
    assert [token.get("lemma") for token in metatag.load(rules).merge([tokens])] == ["vir", None]


@pytest.mark.parametrize(
    ("text", "condition", "said"),
    [
        (SENTENCE, "Word = x OR Prev(XPOS_1 = NN)", "the rules test XPOS_1, but a.conllu has no XPOS"),
        (SENTENCE, "Next_XPOS = NN", "no input has XPOS"),
        (SENTENCE, "Field[sense] = x", "reads sense, which its tokens lack; its columns are"),
        ("1\ta\ta\tX\t_\t_\t_\t_\t_\t_\n", "Deprel = obj", "reads deprel"),
        ("1\ta\ta\tX\t_\t_\t_\t_\t_\t_\n", "Head_Word = a", "reads head"),
        ("1\ta\t_\tX\t_\t_\t_\t_\t_\t_\n", "Lemma_1 = a", "has no Lemma"),
        ("1\ta\ta\tX\t_\t_\t_\t_\t_\t_\n\n" * 200, "Case_1 = Nom", "has no Feats"),
        ("1\ta\ta\tNOUN\t_\t_\t_\t_\t_\t_\n", "UPOS = noun", 'did you mean "NOUN"?'),
        ("1\ta\ta\tNOUN\t_\t_\t_\t_\t_\t_\n", "Prev(UPOS_1 IN {X, NOUNN})", 'test UPOS for "NOUNN"'),
    ],
    ids=range(9),
)
def test_a_test_of_what_the_input_lacks_is_refused(run, write, text, condition, said):
    write("a.conllu", text)
    rules = write("a.rules", f"IF {condition} THEN UPOS = AUX")
    assert said in run("merge", "a.conllu", "--rules", rules, status=1).stderr
    assert run("search", "a.conllu", "--where", condition, status=1).stderr.startswith("error: ")


def test_search_takes_the_whole_language(run, write):
    where = 'Head(UPOS = NOUN) AND (Deprel = amod OR Lower MATCHES "^x") AND Prev(UPOS = ADP)'
    found = run("search", write("a.conllu", SENTENCE), "--where", where, "--by", "Head_Lemma").stdout
    assert "cities" in found and run("search", "a.conllu", "--where", where, "--count").stdout == "1\n"


def test_parts_are_set_together_where_no_tag_lies_between(run, write):
    table = "TAG Nsn Noun Number=singular Case=nominative\nTAG Npg Noun Number=plural Case=genitive\n"
    rules = write("a.rules", f"{table}IF Word = a THEN Number = plural, Case = genitive\n")
    assert run("merge", write("a.tsv", "a\tNsn\nb\tNsn\n"), "--rules", rules).stdout == "a\tNpg\nb\tNsn\n"


def test_no_pattern_takes_exponential_time_and_a_module_matches_alone():
    rules = parse('IF Word MATCHES "^(\\w+)+$" OR Last = yes THEN Tagger = Tagger1\nELSE Tagger = Tagger2')
    decide = Program(generate(rules), "rules").module["decide"]
    assert [decide({"Word": "č" * 5_000 + end}).tagger for end in ("", "!")] == [1, 2]


@pytest.mark.parametrize("back_end", ["dispatch", "tables"])
def test_a_later_rule_sees_each_of_the_values_that_a_correction_has_just_given(write, back_end):
    rules = """
IF Word = who THEN PronType = "Int,Rel"
IF PronType = Rel THEN Case = Nom
IF Prev_PronType = Int THEN Mood = Ind
IF Word = who THEN PronType = Rel
ELSE Tagger = Tagger1
"""
    path = write("a.tsv", "word\tupos\tfeats\nwho\tPRON\tPronType=Dem\nsings\tVERB\tPerson=3\n")
    tags, _ = decided([path], Program(generate(parse(rules), OpenTagset()), "rules"), back_end, 100)
    assert tags == ["PRON\tCase=Nom|PronType=Rel\t", "VERB\tMood=Ind|Person=3\t"]


def test_a_coarse_tag_that_is_almost_ud_s_serves_where_the_input_has_such_tags(run, write):
    text = "word\tupos\ndogs\t{}\nbark\tVERB\n"
    rules = write("a.rules", "IF UPOS = noun AND Next_UPOS != verb THEN UPOS = PROPN")
    assert run("merge", write("a.tsv", text.format("noun")), "--rules", rules).stdout == text.format("PROPN")
