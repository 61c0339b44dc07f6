"""Each decision of a batch on its own, and why it was made. Traces and reviews all start here."""

from collections.abc import Callable, Iterator
from itertools import starmap
from typing import TYPE_CHECKING, Any, NamedTuple

from ..features.registry import Record, by_source
from ..program import Program
from ..tags.layers import shown
from ..tags.tagset import Tagset, TagTable
from .corrections import Change
from .decide import CorpusEngine, Decided, answer_of

if TYPE_CHECKING:
    from .margins import Margin, Margins

#: In place of the winner, where a correction gave the tag.
CORRECTED = 0
#: In place of the winner, where weighted rules gave the tag.
WEIGHED = -1
#: How many of the rules that weighed in a decision are cited.
CITED = 8


class Decision(NamedTuple):
    row: int
    #: "tag" or "lemma". With a tagger's number, it names that tagger's column.
    target: str
    #: The rule's index in the program.
    rule: int
    winner: int
    #: The tag or the lemma that the rule chose.
    answer: str
    #: Where weighted rules decided. `rule` is then the one that did most for the answer.
    margin: "Margin | None" = None
    correction: Change | None = None


class Citation(NamedTuple):
    """What only the rule file knows of a rule."""

    text: str
    features: tuple[str, ...]


#: From a rule's index to its citation, or to None where the rule has no text.
Cite = Callable[[int], Citation | None]


class Weight(NamedTuple):
    #: What the rule adds to the winner's lead over the runner-up.
    lead: float
    line: int
    rule: str | None


class Weighing(NamedTuple):
    #: The candidates' scores between the tags that the neighbours got, the winner's first.
    scores: dict[str, float]
    #: The rules that weighed most, and what all the others add to the lead.
    heaviest: list[Weight]
    rest: float
    #: The lines of the rules that made the winner a candidate, where no tagger did.
    proposed_on: list[int]


class Reason(NamedTuple):
    target: str
    winner: int
    answer: str
    #: The rule's line, or 0 where no written rule held.
    line: int
    rule: str | None
    #: The values that the rule tests. For a rule without a text, all that were looked at on the way to it.
    features: Record
    weighing: Weighing | None = None

    def to_json(self) -> dict[str, Any]:
        data = self._asdict()
        if weighing := data.pop("weighing"):
            data["weighing"] = weighing._asdict() | {
                "heaviest": [each._asdict() for each in weighing.heaviest]
            }
        return data


def decisions(decided: Decided, margins: "Margins | None" = None) -> Iterator[Decision]:
    """The tag decisions in the text's order, the corrections in the order in which they ran, then the lemmas.

    It leaves out the tokens that weighted rules let keep a tag on which the taggers agree.
    """
    contested = margins.rows if margins else {}
    on_tags, merged = set(decided.tags.rows), dict(zip(decided.disputes.rows, decided.disputes.tags))
    for target, choices in (("tag", decided.tags), ("lemma", decided.lemmas)):
        for row, rule, winner in zip(choices.rows, choices.rules, choices.winners):
            # A lemma that no rule of its own chose comes with the tag.
            is_own = row in decided.own_lemmas or row not in on_tags
            if winner and (is_own if target == "lemma" else row not in contested):
                answer = (
                    merged.get(row, "") if target == "tag" else answer_of(decided.table, target, winner, row)
                )
                yield Decision(row, target, rule, winner, answer)
        if target == "tag":
            if margins:
                rows = sorted(contested.keys() & {*choices.rows, *margins.novel})
                yield from starmap(weighed, margins.at(rows).items())
            for each in decided.corrections:
                yield Decision(each.row, each.target, each.rule, CORRECTED, each.new, correction=each)


def weighed(row: int, margin: "Margin") -> Decision:
    """Where no rule favours the winner, the decision cites the program's last rule, which is a default."""
    rule = next((rule for rule, lead in margin.rules if lead > 0), -1)
    return Decision(row, "tag", rule, WEIGHED, margin.candidates[0][0], margin)


def reason(
    program: Program, engine: CorpusEngine, decided: Decided, decision: Decision, cite: Cite
) -> Reason:
    row, target, rule, winner, answer, margin, correction = decision
    answer = program.tagset.whole(answer) if target == "tag" else answer
    if margin:
        return Reason(
            target, winner, answer, program.rules[rule][1], None, {}, _weighing(program, margin, cite)
        )
    citation = cite(rule)
    features: Record
    if correction:
        features = engine.seen_by(correction, decided)
    else:
        for rules in program.choices.values():
            features = _Asked(engine.read(rules.features, decided, row))
            if rules.function and rules.function(*[features] * len(by_source(rules.features))) == rule:
                break
        else:
            # It is an ELSE, to which an abstainer passed the choice.
            features = {}
    if citation:
        features = engine.read(citation.features, decided, row, correction)
    text = citation.text if citation else None
    return Reason(target, winner, answer, program.rules[rule][1], text, dict(features))


def _weighing(program: Program, margin: "Margin", cite: Cite) -> Weighing:
    heaviest = [
        Weight(
            lead / program.unit, program.rules[rule][1], citation.text if (citation := cite(rule)) else None
        )
        for rule, lead in margin.rules[:CITED]
    ]
    return Weighing(
        {shown(tag): score / program.unit for tag, score in margin.candidates},
        heaviest,
        sum(lead for _, lead in margin.rules[CITED:]) / program.unit,
        [program.rules[rule][1] for rule in margin.proposers],
    )


class _Asked(dict[str, str | None]):
    """A record that holds only the values that have been asked of it."""

    def __init__(self, values: Record) -> None:
        self._values = values

    def __missing__(self, name: str) -> str | None:
        return self.setdefault(name, self._values[name])


def spell_out(tagset: Tagset, tag: str) -> str:
    """What a tag says, as in `Preposition Case=locative`, or "" where the tagset does not know."""
    if not isinstance(tagset, TagTable) or tag not in tagset.tags:
        return ""
    return " ".join([tagset.categories[tag], *map("=".join, tagset.tags[tag].items())])
