"""Learn rules from gold tags and the taggers' tags, and estimate how well they do on new text."""

from argparse import ArgumentParser, Namespace

from .eval import format_totals
from .guard import note
from .layout import counted
from .review import INPUTS, add_review, say_notes
from .training import add_learning, open_sample


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help=INPUTS)
    add_review(parser, "OUT.rules")
    add_learning(parser)


def run(args: Namespace) -> int:
    texts, sample, settings = open_sample(args)
    from ..learning.learn import format_learned, learn
    from ..learning.validation import estimate
    from ..runtime.output import write_text

    note(
        f"learning from {counted(len(sample.words), 'word')} in {counted(len(sample.sentences), 'sentence')}"
    )
    write_text(args.output, format_learned(learn(sample, settings, note), sample, settings))
    note("learning again without the last tenth of the sentences, to test on them")
    if score := estimate(sample, settings, note):
        note("\nHeld-out estimate: " + "\n".join(format_totals(score)))
    else:
        note("note: there is too little data for a held-out estimate")
    return say_notes(texts)
