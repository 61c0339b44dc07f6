"""Show how tokens got their tags: the sentence, each tagger's tag, the rule that fired, and why it did."""

from argparse import ArgumentParser, Namespace
from contextlib import closing
from itertools import islice
from typing import TYPE_CHECKING

from .arguments import natural
from .guard import note
from .layout import counted, in_context, indented, table
from .review import INPUTS, RULES, add_json, add_review, finish, review_options, say_notes

if TYPE_CHECKING:
    from ..learning.explain import Explanation, Explanations
    from ..learning.rulebook import Rulebook
    from ..learning.texts import Paths, Reading
    from ..runtime.errors import Pathname
    from ..runtime.features import Record
    from ..runtime.reasons import Weighing


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help=INPUTS)
    parser.add_argument("--rules", required=True, help=RULES)
    group = parser.add_argument_group("which tokens", "Without these, the first that a rule decided.")
    group.add_argument("--word", help="this word, in any case")
    group.add_argument("--position", type=natural, metavar="N", help="the Nth token of the first input")
    group.add_argument("--line", type=natural, metavar="N", help="those that the rule on line N decided")
    group.add_argument("--decided", action="store_true", help="only those that a rule decided")
    group.add_argument("--limit", type=natural, default=10, metavar="N", help="at most N (default: 10)")
    add_json(parser)
    add_review(parser)


def explain(
    inputs: "Paths",
    rules: "Pathname",
    *,
    word: str | None = None,
    position: int | None = None,
    line: int | None = None,
    decided: bool = False,
    limit: int | None = 10,
    gold: "Pathname | None" = None,
    tagset: "Pathname | None" = None,
    strict: bool = False,
    options: "Reading | None" = None,
) -> "Explanations":
    """The first `limit` tokens that meet every demand or, with no demand, that a rule decided."""
    from ..learning import explain as explaining
    from ..learning.rulebook import Rulebook
    from ..learning.texts import Texts

    book = Rulebook(rules, tagset)
    texts = Texts(inputs, gold, options, strict=strict, rules=book.files)
    decided = decided or (word, position, line) == (None, None, None)
    each = explaining.explain(texts, book, word=word, position=position, line=line, decided=decided)
    with closing(each):
        found = list(islice(each, None if limit is None else limit + 1))
    return explaining.Explanations(found, limit, texts, book)


def run(args: Namespace) -> int:
    from ..runtime.errors import InputError

    demands = {name: getattr(args, name) for name in ("word", "position", "line")}
    demands = {name: value for name, value in demands.items() if value is not None}
    decided = args.decided or not demands
    found = explain(
        args.inputs, args.rules, **demands, decided=decided, limit=args.limit, **review_options(args)
    )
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


def format_explanation(explanation: "Explanation", rules: "Rulebook") -> list[str]:
    context, taggers, merged, gold, reasons = explanation
    analyses = {f"Tagger{k}": analysis for k, analysis in enumerate(taggers, 1)}
    analyses |= {"Merged": merged} | ({"Gold": gold} if gold else {})
    lines = table(
        (name, tag or "-", lemma, f"{reading} (ignored: {ignored})".lstrip() if ignored else reading)
        for name, (tag, reading, lemma, ignored) in analyses.items()
    )
    if not any(reason.target == "tag" and reason.winner for reason in reasons):
        agree = len({analysis.tag for analysis in taggers}) == 1
        lines.append(
            f"No rule was asked for the tag: {'the taggers agree' if agree else 'Tagger1 keeps it'}."
        )
    for target, winner, answer, line, rule, features, weighing in reasons:
        if weighing:
            lines += _format_weighing(weighing, rules)
            continue
        outcome = f"Tagger{winner} gives the {target}" if winner else f"The tag is corrected to {answer}"
        lines.append(f"{outcome}, by {rules.place(line)}")
        lines += indented(rule.split("\n") if rule else ())
        if features:
            lines.append(f"{'because' if rule else 'which looked at'} {format_features(features)}")
    return [*in_context(context), *indented(lines)]


def _format_weighing(weighing: "Weighing", rules: "Rulebook") -> list[str]:
    scores, heaviest, rest, proposed_on = weighing
    winner, runner_up, *_ = scores
    lines = [f"Weighted rules give the tag {winner}. The scores are"]
    lines += indented(table((tag, f"{score:+g}") for tag, score in scores.items()))
    if proposed_on:
        lines.append(f"No tagger gave it, but it is proposed by {', '.join(map(rules.place, proposed_on))}")
    if not heaviest:
        return [*lines, f"No rule tells it from {runner_up}, which is a later candidate."]
    weights = [(f"{lead:+g}", rules.place(line), rule or "") for lead, line, rule in heaviest]
    weights += [(f"{rest:+g}", "all other rules", "")] if rest else []
    return [*lines, f"These rules weighed most for it (+) or for {runner_up} (-):", *indented(table(weights))]


def format_features(features: "Record") -> str:
    from ..grammar.printer import format_value

    return ", ".join(f"{name} = {format_value(value or '')}" for name, value in features.items())
