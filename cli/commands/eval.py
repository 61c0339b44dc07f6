"""Score rules against gold tags, beside each tagger alone and the best possible pick."""

from argparse import ArgumentParser, Namespace

from ..arguments import natural
from ..exits import note
from ..review import INPUTS, RULES, add_json, add_review, finish, review_options
from ..training import add_learning, learning_options


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help=INPUTS)
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--rules", help=f"{RULES} (default: score only the inputs)")
    source.add_argument(
        "--folds", type=natural, metavar="K", help="learn rules, and cross-validate on K folds"
    )
    add_learning(parser)
    add_json(parser)
    add_review(parser)


def run(args: Namespace) -> int:
    from ...review.score import evaluate
    from ...review.text import format_breakdown, format_totals
    from ...runtime.errors import UsageError

    learning = learning_options(args)
    if args.folds:
        from ...learning.commands import cross_validate, open_texts

        # `finish` would refuse the output too, but only after all the learning.
        open_texts(args.inputs, args.keep, **review_options(args)).protect(args.output)
        score = cross_validate(args.inputs, args.folds, progress=note, **learning, **review_options(args))
    elif learning:
        raise UsageError("the options for learning go with --folds")
    else:
        score = evaluate(args.inputs, args.rules, **review_options(args))
    merged = bool(args.folds or args.rules)
    lines = format_totals(score, merged)
    if score.lemmas:
        lines += ["", *format_breakdown("", {"Lemmas": score.lemmas}, merged)]
    lines += ["", *format_breakdown("Part of speech", score.by_pos, merged)]
    lines += ["", *format_breakdown("Attribute", score.by_attribute, merged)]
    return finish(args, score.texts, lines, score.to_json())
