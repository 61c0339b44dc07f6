"""Score rules against gold tags in each layer, beside each tagger alone and a plain vote.

Without gold tags, it shows how often the taggers agree, and on what they differ most.
"""

from argparse import ArgumentParser, Namespace

from ..arguments import add_answers, add_jobs, natural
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
    add_answers(parser, "they override --gold, or are scored alone")
    add_learning(parser)
    add_json(parser)
    add_jobs(parser)
    add_review(parser)


def run(args: Namespace) -> int:
    from ...review.agreement import Agreement
    from ...review.asking.score import AnswerScore
    from ...review.score import Score, evaluate
    from ...review.score_text import (
        format_agreement,
        format_answer_score,
        format_breakdown,
        format_layers,
        format_totals,
    )
    from ...runtime.errors import UsageError
    from ...runtime.output import protect

    learning = learning_options(args)
    score: Score | Agreement | AnswerScore
    if args.folds and args.answers:
        raise UsageError("--answers does not go with --folds")
    if args.folds:
        from ...learning.commands import cross_validate, open_texts

        # `finish` would refuse the output too, but only after all the learning.
        open_texts(args.inputs, args.keep, **review_options(args)).protect(args.output)
        protect([args.lexicon], args.output)
        score = cross_validate(args.inputs, args.folds, progress=note, **learning, **review_options(args))
    elif learning:
        raise UsageError("the options for learning go with --folds")
    else:
        score = evaluate(
            args.inputs, args.rules, answers=args.answers, jobs=args.jobs, **review_options(args)
        )
    if isinstance(score, Agreement):
        return finish(args, score.texts, format_agreement(score), score.to_json())
    merged = bool(args.folds or args.rules)
    if isinstance(score, AnswerScore):
        return finish(args, score.texts, format_answer_score(score, merged), score.to_json())
    totals, layers = format_totals(score, merged), format_layers(score, merged)
    parts = [layers, [f"Whole tags: {totals[0]}", *totals[1:]]] if score.as_udeval else [totals, layers]
    parts.append(format_breakdown("Part of speech", score.by_pos, merged, score.names))
    parts.append(format_breakdown("Attribute", score.by_attribute, merged, score.names))
    lines = [line for part in parts if part for line in ["", *part]]
    return finish(args, score.texts, lines[1:], score.to_json())
