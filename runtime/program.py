"""Compiled rules, as the runtime sees them."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from importlib.machinery import SourceFileLoader
from itertools import chain
from types import CodeType
from typing import Any, NamedTuple

from .errors import InputError, Pathname
from .features.registry import Feature, Source, by_source
from .ir import CorrectionRule, Table, Test, features_of
from .tags.tagset import ABSENT, OpenTagset, Tagset, TagTable, require_same_table
from .tags.ud import is_ud_value

#: The version of a compiled module's interface. Every later release must load every earlier version.
FORMAT = 1
_HEADER = re.compile(rb"# metatag module, format (\d{1,9})\b")


class UnknownValue(InputError):
    """Rules test an attribute for a value that their tagset lacks."""


class Stage(NamedTuple):
    """A generated function. It takes a record from each source, and returns an index into the rules."""

    function: Callable[..., int]
    sources: dict[Source, list[Feature]]
    #: Beside corrections, its rules may also come as data: each one's index and tests.
    listed: Sequence[tuple[int, Sequence[Test]]] = ()


class Program:
    """A compiled module, joined to the tagset that it runs under."""

    def __init__(self, code: CodeType, name: str, table: TagTable | None = None) -> None:
        self.name = name
        self.code = code
        self.table = table
        #: The files that it was made from, which no output may replace.
        self.files = [name, *([table.name] if table else [])]
        #: The module's globals. Its `decide` takes a mapping of features.
        self.module: dict[str, Any] = {"__name__": "metatag_rules"}
        exec(code, self.module)
        _require_format(self.module["FORMAT"], name)
        #: For each rule: the tagger that it names, and its line in the source.
        self.rules: Sequence[tuple[int | None, int]] = self.module["RULES"]
        self.taggers: int = self.module["TAGGERS"]
        self.choose_tag = self._stage("choose_tag")
        self.choose_lemma = self._stage("choose_lemma") if "choose_lemma" in self.module else None
        self.corrections = [*map(CorrectionRule._make, self.module.get("CORRECTIONS", ()))]
        self.weights = [*map(Table._make, self.module.get("WEIGHTS", ()))]
        self.proposals = [*map(Table._make, self.module.get("PROPOSALS", ()))]
        #: What a weight of 1 in the rule file is in `weights`.
        self.unit: int = self.module.get("UNIT", 1)
        #: The rules whose choice no weights overrule.
        self.final: frozenset[int] = frozenset(self.module.get("FINAL", ()))
        #: The values that the rules test, for `POS` and each attribute.
        self.tested: Mapping[str, Sequence[str]] = self.module["TESTED"]
        self.tagset = self._tagset(table)

    def _stage(self, function: str) -> Stage:
        sources = by_source(self.module["FEATURES"][function])
        return Stage(self.module[function], sources, self.module.get("CHOICES", {}).get(function, ()))

    @property
    def features(self) -> list[str]:
        """Every feature that the rules read."""
        asked = (question for table in self.weights + self.proposals for question in table.questions)
        groups = [*self.module["FEATURES"].values(), *(rule.features for rule in self.corrections)]
        return list(dict.fromkeys(chain(*groups, *map(features_of, asked))))

    @property
    def columns(self) -> set[str]:
        """The columns that the rules read."""
        columns = {source.column for source in by_source(self.features)}
        return columns | {"start"} if self.corrections or self.weights else columns

    @property
    def needs_ud(self) -> bool:
        """Whether the rules ask what only UD features can answer, there being no table."""
        if isinstance(self.tagset, TagTable):
            return False
        asks = any(a != "POS" or any(len(v) > 1 for v in values) for a, values in self.tested.items())
        return asks or isinstance(self.tagset, OpenTagset)

    def _tagset(self, given: TagTable | None) -> Tagset:
        recorded = self.module["TAGSET"]
        if recorded is not None:
            if given and given.rows() == list(recorded):
                return given
            own = OpenTagset() if recorded == "UD" else TagTable(recorded, f"the table in {self.name}")
            if given:
                require_same_table(own, given, self.name)
            return own
        tagset = given or Tagset()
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


def load_module(path: Pathname, table: TagTable | None = None) -> Program:
    """Load what `metatag compile` wrote. A module is Python, so load only those that you trust."""
    name = os.fspath(path)
    with open(name, "rb") as file:
        header = _HEADER.search(file.readline(200))
    if not header:
        raise InputError(f"{name}:1: this is not a module that `metatag compile` wrote")
    _require_format(int(header[1]), name)
    try:
        code = _ReadOnlyLoader("metatag_rules", name).get_code("metatag_rules")
        assert code
        return Program(code, name, table)
    except InputError:
        raise
    except Exception as error:
        place = f"{name}:{error.lineno}" if isinstance(error, SyntaxError) else name
        raise InputError(f"{place}: the module is damaged ({error!r}); compile the rules again") from None


class _ReadOnlyLoader(SourceFileLoader):
    """Writes no bytecode: Python matches its own by time and size, which a quick edit can leave alone."""

    def set_data(self, *args: Any, **options: Any) -> None:
        pass


def _require_format(found: int, name: str) -> None:
    if found != FORMAT:
        raise InputError(
            f"{name}:1: the module has format {found}, and this release of metatag reads format {FORMAT}; "
            "upgrade metatag, or compile the rules again"
        )
