"""Put in place of each INCLUDE the statements of its file, and into each `SET … FROM` its word list."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from unicodedata import normalize

from .diagnostics import Diagnostic, RuleError
from .nodes import (
    Include,
    LexiconName,
    RuleFile,
    SetDefinition,
    Span,
    Statement,
    TaggerNames,
    TagsetName,
    Text,
    as_span,
)
from .reading import plain_lines, read_source
from .sources import appended, lines_above

#: Parses one file's text, given with its path, and leaves its INCLUDE lines as they are.
ParseAlone = Callable[[str, str], tuple[RuleFile, list[Diagnostic]]]

MAX_DEPTH = 50
_FROM_THE_FOLDER = "the path starts from the folder of the file that names it"


def expand(rules: RuleFile, parse_alone: ParseAlone) -> tuple[RuleFile, list[Diagnostic]]:
    """A file is read once, where it is first included. Paths come to start from the rule file's folder."""
    if not any(isinstance(each, Include) or _is_listed(each) for each in rules.statements):
        return rules, []
    expansion = _Expansion(rules, parse_alone)
    statements = tuple(expansion.statements(rules, [rules.path], None))
    whole = replace(rules, statements=statements, source=expansion.source, included=expansion.included)
    return whole, [*expansion.problems, *_unnamed_taggers(whole)]


def _is_listed(statement: Statement) -> bool:
    return isinstance(statement, SetDefinition) and statement.file is not None


class _Expansion:
    def __init__(self, rules: RuleFile, parse_alone: ParseAlone) -> None:
        self._parse_alone, self._folder = parse_alone, os.path.dirname(rules.path)
        self.source = rules.source
        self.included: dict[str, Span] = {}
        self.problems: list[Diagnostic] = []
        self._seen: set[str] = set()
        self._taggers: TaggerNames | None = None
        self._tagsets: set[str] = set()

    def statements(self, file: RuleFile, chain: list[str], origin: Span | None) -> Iterator[Statement]:
        """`chain` leads from the rule file to this one, by way of the rule file's statement at `origin`."""
        for each in file.statements:
            if isinstance(each, Include):
                yield from self._include(each.path, chain, origin or each.span)
            elif isinstance(each, SetDefinition) and each.file:
                values = self._word_list(each.file, chain[-1], origin or each.span)
                yield replace(each, values=values, file=None)
            elif isinstance(each, TaggerNames):
                yield from self._once(each)
            elif isinstance(each, LexiconName):
                yield replace(each, path=self._rebased(each.path, chain))
            elif isinstance(each, TagsetName):
                name = each.path if each.path.text.upper() == "UD" else self._rebased(each.path, chain)
                # Files that are also used alone each name the tagset.
                if os.path.normpath(name.text) not in self._tagsets:
                    self._tagsets.add(os.path.normpath(name.text))
                    yield replace(each, path=name)
            else:
                yield each

    def _rebased(self, name: Text, chain: list[str]) -> Text:
        if len(chain) == 1 or os.path.isabs(name.text):
            return name
        return replace(name, text=os.path.relpath(_beside(chain[-1], name), self._folder or os.curdir))

    def _once(self, statement: TaggerNames) -> Iterator[TaggerNames]:
        if not self._taggers:
            self._taggers = statement
            yield statement
        elif statement != self._taggers:
            names = ", ".join(name.text for name in self._taggers.names)
            message = f"another of the files names the taggers otherwise: {names}"
            self.problems.append(Diagnostic("E009", statement.span, message, "write the same line in each"))

    def _refuse(self, name: Text, message: str, hint: str) -> None:
        self.problems.append(Diagnostic("E030", name.span, message, hint))

    def _read(self, name: Text, path: str, origin: Span) -> tuple[str, int] | None:
        """A file's text, which joins the source, and how many lines come before it there."""
        try:
            if not os.path.isfile(path):
                self._refuse(name, f"there is no file {path}", _FROM_THE_FOLDER)
                return None
            text = plain_lines(read_source(os.path.abspath(path)))
        except OSError as error:
            self._refuse(name, f"cannot read {path}: {error.strerror}", _FROM_THE_FOLDER)
            return None
        except RuleError as error:
            line = error.diagnostics[0].span.line
            self._refuse(name, f"line {line} of {path} is not UTF-8 text", "save the file as UTF-8")
            return None
        above = lines_above(self.source, path)
        self.source = appended(self.source, path, text)
        self.included.setdefault(path, origin)
        return text, above

    def _include(self, name: Text, chain: list[str], origin: Span) -> Iterator[Statement]:
        path = _beside(chain[-1], name)
        real, open_files = os.path.realpath(path), [*map(os.path.realpath, chain)]
        if real in open_files:
            cycle = " → ".join([*chain[open_files.index(real) :], path])
            self._refuse(
                name, f"the files include each other: {cycle}", "move what both need to a third file"
            )
        elif len(chain) > MAX_DEPTH:
            self._refuse(name, f"INCLUDE is nested more than {MAX_DEPTH} deep", "include them from one file")
        elif real in self._seen:
            self.included.setdefault(path, origin)
        elif read := self._read(name, path, origin):
            self._seen.add(real)
            text, above = read
            file, problems = self._parse_alone("\n" * above + text, path)
            if file.is_tree or any(problem.code == "E002" for problem in problems):
                self._refuse(
                    name, f"{path} holds no IF/THEN rules", "`metatag rules` turns a tree into rules"
                )
                return
            self.problems += problems
            yield from self.statements(file, [*chain, path], origin)

    def _word_list(self, name: Text, owner: str, origin: Span) -> tuple[Text, ...]:
        """A value in the first cell of each line. "#" and a blank start a comment."""
        path = _beside(owner, name)
        if not (read := self._read(name, path, origin)):
            return ()
        text, above = read
        values = []
        mark = _separator(path, text)
        first_cell = re.compile(rf' *+"((?:[^"]|"")++)" *+(?![^{mark}])|[^{mark}]*')
        for number, line in enumerate(text.split("\n"), above + 1):
            cell = first_cell.match(line)
            if cell and (written := cell[0].strip()) and not written.startswith(("# ", "```")):
                value = cell[1].replace('""', '"') if cell[1] else written
                column = line.index(written) + 1
                span = as_span((number, column, number, column + len(written)))
                values.append(Text(normalize("NFC", value), span))
        if not values:
            self._refuse(name, f"{path} lists no words", "write one on each line")
        return tuple(values)


def _separator(path: str, text: str) -> str:
    """A comma or semicolon where most lines of a word list have one before a count, or it is named as CSV."""
    counted = re.findall(r'(?m)[^\d\n]([,;]) ?"?\d[\d.,;" ]*+$', text)
    if "\t" in text:
        return "\t"
    if 2 * len(counted) > len(text.strip().split("\n")):
        return max(",;", key=counted.count)
    return max(",;", key=text.count) if path.lower().endswith(".csv") else "\t"


def _beside(owner: str, name: Text) -> str:
    return os.path.join(os.path.dirname(owner), name.text.replace("\0", "\ufffd"))


def _unnamed_taggers(rules: RuleFile) -> Iterator[Diagnostic]:
    """Each file is parsed by itself, so one without the TAGGERS line takes `UPOS = Stanza` for a value."""
    for value in (edit.value for rule in rules.rules for edit in rule.edits):
        if type(value) is Text and not value.quoted and value.text in rules.taggers:
            message = f"{value.text} is a tagger, but this file does not say so"
            yield Diagnostic("E009", value.span, message, "repeat the TAGGERS line at its top")
