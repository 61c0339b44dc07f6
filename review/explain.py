"""Find tokens by word or position, and say how each got its tag."""

from collections.abc import Generator, Sequence
from contextlib import closing
from itertools import islice
from typing import Any, NamedTuple
from unicodedata import normalize

from ..grammar.diagnostics import closest
from ..runtime.corpus.tokens import Tokens
from ..runtime.engine.chosen import Chosen
from ..runtime.engine.reasons import Reason, answer_reasons, reasons, spell_out, weighed
from ..runtime.errors import InputError, Pathname
from ..runtime.merge.confidence import confidence_at
from ..runtime.tags.layers import by_layer
from ..runtime.tags.tagset import unpacked
from .inputs import Inputs, Paths, Reading, Reviewed
from .rule_source import RuleSource
from .sentences import Context, Sentences


class Analysis(NamedTuple):
    tag: str
    #: The tag spelt out.
    reading: str
    lemma: str
    #: Why this analysis could not win, if it could not.
    ignored: str
    #: Its value in each layer that it has.
    layers: dict[str, str]


class Explanation(NamedTuple):
    context: Context
    taggers: list[Analysis]
    merged: Analysis
    gold: Analysis | None
    #: The decisions on its layers. Where the taggers agree and no correction applies, there are none.
    reasons: list[Reason]
    names: Sequence[str]
    #: By layer, the probability that the merged value is right. Only rules with CONFIDENCE lines give it.
    confidence: dict[str, float]
    #: The features that rules gave it, if it then lost some that `ALLOW` lines do not list.
    unpruned: str | None = None

    def to_json(self) -> dict[str, Any]:
        return {
            **self.context._asdict(),
            **({"unpruned": self.unpruned} if self.unpruned else {}),
            "names": self.names,
            "taggers": [analysis._asdict() for analysis in self.taggers],
            "merged": self.merged._asdict(),
            "gold": self.gold and self.gold._asdict(),
            "reasons": [each.to_json() for each in self.reasons],
            "confidence": self.confidence,
        }


class Explanations(list[Explanation], Reviewed):
    """The first few explanations. `more` says that others follow."""

    def __init__(self, found: list[Explanation], limit: int | None, texts: Inputs, rules: RuleSource) -> None:
        super().__init__(found[:limit])
        self.more = len(found) > len(self)
        self.texts: Inputs = texts
        self.rules = rules


def explanations(
    texts: Inputs,
    rules: RuleSource,
    *,
    word: str | None = None,
    position: int | None = None,
    line: int | None = None,
    rule: str | None = None,
    decided: bool = False,
) -> Generator[Explanation, None, None]:
    """Explain the tokens that meet every demand, in order, reading only as far as is needed.

    `word` ignores case. `position` counts the tokens of a file from 1. `line` asks for what the rule on that
    line of the rule file decided, `rule` for what the rule of that name did, and `decided` for what any did.
    """
    meant = None if line is None and rule is None else _rules_meant(rules, line, rule)
    wanted = None if word is None else normalize("NFC", word).casefold()
    with closing(texts.decide(rules.program, lemmas=True)) as parts:
        for (sentences,) in parts:
            rows = list(range(sentences.rows.start, sentences.rows.stop))
            if position is not None:
                index = position - 1 - sentences.table.before
                rows = rows[index : index + 1] if index >= 0 else []
            if wanted is not None:
                words, spelling = sentences.table.words, sentences.vocabulary.spelling
                rows = [row for row in rows if spelling[words[row]].casefold() == wanted]
            if rows and (decided or meant is not None):
                found = sentences.decisions + (sentences.decisive if meant else [])
                fired = {each.row for each in found if meant is None or each.rule in meant}
                fired.update(() if meant else sentences.decided.answers)
                rows = [row for row in rows if row in fired]
            yield from (explain_row(sentences, rules, row, texts.names) for row in rows)
            if (
                position is not None
                and not texts.are_folders
                and position <= sentences.table.before + len(sentences.table.rows)
            ):
                return


def _rules_meant(rules: RuleSource, line: int | None, name: str | None) -> set[int]:
    places = [*map(rules.program.place, range(len(rules.program.rules)))]
    lines = [0 if place.included else place.line for place in places]
    if line is not None and line not in lines:
        nearest = min(lines, key=lambda other: abs(other - line) if other else float("inf"))
        hint = f"the nearest is on line {nearest}" if nearest else "for an included rule, give its name"
        raise InputError(f"{rules.name}:{line}: no rule starts on this line; {hint}")
    names = frozenset(place.name for place in places if place.name)
    if name is not None and name not in names:
        hint = f'; did you mean "{match}"?' if (match := closest(name, names)) else ""
        raise InputError(f"{rules.name}: no rule is named {name}{hint}")
    return {n for n, place in enumerate(places) if line in (None, lines[n]) and name in (None, place.name)}


def explain_row(sentences: Sentences, rules: RuleSource, row: int, names: Sequence[str]) -> Explanation:
    table = sentences.table

    def analysis(tokens: Tokens | Chosen, ignored: str = "") -> Analysis:
        tag, lemma = tokens.tags[row], tokens.lemmas[row]
        whole = sentences.vocabulary.whole[tag]
        return Analysis(whole, spell_out(rules.program.tagset, whole), lemma, ignored, by_layer(tag, lemma))

    taggers = []
    for said, votes, witnessed in zip(table.said, table.votes, sentences.engine.abstention.witnessed):
        ignored = ""
        if not said.tags[row]:
            ignored = "its token is unpaired or untagged"
        elif witnessed:
            ignored = f"it has another code set for {' and '.join(sorted(witnessed))}"
        elif not votes.tags[row]:
            ignored = f"this tag or {names[0]}'s is not one that rules can judge"
        taggers.append(analysis(said, ignored))
    made = sentences.decisions_at.get(row, [])
    if sentences.margins and row in sentences.margins.rows and not any(each.margin for each in made):
        made = [weighed(row, sentences.margins.at([row])[row]), *made]
    return Explanation(
        sentences.context(row),
        taggers,
        analysis(sentences.decided.chosen),
        table.gold and analysis(table.gold),
        reasons(rules.program, sentences.engine, sentences.decided, made, rules.cite)
        + answer_reasons(sentences.decided, row),
        names,
        confidence_at(sentences.confidence, row),
        unpacked(sentences.decided.pruned.get(row, "")).feats or None,
    )


def explain(
    inputs: Paths,
    rules: Pathname,
    *,
    word: str | None = None,
    position: int | None = None,
    line: int | None = None,
    rule: str | None = None,
    decided: bool = False,
    limit: int | None = 10,
    gold: Pathname | None = None,
    answers: Pathname | None = None,
    tagset: Pathname | None = None,
    strict: bool = False,
    options: Reading | None = None,
) -> Explanations:
    """The first `limit` tokens that meet every demand or, with no demand, that a rule decided."""
    book = RuleSource(rules, tagset)
    texts = Inputs(inputs, gold, options, strict=strict, rules=book.files, answers=answers, obey=True)
    decided = decided or (word, position, line, rule) == (None, None, None, None)
    each = explanations(texts, book, word=word, position=position, line=line, rule=rule, decided=decided)
    with closing(each):
        found = list(islice(each, None if limit is None else limit + 1))
    return Explanations(found, limit, texts, book)
