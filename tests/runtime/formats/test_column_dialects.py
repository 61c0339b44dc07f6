"""The column files that taggers, R, CWB and the shared tasks write."""

import csv
import io
import random

import pytest
from damage import damaged
from merging import SECOND, merged, tei
from reading import read, tabbed

from metatag.runtime.errors import InputError
from metatag.runtime.formats.reader import Options

FIRST_WORDS = "IF First = yes THEN Tagger = Tagger2 ELSE Tagger = Tagger1"
UDPIPE = "doc_id sentence_id token_id token lemma upos head_token_id dep_rel"


@pytest.mark.parametrize("named", [False, True])
def test_ids_heads_and_relations_are_never_copied(tmp_path, named):
    header = [] if named else [UDPIPE]
    first = tabbed(*header, "d1 1 1 Time time NOUN 2 compound", "d1 1 2 flies fly NOUN 0 root")
    second = tabbed(*header, "text9 4 6 Time time VERB 0 root", "text9 4 7 flies fly NOUN 6 obj")
    options = [Options(columns=UDPIPE.replace(" ", ",") if named else None)]
    output, _ = merged(tmp_path, {"a.tsv": first, "b.tsv": second}, options=options)
    assert output == first.replace("time\tNOUN", "time\tVERB")


def test_another_column_changes_with_the_tag_only_if_the_user_names_it(tmp_path):
    first, second = "a NN x", "a VB y"
    inputs = {"a": tabbed("word tag note", first), "b": tabbed("word tag note", second)}
    assert merged(tmp_path, inputs)[0] == tabbed("word tag note", "a VB x")
    assert merged(tmp_path, inputs, options=[Options(columns="word,tag,note")])[0] == inputs["b"]


R_ROWS = [
    ["doc1", 1, 'Im "Haus",\nja', "1-2", "Im", None, None, None, None],
    ["doc1", 1, 'Im "Haus",\nja', "1", "In", "in", "ADP", "APPR", None],
    ["doc1", 1, 'Im "Haus",\nja', "2", "dem", "der", "DET", "ART", "Case=Dat|PronType=Int,Rel"],
    ["doc1", 2, "NA", "1", ",", ",", "PUNCT", "$,", None],
    ["doc2", 2, "Ja", "1", '"', '"', "PUNCT", "$(", None],
]
R_HEADER = ["doc_id", "sentence_id", "sentence", "token_id", "token", "lemma", "upos", "xpos", "feats"]


def from_r(rows, way):
    separator = {"write.csv": ",", "write.csv2": ";", "write.table": " ", "write.table, tabs": "\t"}[way]

    def spelt(cell):
        if not isinstance(cell, str):
            return "NA" if cell is None else str(cell)
        return (
            '"'
            + (cell.replace('"', '""') if "csv" in way else cell.replace('"', '\\"').replace("\n", " "))
            + '"'
        )

    rows = [[""] * ("csv" in way) + R_HEADER, *([str(n), *row] for n, row in enumerate(rows, 1))]
    return "".join(separator.join(map(spelt, row)) + "\n" for row in rows)


@pytest.mark.parametrize("way", ["write.csv", "write.csv2", "write.table", "write.table, tabs"])
def test_udpipe_tables_as_r_saves_them(tmp_path, write, chunked, way):
    for seed in range(4):
        chunked(seed)
        assert read(write("a.txt", from_r(R_ROWS, way)), "word", "tag", "feats", "start") == [
            ("In", "APPR", "", True),
            ("dem", "ART", "Case=Dat|PronType=Int,Rel", False),
            (",", "$,", "", True),
            ('"', "$(", "", True),
        ]
    other = [
        *R_ROWS[:2],
        [*R_ROWS[2][:5], "das", "PRON", "PDS", None],
        [*R_ROWS[3][:8], "Abbr=Yes"],
        R_ROWS[4],
    ]
    other[3][7] = "$x"
    assert merged(tmp_path, {"a": from_r(R_ROWS, way), "b": from_r(other, way)})[0] == from_r(other, way)


def test_a_vertical_has_one_level_of_escaping(tmp_path):
    def vertical(tag, lemma):
        return tabbed("<s>", f"B&amp;B {tag} {lemma}", "inn NN inn", "</s>")

    old, new = (tei(f"B&amp;B/{each}", "inn/NN") for each in ("NN/b", "NP/B&amp;B"))
    named = {"options": [Options(columns="word,tag,lemma")], "mode": "strict"}
    assert merged(tmp_path, {"a.xml": old, "b.vrt": vertical("NP", "B&amp;B")}, **named)[0] == new
    for rules in (SECOND, 'IF Word = "B&B" THEN Tagger = Tagger2 ELSE Tagger = Tagger1'):
        output, _ = merged(tmp_path, {"a.vrt": vertical("NN", "b"), "b.xml": new}, rules, **named)
        assert output == vertical("NP", "B&amp;B")


@pytest.mark.parametrize("name", ["a.vert", "a.tsv"])
def test_a_file_that_escapes_nothing_goes_on_so(tmp_path, name):
    inputs = {name: tabbed("word tag lemma", "R&D NN r"), "b.xml": tei("R&amp;D/NP/R&amp;D")}
    assert merged(tmp_path, inputs)[0] == tabbed("word tag lemma", "R&D NP R&D")


@pytest.mark.parametrize(
    "text",
    [
        "<text>\n" + "<sentence>\nSpring\t{0}\nnow\tRB\n</sentence>\n" * 2 + "</text>\n",
        "Run\t{0}\trun\n.\tSENT\t.\n" * 2,
        "<p>\n" + "Lauf\t{0}\tlaufen\n.\t$.\t.\n" * 2,
        "id\tword\ttag\n" + "1\tRun\t{0}\n2\tnow\tRB\n" * 2,
    ],
)
def test_sentences_end_without_blank_lines(tmp_path, chunked, text):
    for seed in range(4):
        chunked(seed)
        assert merged(tmp_path, {"a": text.format("NN"), "b": text.format("VB")}, FIRST_WORDS)[
            0
        ] == text.format("VB")
        assert read(tmp_path / "a", "start") == [True, False] * 2


def test_marked_sentences_are_not_cut_at_a_tag(write):
    assert read(write("a", "No\tUH\n!\tSENT\nhe\tPP\n\nSo\tRB\n"), "start") == [True, False, False, True]


def test_treetagger_output_can_be_cut_into_folds(run, write):
    def text(wrong):
        return "".join(f"its\t{'IN' if n % 3 == wrong else 'PP$'}\tits\n.\tSENT\t.\n" for n in range(60))

    paths = write("a.txt", text(0)), write("b.txt", text(1))
    assert "5" in run("eval", *paths, "--gold", write("gold.txt", text(None)), "--folds", 5).stdout


def test_treetagger_probabilities_are_no_part_of_the_tag(tmp_path, write):
    plain, scored = tabbed("Dogs NNS", "bark NN", ". SENT"), tabbed("Dogs NNS~1.000000", "bark VVP~0.971000")
    scored += ".\tSENT 1.000000\n"
    output, summary = merged(tmp_path, {"a.txt": plain, "b.txt": scored})
    assert (output, summary.disagreements) == (plain.replace("NN\n", "VVP\n"), 1)
    assert merged(tmp_path, {"a.txt": scored, "b.txt": plain})[0] == scored.replace("VVP", "NN")
    several = tabbed("saw VVD~see~0.700000 NN~saw~0.300000", ". SENT~.~1.000000", "Zog NP~<unknown>~1.000000")
    assert read(write("a", several), "tag", "lemma", "start") == [
        ("VVD", "see", True),
        ("SENT", ".", False),
        ("NP", "<unknown>", True),
    ]


@pytest.mark.parametrize(
    ("name", "columns", "rows"),
    [
        (
            "a.conllup",
            "ID FORM UPOS XPOS LEMMA FEATS HEAD DEPREL DEPS MISC",
            ["1 Walk {} _ walk _ 0 root _ _"],
        ),
        (
            "a.cupt",
            "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE",
            ["1-2 au _ _ _ _ _ _ _ _ *", "1 Walk à {} _ _ 0 root _ _ *"],
        ),
        ("a.conllu", "FORM UPOS ID", ["#~text~=~x", "au _ 1-2", "Walk {} 1"]),
        ("a.txt", "FORM UPOS", ["Walk {}"]),
    ],
)
def test_conllu_plus_names_its_own_columns(tmp_path, name, columns, rows):
    text = f"# global.columns = {columns}\n{tabbed(*rows)}\n"
    assert merged(tmp_path, {name: text.format("NOUN"), f"b{name}": text.format("VERB")})[0] == text.format(
        "VERB"
    )
    assert read(tmp_path / name, "word", "upos") == [("Walk", "NOUN")]


def test_the_bar_between_a_contractions_parts_stays(tmp_path):
    first, second = (
        tabbed("<s>", f"col {analysis}~Gender=Masc", "treno NOUN Gender=Masc~Number=Sing", "</s>")
        for analysis in ("ADP|PRON -|Clitic=Yes", "ADP|DET -|Definite=Def")
    )
    options = [Options(columns="word,upos,feats")]
    assert merged(tmp_path, {"a.vert": first, "b.vert": second}, options=options)[0] == second


def test_na_among_features_means_none(tmp_path):
    first = tabbed("1 um um ADV _ Degree=Pos 2 case _ _", "2 uns wir PRON _ Case=Acc 0 root _ _", "")
    second = tabbed("token lemma upos feats", "um um ADP NA", "uns wir PRON Case=Acc")
    output, _ = merged(tmp_path, {"a.conllu": first, "b.tsv": second})
    assert output == first.replace("ADV\t_\tDegree=Pos", "ADP\t_\t_")


CONLL_2009 = tabbed(
    "1 Hens hen hen NNS NNS _ _ 2 2 SBJ SBJ _ _ A0",
    "2 lay lay lie VBP {} _ _ 0 0 ROOT ROOT Y lay.01 _",
    "",
    "1 Yes yes yes UH UH _ _ 0 0 ROOT ROOT _ _",
    "",
)


@pytest.mark.parametrize("columns", [None, "id,word,-,lemma,-,tag"])
def test_conll_2009_has_any_number_of_later_columns(tmp_path, columns):
    inputs = {"a.conll": CONLL_2009.format("VBD"), "b.conll": CONLL_2009.format("VB")}
    assert merged(tmp_path, inputs, options=[Options(columns=columns)])[0] == inputs["b.conll"]
    assert read(tmp_path / "a.conll", "lemma", "tag", view=0)[1] == ("lay", "VBP")


def test_a_word_without_a_tag_abstains(tmp_path):
    bare = tabbed("We PP we", "love NN love", "<3>", "owls NNS owl", "yes").rstrip()
    full = tabbed("We PP we", "love VVP love", "<3> SYM <3>", "owls NNS owl", "yes UH yes")
    assert merged(tmp_path, {"a.tt": full, "b.tt": bare}, mode="strict")[0] == full.replace("VVP", "NN")
    output, _ = merged(tmp_path, {"a.tt": bare, "b.tt": full}, mode="strict")
    assert output.startswith("We\tPP\twe\nlove\tVVP\tlove\n<3>")
    assert read(tmp_path / "a.tt", "word", "tag", "lemma")[2::2] == [("<3>", "", ""), ("yes", "", "")]


@pytest.mark.parametrize("columns", [None, "word,tag"])
@pytest.mark.parametrize(
    "text", ["We\t\t\tPRP\nwander\t\t\t{}\nunhurriedly\t\tRB\n", "wander\t\t\t\t\t\t{}\n"]
)
def test_tabs_that_line_columns_up_are_one_separator(tmp_path, text, columns):
    inputs = {"a": text.format("NN"), "b": text.format("VBP")}
    assert merged(tmp_path, inputs, options=[Options(columns=columns)])[0] == inputs["b"]


def test_an_empty_column_is_no_padding(write):
    assert read(write("a", "a\t\tNN\n"), "lemma", "tag", columns="word,lemma,tag") == [("", "NN")]
    assert read(write("a", "word\tlemma\ttag\na\t\tNN\n"), "lemma", "tag") == [("", "NN")]


def test_conllu_has_no_quoting(tmp_path):
    first = tabbed('1 "a,b" x NOUN NN _ 2 nsubj _ _', '2 """ x VERB VBP _ 0 root _ _', "")
    second = tabbed('1 "a,b" "a,b" SYM NFP _ 2 nsubj _ _', '2 """ """" X VB _ 0 root _ _', "")
    assert merged(tmp_path, {"a.conllu": first, "b.conllu": second})[0] == second
    assert read(tmp_path / "b.conllu", "word", "lemma") == [('"a,b"', '"a,b"'), ('"""', '""""')]


def test_several_taggers_columns_may_come_from_a_pipe(run, write):
    text = "word\tgold\ttag1\ttag2\n" + "je\tG\t{0}\tB\n" * 20_000
    rules = write("r", SECOND)
    assert run("merge", "-", "--rules", rules, input=text.format("A")).stdout == text.format("B")
    assert "-:20002: " in run("merge", "-", "--rules", rules, input=text + "a\tb\n", status=1).stderr


def test_a_piped_tg3_needs_no_option(run, write):
    text, rules = tabbed("pes Ncmsn {} Ncmsn", ". . . ."), write("r", SECOND)
    assert run("merge", "-", "--rules", rules, input=text.format("Ncmsa")).stdout == text.format("Ncmsn")
    for other in ("a\ta\tDET\tDT\n", "a\t\tDET\tDT\nb\t\t\tNN\nc\t\t\tNN\n"):
        assert "name its columns" in run("merge", "-", "--rules", rules, input=other, status=1).stderr


CELLS = ["a", "žena", '"', ",", ";", "a,b", 'x"y', '""', "10 000", "<", "#", "two\nlines", "1-2", "it's"]


def spreadsheets(seed):
    """Two taggers' tables as Python's own writer saves them, and their rows."""
    rng = random.Random(seed)
    names = rng.sample(["word", "tag", "lemma", "note"], 4)
    form = {
        "delimiter": rng.choice(",;"),
        "lineterminator": rng.choice(["\n", "\r\n"]),
        "quoting": rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    }
    tables, texts = ([], []), []
    for _ in range(rng.randrange(1, 40)):
        shared, is_blank = {"word": rng.choice(CELLS), "note": rng.choice(CELLS)}, rng.random() < 0.1
        for table, tags in zip(tables, (["NN", "$,"], ["VB", "N;x", '"'])):
            own = {"tag": rng.choice(tags), "lemma": rng.choice([cell for cell in CELLS if "\n" not in cell])}
            table += [shared | own, *[{}] * is_blank]
    for table in tables:
        saved = io.StringIO()
        writer = csv.DictWriter(saved, names, **form)
        writer.writeheader()
        writer.writerows(table)
        texts.append(saved.getvalue())
    return texts, tables


def test_a_spreadsheet_is_read_and_written_as_by_the_csv_module(tmp_path, chunked, seeds):
    for seed in seeds(150):
        chunked(seed)
        (first, second), (rows, _) = spreadsheets(seed)
        assert merged(tmp_path, {"a.csv": first, "b.csv": second}, mode="strict")[0] == second, seed
        expected = [(row["word"], row["tag"], row["lemma"]) for row in rows if row]
        assert read(tmp_path / "a.csv", "word", "tag", "lemma") == expected, seed


def test_what_lies_between_two_cells_of_several_lines_is_no_cell(write):
    path = write("a.csv", '"lemma";"word";"tag";"note"\n"a";"two\nlines";"$,";"two\nlines"\n')
    assert read(path, "word", "tag", "lemma") == [("two\nlines", "$,", "a")]


SAMPLES = [
    from_r(R_ROWS, "write.csv"),
    from_r(R_ROWS, "write.table"),
    CONLL_2009.format("VB"),
    "# global.columns = FORM ID UPOS LEMMA\nau\t1-2\t_\t_\nà\t1\tADP\tà\nle\t2\tDET\tle\n\n",
    "saw\tVVD see 0.700000\tNN saw 0.300000\n.\tSENT . 1.000000\nit\tPP it 1.000000\n",
    "We\t\t\tPRP\n<3>\nwander\t\t\tNN\nunhurriedly\t\tRB\n",
    "<s>\nB&amp;B\tNP\tB&amp;B\ninns\tNNS\tinn\nword\n</s>\n",
    "Owls/NNS hoot/VBP 1/2/CD ./.\n<s> Yes/UH ./. </s>\n",
]


def test_any_damaged_dialect_keeps_its_bytes_or_is_refused_by_name(tmp_path, chunked, seeds):
    outcomes = set()
    for seed in seeds(400):
        chunked(seed)
        rng = random.Random(seed)
        whole = rng.choice([*SAMPLES, spreadsheets(seed)[0][0]])
        text = damaged(whole, rng)
        try:
            output, summary = merged(tmp_path, {"in-a": text, "in-b": text})
            if len(summary.wins) > 2:
                # The damage made a TG3 of it, whose second tagger is not the first one's copy.
                output, _ = merged(tmp_path, {"in-a": text}, "ELSE Tagger = Tagger1")
            assert output == text, seed
            merged(tmp_path, {"in-a": text, "in-b": whole.replace("N", "V")}, FIRST_WORDS)
            outcomes.add("merged")
        except InputError as error:
            assert "in-" in str(error), seed
            outcomes.add("refused")
    assert outcomes == {"merged", "refused"}


def test_a_line_break_in_a_quoted_word_between_tabs_is_named(write):
    path = write("a.tsv", 'word\ttag\n"\tPUNCT\na\tDT\n"two\nlines"\tNN\nb\tNN\n')
    with pytest.raises(InputError, match=r"a\.tsv:4: the line has a quoted cell with a line break in it"):
        read(path, "word", "tag")


@pytest.mark.parametrize(
    ("name", "text", "word"),
    [("a.csv", "word,tag\na\tb,NN\nc,NN\nd,NN\n", "a\\tb"), ("a.vert", "B&amp;B\tNN\nc\tNN\n", "B&B")],
)
def test_a_file_s_name_says_how_it_is_spelt_also_where_it_is_the_only_input(run, write, name, text, word):
    assert run("search", write(name, text), "--where", f'Word MATCHES "^{word}$"', "--count").stdout == "1\n"
