import pytest
from merging import SECOND, merged, tei

import metatag
from metatag.runtime.errors import InputError
from metatag.runtime.formats.reader import Options

CONLLU = """\
# text = v hišo
1-2\tvhišo\t_\t_\t_\t_\t_\t_\t_\t_
1\tv\tv\tADP\t{}\t{}\t2\tcase\t_\tSpaceAfter=No
1.1\tx\tx\tX\tQ\t_\t_\t_\t_\t_
2\t#\t#\tSYM\tQ\t_\t0\troot\t_\t_

"""
LOCATIVE, ACCUSATIVE = CONLLU.format("Sl", "Case=Loc"), CONLLU.format("Sa", "Case=Acc")


def test_conllu_is_known_by_its_content(tmp_path):
    output, summary = merged(tmp_path, {"a": LOCATIVE, "b.txt": ACCUSATIVE})
    assert (output, summary.tokens, summary.conventions[1]) == (
        ACCUSATIVE,
        2,
        {"UPOS in column 4, Feats in column 6, XPOS in column 5"},
    )


@pytest.mark.parametrize("test", ["Case_2 = Acc", "POS_1 = ADP AND Agree_Case = no", "Tag_2 = Sa"])
def test_ud_features_need_no_table(tmp_path, test):
    rules = f"IF {test} THEN Tagger = Tagger2 ELSE Tagger = Tagger1"
    assert merged(tmp_path, {"a.conllu": LOCATIVE, "b.conllu": ACCUSATIVE}, rules)[0] == ACCUSATIVE


def test_conllu_without_xpos_is_decided_on_its_ud_analysis(tmp_path):
    first, second = (
        CONLLU.replace("\tQ\t_", "\t_\tAbbr=Yes").format("_", feats) for feats in ("Case=Loc", "_")
    )
    assert merged(tmp_path, {"a.conllu": first, "b.conllu": second})[0] == second


def test_a_whole_analysis_crosses_between_formats(tmp_path):
    def xml(tag, case):
        preposition = f'<w lemma="v" ana="mte:{tag}" msd="UPosTag=ADP|Case={case}">v</w>'
        return tei(preposition, '<w lemma="#" ana="mte:Q" msd="UPosTag=SYM">#</w>')

    assert merged(tmp_path, {"a.xml": xml("Sl", "Loc"), "b.conllu": ACCUSATIVE})[0] == xml("Sa", "Acc")
    assert merged(tmp_path, {"a.conllu": LOCATIVE, "b.xml": xml("Sa", "Acc")})[0] == ACCUSATIVE


def sentence(*rows):
    """CoNLL-U from rows of word, UPOS, XPOS and features."""
    rows = (row.split() for row in rows)
    return "".join("\t".join([str(n), row[0], *row, *"____"]) + "\n" for n, row in enumerate(rows, 1))


@pytest.mark.parametrize(
    ("old", "tag", "new"),
    [
        ("NOUN Nn Case=Nom|Gender=Fem", "Na", "NOUN Na Case=Acc|Gender=Fem"),
        ("VERB V Mood=Ind", "Na", "NOUN Na Case=Acc"),
        ("NOUN Nn Case=Nom|Gender=Fem", "Q", "PART Q _"),
        ("DET Pn Case=Nom", "Pa", "DET Pa Case=Acc"),
        ("NOUN Nn Case=Nom", "Pa", "NOUN Pa Case=Acc"),
        ("NOUN Nn Case=Nom", "Unseen", "NOUN Unseen Case=Nom"),
    ],
)
@pytest.mark.parametrize("winner", ["b.txt", "b.conllu"])
def test_under_a_table_a_bare_tag_gets_the_analysis_that_the_first_input_gives_it(
    tmp_path, run, write, old, tag, new, winner
):
    others = ["a NOUN Na Case=Acc|Gender=Fem", "b NOUN Na Case=Acc|Gender=Masc", "c PART Q _"]
    others += ["d DET Pa Case=Acc", "e PRON Pa Case=Acc"]
    tags = [("x", tag), *(row.split()[::2] for row in others)]
    second = "".join(f"{word}\t{tag}\n" for word, tag in tags)
    if winner == "b.conllu":
        second = sentence(*(f"{word} _ {tag} _" for word, tag in tags))
    table = "\n".join(f"{tag} Word Case=x" for tag in ("Nn", "Na", "V", "Q", "Pn", "Pa", "Unseen"))
    inputs = {"a.conllu": sentence(f"x {old}", *others), winner: second}
    output, _ = merged(tmp_path, inputs, table=table)
    assert output == sentence(f"x {new}", *others)
    rules, table = write("a.rules", SECOND), write("a.tbl", table)
    piped = run("merge", "-", winner, "--rules", rules, "--tagset", table, input=inputs["a.conllu"])
    assert piped.stdout == output
    first = [dict(zip(("form", "upos", "xpos", "feats"), row.split())) for row in (f"x {old}", *others)]
    tokens = metatag.load(rules, tagset=table).merge([first, [{"form": w, "xpos": t} for w, t in tags]])
    assert [" ".join(token.values()) for token in tokens] == [f"x {new}", *others]
    upos, _, feats = old.split()
    assert merged(tmp_path, inputs)[0] == sentence(f"x {upos} {tag} {feats}", *others)


def test_a_pipe_is_completed_from_tokens_far_behind_and_far_ahead(run, write):
    plain = (sentence("c PART Q _") + "\n") * 9_000
    one, other = sentence("x NOUN Nn Case=Nom"), sentence("x NOUN Na Case=Acc")
    text, expected = f"{one}\n{plain}{other}", f"{other}\n{plain}{one}"
    rules = write("a.rules", "IF Tag_1 = Nn THEN Tag = Na\nIF Tag_1 = Na THEN Tag = Nn\n")
    table = write("a.tbl", "\n".join(f"{tag} Word Case={tag}" for tag in ("Nn", "Na", "Q")))
    assert run("merge", "-", "--rules", rules, "--tagset", table, input=text).stdout == expected


def test_a_vertical_keeps_its_structure_and_its_spelling_of_features(tmp_path):
    vertical = '<doc id="1">\n<s>\nv\tv-d\t{}\tx\t{}\n<g/>\n#\t#-u\tQ\tx\tAbbr=Yes Typo=Yes\n</s>\n</doc>\n'
    second = (
        CONLLU.format("Sa", "Case=Acc|Typo=Yes")
        .replace("v\tv", "v\tna")
        .replace("Q\t_", "Q\tTypo=Yes|Abbr=Yes")
    )
    options = [Options(columns="word,lempos,tag,-,feats"), Options()]
    output, _ = merged(tmp_path, {"a": vertical.format("Sl", "-"), "b.conllu": second}, options=options)
    assert output == vertical.format("Sa", "Case=Acc Typo=Yes").replace("v-d", "na-d")


def test_one_file_may_hold_several_taggers(tmp_path):
    options = [Options(columns="word,tag1,lemma1,tag2,lemma2")]
    assert (
        merged(tmp_path, {"a": "je\tVa\tbiti\tVm\tjesti\n"}, options=options)[0]
        == "je\tVm\tjesti\tVm\tjesti\n"
    )
    assert merged(tmp_path, {"a.tg3": "je\tG\tA\tB\tB\n"}, "ELSE Tagger = Majority")[0] == "je\tG\tB\tB\tB\n"


def test_a_header_row_names_the_columns(tmp_path):
    assert merged(tmp_path, {"a": "Word\tTag 2\tTag 1\nje\tB\tA\n"})[0] == "Word\tTag 2\tTag 1\nje\tB\tB\n"


def test_treetagger_output_needs_no_option_and_a_doubled_tab_shifts_nothing(tmp_path):
    text = "dogs\tNNS\tdog\nthat\t\t{}\tthat\nRex\tNP\t<unknown>\n"
    assert merged(tmp_path, {"a.txt": text.format("IN"), "b.txt": text.format("DT")})[0] == text.format("DT")


def test_columns_may_be_lined_up_with_spaces(tmp_path):
    assert merged(tmp_path, {"a": "v     Sl\nhiši  N\n", "b": "v Sa\nhiši N\n"})[0] == "v     Sa\nhiši  N\n"


def test_a_value_cannot_break_a_row(tmp_path):
    output, _ = merged(tmp_path, {"a.conllu": LOCATIVE, "b.xml": tei("v/Sa/a&#9;b&#10;c", "#/Q")})
    assert output.splitlines()[2].split("\t")[:5] == ["1", "v", "a b c", "ADP", "Sa"]


@pytest.mark.parametrize("encoding", ["cp1250", "utf-16"])
def test_another_encoding_is_named_and_kept(tmp_path, encoding):
    inputs = {name: f"a\tQ\nže\t{tag}\n".encode(encoding) for name, tag in (("a", "Q"), ("b", "Sl"))}
    with pytest.raises(InputError, match=r"a:[12]: this is not UTF-8 text.*--encoding"):
        merged(tmp_path, inputs)
    assert merged(tmp_path, inputs, options=[Options(encoding=encoding)])[0] == inputs["b"]


@pytest.mark.parametrize(
    ("name", "content", "columns", "message"),
    [
        (
            "a.conllu",
            LOCATIVE * 3000 + "1\tv\tv\n" + LOCATIVE,
            None,
            ":18001: .*3 columns where CoNLL-U has 10",
        ),
        ("a.conllu", LOCATIVE + "1\tv\tv\tADP\tS", None, ":7: .*5 columns"),
        ("a.conllu", LOCATIVE.replace("2\t#", "x\t#"), None, ":5: .*no number"),
        ("a.vert", "a\tQ\nb Q\nc\tQ\n", None, ":2: .*1 column where most lines have 2"),
        ("a.vert", "a\tQ\nb\tQ\tx\nc\tQ\n", None, ":2: .*3 columns"),
        ("a.vert", "a\tQ\nb\0\tQ\n", None, ":2: .*NUL"),
        ("a.vert", "a\tb\tc\td\n", None, "name its columns.* 1 a, 2 b, 3 c, 4 d"),
        ("a.vert", "a\tQ\n", "word,lemma,tag", "3 columns are named, but its lines have 2"),
        ("a.vert", "a\tQ\n", "lemma,tag", "no column is named word"),
        ("a.vert", "a\tQ\n", "word,note", "no tags were found"),
        ("a.vert", "<s>\n</s>\n", None, "no tokens"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_bad_columns_are_refused_with_their_cause_and_place(tmp_path, name, content, columns, message):
    with pytest.raises(InputError, match=message):
        merged(tmp_path, {name: content, f"other-{name}": content}, options=[Options(columns=columns)])


def test_an_underscore_is_no_tag(tmp_path):
    assert merged(tmp_path, {"a": "v\tSl\nna\tSl\n", "b": "v\t_\nna\tSa\n"})[0] == "v\tSl\nna\tSa\n"


def test_lemma_rules_work_on_a_file_without_a_final_newline(tmp_path):
    inputs = {"a": "a\tQ\t1\nb\tQ\t1", "b": "a\tQ\t2\nb\tSl\t2"}
    rules = "IF Word = a THEN Lemma = Tagger2 ELSE Tagger = Tagger2"
    assert merged(tmp_path, inputs, rules, options=[Options(columns="word,tag,lemma")])[0] == inputs["b"]


def test_the_first_tag_must_come_within_the_limit(tmp_path, monkeypatch):
    inputs = [tei(*["<w>a</w>"] * 9000, f"a/{tag}") for tag in ("Q", "Sl")]
    assert merged(tmp_path, inputs)[0] == inputs[1]
    monkeypatch.setattr("metatag.runtime.corpus.cursor.MAX_UNTAGGED", 100)
    with pytest.raises(InputError, match=r"a\.xml: no tags were found in its first 100 tokens"):
        merged(tmp_path, inputs)
