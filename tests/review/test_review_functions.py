"""The function behind each command that reviews rules."""

import pytest
from review_cases import EXAMPLE, GOLD, PAIR, RULES, TABLE, THREE

from metatag import convert_rules, diff, evaluate, explain, report
from metatag.runtime.errors import InputError
from metatag.runtime.formats.reader import Options


def test_each_takes_paths_and_prints_nothing(tmp_path, capfd):
    assert evaluate(PAIR, RULES, gold=GOLD).tags.accuracy == 90 / 96
    [hotel] = explain(PAIR, RULES, word="hotel")
    assert hotel.reasons[0].line == 24
    first, every = explain(PAIR, RULES, limit=3), explain(PAIR, RULES, limit=None)
    assert (first, first.more, len(every), every.more) == (every[:3], True, 26, False)
    assert diff(RULES, RULES).equivalent
    assert diff(RULES, EXAMPLE / "decision-tree.txt", corpus=PAIR, tagset=TABLE).corpus.changes["tag"].changed
    assert report(PAIR, RULES, tmp_path / "a.html", gold=GOLD).rules[2].harm == 2
    assert capfd.readouterr() == ("", "")


def test_one_input_and_one_option_need_no_list(write):
    corpus = write("a.txt", THREE.replace("a\t", "ž\t", 1).encode("cp1250"))
    assert evaluate(corpus, EXAMPLE / "majority.rules", options=Options(encoding="cp1250")).tags.correct == 2


def test_the_result_holds_the_notes(write, tmp_path):
    pair = [PAIR[0], write("2.xml", PAIR[1].read_text("utf-8").replace(">juho<", ">juha<"))]
    results = [
        evaluate(pair, RULES, gold=GOLD),
        explain(pair, RULES),
        diff(RULES, RULES, corpus=pair),
        report(pair, RULES, tmp_path / "a.html"),
    ]
    assert all("do not pair up: 1" in result.notes[0] for result in results)
    assert diff(RULES, RULES).notes == []


def test_a_named_table_is_not_overwritten(write):
    table, rules = write("tagset.tbl", TABLE.read_bytes()), write("a.rules", RULES.read_bytes())
    for overwrite in (lambda: report([], rules, table), lambda: convert_rules(rules, table)):
        with pytest.raises(InputError, match="would replace an input"):
            overwrite()


def test_gold_without_a_corpus_is_wrong_usage(run):
    assert "--gold needs --corpus" in run("diff", RULES, RULES, "--gold", GOLD, status=2).stderr


def test_one_file_given_twice_is_noted():
    assert evaluate([PAIR[0], GOLD], RULES, gold=GOLD).notes == ["inputs 2 and 3 are the same file"]
