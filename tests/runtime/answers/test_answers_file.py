"""The answers file, on its own: what is written, what a spreadsheet makes of it, and what is read."""

import random
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from answering import answers, rows_of

from metatag import Error
from metatag.runtime.answers.questions import Question, read_questions, save_answer, write_questions

AWKWARD = [
    *("=", "-5", "+1", "@home", "=1+1", '=HYPERLINK("x")', "007", "1/2", "1,5", "1.50", "1e5", "5%", "$5"),
    *("(5)", "10:30", "10 PM", "2020-01-02", "Mar-5", "5.", "12345678901234567890", "true", "FALSE", "#N/A"),
    *('"', '""', '"a"', 'a"b', "'", "''", "'s", "'90s", "'=", "a,b", "a;b", "_", "žaba", "NA", "!", "1", "2"),
]


def awkward_questions():
    return [
        Question("2020", n, "Lemma", word, (word, "x"), f"{word} [{word}], a;b", answer=word, row=n + 1)
        for n, word in enumerate(AWKWARD, 1)
    ]


def read(write, *rows):
    return read_questions(write("answers.tsv", answers(*rows)))


def test_no_cell_is_a_formula_and_all_are_read_back(tmp_path):
    path = tmp_path / "answers.tsv"
    write_questions(path, awkward_questions())
    assert read_questions(path) == awkward_questions()
    assert not [cell for row in rows_of(path) for cell in row.values() if cell.startswith(tuple('=+-@"'))]
    assert {line.count("\t") for line in path.read_text().splitlines()} == {9}


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_it_survives_libreoffice(tmp_path):
    """It is opened with dates and formulas detected, kept as a spreadsheet, and saved as text again."""
    write_questions(tmp_path / "answers.csv", awkward_questions())

    def convert(*arguments):
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        subprocess.run(["soffice", profile, "--headless", *arguments], cwd=tmp_path, check=True)

    convert("--infilter=CSV:9,34,76,1,,1033,false,true,,,,,true", "--convert-to", "xlsx", "answers.csv")
    saving = "csv:Text - txt - csv (StarCalc):9,34,76"
    convert("--convert-to", saving, "--outdir", "saved", "answers.xlsx")
    assert read_questions(tmp_path / "saved/answers.csv") == awkward_questions()
    with pytest.raises(Error, match="workbook; save its table as CSV"):
        read_questions(tmp_path / "answers.xlsx")


def test_any_text_is_read_back(tmp_path, seeds):
    pieces = [*"='\"+-@#!,;1 2.eT_|ž", "true", "mar", "pm"]
    for seed in seeds(300):
        pick = random.Random(seed)
        word, first, second, answer = (
            " ".join("".join(pick.choices(pieces, k=pick.randint(1, 4))).split()) or "x" for _ in range(4)
        )
        question = Question("a", 1, "Lemma", word, (first, second), word, answer=answer, row=2)
        write_questions(tmp_path / "answers.tsv", [question])
        assert read_questions(tmp_path / "answers.tsv") == [question], seed


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\ufeff" + text.replace("\t", ";"),
        lambda text: text.replace("\t", ", "),
        lambda text: "My answers\n\n" + text.replace("\n", "\t\t\n\t\t\n"),
        lambda text: text.replace("answer\t", " Answer \t").replace("UPOS", "upos"),
        lambda text: '"' + text[:-1].replace("\t", '"\t"').replace("\n", '"\n"') + '"',
        lambda text: text.replace("1234", "1,234"),
        lambda text: text.replace("1234", "1234.0"),
        lambda text: text.replace("ž", "z\u030c"),
        lambda text: "\n".join("\t".join(line.split("\t")[::-1]) for line in text.splitlines()),
    ],
)
def test_files_as_people_save_them(write, saved):
    (question,) = read_questions(write("answers.tsv", saved(answers("1234 UPOS žaba 2 VERB NOUN"))))
    assert question._replace(row=0) == Question(
        "a.conllu", 1234, "UPOS", "žaba", ("VERB", "NOUN"), answer="NOUN"
    )


@pytest.mark.parametrize(
    "row, answer",
    [
        ("2 UPOS saw 1 NOUN VERB", "NOUN"),
        ("2 UPOS 2 2 NOUN NUM", "NUM"),
        ("2 XPOS saw 2 2 5", "2"),
        ("2 Lemma saw 2 saw see", "see"),
        ("2 Lemma two '2 two tw", "2"),
        ("2 Lemma True TRUE True true", "true"),
        ('2 Lemma “ " “ ``', '"'),
        ("2 Lemma wow! wow!! a b", "wow!!"),
        ("2 XPOS saw VBX! NN VBD", "VBX"),
        ("2 Feats saw Tense=Past|Mood=Ind _ _", "Mood=Ind|Tense=Past"),
        ("2 UPOS saw  NOUN VERB", ""),
    ],
)
def test_what_an_answer_means(write, row, answer):
    assert [each.answer for each in read(write, row)] == [answer]


@pytest.mark.parametrize(
    "row, message",
    [
        ("x UPOS saw VERB", '"x" is not the number of a token'),
        ("0 UPOS saw VERB", '"0" is not the number of a token'),
        ("2 Tag saw VERB", '"Tag" is no layer'),
        ("2 UPOS saw 2 NOUN ", "tagger 2 gave no UPOS here"),
        ("2 Lemma 2nd 2 2nd second", "2 may be a tagger or the lemma"),
        ("2 Lemma saw #NAME?", "took the answer for a formula"),
        ("2 Feats saw Case=Nom|Case=Acc", "has Case twice"),
        ('2 Lemma saw "see a b', "a cell opens with a quotation mark"),
        ("1 UPOS We NOUN", 'row 2 answers the same question with "PRON"'),
    ],
)
def test_a_bad_row_is_named(write, row, message):
    with pytest.raises(Error, match=f"answers.tsv:3: .*{message}"):
        read(write, "1 UPOS We PRON", row)


@pytest.mark.parametrize(
    "content, message",
    [
        ("", "this is not an answers file"),
        ("file\ttoken\tlayer\tword\tanswer\tanswer\n", 'two columns are headed "answer"'),
        (answers().encode("utf-16"), "but UTF-16; save it as UTF-8"),
    ],
)
def test_a_bad_file_is_named(write, content, message):
    with pytest.raises(Error, match=f"answers.tsv:1: .*{message}"):
        read_questions(write("answers.tsv", content))


def test_saving_and_undoing_keep_all_else(write):
    text = (
        '\ufeffMine\nfile;token;layer;word;answer;notes\na;2;UPOS;saw;;"hard; ask\nagain"\na;3;Lemma;\'=;;\n'
    )
    path = write("answers.csv", text)
    saw, equals = read_questions(path)
    assert save_answer(path, saw, "NOUN") == ""
    assert save_answer(path, saw, "VERB") == "NOUN"
    assert save_answer(path, equals, "2") == ""
    assert [each.answer for each in read_questions(path)] == ["VERB", "2"]
    with pytest.raises(Error, match="a tab, a line break or another control"):
        save_answer(path, saw, "VE\0RB")
    assert [save_answer(path, each, "") for each in (saw, equals)] == ["VERB", "2"]
    assert path.read_text() == text


def test_answers_that_are_saved_together_are_all_kept(tmp_path):
    path = tmp_path / "new.tsv"
    questions = [Question("a", n, "UPOS", "saw", ("NOUN", "VERB"), "[saw]") for n in range(1, 30)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda each: save_answer(path, each, "VERB", ["one", "two"]), questions))
    found = sorted(each._replace(row=0) for each in read_questions(path))
    assert found == [each._replace(answer="VERB") for each in questions]
    assert rows_of(path)[0]["2: two"] == "VERB"
