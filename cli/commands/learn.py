"""Learn rules from the taggers' tags and gold ones or answers, and estimate how well they do on new text."""

from argparse import ArgumentParser, Namespace

from ..arguments import add_answers
from ..exits import note
from ..review import INPUTS, add_review, review_options, say_notes
from ..training import add_learning, learning_options


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help=INPUTS)
    add_review(parser, "OUT.rules")
    add_answers(parser, "they override --gold, or stand in for it")
    add_learning(parser)


def run(args: Namespace) -> int:
    from ...learning.commands import learn
    from ...learning.estimate import format_estimate

    options = learning_options(args) | review_options(args)
    learned = learn(args.inputs, args.output, answers=args.answers, progress=note, **options)
    status = say_notes(learned.texts)
    note("\n".join(format_estimate(learned)))
    return status
