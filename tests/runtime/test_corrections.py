import json
import random
from itertools import chain
from operator import itemgetter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from interpreter import Features, first_rule, merged_tags, tokens_of
from review_cases import columns

from metatag.compiler.build import to_program
from metatag.compiler.checks.check import check_source
from metatag.compiler.passes import simplify
from metatag.compiler.targets.module import generate
from metatag.grammar.parser import parse
from metatag.grammar.printer import format_rules
from metatag.learning.training_set import read_training_set
from metatag.review.inputs import Inputs
from metatag.review.rule_stats import profile
from metatag.runtime.corpus.tokens import batches
from metatag.runtime.engine import first_match, tables
from metatag.runtime.engine.decide import Engine
from metatag.runtime.features.registry import OFFSETS
from metatag.runtime.program import Program
from metatag.runtime.tags.retag import Retagger
from metatag.runtime.tags.tagset import Tagset, TagTable

ROWS = [
    "Nn Noun Case=nominative",
    "Ng Noun Case=genitive",
    "Nay Noun Case=accusative Animate=yes",
    "Nan Noun Case=accusative Animate=no",
    "An Adjective Case=nominative",
    "Ag Adjective Case=genitive",
    "Aa Adjective Case=accusative",
    "Sg Preposition Case=genitive",
    "V Verb",
]
TABLE = TagTable(ROWS, "table")
CARRIED = "".join(f"TAG {row}\n" for row in ROWS)
ELSE = "ELSE Tagger = Tagger1\n"


@pytest.fixture
def corrected(run, write):
    """The tags after a merge of `word/tag` text with itself. A bar ends a sentence."""

    def corrected(rules, text):
        path = write(
            "in.tsv", "".join("\n" if t == "|" else t.replace("/", "\t") + "\n" for t in text.split())
        )
        lines = run("merge", path, "--rules", write("c.rules", rules)).stdout.splitlines()
        return " ".join(line.split("\t")[1] if line else "|" for line in lines)

    return corrected


def test_rules_run_in_order_and_see_earlier_changes(corrected):
    first = "IF Tag = NN AND Prev_Tag = TO THEN Tag = VB\n"
    second = "IF Tag = VB AND Prev_Tag = DT AND Next_Tag = TO THEN Tag = NN\n"
    third = "IF Prev_Tag = VB AND Tag = NN THEN Tag = RB\n"
    text = "to/TO race/NN tomorrow/NN | the/DT race/NN for/IN | Book/VB the/DT flight/VB to/TO"
    assert corrected(first + second, text) == "TO VB NN | DT NN IN | VB DT NN TO"
    assert corrected(first + third, text).startswith("TO VB RB")
    assert corrected(third + first, text).startswith("TO VB NN")


def test_a_rule_finds_all_its_matches_before_it_applies_any(corrected):
    assert corrected("IF Prev_Tag = A THEN Tag = A", "a/A b/B c/B d/B") == "A A B B"
    assert corrected("IF Prev_Tag = A THEN Tag = B", "a/A b/A c/A d/A") == "A B B B"


@pytest.mark.parametrize("steps", range(1, 24, 2))
def test_changes_that_spread_along_a_sentence_keep_their_order(corrected, steps):
    spread = "IF Prev_Tag = A AND Tag = B THEN Tag = A\n" * steps
    last = "IF Tag = C AND Prev_Tag = B THEN Tag = D\n"
    tags = corrected(spread + last, "a/A " + "b/B " * 20 + "c/C")
    assert tags == ("A " * (1 + steps) + "B " * (20 - steps) + "D" if steps < 20 else "A " * 21 + "C")


def test_chosen_tags_end_with_the_sentence(corrected):
    assert corrected("IF Prev2_Tag = 0 THEN Tag = Z", "a/A b/A c/A | d/A | e/A f/A") == "Z Z A | Z | Z Z"
    assert corrected("IF Next_Tag = B THEN Tag = Z", "a/A | b/B c/A d/B") == "A | B Z B"


def test_an_attribute_is_set_or_copied_within_the_table(corrected):
    copy = "IF POS = A THEN Case = @Next_Case\n" + CARRIED
    assert corrected(copy, "a/An b/Nay c/An d/V e/Ag") == "Aa Nay An V Ag"
    everything = "ELSE Case = genitive\n" + CARRIED
    assert corrected(everything, "a/Nay b/V ,/, c/An d/Qq e/Nn") == "Ng V , Ag Qq Ng"


@pytest.mark.parametrize(
    ("tagset", "tag", "part", "value", "expected"),
    [
        (TABLE, "Nn", "Case", "accusative", "Nn"),  # Two tags are as near as each other.
        (TABLE, "Nan", "Animate", "yes", "Nay"),
        (TABLE, "Ag", "POS", "N", "Ng"),
        (TABLE, "Nn", "Tag", ",", "Nn"),
        (Tagset(), "UPosTag=NOUN|Number=Sing", "Case", "Gen", "UPosTag=NOUN|Case=Gen|Number=Sing"),
        (Tagset(), "UPosTag=NOUN|Case=Nom", "Case", "0", "UPosTag=NOUN"),
        (Tagset(), "UPosTag=NOUN|Case=Nom", "POS", "ADJ", "UPosTag=ADJ|Case=Nom"),
        (Tagset(), "NOUN", "POS", "ADJ", "ADJ"),
        (Tagset(), "NN", "Case", "Gen", "NN"),
        (Tagset(), "NN", "Tag", "0", "NN"),
    ],
)
def test_what_a_tag_becomes(tagset, tag, part, value, expected):
    assert Retagger(tagset)(tag, part, value) == expected


def conllu(*rows):
    lines = ("\t".join([str(n), *row.split(), *"____"]) + "\n" for n, row in enumerate(rows, 1))
    return "".join(lines) + "\n"


def test_a_corrected_tag_brings_its_tagger_s_analysis_and_empties_nothing(run, write):
    first = write("1.conllu", conllu("a a1 NOUN Nn Case=Nom", "b b1 NOUN Nn Case=Nom", "c c1 VERB V _"))
    second = write(
        "2.conllu", conllu("a a2 ADJ Ag Case=Gen", "b b2 ADJ An Case=Nom", "c c2 NOUN Nn Case=Nom")
    )
    rules = (
        "IF Word = c THEN Tagger = Tagger2\n" + ELSE + "IF Word = c THEN Tag = V\nIF Tag = Nn THEN Tag = Ag\n"
    )
    result = run("merge", first, second, "--rules", write("c.rules", rules + CARRIED))
    assert result.stdout == conllu("a a2 ADJ Ag Case=Gen", "b b1 NOUN Ag Case=Nom", "c c1 VERB V _")


def test_a_ud_correction_rewrites_the_features_and_keeps_xpos(run, write):
    path = write("1.conllu", conllu("iz iz ADP Sg Case=Gen", "b b NOUN Nn Case=Nom|Number=Sing"))
    rules = write("c.rules", "TAGSET UD\nIF Prev_POS = ADP THEN Case = @Prev_Case\n")
    merged = run("merge", path, "--rules", rules).stdout
    assert merged == conllu("iz iz ADP Sg Case=Gen", "b b NOUN Nn Case=Gen|Number=Sing")


def test_a_mark_that_is_its_own_tag_is_left_alone(run, write):
    path = write("1.xml", '<s><w msd="A" lemma="a">a</w><c>,</c></s>')
    merged = run("merge", path, "--rules", write("c.rules", 'ELSE Tag = "B&"')).stdout
    assert merged == '<s><w msd="B&amp;" lemma="a">a</w><c>,</c></s>'


def test_a_module_corrects_as_its_rules_do_across_chunks(run, write):
    path = write("in.tsv", "iz\tSg\nnov\tAn\nhram\tNn\n\nhram\tNn\n\n" * 6_000)
    rules = "IF Prev_POS IN {S, A} THEN Case = @Prev_Case\n" * 2 + CARRIED
    run("compile", write("c.rules", rules), "-o", "c.py")
    expected = "iz\tSg\nnov\tAg\nhram\tNg\n\nhram\tNn\n\n" * 6_000
    assert run("merge", path, "--rules", "c.py").stdout == expected


TAGS = st.sampled_from(list(TABLE.tags))
PREFIXES = st.sampled_from(list(OFFSETS))
CASES = st.sampled_from(["nominative", "genitive", "accusative", "0"])
TESTS = st.one_of(
    st.builds("{}Tag {} {}".format, PREFIXES, st.sampled_from(["=", "!="]), TAGS),
    st.builds("{}Case IN {{{}, {}}}".format, PREFIXES, CASES, CASES),
    st.builds("Case != @{}Case".format, st.sampled_from(["Prev_", "Next_", "Next2_"])),
    st.builds("Prev_Case = @{}Case_2".format, PREFIXES),
    st.builds("{}Word = {}".format, PREFIXES, st.sampled_from("ab")),
    st.builds("{}Agree_Tag = yes".format, PREFIXES),
)
ACTIONS = st.one_of(
    st.builds("Tag = {}".format, TAGS),
    st.builds("Case = {}".format, CASES),
    st.builds("{0} = @{1}{0}".format, st.sampled_from(["Case", "Tag"]), PREFIXES),
)
CONDITIONS = st.lists(TESTS, min_size=1, max_size=2, unique_by=lambda test: test.split()[0])
RULES = st.lists(st.builds(lambda tests, act: f"IF {' AND '.join(tests)} THEN {act}\n", CONDITIONS, ACTIONS))
SENTENCES = st.lists(
    st.lists(st.tuples(st.sampled_from("ab"), TAGS, TAGS), min_size=1), min_size=1, max_size=4
)


@settings(max_examples=100)
@given(RULES, SENTENCES)
def test_corrections_do_what_every_rule_on_every_token_would(tmp_path_factory, lines, sentences):
    # Taggers that never agree would be refused.
    sentences = [*sentences, [("a", tag, tag) for tag in TABLE.tags]]
    path = tmp_path_factory.getbasetemp() / "random.tg3"
    path.write_text("\n".join("".join(f"{w}\tV\t{a}\t{b}\n" for w, a, b in each) for each in sentences))
    rules = parse(ELSE + "".join(lines))
    assert parse(format_rules(rules)) == rules
    sample = read_training_set(Inputs([path]), TABLE)
    tags = sample.decide(rules.statements).chosen.tags
    assert [tags[row] for row in sample.rows] == merged_tags(rules, tokens_of(sentences), TABLE)


def random_corrections(chance, count):
    def test():
        prefix, case = chance.choice(list(OFFSETS)), chance.choice(["genitive", "nominative", "0"])
        values = ", ".join(chance.sample(list(TABLE.tags), 4))
        return chance.choice(
            [
                f"{prefix}Tag IN {{{values}}}",
                f"{prefix}Tag NOT IN {{{values}}}",
                f"{prefix}Case != {case} AND {prefix}Case != accusative",
                f"{prefix}Case_2 = {case}",
                f"{prefix}Word = w{chance.randrange(4)}",
                f"{prefix}Agree_Tag = no",
                "Case = @Prev_Case",
                "Word != @Next_Word",
            ]
        )

    actions = ["Case = @Next_Case", "Tag = @Tag_2", "Case = genitive", *(f"Tag = {t}" for t in TABLE.tags)]
    return [f"IF {test()} AND {test()} AND {test()} THEN {chance.choice(actions)}" for _ in range(count)]


@pytest.mark.parametrize("back_end", ["dispatch", "tables"])
@pytest.mark.parametrize("count", [63, 64, 130])
def test_long_lists_across_batches_and_fresh_starts(write, monkeypatch, count, back_end):
    chance = random.Random(count)
    rules = parse(ELSE + "\n".join(random_corrections(chance, count)))
    tags = list(TABLE.tags)
    sentences = [
        [
            (f"w{chance.randrange(6)}", tag, chance.choice([tag, *tags[:4]]))
            for tag in chance.choices(tags, k=k)
        ]
        for k in chance.choices(range(1, 12), k=30)
    ]
    path = write("t.tg3", "\n".join("".join(f"{w}\tV\t{a}\t{b}\n" for w, a, b in each) for each in sentences))
    sample = read_training_set(Inputs([path]), TABLE)
    monkeypatch.setattr(tables, "MAX_CELLS", 5)
    monkeypatch.setattr(first_match, "_MAX_JOINED", 100)
    engine = Engine(Program(generate(rules), "", TABLE), bytes.decode, [set()] * 2, back_end=back_end)
    cuts = (itemgetter(slice(row, min(row + 7, sample.rows.stop))) for row in sample.rows[::7])
    pieces = ([each.changed(cut) for each in sample.table.taggers] for cut in cuts)
    found = [engine.decide(table).chosen.tags[table.start : table.stop] for table in batches(pieces, 40)]
    assert len(found) > 2
    assert [*chain(*found)] == merged_tags(rules, tokens_of(sentences), TABLE)


@pytest.mark.parametrize("count", [40, 150])
def test_many_choices_beside_a_correction_pick_the_first_rule_that_holds(write, count):
    chance, tags = random.Random(count), list(TABLE.tags)

    def test(prefix):
        one, other = (chance.choice("12") for _ in "12")
        return chance.choice(
            [
                f"{prefix}Tag_{one} = {chance.choice(tags)}",
                f"{prefix}Case_{one} NOT IN {{genitive, 0}}",
                f"{prefix}Case_{one} {chance.choice(['=', '!='])} @Case_{other}" if prefix else "Word = a",
                f"{prefix}Agree_Tag = yes",
                f"{prefix}Word = b",
            ]
        )

    lines = [" AND ".join(map(test, chance.sample(list(OFFSETS), 5))) for _ in range(count)]
    rules = parse("".join(f"IF {line} THEN Tagger = Tagger1\n" for line in lines) + ELSE + GENITIVE)
    assert to_program(rules, TABLE).choices["Tagger"].rules
    tokens = [(0, chance.choice("ab"), *chance.choices(tags, k=2)) for _ in range(500)]
    sample = read_training_set(
        Inputs([write("t.tg3", "".join(f"{w}\tV\t{a}\t{b}\n" for _, w, a, b in tokens))]), TABLE
    )
    rows, fired, _ = sample.decide(rules.statements).tags
    text = tokens_of([[token[1:] for token in tokens]])
    plainly = [first_rule(rules, Features(text, row - sample.rows.start, TABLE)) for row in rows]
    assert [rules.rules[number] for number in fired] == plainly
    assert len(set(fired)) > count / 3


@pytest.mark.parametrize(
    ("rule", "code", "said"),
    [
        ("IF Tag = Nn THEN Cse = genitive", "E008", 'did you mean "Case"?'),
        ("IF Tag_1 = Nn THEN Taggr = Tagger1", "E008", 'did you mean "Tagger"?'),
        ("IF Tag = Nn THEN Prev_Case = genitive", "E008", 'cannot set "Prev_Case"'),
        ("IF Tag = Nn THEN Case = genetive", "E012", 'did you mean "genitive"?'),
        ("IF Tag = Nn THEN Tag = Nga", "E012", 'did you mean "Ng"?'),
        ('IF Tag = Nn THEN Tag = ","', "E012", "only give a tag of the table"),
        ("IF Tag = Nn THEN Case = Prev_Case", "E018", "@Prev_Case"),
        ("IF Prev_Cas = genitive THEN Tag = Ng", "E011", 'did you mean "Prev_Case"?'),
        ("IF Wrod = a THEN Tag = Ng", "E011", 'did you mean "Word"?'),
        ("IF Case = genitive THEN Tagger = Tagger1", "E011", 'as in "Case_1"'),
        ("IF POS = V AND Case = genitive THEN Tag = Ng", "W004", "no known tags"),
        ("IF Case = genitive THEN Case = genitive", "W011", "changes nothing"),
    ],
)
def test_check_finds_a_mistake_once(rule, code, said):
    [found] = check_source(f"{rule}\n{ELSE}", table=TABLE).diagnostics
    assert found.code == code
    assert said in f"{found.message} {found.hint}"


def test_a_misspelt_feature_is_no_attribute_of_an_open_tagset():
    [found] = check_source(f"TAGSET UD\nIF Sufix2 = a AND Echo = Rdp THEN POS = X\n{ELSE}").diagnostics
    assert (found.code, found.fix) == ("E011", "Suffix2")


def test_simplifying_leaves_corrections_as_they_are():
    corrections = "IF Tag = Nn THEN Tag = Ng (50 % of 2)\nIF Tag = Nn THEN Tag = Ng\n"
    simplified = simplify(parse(f"IF POS_1 = N THEN Tagger = Tagger1\n{ELSE}{corrections}"))
    assert simplified.rules == parse(ELSE + corrections).rules


TEXT = "iz\tSg\tSg\tSg\na\tNg\tNn\tNn\n\niz\tSg\tSg\tSg\nb\tNn\tNn\tV\n\niz\tSg\tSg\tSg\nc\tNn\tNn\tNn\n"
GENITIVE = "IF Prev_POS = S THEN Case = @Prev_Case\n"


def test_explain_and_trace_cite_the_correction_and_what_it_saw(run, write, tmp_path):
    text, rules = write("t.tg3", TEXT), write("c.rules", ELSE + GENITIVE + CARRIED)
    shown = run("explain", text, "--rules", rules, "--word", "b").stdout
    assert f"Tagger1 gives the tag, by {rules}:1" in shown
    assert f"The tag is corrected to Ng, by {rules}:2" in shown
    assert "because Prev_POS = S, Prev_Case = genitive" in shown
    path = write("in.tsv", columns("iz Sg iz", "a Nn a"))
    run("merge", path, path, "--rules", rules, "--trace", "trace.jsonl")
    record = json.loads((tmp_path / "trace.jsonl").read_text())
    assert (record["word"], record["chosen"], record["line"], record["winner"]) == ("a", "Ng", 2, 0)


def test_a_correction_is_harmful_where_it_breaks_more_than_it_fixes(run, write):
    text, rules = write("t.tg3", TEXT), ELSE + GENITIVE + CARRIED
    record = profile(Inputs([text]), to_program(parse(rules))).rules[1]
    assert (record.fired, record.right, record.harm) == (3, 1, 1)
    page = run("report", text, "--rules", write("c.rules", rules)).stdout
    assert "change the case to the chosen case for the previous token" in page
    assert "1 decision where the taggers differ" in page


def test_diff_never_calls_other_corrections_equivalent(run, write):
    other = "IF Tag = Ng THEN Tag = V\n"
    old, same = (write(name, ELSE + GENITIVE + other + CARRIED) for name in ("old.rules", "same.rules"))
    swapped = write("swapped.rules", ELSE + other + GENITIVE + CARRIED)
    assert "are equivalent" in run("diff", old, same).stdout
    assert "at another turn: 1 rule" in run("diff", old, swapped, status=1).stdout
    found = json.loads(run("diff", old, swapped, "--corpus", write("t.tg3", TEXT), "--json", status=1).stdout)
    assert (found["equivalent"], found["corpus"]["tags"]["fixed"]) == (False, 1)
