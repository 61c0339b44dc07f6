"""Help is at hand, and a slip in a command line is named."""

import pytest
from review_cases import PAIR, RULES

from metatag.cli.main import COMMANDS


def test_the_overview_lists_every_command(run):
    shown = run("--help").stdout
    assert all(f"\n  {name} " in shown for name in COMMANDS)
    assert run("help").stdout == run(status=2).stderr == shown
    assert run("help", "years", "tag").stdout == run("years", "tag", "-h").stdout != shown


def test_the_package_runs_as_a_module(run):
    assert run("-m", "metatag", "--version", command="python").stdout.startswith("metatag 0.")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("mrege", 'there is no command "mrege"; did you mean merge?'),
        ("evaluate", "did you mean eval?"),
        ("a.xml b.xml", "the commands are demo, merge, "),
        ("--rules r merge a b", "the command comes first"),
        ("merge a b --rule r", "there is no option --rule; did you mean --rules?"),
        ("merge a b --rules r --tagest=t", "there is no option --tagest; did you mean --tagset?"),
        ("merge a b –rules r", "there is no option –rules; did you mean --rules?"),
        ("merge a b --rules r –o out", "did you mean -o?"),
        ("merge a b --rules r -output out", "did you mean --output?"),
        ("merge a --rules r b", "b has no place here"),
        ("tagger train a --kidn hmm", "metatag tagger train: error: there is no option --kidn; did you mean"),
    ],
)
def test_a_slip_is_wrong_usage(run, line, message):
    result = run(*line.split(), status=2)
    assert message in result.stderr
    assert not result.stdout


def test_a_file_may_be_named_like_an_option(run, write):
    write("--first.xml", PAIR[0].read_bytes())
    write("rules", PAIR[1].read_bytes())
    merged = run("merge", f"--rules={RULES}", "--", "--first.xml", "rules").stdout
    assert merged == run("merge", *PAIR, "--rules", RULES).stdout
