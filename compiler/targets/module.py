"""Rules in, Python source out. The same rules give the same bytes. They must have passed their checks."""

from collections.abc import Iterable
from functools import cache, partial
from itertools import chain
from json import JSONEncoder
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from ...grammar.diagnostics import closest
from ...grammar.nodes import DEFAULT_TAGGER, Allow, RuleFile
from ...grammar.sources import parts
from ...runtime.features.registry import OFFSETS, Feature, by_source
from ...runtime.ir import (
    Choice,
    Correction,
    LongSet,
    Pattern,
    Rule,
    Test,
    Weight,
    as_data,
    features_of,
    is_inclusive,
    mapped,
    plain_tests,
)
from ...runtime.program import CHOOSERS, CORRECTOR, FORMAT
from ...runtime.tags.layers import TAG_LAYERS
from ...runtime.tags.tagset import ABSENT, UPOS_TAGS, OpenTagset, Tagset, TagTable
from ..aliases import resolved, speaks_ud
from ..lexicons import lexicon_of
from ..lower import Lowering
from ..origin import digest, file_digest
from ..places import from_its_folder, place_of
from ..records import tagger_records
from ..tagsets import beside
from .plan import Inclusive, Pending, not_skipped, plan
from .statements import Emitter
from .weight_tables import compile_confidence, compile_weights

#: A list of choices up to this long is written as data too, for the array tables. Those need numpy, whose
#: loading would slow a small merge, so that is done only beside corrections, which load it anyway.
_MAX_LISTED = 1024
_PREFIXES = {offset: prefix for prefix, offset in OFFSETS.items()}


def generate(
    file: RuleFile, tagset: Tagset | None = None, *, carry_table: bool = True, list_choices: bool = False
) -> str:
    """The module's source. Its RULES are the file's rules in order, then each list's default."""
    lowering = Lowering(file)
    rules = lowering.rules()
    is_ud = isinstance(tagset, OpenTagset) or (not tagset and speaks_ud(rules, lowering.searches))
    terms = [
        Rule(line.span.line, tuple(map(lowering.test, line.conditions)), Weight(line.weight))
        for line in file.confidence
    ]
    rules, searches = resolved(rules + terms, lowering.searches, is_ud)
    rules, terms = rules[: len(file.rules)], rules[len(file.rules) :]
    places = [place_of(file, rule) for rule in file.rules]
    lines = [place.line for place in places]
    written, *included = parts(file.source)
    # A file that gives some layer its own ELSE leaves the other layers as they are.
    default = DEFAULT_TAGGER if file.otherwise.keys().isdisjoint(TAG_LAYERS) else None
    lists: dict[str, list[Rule]] = {}
    for target in CHOOSERS:
        own = [rule for rule in rules if type(rule.action) is Choice and rule.action.target == target]
        if own or target == "Tagger":
            rules.append(Rule(len(rules), (), Choice(target, default if target == "Tagger" else None)))
            lines.append(0)
            lists[target] = [*own, rules[-1]]
    choices = {CHOOSERS[target]: own for target, own in lists.items()}
    needed = [edit.is_needed for r in rules if type(r.action) is Correction for edit in r.action.edits]
    # What a correction sets must exist in the tagset, just as if it were tested.
    tests = set(
        plain_tests(set(chain(needed, *(rule.tests for rule in rules + terms), *chain(*searches.values()))))
    )
    inclusive = any(is_inclusive(*test[:2]) for test in tests)
    mark = cache(partial(mapped, change=_marked))

    def marked(own: tuple[Test, ...]) -> tuple[Test, ...]:
        return tuple(map(mark, own)) if inclusive else own

    pending = {entry: [Pending(r.number, marked(r.tests)) for r in own] for entry, own in choices.items()}
    if corrections := [rule for rule in rules if type(rule.action) is Correction]:
        pending[CORRECTOR] = [
            Pending(r.number, (*marked(r.guards), not_skipped(r.number))) for r in corrections
        ]
    functions = {
        entry: Emitter(
            entry,
            _features([*(rule.tests for rule in own), needed if entry == CORRECTOR else ()]),
            plan(own),
            lines,
        )
        for entry, own in pending.items()
    }
    features = {each.name: each for each in chain(*by_source(_features([tests])).values())}
    winners = [rule.action.tagger if type(rule.action) is Choice else None for rule in rules]
    votes = {r.number: r.action.weights for r in rules if type(r.action) is Choice and r.action.weights}
    voters = [*filter(None, winners[: len(file.rules)]), *(k for each in votes.values() for k, _ in each)]
    return _template().render(
        format=FORMAT,
        source=Path(file.path).name,
        digest=digest(written.text),
        included={from_its_folder(file, part.path): digest(part.text) for part in included},
        lexicon=lexicon_of(file),
        lexicon_files={each.path.text: file_digest(beside(file, each.path.text)) for each in file.lexicons},
        rule_files={number: place.included for number, place in enumerate(places) if place.included},
        rule_names={number: place.name for number, place in enumerate(places) if place.name},
        taggers=max([len(file.taggers), *(each.tagger for each in features.values()), *voters, 1]),
        names=file.taggers,
        profile=tagger_records(file),
        otherwise={target: next(r.number for r in own if not r.tests) for target, own in lists.items()},
        lacks_else=bool(default) and "Tagger" not in file.otherwise,
        votes=votes,
        lemma_rules=tuple(rule.number for rule in lists.get("Lemma", ())),
        speaks_ud=is_ud,
        inclusive=inclusive,
        matches=any(isinstance(test.operand, Pattern) for test in tests),
        long_sets=sorted({each.name: each for _, each, _ in tests if isinstance(each, LongSet)}.items()),
        searches={name: as_data(search) for name, search in searches.items()},
        functions=functions,
        edges={
            name: (_PREFIXES[features[name].offset], features[name].definition.edge)
            for entry in choices
            for name in functions[entry].features
            if features[name].offset
            and not features[name].landmark
            and (features[name].agreement or features[name].definition.edge != ABSENT)
        },
        corrections=corrections and ((*_as_data(rule), *as_data(rule.action)) for rule in corrections),
        choices={
            entry: [*map(_as_data, own)]
            for entry, own in choices.items()
            if list_choices or (corrections and len(own) <= _MAX_LISTED)
        },
        weights=compile_weights(rules),
        confidence=compile_confidence(file.confidence, terms),
        allowed=_allowed(file),
        rules=list(zip(winners, lines)),
        tested=_tested(tests, features),
        near_misses=_near_misses(tests, features, needed),
        tagset=_recorded(tagset, carry_table),
    )


def _recorded(tagset: Tagset | None, carry_table: bool) -> list[str] | str | None:
    if isinstance(tagset, TagTable):
        return tagset.rows() if carry_table else None
    return tagset.name if isinstance(tagset, OpenTagset) else None


def _allowed(file: RuleFile) -> dict[str, tuple[str, ...]]:
    """Several lines for one part of speech add up."""
    allowed: dict[str, tuple[str, ...]] = {}
    for line in file.statements:
        if isinstance(line, Allow):
            allowed[line.upos] = allowed.get(line.upos, ()) + line.features
    return allowed


def _marked(test: Test) -> Test:
    return test._replace(operand=Inclusive(test.values)) if is_inclusive(*test[:2]) else test


def _as_data(rule: Rule) -> tuple[int, tuple[tuple[object, ...], ...]]:
    return rule.number, as_data(rule.tests)


def _features(rules: Iterable[Iterable[Test]]) -> list[str]:
    return sorted(features_of(test for test in plain_tests(set(chain.from_iterable(rules))) if test.feature))


def _tested(tests: set[Test], features: dict[str, Feature]) -> dict[str, tuple[str, ...]]:
    tested: dict[str, set[str]] = {f.base: set() for f in features.values() if f.attribute or f.base == "POS"}
    for name, operand, _ in tests:
        feature = features[name]
        if (
            (feature.attribute or feature.base == "POS")
            and not feature.agreement
            and isinstance(operand, tuple)
        ):
            tested[feature.base].update(set(operand) - {"Zero"})
    for part, value in (term for each in features.values() if each.landmark for term in each.landmark.kind):
        if part not in (*TAG_LAYERS, "Tag"):
            tested.setdefault(part, set()).add(value)
    return {attribute: tuple(sorted(tested[attribute])) for attribute in sorted(tested)}


def _near_misses(tests: set[Test], features: dict[str, Feature], corrected: list[Test]) -> dict[str, str]:
    """The tested values of UPOS that are almost UD's, with what each may be a slip for."""
    of_upos = (test for test in tests if features[test.feature].base == "UPOS")
    values = {value for test in of_upos if not features[test.feature].agreement for value in test.values}
    # CONJ is the first version's CCONJ.
    values -= {*UPOS_TAGS, "CONJ", *(value for test in corrected for value in test.values)}
    return {value: meant for value in sorted(values) if (meant := closest(value, UPOS_TAGS))}


@cache
def _template() -> Template:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        optimized=False,
        trim_blocks=True,
        keep_trailing_newline=True,
        undefined=StrictUndefined,
    )
    environment.filters["repr"] = repr
    environment.filters["data"] = as_data
    environment.filters["json"] = JSONEncoder(ensure_ascii=False).encode
    environment.filters["items"] = lambda row: ", ".join(map(repr, row)) + ","
    return environment.get_template("module.py.jinja")
