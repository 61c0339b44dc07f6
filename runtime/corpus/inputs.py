"""Several inputs, read side by side as one table with a row for each token of the first."""

import os
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import ExitStack
from itertools import combinations, compress, cycle
from typing import Self

from ..errors import Pathname, UsageError
from ..formats.detect import open_views
from ..formats.options import require_applicable
from ..formats.reader import XML, Options, Reader
from ..formats.tags import TAG_FIELDS
from ..tags.layers import TAG_LAYERS
from .align import Aligner, Mode
from .cursor import OPENING, Cursor
from .gaps import Report
from .tokens import Tokens


class Corpus:
    """The taggers' outputs for one text, and perhaps its gold tags.

    `options` holds one item for all inputs, or one for each, with the gold file's last.
    With ".tg3" as `default_suffix`, unnamed
    columns are read as TG3's whatever the file's name.
    """

    def __init__(
        self,
        inputs: Sequence[Pathname],
        options: Sequence[Options] = (Options(),),
        *,
        gold: Pathname | None = None,
        mode: Mode = "realign",
        default_suffix: str = "",
    ) -> None:
        self.mode = mode
        self.aligner: Callable[..., Aligner] = Aligner
        self.taggers: list[Cursor] = []
        self.gold: Cursor | None = None
        paths = [*inputs, *([gold] if gold else [])]
        if len(options) not in (1, len(paths)):
            raise UsageError(f"give each option once, or once for each of the {len(paths)} inputs")
        #: What the user should know about these inputs.
        self.notes = _repeats(paths, options)
        self._first = os.fspath(paths[0]), options[0], default_suffix
        with ExitStack() as stack:
            for index, path in enumerate(paths):
                chosen = options[index % len(options)]
                readers = open_views(path, chosen, default_suffix)
                for reader in readers.values():
                    stack.callback(reader.close)
                for view, reader in readers.items():
                    is_gold = view == min(readers) if index == len(inputs) else view == 0
                    if is_gold or index < len(inputs):
                        is_first = not is_gold and not self.taggers
                        cursor = Cursor(reader, keeps_opening=is_first and not reader.stream.seekable)
                        if is_gold:
                            self.gold = cursor
                        else:
                            self.taggers.append(cursor)
            require_applicable(self.readers)
            #: The taggers' names, if any were given.
            self.names = _names(options[0].names, len(self.taggers))
            self._closing = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.close()

    @property
    def readers(self) -> list[Reader]:
        """The taggers' readers, and then the gold's."""
        return [each.reader for each in (*self.taggers, self.gold) if each]

    def seen_at_start(self, names: Sequence[str]) -> set[tuple[str, ...]]:
        """The distinct values of some fields in the first tagger's opening, however far it has been read."""
        first = self.taggers[0]
        if not first.reader.stream.seekable:
            return set(zip(*first.fields(names, first.opening())))
        seen: set[tuple[str, ...]] = set()
        with ExitStack() as stack:
            readers = open_views(*self._first)
            for reader in readers.values():
                stack.callback(reader.close)
            again = Cursor(readers[min(readers.keys() - {0})])
            while size := min(again.fill(1), OPENING - again.position):
                seen.update(zip(*again.fields(names, again.take(size).written)))
        return seen

    def conventions(self) -> list[str]:
        """Where each input's tags were found."""
        found = []
        for cursor in self.taggers:
            fields = cursor.reader.fields
            places = [
                f"{layer} in {fields[name].label}"
                for layer, name in zip(TAG_LAYERS, TAG_FIELDS)
                if name in fields and name in cursor.reader.tag_fields
            ]
            found.append(", ".join(places))
        return found

    def chunks(
        self, extra: Collection[str] = (), report: Report = lambda *gap: None
    ) -> Iterator[list[Tokens]]:
        """Each tagger's tokens, in step, some hundreds at a time.

        `extra` may add `spacing`, `starts`, `lemmas`, and the `gold` tokens.
        """
        first, *others = self.taggers
        if self.gold and "gold" in extra:
            others.append(self.gold)
        # Lemmas take a second pass in XML, which tokens that are written as the first input's are spared.
        late = ["lemmas" in extra and each.reader.format == XML for each in others]
        for cursor, is_late in zip(others, late):
            cursor.begin(() if is_late else {"lemmas"}.intersection(extra))
        aligners = [self.aligner(first, cursor, self.mode, report) for cursor in others]
        first.begin(extra)
        while size := first.fill(1):
            paired = [aligner.take(size)._replace(words=[]) for aligner in aligners]
            own = first.take(size)
            for k in compress(range(len(others)), late):
                paired[k] = paired[k]._replace(lemmas=others[k].lemmas_beside(paired[k].written, first, own))
            yield [own, *paired]
        for aligner in aligners:
            aligner.finish()


def _repeats(paths: Sequence[Pathname], options: Sequence[Options]) -> list[str]:
    """One file may be given twice on purpose, so a slip of that kind gets only a note."""
    pairs = combinations(enumerate(zip(paths, cycle(options)), 1), 2)
    return [
        f"inputs {i} and {j} are the same file"
        for (i, (one, ours)), (j, (other, theirs)) in pairs
        if ours == theirs and all(map(os.path.exists, (one, other))) and os.path.samefile(one, other)
    ]


def split_names(given: str | None) -> list[str]:
    return [name.strip() for name in given.split(",")] if given else []


def _names(given: str | None, taggers: int) -> list[str]:
    names = split_names(given)
    if names and (len(set(names) - {""}) != len(names) or len(names) != taggers):
        raise UsageError(f"--names needs a different name for each of the {taggers} taggers, and has {given}")
    return names
