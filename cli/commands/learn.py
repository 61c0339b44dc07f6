"""Learn rules from gold tags and the taggers' tags, and estimate how well they do on new text."""

from argparse import ArgumentParser, Namespace

from ..exits import note
from ..review import INPUTS, add_review, review_options, say_notes
from ..training import add_learning, learning_options


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help=INPUTS)
    add_review(parser, "OUT.rules")
    add_learning(parser)


def run(args: Namespace) -> int:
    from ...learning.commands import learn
    from ...review.text import format_totals

    learned = learn(args.inputs, args.output, progress=note, **learning_options(args), **review_options(args))
    if learned.estimate:
        note("\nHeld-out estimate: " + "\n".join(format_totals(learned.estimate)))
    else:
        note("note: there is too little data for a held-out estimate")
    return say_notes(learned.texts)
