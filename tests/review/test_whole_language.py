"""The tools for review take every construct of the language."""

import json
from random import Random

from language_cases import conllu, random_rules, random_text

import metatag

RULES = r"""TAGGERS one, two
SET Open = {NOUN, VERB}
IF Prev(UPOS_one IN Open BARRIER Lower = ",") OR Deprel = obj THEN UPOS = two, Lemma = two
ELSE Tagger = one
IF Lower MATCHES "^(b)ies" THEN Lemma = "\1y", Case = @Prev(UPOS = ADP)_Case
"""


def corpus(write, random):
    tokens = random_text(random, 12, 8)
    paths = [
        write(f"{k}.conllu", conllu(tokens, [t.tags[k] for t in tokens], [t.lemmas[k] for t in tokens]))
        for k in range(2)
    ]
    return paths, write("gold.conllu", paths[1].read_text("utf-8"))


def test_a_trace_gives_what_a_search_found(run, write, tmp_path):
    paths, _ = corpus(write, Random(0))
    run("merge", *paths, "--rules", write("a.rules", RULES), "--trace", "trace.jsonl")
    trace = (tmp_path / "trace.jsonl").read_text("utf-8")
    assert json.dumps('Prev(UPOS_one IN Open BARRIER Lower = ",")') + ": " in trace
    assert '"Prev(UPOS = ADP)_Case": ' in trace


def test_random_rules_are_explained_scored_and_reported(seeds, write, tmp_path):
    explained = 0
    for seed in seeds(12):
        random = Random(seed)
        (paths, gold), rules = corpus(write, random), write("a.rules", random_rules(random, seed % 3 == 0))
        if any(found.severity == "error" for found in metatag.check_file(rules).diagnostics):
            continue
        explained += len(metatag.explain(paths, rules, word="a"))
        metatag.merge(paths, rules, tmp_path / "out.conllu", trace=tmp_path / "trace.jsonl")
        metatag.report(paths, rules, tmp_path / "report.html", gold=gold)
        assert metatag.diff(rules, rules, corpus=paths, gold=gold).equivalent, seed
    assert explained > 20
