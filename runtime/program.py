"""Compiled rules, as the runtime sees them."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache
from importlib.machinery import SourceFileLoader
from itertools import chain
from types import CodeType
from typing import Any, NamedTuple

from .bytecode import compile_module
from .errors import InputError, Pathname
from .features.registry import CHOSEN_LEMMA, FIELD, by_source
from .ir import (
    Choice,
    Correction,
    Rule,
    Search,
    Table,
    features_of,
    read_operand,
    read_tests,
    with_inner,
)
from .lexicon.lookup import Lexicon
from .lexicon.packed import Packed
from .tags.layers import LAYERS
from .tags.tagset import ABSENT, OpenTagset, Tagset, TagTable, UdTagset, require_same_table
from .tags.ud import is_ud_value

#: The version of a compiled module's interface. Every later release must load every earlier version.
FORMAT = 2
#: For each target, the function of its choices, and that of the corrections.
CHOOSERS = {"Tagger": "choose_tag", **{layer: f"choose_{layer.lower()}" for layer in LAYERS}}
CORRECTOR = "next_correction"
_HEADER = re.compile(rb"# metatag module, format (\d{1,9})\b")


class UnknownValue(InputError):
    """Rules test an attribute for a value that their tagset lacks."""


class Place(NamedTuple):
    """Where a rule is written."""

    #: 0 where no written rule is meant.
    line: int
    #: That of `RULE name`, or "".
    name: str = ""
    #: The included file that the line is in, from the rule file's folder, or "" for the rule file itself.
    included: str = ""

    def to_json(self) -> dict[str, Any]:
        if not self.name and not self.included:
            return {"line": self.line}
        known = {"rule_name": self.name, "rule_file": self.included}
        return {"line": self.line} | {key: value for key, value in known.items() if value}

    def under(self, rules: str) -> str:
        """As a message cites it, given the rule file's path."""
        if not self.line:
            return f"the default of {rules}"
        path = os.path.join(os.path.dirname(rules), self.included) if self.included else rules
        return f"{self.name} ({path}:{self.line})" if self.name else f"{path}:{self.line}"


class RuleList:
    """Rules of which the first that holds is wanted, as a generated function, as data, or as both."""

    def __init__(
        self,
        features: Sequence[str],
        function: Callable[..., int] | None,
        rules: Sequence[Rule],
        no_rule: int,
        searches: Mapping[str, Search] = {},
    ) -> None:
        #: The function takes a record from each source of the features, and returns a rule's number.
        self.features, self.function, self.rules = tuple(features), function, rules
        #: The number that stands for none of the rules.
        self.no_rule = no_rule
        self.numbers = [*(rule.number for rule in rules), no_rule]
        sources = by_source(features)
        #: How far to each side the rules see chosen values.
        self.reach = max((abs(source.offset) for source in sources if source.is_chosen), default=0)
        far = by_source(with_inner([f.name for s in sources if s.landmark for f in sources[s]], searches))
        #: Whether they may see chosen values anywhere in a sentence.
        self.sees_far = any(source.is_chosen for source in far)
        self.sees_lemmas = any(s.column == CHOSEN_LEMMA for s in by_source(with_inner(features, searches)))

    @cached_property
    def actions(self) -> dict[int, Correction]:
        """Each correction's action, by its number."""
        return {rule.number: rule.action for rule in self.rules if type(rule.action) is Correction}

    @cached_property
    def written(self) -> set[str]:
        """The layers and attributes that the corrections set."""
        return {edit.part for action in self.actions.values() for edit in action.edits}


class Program:
    """A compiled module, joined to the tagset that it runs under. `code` spares compiling its source."""

    def __init__(
        self, source: str, name: str, table: TagTable | None = None, code: CodeType | None = None
    ) -> None:
        self.name = name
        self.source = source
        self.code = code or compile_module(source, "<compiled rules>")
        self.table = table
        #: The files that it was made from, which no output may replace.
        self.files = [name, *([table.name] if table else [])]
        #: The module's globals. Its `decide` takes a mapping of features.
        self.module: dict[str, Any] = {"__name__": "metatag_rules"}
        exec(self.code, self.module)
        _require_format(self.module["FORMAT"], name)
        #: For each rule: the tagger that it names, and its line in the source.
        self.rules: Sequence[tuple[int | None, int]] = self.module["RULES"]
        self.taggers: int = self.module["TAGGERS"]
        self.searches = {
            name: Search(*map(read_tests, tests)) for name, tests in self.module.get("SEARCHES", {}).items()
        }
        self.choices = {
            target: self._choices(target) for target in CHOOSERS if CHOOSERS[target] in self.module
        }
        self.corrections = self._corrections() if self.module.get("CORRECTIONS") else None
        self.weights = [*map(_read_table, self.module.get("WEIGHTS", ()))]
        self.proposals = [*map(_read_table, self.module.get("PROPOSALS", ()))]
        #: For each layer with `CONFIDENCE` lines: the weight of its margin, and tables of the other lines.
        self.confidence: dict[str, tuple[float, list[Table]]] = {
            layer: (per_margin, [_read_table((0, *table)) for table in tables])
            for layer, (per_margin, tables) in self.module.get("CONFIDENCE", {}).items()
        }
        #: The features that rules may combine with each part of speech that has an `ALLOW` line.
        self.allowed: Mapping[str, Sequence[str]] = self.module.get("ALLOWED", {})
        #: What a weight of 1 in the rule file is in `weights`.
        self.unit: int = self.module.get("UNIT", 1)
        #: The rules whose choice no weights overrule.
        self.final: frozenset[int] = frozenset(self.module.get("FINAL", ()))
        #: The values that the rules test, for `POS` and each attribute.
        self.tested: Mapping[str, Sequence[str]] = self.module["TESTED"]
        #: The taggers' names, if the rules give them any.
        self.names: Sequence[str] = self.module.get("NAMES", ())
        #: For each list of choices, its ELSE, or the default that stands in for one.
        self.otherwise: Mapping[str, int] = self.module.get("OTHERWISE", {})
        self.lexicon = Lexicon(Packed(*self.module["LEXICON"])) if "LEXICON" in self.module else None
        self.tagset = self._tagset(table)
        #: Rules for a tag table are about tags, as in 2009, and so were those of the first module format.
        self.lemma_follows_tag = isinstance(self.tagset, TagTable) or self.module["FORMAT"] == 1
        # In that format, only a `Lemma` rule ever decides a lemma.
        self.lemma_rules = frozenset(self.module.get("LEMMA_RULES", range(len(self.rules))))

    @property
    def text(self) -> tuple[str, str, tuple[str, ...]]:
        """Its source, its name and the rows of any table that was given."""
        return self.source, self.name, tuple(self.table.rows()) if self.table else ()

    def __reduce__(self) -> tuple[Callable[..., "Program"], tuple[object, ...]]:
        """Rules reach another process as text, which any Python can read."""
        return _rebuilt, (*self.text, self.table.name if self.table else "")

    def place(self, rule: int) -> Place:
        names, files = self.module.get("RULE_NAMES", {}), self.module.get("RULE_FILES", {})
        return Place(self.rules[rule][1], names.get(rule, ""), files.get(rule, ""))

    def choice(self, rule: int) -> Choice:
        """Whose value a rule takes, whatever its target."""
        return Choice("", self.rules[rule][0], self.module.get("VOTES", {}).get(rule, ()))

    def require_taggers(self, given: int) -> None:
        """One input is enough for rules that change its tags, and that ask nothing of any other."""
        if given == 1 and (self.corrections or self.weights):
            named = [each.tagger for group in by_source(self.features).values() for each in group]
            if max(named, default=0) <= 1 and not any(each.features for each in self.choices.values()):
                return
        if given < self.taggers or len(self.names) not in (0, given):
            needed = f"{self.taggers} taggers" + (f" ({', '.join(self.names)})" if self.names else "")
            raise InputError(f"{self.name}: the rules need {needed}, and the inputs hold {given}")

    def tagger_names(self, given: Sequence[str], inputs: Sequence[str]) -> list[str]:
        """What to call the inputs. Any names that the user or their paths give them must be the rules'."""
        said = list(given or _names_in(inputs, self.names))
        if said and self.names and said != list(self.names):
            problem = f"{self.name}: the rules are for {', '.join(self.names)}, not {', '.join(said)}"
            if set(said) == set(self.names):
                problem += f". The order that fits is: {' '.join(inputs[said.index(n)] for n in self.names)}"
            raise InputError(problem + ("" if given else "\nIf the files' names mislead, give --names"))
        names = given or self.names[: len(inputs)]
        return list(names or (f"Tagger{k}" for k in range(1, len(inputs) + 1)))

    def require_default(self, given: int) -> None:
        if given > 1 and self.module.get("LACKS_ELSE"):
            raise InputError(
                f"{self.name}: no rule says who wins the other disagreements; add a last line such as "
                "ELSE Tagger = Tagger1, or ELSE Tagger = Majority. To keep what earlier releases did, add "
                "ELSE Tagger = Tagger2, as `metatag check --fix` does"
            )

    def _choices(self, target: str) -> RuleList:
        function = CHOOSERS[target]
        rules = [
            Rule(number, read_tests(tests), Choice(target, self.rules[number][0]))
            for number, tests in self.module.get("CHOICES", {}).get(function, ())
        ]
        return RuleList(
            self.module["FEATURES"][function], self.module[function], rules, len(self.rules), self.searches
        )

    def _corrections(self) -> RuleList:
        rules = [
            Rule(number, read_tests(tests), _read_correction(action))
            for number, tests, *action in self.module["CORRECTIONS"]
        ]
        # The first release wrote corrections only as data.
        features = self.module["FEATURES"].get(CORRECTOR, features_of(chain(*(r.guards for r in rules))))
        return RuleList(features, self.module.get(CORRECTOR), rules, len(self.rules), self.searches)

    @cached_property
    def features(self) -> list[str]:
        """Every feature that the rules read."""
        asked = (table.questions for table in self.weights + self.proposals)
        lists = filter(None, [*self.choices.values(), self.corrections])
        return with_inner(features_of(chain(*(each.features for each in lists), *asked)), self.searches)

    @cached_property
    def fields(self) -> set[tuple[str, int]]:
        """The other columns or attributes that the rules read, each with its input's number."""
        sources = (source for source in by_source(self.features) if source.column.startswith(FIELD))
        return {(source.column.removeprefix(FIELD), source.tagger) for source in sources}

    @property
    def columns(self) -> set[str]:
        """The columns that the rules read."""
        asked = (table.questions for _, tables in self.confidence.values() for table in tables)
        sources = by_source([*self.features, *with_inner(features_of(chain(*asked)), self.searches)])
        by_sentence = (
            self.corrections or self.weights or self.confidence or any(source.landmark for source in sources)
        )
        return {source.column for source in sources} | ({"start"} if by_sentence else set())

    @property
    def needs_ud(self) -> bool:
        """Whether the rules ask what only UD features can answer, there being no table."""
        asks = isinstance(self.tagset, UdTagset) or bool(self.tested.keys() - {"POS"})
        return asks and not isinstance(self.tagset, TagTable)

    def _tagset(self, given: TagTable | None) -> Tagset:
        recorded = self.module["TAGSET"]
        if recorded is not None:
            if given and given.rows() == list(recorded):
                return given
            own = OpenTagset() if recorded == "UD" else TagTable(recorded, f"the table in {self.name}")
            if given:
                require_same_table(own, given, self.name)
            return own
        # A module of the first format does not say whether its rules speak UD.
        asks = any(a != "POS" or any(len(v) > 1 for v in values) for a, values in self.tested.items())
        tagset = given or (UdTagset() if self.module.get("SPEAKS_UD", asks) else Tagset())
        remedy = "" if given else "; name a tag table with --tagset"
        tested = {attribute: values for attribute, values in self.tested.items() if attribute != "POS"}
        for attribute in tested:
            if not tagset.has(attribute):
                lack = f"which {given.name} lacks" if given else "which is no UD feature"
                raise InputError(f"{self.name}: the rules test the attribute {attribute}, {lack}{remedy}")
        for attribute, values in tested.items():
            known = tagset.values(attribute)
            for value in values:
                if value != ABSENT and not (value in known if known else is_ud_value(attribute, value)):
                    problem = f'the rules test {attribute} for "{value}", which {tagset.name} lacks'
                    raise UnknownValue(f"{self.name}: {problem}{remedy}")
        return tagset


def _names_in(paths: Sequence[str], names: Sequence[str]) -> list[str]:
    """The paths' taggers, as far as the paths tell. Nothing where they contradict each other.

    >>> _names_in(["news/UDPipe.conllu", "news/spacy.conllu", "other.conllu"], ["spacy", "udpipe", "hmm"])
    ['udpipe', 'spacy', 'hmm']
    """
    found = list(names)
    for name in names:
        as_word = re.compile(rf"(?<![^\W_]){re.escape(name)}(?![^\W_])", re.I)
        places = [place for place, path in enumerate(paths) if as_word.search(path)]
        if len(places) == 1 and len(paths) == len(names):
            found[places[0]] = name
    return found if set(found) == set(names) else []


@lru_cache(maxsize=2)
def _rebuilt(source: str, name: str, rows: tuple[str, ...], table: str) -> Program:
    return Program(source, name, TagTable(rows, table) if rows else None)


def _read_correction(data: Sequence[Any]) -> Correction:
    correction = Correction(*data)
    return correction._replace(also=tuple(map(_read_correction, correction.also)))


def _read_table(data: Sequence[Any]) -> Table:
    neighbour, questions, rows = data
    return Table(
        neighbour, [q if isinstance(q, str) else (q[0], read_operand(q[1])) for q in questions], rows
    )


def load_module(path: Pathname, table: TagTable | None = None) -> Program:
    """Load what `metatag compile` wrote. A module is Python, so load only those that you trust."""
    name = os.fspath(path)
    with open(name, "rb") as file:
        header = _HEADER.search(file.readline(200))
    if not header:
        raise InputError(f"{name}:1: this is not a module that `metatag compile` wrote")
    _require_format(int(header[1]), name)
    try:
        loader = _ReadOnlyLoader("metatag_rules", name)
        code = loader.get_code("metatag_rules")
        return Program(loader.get_data(name).decode("utf-8-sig"), name, table, code)
    except InputError:
        raise
    except Exception as error:
        place = f"{name}:{error.lineno}" if isinstance(error, SyntaxError) else name
        raise InputError(f"{place}: the module is damaged ({error!r}); compile the rules again") from None


class _ReadOnlyLoader(SourceFileLoader):
    """Writes no bytecode: Python matches its own by time and size, which a quick edit can leave alone."""

    def source_to_code(self, data: Any, path: Any, **options: Any) -> CodeType:  # type: ignore[override]
        return compile_module(data.decode("utf-8-sig"), path)

    def set_data(self, *args: Any, **options: Any) -> None:
        pass


def _require_format(found: int, name: str) -> None:
    if not 1 <= found <= FORMAT:
        raise InputError(
            f"{name}:1: the module has format {found}, and this release of metatag reads up to {FORMAT}; "
            "upgrade metatag, or compile the rules again"
        )
