"""Say whether two rule files decide the same and, on a corpus, which tokens the edit fixed and broke.

The exit status is 1 where they differ, or where their rules cannot be proved the same.
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ...review.wording import counted, in_context, indented, percent, table
from ..arguments import natural
from ..review import INPUTS, RULES, add_json, add_review, finish, review_options

if TYPE_CHECKING:
    from ...compiler.analysis.equivalence import Difference
    from ...grammar.nodes import Rule
    from ...review.compare import Change, Changes, Comparison
    from ...review.diff import Diff
    from ...review.reservoir import Reservoir
    from ...review.rule_source import RuleSource
    from ...runtime.program import Program

#: A change is called significant where chance gives one as large less often than this.
_LEVEL = 0.05
_VERDICTS = {
    True: "are equivalent: they decide the same on every input.",
    False: "differ.",
    None: "decide the same on this corpus. Only rule files can be proved equivalent.",
}
_UNPROVED = "choose the same taggers, but differ in later rules. Only a corpus shows whether that matters."


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD", help=RULES)
    parser.add_argument("new", metavar="NEW", help="the same after an edit")
    parser.add_argument("--corpus", dest="inputs", nargs="+", default=[], metavar="INPUT", help=INPUTS)
    parser.add_argument(
        "--limit", type=natural, default=10, metavar="N", help="show N changes of each kind (default: 10)"
    )
    add_json(parser)
    add_review(parser)
    parser.set_defaults(refuse=parser.error)


def run(args: Namespace) -> int:
    from ...review.diff import diff

    if args.gold and not args.inputs:
        args.refuse("--gold needs --corpus with the taggers' files; a TG3 file needs no --gold")
    found = diff(args.old, args.new, corpus=args.inputs, limit=args.limit, **review_options(args))
    old, new = found.old, found.new
    unproved = found.equivalent is None and (found.too_hard or bool(found.unproved) or any(found.unmatched))
    lines = [f"{args.old} and {args.new} {_verdict(found)}"]
    if found.equivalent and found.fall_back_otherwise:
        lines.append("Their ELSE rules differ, though, and those decide a layer that the winner lacks.")
    if found.tables_differ:
        lines.append("Their tag tables differ, so a tag may mean one thing to each.")
    if found.counter_example:
        lines += ["", *_counter_example(found.counter_example, old, new)]
    for book, rules in zip((old, new), found.unmatched):
        lines += _unmatched(book, rules, args.limit)
    if found.corpus:
        lines += _comparison(found.corpus, any(map(_decides_lemmas, (old.program, new.program))))
    return finish(args, found.texts, lines, found.to_json()) or int(found.equivalent is False or unproved)


def _verdict(found: "Diff") -> str:
    from ...compiler.analysis.equivalence import SECONDS

    if found.equivalent is None and (found.too_hard or found.unproved):
        rest = "They decide the same on this corpus." if found.corpus else "Compare them with --corpus."
        reason = f": {found.unproved}" if found.unproved else f" within {SECONDS} seconds"
        return f"cannot be proved equivalent or different{reason}. {rest}"
    return _UNPROVED if found.equivalent is None and any(found.unmatched) else _VERDICTS[found.equivalent]


def _counter_example(found: "Difference", old: "RuleSource", new: "RuleSource") -> Iterator[str]:
    from ...grammar.nodes import DEFAULT_TAGGER
    from ...grammar.printer import format_statement
    from ...review.text import format_features

    telling = format_features({name: found.features[name] for name in found.telling})
    yield f"For example, where {telling}:" if telling else "Wherever the taggers differ:"
    for book, rule in ((old, found.old), (new, found.new)):
        yield f"  {book.place(rule)}"
        default = "the lemma follows the tag" if found.target == "Lemma" else f"Tagger{DEFAULT_TAGGER} wins"
        yield from indented(indented((format_statement(rule) if rule else default).split("\n")))
    if found.realistic is None:
        yield "Real tags may not give this example. Use --corpus to see what changes in a text."
    elif not found.realistic:
        yield "The tagset allows no such example, so real text may never show a difference."


def _unmatched(book: "RuleSource", rules: "Sequence[Rule]", limit: int) -> Iterator[str]:
    from ...grammar.printer import format_statement

    if rules:
        moved = ", or at another turn" * any(rule.action.target == "Tag" for rule in rules)
        yield from ("", f"Only in {book.name}{moved}: {counted(len(rules), 'rule')}")
    for rule in rules[:limit]:
        yield from indented([book.place(rule), *indented(format_statement(rule).split("\n"))])


def _decides_lemmas(program: "Program") -> bool:
    from ...runtime.ir import Correction

    actions = [rule.action for rule in program.corrections.rules] if program.corrections else []
    corrects = any(type(action) is Correction and action.part == "Lemma" for action in actions)
    return corrects or "Lemma" in program.choices or not program.lemma_follows_tag


def _comparison(comparison: "Comparison", lemma_rules: bool) -> Iterator[str]:
    tokens, changes, scores = comparison
    if comparison.layers:
        yield from _by_layer(comparison)
        return
    # A lemma that merely follows its tag is not listed again.
    targets = list(changes) if lemma_rules else ["tag"]
    for target in targets:
        yield from _listings(f"{target.title()}s", changes[target], bool(scores))
    yield ""
    for target in targets:
        yield f"{counted(changes[target].changed, target)} changed in {counted(tokens, 'token')}."
        if scores and changes[target].changed:
            yield _significance(changes[target])
    if scores:
        before, after = (percent(score.tags.accuracy) for score in scores)
        yield f"Accuracy on {counted(scores[0].tags.words, 'word')}: {before} → {after}"


def _by_layer(comparison: "Comparison") -> Iterator[str]:
    tokens, _, scores = comparison
    for layer, changes in comparison.layers.items():
        yield from _listings(layer, changes, bool(scores))
    yield from ("", f"In {counted(tokens, 'token')}:")
    rows = []
    for layer, changes in comparison.layers.items():
        row = [layer, f"{changes.changed:,} changed", "", ""]
        if scores and all(layer in score.layers for score in scores):
            row[2] = " → ".join(percent(score.layers[layer].merged.score) for score in scores)
            row[3] = _significance(changes) if changes.changed else ""
        rows.append(row)
    yield from indented(table(rows, numbers=(1, 2)))


def _listings(title: str, changes: "Changes", has_gold: bool) -> Iterator[str]:
    for kind, sample in changes.kinds.items():
        if sample.seen:
            yield from ("", *_listing(f"{title} {kind if has_gold else 'changed'}", sample))


def _listing(title: str, sample: "Reservoir[Change]") -> Iterator[str]:
    shown = len(sample.examples)
    yield f"{title}: {sample.seen:,}" + f", of which {shown:,} follow" * (shown < sample.seen)
    for context, old, new, gold, old_line, new_line, old_rule, new_rule in sample.examples:
        before, after = _cited(old_line, old_rule), _cited(new_line, new_rule)
        change = f"  {old} ({before}) → {new} ({after})" + f"; gold {gold}" * bool(gold)
        yield from indented([*in_context(context), change])


def _cited(line: int, rule: str) -> str:
    return f"{rule}, line {line}" if rule else f"line {line}" if line else "default"


def _significance(changes: "Changes") -> str:
    p = changes.p_value
    verdict = "not significant" if p >= _LEVEL else f"a significant {'gain' if changes.net > 0 else 'loss'}"
    counts = ", ".join(f"{changes.kinds[kind].seen:,} {kind}" for kind in ("fixed", "broken"))
    return f"{counts}, net {changes.net:+,}: {verdict} ({'p < 0.001' if p < 0.001 else f'p = {p:.3f}'})."
