"""The requests that propose another text: with a suggested rule, with an example, or with new learned rules.

None of them writes a file, and none learns from the gold that is held back.
"""

import re
from copy import copy
from dataclasses import replace
from difflib import unified_diff
from functools import lru_cache
from itertools import chain, filterfalse, takewhile
from typing import TYPE_CHECKING

from ...grammar.nodes import Allow, Confidence, RuleFile, last_line
from ...grammar.parser import parse, parse_alone, parse_leniently
from ...grammar.printer import format_rules, format_statement
from ...review.effects.kinds import Kind
from ...review.effects.resident import ResidentCorpus, Run
from ...review.effects.tokens import gold_in
from ...review.examples.write import as_example
from ...review.wording import counted, printable
from ...runtime.corpus.tokens import TokenTable
from ...runtime.engine.chosen import Chosen
from ...runtime.errors import InputError
from ...runtime.tags.layers import LAYERS
from .listing import PAGE, Json, changes
from .session import Session

# The learners take a second to load, so they are imported when they are first asked for.
if TYPE_CHECKING:
    from ...learning.training_set import TrainingSet

#: Suggestions come from no more than so many tokens, at the start of the text, to keep them quick.
_MAX_TOKENS = 200_000
#: The lines of a learned file that are not for people to read.
_RECORD = re.compile("TAG |#[:=] ")


@lru_cache(maxsize=1)
def _sample(corpus: ResidentCorpus, tokens: int) -> "TrainingSet":
    """The sentences that begin within the first so many tokens."""
    from ...learning.training_set import read_training_set

    whole = read_training_set(copy(corpus.texts), corpus.table)
    own = [*takewhile(lambda rows: rows.start - whole.rows.start < tokens, whole.sentences)]
    return whole.select([range(own[0].start, own[-1].stop)])


def _merged(run: Run, table: TokenTable) -> Chosen:
    """A run's merged values, in a table of the text's first tokens."""
    chosen = Chosen(table)
    for name in ("tag", "lemma"):
        if column := chosen.column(name):
            values = chain.from_iterable(
                batch.decided.chosen.column(name)[batch.rows] for batch in run.batches
            )
            column.put(table.rows, values)
    return chosen


def _inserted(text: str, line: int, addition: str) -> str:
    """The text with some more lines below one."""
    lines = text.split("\n")
    return "\n".join([*lines[:line], addition, *lines[line:]])


def _end_of(rules: RuleFile, text: str, starting_on: int | None = None) -> int:
    """Where a rule ends, with its examples. By default it is the last rule of the file itself."""
    size = text.count("\n") + 1
    own = [each for each in rules.rules if each.span.line <= size and starting_on in (None, each.span.line)]
    return max(map(last_line, own), default=size)


def suggest(session: Session, tab: str, text: str, kind: list[str]) -> Json:
    """Each suggestion comes with the whole text that holds it, and with what that changes."""
    from ...learning.suggestions import suggest_rules
    from ...learning.taggers.names import with_names

    wanted = Kind(*kind)
    with session.viewing(tab, text) as run:
        corpus, source = run.corpus, run.source
        errors = run.errors.get(wanted, [])
    sample = _sample(corpus, min(corpus.held_back, _MAX_TOKENS))
    rows = [sample.rows.start + token for token in errors if token < len(sample.rows)]
    found = suggest_rules(sample, _merged(run, sample.table), wanted.layer, wanted.feature, rows)
    base = format_rules(replace(source, is_tree=False)) if source.is_tree else text
    line = _end_of(parse(base, source.path), base)
    heading = printable(f"# {wanted.feature}: {wanted.title(corpus.tagset)}")
    suggestions = []
    with session.turns.take(tab) as pause:
        run = session.run(text, pause)
        for rule in (format_statement(with_names(each, source)) for each in found):
            new = _inserted(base, line, f"\n{heading}\n{rule}")
            effect = changes(run.corpus.preview(session.compile(new), run, pause), run, 0)
            suggestions.append({"rule": rule, "text": new, "layers": effect["layers"]})
    return {"suggestions": suggestions, "isTree": source.is_tree}


def example(session: Session, tab: str, text: str, token: int, line: int, leaves: bool) -> Json:
    """Put a token's sentence below the rule on a line. It is to get its gold values, if it has any."""
    with session.viewing(tab, text) as run:
        source = parse(text, session.file.path)
        targets = {rule.action.target for rule in source.rules if rule.span.line == line}
        if source.is_tree or not targets:
            raise InputError(f"no IF/THEN rule starts on line {line}")
        batch, row = run.place(token)
        layers = [layer for layer in LAYERS if layer in targets] or LAYERS
        expected = {layer: gold_in(batch, layer, row) for layer in layers if run.not_held_back([token])}
        written = as_example(
            batch.decided,
            row,
            batch.engine.corpus.taggers[0].reader.spell,
            run.rules.checked_tagset,
            expected={layer: value for layer, value in expected.items() if value},
            is_counter=leaves,
        )
        return {"text": _inserted(text, _end_of(source, text, line), written)}


def relearn(session: Session, tab: str, text: str) -> Json:
    """Learn again around the hand-written rules, while other requests go on."""
    from ...compiler.named_lexicon import read_named
    from ...learning.kept_rules import Kept, hand_written
    from ...learning.learn import format_learned, learn_model, with_confidence
    from ...learning.settings import Settings
    from ...learning.taggers.names import declared

    with session.viewing(tab, text) as run:
        corpus, is_weighted = run.corpus, bool(run.rules.program.weights)
        if not run.scores:
            raise InputError(
                "There is nothing to learn from yet: answer some questions, or name a gold file."
            )
    lexicon = read_named(None, parse(text, session.file.path), corpus.texts.gold_name)
    sample = replace(_sample(corpus, corpus.held_back), named_lexicon=lexicon)
    own, path = hand_written(text, session.file.path), session.file.path
    # It may hold no rule at all, which is no error here.
    kept = Kept(parse_leniently(own, path)[0])
    settings = Settings("best" if is_weighted else "rules", kept=kept)
    learned = with_confidence(learn_model(sample, settings), sample, settings)
    # In the new text, an INCLUDE stays one line.
    as_written = settings._replace(kept=Kept(parse_alone(own, path)[0]))
    new = format_learned(learned, sample, as_written, declared(corpus.texts.given_names, kept.file), path)
    with session.turns.take(tab) as pause:
        run = session.run(text, pause)
        effect = changes(run.corpus.run(session.compile(new), pause), run, PAGE // 2)
    summary = f"They keep {counted(sum(not each.continues for each in kept.file.rules), 'rule')} of yours. "
    if any(isinstance(each, Allow | Confidence) for each in kept.file.statements):
        summary += "Your ALLOW and CONFIDENCE lines are learned anew. "
    if corpus.held_back < corpus.offsets[-1]:
        summary += "They have not seen the part held back, so go by that."
    else:
        summary += "They were learned from the very values that they are scored on, which flatters them."
    old_lines, new_lines = (list(filterfalse(_RECORD.match, each.split("\n"))) for each in (text, new))
    difference = list(unified_diff(old_lines, new_lines, lineterm="", n=2))[2:]
    return {"text": new, "summary": summary, "difference": difference, "changes": effect}
