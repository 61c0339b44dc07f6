"""Show how tokens got their tags: the sentence, each tagger's tag, the rule that fired, and why it did."""

from argparse import ArgumentParser, Namespace

from ...review.wording import counted
from ..arguments import add_answers, natural
from ..exits import note
from ..review import INPUTS, RULES, add_json, add_review, finish, review_options, say_notes


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help=INPUTS)
    parser.add_argument("--rules", required=True, help=RULES)
    add_answers(parser, "they override the rules")
    group = parser.add_argument_group("which tokens", "Without these, the first that a rule decided.")
    group.add_argument("--word", help="this word, in any case")
    group.add_argument("--position", type=natural, metavar="N", help="the Nth token of the first input")
    group.add_argument("--line", type=natural, metavar="N", help="those that the rule on line N decided")
    group.add_argument("--rule", metavar="NAME", help="those that the rule of this name decided")
    group.add_argument("--decided", action="store_true", help="only those that a rule decided")
    group.add_argument("--limit", type=natural, default=10, metavar="N", help="at most N (default: 10)")
    add_json(parser)
    add_review(parser)


def run(args: Namespace) -> int:
    from ...review.explain import explain
    from ...review.text import format_explanation
    from ...runtime.errors import InputError

    demands = {name: getattr(args, name) for name in ("word", "position", "line", "rule")}
    demands = {name: value for name, value in demands.items() if value is not None}
    decided = args.decided or not demands
    settings = {"decided": decided, "limit": args.limit, "answers": args.answers, **review_options(args)}
    found = explain(args.inputs, args.rules, **demands, **settings)
    if not found:
        say_notes(found.texts)
        asked = [*(f"--{name} {value}" for name, value in demands.items()), *["--decided"] * decided]
        tokens = counted(found.texts.summary.tokens, "token")
        raise InputError(f"{args.inputs[0]}: nothing in {tokens} meets {' '.join(asked)}")
    lines = [line for each in found for line in ["", *format_explanation(each, found.rules)]]
    status = finish(args, found.texts, lines[1:], [each.to_json() for each in found])
    if found.more:
        note(f"note: there are more than these {args.limit:,}; raise --limit to see them")
    return status
