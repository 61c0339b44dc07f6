"""Train a tagger on a gold corpus, or train both on its folds to give `metatag learn` a training file."""

from collections.abc import Callable

from ...runtime.errors import InputError, Pathname
from ...runtime.formats.reader import Options
from ...runtime.output import open_output, protect, write_text
from .gold import AUTO, read_gold, splits, words_of
from .model_file import MAX_RULES, fit, format_model


def train_tagger(
    corpus: Pathname,
    output: Pathname | None = None,
    *,
    kind: str,
    order: int = 3,
    max_rules: int = MAX_RULES,
    options: Options = AUTO,
) -> int:
    """Write a model, and count the sentences. The kind "hmm" takes `order`, and "brill" `max_rules`."""
    protect([corpus], output)
    gold = read_gold(corpus, options)
    write_text(output, format_model(fit(gold, kind, order, max_rules)))
    return len(gold.sentences)


def write_folds(
    corpus: Pathname,
    output: Pathname | None = None,
    *,
    folds: int = 10,
    order: int = 3,
    max_rules: int = MAX_RULES,
    options: Options = AUTO,
    progress: Callable[[str], None] = lambda message: None,
) -> None:
    """Write TG3: the word, its gold tag, and the tags of an HMM and a Brill tagger that never saw it."""
    protect([corpus], output)
    gold = read_gold(corpus, options)
    if not 2 <= folds <= len(gold.sentences):
        raise InputError(
            f"{corpus}: there must be at least 2 folds, and no more than its {len(gold.sentences)} sentences"
        )
    with open_output(output) as file:
        for number, (rest, held_out) in enumerate(splits(gold.sentences, folds), 1):
            progress(f"fold {number} of {folds}")
            training = gold._replace(sentences=rest)
            models = (fit(training, kind, order, max_rules) for kind in ("hmm", "brill"))
            for sentence, *said in zip(held_out, *(model.tagger.tag(words_of(held_out)) for model in models)):
                rows = ([word or "_", tag or "_", *tags] for (word, tag), *tags in zip(sentence, *said))
                file.write("".join("\t".join(row) + "\n" for row in rows).encode() + b"\n")
