"""A file as an editor, a spreadsheet or another system saves it gives the clean file's result."""

import csv
import io
from functools import partial, reduce
from pathlib import Path
from unicodedata import normalize

import pytest
from merging import TABLE, merged, tei

from metatag.cli import legacy
from metatag.cli.main import main
from metatag.runtime.corpus.folders import pair_files
from metatag.runtime.corpus.inputs import Corpus
from metatag.runtime.errors import InputError
from metatag.runtime.formats import reader
from metatag.runtime.formats.reader import Options
from metatag.runtime.tags.tagset import Tagset

WORDS = ["hiša", "#", '"', "NA", "0", "10 000", "<", "<b>", "_", ",", "#tag", "1984"]


def spreadsheet(text, quoting=csv.QUOTE_MINIMAL, delimiter="\t"):
    rows = [line.split("\t") for line in text.splitlines()]
    width, saved = max(map(len, rows)), io.StringIO()
    csv.writer(saved, delimiter=delimiter, quoting=quoting).writerows(
        row + [""] * (width - len(row)) for row in rows
    )
    return saved.getvalue()


ANY_TEXT = {
    "as it is": lambda text: text,
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "no final newline": lambda text: text.rstrip("\n"),
    "trailing blanks": lambda text: text.replace("\n", " \n"),
    "trailing tabs": lambda text: text.replace("\n", "\t\n"),
    "empty rows": lambda text: text.replace("\n\n", "\n\n \n\n") + "\n\n",
    "a tab between sentences": lambda text: text.replace("\n\n", "\n\t\n"),
    "decomposed accents": lambda text: normalize("NFD", text),
}
ANY_COLUMNS = ANY_TEXT | {
    "files joined": lambda text: "\ufeff" + text.replace("\n\n", "\n\n\ufeff"),
    "a title": lambda text: "Tagged on Monday\n" + text,
    "a padded title": lambda text: "Results\t\n\t\n" + text,
}
SAVED = ANY_COLUMNS | {
    "by a spreadsheet": spreadsheet,
    "all in quotes": lambda text: spreadsheet(text, csv.QUOTE_ALL),
    "with commas": partial(spreadsheet, delimiter=","),
    "with semicolons": partial(spreadsheet, delimiter=";"),
    "with commas and quotes": partial(spreadsheet, quoting=csv.QUOTE_ALL, delimiter=","),
}


def conllu(tag):
    rows = (f"{n}\t{word}\tž\tX\t{tag}\t_\t0\troot\t_\t_\n" for n, word in enumerate(WORDS, 1))
    return f"# text = a, b\n{''.join(rows)}\n" * 2


def vertical(tag):
    return ('<s id="1">\n# a, b\n' + "".join(f"{word}\t{tag}\n" for word in WORDS) + "</s>\n\n") * 2


def xml(tag):
    words = (word.replace("<", "&lt;") for word in WORDS)
    return tei(*[*(f'<w lemma="ž" msd="{tag}">{word}</w>' for word in words), "</s>\n\n<s>"] * 2)


def tokens(path, **options):
    """Each token's word, tag and whether it starts a sentence."""
    with Corpus([path], [Options(**options)]) as corpus:
        chunks = (first for first, *_ in corpus.chunks({"starts"}))
        spell = corpus.taggers[0].reader.spell
        return [
            token
            for each in chunks
            for token in zip(map(spell, each.words), map(Tagset().whole, each.tags), each.starts)
        ]


@pytest.mark.parametrize("chunk", [3, 50_000])
@pytest.mark.parametrize(
    ("suffix", "text", "saved"),
    [
        *(("xml", xml, saved) for saved in ANY_TEXT),
        *(("conllu", conllu, saved) for saved in ANY_COLUMNS),
        *(("vert", vertical, saved) for saved in SAVED),
    ],
)
def test_a_merge_reads_the_same_and_keeps_the_form(tmp_path, monkeypatch, suffix, text, saved, chunk):
    monkeypatch.setattr(reader, "CHUNK", chunk)
    monkeypatch.setattr(reader, "_FIRST_CHUNK", chunk)
    save, old, new, a, b = SAVED[saved], text("Q"), text("Sl"), f"a.{suffix}", f"b.{suffix}"
    assert merged(tmp_path, {a: old, b: save(new)}, mode="strict")[0] == new
    assert merged(tmp_path, {a: save(old), b: new}, mode="strict")[0] == save(new)
    assert tokens(tmp_path / a) == [(word, "Q", word == WORDS[0]) for word in WORDS * 2]


TG3 = 'v\tSl\tSl\tSa\nhiši\tNcmsl\tNcmsn\tNcmsl\n"\t"\t"\t"\n1984\tQ\tQ\tQ\n12\tSa\tSa\tSa\n\n' * 20
HEADED = {
    "a header": lambda text: "Word\tGold\tAmebis\tTnT\n" + text,
    "a title and a header": lambda text: "Results\t\t\t\n#Token\tGold tag\tTagger 1\tTagger 2\n" + text,
}
COMMANDS = {
    "merge": "merge {} --rules r.rules --tagset {table}",
    "eval": "eval {} --rules r.rules --tagset {table} --json",
    "dataset": "dataset {} --tagset {table}",
    "learn": "learn {} --tagset {table} --to tree",
    "tagger": "tagger train {} --kind hmm",
    "years": "years train {} --year-tag Q",
    "2009": "{table} {}",
}


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_gives_the_clean_files_result(write, tmp_path, monkeypatch, command):
    def result(folder, save, save_table):
        write(f"{folder}/r.rules", "IF Word = hiši THEN Tagger = Tagger2 ELSE Tagger = Tagger1")
        write(f"{folder}/naša tabela.tbl", save_table(TABLE.replace("nominative", "imenovalniški")))
        write(f"{folder}/naš korpus.tg3", save(TG3))
        monkeypatch.chdir(tmp_path / folder)
        line = [part.format("naš korpus.tg3", table="naša tabela.tbl") for part in COMMANDS[command].split()]
        assert (legacy.train([*line, "out"]) if command == "2009" else main([*line, "-o", "out"])) == 0
        return tokens("out", columns="word,gold,tag") if command == "merge" else Path("out").read_text()

    clean = result("clean", str, str)
    for names in (
        ["decomposed accents", "a tab between sentences", "a header", "CRLF", "byte-order mark"],
        ["empty rows", "trailing blanks", "a padded title", "no final newline"],
        ["a title and a header", "by a spreadsheet", "trailing tabs"],
        ["all in quotes"],
    ):
        save, save_table = (
            partial(reduce, lambda text, name, ways=ways: ways.get(name, str)(text), names)
            for ways in (SAVED | HEADED, SAVED)
        )
        assert result(names[0], save, save_table) == clean, names


@pytest.mark.parametrize(
    "header", ["Word\tTag\n", '"form"\t"POS"\n', "# word\ttag\n", "Beseda\tOznaka\n", "Token\tTnT\n"]
)
def test_a_header_is_no_token(write, header):
    text = "a\tQ\n" * 60 if '"' not in header else '"a"\t"Q"\n' * 60
    assert [token[:2] for token in tokens(write("a", header + text))] == [("a", "Q")] * 60


@pytest.mark.parametrize("first", [("Word", "Q"), ("Form", "NN"), ("10 000", ""), ("Hello", "_")])
def test_a_first_token_is_no_header_and_no_title(write, first):
    word, tag, _ = tokens(write("a", "\t".join(first) + "\n" + "a\tQ\nb\tNN\n" * 30))[0]
    assert (word, tag) == (first[0], first[1].strip("_"))


@pytest.mark.parametrize("rest", ["a\tQ\n" * 3, "a\tQ\n" * 30 + "b\n"])
def test_a_lone_first_word_is_a_token_where_others_may_lack_tags(write, rest):
    assert tokens(write("a", "Hello\n" + rest))[0][:2] == ("Hello", "")


OWLS = """The/the/DT owls/owl/NNS are/be/VBP birds/bird/NNS ./././ An/a/DT owl/owl/NN is/be/VBZ a/a/DT
bird/bird/NN ./././ The/the/DT bird/bird/NN was/be/VBD the/the/DT hunter/hunter/NN """
TEXT = [dict(zip(("word", "lemma", "tag"), token.split("/"))) for token in OWLS.split()] * 4


@pytest.mark.parametrize("names", ["tag,word", "lemma,word,tag", "lemma,tag,word", "tag,lemma,word"])
def test_unnamed_columns_in_another_order_are_not_misread(write, names):
    path = write("a", "".join("\t".join(map(token.get, names.split(","))) + "\n" for token in TEXT))
    with pytest.raises(InputError, match=f"column {names.split(',').index('word') + 1} looks .* --columns"):
        tokens(path)
    assert [token[:2] for token in tokens(path, columns=names)] == [(t["word"], t["tag"]) for t in TEXT]


def test_homographs_do_not_put_the_order_in_doubt(write):
    text = "gori\tgori\tR\ngori\tgora\tN\ngori\tgoreti\tV\ngori\tgor\tQ\ngori\tgorje\tX\n"
    assert [token[:2] for token in tokens(write("a", text))] == [("gori", tag) for tag in "RNVQX"]


def test_a_header_may_put_the_columns_in_any_order_and_ids_stay(tmp_path):
    first, second = "tag\tid\tword\nQ\t1\ta\n", "ID\tForm\tXPOS\n7\ta\tSl\n"
    assert merged(tmp_path, {"a": first, "b": second})[0] == first.replace("Q", "Sl")


def test_a_hash_is_a_word_without_tabs_too(write):
    spaced = write("a", "# a comment\n# a = b\n#  Z\n#tag N\n< Z\n10\xa0000 M\n")
    assert [token[0] for token in tokens(spaced)] == ["#", "#tag", "<", "10\xa0000"]


def test_quotes_that_no_spreadsheet_needs_are_part_of_the_word(write):
    assert [token[0] for token in tokens(write("a", 'a\tQ\n"b"\tQ\n""\tQ\n'))] == ["a", '"b"', '""']


@pytest.mark.parametrize("form", ["xml", "tsv"])
def test_decomposed_words_tags_and_lemmas_meet_composed_ones(tmp_path, form):
    def text(tag, lemma):
        return tei(f"že/{tag}/{lemma}") if form == "xml" else f"word\ttag\tlemma\nže\t{tag}\t{lemma}\n"

    rules = "IF Word = že AND Tag_2 = Č AND Lemma_2 = žé THEN Tagger = Tagger2 ELSE Tagger = Tagger1"
    inputs = {f"a.{form}": text("Q", "x"), f"b.{form}": normalize("NFD", text("Č", "žé"))}
    assert merged(tmp_path, inputs, rules, "Q Particle Case=0\nČ Other Case=0")[0] == text("Č", "žé")


def test_file_names_pair_whatever_the_form_of_their_accents(write, tmp_path):
    write("a/seja č.xml", "")
    write(normalize("NFD", "b/seja č.xml"), "")
    assert [pairing.missing for pairing in pair_files([tmp_path / "a", tmp_path / "b"])] == [[]]


LATIN_2 = '<?xml version="1.0" encoding="ISO-8859-2"?>'


@pytest.mark.parametrize(
    ("name", "content", "encoding", "message"),
    [
        ("a", vertical("Q").encode("cp1250"), None, "a:3: this is not UTF-8 text; .*--encoding"),
        ("a", vertical("Q").encode("utf-16"), None, "a:1: .*but UTF-16; .*--encoding"),
        ("a", "a\tQ\n".encode("utf-16-le"), None, "a:1: .*as UTF-16 does; .*--encoding"),
        ("a", "čaša\tQ\nže\tQ\n", "cp1250", "a: this is UTF-8 text, not cp1250; give --encoding utf-8"),
        ("a", "a\tQ\n", "klingon", 'the encoding "klingon" is not supported'),
        ("a.xml", xml("Q").encode("cp1250"), None, r"a.xml:2:\d+: .*encoding.*XML declaration"),
        ("a.xml", LATIN_2 + xml("Q"), None, "a.xml: this is UTF-8 text, not iso8859-2; its XML declaration"),
        ("a.csv", 'a,Q\nb,Q\n",Q\nc,Q\n",Q\n', None, "a.csv:3: .*a quote that neither closes"),
        ("a.csv", "a,Q\nb,Q\n,,Q\n", None, "a.csv:3: .*3 columns where most lines have 2"),
        ("a", "```tsv\n" + vertical("Q") + "```\n", None, "a:1: this is a Markdown code fence; delete"),
        ("b", "```\r\nOwls/NNS hoot/VBP\r\n```", None, "b:1: this is a Markdown code fence"),
        ("a", "Results\n" + "a\tQ\n" * 10, None, 'a:1: "Results" may be a title or a word without a tag'),
        ("a.csv", "Results,\n" + "a,Q\n" * 10, None, "a.csv:1: .*put an empty line below a title"),
        ("a.csv", "lemma,tag\nbe,V\n", None, "a.csv: no column is named word"),
        ("a.conllu", conllu("Q").replace("1\th", "1.0\th"), None, "a.conllu:2: .*no number in its first"),
    ],
    ids=lambda value: str(value)[-16:],
)
def test_what_cannot_be_read_names_its_cause_and_the_remedy(write, name, content, encoding, message):
    with pytest.raises(InputError, match=message):
        tokens(write(name, content), encoding=encoding)


@pytest.mark.parametrize(
    "subset",
    [
        '<!ATTLIST w n CDATA #IMPLIED msd (Q|Sl) "Q">',
        "<!ENTITY % list '<!ATTLIST pc lemma CDATA #FIXED \"x\">'> %list;",
        '<!ATTLIST s xmlns CDATA "urn:other">',
    ],
)
def test_a_dtd_default_that_would_change_the_tokens_is_refused(write, subset):
    with pytest.raises(
        InputError, match=r"a\.xml: its DTD gives <\w+> a default (msd|lemma|xmlns); .*--dtdattr"
    ):
        tokens(write("a.xml", tei("a/Q", "<w>b</w>", doctype=f"<!DOCTYPE TEI [{subset}]>")))


def test_other_dtd_defaults_do_no_harm(write):
    subset = '<!ATTLIST w part CDATA "N" msd CDATA #IMPLIED><!-- <!ATTLIST w msd CDATA "Q"> -->'
    assert tokens(write("a.xml", tei("a/Q", doctype=f"<!DOCTYPE TEI [{subset}]>"))) == [("a", "Q", True)]


def test_prose_is_not_taken_for_columns(write):
    with pytest.raises(InputError, match="a: tokenise the text, a word to a line"):
        tokens(write("a", "This is a line of running text.\n"), untagged=True)
