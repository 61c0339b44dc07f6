"""`learn` and `cross_validate`: from files to rules, and to an estimate of how well they do."""

from dataclasses import replace
from typing import Literal

from ..compiler.named_lexicon import read_named
from ..compiler.tagsets import named_files
from ..review.alone import score_alone
from ..review.inputs import Inputs, Paths, Reading
from ..review.score import Score
from ..review.wording import counted
from ..runtime.errors import Pathname, UsageError
from ..runtime.output import protect, write_text
from .estimate import Learned, estimate, score_folds
from .kept_rules import read_kept
from .learn import format_learned, learn_model, with_confidence
from .settings import Progress, Settings, quiet
from .taggers.names import declared
from .training_set import TrainingSet, read_training_set

Form = Literal["rules", "tree"]


def open_texts(
    inputs: Paths,
    keep: Pathname | None,
    *,
    gold: Pathname | None,
    tagset: Pathname | None,
    strict: bool,
    options: Reading | None,
    answers: Pathname | None = None,
) -> Inputs:
    """The texts to learn from, which know every file that no output may replace."""
    rules = [path for path in (keep, tagset) if path]
    return Inputs(inputs, gold, options, strict=strict, rules=rules, answers=answers)


def open_training_set(
    texts: Inputs,
    tagset: Pathname | None,
    max_rules: int | None,
    best: bool,
    to: Form,
    keep: Pathname | None,
    seed: int,
    lexicon: Pathname | None = None,
) -> tuple[TrainingSet, Settings]:
    if to not in ("rules", "tree"):
        raise UsageError(f'the form to learn is "rules" or "tree", not {to!r}')
    if best and to == "tree":
        raise UsageError("a tree cannot hold the weighted rules of --best")
    if max_rules is not None and (best or max_rules < 1):
        raise UsageError("--max-rules takes a whole number from 1, and does not go with --best")
    kept, table = read_kept(keep, tagset)
    named = read_named(lexicon, kept.file, texts.gold_name)
    if named and to == "tree":
        raise UsageError("a tree cannot ask a lexicon; leave out --to tree")
    sample = replace(read_training_set(texts, table), named_lexicon=named)
    if not sample.only_answers:
        score_alone(texts)
    elif to == "tree":
        raise UsageError("a tree needs a gold corpus; leave out --to tree to learn from answers alone")
    sample = sample.with_whole_tags() if to == "tree" else sample
    return sample, Settings("best" if best else to, max_rules, seed, kept)


def learn(
    inputs: Paths,
    output: Pathname | None = None,
    *,
    gold: Pathname | None = None,
    answers: Pathname | None = None,
    tagset: Pathname | None = None,
    max_rules: int | None = None,
    best: bool = False,
    to: Form = "rules",
    keep: Pathname | None = None,
    lexicon: Pathname | None = None,
    seed: int = 0,
    strict: bool = False,
    options: Reading | None = None,
    progress: Progress = quiet,
) -> Learned:
    """Write the rules that all of the text teaches, by a method that is first tested on parts of it."""
    texts = open_texts(
        inputs, keep, gold=gold, tagset=tagset, strict=strict, options=options, answers=answers
    )
    texts.protect(output)
    sample, settings = open_training_set(texts, tagset, max_rules, best, to, keep, seed, lexicon)
    protect([lexicon, *named_files(settings.kept.file)], output)
    taggers = declared(texts.given_names, settings.kept.file)
    progress(f"learning from {sample.size} in {counted(len(sample.sentences), 'sentence')}")
    model = learn_model(sample, settings, progress)
    statements = with_confidence(model, sample, settings)
    write_text(output, format_learned(statements, sample, settings, taggers, output))
    return Learned(estimate(sample, settings, model.trials, texts), texts, model.on_answers)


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
    lexicon: Pathname | None = None,
    seed: int = 0,
    strict: bool = False,
    options: Reading | None = None,
    progress: Progress = quiet,
) -> Score:
    """Score each fold under the rules that `learn` would get from the others."""
    texts = open_texts(inputs, keep, gold=gold, tagset=tagset, strict=strict, options=options)
    sample, settings = open_training_set(texts, tagset, max_rules, best, to, keep, seed, lexicon)
    return score_folds(sample, settings, folds, progress, texts)
