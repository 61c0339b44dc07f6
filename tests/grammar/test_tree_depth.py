import pytest


def chain(levels):
    return "".join("\t" * n + f"Word = a => Tagger{1 + n % 2} (0.5)\n" for n in range(levels))


def test_a_tree_at_the_limit_compiles(run, write):
    assert "def decide" in run("compile", write("tree.txt", chain(1_000))).stdout


@pytest.mark.parametrize("levels", [1_001, 3_000])
def test_a_deeper_tree_is_refused(run, write, levels):
    write("tree.txt", chain(levels))
    said = run("compile", "tree.txt", status=1).stderr
    assert said.startswith("tree.txt:1001:1: error E005: the tree is more than 1,000 levels deep")
