"""Learn rules from gold tags and the taggers' tags, and estimate how well they do on new text."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from .eval import format_totals
from .guard import note
from .layout import counted
from .review import INPUTS, add_review, review_options, say_notes
from .training import Form, add_learning, learning_options, open_sample, open_texts

if TYPE_CHECKING:
    from ..learning.learn import Progress
    from ..learning.texts import Paths, Reading
    from ..learning.validation import Learned
    from ..runtime.errors import Pathname


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help=INPUTS)
    add_review(parser, "OUT.rules")
    add_learning(parser)


def learn(
    inputs: "Paths",
    output: "Pathname | None" = None,
    *,
    gold: "Pathname | None" = None,
    tagset: "Pathname | None" = None,
    max_rules: int | None = None,
    best: bool = False,
    to: Form = "rules",
    keep: "Pathname | None" = None,
    seed: int = 0,
    strict: bool = False,
    options: "Reading | None" = None,
    progress: "Progress" = lambda message: None,
) -> "Learned":
    """Write the rules that all of the text teaches, and then test the method on its last tenth."""
    texts = open_texts(inputs, keep, gold=gold, tagset=tagset, strict=strict, options=options)
    texts.protect(output)
    sample, settings = open_sample(texts, tagset, max_rules, best, to, keep, seed)
    from ..learning import learn as learner
    from ..learning.validation import Learned, estimate
    from ..runtime.output import write_text

    size = f"{counted(len(sample.words), 'word')} in {counted(len(sample.sentences), 'sentence')}"
    progress(f"learning from {size}")
    write_text(output, learner.format_learned(learner.learn(sample, settings, progress), sample, settings))
    progress("learning again without the last tenth of the sentences, to test on them")
    return Learned(estimate(sample, settings, progress), texts)


def run(args: Namespace) -> int:
    learned = learn(args.inputs, args.output, progress=note, **learning_options(args), **review_options(args))
    if learned.estimate:
        note("\nHeld-out estimate: " + "\n".join(format_totals(learned.estimate)))
    else:
        note("note: there is too little data for a held-out estimate")
    return say_notes(learned.texts)
