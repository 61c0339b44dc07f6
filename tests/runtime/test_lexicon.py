"""Lexicon files as people bring them, and what rules can ask of them."""

import gzip
from random import Random

import pytest
from interpreter import Token, merged

import metatag
from metatag.compiler.targets.english import English
from metatag.compiler.targets.module import generate
from metatag.grammar.formatter import format_source
from metatag.grammar.parser import parse
from metatag.runtime.corpus.tokens import Tokens, TokenTable
from metatag.runtime.engine.decide import Engine
from metatag.runtime.lexicon.packed import as_row, pack
from metatag.runtime.program import Program
from metatag.runtime.tags.tagset import OpenTagset, Tagset

TAGS = [f"{upos}\tCase={case}\t" for upos in ("NOUN", "VERB") for case in ("Nom", "Acc")]
RULES = """
IF Listed_1 = no AND Listed_2 = yes THEN Tagger = Tagger2
ELSE Tagger = Tagger1
IF ListedLemma != 0 THEN Lemma = @ListedLemma
"""
FIRST = "word\tlemma\ttag\nGori\tgora\tNcfsn\nje\tje\tVa-r3s-n\nklop\tklo\tNcfsn\nnovo\tnov\tRgp\n"
SECOND = FIRST.replace("Ncfsn", "Ncfsl")
MERGED = "word\tlemma\ttag\nGori\tgora\tNcfsl\nje\tbiti\tVa-r3s-n\nklop\tklo\tNcfsn\nnovo\tnov\tRgp\n"
ENTRIES = [
    ("gori", "gora", "Ncfsl"),
    ("gori", "goreti", "Vmpr3s"),
    ("je", "biti", "Va-r3s-n"),
    ("je", "jesti", "Vmpr3s"),
    ("klop", "klop", "Ncfsn"),
    ("klop", "klopa", "Ncfsn"),
]


def rows(layout):
    return "".join(layout.format(*entry) + "\n" for entry in ENTRIES)


@pytest.fixture
def pair(write):
    return [write("1.tsv", FIRST), write("2.tsv", SECOND)]


def test_every_row_is_found_and_no_other(seeds, monkeypatch):
    for seed in seeds(50):
        random = Random(seed)
        monkeypatch.setattr("metatag.runtime.lexicon.packed._BLOCK", random.choice([1, 3, 128]))
        forms = ["".join(random.choices("ab č\x01😀\uffff", k=random.randint(1, 3))) for _ in range(60)]
        listed = {(random.choice(forms), random.choice(["", *forms]), random.randrange(2)) for _ in range(80)}
        packed = pack(["A", "B"], [as_row(*entry) for entry in listed] * 2)
        for form in ["", *forms]:
            expected = sorted(("AB"[tag], lemma) for word, lemma, tag in listed if word == form)
            assert sorted(packed.entries(form)) == expected, seed


def random_condition(random, whose):
    where = random.choice(["", "", "Prev_", "Next_", "Prev(Listed_2 = yes)_"])
    if random.random() < 0.3:
        return f"{where}ListedLemma{whose} {random.choice(['= x', '!= 0', '= @Lemma_1'])}"
    return f"{where}Listed{whose} {random.choice(['=', '!='])} {random.choice(['yes', 'no', '0'])}"


def random_rules(random, weighted):
    def tests(*whose):
        parts = [random_condition(random, random.choice(whose)) for _ in range(random.randint(1, 2))]
        return random.choice([" AND ", " OR "]).join(parts)

    lines = ["TAGSET UD", 'LEXICON "forms.tsv"']
    lines += [f"IF {tests('_1', '_2')} THEN Tagger = Tagger2" for _ in range(random.randint(0, 2))]
    lines.append("ELSE Tagger = Tagger1")
    if weighted:
        return [*lines, *(f"IF {random_condition(random, '')} THEN Score += {2**n}" for n in range(3))]
    actions = ['Feats = "Case=Acc"', "UPOS = VERB", "Lemma = @ListedLemma", "Lemma = @Next_ListedLemma_2"]
    return [*lines, *(f"IF {tests('', '', '_2')} THEN {random.choice(actions)}" for _ in range(4))]


@pytest.mark.parametrize("weighted", [False, True], ids=["choices and corrections", "weights"])
def test_both_back_ends_do_what_the_interpreter_says(seeds, write, weighted):
    for seed in seeds(60):
        random, tagset = Random(seed), OpenTagset()
        tagset.entries = [(random.choice("abcA"), random.choice("xy"), random.choice(TAGS)) for _ in range(7)]
        lines = ["word\tlemma\tupos\tfeats", *("\t".join(entry).rstrip() for entry in tagset.entries)]
        folder = write(f"{seed}/forms.tsv", "\n".join(lines)).parent
        rules = parse(format_source("\n".join(random_rules(random, weighted))), str(folder / "my.rules"))
        tokens = [
            Token(random.choice("abcdAB"), tuple(random.choices(TAGS, k=2)), ("x", "y"), sentence)
            for sentence in range(4)
            for _ in range(random.randint(1, 4))
        ]
        words = [token.word.encode() for token in tokens]
        starts = [n == 0 or tokens[n - 1].sentence != token.sentence for n, token in enumerate(tokens)]
        said = [([t.tags[k] for t in tokens], [t.lemmas[k] for t in tokens]) for k in range(2)]
        program = Program(generate(rules, OpenTagset(), list_choices=True), "rules")
        tags, lemmas = merged(rules, tokens, tagset)
        for back_end in ("dispatch", "tables"):
            table = TokenTable.from_lists([Tokens(words, starts, *each, [], []) for each in said])
            chosen = Engine(program, bytes.decode, [set()] * 2, back_end=back_end).decide(table).chosen
            assert chosen.tags[table.start : table.stop] == tags, (seed, back_end)
            assert weighted or chosen.lemmas[table.start : table.stop] == lemmas, (seed, back_end)


@pytest.mark.parametrize(
    ("name", "content", "columns"),
    [
        ("forms.tsv", rows("{0}\t{1}\t{2}"), ""),
        ("forms.tsv", rows("{0}\t{2}\t{1}"), ""),
        ("forms.tsv", "\ufefftag\tword\tlemma\n" + rows("{2}\t{0}\t{1}").replace("\n", "\r\n"), ""),
        ("forms.tsv", rows("{0}\t{1}\tSomei\t12\t{2}"), 'COLUMNS "word,lemma,-,-,tag"'),
        ("forms.tsv.gz", gzip.compress(rows("{0}\t{1}\t{2}").encode()), ""),
        ("bank.conllu", rows("1\t{0}\t{1}\tX\t{2}\t_\t0\troot\t_\t_\n") * 2, ""),
        ("bank.xml", "<s>" + rows('<w lemma="{1}" msd="{2}">{0}</w>') + "</s>", ""),
    ],
    ids=["lemma first", "tag first", "header", "named columns", "packed", "treebank", "TEI"],
)
def test_any_corpus_or_table_is_a_lexicon(run, write, pair, name, content, columns):
    write(f"data/{name}", content)
    write("data/lexicon.rules", f'LEXICON "{name}" {columns}')
    rules = write("my.rules", "INCLUDE data/lexicon.rules" + RULES)
    assert run("merge", *pair, "--rules", rules).stdout == MERGED


def test_a_module_carries_the_lexicon_and_notes_a_change(run, write, pair):
    forms = write("forms.tsv", rows("{0}\t{1}\t{2}"))
    write("my.rules", "LEXICON forms.tsv" + RULES)
    run("compile", "my.rules", "-o", "my.py")
    assert "has changed" not in run("merge", *pair, "--rules", "my.py").stderr
    run("merge", *pair, "--rules", "my.rules", "-o", "forms.tsv", status=1)
    forms.write_text(forms.read_text().replace("biti", "bila"))
    assert "bila" in run("merge", *pair, "--rules", "my.rules").stdout
    assert "forms.tsv has changed" in run("merge", *pair, "--rules", "my.py").stderr
    forms.unlink()
    assert run("merge", *pair, "--rules", "my.py").stdout == MERGED


def test_search_examples_and_explain_ask_the_lexicon(run, write, pair):
    write("forms.tsv", rows("{0}\t{1}\t{2}"))
    write("more.tsv", "word\tlemma\ttag\nnovo\tnov\tAgpnsn\n")
    example = "EXAMPLE {je(Vmpr3s Lemma=je => Lemma=jesti)}"
    rules = write("my.rules", f"LEXICON forms.tsv LEXICON more.tsv {RULES} {example}")
    found = metatag.search(pair, "Listed_1 = no", by="Listed", rules=rules)
    assert found.groups() == [(("no",), 1), (("yes",), 1)]
    assert metatag.run_examples(rules)[1:] == (1, [])
    assert "Listed_1 = no, Listed_2 = yes" in run("explain", *pair, "--rules", rules).stdout


def test_rules_with_other_lexicons_are_not_proved_equivalent(write):
    for name in "abc":
        write(f"{name}.tsv", rows("{0}\t{1}\t{2}") + "a\tb\tNcmsn\n" * (name == "c"))
    a, b, c = (write(f"{name}.rules", f"LEXICON {name}.tsv {RULES}") for name in "abc")
    assert (metatag.diff(a, b).equivalent, metatag.diff(a, c).equivalent) == (True, None)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (RULES, "E034: Listed_1 needs a lexicon"),
        ("ELSE Tagger = Tagger1 IF Word = a THEN Lemma = @ListedLemma", "E034: ListedLemma needs a lexicon"),
        (f"LEXICON absent.tsv {RULES}", "E034: there is no file"),
        (f"LEXICON wide.tsv {RULES}", 'COLUMNS "word,lemma,tag"'),
        (f"LEXICON ud.tsv {RULES}", "the lexicon has only UPOS, which the input lacks"),
        (f"LEXICON ud.tsv {RULES} IF Word = a THEN Listed = yes", 'cannot set "Listed"'),
        (f"LEXICON ud.tsv {RULES} IF Listed = maybe THEN Tag = X", 'has no value "maybe"'),
        (f"LEXICON ud.tsv {RULES} IF Agree_Listed = no THEN Tag = X", "no feature Agree_Listed"),
    ],
)
def test_a_question_that_no_lexicon_can_answer_is_refused(write, pair, text, message):
    write("wide.tsv", rows("{0}\t{1}\tSomei\t12\t{2}"))
    write("ud.tsv", "word\tlemma\tupos\nje\tbiti\tAUX\n")
    with pytest.raises(metatag.Error, match=message):
        metatag.merge(pair, write("my.rules", text), pair[0].with_name("out.tsv"))


def test_the_english_readings():
    rules = parse("IF Listed_1 = no AND Next_Listed = yes AND Listed != 0 THEN Lemma = @ListedLemma")
    english, [rule] = English(rules, Tagset()), rules.rules
    assert [*map(english.condition, rule.conditions), english.action(rule.action)] == [
        "the lexicon has this token, but not with tagger 1’s analysis",
        "the lexicon lists the chosen analysis of the next token",
        "the lexicon has this token",
        "change the lemma to the lemma that the lexicon lists for the chosen analysis of this token",
    ]
