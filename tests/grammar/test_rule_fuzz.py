"""Any text gives rules or a located error, and what parses survives every tool.

docs/architecture.md says how to run these for longer.
"""

import os
import re
import signal
from collections import Counter
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from random import Random

import language_cases
import pytest
from rule_cases import TABLE, random_rules, random_tree

from metatag.compiler.analysis.equivalence import counter_example, unmatched
from metatag.compiler.build import to_program
from metatag.compiler.checks.check import check_source
from metatag.compiler.checks.examples import unsound_examples
from metatag.compiler.passes import simplify
from metatag.compiler.targets.tree import format_tree
from metatag.editors.advice import completions, hover
from metatag.grammar.diagnostics import RuleError, render
from metatag.grammar.formatter import format_source
from metatag.grammar.parser import parse, parse_leniently
from metatag.grammar.printer import format_rules
from metatag.review.report.data import describe
from metatag.review.rule_stats import Profile
from metatag.runtime.errors import InputError
from metatag.runtime.tags.tagset import read_table

#: A case that takes this many seconds of processor time counts as a hang.
HANG = 10
FEATURES = """Word Lower Prev_Word Suffix2 Shape First Next2_Last POS_1 POS_2 Case_1 Prev_Case_2 Agree_Case
    Tag_1 Lemma_2 Votes_3 Majority_1 Tag POS Case Prev_Case Next_POS Prev[V]_Case_2
    Next[S]_Tag_1 Gender[psor]_1 Clause[N+Case:dative]_Lower_2 ClauseNext[Case:Gen]_POS_1"""
VALUES = (
    r"""0 a N V S dative locative Gen yes no 2 title Sl Ncfdn IN if čas "," "#" "\"" "a b" "" "\u0000" A"""
)
MARKS = """IF AND THEN ELSE SET TAG TAGSET NOT IN of UD Tagger Tagger1 Tagger999 Majority Lemma Score
    Candidates = != += => == @ { } ( ) , % # " ' \\ “ ” „ ‘ ’ [ ] _ - + . −1 0 1e9 100 (0.5)
    (1) Agree_ Prev_ OR MATCHES BARRIER REMOVE TAGGERS Vote UPOS XPOS Feats : Prev( Head( Head_ )_Case
    Field[misc] Deprel \\1 \\w * | ^ (?i) one _two RULE EXAMPLE COUNTEREXAMPLE INCLUDE FROM LEXICON ;"""
PIECES = [
    *MARKS.split(),
    *("\n", "\n\n", "\n\t", "\t", "  ", "\r", "\r\n", "\0", "\x0c", "\x1c", "\x85", "\xa0", "\u2028"),
    *("\ufeff", "\u030c", "\u0338", "\u037e", "\u1fef", "\u2000", "İ", "ſ", "ß", "٣", "²", "😀", "9" * 30),
]


def grammatical_rules(random):
    pick, features, values = random.choice, FEATURES.split(), re.findall(r'"(?:\\.|[^"])*"|\S+', VALUES)
    features = random.sample(features, random.randint(2, 8))

    def group():
        return "{" + ", ".join(random.sample(values, random.randint(1, 3))) + pick(["}", ",}"])

    def condition():
        operand = pick([f"= {pick(values)}"] * 3 + [f"!= {pick(values)}", f"= @{pick(features)}"])
        return f"{pick(features)} {pick([operand] * 4 + [f'IN {group()}', f'NOT IN {group()}', 'IN A'])}"

    def outcome():
        chosen = f"{pick(['Tagger', 'Lemma'])} = {pick(['Tagger1', 'Tagger2', 'Majority'])}"
        weight = f"Score += {pick(['1', '-0,25', '+999999999.000000001'])}"
        later = [weight, f"Candidates += {group()}", f"Case = {pick(values)}", f"Tag = @{pick(features)}"]
        return pick([chosen] * 4 + later) + pick(["", "", " (9 %)", " (100,0% of 7)"])

    lines = [pick(["", "", "TAGSET UD", "TAG Sl Preposition Case=locative"]), f"SET A = {group()}"]
    for _ in range(random.randint(1, 5)):
        conditions = " AND ".join(condition() for _ in range(random.randint(1, 3)))
        name = pick(["", "", "", f"RULE r{len(lines)} "])
        lines.append(name + pick([f"IF {conditions} THEN"] * 6 + ["ELSE"]) + " " + outcome())
        if random.random() < 0.2:
            analysis = pick(["", "()", f"({pick(values)}; Case={pick(values)})", f"(Sl => {pick(values)})"])
            lines.append(f"{pick(['', 'COUNTER'])}EXAMPLE {{{pick(values)}{analysis} {pick(values)}}}")
    gaps = [" "] * 30 + ["\n", "  ", " # note\n"]
    return "\n".join(
        [lines[0], *(re.sub(r" (?=[A-Z{@=!])", lambda _: pick(gaps), each) for each in lines[1:])]
    )


def whole_language(random):
    text = language_cases.random_rules(random, weighted=random.random() < 0.2)
    return re.sub(r" (?=AND|or|and|THEN|BARRIER)", lambda _: random.choice([" "] * 12 + [" # note\n"]), text)


def grammatical_tree(random):
    lines, depth, unit = [], -1, random.choice(["\t", "  "])
    for _ in range(random.randint(1, 8)):
        depth = random.randint(0, depth + 1)
        test = f"{random.choice(FEATURES.split()[:16])} = {random.choice([*VALUES.split(), *PIECES[:40]])}"
        verdict = f"Tagger{random.randint(1, 3)} ({random.choice(['1', '0', '.5', '0,798'])})"
        lines.append(
            f"{unit * depth}{test} => {verdict}{random.choice(['', '', ' # note', chr(10) + '# note'])}"
        )
    return "\n".join(lines)


@cache
def samples(tree):
    """The bundled files, the published tree, and any files that METATAG_FUZZ_RULES lists."""
    paths = [*TABLE.parent.glob("*.rules"), TABLE.with_name("decision-tree.txt")]
    paths += Path(os.environ.get("METATAG_DATA", "missing")).glob("jos/decision-tree.txt")
    paths += map(Path, os.environ.get("METATAG_FUZZ_RULES", "").split())
    texts = [path.read_text("utf-8") for path in sorted(paths)]
    return [re.split(r"(?m)^(?=IF |\S+ = )", text) for text in texts if ("=> Tagger" in text) == tree]


def excerpt(random, tree):
    parts = random.choice(samples(tree))
    start = random.randrange(len(parts))
    return "".join("".join(parts[start : start + 6]).splitlines(True)[:40])


def mutated(random, text):
    for _ in range(random.choice([0, 1, 1, 1, 2, 5])):
        at, other = random.randint(0, len(text)), random.randint(0, len(text))
        added = random.choice(["", random.choice(PIECES), f" {random.choice(PIECES)} ", text[other:][:30]])
        text = (
            text[:at] + added * random.choice([1] * 20 + [2, 300]) + text[at + random.choice([0, 0, 1, 4]) :]
        )
    return text


def assert_located(problems, source):
    lines = source.split("\n")
    for problem in problems:
        line, column, end_line, end_column = problem.span
        assert 1 <= line <= end_line <= len(lines) and (line, column) <= (end_line, end_column), problem
        assert 1 <= column <= len(lines[line - 1]) + 1 and problem.message, problem
    render(problems, "a.rules", source)


def survive(text, table, random):
    """Run every tool on a text, and say how far it got."""
    checked = check_source(text, str(TABLE.with_name("a.rules")), table)
    rules, lines = checked.rules, checked.rules.source.split("\n")
    assert_located(checked.diagnostics, rules.source)
    line = random.randint(1, len(lines))
    column = random.randint(1, len(lines[line - 1]) + 1)
    completions(checked, lines, line, column)
    hover(checked, line, column)
    if parse_leniently(text)[1]:
        with suppress(RuleError):
            parse(format_source(text))
        return "refused"
    formatted = format_source(text)
    assert parse(formatted).rules == rules.rules
    assert format_source(formatted) == formatted and formatted.count("note") == text.count("note")
    try:
        printed = format_rules(rules)
    except RuleError as error:
        assert rules.is_tree
        assert_located(error.diagnostics, rules.source)
        return "parsed"
    assert parse(printed).rules == rules.rules
    if any(problem.code in ("E013", "E014", "E022") for problem in checked.diagnostics):
        return "parsed"
    short = parse(format_rules(simplify(rules)))
    assert counter_example(rules, short, checked.tagset) is None
    assert unmatched(rules, short) == ([], [])
    try:
        tree = format_tree(rules)
    except RuleError as error:
        assert_located(error.diagnostics, rules.source)
    else:
        assert counter_example(rules, parse(tree), checked.tagset) is None
    errors = [problem for problem in checked.diagnostics if problem.severity == "error"]
    try:
        program = to_program(rules, table, every_rule=random.random() < 0.5)
    except (RuleError, InputError) as error:
        # Only running settles that rules without a tagset need UD's values.
        assert errors or checked.tagset is None, error
        return "parsed"
    # Only a merge of several inputs refuses a file without an ELSE, and only `test` an unsound example.
    in_examples = list(unsound_examples(rules, checked.tagset))
    assert all(error.code == "E023" or error in in_examples for error in errors)
    program.module["decide"]({})
    describe(rules, program.tagset, Profile(), str)
    return "compiled"


@contextmanager
def deadline():
    def hang(*_):
        raise TimeoutError

    previous = signal.signal(signal.SIGVTALRM, hang)
    signal.setitimer(signal.ITIMER_VIRTUAL, HANG)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


def case(seed, tree):
    random = Random(seed)
    makers = [grammatical_tree, random_tree] if tree else [grammatical_rules, random_rules, whole_language]
    text = random.choice([*makers, lambda random: excerpt(random, tree)])(random)
    return mutated(random, text), random.choice([None, known_table()]), random


@cache
def known_table():
    return read_table(TABLE)


@pytest.mark.parametrize(
    "text",
    [
        "IF POS_1 = @Case_2 AND POS_1 IN {N, A} AND Shape = @Case_2 THEN Tagger = Tagger1",
        "\ufeff\ufeff\ufeffPOS_1 = V => Tagger2 (0.750)\n\ufeff\ufeffPOS_1 = N => Tagger1 (1)",
    ],
)
def test_rare_texts_survive(text):
    assert survive(text, None, Random(0)) == "compiled"


@pytest.mark.parametrize("prefix", ["Head_", "Prev[V]_"])
def test_a_long_chain_of_prefixes_is_refused(prefix):
    assert survive(f"IF {prefix * 1000}Word = a THEN UPOS = X", None, Random(0)) == "parsed"


@pytest.mark.parametrize("keyword", ["LEXICON", "INCLUDE", "TAGSET", "SET A FROM"])
def test_a_path_too_long_for_the_system_is_a_located_error(keyword):
    [problem] = check_source(f"ELSE Tagger = Tagger1\n{keyword} {'a' * 5000}\n").diagnostics[-1:]
    assert (problem.severity, problem.span.line) == ("error", 2)


def test_a_value_in_lower_case_is_never_one_of_several():
    text = """IF Case_2 = dative AND Case_2 != locative THEN Lemma = Majority
        IF Case_2 = Gen AND Case_2 = 0 THEN Tagger = Majority"""
    assert "locative" not in format_rules(simplify(parse(text)))
    assert survive(text, None, Random(0)) == "parsed"


@pytest.mark.parametrize("tree", [False, True], ids=["rules", "tree"])
def test_any_text_gives_rules_or_a_located_error(tree, seeds):
    reached = Counter()
    for seed in seeds(300):
        text, table, random = case(seed, tree)
        try:
            with deadline():
                reached[survive(text, table, random)] += 1
        except Exception as error:
            error.add_note(f"seed {seed}: {text!r}")
            raise
    print(dict(reached))
    assert min(reached[stage] for stage in ("refused", "parsed", "compiled")) >= 20
