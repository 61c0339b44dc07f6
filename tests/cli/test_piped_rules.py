"""Rules come from standard input where their name is "-"."""

TIDY = "ELSE Tagger = Tagger1\n"
UNTIDY = "else tagger=Tagger1"


def test_check_reads_standard_input(run, write):
    assert run("check", "-", input=TIDY).stderr == "-: no errors, no warnings\n"
    write("tags.tbl", "N Noun Case=dative\n")
    typo = f'TAGSET "tags.tbl"\nIF Case_1 = dativ THEN Tagger = Tagger2\n{TIDY}'
    assert run("check", "-", input=typo, status=1).stdout.startswith("-:2:13: error E012")


def test_fmt_is_a_filter(run, tmp_path):
    for text in TIDY, UNTIDY:
        result = run("fmt", "-", input=text)
        assert (result.stdout, result.stderr) == (TIDY, "")
    assert run("fmt", "--check", "-", input=TIDY).stdout == ""
    assert run("fmt", "--check", "-", input=UNTIDY, status=1).stdout == ""
    assert run("fmt", "-", input="IF THEN", status=1).stdout == ""
    assert not list(tmp_path.iterdir())


def test_piped_rules_are_not_replaced(run, write):
    rules = write("my.rules", UNTIDY)
    with rules.open() as file:
        assert "would replace an input" in run("rules", "-", "-o", rules, stdin=file, status=1).stderr
