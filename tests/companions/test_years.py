"""The year tagger: the worked examples, the marks in each format, and its model files."""

import re
from random import Random

import pytest
from damage import damaged

from metatag.companions.years.commands import examples, fit, tag_years, train_years
from metatag.companions.years.model_file import format_model, load_model
from metatag.companions.years.numbers import number_reader
from metatag.companions.years.settings import DEFAULT, ORIGINAL, YearSettings
from metatag.runtime.errors import InputError
from metatag.runtime.formats.reader import Options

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
def model(write, tmp_path):
    assert train_years(write("train.tsv", table(*TRAINING)), tmp_path / "model") == (4, 5)
    return tmp_path / "model"


@pytest.fixture
def described(write):
    """Some features of each candidate in sentences whose words are all tagged x."""

    def described(text, *names):
        rows = (" ".join(f"{word}/x/NUM" for word in each.split()) for each in text.split("\n"))
        return [" ".join(map(values.get, names)) for values, _ in examples(write("a.tsv", table(*rows)))]

    return described


@pytest.fixture
def tag(model, write, tmp_path):
    """Tag a text. Each probability comes back as P."""

    def tag(name, text, **options):
        tag_years(model, write(name, text), tmp_path / "out", **options)
        return re.sub(r"0\.[5-9]\d{3}|1\.0000", "P", (tmp_path / "out").read_bytes().decode())

    return tag


def test_candidates():
    def is_candidate(word, settings=ORIGINAL):
        return bool((number := number_reader(settings.suffixes)(word)) and number.is_candidate)

    assert all(map(is_candidate, ["1943", "43", "03", "0", "50-tal", "1900-TALET", "1960s", "60’s"]))
    assert not any(map(is_candidate, ["12345", "043", "0123", "3,5", "1.5", "1 5", "5th", "²", "9" * 5000]))
    finnish = YearSettings(suffixes=["-luku"])
    assert is_candidate("1950-luku", finnish)
    assert not is_candidate("50-tal", finnish)


def test_neighbours_are_bare_classes_and_numbers_are_neutral(write):
    text = table("År/nn.neu.sin.ind.nom 1983/rg/YEAR grundades/vb.prt.sfo", "1/rg/NUM 1990/yr/YEAR ./.")
    found = [values for values, _ in examples(write("a.tsv", text))]
    classes = [(values["left-class"], values["right-class"]) for values in found]
    assert classes == [("nn", "vb"), ("<edge>", "?"), ("?", ".")]


@pytest.mark.parametrize(
    ("tag", "length", "expected"),
    [("NN|UTR", 0, "NN"), ("Ncmsn", 1, "N"), ("UPosTag=ADP|Case=Loc", 0, "ADP")],
)
def test_word_classes(write, tag, length, expected):
    [(values, _)] = examples(write("a.tsv", table(f"x/{tag} 5/n/NUM")), YearSettings(class_length=length))
    assert values["left-class"] == expected


def counted(settings, years, numerals):
    def values(left, right):
        return {"left-class": left, "right-class": right}

    classes = {True: years, False: numerals}
    labelled = [(values(*pair), is_year) for is_year, pairs in classes.items() for pair in pairs.split()]
    return lambda *pair: fit(settings, labelled).classify(values(*pair))


def test_the_worked_probability():
    classify = counted(ORIGINAL, "lr lr lx xx xx xx xx", "lr xx xx xx xx xx xx xx")
    assert classify("l", "r") == (True, pytest.approx(48 / 55))


def test_ties_and_two_zeros_are_numerals():
    assert counted(ORIGINAL, "lr", "lr")("l", "r") == (False, 0.5)
    classify = counted(ORIGINAL, "ab ab", "cd")
    assert classify("a", "d") == classify("a", "new") == (False, 0.5)
    assert classify("a", "b") == (True, 1)


def test_add_one_smoothing_ignores_unseen_values():
    classify = counted(ORIGINAL._replace(smoothing=1), "ab ab", "cd")
    year, numeral = 2 / 3 * 3 / 4 * 1 / 4, 1 / 3 * 1 / 3 * 2 / 3
    assert classify("a", "d") == (True, pytest.approx(year / (year + numeral)))
    assert classify("new", "new") == (True, pytest.approx(2 / 3))


def test_the_worked_sentences(tag):
    text = table(
        "År/nn 1983/rg grundades/vb företaget/nn av/pp 100/rg arbetare/nn",
        "1900/rg arbetare/nn fick/vb jobb/nn på/pp 50-talet/nn",
        "År/nn 12345/rg grundades/vb",
        header="",
        width=2,
    )
    assert re.findall(r"YEAR|NUM", tag("a.tsv", text)) == ["YEAR", "NUM", "NUM", "YEAR", "NUM"]


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("1892 – 94", "1500-2100"),
        ("1871 - 2", "1500-2100"),
        ("1998 – 02", "1500-2100"),
        ("431 – 45", "100-999"),
        ("1914 – 18 and 1939 – 45", "1500-2100"),
        ("76 – 77", "32-99"),
        ("1892 – 40", "32-99"),
        ("1892 , 94", "32-99"),
        ("1804 – 22 July 1870", "00-31"),
        ("2001 - 05 - 12", "00-31"),
        ("1892 –\n94", "32-99"),
        ("1 30-talet", "decade"),
    ],
)
def test_a_range_may_shorten_its_end(described, text, shape):
    assert described(text, "shape")[1] == shape


def test_a_range_is_seen_from_outside(described):
    found = described("from About 360 – 366 AD .", "second-left-word", "left-word", "right-word")
    assert found == ["from about ad"] * 2


def test_forms(described):
    found = described("30 Mai 420 AD\nc. 5 EURO\n( 7 km", "left-forms", "right-form")
    assert found == ["<edge> <edge> Aa", "<day> Aa AA", "<edge> a. AAA", "<edge> ( a"]


def test_recent_numbers_are_compared_across_sentences(described):
    found = described("347 x 20\n1990 x 1990 x 21\n384", "recent")
    assert found == ["far", "<silent>", "far", "far", "<silent>", "close"]


def test_a_silent_feature_is_no_evidence():
    seen = {("close", True): 3, ("far", True): 1, ("close", False): 1, ("far", False): 1}
    seen["<silent>", False] = 6
    labelled = [({"recent": value}, is_year) for (value, is_year), n in seen.items() for _ in range(n)]
    model = fit(YearSettings({"recent": 1}, smoothing=0), labelled)
    assert model.classify({"recent": "<silent>"}) == (False, pytest.approx(8 / 12))
    assert model.classify({"recent": "close"}) == (False, pytest.approx(4 / (4 + 3)))


def test_a_year_tag_can_stand_for_labels(write, tmp_path):
    path = write("a.tsv", table("År/nn 1983/yr 1984/yr 5/rg", header="", width=2))
    assert train_years(path, tmp_path / "m", year_tag="yr", features={"left-class": 1}) == (2, 1)
    assert set(load_model(tmp_path / "m").counts["left-class"]) == {"nn", "?"}


def test_neighbours_survive_the_ends_of_blocks(described):
    sentence, names = "a b 1 - 2 c d e 3 f", ("second-left-word", "left-class", "second-right-word")
    assert described("\n".join([sentence] * 4000), *names) == ["a x d", "a x d", "d x <edge>"] * 4000


def test_tei_gains_attributes_and_trains_again(tag, tmp_path):
    text = (
        "<TEI><s><w pos='nn'>&#197;r</w> <w pos='rg'{}>1983</w><!-- 7 --></s>\r\n<w pos='rg'{}>100</w></TEI>"
    )
    marked = text.format(' type="YEAR" cert="P"', ' type="NUM" cert="P"')
    assert tag("a.xml", text.format("", "")) == marked
    assert train_years(tmp_path / "out", tmp_path / "m") == (1, 1)
    assert tag("a.xml", (tmp_path / "out").read_bytes()) == marked


def test_conllu_gains_keys_in_misc(tag, tmp_path):
    text = "# text = 5\n1\tÅr\t_\tNOUN\tnn\t_\t0\t_\t_\t_\n2\t1983\t_\tNUM\trg\t_\t1\t_\t_\t{}\n\n"
    text += "1\t100\t_\tNUM\trg\t_\t0\t_\t_\t{}\n"
    marked = text.format("SpaceAfter=No|type=YEAR|cert=P", "type=NUM|cert=P")
    assert tag("a.conllu", text.format("SpaceAfter=No", "_")) == marked
    assert train_years(tmp_path / "out", tmp_path / "m") == (1, 1)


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
    assert "kind" in tag(name, text, label="kind", probability="p")
    with pytest.raises(InputError, match="two different names"):
        tag(name, text, label='a="')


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
    settings = YearSettings({"left-word": 3, "right-word": 0.25}, 1e-5, (), 2)
    model = fit(settings, examples(write("a.tsv", table('"\\/x 1/n/NUM #\x01=/y 1999/n/YEAR'))))
    loaded = load_model(write("m", "\ufeff" + format_model(model).replace("\n", "\r\n")))
    assert (loaded.settings, loaded.totals, loaded.counts) == (settings, model.totals, model.counts)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("metatag-years 1", "IF POS_1 = N", "m:1: this is not a year model"),
        ("metatag-years 1", "metatag-years 2", "m:1: the model has version '2'"),
        ("features shape", "features size", "m:2: 'size' is none of"),
        ("smoothing 0.5", "smoothing nan", "m:3: expected a number"),
        ("class-length 0\n", "", "m:5: expected the setting class-length"),
        ("years 4", "years 0", "m:6: a model needs"),
        ('"decade" 2 0', '"decade" 2 -1', r"m:\d\d: expected a whole number"),
        ('"decade" 2 0', '"decade" 2 1', r"m:\d\d: the counts of shape add up to 4 years and 6"),
        ('"decade"', '"32-99"', r"m:\d\d: .* counted twice"),
        ('shape "decade"', 'suffix ""', r"m:\d\d: 'suffix' is not among"),
        ('"decade"', '"', r"m:\d\d: expected a feature"),
    ],
)
def test_a_damaged_model_names_its_line(model, write, old, new, message):
    with pytest.raises(InputError, match=message):
        load_model(write("m", model.read_text("utf-8").replace(old, new)))


def test_a_model_cut_anywhere_is_refused(model, write):
    whole = model.read_bytes().rstrip()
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


def test_accuracy_on_gum(data):
    options = Options(columns="word,-,tag,type")
    train, test = (
        list(examples(data / "years" / name, options=options)) for name in ("train.tsv", "test.tsv")
    )

    def correct(settings):
        model = fit(settings, train)
        assert (model.totals, len(test)) == ((463, 638), 242)
        return sum(model.classify(values).is_year == is_year for values, is_year in test)

    assert correct(ORIGINAL) == 194
    # The rule "four digits from 1000 to 2100" gets 225.
    assert correct(DEFAULT) > 225


def test_a_model_damaged_at_random_tags_or_names_a_line(seeds, model, write, tmp_path):
    whole, text = model.read_text("utf-8"), write("a.tsv", table(*TRAINING, header="", width=2))
    for seed in seeds(150):
        try:
            assert sum(tag_years(write("m", damaged(whole, Random(seed))), text, tmp_path / "out")) > 0, seed
        except InputError as error:
            assert re.search(r"m:\d+: ", str(error)), seed
