"""The ALT selector: the worked scores, each tie-break, both dialects, and malformed blocks."""

import gzip
import re
import tracemalloc
from codecs import BOM_UTF8
from random import Random
from unicodedata import normalize

import pytest
from damage import damaged

from metatag.companions.alt.alignments import parse_alignment
from metatag.companions.alt.scores import Scores, best_reading, score_reading
from metatag.companions.alt.select import select_alternatives
from metatag.runtime.errors import InputError

WHOLE = "Governo PSD de Cavaco Silva"


def line(gold, system, *verdicts):
    entities = ", ".join(f"<EM>{text}</EM>" for text in system) or "null"
    return f"<EM>{gold}</EM> ---> [{entities}]:[{', '.join(verdicts)}]\n"


def spurious(text):
    return f"<ESPURIO>{text}</ESPURIO> ---> [<EM>{text}</EM>]:[Espúrio]\n"


def excess(credit):
    return f"Parcialmente_Correcto_por_Excesso({credit}; {1 - credit})"


def shortage(credit):
    return f"Parcialmente_Correcto_por_Defeito({credit}; {1 - credit})"


def right(text):
    return line(text, [text], "Correcto")


def missing(text):
    return line(text, [], "Em_Falta")


def block(*readings):
    inside = "".join(f"<ALT{k}>\n{text}</ALT{k}>\n" for k, text in enumerate(readings, 1))
    return f"<ALT>\n{inside}</ALT>\n"


def scores(text):
    return score_reading(list(map(parse_alignment, text.splitlines())))


A = [
    spurious(WHOLE),
    right(WHOLE),
    line("Governo PSD", [WHOLE], excess(0.2)) + line("Cavaco Silva", [WHOLE], excess(0.2)),
]
B = [
    spurious("Governo") + spurious("PSD"),
    line(WHOLE, ["Governo", "PSD"], shortage(0.1), shortage(0.1)),
    line("Governo PSD", ["Governo", "PSD"], shortage(0.25), shortage(0.25)) + missing("Cavaco Silva"),
]


@pytest.fixture
def select(write, tmp_path):
    def select(text, encoding="iso-8859-1", **options):
        path = write("in.txt", text.encode(encoding))
        select_alternatives(path, tmp_path / "out.txt", encoding=encoding, **options)
        return (tmp_path / "out.txt").read_bytes().decode(encoding)

    return select


@pytest.mark.parametrize(
    ("reading", "expected"),
    [
        (A[0], (1 / 2, 1, 2 / 3, 1 / 2)),
        (A[1], (1, 1, 1, 0)),
        (A[2], (7 / 10, 7 / 15, 14 / 25, 8 / 15)),
        (B[0], (1 / 3, 1, 1 / 2, 2 / 3)),
        (B[1], (2 / 5, 3 / 5, 12 / 25, 3 / 5)),
        (B[2], (1 / 2, 1 / 2, 1 / 2, 5 / 8)),
        (
            line("a b c d e f g h i", ["a b c", "d e f g h i"], shortage(1 / 6), shortage(1 / 3)),
            (0.5, 0.75, 0.6, 0.5),
        ),
    ],
    ids=["A1", "A2", "A3", "B1", "B2", "B3", "nine tokens"],
)
def test_the_worked_scores(reading, expected):
    assert scores(reading)[:4] == pytest.approx(expected)


def test_the_worked_winners_replace_their_blocks(select):
    text = f"DOC 1\n# ação\n{block(*A)}\n{missing('Évora')}{block(*B)}EOD"
    assert select(text) == f"DOC 1\n# ação\n{A[1]}\n{missing('Évora')}{B[2]}EOD"


@pytest.mark.parametrize(
    ("winner", "loser"),
    [(B[0], B[1]), (B[2], B[0]), (right("a"), "")],
    ids=["F, despite more error", "lower error at equal F", "more lines at equal scores"],
)
def test_each_tie_break_holds_in_either_order(select, winner, loser):
    assert select(block(winner, loser)) == select(block(loser, winner)) == winner


def test_lower_error_comes_before_more_lines():
    assert best_reading([Scores(0, 0, 0.5, 0.1, 1), Scores(0, 0, 0.5, 0.2, 5)]) == 0


def test_the_last_of_equals_wins_and_remarks_are_not_counted(select):
    assert select(block(right("a") + "# x\n\n", right("b"), missing("c"))) == right("b")


@pytest.mark.parametrize(("difference", "winner"), [(1e-10, 1), (1e-8, 0)])
def test_tiny_differences_are_ties(difference, winner):
    plain = Scores(0, 0, 0.5, 0.5, 1)
    assert best_reading([plain._replace(f_measure=0.5 + difference), plain]) == winner
    assert best_reading([plain._replace(combined_error=0.5 - difference), plain]) == winner


@pytest.mark.parametrize(
    ("text", "entities"),
    [
        (line("A", ["a, b"], excess(0.25)) + missing("x") + line("B", ["a, b"], excess(0.25)), 1),
        (line("b", ["a b"], excess(0.25)) + line("a", ["a b"], excess(0.25)), 2),
        (line("a", ["a b"], excess(0.25)) + line("a", ["a b"], excess(0.25)), 2),
        (line("a", ["a b"], excess(0.25)) + line("b", ["a b c"], excess(0.25)), 2),
        (right("a b") + line("b c", ["a b"], excess(0.25)), 2),
        (right("a a") + line("a", ["a a"], excess(0.25)), 2),
    ],
)
def test_a_spanning_entity_counts_once(text, entities):
    credit = 1 + text.count("(0.25") / 4 + text.count("[Correcto")
    assert scores(text).precision == pytest.approx(credit / (1 + entities))


def test_the_second_harem_dialect():
    entity = '<EM ID="a>1" CATEG="LOCAL|OBRA">Rua A, [n.º] 3</EM>'
    text = (
        f'<EM CATEG="ESPURIO">x</EM> ---> [<EM>x</EM>]::[Espurio]^0.5\n'
        f"<EM>Rua</EM> ---> [{entity}, {entity}]::[{excess(0.25)}, {shortage(0.25).replace('.', ',')}]^1.0\n"
    )
    assert scores(text) == pytest.approx((1.5 / 4, 1.5 / 2, 3 / 6, 2.5 / 4, 2))


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("encoding", "mark"), [("iso-8859-1", ""), ("utf-8", "\ufeff"), ("utf-16", "")])
def test_line_ends_and_encodings_are_kept(select, encoding, mark, end):
    winner = "<VERIFICACAO_MANUAL>ç</VERIFICACAO_MANUAL>\n" + A[0]
    text = block(B[0], winner).replace("<ALT2>", "between\n <ALT2> ") + "fim\n"
    assert select(mark + text.replace("\n", end), encoding) == mark + f"{winner}fim\n".replace("\n", end)


def test_debug_prints_scores_which_are_ignored_when_read(select):
    printed = select(block(*A), debug=True)
    assert "<ALT2>\tPrecisão=1.0\tAbrangência=1.0\tMedida_F=1.0\tErro_Combinado=0.0\n" + A[1] in printed
    assert "<ALT3>\tPrecisão=0.7\tAbrangência=0.466666666667\tMedida_F=0.56\t" in printed
    falsified = printed.replace("Medida_F=1.0", "Medida_F=0.0")
    assert select(falsified) == A[1]
    assert select(falsified, debug=True) == printed


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", ": the file is empty"),
        ("<TEI>\n</TEI>\n", ": this is no alignment file"),
        ("x\n<ALT>\n<ALT1>\n", ":2: the file ends"),
        ("<ALT>\n</ALT>\n", ":2: expected <ALT1>, not </ALT>"),
        ("<ALT>\n<ALT1>\n</ALT2>\n", ":3: expected </ALT1>"),
        (
            "<ALT>\n<ALT1>\n</ALT1>\n<ALT>\n",
            ":4: expected <ALT2> or </ALT>, not <ALT>, in the <ALT> of line 1",
        ),
        ("x\n</ALT>\n", ":2: </ALT> is outside"),
        ("<ALT> <ALT1>\n", ":1: <ALT> needs a line of its own"),
        (block("EOD\n"), ":3: expected <EM>gold</EM>"),
        (block(line("a", ["a"], "Certo")), ":3: 'Certo' is not a verdict"),
        (block(A[0]).encode().decode("latin-1"), ":3: .* --encoding"),
        (block(line("a", ["a", "b"], "Correcto")), ":3: each system entity needs one verdict"),
        (block(line("a", [], "Correcto")), ":3: .null. and"),
        (block(line("a", ["a", "b"], "Correcto", "Espurio")), ":3: a spurious entity"),
        (block(line("a", ["a"], "Parcialmente_Correcto_por_Excesso(2; 0)")), ":3: credit and error"),
        (block("<EM>a</EM> ---> [a]:[Correcto]\n"), ":3: expected null, or entities"),
        ("x\n<\0A\0", ":2: .*NUL"),
    ],
)
def test_a_malformed_block_names_its_line_and_keeps_the_old_output(select, write, text, message):
    old = write("out.txt", "old")
    with pytest.raises(InputError, match=f"in.txt{message}"):
        select(text)
    assert old.read_text() == "old"


def test_decomposed_accents_are_read_and_kept(select):
    winner = normalize("NFD", line("É", ["é à"], excess(0.25))) + normalize("NFD", spurious("São"))
    assert select(block(winner, missing("a") * 9), "utf-8") == winner


@pytest.mark.parametrize("text", ["\ufeff" + block(right("a")), block(right("São João"))])
def test_utf8_is_not_taken_for_the_default(write, text):
    with pytest.raises(InputError, match="give --encoding utf-8"):
        select_alternatives(write("in.txt", text))


@pytest.mark.parametrize("sides", ["<EM>" * 500_000 + "]:[x", "null]:[" + "," * 2_000_000], ids=len)
def test_a_huge_bad_line_is_refused(select, sides):
    with pytest.raises(InputError, match=r"in\.txt:3: "):
        select(block(f"<EM>a</EM> ---> [{sides}]\n"))


def test_a_damaged_file_gives_some_of_its_lines_or_a_located_error(seeds, write, tmp_path):
    whole = f"DOC 1\n{block(*A)}{missing('Évora')}{block('', *B)}EOD\n"
    for seed in seeds(300):
        random = Random(seed)
        encoding, debug = random.choice(["iso-8859-1", "utf-8", "utf-16"]), random.random() < 0.3
        data = damaged(whole, random, encoding)
        try:
            select_alternatives(write("in", data), tmp_path / "out", encoding=encoding, debug=debug)
        except InputError as error:
            assert re.search(r"in(:\d+: |: the file is empty|: this is no alignment)", str(error)), seed
            continue
        if encoding != "utf-16" and not debug:
            # A byte-order mark belongs to the file, and not to its first line, which may be dropped.
            out, mark = (tmp_path / "out").read_bytes(), BOM_UTF8 * data.startswith(BOM_UTF8)
            assert out.startswith(mark), seed
            said, lines = out[len(mark) :].splitlines(), iter(data[len(mark) :].splitlines())
            markers = [each for each in said if re.match(rb"</?ALT\d*>", each)]
            assert not markers and all(each in lines for each in said), seed


def test_memory_is_flat(write, tmp_path):
    path = write("in.txt", (block(right("a") + "#" * 4000 + "\n") * 1000).encode())
    tracemalloc.start()
    assert select_alternatives(path, tmp_path / "out.txt") == 1000
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < path.stat().st_size / 4


def test_the_command(run, write, tmp_path):
    write("in.gz", gzip.compress(block(*B).encode("latin-1")))
    assert run("alt", "in.gz").stdout == run("alt", "-alinhamento", "in.gz", "-depurar", "nao").stdout == B[2]
    run("alt", "-alinhamento", "in.gz", "-depurar", "sim", "-o", "out")
    assert (tmp_path / "out").read_bytes().count("Precisão=".encode("latin-1")) == 3
    assert "out:2: this is not UTF-8" in run("alt", "out", "--encoding", "utf-8", status=1).stderr
    assert "would replace an input" in run("alt", "out", "-o", "out", status=1).stderr
    run("alt", status=2)
