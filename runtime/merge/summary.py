"""What a merge did."""

from bisect import insort
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from ..corpus.gaps import Gap


class Contradiction(NamedTuple):
    file: str
    #: The token's, from 1.
    number: int
    word: str
    upos: str
    relation: str

    def __str__(self) -> str:
        change = f'"{self.word}" is now {self.upos}, with the relation {self.relation}'
        return f"{self.file}, token {self.number}: {change}"


class Summary:
    #: How many gaps, and how many contradictions, are kept to be shown. All are counted.
    LISTED = 20

    def __init__(self) -> None:
        self.tokens = 0
        #: For each tagger, from 1, how many disagreements it won.
        self.wins: Counter[int] = Counter()
        #: How many tokens had their tag set by weights or corrections.
        self.changed = 0
        #: How many of a person's answers were obeyed.
        self.answers = 0
        #: How many tokens had a tag outside the table, and the commonest such tags.
        self.unknown = 0
        self.unknown_tags: Counter[str] = Counter()
        #: How many places could not be paired, and the first of them.
        self.gap_count = 0
        self.gaps: list[Gap] = []
        #: How many tokens got a UPOS that their dependency relation forbids, and the first of them.
        self.contradiction_count = 0
        self.contradictions: list[Contradiction] = []
        #: Where each tagger's tags were found.
        self.conventions: dict[int, set[str]] = {}
        self.names: list[str] = []
        self.notes: list[str] = []
        #: For folders, how many files were merged, skipped and failed, and why each failed.
        self.files: Counter[str] = Counter()
        self.failed: dict[str, str] = {}

    @property
    def disagreements(self) -> int:
        return self.wins.total()

    def add_gap(self, number: int, describe: Callable[[], Gap]) -> None:
        """Each input's gaps come in order, but not those of several."""
        self.gap_count += 1
        if len(self.gaps) < self.LISTED or number < self.gaps[-1].number:
            insort(self.gaps, describe(), key=lambda gap: gap.number)
            del self.gaps[self.LISTED :]

    @property
    def unknown_examples(self) -> str:
        """The commonest tags outside the table."""
        return ", ".join(sorted(self.unknown_tags, key=lambda tag: (-self.unknown_tags[tag], tag))[:5])

    def renumber(self, shift: int) -> None:
        """Make the summary of a part count from the start of the file."""
        self.gaps = [each._replace(number=each.number + shift) for each in self.gaps]
        self.contradictions = [each._replace(number=each.number + shift) for each in self.contradictions]

    def add(self, other: "Summary") -> None:
        self.tokens += other.tokens
        self.wins.update(other.wins)
        self.changed += other.changed
        self.answers += other.answers
        self.names = max(self.names, other.names, key=len)
        self.unknown += other.unknown
        self.unknown_tags.update(other.unknown_tags)
        self.gap_count += other.gap_count
        self.gaps += other.gaps[: self.LISTED - len(self.gaps)]
        self.contradiction_count += other.contradiction_count
        self.contradictions += other.contradictions[: self.LISTED - len(self.contradictions)]
        for tagger, places in other.conventions.items():
            self.conventions.setdefault(tagger, set()).update(places)
        self.notes += [note for note in other.notes if note not in self.notes]

    def __str__(self) -> str:
        lines = [f"{'tokens':<14}{self.tokens:>13,}", f"{'disagreements':<14}{self.disagreements:>13,}"]
        for tagger, places in self.conventions.items():
            label = f"{self.names[tagger - 1]} wins "
            lines.append(
                f"{label}{self.wins[tagger]:>{max(27 - len(label), 1)},}  ({'; '.join(sorted(places))})"
            )
        if self.changed:
            lines.append(f"{'then changed':<14}{self.changed:>13,}  (by weights or corrections)")
        if self.answers:
            lines.append(f"{'answers':<14}{self.answers:>13,}  (which override the rules)")
        examples = self.unknown_examples
        lines.append(
            f"{'unknown tags':<14}{self.unknown:>13,}" + (f"  (such as {examples})" if examples else "")
        )
        if self.gap_count:
            lines.append(f"{'gaps':<14}{self.gap_count:>13,}  (unpaired tokens keep the first input's tags)")
            lines += (f"  {gap}" for gap in self.gaps)
            if self.gap_count > len(self.gaps):
                lines.append(f"  and {self.gap_count - len(self.gaps):,} more, which --gaps FILE lists")
        if count := self.contradiction_count:
            lines.append(
                f"{'contradictions':<14}{count:>13,}  (a new UPOS does not fit the relation, which is kept)"
            )
            lines += (f"  {each}" for each in self.contradictions)
            if count > len(self.contradictions):
                lines.append(f"  and {count - len(self.contradictions):,} more")
        lines += (f"note: {note}" for note in self.notes)
        return "\n".join(lines)
