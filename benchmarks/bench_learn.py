"""Accuracy, learning time and merging time of each kind of learned rules.

Name parts to run only those: folds, no_gold, ud, learning, scaling, merging, second_use, memory; and models:
rules, short (200 rules), tree, best. Accuracy is counted here, from the file that `merge` writes.
"""

import random
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import METATAG, data, lxml_baseline, measure, race, show
from inputs import JOS, PAIR, TABLE, Sentence, new_word, read_rows, shuffled_pair, write_rows
from learned import Outcomes, answer, calibration_error, confidences, errors_held

import metatag
from metatag.review.inputs import Inputs
from metatag.runtime.tags.tagset import read_table

Model = str

CORPUS = JOS / "jos100k-en.repaired.tg3"
OPTIONS = {"rules": [], "short": ["--max-rules", "200"], "tree": ["--to", "tree"], "best": ["--best"]}
KEYWORDS = {"rules": {}, "short": {"max_rules": 200}, "tree": {"to": "tree"}, "best": {"best": True}}
FOLDS = 10


def merged(folder: Path, test: list[Sentence], table: Path | None) -> list[tuple[str, ...]]:
    """For each test token: its gold tag, its merged tag and each tagger's. The merge sees no gold tag."""
    pair = [write_rows(folder / f"{k}.tsv", test, (0, k)) for k in (2, 3)]
    metatag.merge(pair, folder / "learned.rules", folder / "merged.tsv", tagset=table)
    rows, chosen = (
        [row for each in part for row in each] for part in (test, read_rows(folder / "merged.tsv"))
    )
    return [(row[1], tag, *row[2:]) for row, (_, tag) in zip(rows, chosen, strict=True)]


def held_out(
    folder: Path, model: Model, training: list[Sentence], test: list[Sentence], table: Path | None
) -> list[tuple[str, ...]]:
    metatag.learn(
        write_rows(folder / "train.tg3", training), folder / "learned.rules", tagset=table, **KEYWORDS[model]
    )
    return merged(folder, test, table)


def show_accuracy(
    case: str, tokens: Iterable[tuple[str, ...]], is_word: Callable[[str], bool], target: str
) -> None:
    words = [tags for tags in tokens if is_word(tags[0])]
    right = Counter(k for gold, *tags in words for k, tag in enumerate(tags) if tag == gold)
    ours, first, second = (f"{100 * right[k] / len(words):.2f} %" for k in range(3))
    print(f"| {case} | {ours} | {first} | {second} | {target} | {len(words):,} words |", flush=True)


def show_confidence(sure: Outcomes) -> None:
    held, error = errors_held(sure), calibration_error(sure)
    print(f"The least sure 5 % hold {held:.1f} % of the errors; calibration error {error:.2f}", flush=True)


def test_fold(model: Model, fold: int) -> tuple[list[tuple[str, ...]], Outcomes]:
    sentences = read_rows(CORPUS)
    parts: tuple[list[Sentence], list[Sentence]] = [], []
    for index, sentence in enumerate(sentences):
        parts[FOLDS * index // len(sentences) == fold].append(sentence)
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        tokens, texts = (
            held_out(folder, model, *parts, TABLE),
            Inputs([write_rows(folder / "test.tg3", parts[1])]),
        )
        return tokens, [] if model == "tree" else confidences(texts, folder / "learned.rules")["XPOS"]


def folds(_: Path, models: list[Model]) -> None:
    table = read_table(TABLE)
    for model in models:
        with ProcessPoolExecutor() as workers:
            each, outcomes = zip(*workers.map(partial(test_fold, model), range(FOLDS)))
        sure = list(chain(*outcomes))
        target = {"rules": "92.3 %", "short": "91.9 %", "tree": "90.9 %", "best": "94.5 %"}[model]
        show_accuracy(f"jos100k, standard folds, {model}", chain(*each), table.tags.__contains__, target)
        show_accuracy(f"The last two folds, {model}", chain(*each[-2:]), table.tags.__contains__, "")
        if sure:
            show_confidence(sure)


def no_gold(folder: Path, models: list[Model]) -> None:
    """All of the text with 200 answers, scored on the other words."""
    sentences, is_word = read_rows(CORPUS), read_table(TABLE).tags.__contains__
    pair = [write_rows(folder / f"{k}.tsv", sentences, (0, k)) for k in (2, 3)]
    gold = [{"XPOS": row[1]} if is_word(row[1]) else {} for row in chain(*sentences)]
    asked = answer(pair, gold, folder / "answers.tsv", tagset=TABLE)
    for model, target in (("rules", "90.0 %"), ("best", "91.0 %")):
        if model in models:
            rules = folder / "learned.rules"
            metatag.learn(pair, rules, answers=folder / "answers.tsv", tagset=TABLE, **KEYWORDS[model])
            tokens = (each for n, each in enumerate(merged(folder, sentences, TABLE), 1) if n not in asked)
            show_accuracy(f"jos100k from 200 answers, {model}", tokens, is_word, target)
            show_confidence(confidences(Inputs([CORPUS]), rules)["XPOS"])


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
        target = {"rules": "20 s", "best": "60 s"}.get(model, "")
        print(
            f"| Learning from jos100k, {model} | {seconds:.1f} s | {target} | {megabytes:.0f} MB |",
            flush=True,
        )


def scaling(folder: Path, models: list[Model]) -> None:
    """jos100k ten times over, with one word in five new, and with six more taggers. Times are CPU time."""
    sentences, chance = read_rows(CORPUS), random.Random(0)

    def renamed(copy: int, row: list[str]) -> list[str]:
        return [new_word(row[0], copy), *row[1:]] if chance.random() < 0.2 and row[0].isalpha() else row

    def with_others(row: list[str]) -> list[str]:
        """Each further tagger sides with the gold or with one of the two."""
        return row + chance.choices(row[1:], k=6)

    longer = ([renamed(copy, row) for row in each] for copy in range(10) for each in sentences)
    wider = (list(map(with_others, each)) for each in sentences)
    cases = {
        "A million words": (write_rows(folder / "long.tg3", longer), 12),
        "Eight taggers": (write_rows(folder / "wide.tg3", wider, range(10)), 4),
    }
    for model in [each for each in ("rules", "best") if each in models]:
        usual = measure(command := learn_command(folder, model))
        print(f"| jos100k, {model} | {usual.cpu:.0f} s | | | {usual.megabytes:.0f} MB |", flush=True)
        for case, (corpus, target) in cases.items():
            run = measure([corpus if part == CORPUS else part for part in command])
            figures = f"{run.cpu:.0f} s | {run.cpu / usual.cpu:.1f} | {target} | {run.megabytes:.0f} MB"
            print(f"| {case}, {model} | {figures} |", flush=True)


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
        "Shuffled text with ids": partial(shuffled_pair, folder, 1_200_000, new=50),
        "The same without ids": partial(shuffled_pair, folder, 1_200_000, ids=False, new=50),
    }
    for case, write in cases.items():
        pair = write()
        *runs, baseline = race(
            [*(merge_command(folder, each, pair) for each in models), lxml_baseline("msd", pair)]
        )
        for model, run in zip(models, runs):
            show(f"{case}, {model}", run, baseline, {"rules": "0.5", "best": "1.5"}.get(model, ""))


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
    parts = [folds, no_gold, ud, learning, scaling, merging, second_use, memory]
    if unknown := set(sys.argv[1:]) - {*OPTIONS, *(part.__name__ for part in parts)}:
        sys.exit(f"{min(unknown)} is neither a part nor a model.\n{__doc__}")
    with TemporaryDirectory() as scratch:
        for part in [part for part in parts if part.__name__ in sys.argv] or parts:
            part(Path(scratch), [model for model in OPTIONS if model in sys.argv] or list(OPTIONS))
