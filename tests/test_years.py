"""The year tagger: the worked examples, the marks in each format, and its model files."""

import re
from pathlib import Path

import pytest

from metatag.learning.years.features import ORIGINAL_FEATURES, Number, Token, YearSettings
from metatag.learning.years.files import labelled_numbers, tag_years, train_years
from metatag.learning.years.marks import Names
from metatag.learning.years.model import YearModel
from metatag.learning.years.model_file import format_model, load_model
from metatag.runtime.errors import InputError
from metatag.runtime.formats.reader import Options

ORIGINAL = YearSettings(ORIGINAL_FEATURES, smoothing=0)
CANDIDATE = Number("1500-2100", "")
#: Model-labelled.
TRAINING = [
    "År/nn.neu 1921/rg/YEAR byggdes/vb.prt huset/nn av/pp 40/rg/NUM snickare/nn.utr",
    "Året/nn 1875/rg/YEAR kom/vb 300/rg/NUM arbetare/nn",
    "1800/rg/NUM arbetare/nn strejkade/vb på/pp 30-talet/nn/YEAR",
    "1650/rg/NUM soldater/nn kom/vb på/pp 70-talet/nn/YEAR",
    "Av/pp 250/rg/NUM arbetare/nn fick/vb 3,5/rg/YEAR och/kn 17/rg/SKIP",
]


def table(*sentences, header="word\ttag\ttype\n", width=3):
    rows = ([[*token.split("/"), "_"][:width] for token in sentence.split()] for sentence in sentences)
    return header + "".join("".join("\t".join(row) + "\n" for row in each) + "\n" for each in rows)


@pytest.fixture
def model(write):
    return train_years(write("train.tsv", table(*TRAINING)))


@pytest.fixture
def tag(model, write, tmp_path):
    """Tag a text. Each probability comes back as P."""

    def tag(name, text, **options):
        tag_years(model, write(name, text), tmp_path / "out", **options)
        return re.sub(r"0\.[5-9]\d{3}|1\.0000", "P", (tmp_path / "out").read_bytes().decode())

    return tag


def test_candidates():
    def is_candidate(word, settings=ORIGINAL):
        return bool((number := settings.number(word)) and number.is_candidate)

    assert all(map(is_candidate, ["1943", "43", "03", "0", "50-tal", "1900-TALET", "1960s", "60’s"]))
    assert not any(map(is_candidate, ["12345", "043", "0123", "3,5", "1.5", "1 5", "5th", "²", "9" * 5000]))
    finnish = YearSettings(suffixes=["-luku"])
    assert is_candidate("1950-luku", finnish)
    assert not is_candidate("50-tal", finnish)


def test_neighbours_are_bare_classes_and_numbers_are_neutral(write):
    text = table("År/nn.neu.sin.ind.nom 1983/rg/YEAR grundades/vb.prt.sfo", "1/rg/NUM 1990/yr/YEAR ./.")
    found = [each.values for each, _ in labelled_numbers(write("a.tsv", text))]
    classes = [(values["left-class"], values["right-class"]) for values in found]
    assert classes == [("nn", "vb"), ("<edge>", "?"), ("?", ".")]


@pytest.mark.parametrize(
    ("tag", "length", "expected"),
    [("NN|UTR", 0, "NN"), ("Ncmsn", 1, "N"), ("UPosTag=ADP|Case=Loc", 0, "ADP")],
)
def test_word_classes(tag, length, expected):
    values = YearSettings(class_length=length).describe([Token("x", tag)], CANDIDATE, None)
    assert values["left-class"] == expected


def counted(settings, years, numerals):
    model = YearModel(settings)
    for is_year, pairs in ((True, years), (False, numerals)):
        for left, right in pairs.split():
            model.add({"left-class": left, "right-class": right}, is_year)
    return lambda left, right: model.classify(
        CANDIDATE, {"shape": CANDIDATE.shape, "left-class": left, "right-class": right}
    )


def test_the_worked_probability():
    classify = counted(ORIGINAL, "lr lr lx xx xx xx xx", "lr xx xx xx xx xx xx xx")
    assert classify("l", "r") == (True, pytest.approx(48 / 55))


def test_ties_and_two_zeros_are_numerals():
    assert counted(ORIGINAL, "lr", "lr")("l", "r") == (False, 0.5)
    classify = counted(ORIGINAL, "ab ab", "cd")
    assert classify("a", "d") == classify("a", "new") == (False, 0.5)
    assert classify("a", "b") == (True, 1)


def test_add_one_smoothing_ignores_unseen_values():
    classify = counted(YearSettings(ORIGINAL_FEATURES, smoothing=1), "ab ab", "cd")
    year, numeral = 2 / 3 * 3 / 4 * 1 / 4, 1 / 3 * 1 / 3 * 2 / 3
    assert classify("a", "d") == (True, pytest.approx(year / (year + numeral)))
    assert classify("new", "new") == (True, pytest.approx(2 / 3))


def test_the_worked_sentences(model, tag):
    assert model.totals == (4, 5)
    text = table(
        "År/nn 1983/rg grundades/vb företaget/nn av/pp 100/rg arbetare/nn",
        "1900/rg arbetare/nn fick/vb jobb/nn på/pp 50-talet/nn",
        "År/nn 12345/rg grundades/vb",
        header="",
        width=2,
    )
    assert re.findall(r"YEAR|NUM", tag("a.tsv", text)) == ["YEAR", "NUM", "NUM", "YEAR", "NUM"]


def test_the_end_of_a_range_follows_its_start(write):
    text = table("1892/n/YEAR –/p 94/n/YEAR", "40/n/NUM –/p 94/n/NUM", "50/n/NUM –/p 60/n/NUM 1900/n/YEAR")
    model = train_years(write("a.tsv", text), YearSettings({"shape": 1}))

    def is_year(first, second):
        number = model.settings.number(second)
        values = model.settings.describe([Token(first, "n"), Token("–", "p")], number, None)
        return model.classify(number, values).is_year

    assert [is_year("1776", "77"), is_year("76", "77"), is_year("5", "1999")] == [True, False, True]


def test_a_year_tag_can_stand_for_labels(write):
    path = write("a.tsv", table("År/nn 1983/yr 1984/yr 5/rg", header="", width=2))
    model = train_years(path, year_tag="yr")
    assert model.totals == (2, 1)
    assert set(model.counts["left-class"]) == {"nn", "?"}


def test_neighbours_survive_the_ends_of_blocks(write):
    text = table(*["a/x 1/n/NUM 2/n/NUM b/y"] * 8000)
    found = [
        (each.values["left-class"], each.values["right-class"])
        for each, _ in labelled_numbers(write("a", text))
    ]
    assert found == [("x", "?"), ("?", "y")] * 8000


def test_tei_gains_attributes_and_trains_again(tag, tmp_path):
    text = (
        "<TEI><s><w pos='nn'>&#197;r</w> <w pos='rg'{}>1983</w><!-- 7 --></s>\r\n<w pos='rg'{}>100</w></TEI>"
    )
    marked = text.format(' type="YEAR" cert="P"', ' type="NUM" cert="P"')
    assert tag("a.xml", text.format("", "")) == marked
    assert train_years(tmp_path / "out").totals == (1, 1)
    assert tag("a.xml", (tmp_path / "out").read_bytes()) == marked


def test_conllu_gains_keys_in_misc(tag, tmp_path):
    text = "# text = 5\n1\tÅr\t_\tNOUN\tnn\t_\t0\t_\t_\t_\n2\t1983\t_\tNUM\trg\t_\t1\t_\t_\t{}\n\n"
    text += "1\t100\t_\tNUM\trg\t_\t0\t_\t_\t{}\n"
    marked = text.format("SpaceAfter=No|type=YEAR|cert=P", "type=NUM|cert=P")
    assert tag("a.conllu", text.format("SpaceAfter=No", "_")) == marked
    assert train_years(tmp_path / "out").totals == (1, 1)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_column_files_gain_two_columns(tag, end):
    text = "\ufeffword\ttag\tlemma\n<s>\nÅr\tnn\tår\n1983\trg\t\n</s>\n\n100\trg\t100"
    marked = "\ufeffword\ttag\tlemma\ttype\tcert\n<s>\nÅr\tnn\tår\t_\t_\n1983\trg\t\tYEAR\tP\n</s>\n\n"
    marked += "100\trg\t100\tNUM\tP"
    assert tag("a.vert", text.replace("\n", end)) == marked.replace("\n", end)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.xml", '<s>\n<w pos="rg" type="card">5</w></s>', 'a.xml:2: "type" is in use .* --label'),
        ("a.xml", '<s>\n<w pos="rg" cert="high">5</w></s>', 'a.xml:2: "cert" is in use .* --probability'),
        ("a.tsv", table("5/rg/NUM"), 'a.tsv:1: "type" is in use'),
    ],
)
def test_other_annotation_is_never_replaced(tag, name, text, message):
    with pytest.raises(InputError, match=message):
        tag(name, text)
    assert "kind" in tag(name, text, names=Names("kind", "p"))
    with pytest.raises(InputError, match="two different names"):
        tag(name, text, names=Names('a="'))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (table("a/x 1983/rg/YAER"), "a.tsv:3: 1983 has the label 'YAER'"),
        (table("1983/rg/YEAR"), "needs years and numerals, but found 1 and 0"),
        (table("1983/rg", header="", width=2), "no column is named type"),
    ],
)
def test_bad_training_files(write, text, message):
    with pytest.raises(InputError, match=message):
        train_years(write("a.tsv", text))


def test_a_model_reads_back_whatever_its_words(write):
    settings = YearSettings({"left-word": 3, "right-word": 1}, 1e-5, (), 2)
    model = train_years(write("a.tsv", table('"\\/x 1/n/NUM #\x01=/y 1999/n/YEAR')), settings)
    loaded = load_model(write("m", "\ufeff" + format_model(model).replace("\n", "\r\n")))
    assert (loaded.settings, loaded.totals, loaded.counts) == (settings, model.totals, model.counts)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("metatag-years 1", "IF POS_1 = N", "m:1: this is not a year model"),
        ("metatag-years 1", "metatag-years 2", "m:1: the model has version '2'"),
        ("shape:2", "size", "m:2: 'size' is none of"),
        ("smoothing 0.1", "smoothing nan", "m:3: expected a number"),
        ("class-length 0\n", "", "m:5: expected the setting class-length"),
        ("years 4", "years 0", "m:6: a model needs"),
        ('suffix "" 2 5', 'suffix "" 2 -5', r"m:\d\d: expected a whole number"),
        ('suffix "" 2 5', 'suffix "" 2 6', r"m:\d\d: the counts of suffix add up to 4 years and 6"),
        ('suffix ""', 'suffix "talet"', r"m:\d\d: .* counted twice"),
        ('suffix ""', 'prefix ""', r"m:\d\d: 'prefix' is not among"),
        ('suffix ""', 'suffix "', r"m:\d\d: expected a feature"),
    ],
)
def test_a_damaged_model_names_its_line(model, write, old, new, message):
    with pytest.raises(InputError, match=message):
        load_model(write("m", format_model(model).replace(old, new)))


def test_a_model_cut_anywhere_is_refused(model, write):
    whole = format_model(model).encode().rstrip()
    for size in range(len(whole)):
        with pytest.raises(InputError, match=r"m:\d+: "):
            load_model(write("m", whole[:size]))


def test_the_commands(run, write, tmp_path):
    write("train.tsv", table(*TRAINING))
    trained = run("years", "train", "train.tsv", "--original", "--suffixes=-tal")
    assert "features left-class,right-class\nsmoothing 0\nsuffixes -tal\n" in trained.stdout
    assert "2 years and 5 numerals" in trained.stderr
    assert "--smoothing: expected" in run("years", "train", "train.tsv", "--smoothing", "x", status=2).stderr
    assert "would replace" in run("years", "train", "train.tsv", "-o", "train.tsv", status=1).stderr
    write("m", trained.stdout)
    assert "no word is a number" in run("years", "tag", "m", write("swapped.tsv", "rg\t1983\n")).stderr
    assert "would replace" in run("years", "tag", "m", "train.tsv", "-o", "m", status=1).stderr


def test_the_manual(run, write, tmp_path):
    page = (Path(__file__).parent.parent / "docs/years.md").read_text("utf-8")
    commands, script = (re.search(rf"```{kind}\n(.*?)```", page, re.S)[1] for kind in ("sh", "python"))
    write("labelled.tsv", table(*TRAINING))
    write("text.xml", '<s><w pos="nn">År</w><w pos="rg">1983</w></s>')
    for command in commands.splitlines():
        run(*command.split()[1:])
    marked = (tmp_path / "marked.xml").read_text("utf-8")
    assert 'type="YEAR"' in marked
    (tmp_path / "marked.xml").unlink()
    run("-c", script, command="python")
    assert (tmp_path / "marked.xml").read_text("utf-8") == marked


def test_accuracy_on_gum(data):
    options = Options(columns="word,-,tag,type")

    def correct(settings):
        model = train_years(data / "years/train.tsv", settings, options=options)
        numbers = list(labelled_numbers(data / "years/test.tsv", settings, options=options))
        assert (model.totals, len(numbers)) == ((463, 638), 242)
        return sum(model.classify(each.number, each.values).is_year == year for each, year in numbers)

    assert correct(ORIGINAL) == 194
    # The rule "four digits from 1000 to 2100" gets 225.
    assert correct(YearSettings()) > 225
