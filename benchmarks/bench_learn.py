"""Accuracy, learning time and merging time of each kind of learned rules.

Name parts to run only those: folds, ud, learning, merging, second_use, memory; and models: rules, tree, best.
Accuracy is counted here, from the file that `metatag merge` writes with the compiled rules.
"""

import random
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import METATAG, data, lxml_baseline, measure, race, show
from inputs import JOS, PAIR, TABLE, Sentence, read_rows, repeated_pair, shuffled_pair, write_rows

from metatag.learning.learn import format_learned, learn_rules
from metatag.learning.settings import Model, Settings
from metatag.learning.training_set import read_training_set
from metatag.review.inputs import Inputs
from metatag.runtime.tags.tagset import TagTable, read_table

CORPUS = JOS / "jos100k-en.repaired.tg3"
OPTIONS: dict[Model, list[str]] = {"rules": [], "tree": ["--to", "tree"], "best": ["--best"]}
FOLDS = 10


def held_out(
    folder: Path, model: Model, training: list[Sentence], test: list[Sentence], table: TagTable | None
) -> list[tuple[str, ...]]:
    """For each test token: its gold tag, its merged tag and each tagger's. The merge sees no gold tag."""
    sample, settings = (
        read_training_set(Inputs([write_rows(folder / "train.tg3", training)]), table),
        Settings(model),
    )
    rules, module, merged = folder / "learned.rules", folder / "learned.py", folder / "merged.tsv"
    rules.write_text(format_learned(learn_rules(sample, settings), sample, settings), "utf-8")
    measure([METATAG, "compile", rules, *(["--tagset", TABLE] if table else []), "-o", module])
    pair = [write_rows(folder / f"{k}.tsv", test, (0, k)) for k in (2, 3)]
    measure([METATAG, "merge", *pair, "--rules", module, "-o", merged])
    rows, chosen = ([row for each in part for row in each] for part in (test, read_rows(merged)))
    return [(row[1], tag, *row[2:]) for row, (_, tag) in zip(rows, chosen, strict=True)]


def show_accuracy(
    case: str, tokens: Iterable[tuple[str, ...]], is_word: Callable[[str], bool], target: str
) -> None:
    words = [tags for tags in tokens if is_word(tags[0])]
    right = Counter(k for gold, *tags in words for k, tag in enumerate(tags) if tag == gold)
    merged, first, second = (f"{100 * right[k] / len(words):.2f} %" for k in range(3))
    print(f"| {case} | {merged} | {first} | {second} | {target} | {len(words):,} words |", flush=True)


def folds(folder: Path, models: list[Model]) -> None:
    sentences, table = read_rows(CORPUS), read_table(TABLE)
    for model in models:
        each = []
        for fold in range(FOLDS):
            parts: tuple[list[Sentence], list[Sentence]] = [], []
            for index, sentence in enumerate(sentences):
                parts[FOLDS * index // len(sentences) == fold].append(sentence)
            each.append(held_out(folder, model, *parts, table))
        target = {"rules": "91.7 %", "tree": "90.9 %", "best": "93.5 %"}[model]
        show_accuracy(f"jos100k, standard folds, {model}", chain(*each), table.tags.__contains__, target)
        show_accuracy(f"The last two folds, {model}", chain(*each[-2:]), table.tags.__contains__, "")


def read_treebank(part: str) -> list[list[tuple[str, str]]]:
    """Each word with its part of speech and features, spelt as one tag."""
    return [
        [(row[1], f"UPosTag={row[3]}|{row[5]}".removesuffix("|_")) for row in sentence if row[0].isdecimal()]
        for sentence in read_rows(data() / f"ud/sl_ssj-ud-{part}.conllu")
    ]


def tag_with_nltk(training: list[list[tuple[str, str]]], text: list[list[tuple[str, str]]]) -> list[Sentence]:
    """Rows for a text, from a perceptron and from bigrams that back off to words and then to endings."""
    from nltk import tag

    backoff = tag.DefaultTagger(Counter(gold for each in training for _, gold in each).most_common(1)[0][0])
    for length in (1, 2, 3):
        backoff = tag.AffixTagger(training, affix_length=-length, backoff=backoff)
    bigrams = tag.BigramTagger(training, backoff=tag.UnigramTagger(training, backoff=backoff), cutoff=1)
    perceptron = tag.PerceptronTagger(load=False)
    random.seed(0)
    perceptron.train(training, nr_iter=3)
    tagged = []
    for sentence in text:
        answers = [tagger.tag([word for word, _ in sentence]) for tagger in (bigrams, perceptron)]
        tagged.append(
            [[word, gold, one, two] for (word, gold), (_, one), (_, two) in zip(sentence, *answers)]
        )
    return tagged


def ud(folder: Path, models: list[Model]) -> None:
    """The taggers learn from one half of the treebank's development part, and the rules from the other."""
    development = read_treebank("dev")
    half = len(development) // 2
    tagged = tag_with_nltk(development[:half], development[half:] + read_treebank("test"))
    training, test = tagged[: len(development) - half], tagged[len(development) - half :]
    for model in models:
        tokens = held_out(folder, model, training, test, None)
        show_accuracy(f"UD Slovenian-SSJ, test part, {model}", tokens, "UPosTag=PUNCT".__ne__, "above both")


def learn_command(folder: Path, model: Model) -> list[object]:
    return [METATAG, "learn", CORPUS, "--tagset", TABLE, *OPTIONS[model], "-o", folder / f"{model}.rules"]


def learning(folder: Path, models: list[Model]) -> None:
    for model in models:
        seconds, megabytes, _ = measure(learn_command(folder, model))
        target = {"rules": "20 s", "tree": "", "best": "60 s"}[model]
        print(
            f"| Learning from jos100k, {model} | {seconds:.1f} s | {target} | {megabytes:.0f} MB |",
            flush=True,
        )


def merge_command(folder: Path, model: Model, pair: list[Path]) -> list[object]:
    """Learns and compiles the model first, if no other part has."""
    rules, module = folder / f"{model}.rules", folder / f"{model}.py"
    if not rules.exists():
        measure(learn_command(folder, model))
    if not module.exists():
        measure([METATAG, "compile", rules, "--tagset", TABLE, "-o", module])
    return [METATAG, "merge", *pair, "--rules", module, "-o", folder / "out.xml"]


def merging(folder: Path, models: list[Model]) -> None:
    cases = {
        "The pair 100 times": partial(repeated_pair, folder, 100),
        "Shuffled text with ids": partial(shuffled_pair, folder, 1_200_000),
        "The same without ids": partial(shuffled_pair, folder, 1_200_000, ids=False),
        "With ids, and one word in twenty new": partial(shuffled_pair, folder, 1_200_000, new=20),
    }
    for case, write in cases.items():
        pair = write()
        *runs, baseline = race(
            [*(merge_command(folder, each, pair) for each in models), lxml_baseline("msd", pair)]
        )
        for model, run in zip(models, runs):
            show(f"{case}, {model}", run, baseline, {"rules": "0.8", "tree": "", "best": "3.8"}[model])


def second_use(folder: Path, models: list[Model]) -> None:
    """A rule file that the cache holds, beside its module."""
    for model in models:
        from_module = merge_command(folder, model, PAIR)
        rules = ["--rules", folder / f"{model}.rules", "--tagset", TABLE, "-o", folder / "out.xml"]
        # The first round fills the cache.
        cache = ["env", f"METATAG_CACHE={folder}"]
        runs = race([[*cache, METATAG, "merge", *PAIR, *rules], [*cache, *from_module]], 8)
        show(f"The published pair, a rule file's second use, {model}", *runs, "within 0.2 s")


def memory(folder: Path, models: list[Model]) -> None:
    for tokens in (3_000_000, 12_000_000):
        pair = shuffled_pair(folder, tokens, ids=False, new=5)
        for model in models:
            peak = measure(merge_command(folder, model, pair)).megabytes
            print(f"| {tokens:,} tokens, one word in five new, {model} | {peak:.0f} MB |", flush=True)


if __name__ == "__main__":
    parts = [folds, ud, learning, merging, second_use, memory]
    if unknown := set(sys.argv[1:]) - {*OPTIONS, *(part.__name__ for part in parts)}:
        sys.exit(f"{min(unknown)} is neither a part nor a model.\n{__doc__}")
    with TemporaryDirectory() as scratch:
        for part in [part for part in parts if part.__name__ in sys.argv] or parts:
            part(Path(scratch), [model for model in OPTIONS if model in sys.argv] or list(OPTIONS))
