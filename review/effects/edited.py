"""Rules from an editor's text. Neither the tag table nor a paragraph is read again until it changes."""

import re
from contextlib import suppress
from dataclasses import replace

from ...compiler.tagsets import tagset_of
from ...grammar.diagnostics import Diagnostic, RuleError
from ...grammar.nodes import Rule, RuleFile, Span, Statement, TaggerNames
from ...grammar.parser import parse
from ...grammar.printer import format_statement
from ...grammar.rule_parser import parse_rules
from ...runtime.tags.tagset import TagTable
from ..rule_source import RuleSource

_TAG_ROW = re.compile(r"^TAG [^\s=]+ [^\s=]+(?: [^\s=]+=\S+)*$", re.M)
#: The lines that give a tagset, as against those that go on with a test of `Tag`.
_TAGSET = re.compile(
    r"^(?:(?-i:TAG) |[^\S\n]*tag(?:set)?\b(?![^\S\n]*(?:!?=|(?:not|in|matches)\b))).*", re.M | re.I
)
_NAMES_A_FILE = re.compile(r"^[^\S\n]*(?:include|set\s+\S+\s+from)\b", re.M | re.I)
_PARAGRAPH = re.compile(r"(?<=\n\n)(?=#|(?:IF|ELSE|RULE|SET) )")


class EditedRules:
    """The states of one rule file. `table` is the one that the command line names."""

    def __init__(self, path: str, table: TagTable | None) -> None:
        self.path, self._given = path, table
        #: The table last read, and the lines that gave it.
        self._table: TagTable | None = None
        self._lines: list[str] | None = None
        self._paragraphs: dict[str, tuple[list[Statement], list[Diagnostic]]] = {}

    def lighten(self, text: str) -> tuple[str, TagTable | None]:
        """The text and the table to read it with. The rows of a table that is known are left blank."""
        if not self._table or _TAGSET.findall(text) != self._lines:
            return text, self._given
        bare = _TAG_ROW.sub("", text)
        # Rows that are laid out in some other way stay, and then the table needs the rest of them too.
        return text if bare != text and _TAGSET.search(bare) else bare, self._table

    def __call__(self, text: str) -> RuleSource:
        """The compiled rules. Raises `RuleError` where the text has errors."""
        bare, table = self.lighten(text)
        is_known = _TAGSET.findall(text) == self._lines
        if is_known and not _NAMES_A_FILE.search(bare) and not _TAG_ROW.search(bare):
            # Only the whole text gives an error its right place.
            with suppress(RuleError):
                return _compiled(self._by_paragraph(bare), table)
        source = parse(bare, self.path)
        if not is_known or not table:
            tagset = tagset_of(source, table)
            table = (self._given or tagset) if isinstance(tagset, TagTable) else None
            # That of an included file may change without a change in these lines.
            self._table = None if _NAMES_A_FILE.search(bare) and not _TAGSET.search(text) else table
            self._lines = _TAGSET.findall(text)
        return _compiled(source, table)

    def _by_paragraph(self, text: str) -> RuleFile:
        """Parse only the paragraphs that are new. Each statement has its lines, but its parts do not."""
        statements: list[Statement] = []
        parsed, above, names = {}, 0, ""
        for paragraph in _PARAGRAPH.split(text):
            # A name may stand for a tagger, so the names go on a line before each paragraph.
            source = f"{names}\n{paragraph}"
            own, problems = parsed[source] = self._paragraphs.get(source) or parse_rules(source)
            for each in own:
                if isinstance(each, TaggerNames) and each.span.line == 1:
                    continue
                if isinstance(each, TaggerNames):
                    if any(isinstance(earlier, Rule) for earlier in statements):
                        return parse(text, self.path)
                    names = format_statement(replace(each, comments=())).replace("\n", " ")
                line, column, end_line, end_column = each.span
                span = Span(line + above - 1, column, end_line + above - 1, end_column)
                statements.append(replace(each, span=span))
            if problems:
                return parse(text, self.path)
            above += paragraph.count("\n")
        self._paragraphs = parsed
        rules = RuleFile(tuple(statements), self.path, text)
        return rules if rules.rules else parse(text, self.path)


def _compiled(source: RuleFile, table: TagTable | None) -> RuleSource:
    rules = RuleSource.from_source(source, table)
    _ = rules.program
    return rules
