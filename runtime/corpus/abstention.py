"""Keep from the rules what they cannot judge, and refuse inputs whose tags do not belong together."""

from collections import Counter

from ..cache import rows_where
from ..errors import InputError
from ..program import Program
from ..tags.tagset import TagTable
from .inputs import Corpus
from .tokens import EDGE, TokenTable

#: How many tokens are looked at to judge whether the tags fit.
SAMPLE = 2_000


class Abstention:
    """A tagger *abstains* where its token is unpaired or untagged, or its tag is outside the table.

    It is then taken to have said what the first tagger said, and its written token becomes blank. Where the
    first tagger abstains, all do, so its token stays as it is.

    `legacy` judges punctuation as strictly as words.
    """

    def __init__(self, corpus: Corpus, program: Program, legacy: bool = False) -> None:
        self._readers = [cursor.reader for cursor in corpus.taggers]
        self._program = program
        self._legacy = legacy
        self._table = program.tagset if isinstance(program.tagset, TagTable) else None
        self._known = {EDGE, *(self._table.tags if self._table else ())}
        #: How many tokens had a tag outside the table, and the commonest such tags.
        self.unknown = 0
        self.unknown_tags: Counter[str] = Counter()

    def __call__(self, table: TokenTable) -> TokenTable:
        """The table as rules see it. The first of a text must hold `SAMPLE` tokens, if the text does."""
        strange = [self._strange(each.tags, table.words) for each in table.taggers]
        if not table.before:
            self._require_fit([each.tags[table.start : table.stop] for each in table.taggers])
        if not any(strange):
            return table
        unknown = {r: tag for found in strange[::-1] for r, tag in found.items() if tag and r in table.rows}
        self.unknown += len(unknown)
        full = len(self.unknown_tags) >= SAMPLE
        self.unknown_tags.update(tag for tag in unknown.values() if not full or tag in self.unknown_tags)
        first = table.taggers[0]
        others = [each.changed(list.copy) for each in table.taggers[1:]]
        for other, found in zip(others, strange[1:]):
            for row in (*found, *strange[0]):
                if other.tags[row] != first.tags[row]:
                    other.tags[row], other.written[row] = first.tags[row], b""
        return table.seen_as([first, *others])

    def _strange(self, tags: list[str], words: list[bytes]) -> dict[int, str]:
        """The rows in which one tagger abstains, with its tags."""
        if self._known.issuperset(tags) if self._table else all(tags):
            return {}
        self._known.update(*(reader.marks for reader in self._readers))
        strange = set(tags) - self._known if self._table else {""}
        spell = self._readers[0].spell
        return {
            row: tags[row]
            for row in rows_where(map(strange.__contains__, tags))
            if not tags[row] or self._legacy or any(map(str.isalnum, spell(words[row])))
        }

    def _require_fit(self, samples: list[list[str]]) -> None:
        # A mark that is its own tag says nothing about the code set.
        tagged = [
            Counter({tag: n for tag, n in Counter(each).items() if tag[:1].isalnum()}) for each in samples
        ]
        for reader, sample, tags in zip(self._readers[1:], samples[1:], tagged[1:]):
            if _differ(samples[0], sample, set(tagged[0]), set(tags)):
                ours, theirs = next(
                    (a, b) for a, b in zip(samples[0], sample) if a != b and a[:1].isalnum() and b
                )
                raise InputError(
                    f"{self._readers[0].name} and {reader.name} use different code sets, "
                    f"as {ours} and {theirs} show; convert one, or name other tags with --tag-attr"
                )
        for reader, tags in zip(self._readers, tagged):
            strange = Counter({tag: count for tag, count in tags.items() if tag not in self._known})
            if self._table and 2 * strange.total() > tags.total():
                raise InputError(
                    f"{reader.name}: {self._table.name} fits few of its tags: "
                    f"it lacks {strange.total():,} of the first {tags.total():,}, "
                    f"such as {next(iter(strange))}, and has tags such as {next(iter(self._table.tags))}"
                )
            if self._program.needs_ud and not any(self._program.tagset.is_ud(tag) for tag in tags):
                raise InputError(
                    f"{reader.name}: the rules test attributes, but its tags are not UD features; "
                    "name a tag table with --tagset"
                )


def _differ(ours: list[str], theirs: list[str], our_codes: set[str], their_codes: set[str]) -> bool:
    """Two taggers of one code set share most codes, and mostly agree on a tag's first letter."""
    fewest = min(len(our_codes), len(their_codes))
    if fewest < 3 or 4 * len(our_codes & their_codes) >= fewest:
        return False
    alike = [a[0] == b[0] for a, b in zip(ours, theirs) if a in our_codes and b in their_codes]
    return 3 * sum(alike) < len(alike) or fewest >= 20
