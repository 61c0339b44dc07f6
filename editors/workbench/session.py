"""What the server keeps between requests. The unsaved text is the page's, and comes with each request."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from ... import Error
from ...compiler.checks.check import Checked, check_source
from ...review.effects.edited import EditedRules
from ...review.effects.resident import ResidentCorpus, Run
from ...review.effects.what_if import Pause, go_on
from ...review.inputs import Inputs
from ...review.rule_source import RuleSource
from ...runtime.errors import Pathname
from ...runtime.tags.tagset import TagTable
from .rule_file import SavedRules
from .turns import Turns

#: What the corpus is read with, where the file has errors.
_FIRST_TAGGER = "ELSE Tagger = Tagger1"
#: How many states of the text keep their results, beside the saved one.
_KEPT = 2
_UNCOLLECTED = 8


def _stamp(path: Pathname) -> tuple[int, ...] | None:
    """What tells one state of a file from another, or None where it is missing."""
    if not os.path.exists(path):
        return None
    status = os.stat(path)
    return status.st_mtime_ns, status.st_size, status.st_ino


class Session:
    """Call `compile` and the methods that give a run only during a turn."""

    def __init__(self, path: str, texts: Inputs, table: TagTable | None, answers: str | None = None) -> None:
        self.file, self.texts, self.answers, self.turns = SavedRules(path), texts, answers, Turns()
        self._table = table
        #: How many texts have been compiled since the garbage was last collected.
        self._uncollected = 0
        self._forget()
        #: The last saved text that could be run.
        self._saved = self.file.read().text
        try:
            self._read_corpus(self._saved)
        except Error:
            # If the fault lies in the inputs, it is raised again here.
            self._saved = _FIRST_TAGGER
            self._read_corpus(self._saved)
        #: The latest check, which tells completion of the sets and the tagset.
        self._checked: Checked | None = None

    def _forget(self) -> None:
        self._edited = EditedRules(self.file.path, self._table)
        self._latest: tuple[str, RuleSource] | None = None
        #: By their text, the latest last.
        self._runs: dict[str, Run] = {}
        #: The state in which each file that the rules name was read.
        self._named: dict[Pathname, object] = {}

    def _read_corpus(self, text: str) -> None:
        answered = self.answers and _stamp(self.answers)
        self.texts.answers_path = self.answers if answered else None
        self.corpus = ResidentCorpus(self.texts, self.compile(text))
        self._answered, self._runs = answered, {text: self.corpus.first}
        # A corpus and its runs refer to each other, so an earlier one would linger.
        gc.collect()

    def compile(self, text: str) -> RuleSource:
        if not self._latest or self._latest[0] != text:
            self._latest = text, self._edited(text)
            self._uncollected += 1
            self._named |= {
                path: _stamp(path) for path in self._latest[1].files[1:] if path not in self._named
            }
        return self._latest[1]

    def run(self, text: str, pause: Pause = go_on, may_preview: bool = False) -> Run:
        """The effect of a text."""
        if any(_stamp(path) != stamp for path, stamp in self._named.items()):
            self._forget()
        has_new_answers = self._answered != (self.answers and _stamp(self.answers))
        if has_new_answers or (text not in self._runs and not self.corpus.suits(self.compile(text).program)):
            self._read_corpus(text)
        if text in self._runs:
            run = self._runs.pop(text)
        elif may_preview and self._runs:
            run = self.corpus.preview(self.compile(text), [*self._runs.values()][-1], pause)
        else:
            run = self.corpus.run(self.compile(text), pause)
        if not run.is_preview:
            self._runs[text] = run
        for old in [each for each in self._runs if each != self._saved][:-_KEPT]:
            del self._runs[old]
        return run

    def tidy(self) -> None:
        """Each compiled text leaves megabytes in cycles. Collect them when nobody waits for figures."""
        if self._uncollected >= _UNCOLLECTED:
            self._uncollected = 0
            gc.collect()

    @contextmanager
    def viewing(self, tab: str, text: str) -> Iterator[Run]:
        with self.turns.take(tab) as pause:
            yield self.run(text, pause)

    def saved_run(self, pause: Pause = go_on) -> Run | None:
        """The effect of the saved file, unless that has another tag table than the edited text."""
        for text in dict.fromkeys([self.file.read().text, self._saved]):
            with suppress(Error):
                if text not in self._runs:
                    if not self.corpus.suits(self.compile(text).program):
                        return None
                    self._runs[text] = self.corpus.run(self.compile(text), pause)
                self._saved = text
                return self._runs[text]
        return None

    def check(self, text: str) -> Checked:
        bare, table = self._edited.lighten(text)
        self._checked = check_source(bare, self.file.path, table)
        return self._checked

    def last_check(self, text: str) -> Checked:
        return self._checked or self.check(text)
