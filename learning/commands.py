"""`learn` and `cross_validate`: from files to rules, and to an estimate of how well they do."""

from typing import Literal

from ..review.alone import score_alone
from ..review.inputs import Inputs, Paths, Reading
from ..review.score import Score
from ..review.wording import counted
from ..runtime.errors import Pathname, UsageError
from ..runtime.output import write_text
from .kept_rules import read_kept
from .learn import Progress, Settings, format_learned, learn_rules, quiet
from .training_set import TrainingSet, read_training_set
from .validation import Learned, estimate, score_folds

Form = Literal["rules", "tree"]


def open_texts(
    inputs: Paths,
    keep: Pathname | None,
    *,
    gold: Pathname | None,
    tagset: Pathname | None,
    strict: bool,
    options: Reading | None,
) -> Inputs:
    """The texts to learn from, which know every file that no output may replace."""
    return Inputs(inputs, gold, options, strict=strict, rules=[path for path in (keep, tagset) if path])


def open_training_set(
    texts: Inputs,
    tagset: Pathname | None,
    max_rules: int | None,
    best: bool,
    to: Form,
    keep: Pathname | None,
    seed: int,
) -> tuple[TrainingSet, Settings]:
    if to not in ("rules", "tree"):
        raise UsageError(f'the form to learn is "rules" or "tree", not {to!r}')
    if best and to == "tree":
        raise UsageError("a tree cannot hold the weighted rules of --best")
    if max_rules is not None and (best or max_rules < 1):
        raise UsageError("--max-rules takes a whole number from 1, and does not go with --best")
    kept, table = read_kept(keep, tagset)
    sample = read_training_set(texts, table)
    score_alone(texts)
    return sample, Settings("best" if best else to, max_rules, seed, kept)


def learn(
    inputs: Paths,
    output: Pathname | None = None,
    *,
    gold: Pathname | None = None,
    tagset: Pathname | None = None,
    max_rules: int | None = None,
    best: bool = False,
    to: Form = "rules",
    keep: Pathname | None = None,
    seed: int = 0,
    strict: bool = False,
    options: Reading | None = None,
    progress: Progress = quiet,
) -> Learned:
    """Write the rules that all of the text teaches, and then test the method on its last tenth."""
    texts = open_texts(inputs, keep, gold=gold, tagset=tagset, strict=strict, options=options)
    texts.protect(output)
    sample, settings = open_training_set(texts, tagset, max_rules, best, to, keep, seed)
    size = f"{counted(len(sample.words), 'word')} in {counted(len(sample.sentences), 'sentence')}"
    progress(f"learning from {size}")
    write_text(output, format_learned(learn_rules(sample, settings, progress), sample, settings))
    progress("learning again without the last tenth of the sentences, to test on them")
    return Learned(estimate(sample, settings, progress), texts)


def cross_validate(
    inputs: Paths,
    folds: int = 10,
    *,
    gold: Pathname | None = None,
    tagset: Pathname | None = None,
    max_rules: int | None = None,
    best: bool = False,
    to: Form = "rules",
    keep: Pathname | None = None,
    seed: int = 0,
    strict: bool = False,
    options: Reading | None = None,
    progress: Progress = quiet,
) -> Score:
    """Score each fold under the rules that `learn` would get from the others."""
    texts = open_texts(inputs, keep, gold=gold, tagset=tagset, strict=strict, options=options)
    sample, settings = open_training_set(texts, tagset, max_rules, best, to, keep, seed)
    score = score_folds(sample, settings, folds, progress)
    score.texts = texts
    return score
