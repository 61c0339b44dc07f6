"""Reviews of a large file, or of folders, print on all cores what they print on one."""

import multiprocessing
import random
import re
from collections import Counter

import pytest
from large_texts import FORMATS, RULES, answered, as_tg3, text, watch_parts

import metatag
from metatag.cli.main import command_parser
from metatag.review.commonest import Commonest
from metatag.review.inputs import Inputs

WHERE = "--where XPOS=NN&AND&Prev_XPOS_2=VB"
COMMANDS = [
    "eval --rules a.rules GOLD",
    "eval --rules a.rules --json",
    f"search {WHERE} --rules a.rules GOLD",
    f"search {WHERE} --tsv GOLD",
    f"search {WHERE} --json",
    f"search {WHERE} --by Next_XPOS --by XPOS_2",
    f"search {WHERE} --count",
    "report --rules a.rules GOLD",
    "ask -n 30",
    "ask -n 30 --rules a.rules",
]


@pytest.fixture(autouse=True)
def parts(monkeypatch, write, tmp_path):
    monkeypatch.chdir(tmp_path)
    write("a.rules", RULES)
    return watch_parts(monkeypatch)


@pytest.fixture
def printed(capfd):
    def printed(command, inputs, jobs, gold=None):
        name, *words = (word.replace("&", " ") for word in command.replace("GOLD", "").split())
        words += ["--gold", gold] if gold and "GOLD" in command else []
        args = command_parser(name).parse_args([*map(str, [*inputs, *words, "--jobs", jobs])])
        try:
            status = args.run(args)
        except metatag.Error as error:
            status = str(error)
        return status, *capfd.readouterr()

    return printed


def files(write, suffixes, gaps=0.0, seed=1, size=2_000):
    """The last is the gold."""
    return [write(f"{k}.{each}", text(each, seed, k, gaps * k, size)) for k, each in enumerate(suffixes)]


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(("suffixes", "gaps"), [("xml vert xml", 0), ("conllu conllu conllu", 0.002)])
def test_one_large_text(write, printed, parts, command, suffixes, gaps):
    *inputs, gold = files(write, suffixes.split(), gaps)
    found = printed(command, inputs, 2, gold)
    # Where there are gaps, the second tagger is also scored alone.
    assert parts == [2] * (2 if gaps and "--rules a.rules GOLD" in command and "search" not in command else 1)
    assert found[0] == 0 and found[1] and ("gaps" in found[2]) == bool(gaps)
    assert found == printed(command, inputs, 1, gold)


@pytest.mark.parametrize("gold", ["", "GOLD"])
@pytest.mark.parametrize("words", [3_000, 11_000])
def test_a_report_is_the_same_where_its_tallies_overflow(write, printed, parts, monkeypatch, gold, words):
    monkeypatch.setattr("metatag.review.rule_stats.MAX_WORDS", words)
    monkeypatch.setattr("metatag.review.effects.kinds.KindTally._MOST", 2)
    write("a.rules", "ELSE Tagger = Tagger2\n")
    *inputs, right = files(write, ["xml"] * 3, size=1_700)
    found = printed(f"report --rules a.rules {gold}", inputs, 2, right)
    assert parts == [2] and "The search knows the words of the first" in found[1]
    assert found == printed(f"report --rules a.rules {gold}", inputs, 1, right)


def test_differences_are_counted_exactly_however_many_there_are(write, parts, monkeypatch):
    monkeypatch.setattr("metatag.review.agreement.WAITING", 100)
    inputs = files(write, ["xml"] * 2)
    lemmas = re.sub(r'lemma="word(\d*7)"', r'lemma="other\1"', inputs[1].read_text())
    inputs[1].write_text(lemmas)
    counts = Counter(re.findall(r'lemma="other(\d+)"', lemmas))
    expected = [((f"word{n}", f"other{n}"), counts[n], f"word{n}") for n in sorted(counts)]
    expected.sort(key=lambda difference: -difference[1])
    for jobs in 1, 2:
        assert metatag.evaluate(inputs, jobs=jobs).layers["Lemma"][1, 2].differences == expected[:10]
    assert parts == [2] and expected[0][1] > 1


def test_gold_tags_beside_the_taggers(write, printed, parts):
    inputs = [write("a.tg3", as_tg3(text("vert", 1, 1, size=6000)))]
    assert printed(COMMANDS[0], inputs, 3) == printed(COMMANDS[0], inputs, 1)
    assert parts == [3]


@pytest.mark.parametrize("command", ["eval --rules a.rules", "eval GOLD", "ask -n 30"])
def test_answers_find_their_tokens(write, tmp_path, printed, parts, command):
    *inputs, gold = files(write, ["conllu"] * 3)
    command += f" --answers {answered(inputs, tmp_path / 'answers.tsv')}"
    found = printed(command, inputs, 2, gold)
    assert found[0] == 0 and parts == [2]
    assert found == printed(command, inputs, 1, gold)


def test_a_late_error_is_that_of_one_core(write, printed, parts):
    *inputs, gold = files(write, ["xml"] * 3)
    write(gold.name, gold.read_text().replace('<s n="1800">', "<s><x>"))
    found = printed(COMMANDS[0], inputs, 2, gold)
    assert "2.xml:" in found[0] and not parts
    assert found == printed(COMMANDS[0], inputs, 1, gold)


@pytest.fixture
def folders(write, monkeypatch):
    """Gives the number of tokens in each run of files that a worker read."""
    for number in range(9):
        for k, folder in enumerate(["a", "b", "gold"]):
            write(f"{folder}/{number}.conllu", text("conllu", number, k, 0.002 * k, 20 + 10 * number))
    write("a/3.lone.conllu", text("conllu", 1, 0, size=5))
    write("b/5.conllu", "")
    runs, add = [], Inputs._add
    monkeypatch.setattr(
        Inputs, "_add", lambda self, *found: (runs.append(found[0].tokens), add(self, *found))
    )
    return runs


@pytest.mark.parametrize("command", COMMANDS)
def test_folders(printed, folders, command):
    found = printed(command, ["a", "b"], 2, "gold")
    assert len(folders) > 3 and found[0] == 1 and found[2].count("skipped") == 2
    assert found == printed(command, ["a", "b"], 1, "gold")


def test_small_inputs_start_no_process(run, write):
    for name in "a/1.tsv", "a/2.tsv", "b/1.tsv", "b/2.tsv":
        write(name, "cat\tNN\n")
    script = "import metatag, sys; metatag.evaluate(sys.argv[1:]); print('multiprocessing' in sys.modules)"
    for inputs in ["a", "b"], ["a/1.tsv", "b/1.tsv"]:
        assert run("-c", script, *inputs, command="python").stdout == "False\n"


def test_a_file_that_fails_midway_ends_a_folder_s_review(write, printed, folders):
    for folder in "a", "b":
        write(f"{folder}/7.conllu", text("conllu", 1, 0, size=1000) + "broken\n" * (folder == "b"))
    found = printed(f"search {WHERE}", ["a", "b"], 2)
    assert folders and "b/7.conllu:" in found[0] and "a/6.conllu:" in found[1]
    assert found == printed(f"search {WHERE}", ["a", "b"], 1)


@pytest.mark.parametrize("bare", ["0", "2"])
@pytest.mark.parametrize("jobs", [1, 2])
def test_a_folder_has_gold_tags_in_all_files_or_in_none(write, bare, jobs):
    for name in "012":
        rows = "word\ttag1\ttag2\nx\tNN\tVB\n" if name == bare else "word\tgold\ttag1\ttag2\nx\tNN\tNN\tVB\n"
        write(f"mixed/{name}.tsv", rows)
    with pytest.raises(metatag.Error, match=f"{bare}.tsv: there are no gold tags"):
        metatag.evaluate("mixed", jobs=jobs)


@pytest.mark.parametrize("command", [COMMANDS[0], COMMANDS[2], COMMANDS[5], *COMMANDS[-3::2]])
def test_workers_that_are_no_forks(write, printed, parts, monkeypatch, command):
    monkeypatch.setattr(multiprocessing, "get_start_method", lambda allow_none=False: "spawn")
    *inputs, gold = files(write, ["vert"] * 3, size=3_000)
    assert printed(command, inputs, 2, gold) == printed(command, inputs, 1, gold)
    assert parts == [2]


def test_random_texts(write, printed, seeds):
    for seed in seeds(3):
        chance = random.Random(seed)
        suffixes = chance.choices(list(FORMATS), k=chance.choice([3, 4]))
        *inputs, gold = files(write, suffixes, chance.choice([0, 0.001, 0.01]), seed, 3_000)
        command, jobs = chance.choice(COMMANDS), chance.choice([2, 3])
        assert printed(command, inputs, jobs, gold) == printed(command, inputs, 1, gold), seed


def test_the_commonest_are_counted_exactly_in_any_portions():
    chance = random.Random(0)
    kinds = [(f"é{int(chance.paretovariate(0.3)) % 5000}", chance.choice(["", "b"])) for _ in range(20_000)]
    with Commonest() as commonest:
        for start in range(0, len(kinds), 700):
            commonest.add((kind, n, start) for kind, n in Counter(kinds[start : start + 700]).items())
        commonest.add([(("other", "group"), 10**6, 0)], "another")
        largest = commonest.largest(300)
    expected = sorted(Counter(kinds).items(), key=lambda item: (-item[1], item[0]))[:300]
    assert [(kind, times) for kind, times, _ in largest] == expected
    assert all(details[0] == kinds.index(kind) // 700 * 700 for kind, _, details in largest)
