"""Ask a condition of a token table. It is compiled as a correction, so it means what it means in a rule."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

from ...compiler.checks.names import find_errors, find_misnamed
from ...compiler.targets.module import generate
from ...grammar.diagnostics import RuleError
from ...grammar.nodes import Condition, Correct, Rule, RuleFile, SetDefinition, Span, TaggerNames, Text
from ...grammar.parser import parse_condition
from ...runtime.corpus.readable import require_readable
from ...runtime.corpus.tokens import Spell, TokenTable
from ...runtime.engine.back_ends import BackEnds
from ...runtime.engine.decide import Decided
from ...runtime.errors import InputError, UsageError
from ...runtime.features.describe import shared_describer
from ...runtime.features.registry import parse_feature
from ...runtime.program import Program
from ...runtime.tags.layers import LAYERS
from ...runtime.tags.tagset import ABSENT, OpenTagset, Tagset, TagTable

#: In place of a tagger's number, as in `Case_gold`.
GOLD = "gold"
#: No text holds a NUL, so a correction to this always has something to change. It is never applied.
_MARK = Text("\0")


class Matches(NamedTuple):
    #: The table's rows in which the condition holds.
    rows: list[int]
    #: For each of them, the values of the features that hits are grouped by.
    values: list[tuple[str, ...]]


class Query:
    """A condition, and some features to read wherever it holds. Raises `RuleError` where they have mistakes.

    `program` and `source` are the rules that decide the tables. They lend their tagset, names and sets.
    `tagset` and `names` serve where they have none.
    """

    def __init__(
        self,
        where: str,
        by: Sequence[str] = (),
        program: Program | None = None,
        source: RuleFile | None = None,
        tagset: Tagset | None = None,
        names: Sequence[str] = (),
    ) -> None:
        self._arguments = where, by, program, source, tagset, names
        self.by = tuple(by)
        self._names = tuple(names or (program.names if program else ()))
        self._sets = [*map(_lent, source.sets.values())] if source else []
        self._lexicon = program.lexicon if program else None
        own = program and program.tagset
        self._tagset = own if isinstance(own, TagTable | OpenTagset) else tagset
        self._parts = [_as_rule(where, "--where"), *map(_reading, by)]
        # A layer that the inputs lack may be searched if the rules write it.
        written = sorted(program.corrections.written & set(LAYERS)) if program and program.corrections else []
        self._action = Correct(Text("Tag"), _MARK, also=tuple(Correct(Text(part), _MARK) for part in written))
        self._program = cache(self._compile)
        self._back_ends = lru_cache(maxsize=1)(_back_ends)
        self._check()

    def __reduce__(self) -> tuple[type["Query"], tuple[object, ...]]:
        """Another process compiles it anew."""
        return Query, self._arguments

    @property
    def needs(self) -> set[str]:
        """What the table must hold beside words, tags and starts."""
        return {"lemmas" for column in self._program(len(self._names) or 1).columns if "lemma" in column}

    def find(self, decided: Decided, spell: Spell = bytes.decode) -> Matches:
        """Features without a tagger's number read the merged values.

        Only a token with a gold analysis can meet a condition that reads one.
        """
        table = decided.table
        self._require_inputs(table)
        program = self._program(len(table.taggers))
        assert program.corrections
        if not table.before:
            names = [f"input {k}" for k in range(1, len(table.taggers) + 1)]
            require_readable(program, table, [*names, "the gold standard"])
            _require_attributes(program, table)
        back_ends = self._back_ends(program, spell)
        gold = table.gold if self._reads_gold else None
        # The gold analysis stands as one more tagger, which has no vote.
        seen = table.seen_as([*table.taggers, *filter(None, [gold])], table.votes)
        # The condition is the only rule that can hold.
        _, rows = next(back_ends.in_turn(program.corrections, seen, table.rows, decided.chosen), (0, []))
        if gold:
            rows = [row for row in rows if gold.tags[row] or (gold.lemmas and gold.lemmas[row])]
        columns = []
        for rule in program.corrections.rules[1:]:
            name = rule.tests[0].feature
            (records,) = back_ends.records((name,))(seen, rows, decided.chosen)
            columns.append([record[name] or ABSENT for record in records])
        return Matches(rows, list(zip(*columns)) if columns else [()] * len(rows))

    def _features(self) -> Iterator[Text]:
        return (name for part in self._parts for each in part.conditions() for name in each.features)

    @property
    def _reads_gold(self) -> bool:
        return any(name.text.endswith(f"_{GOLD}") for name in self._features())

    def _with_context(self, part: RuleFile, taggers: int) -> RuleFile:
        names = [*self._names, *(f"Tagger{k + 1}" for k in range(len(self._names), taggers)), GOLD]
        return replace(part, statements=(TaggerNames(tuple(map(Text, names))), *self._sets, *part.rules))

    def _check(self) -> None:
        for index, part in enumerate(self._parts):
            # With room for any tagger, no number can be taken for the gold analysis.
            whole = self._with_context(part, 99)
            found = (find_misnamed if index else find_errors)(whole, self._tagset or Tagset())
            # The lexicon is the program's, so the condition itself names none.
            found = [each for each in found if each.code != "E034" or not self._lexicon]
            if errors := [each for each in found if each.severity == "error"]:
                raise RuleError(errors[:1] if index else errors, part.path, part.source)
        for name in self._features():
            if name.text.endswith((f"Votes_{GOLD}", f"Majority_{GOLD}")):
                raise InputError(f"there is no feature {name.text}: the gold analysis has no vote")

    def _require_inputs(self, table: TokenTable) -> None:
        if self._reads_gold and not table.gold:
            raise InputError("the search reads the gold analysis; name its file with --gold")
        for name in self._features():
            if (feature := parse_feature(name.text)) and feature.tagger > len(table.taggers):
                raise InputError(f"the search reads {name.text}, and the inputs hold {len(table.taggers)}")

    def _compile(self, taggers: int) -> Program:
        rules = tuple(Rule(part.rules[0].conditions, self._action) for part in self._parts)
        table = self._tagset if isinstance(self._tagset, TagTable) else None
        file = self._with_context(RuleFile(rules, "--where"), taggers)
        program = Program(generate(file, self._tagset, carry_table=False), file.path, table)
        program.lexicon = self._lexicon
        return program


def _require_attributes(program: Program, table: TokenTable) -> None:
    tags = {tag for each in filter(None, [*table.said, table.gold]) for tag in each.tags}
    if program.tested.keys() - {"POS"} and program.needs_ud and not any(map(Tagset.is_ud, tags)):
        raise InputError("the search tests attributes, but the tags are not UD's; name a table with --tagset")


def _back_ends(program: Program, spell: Spell) -> BackEnds:
    describer = shared_describer(program.tagset, ABSENT)
    return BackEnds(describer, spell, "auto", program.searches, program.lexicon)


def _as_rule(condition: str, label: str) -> RuleFile:
    """A file for the checks, whose action is beyond reproach."""
    rule = Rule(parse_condition(condition, label), Correct(Text("Lemma"), Text("lemma")))
    return RuleFile((rule,), label, condition)


def _reading(feature: str) -> RuleFile:
    """A rule that reads a feature and never holds. A search that stands alone reads "yes" or "no"."""
    never = f"{feature} AND NOT {feature}" if feature.rstrip().endswith(")") else f"{feature} != @{feature}"
    with suppress(RuleError):
        file = _as_rule(never, "--by")
        read = {name.text for term in file.rules[0].conditions for name in term.features}
        if len(read) == 1 and all(type(term) is Condition for term in file.rules[0].conditions):
            return replace(file, source=feature)
    raise UsageError(f"--by takes one feature, such as Lemma or Prev_UPOS, and not {feature!r}")


def _lent(definition: SetDefinition) -> SetDefinition:
    """A set of the rule file. A value that does not suit the condition is reported at the condition."""
    values = tuple(replace(value, span=Span(1, 1, 1, 1)) for value in definition.values)
    return replace(definition, values=values)
