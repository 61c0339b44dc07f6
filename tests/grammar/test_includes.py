"""INCLUDE, word lists and rule names: what they mean, and that every position is in the right file."""

import json
from random import Random

import pytest
from review_cases import PAIR, RULES, TABLE
from rule_cases import random_rules

import metatag
from metatag.grammar.formatter import format_source
from metatag.grammar.parser import parse, read

MAIN = 'INCLUDE "parts/verbs.rules"\n\nRULE otherwise\nELSE Tagger = Tagger2\n'
VERBS = "# Verbs.\n\nRULE trust-one\nIF POS_1 = V THEN Tagger = Tagger1\n"


@pytest.fixture
def main(write):
    write("parts/verbs.rules", VERBS)
    return write("main.rules", MAIN)


def findings(path):
    found = metatag.check_file(path).diagnostics
    return [(each.code, each.file.removeprefix(f"{path.parent}/"), *each.span[:2]) for each in found]


def split(own, name, random, write, places):
    """Write some lines as files that include one another, and note the place of each."""
    text = [""] * random.randint(0, 2)
    while own:
        if random.random() < 0.3 and name.count("/") < 4:
            size, inner = random.randint(1, len(own)), f"d{len(text)}/part.rules"
            split(own[:size], name.removesuffix("part.rules") + inner, random, write, places)
            text, own = [*text, f'INCLUDE "{inner}"'], own[size:]
        else:
            text, own = [*text, own[0]], own[1:]
            places.append((name, len(text)))
    return write(name, random.choice(["", "\ufeff"]) + random.choice(["\n", "\r\n"]).join(text))


def test_rules_split_over_files_are_the_same_rules_on_their_own_lines(seeds, write):
    for seed in seeds(60):
        random = Random(seed)
        lines, places = random_rules(random).splitlines(), []

        path = split(lines, "part.rules", random, write, places)
        rules = read(path)
        assert rules == parse("\n".join(lines)), seed
        found = [rules.locate(statement.span.line) for statement in rules.statements]
        assert found == [(str(path.parent / name), line) for name, line in places], seed


def test_a_mistake_is_shown_in_its_own_file(run, write, main):
    write("parts/verbs.rules", "\n\nIF Shape = rond THEN Tagger = Tagger1\nIF = THEN\n")
    assert findings(main) == [("E012", "parts/verbs.rules", 3, 12), ("E006", "parts/verbs.rules", 4, 4)]
    shown = run("merge", *PAIR, "--rules", "main.rules", status=1).stderr
    assert "parts/verbs.rules:4:4: error E006" in shown and "  | IF = THEN" in shown
    record = json.loads(run("check", "main.rules", "--json", status=1).stdout)[0]
    assert (record["file"], record["line"], record["source"][:8]) == ("parts/verbs.rules", 3, "IF Shape")


def test_a_message_cites_the_other_file(run, write, main):
    write("parts/verbs.rules", "\nRULE otherwise ELSE Tagger = Tagger1\n")
    shown = run("check", "main.rules", status=1).stdout
    assert (
        "main.rules:3:1: error E019: this rule never fires: it follows the ELSE on line 2 of parts/" in shown
    )
    assert "main.rules:3:6: error E031: another rule is named otherwise" in shown


@pytest.mark.parametrize(
    ("included", "place", "message"),
    [
        (
            'INCLUDE "../main.rules"',
            "parts/verbs.rules:1:9",
            "main.rules → parts/verbs.rules → parts/../main",
        ),
        ("INCLUDE verbs.rules", "parts/verbs.rules:1:9", "the files include each other"),
        ("INCLUDE absent.rules", "parts/verbs.rules:1:9", "there is no file parts/absent.rules"),
        ('INCLUDE "."', "parts/verbs.rules:1:9", "there is no file"),
        ('SET A FROM "absent.txt"', "parts/verbs.rules:1:12", "there is no file parts/absent.txt"),
        ("POS_1 = V => Tagger2 (0.750)", "main.rules:1:9", "holds no IF/THEN rules"),
        ("# \u010d".encode("cp1250"), "main.rules:1:9", "line 1 of parts/verbs.rules is not UTF-8"),
    ],
)
def test_what_cannot_be_included_is_refused(run, write, main, included, place, message):
    write("parts/verbs.rules", included)
    shown = run("compile", "main.rules", status=1).stderr
    assert f"{place}: error E030" in shown and message in shown


def test_a_shared_file_is_read_once_and_may_name_the_tagset_and_the_taggers(write):
    write("tags/table.tbl", TABLE.read_bytes())
    write("tags/sets.rules", "TAGGERS one, two\nTAGSET table.tbl\nSET A = {genitive}\nSET Unused = {a}")
    write("a.rules", "TAGGERS one, two\nINCLUDE tags/sets.rules\nIF Case_one IN A THEN Tagger = one")
    text = (
        "TAGGERS one, two\nTAGSET tags/table.tbl\nINCLUDE a.rules\nINCLUDE tags/sets.rules\nELSE Tagger = two"
    )
    assert findings(write("main.rules", text)) == []
    write("a.rules", "TAGGERS two, one\n")
    assert findings(write("main.rules", text)) == [("E009", "a.rules", 1, 1)]


def test_a_tagger_of_another_file_is_never_written_as_a_tag(write):
    write("a.rules", "IF Word = a THEN UPOS = Stanza")
    main = write("main.rules", "TAGGERS Stanza, Spacy\nINCLUDE a.rules\nELSE Tagger = Spacy")
    assert ("E009", "a.rules", 1, 25) in findings(main)


def test_a_missing_else_is_added_to_the_including_file(write, main):
    write("main.rules", 'INCLUDE "parts/verbs.rules"\n')
    assert findings(main) == [("E023", "", 1, 28)]


def test_a_module_carries_what_it_includes_and_notes_a_change(run, write, main, tmp_path):
    write("words.txt", "gori\n")
    write("main.rules", f"SET Words FROM words.txt\nIF Lower IN Words THEN Tagger = Tagger2\n{MAIN}")
    merged = run("merge", *PAIR, "--rules", "main.rules").stdout
    run("compile", "main.rules", "-o", "main.py")
    assert "has changed" not in run("merge", *PAIR, "--rules", "main.py").stderr
    write("words.txt", "je\n")
    assert "words.txt has changed since main.py" in run("merge", *PAIR, "--rules", "main.py").stderr
    assert run("merge", *PAIR, "--rules", "main.rules").stdout != merged
    for name in ("words.txt", "parts/verbs.rules", "main.rules"):
        (tmp_path / name).unlink()
    assert run("merge", *PAIR, "--rules", "main.py").stdout == merged


@pytest.mark.parametrize(
    "command", [["merge", *PAIR, "--rules"], ["compile"], ["rules"], ["check"], ["test"]]
)
def test_no_output_replaces_an_included_file(run, main, command):
    run(*command, main, "-o", "parts/verbs.rules", status=1)
    assert (main.parent / "parts/verbs.rules").read_text() == VERBS


@pytest.mark.parametrize("rules", ["main.rules", "main.py"])
def test_reviews_cite_names_and_files(run, main, rules):
    run("compile", "main.rules", "-o", "main.py")
    run("merge", *PAIR, "--rules", rules, "--trace", "trace.jsonl", "-o", "out.xml")
    records = map(json.loads, (main.parent / "trace.jsonl").read_text().splitlines())
    cited = {(each["rule_name"], each.get("rule_file"), each["line"]) for each in records}
    assert cited == {("trust-one", "parts/verbs.rules", 3), ("otherwise", None, 3)}
    explain = ["explain", *PAIR, "--rules", rules]
    shown = run(*explain, "--rule", "trust-one").stdout
    assert "by trust-one (parts/verbs.rules:3)" in shown and "otherwise" not in shown
    shown = run(*explain, "--line", 3).stdout
    assert "by otherwise (main.rules:3)" in shown and "trust-one" not in shown
    assert 'did you mean "trust-one"?' in run(*explain, "--rule", "trust-on", status=1).stderr


def test_diff_cites_names_and_files(run, main):
    shown = run("diff", "main.rules", RULES, "--corpus", *PAIR, status=1).stdout
    assert "(otherwise, line 3) →" in shown
    found = metatag.diff(main, main.with_name("parts") / "../main.rules")
    assert found.equivalent


def test_a_word_list_as_people_save_it(write):
    write("words.txt", "\ufeff# Modal verbs\r\ncan\t120\r\n\r\n may \r\n#\r\nc\u030cas\r\nad hoc")
    rules = read(write("main.rules", 'SET A FROM "words.txt"\nIF Lower IN A THEN UPOS = AUX'))
    assert [value.text for value in rules.sets["A"].values] == ["can", "may", "#", "\u010das", "ad hoc"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", '```\ncan\n,\n"\n1,5\n```\n'),
        ("a.tsv", '"can"\t"9"\n","\t"8"\n""""\t"7"\n"1,5"\t"1"\n'),
        ("a.txt", 'can,9\n",",8\n"""",7\n"1,5",1\n'),
        ("a.txt", 'can;9;0,5\n,;8;0,4\n"""";7;0,3\n1,5;1;0,1\n'),
        ("a.csv", 'can,AUX\n",",PUNCT\n"""",PUNCT\n"1,5",NUM\n'),
    ],
)
def test_a_word_list_from_a_spreadsheet_or_a_chat(write, name, text):
    write(name, text)
    rules = read(write("main.rules", f'SET A FROM "{name}"\nIF Lower IN A THEN UPOS = AUX'))
    assert [value.text for value in rules.sets["A"].values] == ["can", ",", '"', "1,5"]


@pytest.mark.parametrize(
    "rule",
    [
        "IF Lower IN A THEN Tagger = Tagger1",
        'IF Lower NOT IN A OR Prev_Lower IN A THEN Lemma = "x"',
        'IF Prev(Lower IN A) THEN Lemma = "x"',
        "IF Lower IN A AND Tag = @Tag_1 THEN Score += 1",
        "IF Lower NOT IN A AND Tag = @Tag_1 THEN Score += 1",
    ],
)
def test_a_long_word_list_does_what_a_short_one_does(run, write, rule):
    main = write("main.rules", f"SET A FROM words.txt\n{rule}\nELSE Tagger = Tagger2\n")
    words = "je\nv\nna\nhotel\ngori\n"
    merged = []
    for listed in ("none", words, words + "".join(f"w'\"\\{n}\n" for n in range(1000))):
        write("words.txt", listed)
        merged.append(run("merge", *PAIR, "--rules", main).stdout)
    assert merged[0] != merged[1] == merged[2]


def test_a_module_holds_a_long_word_list_once(run, write):
    write("words.txt", "".join(f"word{n}\n" for n in range(1000)))
    rules = "".join(f'IF {name} IN A THEN Lemma = "x"\n' for name in ("Word", "Lower", "Prev_Lower"))
    assert run("compile", write("main.rules", f"SET A FROM words.txt\n{rules}")).stdout.count("word999") == 1


def test_a_file_that_starts_with_any_statement_is_no_tree():
    assert not parse("ALLOW NOUN _\nIF Lower = a THEN UPOS = DET\nEXAMPLE {a(X => DET)}").is_tree


def test_a_word_that_can_never_match_is_shown_in_its_list(write):
    write("words.txt", "rome\n  Paris\n")
    main = write(
        "main.rules", 'SET A FROM "words.txt"\nIF Lower IN A THEN UPOS = PROPN\nELSE Tagger = Tagger1'
    )
    assert findings(main) == [("E012", "words.txt", 2, 3)]


def test_fmt_reads_no_other_file_and_rules_prints_them_all(run, main):
    text = 'INCLUDE "a"\nINCLUDE "b"  # why\n\nSET A FROM "c"\n\nRULE last\nELSE Tagger = Tagger1\n'
    assert format_source("include a include b # why\nset A from c rule last else Tagger = Tagger1") == text
    assert run("rules", main).stdout == VERBS + MAIN.partition("\n")[2]
