"""Weighted rules and proposals: what they mean, what is refused, and how reviews show them."""

import json
import subprocess
import sys
from functools import partial
from random import Random

import numpy as np
import pytest
from interpreter import Features, merged_tags, score, tokens_of

from metatag.compiler.build import to_program
from metatag.compiler.checks.check import check_source
from metatag.compiler.load import load_rules
from metatag.compiler.passes import simplify
from metatag.grammar.parser import read
from metatag.learning.feature_table import FeatureTable
from metatag.learning.training_set import read_training_set
from metatag.review.diff import diff_sources
from metatag.review.inputs import Inputs
from metatag.review.rule_source import RuleSource
from metatag.review.rule_stats import profile
from metatag.runtime.engine import all_matches as matching
from metatag.runtime.engine import tables
from metatag.runtime.ir import MAX_CANDIDATES
from metatag.runtime.merge.files import merge
from metatag.runtime.merge.trace import tracing
from metatag.runtime.tags.tagset import TagTable

CASES = {"Nn": "nom", "Na": "acc", "An": "nom", "Aa": "acc", "Sa": "acc", "V": "0"}
ROWS = [f"{tag} Word Case={case}" for tag, case in CASES.items()]
TABLE = "".join(f"TAG {row}\n" for row in ROWS)
VALUES = {"Tag": [*CASES, "0"], "POS": [*"NASV0"], "Case": ["nom", "acc", "0"]}
SECOND = "ELSE Tagger = Tagger2\n"
WORDS = ["a", "b", "c", '","']
LANDMARKS = [
    "Prev[V]_",
    "Next[N]_",
    "ClausePrev[Case:acc]_",
    "ClauseNext[A]_",
    "Clause[N+Case:nom]_",
    "Clause[Case:acc]_",
]
TAGSET = TagTable(ROWS, "table")
SIDES = {"Prev_": -1, "": 0, "Next_": 1}


def random_condition(random, chosen):
    if random.random() < 0.15:
        name = random.choice([*(f"{side}Lower" for side in SIDES), "Clause[Case:acc]_Lower_2"])
        return f"{name} {random.choice(['=', '!='])} {random.choice(WORDS)}"
    base = random.choice([*VALUES])
    said = [f"{side}{base}_{k}" for side in (*SIDES, *LANDMARKS) for k in (1, 2)]
    own = [side + base for side in chosen]
    name = random.choice(own if own and random.random() < 0.75 else said)
    if random.random() < 0.3:
        return f"{name} {random.choice(['=', '!='])} @{random.choice([n for n in own + said if n != name])}"
    values = random.sample(VALUES[base], random.choice([1, 1, 2]))
    return f"{name} {random.choice(['IN', 'IN', 'NOT IN'])} {{{', '.join(values)}}}"


def random_rules(random):
    def rule(chosen, action):
        while True:
            tests = " AND ".join(random_condition(random, chosen) for _ in range(random.randint(1, 3)))
            text = f"IF {tests} THEN {action}\n"
            if not any(each.severity == "error" for each in check_source(text + TABLE).diagnostics):
                return text

    lines = ["IF Lower = a AND POS_1 = N THEN Tagger = Tagger1\nELSE Tagger = Tagger2\n"]
    lines += (rule([], f"Candidates += {{{random.choice([*CASES])}}}") for _ in range(3))
    for _ in range(25):
        chosen = random.choice([[""], ["", "Prev_"], ["", "Next_"]])
        lines.append(rule(chosen, f"Score += {random.randint(-20, 20) / 10}"))
    return "".join(lines) + TABLE


def random_text(random, sentences):
    def token():
        tags = random.choices([*CASES], k=2)
        return random.choice(WORDS).strip('"'), tags[0], random.choice(tags)

    return [[token() for _ in range(random.randint(1, 4))] for _ in range(sentences)]


def as_tg3(text):
    return "\n".join("".join(f"{word}\t{a}\t{a}\t{b}\n" for word, a, b in sentence) for sentence in text)


def merged(rules, corpus):
    stretches = Inputs([corpus]).decide(to_program(read(rules)))
    return [tag for (each,) in stretches for tag in each.chosen["tag"][each.rows]]


@pytest.mark.parametrize("seed", range(20))
def test_the_decoder_finds_what_exhaustive_search_does(write, monkeypatch, seed):
    for limit in ("MAX_PLAIN", "MAX_SLOTS")[: seed % 3]:
        monkeypatch.setattr(matching, limit, 0)
    random = Random(seed)
    path, text = write("a.rules", random_rules(random)), random_text(random, 8)
    assert merged(path, write("a.tg3", as_tg3(text))) == merged_tags(read(path), tokens_of(text), TAGSET)


@pytest.mark.parametrize("seed", range(5))
def test_a_margin_accounts_for_the_whole_lead(write, seed):
    random = Random(seed)
    path, text = write("a.rules", random_rules(random)), random_text(random, 8)
    rules = read(path)
    program = to_program(rules)
    places = [(number, place) for number, sentence in enumerate(text) for place in range(len(sentence))]
    checked = 0
    for (sentences,) in Inputs([write("a.tg3", as_tg3(text))]).decide(program):
        decisive = sentences.margins.decisive()
        for row, margin in sentences.margins.at(list(sentences.margins.rows)).items():
            index = sentences.table.before + row - sentences.rows.start
            number, place = places[index]
            total = partial(score, rules, tokens_of(text), TAGSET, index - place)
            tags = sentences.chosen["tag"][row - place :][: len(text[number])]
            (winner, best), (_, second), *_ = margin.candidates
            assert winner == tags[place]
            assert sum(lead for _, lead in margin.rules) == best - second
            needed = set(decisive[row].rules if row in decisive else ())
            assert {each for each in margin.rules if each[1] > best - second} <= needed
            assert needed <= {each for each in margin.rules if each[1] >= best - second}
            for tag, own in margin.candidates:
                other = total([*tags[:place], tag, *tags[place + 1 :]])
                assert (total(tags) - other) * program.unit == best - own
            checked += 1
    assert checked


def test_no_tag_depends_on_where_a_text_is_cut_or_on_what_is_remembered(write, monkeypatch):
    random = Random(0)
    rules = write("a.rules", random_rules(random))
    # The first and the last token see the next copy, so they are sentences of their own.
    part = as_tg3([[("b", "V", "V")], *random_text(random, 50), [("b", "V", "V")]])
    once = merged(rules, write("once.tg3", part))
    monkeypatch.setattr(tables, "MAX_CELLS", 5)
    many = merged(rules, write("many.tg3", "\n".join([part] * 200)))
    assert all(many[n * len(once) :][1 : len(once) - 1] == once[1:-1] for n in range(200))


def test_marks_and_tags_outside_the_table_stay(write):
    rules = write("a.rules", "ELSE Candidates += {V}\nIF Tag = V THEN Score += 1\n" + SECOND + TABLE)
    corpus = write("a.tg3", "a\tNn\tNn\tNn\n,\t,\t,\t,\nb\tNn\tZz\tNn\nc\tNn\tNn\tZz\nd\tNn\tNn\tNa\n")
    assert merged(rules, corpus) == ["V", ",", "Zz", "V", "V"]


def test_a_token_keeps_only_its_first_candidates(write):
    tags = [f"T{n:02}" for n in range(MAX_CANDIDATES + 5)]
    text = "".join(f"ELSE Candidates += {{{tag}}}\nIF Tag = {tag} THEN Score += {tag[1:]}\n" for tag in tags)
    assert merged(write("a.rules", text + SECOND), write("a.tg3", "a\tN\tN\tN\n")) == [
        tags[MAX_CANDIDATES - 2]
    ]


@pytest.mark.parametrize(
    ("rule", "code", "place"),
    [
        ("IF Prev2_Case = nom THEN Score += 1", "E020", "Prev2_Case"),
        ("IF Prev_Case = @Next_Case THEN Score += 1", "E020", "Next_Case"),
        ("IF Lower = a AND Case = nom THEN Candidates += {V}", "E020", "Case"),
        ("IF Prev[V]_Case = nom THEN Tagger = Tagger1", "E011", "Prev[V]_Case"),
        ("IF Case = nom AND Prev(Lemma = a) THEN Score += 1", "E020", "Lemma"),
        ("IF Case = @Prev[Q]_Case_1 THEN Score += 1", "E012", "Q"),
        ("IF Case = @Clause[N+Case:nim]_Case_1 THEN Score += 1", "E012", "nim"),
        ("IF Case = @Clause[N+Cose:nom]_Case_1 THEN Score += 1", "E011", "Cose"),
        ("IF Case = @Clause[N+Word:a]_Case_1 THEN Score += 1", "E011", "Word"),
        ("IF Case = @Near[N]_Case_1 THEN Score += 1", "E011", "Near[N]_Case_1"),
        ("IF Lower = a THEN Candidates += {Zz}", "E012", "Zz"),
        ("IF Lower = a THEN Score += 1", "W020", "IF Lower = a THEN Score += 1"),
    ],
)
def test_check_places_what_the_decoder_cannot_do(rule, code, place):
    source = f"{rule}\nELSE Tagger = Tagger2\nIF Tag = V THEN Score += 1\n{TABLE}"
    (found,) = check_source(source).diagnostics
    assert (found.code, rule[found.span.column - 1 : found.span.end_column - 1]) == (code, place)


@pytest.mark.parametrize("name", LANDMARKS)
def test_a_landmark_is_the_nearest_token_of_its_kind(write, name):
    random = Random(0)
    text = [first + second for first, second in zip(random_text(random, 200), random_text(random, 200))]
    sample, names = (
        read_training_set(Inputs([write("a.tg3", as_tg3(text))]), TagTable(ROWS, "table")),
        [f"{name}Tag_2", f"{name}Lower_2"],
    )
    table = FeatureTable(sample, names)
    found = [[table.values.named[n] for n in each] for each in table.answers(names, np.array(sample.rows))]
    tokens = tokens_of(text)
    assert found == [[Features(tokens, n, TAGSET).get(name) for n in range(len(tokens))] for name in names]


def test_a_module_knows_the_values_in_its_brackets(run, write):
    rules = write("a.rules", "IF Tag = V AND Clause[Case:dat]_POS_1 = N THEN Score += 1\n")
    run("compile", rules, "-o", "a.py")
    corpus, table = write("a.tg3", "a\tV\tV\tV\n"), write("a.tbl", "\n".join(ROWS))
    assert 'Case for "dat"' in run("eval", corpus, "--rules", "a.py", "--tagset", table, status=1).stderr


def test_check_finds_too_many_candidates_and_no_weights():
    tags = ", ".join(f"T{n}" for n in range(MAX_CANDIDATES + 1))
    found = check_source(f"ELSE Tagger = Tagger2\nELSE Candidates += {{{tags}}}\n").diagnostics
    assert sorted(each.code for each in found) == ["E021", "W020"]


GOVERNED = f"""\
ELSE Tagger = Tagger2
IF POS_1 = N THEN Candidates += {{Na}}
IF Tag = @Tag_1 THEN Score += 0.5
IF Prev_POS = S AND Case = @Prev_Case THEN Score += 2.25
{TABLE}"""
#: The second sentence is one that the rules get wrong.
TEXT = "za\tSa\tSa\tSa\nmost\tNa\tNn\tNn\n\nza\tSa\tSa\tSa\nRim\tNn\tNn\tNn\n\nsvet\tNn\tNn\tNa\n"


def test_explain_shows_the_rules_that_weighed_most(run, write):
    write("a.rules", GOVERNED)
    shown = run("explain", write("a.tg3", TEXT), "--rules", "a.rules", "--word", "most").stdout
    assert [" ".join(line.split()) for line in shown.splitlines()[-7:]] == [
        "Weighted rules give the tag Na. The scores are",
        "Na +2.25",
        "Nn +0.5",
        "No tagger gave it, but it is proposed by a.rules:2",
        "These rules weighed most for it (+) or for Nn (-):",
        "+2.25 a.rules:4 IF Prev_POS = S AND Case = @Prev_Case THEN Score += 2.25",
        "-0.5 a.rules:3 IF Tag = @Tag_1 THEN Score += 0.5",
    ]


def test_a_compiled_module_merges_and_traces_without_the_learner(run, write, tmp_path):
    run("compile", write("a.rules", GOVERNED), "-o", "compiled.py")
    subprocess.run([sys.executable, "-S", "-I", tmp_path / "compiled.py"], check=True)
    first = write("1.tsv", "word\ttag\nza\tSa\nmost\tNn\n\nsvet\tNn\n")
    second = write("2.tsv", "word\ttag\nza\tSa\nmost\tNn\n\nsvet\tNa\n")
    result = run("merge", first, second, "--rules", "compiled.py", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert result.stdout == "word\ttag\nza\tSa\nmost\tNa\n\nsvet\tNn\n"
    assert "numpy" in result.stderr and "sklearn" not in result.stderr and "scipy" not in result.stderr
    program = load_rules(tmp_path / "compiled.py")
    with tracing(tmp_path / "trace", program) as on_batch:
        merge([first, second], program, tmp_path / "merged", on_batch=on_batch)
    records = [json.loads(line) for line in (tmp_path / "trace").read_text().splitlines()]
    assert [(each["word"], each["line"], each["weighing"]["scores"]) for each in records] == [
        ("most", 4, {"Na": 2.25, "Nn": 0.5}),
        ("svet", 3, {"Nn": 0.5, "Na": 0}),
    ]


def test_a_report_counts_a_weight_where_it_was_decisive(write):
    rules, corpus = write("a.rules", GOVERNED), write("a.tg3", TEXT + "\nza\tSa\tSa\tSa\nBled\tNn\tNn\tNn\n")
    found = profile(Inputs([corpus]), to_program(read(rules)))
    counts = {index: (each.fired, each.right, each.harm) for index, each in found.rules.items()}
    assert counts == {1: (3, 1, 1), 2: (1, 1, 0), 3: (3, 1, 1)}
    assert found.wins == {1: 1, 2: 0}
    assert found.outcomes == {"right": 1}


def test_a_rule_that_repeats_the_default_matters_above_weights(write):
    plain, final = (
        write("a.rules", GOVERNED),
        write("b.rules", f"IF Word = svet THEN Tagger = Tagger2\n{GOVERNED}"),
    )
    corpus = write("a.tg3", TEXT)
    assert (merged(plain, corpus)[-1], merged(final, corpus)[-1]) == ("Nn", "Na")
    assert simplify(read(final)) == read(final)
    found = diff_sources(RuleSource(plain), RuleSource(final))
    assert found.equivalent is None and [rule.span.line for rule in found.unmatched[1]] == [1]


def test_weights_add_exactly_so_that_a_tie_goes_to_the_chosen_tagger(write):
    text = "IF Tag = Na THEN Score += 0.1\nIF Case = acc THEN Score += 0.2\nIF Tag = Nn THEN Score += 0.3\n"
    assert merged(
        write("a.rules", text + SECOND + TABLE), write("a.tg3", "a\tNn\tNa\tNn\n\nb\tNn\tNn\tNa\n")
    ) == [
        "Nn",
        "Na",
    ]
