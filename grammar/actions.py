"""Tell a choice from a correction. `UPOS = spacy` and `UPOS = AUX` differ only in what the word names.

A bare word is a tagger if it is `TaggerN`, `Majority` or a name of the TAGGERS line. A bare word that only
looks like a name is refused, so that a misspelt tagger is never written into a corpus as a tag.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from .diagnostics import Diagnostic, closest, suggest
from .nodes import MAJORITY, TARGETS, Action, Choose, Correct, Span, Text
from .syntax_errors import ADDITION, VOTE

_TARGETS = {target.lower(): target for target in TARGETS}
_NUMBERED = re.compile(r"tagger([1-9][0-9]{0,2})", re.I)
_LIKE_A_CHOICE = re.compile(r"tagger[0-9]*|majority|vote", re.I)
_NAME = re.compile(r"[^\W\d_]\w*([-.]\w+)*")
_RESERVED = {"if", "and", "or", "not", "in", "then", "else", "set", "tag", "tagset", "taggers", "gold"}


def _number(name: str, taggers: Sequence[str]) -> int | None:
    if numbered := _NUMBERED.fullmatch(name):
        return int(numbered[1])
    return taggers.index(name) + 1 if name in taggers else None


def needs_quotes(part: str, value: str, taggers: Sequence[str]) -> bool:
    """Whether a correction's value, written bare, could be taken for a tagger."""
    if part == "Lemma" or _NUMBERED.fullmatch(value) or value.lower() == "majority" or value in taggers:
        return True
    if part not in TARGETS:
        return False
    return bool(value[:1].islower() or _LIKE_A_CHOICE.fullmatch(value) or closest(value, frozenset(taggers)))


def read_assignment(
    part: Text, value: Text, span: Span, taggers: Sequence[str]
) -> Choose | Correct | Diagnostic:
    """What `part = value` means."""
    name = part.text.lower()
    target = _TARGETS.get(name)
    may_name = type(value) is Text and (
        not value.quoted or target == "Tagger" or _NUMBERED.fullmatch(value.text)
    )
    tagger = MAJORITY if value.text.lower() == "majority" else _number(value.text, taggers)
    if name in ("score", "candidates"):
        return Diagnostic("E008", part.span, f"a rule can only add to {part.text}, with +=", ADDITION)
    if may_name and tagger is not None:
        names = (value.text,) if value.text in taggers else ()
        return Choose(target, tagger, span, names=names) if target else _cannot_choose(part)
    if target == "Tagger" or (target and may_name and needs_quotes(target, value.text, taggers)):
        return _no_tagger(
            value, taggers, f', or "{value.text}" in quotes for the value' * (target != "Tagger")
        )
    return Correct(replace(part, text=target or "Tag") if target or name == "tag" else part, value, span)


def read_vote(
    part: Text, keyword: Text, voters: Sequence[tuple[Text, Decimal]], span: Span, taggers: Sequence[str]
) -> Choose | Diagnostic:
    """What `part = Vote {name: weight, …}` means."""
    target = _TARGETS.get(part.text.lower())
    if not target:
        return _cannot_choose(part)
    if keyword.text.lower() != "vote":
        return Diagnostic("E008", keyword.span, f'expected Vote, found "{keyword.text}"', VOTE, "Vote")
    weights: dict[int, Decimal] = {}
    for name, weight in voters:
        number = _number(name.text, taggers)
        if number is None:
            return _no_tagger(name, taggers, "")
        if number in weights:
            return Diagnostic("E010", name.span, f"{name.text} has a weight already", "keep one of the two")
        if weight <= 0:
            hint = "leave a tagger out to give it no vote"
            return Diagnostic("E010", name.span, f"the weight of {name.text} must be above 0", hint)
        weights[number] = weight
    return Choose(target, MAJORITY, span, tuple(weights.items()), tuple(name.text for name, _ in voters))


def combine(actions: Sequence[Action]) -> list[Action] | Diagnostic:
    """The actions of one `THEN`. Corrections become one action, and any other gets a rule to itself."""
    first, *others = actions
    done = set()
    for action in actions:
        if _stage(action) != _stage(first):
            message = f"a rule that {_stage(first)} cannot also be one that {_stage(action)}"
            return Diagnostic(
                "E008", action.span, message, "they run one after the other, so write two rules"
            )
        if (part := action.part.text if isinstance(action, Correct) else action.target) in done:
            return Diagnostic("E008", action.span, f"the rule sets {part} twice", "keep one of the two")
        done.add(part)
    if isinstance(first, Correct):
        return [replace(first, also=tuple(each for each in others if isinstance(each, Correct)))]
    # The first rule that holds wins, so a single layer goes before the whole analysis.
    return sorted(actions, key=lambda action: action.target == "Tagger")


def _stage(action: Action) -> str:
    return (
        "chooses" if isinstance(action, Choose) else "corrects" if isinstance(action, Correct) else "weighs"
    )


def _cannot_choose(part: Text) -> Diagnostic:
    meant = closest(part.text, frozenset(TARGETS)) or ("Lemma" if part.text[0] in "Ll" else "Tagger")
    hint = (
        f'did you mean "{meant}"? Tagger takes a whole analysis; UPOS, Feats, XPOS and Lemma take one layer'
    )
    return Diagnostic("E008", part.span, f'a rule cannot set "{part.text}" to a tagger', hint, meant)


def _no_tagger(value: Text, taggers: Sequence[str], otherwise: str) -> Diagnostic:
    known = ", ".join(taggers) or "Tagger1, Tagger2 and so on, a name from a TAGGERS line"
    hint = VOTE if value.text.lower() == "vote" else f"write {known} or Majority{otherwise}"
    return suggest("E008", value, f'"{value.text}" names no tagger', taggers, hint)


def unfit_names(names: Sequence[Text]) -> Iterator[Diagnostic]:
    """The names that could be read as something else. A clash with the tagset is left to the checks."""
    for number, name in enumerate(names):
        if reason := _unfit(name.text, [other.text for other in names[:number]]):
            hint = "a name is a word in lower case, such as spacy or udpipe2"
            yield Diagnostic("E009", name.span, f'"{name.text}" cannot name a tagger: {reason}', hint)


def _unfit(name: str, earlier: Sequence[str]) -> str | None:
    if not _NAME.fullmatch(name):
        return "it must begin with a letter, and go on with letters, digits, _, - or ."
    if name.isupper():
        return "in capitals it looks like a tag"
    if _LIKE_A_CHOICE.fullmatch(name) or name.lower() in _RESERVED:
        return "it is a word of the language"
    if re.search("_[0-9]+$", name):
        return "it ends like a feature with a tagger's number"
    for other in earlier:
        if f"_{name}".endswith(f"_{other}") or other.endswith(f"_{name}"):
            return f"a feature such as XPOS_{max(name, other, key=len)} would fit two taggers"
    return None
