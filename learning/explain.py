"""Find tokens by word or position, and say how each got its tag."""

from collections.abc import Generator
from contextlib import closing
from typing import Any, NamedTuple
from unicodedata import normalize

from ..runtime.errors import InputError
from ..runtime.reasons import Reason, reason, spell_out, weighed
from .rulebook import Rulebook
from .stretch import Context, Stretch
from .texts import Reviewed, Texts


class Analysis(NamedTuple):
    tag: str
    #: The tag spelt out.
    reading: str
    lemma: str
    #: Why the rules were not shown this analysis, if they were not.
    ignored: str = ""


class Explanation(NamedTuple):
    context: Context
    taggers: list[Analysis]
    merged: Analysis
    gold: Analysis | None
    #: The decisions on the tag and on the lemma. Where the taggers agree, there are none.
    reasons: list[Reason]

    def to_json(self) -> dict[str, Any]:
        return {
            **self.context._asdict(),
            "taggers": [analysis._asdict() for analysis in self.taggers],
            "merged": self.merged._asdict(),
            "gold": self.gold and self.gold._asdict(),
            "reasons": [each.to_json() for each in self.reasons],
        }


class Explanations(list[Explanation], Reviewed):
    """The first few explanations. `more` says that others follow."""

    def __init__(self, found: list[Explanation], limit: int | None, texts: Texts, rules: Rulebook) -> None:
        super().__init__(found[:limit])
        self.more = len(found) > len(self)
        self.texts: Texts = texts
        self.rules = rules


def explain(
    texts: Texts,
    rules: Rulebook,
    *,
    word: str | None = None,
    position: int | None = None,
    line: int | None = None,
    decided: bool = False,
) -> Generator[Explanation, None, None]:
    """Explain the tokens that meet every demand, in order, reading only as far as is needed.

    `word` ignores case. `position` counts the tokens of a file from 1. `line` asks for what the rule on that
    line decided, and `decided` for what any rule did.
    """
    lines = [line for _, line in rules.program.rules]
    if line is not None and line not in lines:
        nearest = min(lines, key=lambda other: abs(other - line) if other else float("inf"))
        raise InputError(
            f"{rules.name}:{line}: no rule starts on this line; the nearest is on line {nearest}"
        )
    wanted = None if word is None else normalize("NFC", word).casefold()
    with closing(texts.decide(rules.program, lemmas=True)) as stretches:
        for (stretch,) in stretches:
            rows = list(range(stretch.rows.start, stretch.rows.stop))
            if position is not None:
                index = position - 1 - stretch.before
                rows = rows[index : index + 1] if index >= 0 else []
            if wanted is not None:
                words, spelling = stretch.columns["word"], stretch.vocabulary.spelling
                rows = [row for row in rows if spelling[words[row]].casefold() == wanted]
            if rows and (decided or line is not None):
                found = stretch.decisions + (stretch.decisive if line else [])
                fired = {each.row for each in found if line in (None, lines[each.rule])}
                rows = [row for row in rows if row in fired]
            yield from (_explanation(stretch, rules, row) for row in rows)
            if position is not None and not texts.are_folders and position <= stretch.before + stretch.size:
                return


def _explanation(stretch: Stretch, rules: Rulebook, row: int) -> Explanation:
    columns = stretch.columns

    def analysis(tag: str, lemma: str, ignored: str = "") -> Analysis:
        return Analysis(tag, spell_out(rules.program.tagset, tag), lemma, ignored)

    taggers = []
    for k, said in zip(stretch.taggers, stretch.said):
        tag = said[row]
        ignored = "its token is unpaired or untagged" if not tag else ""
        if tag and columns[f"token{k}"][row] is None:
            ignored = "this tag or Tagger1's is not one that rules can judge"
        taggers.append(analysis(tag, columns[f"lemma{k}"][row], ignored))
    made = stretch.decisions_at.get(row, [])
    if stretch.contests and row in stretch.contests.rows and not any(each.contest for each in made):
        made = [weighed(row, stretch.contests.at([row])[row]), *made]
    return Explanation(
        stretch.context(row),
        taggers,
        analysis(stretch.chosen["tag"][row], stretch.chosen["lemma"][row]),
        analysis(columns["tag0"][row], columns["lemma0"][row]) if stretch.has_gold else None,
        [reason(rules.program, stretch.decider, stretch.decided, decision, rules.cite) for decision in made],
    )
