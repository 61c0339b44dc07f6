"""The figures of the report and the workbench are those that `eval` and `diff` give for the edited file."""

import math
import random
from collections import Counter
from itertools import chain

import pytest

from metatag import diff, evaluate
from metatag.grammar.diagnostics import RuleError
from metatag.grammar.parser import parse
from metatag.review.effects.edited import EditedRules
from metatag.review.effects.kinds import Kind
from metatag.review.effects.resident import ResidentCorpus
from metatag.review.effects.what_if import DROPPED
from metatag.review.inputs import Inputs
from metatag.review.rule_source import RuleSource
from metatag.review.rule_stats import profile

VALUES = {
    "Lemma": ["x", "y"],
    "UPOS": ["NOUN", "VERB", "ADJ"],
    "XPOS": ["NN", "VB", "JJ"],
    "Feats": ["_", "Case=Nom", "Case=Acc", "Case=Acc|Typo=Yes"],
}
DEFAULT = "ELSE Tagger = Tagger1"


def random_files(rng, write):
    """Three taggers, of which the last has no XPOS, and the gold."""
    sentences = [[rng.choice("abc") for _ in range(rng.randint(1, 6))] for _ in range(rng.choice([12, 80]))]

    def token(number, word, lacking):
        values = ["_" if layer == lacking else rng.choice(own) for layer, own in VALUES.items()]
        return "\t".join([str(number), word, *values, "0", "root", "_", "_"]) + "\n"

    def text(lacking):
        return "".join("".join(token(n, w, lacking) for n, w in enumerate(s, 1)) + "\n" for s in sentences)

    return [write(f"{k}.conllu", text("XPOS" if k == 2 else "")) for k in range(4)]


def random_rule(rng):
    word = f"{rng.choice(['', 'Prev_', 'Next_'])}Word = {rng.choice('abc')}"
    if rng.random() < 0.5:
        test = f"UPOS_{rng.randint(1, 3)} = {rng.choice(VALUES['UPOS'])}"
        return f"IF {word} AND {test} THEN {rng.choice(['Tagger', *VALUES])} = Tagger{rng.randint(1, 2)}"
    test = f"{rng.choice(['', 'Prev_', 'Next_'])}UPOS = {rng.choice(VALUES['UPOS'])}"
    return (
        f"IF {word} AND {test} THEN {rng.choice(['UPOS = NOUN', 'UPOS = VERB', 'Case = Nom', 'XPOS = JJ'])}"
    )


def with_more_actions(rng, rule):
    """A THEN may choose several layers, and correct beside them."""
    if "UPOS_" not in rule or "THEN Tagger" in rule:
        return rule
    layers = rng.sample([layer for layer in VALUES if f"THEN {layer}" not in rule], rng.randint(0, 2))
    return ", ".join([rule, *(f"{layer} = Tagger{rng.randint(1, 2)}" for layer in layers)])


def random_weight(rng):
    test = f"UPOS = {rng.choice(VALUES['UPOS'])} AND {rng.choice(['Word = a', 'Prev_UPOS = NOUN'])}"
    return f"IF {test} THEN Score += {rng.choice([-2, 1, 3])}"


def gained(files, write, old, new):
    paths = write("old.rules", "\n".join(old)), write("new.rules", "\n".join(new))
    layers = diff(*paths, corpus=files[:3], gold=files[3]).corpus.layers
    return {layer: changes.net for layer, changes in layers.items() if changes.net}, layers


def without_zeros(gain):
    return {layer: count for layer, count in gain.items() if count}


@pytest.mark.parametrize("weights", [0, 2])
def test_an_edit_s_figures_are_those_of_eval_and_diff(seeds, write, monkeypatch, weights):
    monkeypatch.setattr("metatag.review.effects.resident._PATIENCE", math.inf)
    monkeypatch.setattr("metatag.review.effects.resident._BATCH", 50)
    # In the first case, one rule is all that chooses a layer of the tag.
    for seed in chain([667973338106], seeds(1 if weights else 4)):
        rng = random.Random(seed)
        files, compile_text = random_files(rng, write), EditedRules("a.rules", None)
        old, new = ([with_more_actions(rng, random_rule(rng)) for _ in range(6)] for _ in range(2))
        old, new = [*old, DEFAULT], [*new, *(random_weight(rng) for _ in range(weights)), DEFAULT]
        corpus = ResidentCorpus(Inputs(files[:3], files[3]), compile_text("\n".join(old)))
        run = corpus.run(compile_text("\n".join(new)))
        _, layers = gained(files, write, old, new)
        assert run.scores == evaluate(files[:3], write("a.rules", "\n".join(new)), gold=files[3]).layers
        assert Counter((each.layer, each.outcome) for each in run.changes(corpus.first)) == Counter(
            {(layer, kind): each.seen for layer, own in layers.items() for kind, each in own.kinds.items()}
        )
        assert len(run.gains()) == len(new) - 1
        for index in range(len(new) - 1):
            expected, _ = gained(files, write, new[:index] + new[index + 1 :], new)
            assert without_zeros(run.gains()[index + 1]) == expected, (seed, index)


def test_a_branch_gains_what_diff_shows_without_all_its_nodes(write, monkeypatch):
    monkeypatch.setattr("metatag.review.effects.resident._PATIENCE", math.inf)
    files = random_files(random.Random(0), write)
    tree = ["Word = a => Tagger2 (1)", "\tPrev_Word = b => Tagger1 (1)", "\t\tNext_Word = c => Tagger2 (1)"]
    tree += ["\tPrev_Word = c => Tagger1 (1)", "Word = b => Tagger1 (1)"]
    run = ResidentCorpus(Inputs(files[:3], files[3]), EditedRules("a.txt", None)("\n".join(tree))).first
    for line, last in {1: 4, 2: 3, 3: 3, 4: 4, 5: 5}.items():
        assert len(run.written[line]) == last - line + 1
        assert (
            without_zeros(run.gains()[line]) == gained(files, write, tree[: line - 1] + tree[last:], tree)[0]
        )
    assert without_zeros(run.gains()[1])


def test_beside_weights_the_gain_nearest_to_the_cursor_comes_first(write, monkeypatch):
    monkeypatch.setattr("metatag.review.effects.resident._PATIENCE", 0)
    rules = f"IF Tag = Na THEN Score += 1\nIF Word = c AND Tag = Nn THEN Score += 2\n{DEFAULT}\n{TABLE}"
    run = ResidentCorpus(Inputs(write("a.tg3", TEXT)), EditedRules("a.rules", None)(rules)).first
    assert run.gains(near=2) == {2: {"XPOS": 0}}
    assert run.gains(near=2) == {2: {"XPOS": 0}, 1: {"XPOS": 2}}


def test_a_rule_s_harm_is_what_the_edit_gains_after_all_corrections(seeds, write):
    for seed in seeds(3):
        rng = random.Random(seed)
        files, rules = random_files(rng, write), [*(random_rule(rng) for _ in range(6)), DEFAULT]
        found = profile(Inputs(files[:3], files[3]), RuleSource(write("a.rules", "\n".join(rules))).program)
        assert any(record.harm for record in found.rules.values())
        for index, record in found.rules.items():
            for tagger, gain in record.edits.items():
                edited = rules.copy()
                edited[index] = "" if tagger == DROPPED else f"{rules[index][:-1]}{tagger}"
                assert without_zeros(gain) == gained(files, write, rules, edited)[0], (seed, index, tagger)


TABLE = "TAG Nn Noun Case=nominative\nTAG Na Noun Case=accusative\nTAG Vv Verb Type=main\n"
#: Five sentences, of which the last is held back.
TEXT = "a\tNa\tNn\tNn\n\nb\tNa\tNn\tNa\n\nc\tVv\tNn\tNa\n\nd\tNn\tNn\tNn\n\ne\tNa\tNn\tNa\n"


def test_kinds_of_error_and_the_part_held_back(write):
    compile_text = EditedRules("a.rules", None)
    corpus = ResidentCorpus(Inputs(write("a.tg3", TEXT)), compile_text(f"{DEFAULT}\n{TABLE}"))
    run, case = corpus.first, Kind("XPOS", "Case", "nominative", "accusative")
    assert run.errors == {case: [0, 1, 4], Kind("XPOS", "POS", "N", "V"): [2]}
    assert [kind.title(corpus.tagset) for kind in run.errors] == [
        "nominative for accusative",
        "noun for verb",
    ]
    assert run.agreed(case, [0, 1, 4]) == 1
    assert run.disagreements == {Kind("XPOS", "Case", "accusative", "nominative"): [1, 2, 4]}
    assert run.not_held_back([0, 1, 4]) == [0, 1]
    edited = corpus.run(compile_text(f"ELSE Tagger = Tagger2\n{TABLE}"))
    assert (run.held_back_scores, edited.held_back_scores) == ({"XPOS": (0, 1)}, {"XPOS": (1, 1)})


def test_a_table_is_read_again_only_when_its_rows_change():
    compile_text = EditedRules("a.rules", None)
    first = compile_text(f"{DEFAULT}\n{TABLE}").program.tagset
    assert compile_text(f"\nELSE Tagger = Tagger2\n{TABLE}").program.tagset is first
    assert "Vv" not in compile_text(f"{DEFAULT}\n{TABLE.replace('Vv', 'Vm')}").program.tagset.tags
    with pytest.raises(RuleError, match=r"a\.rules:4:"):
        _ = compile_text(
            f"{TABLE.replace('Vv', 'Vm')}IF Case_1 = dative THEN Tagger = Tagger1\n{DEFAULT}"
        ).program


def test_a_preview_gives_the_values_of_a_whole_run(seeds, write, monkeypatch):
    monkeypatch.setattr("metatag.review.effects.resident._BATCH", 100)
    for seed in seeds(3):
        rng = random.Random(seed)
        files, compile_text = random_files(rng, write), EditedRules("a.rules", None)
        rules = [*(random_rule(rng) for _ in range(10)), "IF Word = c AND Prev_Lemma = x THEN Lemma = @Word"]
        corpus = ResidentCorpus(Inputs(files[:3], files[3]), compile_text("\n\n".join([*rules, DEFAULT])))
        earlier, previews = corpus.first, 0
        for _ in range(12):
            index = rng.randrange(len(rules))
            rules[index : index + rng.randint(0, 1)] = rng.choice(
                [[random_rule(rng)], [rng.choice(rules)], []]
            )
            text = "\n\n".join([*rules, DEFAULT])
            preview = corpus.preview(compile_text(text), earlier)
            earlier = corpus.run(EditedRules("a.rules", None)(text))
            assert preview.changes(earlier) == [] and preview.scores == earlier.scores, (seed, text)
            previews += preview.is_preview
        assert previews


def test_paragraphs_are_read_as_the_whole_text_is():
    compile_text = EditedRules("a.rules", None)
    text = "# One\n\nTAGGERS one, two\n\nIF Word = a\n\n# Why\nTHEN UPOS = two\n\n"
    text += f"IF Word = b\nTHEN XPOS = two\n\n{DEFAULT}"
    for edited in (text, text.replace("\n\n# Why", ""), "\n\n" + text.replace("\n\n# Why", "")):
        rules, whole = compile_text(edited).source.rules, parse(edited).rules
        assert rules == whole and [rule.span for rule in rules] == [rule.span for rule in whole]
    with pytest.raises(RuleError, match=r"a\.rules:3:4:"):
        compile_text(f"{DEFAULT}\n\nIF UPOS_9x = a THEN XPOS = Tagger1")
