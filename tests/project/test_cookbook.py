"""Each recipe of the cookbook passes its examples, and gains what the page says."""

import gzip
import re

import pytest
from manual import blocks, read

import metatag

PAGE = "docs/cookbook.md"
ROWS = re.findall(r"^\| \[(.*?)]\S* \| `(\w+)` \| (.*?) \| (\w+) \| (.*) \|$", read(PAGE), re.M)
RECIPES = [(text, *row[1:]) for text, row in zip(blocks(PAGE, "rules"), ROWS, strict=True)]
each_recipe = pytest.mark.parametrize(
    ("text", "case", "taggers", "layer", "figures"), RECIPES, ids=[row[0] for row in ROWS]
)


def measured(folder, taggers, layer, rules):
    """The table's last four cells."""
    inputs = [folder / f"{name}.conllu.gz" for name in taggers.split()]
    gold = folder / "gold.conllu.gz"
    right = {"before": 0, "after": 0, "fixed": 0, "broken": 0}
    hits = list(metatag.search(inputs, "UPOS_gold != 0", rules=rules, gold=gold))
    for hit in hits:
        before, after, wanted = (
            getattr(each, layer.lower()) for each in (hit.taggers[0], hit.merged, hit.gold)
        )
        right["before"] += before == wanted
        right["after"] += after == wanted
        right["fixed"] += before != wanted == after
        right["broken"] += before == wanted != after
    shares = [f"{100 * right[name] / len(hits):.2f}" for name in ("before", "after")]
    return " | ".join([*shares, f"{right['fixed']:,}", f"{right['broken']:,}"])


def test_the_table_lists_ten_recipes_in_order():
    assert [row[0] for row in ROWS] == re.findall("^## (.*)", read(PAGE), re.M) and len(ROWS) == 10


@each_recipe
def test_its_examples_pass(write, text, case, taggers, layer, figures):
    write("gold.conllu", "1\ton\tolla\tAUX\tV\t_\t0\troot\t_\t_\n")
    tested = metatag.run_examples(write("my.rules", text))
    assert tested.examples and not tested.failures, str(tested)


@each_recipe
def test_it_gains_what_the_table_says(data, write, text, case, taggers, layer, figures):
    folder = data / "ensembles" / case
    write("gold.conllu", gzip.decompress((folder / "learn/gold.conllu.gz").read_bytes()))
    assert measured(folder / "test", taggers, layer, write("my.rules", text)) == figures
