import json
import random
import re
import subprocess
import sys

import pytest
from interpreter import walk_tree

import metatag
from metatag.compiler.checks.check import check_source
from metatag.grammar.formatter import format_source
from metatag.grammar.nodes import Correct, RuleFile
from metatag.grammar.parser import parse
from metatag.grammar.printer import format_rules
from metatag.learning.estimate import estimate, score_folds
from metatag.learning.feature_table import FeatureTable
from metatag.learning.kept_rules import HEADING, Kept, hand_written
from metatag.learning.learn import format_learned, learn_model, learn_rules
from metatag.learning.settings import Settings
from metatag.learning.taggers.names import declared
from metatag.learning.training_set import read_training_set
from metatag.learning.transformations.greedy import Caution, learn_transformations
from metatag.learning.transformations.text import Template, TrainingText
from metatag.learning.validation import Recipe, learn_parts, run_trial
from metatag.review.inputs import Inputs
from metatag.runtime.engine.chosen import Chosen
from metatag.runtime.features.registry import REACH, features_of_2009
from metatag.runtime.tags.tagset import TagTable, read_table

CASES = {"n": "nominative", "g": "genitive", "l": "locative"}
ROWS = [f"{pos}{c} {pos}word Case={case}" for pos in "SN" for c, case in CASES.items()]
ROWS += ["V Verb", "R Adverb", "C Conjunction"]
TABLE = TagTable(ROWS, "table")


def sentences(count, seed=0):
    """Rows of word, gold tag and two taggers' tags, with three things to learn.

    A noun has its preposition's case, which one tagger or the other misses. Tagger 1 knows the verbs. Both
    take "tako" for an adverb, though before "da" it is a conjunction.
    """
    chance = random.Random(seed)
    for _ in range(count):
        case, other = chance.sample(list(CASES), 2)
        noun = [f"N{case}", f"N{other}"]
        chance.shuffle(noun)
        before_da = chance.random() < 0.3
        yield [
            (f"s{chance.randrange(4)}", *[f"S{case}"] * 3),
            (f"n{chance.randrange(50)}", f"N{case}", *noun),
            (f"v{chance.randrange(50)}", "V", "V", chance.choice("VVR")),
            ("tako", "C" if before_da else "R", "R", "R"),
            ("da" if before_da else "in", "C", "C", "C"),
            (".", ".", ".", "."),
        ]


def text(rows, columns=None):
    lines = (("\t".join(row[k] for k in columns or range(len(row))) + "\n" for row in each) for each in rows)
    return "\n".join(map("".join, lines))


@pytest.fixture
def sample_of(write):
    return lambda rows, table=TABLE: read_training_set(Inputs([write("sample.tg3", text(rows))]), table)


@pytest.fixture
def files(write):
    return write("train.tg3", text(sentences(200))), "--tagset", write("table.tbl", "\n".join(ROWS))


def errors(sample, statements):
    tags = sample.decide(statements).chosen.tags
    return sum(tags[row] != sample.gold[row] for row in sample.words)


def test_learned_rules_merge_new_text_with_no_other_file(run, write, files, tmp_path):
    result = run("learn", *files, "-o", "learned.rules")
    assert "Held-out estimate: 1,000 words in 200 sentences" in result.stderr
    assert re.search(r"XPOS +100.00 % +[\d.]+ % +Tagger1 +[\d.]+ % +-100.0 %", result.stderr)
    source = (tmp_path / "learned.rules").read_text()
    assert check_source(source).diagnostics == []
    assert format_source(source) == source
    assert all(rule.support and len(rule.conditions) <= 5 for rule in parse(source).rules if rule.conditions)
    new = list(sentences(50, seed=1))
    pair = [write(f"{k}.tsv", text(new, (0, k))) for k in (2, 3)]
    script = (
        "import sys; from metatag.cli.main import main; "
        "sys.exit(main(sys.argv[1:]) or 'sklearn' in sys.modules)"
    )
    command = [sys.executable, "-c", script, "merge", *pair, "--rules", tmp_path / "learned.rules"]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == text(new, (0, 1))
    assert run("learn", *files).stdout == source


def test_a_share_counts_what_the_rule_did_where_it_was_held_out(sample_of):
    rows = list(sentences(240))
    # The first sixth says the opposite, but too seldom to teach it.
    for sentence in rows[:40:2]:
        sentence[3:5] = ("tako", "R", "R", "R"), ("da", "C", "C", "C")
    before_da = [sentence[3][1] for sentence in rows if sentence[4][0] == "da"]
    rules = RuleFile(tuple(learn_rules(sample_of(rows)))).rules
    [rule] = [rule for rule in rules if isinstance(rule.action, Correct) and rule.action.value.text == "C"]
    assert rule.support == len(before_da)
    assert float(rule.confidence) == pytest.approx(100 * before_da.count("C") / len(before_da), abs=0.051)


def test_errors_that_only_one_passage_has_make_no_rule(sample_of):
    rows = list(sentences(240))
    for sentence in rows[:30]:
        sentence[0] = ("odd", "R", *sentence[0][2:])
    assert "odd" not in format_rules(RuleFile(tuple(learn_rules(sample_of(rows)))))


@pytest.mark.parametrize("model", ["rules", "tree"])
@pytest.mark.parametrize("limit", [1, 2, 3, 6])
def test_max_rules_bounds_the_whole_file(sample_of, model, limit):
    sample, settings = sample_of(sentences(100)), Settings(model, limit)
    rules = parse(format_learned(learn_rules(sample, settings), sample, settings)).rules
    assert sum(bool(rule.span.line) for rule in rules) <= limit


def test_a_tree_keeps_to_the_format_and_features_of_2009(run, files):
    tree = run("learn", *files, "--to", "tree").stdout
    assert {line.split()[0] for line in tree.splitlines()} <= set(features_of_2009(TABLE))
    for case, other in [("genitive", "locative"), ("nominative", "genitive")]:
        for right, (one, two) in enumerate([(case, other), (other, case)], 1):
            features = {"POS_1": "N", "POS_2": "N", "Agree_POS": "yes", "Agree_Case": "no"}
            features |= {"Prev_Case_1": case, "Prev_Case_2": case, "Case_1": one, "Case_2": two}
            assert walk_tree(tree, features)[0] == right
    assert walk_tree(tree, {"POS_1": "V", "POS_2": "R", "Agree_POS": "no", "Agree_Case": "yes"})[0] == 1


def test_kept_rules_stay_on_top_as_written_and_are_not_undone(run, write, files):
    top = "# Mine.\nif POS_1=V   then Tagger = Tagger2  # against the data\nIF Lower = in THEN Tag = R\n"
    keep = write("mine.rules", f'TAGSET "table.tbl"\n{top}ELSE Tagger = Tagger2  # last\n')
    learned = write("learned.rules", run("learn", files[0], "--keep", keep).stdout)
    assert learned.read_text().startswith(top)
    assert learned.read_text().count("ELSE Tagger = Tagger2  # last") == 1
    new = list(sentences(50, seed=1))
    merged = run("merge", *(write(f"{k}.tsv", text(new, (0, k))) for k in (2, 3)), "--rules", learned).stdout
    wanted = [[(w, two if w[0] == "v" else "R" if w == "in" else gold) for w, gold, _, two in s] for s in new]
    assert merged == text(wanted)


@pytest.mark.parametrize("model", ["rules", "best"])
def test_learning_again_keeps_all_that_a_person_wrote_or_edited(sample_of, model):
    def learn(text):
        settings = Settings(model, kept=Kept(parse(hand_written(text, "a.rules"))))
        return format_learned(
            learn_rules(sample, settings), sample, settings, declared(["one", "two"], settings.kept.file)
        )

    sample = sample_of(sentences(100))
    text = learn("IF Word = a THEN Tagger = Tagger1 (80 % of 5)\nELSE Tagger = Tagger2")
    own = parse(hand_written(text, "a.rules")).rules
    assert len(own) == 2 < len(parse(text).rules)
    heading, _, learned = text.partition(HEADING)
    edited = heading + HEADING + learned.replace("\nIF ", "\nIF Word != edited AND ", 1)
    text = f"{edited}\n# Why\nIF Word = added THEN Score += 1\n"
    own = set(parse(hand_written(text, "a.rules")).rules)
    assert len(own) == 4
    text = learn(text)
    assert set(parse(hand_written(text, "a.rules")).rules) == own and "# Why\nIF Word = added" in text


def test_without_checksums_a_share_marks_a_learned_rule():
    own = "# Mine\nIF Word = b THEN XPOS = B (50 %)\nEXAMPLE {b(A => B)}\n\nELSE Tagger = Tagger1\n"
    learned = "# Learned by metatag.\n\nIF Word = c THEN XPOS = C (90 % of 9)\n\n"
    top = "IF Word = a THEN XPOS = A (80 % of 5)\n\n"
    assert hand_written(f"{top}{learned}{own}\nTAGSET UD\n", "a.rules") == top + own


@pytest.mark.parametrize("model", ["rules", "tree"])
@pytest.mark.parametrize(
    "source",
    [
        "IF POS_1 = V THEN Tagger = Tagger2",
        "POS_1 = V => Tagger2 (0.5)",
        "IF Agree_Tag = no THEN Tagger = Tagger2",
    ],
)
def test_any_form_of_rules_can_be_kept(sample_of, model, source):
    sample, settings = sample_of(sentences(100)), Settings(model, kept=Kept(parse(source)))
    rules = parse(format_learned(learn_rules(sample, settings), sample, settings))
    tags = sample.decide(rules.rules).chosen.tags
    assert all(
        tags[row] == sample.table.column("tag", 2)[row] for row in sample.rows if sample.gold[row] == "V"
    )


def test_a_third_tagger_is_used_where_only_it_is_right(sample_of):
    def three(rows):
        return [[(*row, row[1] if row[0] == "tako" else row[3]) for row in each] for each in rows]

    statements = learn_rules(sample_of(three(sentences(200))))
    assert errors(sample_of(three(sentences(50, seed=1))), statements) == 0
    assert re.search("= Tagger3|= @Tag_3", format_rules(RuleFile(tuple(statements))))


def conllu(rows, k):
    """UD analyses. Tagger 2 gets the lemmas of conjunctions right, and tagger 1 all others."""
    lines = []
    for sentence in rows:
        for number, row in enumerate(sentence, 1):
            upos = {"S": "ADP", "N": "NOUN", "V": "VERB", "R": "ADV", "C": "CCONJ", ".": "PUNCT"}[row[k][0]]
            feats = f"Case={CASES[row[k][1]][:3].title()}" if row[k][1:] else "_"
            lemma = row[0] + "x" * (k == (2 if row[0] in ("da", "in") else 3))
            lines.append("\t".join([str(number), row[0], lemma, upos, "_", feats, *"____"]))
        lines.append("")
    return "\n".join(lines) + "\n"


def test_lemmas_and_ud_features_are_learned_from_a_gold_file(run, write):
    gold, *pair = (write(f"{k}.conllu", conllu(sentences(200), k)) for k in (1, 2, 3))
    learned = run("learn", *pair, "--gold", gold).stdout
    assert "TAGSET UD" in learned and "THEN Lemma = " in learned
    pair = [write(f"{k}.conllu", conllu(sentences(50, seed=1), k)) for k in (2, 3)]
    assert run("merge", *pair, "--rules", write("ud.rules", learned)).stdout == conllu(
        sentences(50, seed=1), 1
    )


def test_stray_tags_do_not_get_into_rules(sample_of):
    rows = list(sentences(200))
    for sentence in rows:
        if sentence[1][1] == sentence[1][2]:
            sentence[0] = ("s0", "Zz", "Zz", "Zz")
    sample = sample_of(rows)
    source = format_learned(learn_rules(sample), sample, Settings())
    assert not [found for found in check_source(source).diagnostics if found.severity == "error"]


def test_cross_validation_never_learns_from_the_fold_that_it_scores(sample_of):
    # Which tagger is right depends on the word, and each word is in one fold only.
    sample = sample_of([[("abcdefgh"[n // 50 * 2 + n % 2], "VR"[n % 2], "V", "R")] for n in range(200)])
    assert errors(sample, learn_rules(sample)) < 20
    score = score_folds(sample, Settings(), 4)
    assert score.tags.words == 200 and score.tags.accuracy < 0.65


def test_eval_cross_validates_with_the_options_of_learn(run, files):
    whole = json.loads(run("eval", *files, "--folds", 2, "--json").stdout)
    small = json.loads(run("eval", *files, "--folds", 2, "--json", "--max-rules", 1).stdout)
    assert (whole["words"], whole["correct"]) == (1000, 1000)
    assert small["correct"] == small["taggers"][0]["correct"] < 900


def test_the_standard_folds_are_runs_of_sentences(sample_of):
    sample = sample_of(sentences(25))
    assert [len(fold) for fold in sample.folds()] == [3, 2] * 5
    training, held_out = sample.split(1)
    assert held_out.table.words[REACH:-REACH] == sample.table.words[REACH + 18 : REACH + 30]
    assert len(training.sentences) == 23


def test_one_sentence_gives_a_default_and_no_estimate(sample_of):
    sample = sample_of([[row for each in sentences(30) for row in each]])
    statements, trials, _ = learn_model(sample)
    assert RuleFile(tuple(statements)).rules == parse("ELSE Tagger = Tagger1").rules
    assert estimate(sample, Settings(), trials) is None


def test_transformations_take_the_greatest_gain_first(sample_of):
    to_race = [("to", *["TO"] * 3), ("race", "VB", "NN", "NN")]
    the_flight = [("the", *["DT"] * 3), ("flight", "NN", "VB", "VB")]
    to_school = [("to", *["TO"] * 3), ("school", *["NN"] * 3)]
    sample = sample_of([to_race] * 6 + [the_flight] * 7 + [to_school] * 2, None)
    expected = parse("IF Tag = VB THEN Tag = NN\nIF Prev_Tag = TO THEN Tag = VB").rules
    for limit in (10, 1):
        text = TrainingText(
            FeatureTable(sample), "Tag", Chosen(sample.table), [Template("Tag", ("Tag",))], ["Prev_Tag"]
        )
        found = learn_transformations(text, limit, Caution(1, 1.5, None))
        assert tuple(each.rule for each in found) == expected[:limit]


@pytest.mark.parametrize(
    ("rows", "columns", "options", "status", "message"),
    [
        (3, None, ["--to", "tree"], 1, "too little data"),
        (50, (0, 1, 2, 2), [], 1, "the taggers never disagree"),
        (50, (0, 1), [], 1, "bad.tg3"),
        (50, None, ["--best", "--to", "tree"], 2, "a tree cannot hold"),
        (50, None, ["--max-rules", "0"], 2, "not a whole number from 1"),
        (50, None, ["--keep", "typo.rules"], 1, "typo.rules:1:4: error E011"),
        (50, None, ["--keep", "typo.rules", "-o", "typo.rules"], 1, "would replace an input"),
    ],
)
def test_bad_input_gets_a_message(run, write, rows, columns, options, status, message):
    write("typo.rules", "IF Wrod = a THEN Tagger = Tagger1")
    result = run("learn", write("bad.tg3", text(sentences(rows), columns)), *options, status=status)
    assert message in result.stderr and not result.stdout


def test_eval_refuses_options_that_would_do_nothing(run, write, files):
    rules = write("a.rules", "ELSE Tagger = Tagger1")
    assert "go with --folds" in run("eval", *files, "--rules", rules, "--best", status=2).stderr
    assert "two folds or more" in run("eval", *files, "--folds", 1, status=2).stderr


def test_rules_from_a_fifth_of_jos100k_beat_both_taggers_by_far(jos):
    sample = read_training_set(Inputs([jos.repaired]), read_table(jos.table))
    sample, settings = sample.select(sample.sentences[:1200]), Settings(max_rules=100)
    training, held_out = sample.split(4, 5)
    trial = run_trial(
        held_out, settings, learn_parts(training, settings, Recipe(False, {"Tag": 1})).statements({"Tag": 1})
    )
    tags = estimate(sample, settings, [trial]).tags
    assert tags.accuracy > max(tags.taggers.values()) / tags.words + 0.03


def test_the_functions_give_what_the_commands_give(run, files, tmp_path):
    corpus, table = (tmp_path / files[k] for k in (0, 2))
    learned = metatag.learn(corpus, tmp_path / "a.rules", tagset=table, max_rules=20, seed=1)
    assert (tmp_path / "a.rules").read_text() == run("learn", *files, "--max-rules", 20, "--seed", 1).stdout
    assert learned.estimate.tags.accuracy == 1 and learned.notes == []
    assert metatag.cross_validate(corpus, 3, tagset=table).tags.accuracy == 1


@pytest.mark.parametrize("wrong", [{"to": "best"}, {"max_rules": 0}, {"max_rules": 9, "best": True}])
def test_the_function_refuses_what_the_command_line_would(files, tmp_path, wrong):
    with pytest.raises(metatag.Error, match=r"form to learn|--max-rules"):
        metatag.learn(tmp_path / files[0], **wrong)
