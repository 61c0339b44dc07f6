"""Each decision of a batch on its own, and why it was made. Traces and reviews all start here."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import starmap
from typing import TYPE_CHECKING, Any, NamedTuple

from ..features.registry import Record, by_source, shown_name
from ..ir import Correction, features_of
from ..program import Place, Program
from ..tags.layers import TAG_LAYERS, by_layer, layers_of, shown
from ..tags.tagset import Tagset, TagTable
from .chosen import Chosen
from .corrections import Change
from .decide import CorpusEngine, Decided, answer_of

if TYPE_CHECKING:
    from .margins import Margin, Margins

#: In place of the winner, where a correction gave the tag.
CORRECTED = 0
#: In place of the winner, where weighted rules gave the tag.
WEIGHED = -1
#: In place of the winner, where a person's answer gave the value.
ANSWERED = -2
#: How many of the rules that weighed in a decision are cited.
CITED = 8


class Decision(NamedTuple):
    row: int
    #: "tag" or "lemma". With a tagger's number, it names that tagger's column.
    target: str
    #: The rule's index in the program.
    rule: int
    winner: int
    #: The token's tag once the rule's step is done, or the lemma that the rule chose.
    answer: str
    #: Where weighted rules decided. `rule` is then the one that did most for the answer.
    margin: "Margin | None" = None
    correction: Change | None = None
    #: The layers that it decided. A rule that gives a tag may give the lemma with it.
    layers: tuple[str, ...] = ()


class Citation(NamedTuple):
    """What only the rule file knows of a rule."""

    text: str
    features: tuple[str, ...]


#: From a rule's index to its citation, or to None where the rule has no text.
Cite = Callable[[int], Citation | None]


class Weight(NamedTuple):
    #: What the rule adds to the winner's lead over the runner-up.
    lead: float
    place: Place
    rule: str | None

    def to_json(self) -> dict[str, Any]:
        return {"lead": self.lead, **self.place.to_json(), "rule": self.rule}


class Weighing(NamedTuple):
    #: The candidates' scores between the tags that the neighbours got, the winner's first.
    scores: dict[str, float]
    #: The rules that weighed most, and what all the others add to the lead.
    heaviest: list[Weight]
    rest: float
    #: The rules that made the winner a candidate, where no tagger did.
    proposed_on: list[Place]


class Reason(NamedTuple):
    target: str
    winner: int
    answer: str
    place: Place
    rule: str | None
    #: The values that the rule tests. For a rule without a text, all that were looked at on the way to it.
    features: Record
    #: The value that it gave to each layer that it decided.
    layers: dict[str, str]
    weighing: Weighing | None = None
    #: The file and row of the answer that decided, where one did.
    answered_in: str = ""

    @property
    def line(self) -> int:
        """The rule's line, or 0 where no written rule held."""
        return self.place.line

    def to_json(self) -> dict[str, Any]:
        data = {"target": self.target, "winner": self.winner, "answer": self.answer, **self.place.to_json()}
        data |= {"rule": self.rule, "features": self.features, "layers": self.layers}
        if self.answered_in:
            data["answered_in"] = self.answered_in
        if weighing := self.weighing:
            data["weighing"] = weighing._asdict() | {
                "heaviest": [each.to_json() for each in weighing.heaviest],
                "proposed_on": [each.line for each in weighing.proposed_on],
            }
        return data


def decisions(decided: Decided, margins: "Margins | None" = None) -> Iterator[Decision]:
    """The choices of tags, the weights' decisions, the choices of lemmas, then the corrections as they ran.

    A token has one choice for each rule and tagger that settled some of its layers. It leaves out the tokens
    that weighted rules let keep a tag on which the taggers agree.
    """
    reweighed = margins.rows if margins else {}
    merged = dict(zip(decided.disputes.rows, decided.disputes.tags))
    choices: defaultdict[tuple[int, int, int], list[str]] = defaultdict(list)
    for layer in TAG_LAYERS:
        for choice in zip(*decided.disputes.layer(layer)):
            choices[choice].append(layer)
    on_tags = {row for row, _, _ in choices}
    lemmas = []
    for row, rule, winner in zip(*decided.lemmas):
        if (row, rule, winner) in choices:
            choices[row, rule, winner].append("Lemma")
        elif winner and (row in decided.own_lemmas or row not in reweighed or row not in on_tags):
            lemma = answer_of(decided.table, "lemma", winner, row)
            lemmas.append(Decision(row, "lemma", rule, winner, lemma, layers=("Lemma",)))
    for (row, rule, winner), layers in sorted(choices.items(), key=lambda item: item[0][0]):
        if row not in reweighed:
            yield Decision(row, "tag", rule, winner, merged[row], layers=tuple(layers))
    if margins:
        yield from starmap(weighed, margins.at(sorted(reweighed.keys() & {*on_tags, *margins.novel})).items())
    yield from lemmas
    yield from map(_corrected, decided.corrections)


def _corrected(change: Change) -> Decision:
    pairs = zip(TAG_LAYERS, layers_of(change.old), layers_of(change.new))
    layers = ("Lemma",) if change.target == "lemma" else tuple(name for name, old, new in pairs if old != new)
    return Decision(change.row, change.target, change.rule, CORRECTED, change.new, None, change, layers)


def weighed(row: int, margin: "Margin") -> Decision:
    """Where no rule favours the winner, the decision cites the program's last rule, which is a default."""
    rule = next((rule for rule, lead in margin.rules if lead > 0), -1)
    tag = margin.candidates[0][0]
    return Decision(row, "tag", rule, WEIGHED, tag, margin, layers=tuple(by_layer(tag)))


def reasons(
    program: Program, engine: CorpusEngine, decided: Decided, made: Sequence[Decision], cite: Cite
) -> list[Reason]:
    """Why each of some decisions was made."""
    chosen = [each for each in made if not each.margin and not each.correction]
    corrected = [each for each in made if each.correction]
    by_choices = _tested_by_choices(program, engine, decided, chosen, cite)
    by_corrections = iter(_tested_by_corrections(program, engine, decided, corrected, cite))
    found = []
    for each in made:
        tested = {} if each.margin else next(by_corrections if each.correction else by_choices)
        found.append(_reason(program, decided, each, cite, tested))
    return found


def _tested_by_choices(
    program: Program, engine: CorpusEngine, decided: Decided, made: list[Decision], cite: Cite
) -> Iterator[Record]:
    if not made:
        return
    rows = [each.row for each in made]
    records: dict[str, list[Record]] = {}
    for rules in program.choices.values():
        records |= engine.records(rules.features, decided, rows)
    functions = [(each.function, _sources(each.features)) for each in program.choices.values()]
    for index, decision in enumerate(made):
        if citation := cite(decision.rule):
            # The compiler may have found that a condition need not be tested.
            if unread := [name for name in citation.features if name not in records]:
                records |= engine.records(unread, decided, rows)
            yield {name: records[name][index][name] for name in citation.features}
            continue
        for function, sources in functions:
            asked = _Asked()
            asked.records, asked.index = records, index
            if function and function(*[asked] * sources) == decision.rule:
                yield asked
                break
        else:
            # Nothing was asked for an ELSE to which an abstainer passed the choice.
            yield {}


def _tested_by_corrections(
    program: Program, engine: CorpusEngine, decided: Decided, made: list[Decision], cite: Cite
) -> list[Record]:
    """A correction saw the values as the rules before it had left them."""
    if not made:
        return []
    by_rule: defaultdict[int, list[int]] = defaultdict(list)
    for index, decision in enumerate(made):
        by_rule[decision.rule].append(index)
    ruled = decided.by_rules or decided
    then, undo = Chosen(ruled.table), list(ruled.corrections)
    then.tags[:], then.lemmas[:] = ruled.chosen.tags, ruled.chosen.lemmas
    tested: dict[int, Record] = {}
    for rule in sorted(by_rule, reverse=True):
        while undo and undo[-1].rule >= rule:
            change = undo.pop()
            then.column(change.target)[change.row] = change.old
        citation = cite(rule)
        names = citation.features if citation else _read_by_correction(program, rule)
        tested.update(
            zip(by_rule[rule], engine.read(names, decided, [made[i].row for i in by_rule[rule]], then))
        )
    return [tested[index] for index in range(len(made))]


def _read_by_correction(program: Program, number: int) -> tuple[str, ...]:
    assert program.corrections
    rule = next(rule for rule in program.corrections.rules if rule.number == number)
    assert isinstance(rule.action, Correction)
    return tuple(features_of([*rule.tests, *(edit.is_needed for edit in rule.action.edits)]))


@lru_cache(maxsize=16)
def _sources(features: tuple[str, ...]) -> int:
    return len(by_source(features))


def _reason(program: Program, decided: Decided, decision: Decision, cite: Cite, features: Record) -> Reason:
    row, target, rule, winner, answer, margin, _, layers = decision
    lemma = answer
    if target == "tag":
        lemma = answer_of(decided.table, "lemma", winner, row) if "Lemma" in layers else ""
    values = _in_layers(answer if target == "tag" else "", lemma, layers).copy()
    answer = program.tagset.whole(answer) if target == "tag" else answer
    place = program.place(rule)
    if margin:
        return Reason(target, winner, answer, place, None, {}, values, _weighing(program, margin, cite))
    citation = cite(rule)
    shown = dict(zip(map(shown_name, features), features.values())) if program.searches else dict(features)
    return Reason(target, winner, answer, place, citation.text if citation else None, shown, values)


@lru_cache(maxsize=1 << 14)
def _in_layers(tag: str, lemma: str, layers: tuple[str, ...]) -> dict[str, str]:
    values = by_layer(tag, lemma)
    return {layer: values.get(layer, "") for layer in layers}


def answer_reasons(decided: Decided, row: int) -> list[Reason]:
    """They come after all that rules did to the token."""
    return [
        Reason(
            "lemma" if layer == "Lemma" else "tag",
            ANSWERED,
            value,
            Place(0),
            None,
            {},
            {layer: value},
            None,
            place,
        )
        for layer, value, place in decided.answers.get(row, ())
    ]


def _weighing(program: Program, margin: "Margin", cite: Cite) -> Weighing:
    heaviest = [
        Weight(lead / program.unit, program.place(rule), citation.text if (citation := cite(rule)) else None)
        for rule, lead in margin.rules[:CITED]
    ]
    return Weighing(
        {shown(tag): score / program.unit for tag, score in margin.candidates},
        heaviest,
        sum(lead for _, lead in margin.rules[CITED:]) / program.unit,
        [*map(program.place, margin.proposers)],
    )


class _Asked(dict[str, str | None]):
    """One row's record, which holds only the values that have been asked of it."""

    __slots__ = ("index", "records")
    #: As `Engine.records` gives them, and the row's place among them.
    records: dict[str, list[Record]]
    index: int

    def __missing__(self, name: str) -> str | None:
        value = self[name] = self.records[name][self.index][name]
        return value


def spell_out(tagset: Tagset, tag: str) -> str:
    """What a tag says, as in `Preposition Case=locative`, or "" where the tagset does not know."""
    if not isinstance(tagset, TagTable) or tag not in tagset.tags:
        return ""
    return " ".join([tagset.categories[tag], *map("=".join, tagset.tags[tag].items())])
