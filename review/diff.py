"""Two sets of rules side by side: whether they can ever differ, and how they do on a corpus."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ..compiler.analysis.equivalence import (
    Difference,
    Unproved,
    counter_example,
    fall_back_otherwise,
    unmatched,
)
from ..compiler.analysis.regions import TooHard
from ..compiler.lexicons import lexicon_of
from ..compiler.places import place_of
from ..grammar.nodes import Rule
from ..grammar.printer import format_statement
from ..runtime.errors import InputError, Pathname
from ..runtime.tags.tagset import TagTable
from .compare import Comparison, compare
from .inputs import Inputs, Paths, Reading, Reviewed
from .rule_source import RuleSource


@dataclass
class Diff(Reviewed):
    old: RuleSource = field(repr=False)
    new: RuleSource = field(repr=False)
    #: None where it is not known: no token showed a difference, and a module has no rules to reason about,
    #: or there are `unmatched` rules, or the proof was `too_hard`.
    equivalent: bool | None
    counter_example: Difference | None
    corpus: Comparison | None
    tables_differ: bool = False
    #: The corrections, weights and proposals that only the old file has, and those that only the new one has.
    unmatched: tuple[Sequence[Rule], Sequence[Rule]] = (), ()
    texts: Inputs | None = field(default=None, repr=False)
    #: Whether the search for a counter-example ran out of time.
    too_hard: bool = False
    #: Why the choices could be proved neither the same nor different, if so.
    unproved: str = ""

    @property
    def fall_back_otherwise(self) -> bool:
        """Whether their ELSE rules differ. Those decide a layer that the winner lacks."""
        old, new = self.old.source, self.new.source
        return bool(old and new and fall_back_otherwise(old, new))

    def to_json(self) -> dict[str, Any]:
        example = None
        if found := self.counter_example:
            example = found._asdict() | {
                "old": found.old and _cited(self.old, found.old),
                "new": found.new and _cited(self.new, found.new),
            }
        corpus = self.corpus and self.corpus.to_json()
        only = {
            side: [_cited(book, rule) for rule in rules]
            for side, book, rules in zip(("old", "new"), (self.old, self.new), self.unmatched)
        }
        return {
            "equivalent": self.equivalent,
            "counter_example": example,
            "corpus": corpus,
            "tables_differ": self.tables_differ,
            "unmatched": only,
            "too_hard": self.too_hard,
            "unproved": self.unproved,
            "fall_back_otherwise": self.fall_back_otherwise,
        }


def _cited(book: RuleSource, rule: Rule) -> dict[str, Any]:
    assert book.source
    return {**place_of(book.source, rule).to_json(), "rule": format_statement(rule)}


def diff_sources(old: RuleSource, new: RuleSource, texts: Inputs | None = None, limit: int = 10) -> Diff:
    """Compare rules by their meaning and, given texts, by what they do to them."""
    corpus = compare(texts, old.program, new.program, limit) if texts and texts.inputs else None
    changed = bool(corpus and any(changes.changed for changes in corpus.changes.values()))
    if old.source and new.source:
        first, second = old.checked_tagset, new.checked_tagset
        found, too_hard, unproved = None, False, ""
        try:
            found = counter_example(old.source, new.source, first or second)
        except Unproved as error:
            unproved = str(error)
        except TooHard:
            too_hard = True
        if old.source.lexicons and new.source.lexicons and lexicon_of(old.source) != lexicon_of(new.source):
            unproved = unproved or "their lexicons differ"
        # Even the same rules decide otherwise under another tag table.
        tables_differ = (
            isinstance(first, TagTable) and isinstance(second, TagTable) and first.tags != second.tags
        )
        only = unmatched(old.source, new.source)
        equivalent: bool | None = not (found or tables_differ or changed)
        if equivalent and (any(only) or too_hard or unproved):
            equivalent = None
        return Diff(old, new, equivalent, found, corpus, tables_differ, only, texts, too_hard, unproved)
    if not corpus:
        module = new if old.source else old
        raise InputError(
            f"{module.path}: a module can be compared only on a corpus; "
            f"name one with --corpus, or give {module.name}"
        )
    return Diff(old, new, False if changed else None, None, corpus, texts=texts)


def diff(
    old: Pathname,
    new: Pathname,
    *,
    corpus: Paths = (),
    limit: int = 10,
    gold: Pathname | None = None,
    tagset: Pathname | None = None,
    strict: bool = False,
    options: Reading | None = None,
) -> Diff:
    """Compare two sets of rules by their meaning and, given a corpus, by what they do to it."""
    first, second = RuleSource(old, tagset), RuleSource(new, tagset)
    texts = Inputs(corpus, gold, options, strict=strict, rules=first.files + second.files)
    return diff_sources(first, second, texts, limit)
