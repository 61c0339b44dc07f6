"""Examples in rules: how they are read, run and blamed, and that a token written as one passes."""

from random import Random

import pytest
from review_cases import PAIR, RULES, TABLE

import metatag
from metatag.compiler.checks.check import check_source
from metatag.grammar.formatter import format_source
from metatag.grammar.parser import parse
from metatag.grammar.printer import format_statement
from metatag.review.examples.write import as_example
from metatag.review.inputs import Inputs
from metatag.review.rule_source import RuleSource

ELSE = "ELSE Tagger = Tagger1\n"
AUX = "RULE aux IF Lower = has AND Next_VerbForm = Part THEN UPOS = AUX\n"
GONE = "EXAMPLE {She(PRON) has(VERB => AUX) gone(VERB VerbForm=Part)}\n"
FRIENDS = "COUNTEREXAMPLE {She(PRON) has(VERB) friends(NOUN)}\n"
CHOICE = "RULE two IF UPOS_2 = AUX THEN UPOS = Tagger2\n"


@pytest.fixture
def failures(write):
    def failures(text):
        tested = metatag.run_examples(write("my.rules", text))
        assert tested.examples == text.count("EXAMPLE")
        return [(each.diagnostic.message, each.diagnostic.hint, each.interfering) for each in tested.failures]

    return failures


@pytest.mark.parametrize(
    "text",
    [
        ELSE + AUX + GONE + FRIENDS,
        AUX + "COUNTEREXAMPLE {has(VERB => VERB) has(VERB) gone(VERB VerbForm=Part)}",
        CHOICE + "EXAMPLE {has(VERB; AUX => AUX)} COUNTEREXAMPLE {has(VERB; NOUN => VERB)}" + ELSE,
        "ELSE Tagger = Majority EXAMPLE {a(NN; VB; VB => VB)} EXAMPLE {a(NN; ; VB => NN)}",
        "ELSE Feats = Tagger2 EXAMPLE {a(X Case=Nom; X => Case=0)}"
        "COUNTEREXAMPLE {a(X Case=Nom; X Feats=0 Lemma=b; NOUN Feats=0 => Case=Nom)}",
        'IF PronType = Rel THEN Lemma = "b"\n'
        "EXAMPLE {if(PRON Case=Nom|PronType=Rel,Int => Lemma=b PronType=Int,Rel)}",
        "IF Head_UPOS = VERB AND Deprel = obj THEN Case = Acc\n"
        'EXAMPLE {sees(VERB) ","(PUNCT) it(PRON Case=Nom Deprel=obj Head=1 => Case=Acc)}\n'
        "COUNTEREXAMPLE {sees(VERB) it(PRON Case=Nom Deprel=obj Head=3) cat(NOUN)}",
        ELSE + "IF XPOS = VB THEN Score += 1 EXAMPLE {a(NN; VB => VB)}",
        "IF Word = a THEN UPOS = Tagger2, Lemma = Tagger2 EXAMPLE {a(X Lemma=b; X Lemma=c => Lemma=c)}"
        + ELSE,
        f'TAGSET "{TABLE}" IF Prev_Tag = Sl THEN Case = locative\n'
        "EXAMPLE {v(Sl) hiši(Ncfsn => Ncfsl Case=locative)}",
    ],
)
def test_sound_examples_pass_and_survive_formatting(failures, text):
    assert failures(text) == []
    again = parse(format_source(text))
    assert [rule.examples for rule in again.rules] == [rule.examples for rule in parse(text).rules]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (AUX + GONE + "RULE bad IF Prev_UPOS = PRON THEN UPOS = VERB", '"has" gets UPOS = VERB, not AUX'),
        ("RULE bad IF Lower = gone THEN VerbForm = Fin\n" + AUX + GONE, '"has" gets UPOS = VERB, not AUX'),
        ("RULE bad IF Lower = has THEN UPOS = AUX\n" + AUX + GONE, "comes out right, but not by this rule"),
        (AUX + FRIENDS + "RULE bad IF Next_UPOS = NOUN THEN UPOS = DET", '"has" is not left alone'),
        ("RULE bad IF UPOS = NOUN THEN VerbForm = Part\n" + AUX + FRIENDS, 'the rule fires on "has"'),
        (
            "RULE bad IF Word = has THEN Tagger = Tagger1\nIF Lower = has THEN UPOS = Tagger1\n"
            f"{CHOICE} EXAMPLE {{has(VERB; AUX => AUX)}} {ELSE}",
            "gets UPOS = VERB, not AUX",
        ),
    ],
)
def test_the_rule_that_interferes_is_named(failures, text, message):
    innocent = "RULE innocent IF Lower = she THEN Case = Nom\n" * ("COUNTER" not in text)
    [(said, hint, interfering)] = failures(innocent + text)
    assert message in said and hint.startswith("bad (") and interfering.name == "bad"


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        (
            AUX + GONE.replace("Part", "Inf"),
            "the rule does not fire there, where Lower = has, Next_VerbForm = Inf",
        ),
        (AUX + GONE.replace("=> AUX", "=> DET"), "no other rule interferes"),
        (CHOICE + "EXAMPLE {has(VERB => AUX)}" + ELSE, "asked only where the taggers differ"),
    ],
)
def test_a_rule_s_own_fault_blames_no_other(failures, text, hint):
    [(_, said, interfering)] = failures(text)
    assert hint in said and not interfering


def test_the_command_gives_places_in_included_files(run, write):
    write("aux.rules", AUX + GONE)
    write("main.rules", "INCLUDE aux.rules\n")
    assert run("test", "main.rules").stderr == "main.rules: 1 example, none failed\n"
    write("main.rules", "INCLUDE aux.rules\nIF UPOS = AUX THEN UPOS = X\n")
    shown = run("test", "main.rules", status=1).stdout
    assert shown.startswith("aux.rules:2:20: error E033") and "hint: main.rules:2 interferes" in shown
    run("compile", "main.rules", "-o", "main.py")
    assert "holds no examples" in run("test", "main.py", status=1).stderr


@pytest.mark.parametrize(
    ("text", "code", "message"),
    [
        (GONE + AUX, "E032", "follows no rule"),
        (AUX + "EXAMPLE {has(VERB)}", "E032", "expects no result"),
        (AUX + "EXAMPLE {has(VERB AUX => AUX)}", "E032", "gives UPOS twice"),
        (AUX + "EXAMPLE {a(X; X; X) has(VERB; AUX => AUX)}", "E032", "2 analyses for 3 taggers"),
        (AUX + "EXAMPLE {has(VERB Next_Case=Nom => AUX)}", "E032", "has no Next_Case"),
        (AUX + "EXAMPLE {has(VERB => Deprel=aux)}", "E032", "no rule changes Deprel"),
        ("TAGSET UD " + AUX + "EXAMPLE {has(VERB Case=nom => AUX)}", "E012", '"nom"'),
        (AUX + "EXAMPLE {has(VERB Csae=Nom => AUX)}", "E011", "no feature Csae"),
        (AUX + "EXAMPLE {has(VERB -> AUX)}", "E006", '"=>"'),
        ("RULE two words IF Word = a THEN UPOS = X", "E006", "expected IF or ELSE"),
    ],
)
def test_an_unsound_example_is_refused(write, text, code, message):
    assert any(each.code == code and message in each.message for each in check_source(text).diagnostics)
    with pytest.raises(metatag.Error, match=code):
        metatag.run_examples(write("my.rules", text))


def test_comments_stay_beside_their_examples():
    text = f"RULE aux\nIF Lower = has THEN UPOS = AUX  # a\n# b\n{GONE.strip()}  # c\n{FRIENDS}\n# d\n{ELSE}"
    assert format_source(text) == text


def test_simplifying_keeps_the_examples_of_merged_rules(run, write):
    rules = (
        "".join(f"IF Word = {w} THEN Tagger = Tagger2 EXAMPLE {{{w}(NN; VB => VB)}}\n" for w in "ab") + ELSE
    )
    run("rules", write("my.rules", rules), "--simplify", "-o", "short.rules")
    assert "2 examples, none failed" in run("test", "short.rules").stderr


def with_every_decision_as_an_example(inputs, path):
    book = RuleSource(path)
    examples = [[] for _ in book.source.rules]
    for (sentences,) in Inputs(inputs).decide(book.program, lemmas=True):
        spell = sentences.vocabulary.spelling.__getitem__
        for decision in sentences.decisions:
            examples[decision.rule].append(
                as_example(sentences.decided, decision.row, spell, book.checked_tagset)
            )
    return "".join(
        f"{format_statement(rule)}\n{' '.join(own)}\n" for rule, own in zip(book.source.rules, examples)
    )


def test_the_bundled_decisions_pass_as_examples(write):
    text = f'TAGSET "{TABLE}"\nSET Nominal = {{N, A, P, M}}\n' + with_every_decision_as_an_example(
        PAIR, RULES
    )
    tested = metatag.run_examples(write("my.rules", text))
    assert tested.examples > 20 and not tested.failures, str(tested)


def test_any_token_written_as_an_example_passes(seeds, write):
    words = ["if", "EXAMPLE", "{", '"', "\\", "a b", "=>", "(", ";", "č", "Next", "#", "_", "0"]
    feats = ["_", "Case=Nom", "Case=Acc|Number=Sing", "PronType=Int,Rel", "Person=0", "Own=Yes", "a.b"]
    rules = write(
        "my.rules",
        "IF UPOS_2 = AUX THEN UPOS = Tagger2\nELSE Tagger = Majority\n"
        "IF Head_UPOS = VERB AND Deprel = obj THEN Case = Gen\n",
    )
    for seed in seeds(15):
        random = Random(seed)
        text = [random.choices(words, k=random.randint(1, 12)) for _ in range(3)] + [["x"]]
        inputs = []
        for k in range(3):
            lines = []
            for sentence in text:
                for n, word in enumerate(sentence, 1):
                    tags = (
                        random.choice(["VERB", "AUX"]),
                        random.choice(["SYM", "X", "$("]),
                        random.choice(feats),
                    )
                    syntax = str(random.randint(0, len(sentence))), random.choice(["obj", "nsubj"])
                    lines.append(
                        "\t".join([str(n), word, random.choice(words[:-2]), *tags, *syntax, "_", "_"])
                    )
                lines.append("")
            inputs.append(write(f"{k}.conllu", "\n".join(lines) + "\n"))
        tested = metatag.run_examples(write("all.rules", with_every_decision_as_an_example(inputs, rules)))
        assert tested.examples and not tested.failures, (seed, str(tested))
