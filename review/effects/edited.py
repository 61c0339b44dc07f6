"""Rules from an editor's text. The tag table is read once, however often the rules around it change."""

import re

from ...compiler.tagsets import tagset_of
from ...grammar.parser import parse
from ...runtime.tags.tagset import TagTable
from ..rule_source import RuleSource

_TAG_ROW = re.compile(r"^TAG [^\s=]+ [^\s=]+(?: [^\s=]+=\S+)*$", re.M)
_TAGSET = re.compile(r"^[^\S\n]*tag(?:set)?\b.*", re.M | re.I)


class EditedRules:
    """The states of one rule file. `table` is the one that the command line names."""

    def __init__(self, path: str, table: TagTable | None) -> None:
        self.path, self._given = path, table
        #: The table last read, and the lines that gave it.
        self._table: TagTable | None = None
        self._lines: list[str] | None = None

    def lighten(self, text: str) -> tuple[str, TagTable | None]:
        """The text and the table to read it with. The rows of a table that is known are left blank."""
        if not self._table or _TAGSET.findall(text) != self._lines:
            return text, self._given
        bare = _TAG_ROW.sub("", text)
        # Rows that are laid out in some other way stay, and then the table needs the rest of them too.
        return text if bare != text and _TAGSET.search(bare) else bare, self._table

    def __call__(self, text: str) -> RuleSource:
        """Raises `RuleError` where the text has errors."""
        bare, table = self.lighten(text)
        source = parse(bare, self.path)
        if not table or table is not self._table:
            tagset = tagset_of(source, table)
            self._table = table = (self._given or tagset) if isinstance(tagset, TagTable) else None
            self._lines = _TAGSET.findall(text)
        return RuleSource.from_source(source, table)
