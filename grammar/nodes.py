"""The AST, which trees and IF/THEN files share.

A tree becomes one rule for each node, children first, so nothing after the parser knows two forms.
Positions and comments take no part in equality: two rules are equal when they say the same.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property, partial
from typing import Any, ClassVar, Literal, NamedTuple, get_args

from .sources import locate

#: In place of a tagger's number: the first of the taggers whose answer has the most votes.
MAJORITY = 0
#: Who wins when no rule holds, as in 2009.
DEFAULT_TAGGER = 2

#: What a list of choices decides: a whole analysis, or one layer of it.
Target = Literal["Tagger", "UPOS", "Feats", "XPOS", "Lemma"]
TARGETS: tuple[Target, ...] = get_args(Target)


class Span(NamedTuple):
    """A range of source text. Lines and columns count from 1, and the end is exclusive."""

    line: int
    column: int
    end_line: int
    end_column: int


NOWHERE = Span(0, 0, 0, 0)
#: Makes a `Span` of four numbers in half the time of its constructor, for the parsers.
as_span: Callable[[tuple[Any, ...]], Span] = partial(tuple.__new__, Span)


@dataclass(frozen=True, slots=True)
class Text:
    """A name or a value, with its place."""

    text: str
    span: Span = field(default=NOWHERE, compare=False)
    #: False only for a bare word of an IF/THEN file, which its author may have meant as a name.
    quoted: bool = field(default=True, compare=False)
    #: For the name `Prev(UPOS = ADP)_Case`, what it is made of.
    search: "Search | None" = None


class SetName(Text):
    """The `Oblique` of `Case_1 IN Oblique`."""

    __slots__ = ()


class OtherFeature(Text):
    """The `@Prev_Case_1` of `Case_1 = @Prev_Case_1`."""

    __slots__ = ()


class Pattern(Text):
    """The regular expression of `Lower MATCHES "ies$"`."""

    __slots__ = ()


class Template(Text):
    """The value of `Lemma = "\\1y"`, as it stands between its quotes."""

    __slots__ = ()

    @property
    def pieces(self) -> tuple[str | int, ...]:
        """Its text, and the numbers of the pattern's groups."""
        found = re.findall(r"\\([1-9])|\\(.)|([^\\]+)", self.text)
        return tuple(int(group) if group else escaped or text for group, escaped, text in found)


class Removal(Text):
    """In place of a value, for `REMOVE Case`."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Condition:
    """A test on one feature. One value prints as `=` or `!=`, and several as `IN` or `NOT IN`."""

    feature: Text
    operand: tuple[Text, ...] | SetName | OtherFeature | Pattern
    negated: bool = False
    span: Span = field(default=NOWHERE, compare=False)
    comments: tuple[str, ...] = field(default=(), compare=False)

    @property
    def features(self) -> tuple[Text, ...]:
        """The feature, and the one that it is compared with."""
        return (self.feature, self.operand) if type(self.operand) is OtherFeature else (self.feature,)


@dataclass(frozen=True, slots=True)
class Either:
    """`a OR b AND c`, which holds where all of one option's terms do. `NOT (a AND b)` has one option."""

    options: "tuple[Terms, ...]"
    negated: bool = False
    span: Span = field(default=NOWHERE, compare=False)

    @property
    def features(self) -> tuple[Text, ...]:
        return tuple(name for condition in leaves([self]) for name in condition.features)

    @property
    def comments(self) -> tuple[str, ...]:
        return tuple(comment for condition in leaves([self]) for comment in condition.comments)


Term = Condition | Either
#: Terms that are joined by `AND`.
Terms = tuple[Term, ...]


@dataclass(frozen=True, slots=True)
class Search:
    """`Prev(target BARRIER barrier)_Case`. One that reads nothing is a feature: whether a token is found."""

    direction: str
    target: Terms
    barrier: Terms = ()
    reads: Text | None = None


def leaves(terms: Iterable[Term]) -> Iterator[Condition]:
    """The conditions that the terms are made of. Those inside a search are about another token."""
    for term in terms:
        if isinstance(term, Condition):
            yield term
        else:
            for option in term.options:
                yield from leaves(option)


def every_condition(terms: Iterable[Term]) -> Iterator[Condition]:
    """Like `leaves`, with the conditions inside searches too."""
    for condition in leaves(terms):
        yield condition
        for name in condition.features:
            if name.search:
                yield from every_condition(name.search.target + name.search.barrier)


@dataclass(frozen=True, slots=True)
class Choose:
    """`Tagger = Tagger1`, `UPOS = spacy` or `Feats = Vote {…}`. The first such rule that holds wins."""

    target: Target
    #: A tagger's number, or `MAJORITY` for any vote.
    tagger: int
    span: Span = field(default=NOWHERE, compare=False)
    #: The taggers of a `Vote`, each with its weight.
    weights: tuple[tuple[int, Decimal], ...] = ()
    #: How the tagger, or each tagger of a `Vote`, is written. Without these, it is `Tagger` and a number.
    names: tuple[str, ...] = field(default=(), compare=False)


@dataclass(frozen=True, slots=True)
class Correct:
    """`Tag = Ncmsn`, `Lemma = "be"` or `Case = @Next_Case`. Such rules edit the chosen values in turn."""

    target: ClassVar[Literal["Tag"]] = "Tag"
    #: A layer, `Tag`, `POS` or an attribute.
    part: Text
    #: A value, an `OtherFeature` to copy it from, a `Template` or a `Removal`.
    value: Text
    span: Span = field(default=NOWHERE, compare=False)
    #: The rule's further corrections, which are made together with this one.
    also: "tuple[Correct, ...]" = ()

    @property
    def edits(self) -> "tuple[Correct, ...]":
        return self, *self.also

    @property
    def outcome(self) -> Condition:
        """The test that holds once the part is corrected. A template's value is not known beforehand."""
        if isinstance(self.value, Template):
            return Condition(self.part, (), negated=True)
        return Condition(self.part, self.value if isinstance(self.value, OtherFeature) else (self.value,))


@dataclass(frozen=True, slots=True)
class Weigh:
    """`Score += -1.25`. Every such rule that holds adds to the score of a candidate tag."""

    target: ClassVar[Literal["Score"]] = "Score"
    weight: Decimal
    span: Span = field(default=NOWHERE, compare=False)


@dataclass(frozen=True, slots=True)
class Propose:
    """`Candidates += {Ncmsn, Ncmsan}`. Every such rule that holds adds tags to be scored."""

    target: ClassVar[Literal["Candidates"]] = "Candidates"
    tags: tuple[Text, ...]
    span: Span = field(default=NOWHERE, compare=False)


Action = Choose | Correct | Weigh | Propose


@dataclass(frozen=True, slots=True)
class Item:
    """A part of an example's analysis: `Case=Acc` and `Lemma=be` have a name, and a bare tag has none."""

    name: Text | None
    value: Text


@dataclass(frozen=True, slots=True)
class TaggedWord:
    """`has(VERB; AUX => AUX)`: each tagger's analysis, or one for all, and what the rules must make of it."""

    word: Text
    analyses: tuple[tuple[Item, ...], ...] = ()
    expected: tuple[Item, ...] = ()


@dataclass(frozen=True, slots=True)
class Example:
    """A sentence in which a rule must fire or, for a `COUNTEREXAMPLE`, must not."""

    words: tuple[TaggedWord, ...]
    is_counter: bool = False
    span: Span = field(default=NOWHERE, compare=False)
    comments: tuple[str, ...] = field(default=(), compare=False)
    #: The comment lines just above it.
    above: tuple[str, ...] = field(default=(), compare=False)


@dataclass(frozen=True, slots=True)
class Rule:
    """`IF conditions THEN action (confidence % of support)`. With no conditions it is an `ELSE`."""

    conditions: Terms
    action: Action
    confidence: Decimal | None = None
    support: int | None = None
    span: Span = field(default=NOWHERE, compare=False)
    comments: tuple[str, ...] = field(default=(), compare=False)
    #: `THEN UPOS = a, Feats = b` puts a rule in each of two lists. This marks the second, for the printer.
    continues: bool = field(default=False, compare=False)
    #: That of `RULE name`.
    name: Text | None = field(default=None, compare=False)
    examples: tuple[Example, ...] = field(default=(), compare=False)

    @property
    def tagger(self) -> int:
        """The tagger that a rule which chooses names."""
        assert isinstance(self.action, Choose)
        return self.action.tagger

    @property
    def edits(self) -> tuple[Correct, ...]:
        """Its corrections, if it is a rule that corrects."""
        return self.action.edits if isinstance(self.action, Correct) else ()

    @property
    def is_else(self) -> bool:
        return isinstance(self.action, Choose) and not self.conditions


def last_line(rule: Rule) -> int:
    """The line on which a rule ends, with its examples."""
    return max([rule.span.end_line, *(each.span.end_line for each in rule.examples)])


#: What decides where no written rule holds.
DEFAULT_RULE = Rule((), Choose("Tagger", DEFAULT_TAGGER))


@dataclass(frozen=True, slots=True)
class SetDefinition:
    name: Text
    values: tuple[Text, ...]
    span: Span = field(default=NOWHERE, compare=False)
    comments: tuple[str, ...] = field(default=(), compare=False)
    #: The word list of `SET name FROM "words.txt"`, until it is read into `values`.
    file: Text | None = None


@dataclass(frozen=True, slots=True)
class Include:
    """`INCLUDE "verbs.rules"`. Only the formatter sees one: elsewhere its file's statements replace it."""

    path: Text
    span: Span = field(default=NOWHERE, compare=False)
    comments: tuple[str, ...] = field(default=(), compare=False)


@dataclass(frozen=True, slots=True)
class TagsetName:
    """`TAGSET "table.tbl"`, a path from the rule file's folder, or `TAGSET UD`."""

    path: Text
    span: Span = field(default=NOWHERE, compare=False)
    comments: tuple[str, ...] = field(default=(), compare=False)


@dataclass(frozen=True, slots=True)
class LexiconName:
    """`LEXICON "forms.tsv" COLUMNS "word,lemma,tag"`. The path starts from the rule file's folder."""

    path: Text
    columns: Text | None = None
    span: Span = field(default=NOWHERE, compare=False)
    comments: tuple[str, ...] = field(default=(), compare=False)


@dataclass(frozen=True, slots=True)
class TagRow:
    """`TAG Sl Preposition Case=locative`: a row of a tag table that the file carries."""

    row: str
    span: Span = field(default=NOWHERE, compare=False)


@dataclass(frozen=True, slots=True)
class TaggerNames:
    """`TAGGERS spacy, udpipe`: the inputs' names, in their order."""

    names: tuple[Text, ...]
    span: Span = field(default=NOWHERE, compare=False)
    comments: tuple[str, ...] = field(default=(), compare=False)


@dataclass(frozen=True, slots=True)
class Allow:
    """`ALLOW NOUN Case=Acc,Nom|Number=Sing`: the features that rules may combine with a part of speech."""

    upos: str
    #: One for each value, as `Case=Acc`.
    features: tuple[str, ...]
    span: Span = field(default=NOWHERE, compare=False)
    comments: tuple[str, ...] = field(default=(), compare=False)


@dataclass(frozen=True, slots=True)
class Confidence:
    """`CONFIDENCE UPOS += -1.3 WHERE Agree_UPOS = no` adds to the log-odds that a merged value is right."""

    layer: str
    weight: Decimal
    conditions: Terms = ()
    #: Whether the weight is multiplied by the value's lead under weighted rules, as in `+= 0.5 * Margin`.
    per_margin: bool = False
    span: Span = field(default=NOWHERE, compare=False)
    comments: tuple[str, ...] = field(default=(), compare=False)

    @classmethod
    def of(cls, layer: str, rule: Rule) -> "Confidence":
        """The line with a weighted rule's conditions and weight."""
        assert isinstance(rule.action, Weigh)
        return cls(layer, rule.action.weight, rule.conditions)


@dataclass(frozen=True, slots=True)
class Comment:
    """Comment lines between statements. A blank line follows a detached one."""

    lines: tuple[str, ...]
    detached: bool = False
    span: Span = field(default=NOWHERE, compare=False)


#: An `Example` stands alone only until the parser has given it to its rule.
Statement = (
    Rule
    | Example
    | Include
    | LexiconName
    | SetDefinition
    | TagsetName
    | TagRow
    | TaggerNames
    | Allow
    | Confidence
    | Comment
)


@dataclass(frozen=True)
class RuleFile:
    statements: tuple[Statement, ...]
    path: str = field(default="<rules>", compare=False)
    source: str = field(default="", compare=False, repr=False)
    is_tree: bool = field(default=False, compare=False)
    #: The path of each included file and word list, with the statement of this file that led to it.
    included: dict[str, Span] = field(default_factory=dict, compare=False)

    def locate(self, line: int) -> tuple[str, int]:
        """The file that holds the line of a span, and the line's number there."""
        path, number = locate(self.source, line)
        return path or self.path, number

    def cite(self, line: int) -> str:
        """A span's line for a message: "line 4" or, among several files, "line 4 of verbs.rules"."""
        path, number = self.locate(line)
        return f"line {number} of {path}" if self.included else f"line {number}"

    @cached_property
    def rules(self) -> tuple[Rule, ...]:
        return tuple(s for s in self.statements if isinstance(s, Rule))

    @cached_property
    def confidence(self) -> tuple[Confidence, ...]:
        return tuple(s for s in self.statements if isinstance(s, Confidence))

    @cached_property
    def sets(self) -> dict[str, SetDefinition]:
        return {s.name.text: s for s in self.statements if isinstance(s, SetDefinition)}

    @cached_property
    def lexicons(self) -> tuple[LexiconName, ...]:
        return tuple(dict.fromkeys(s for s in self.statements if isinstance(s, LexiconName)))

    @cached_property
    def taggers(self) -> tuple[str, ...]:
        """The names that the file gives its taggers, if any."""
        declared = next((s.names for s in self.statements if isinstance(s, TaggerNames)), ())
        return tuple(name.text for name in declared)

    @cached_property
    def otherwise(self) -> dict[str, Choose]:
        """The ELSE of each list of choices that has one."""
        actions = (rule.action for rule in reversed(self.rules) if not rule.conditions)
        return {action.target: action for action in actions if isinstance(action, Choose)}

    def numbered(self, feature: str) -> str:
        """A feature's name with its tagger's number: `Prev_XPOS_1` for `Prev_XPOS_spacy`."""
        for number, name in enumerate(self.taggers, 1):
            if feature.endswith(f"_{name}"):
                return f"{feature.removesuffix(name)}{number}"
        return feature

    def named(self, feature: str) -> str:
        """The reverse of `numbered`, where the tagger has a name."""
        for number, name in enumerate(self.taggers, 1):
            if feature.endswith(f"_{number}"):
                return f"{feature.removesuffix(str(number))}{name}"
        return feature

    def choosing(self, target: str) -> list[Rule]:
        """One of the lists of choices, which `TARGETS` names."""
        return [r for r in self.rules if isinstance(r.action, Choose) and r.action.target == target]

    def conditions(self) -> Iterator[Condition]:
        """Each condition as often as it is written: the rules of a tree share their parents' conditions."""
        return iter(self._conditions)

    @cached_property
    def _conditions(self) -> tuple[Condition, ...]:
        if self.is_tree:
            return tuple(leaves([rule.conditions[-1] for rule in self.rules if rule.conditions]))
        terms = [term for rule in self.rules for term in rule.conditions]
        terms += [term for line in self.confidence for term in line.conditions]
        searches = filter(None, (edit.value.search for rule in self.rules for edit in rule.edits))
        terms += [term for search in searches for term in search.target + search.barrier]
        return tuple({id(c): c for c in every_condition(terms)}.values())

    def features(self) -> Iterator[Text]:
        """Each feature that a condition tests or a correction copies."""
        yield from (name for condition in self.conditions() for name in condition.features)
        yield from (e.value for rule in self.rules for e in rule.edits if isinstance(e.value, OtherFeature))

    def values(self, condition: Condition) -> tuple[Text, ...]:
        """The values that a condition names, directly or through a set."""
        match condition.operand:
            case SetName(name):
                return self.sets[name].values if name in self.sets else ()
            case OtherFeature() | Pattern():
                return ()
            case values:
                return values


def condition(feature: str, *values: str, negated: bool = False) -> Condition:
    """A condition that comes from no source text."""
    return Condition(Text(feature), tuple(map(Text, values)), negated)
