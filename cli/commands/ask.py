"""Write the questions that are most worth a person's time, as a file for a spreadsheet.

They are a sample of the taggers' disagreements, from which `learn --answers` learns whom to trust.
With --gold, they are the gold tags that are most likely wrong.
"""

from argparse import ArgumentParser, Namespace

from ...review.wording import counted
from ..arguments import add_answers, add_jobs, natural
from ..exits import note
from ..review import INPUTS, RULES, add_review, review_options, say_notes


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help=INPUTS)
    parser.add_argument("-n", type=natural, default=200, help="how many questions (default: 200)")
    parser.add_argument("--rules", help=f"{RULES}: ask about the merged values that are most likely wrong")
    add_answers(parser, "keep them, and add new questions below")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="the sample's seed (default: 0)")
    add_jobs(parser)
    add_review(parser)


def run(args: Namespace) -> int:
    from ...learning.asking.ask import ask

    settings = {name: getattr(args, name) for name in ("n", "rules", "answers", "seed", "jobs")}
    questions = ask(args.inputs, args.output, **settings, progress=note, **review_options(args))
    if args.output and questions:
        written = f"{args.output}: {counted(len(questions), 'question')}"
        note(f"{written}; in the column answer, put the right value or the number of a tagger that gave it")
    return say_notes(questions.texts)
