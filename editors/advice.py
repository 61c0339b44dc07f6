"""What the editor offers and explains at a place in a rule file. Lines and columns count from 1."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from ..compiler.checks.check import Checked
from ..compiler.checks.values import Vocabulary
from ..compiler.checks.weights import is_weighted
from ..compiler.targets.english import English
from ..grammar.diagnostics import Diagnostic
from ..grammar.nodes import (
    TARGETS,
    Condition,
    Correct,
    Propose,
    Removal,
    SetDefinition,
    SetName,
    Span,
    Template,
    Text,
    Weigh,
    every_condition,
)
from ..grammar.printer import format_statement, format_value
from ..grammar.rule_parser import STATEMENT_START
from ..grammar.syntax import Form, Token, follow
from ..runtime.engine.reasons import spell_out
from ..runtime.features.registry import (
    RELATIONS,
    SEARCHES,
    Feature,
    chosen_names,
    feature_names,
    parse_feature,
)
from ..runtime.tags.tagset import UPOS_TAGS, Tagset, TagTable

_OPENING = "IF ELSE RULE SET TAGGERS TAGSET EXAMPLE INCLUDE LEXICON"
_WITHIN = "_AND _THEN _IN _MATCHES _OR _BARRIER _FROM _COLUMNS"
#: What is offered for each of the grammar's terminals that is always written alike.
_KEYWORDS = {"EQUALS": "=", "DIFFERS": "!=", "_ADDS": "+=", "NOT": "NOT IN"}
_KEYWORDS |= {terminal: terminal.lstrip("_") for terminal in f"{_WITHIN} {_OPENING}".split()}
_LOOK_BACK = 200
_LISTED = 40


class Offer(NamedTuple):
    text: str
    #: `keyword`, `feature`, `set` or `value`.
    kind: str
    detail: str = ""


def in_open_file(file: Checked, found: Diagnostic) -> Diagnostic:
    """A problem of an included file is shown on the line that includes it, and cannot be fixed from there."""
    if not found.file:
        return found
    message = f"{found.file}:{found.span.line}: {found.message}"
    return Diagnostic(found.code, file.rules.included[found.file], message, found.hint)


def completions(file: Checked, lines: list[str], line: int, column: int) -> tuple[Span, list[Offer]]:
    """The stretch typed so far of the word at the cursor, and what could stand there.

    `lines` is the present text. `file` gives only the tagset and the sets, so it may be a few keys behind.
    """
    form: Form = "tree" if file.rules.is_tree else "rules"
    *above, current = lines[max(line - _LOOK_BACK, 0) : line]
    text = current[: column - 1].lstrip()
    if form == "rules":
        text = "\n".join([*above, current[: column - 1]])
        starts = [found.start() for found in STATEMENT_START.finditer(text) if found.end() < len(text)]
        text = text[max(starts, default=0) :]
    tokens, expected = follow(form, text)
    if tokens and tokens[-1].end == len(text) and text[-1] not in "={},() \t\n":
        # The last word may be unfinished.
        tokens, expected = follow(form, text.removesuffix(tokens[-1].text))
    unread = text[tokens[-1].end if tokens else 0 :]
    typed = unread.rpartition("\n")[2].lstrip()
    if "TAGGER" in expected:
        typed = typed.removeprefix("=>").lstrip()
    span = Span(line, column - len(typed.removeprefix("@")), line, column)
    if typed.startswith("#") or (" " in typed and not typed.startswith('"')):
        return span, []
    return span, _offers(file, tokens, expected, typed)


def _offers(file: Checked, tokens: list[Token], expected: set[str], typed: str) -> list[Offer]:
    """What may follow the tokens. The grammar gives the kind of token, and the tokens give its meaning."""
    kinds = [token.kind for token in tokens]
    last = kinds[-1] if kinds else ""
    if "FEATURE" in expected:
        return _features(file)
    if "TAGGER" in expected:
        return _taggers(file)
    if "_SEMICOLON" in expected or ("EXAMPLE" in kinds and "EXAMPLE" not in expected):
        return _in_example(file, tokens)
    if last in ("INCLUDE", "_FROM", "LEXICON", "_COLUMNS"):
        return []
    if "SEARCH" in expected or (typed.startswith("@") and "OTHER_FEATURE" in expected):
        openings = _keywords(
            *["NOT"] * ("SEARCH" in expected), *(f"{way}(" for way in (*SEARCHES, *RELATIONS))
        )
        return _features(file) + _chosen_features(file) + _nearest_features(file, typed) + openings
    if "REMOVE" in expected or last == "REMOVE":
        parts = [offer for offer in _chosen_features(file, own=True) if offer.text not in TARGETS]
        return parts if last == "REMOVE" else _keywords(*TARGETS, "Score", "Candidates", "REMOVE") + parts
    if "NAME" in expected:
        return _taggers(file)
    if last == "_IN":
        return [Offer(name, "set", _in_brief(each)) for name, each in file.rules.sets.items()]
    if expected.isdisjoint({"STRING", "VALUE"}):
        words = [word for kind, word in _KEYWORDS.items() if kind in expected]
        return _keywords(*words, *["COUNTEREXAMPLE"] * ("EXAMPLE" in expected))
    listed = kinds[::-1].index("_OPEN_SET") if "OTHER_FEATURE" not in expected and "_OPEN_SET" in kinds else 0
    names = [
        t.text for t in tokens[: len(tokens) - listed] if t.kind in ("WORD", "FEATURE", "CLOSE_AND_READ")
    ]
    name = names[-1].removeprefix(")_").rstrip("= \t") if names else ""
    # Only an action takes a template.
    if "TEMPLATE" in expected and name.lower() in map(str.lower, TARGETS):
        return [*_taggers(file), Offer("Majority", "value"), Offer("Vote", "value"), *_values(file, name)]
    return _values(file, "Tag" if name.lower() == "candidates" else name)


def _in_example(file: Checked, tokens: list[Token]) -> list[Offer]:
    kinds = [token.kind for token in tokens]
    if kinds[-1] == "EQUALS":
        return _values(file, tokens[-2].text)
    if kinds.count("OPEN") == kinds.count("CLOSE"):
        return []
    tags = _values(file, "Tag" if isinstance(file.tagset, TagTable) else "UPOS")
    return tags + _chosen_features(file, own=True)


def _keywords(*words: str) -> list[Offer]:
    return [Offer(word, "keyword") for word in words]


def _tagger_count(file: Checked) -> int:
    features = filter(None, map(parse_feature, {each.feature.text for each in file.rules.conditions()}))
    winners = (rule.tagger for target in TARGETS for rule in file.rules.choosing(target))
    return len(file.rules.taggers) or max([2, *(feature.tagger for feature in features), *winners])


def _taggers(file: Checked) -> list[Offer]:
    numbered = [f"Tagger{number}" for number in range(1, _tagger_count(file) + 1)]
    return [Offer(name, "value") for name in (*file.rules.taggers, *numbered)]


def _features(file: Checked) -> list[Offer]:
    names = feature_names(file.tagset or Tagset(), _tagger_count(file))
    return [Offer(file.rules.named(name), "feature") for name in names]


def _chosen_features(file: Checked, own: bool = False) -> list[Offer]:
    """What corrections test or, with `own`, what they set."""
    features = filter(None, map(parse_feature, chosen_names(file.tagset or Tagset())))
    return [
        Offer(each.name, "feature", "of the chosen tag")
        for each in features
        if not (own and (each.source.offset or each.is_lexical))
    ]


def _nearest_features(file: Checked, typed: str) -> list[Offer]:
    """Features such as `Prev[V]_Case_2`, for a file with weights or a name with a bracket."""
    if "[" not in typed and not is_weighted(file.rules):
        return []
    kinds = Vocabulary(file.tagset).categories or dict.fromkeys(sorted(UPOS_TAGS), "")
    bases = ("Tag", "Lower", *(file.tagset or Tagset()).attributes)
    numbers = range(1, _tagger_count(file) + 1)
    return [
        Offer(f"{side}[{kind}]_{base}_{k}", "feature", f"of the nearest {kinds[kind].lower() or kind}")
        for side, kind, base, k in product(SEARCHES, kinds, bases, numbers)
    ]


def _values(file: Checked, name: str) -> list[Offer]:
    feature = parse_feature(file.rules.numbered(name))
    if feature is None:
        return []
    spell = str if file.rules.is_tree else format_value
    vocabulary = Vocabulary(file.tagset)
    values = sorted(vocabulary.known(feature))
    return [Offer(spell(value), "value", _meaning(file, vocabulary, feature, value)) for value in values]


def _meaning(file: Checked, vocabulary: Vocabulary, feature: Feature, value: str) -> str:
    """What a part of speech or a whole tag stands for."""
    if feature.base == "Tag":
        return spell_out(file.tagset or Tagset(), value)
    return vocabulary.categories.get(value, "") if feature.base == "POS" else ""


def hover(file: Checked, line: int, column: int) -> Text | None:
    """An explanation of the feature, set or value at a place, with the stretch that it explains."""

    def covers(span: Span) -> bool:
        return span[:2] <= (line, column) < span[2:]

    rule = next((rule for rule in file.rules.rules if covers(rule.span)), None)
    if rule is None:
        return None
    action = rule.action
    edits = action.edits if isinstance(action, Correct) else ()
    outcomes = [edit.outcome for edit in edits if not isinstance(edit.value, Template | Removal)]
    # Backwards, what is inside a search comes before the search.
    for condition in reversed(list(every_condition([*rule.conditions, *outcomes]))):
        for part in _parts(condition):
            if covers(part.span):
                text = _explain(file, condition, part, isinstance(action, Weigh | Propose))
                return Text(text, part.span) if text else None
    for tag in action.tags if isinstance(action, Propose) else ():
        if covers(tag.span) and (text := spell_out(file.tagset or Tagset(), tag.text)):
            return Text(text, tag.span)
    return None


def _in_brief(definition: SetDefinition) -> str:
    """A word list may have many thousand values."""
    values = definition.values
    shown = (*values[:_LISTED], Text("…")) if len(values) > _LISTED else values
    return format_statement(replace(definition, values=shown))


def _parts(condition: Condition) -> Iterable[Text]:
    operand = condition.operand
    return condition.feature, *(operand if isinstance(operand, tuple) else [operand])


def _explain(file: Checked, condition: Condition, part: Text, weighs: bool) -> str:
    inside = list(every_condition([condition]))
    if any(isinstance(c.operand, SetName) and c.operand.text not in file.rules.sets for c in inside):
        return ""
    if isinstance(part, SetName):
        return _in_brief(file.rules.sets[part.text])
    names = condition.features
    every = [name for each in inside for name in each.features]
    features = [feature for name in every if (feature := parse_feature(file.rules.numbered(name.text)))]
    # A misspelt name reads as an attribute of the chosen tag.
    unknown = {found.span for found in file.diagnostics if not found.file and found.code in ("E008", "E011")}
    if len(features) < len(every) or any(name.span in unknown for name in every):
        return ""
    reading = English(file.rules, file.tagset or Tagset(), weighs).condition(condition)
    vocabulary = Vocabulary(file.tagset)
    if part in names:
        values = sorted(vocabulary.known(features[names.index(part)]))
        detail = f"{part.text} can be {', '.join(values)}" if 0 < len(values) <= _LISTED else ""
    else:
        detail = _meaning(file, vocabulary, features[0], part.text)
    # A correction's outcome is written nowhere as a condition.
    return f"{'Holds where' if condition.span.line else 'Afterwards,'} {reading}.\n{detail}".strip()
