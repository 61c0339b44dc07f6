"""Find the file and the token that each answer is about, and refuse answers on another text."""

import os
import re
from bisect import bisect_left
from collections.abc import Sequence
from operator import attrgetter
from unicodedata import normalize

from ..corpus.cursor import Cursor
from ..corpus.folders import pair_files, stem_of
from ..corpus.tokens import Spell, Tokens, TokenTable
from ..engine.decide import Decided, Engine
from ..errors import Pathname
from ..tags.tagset import Tagset
from .obey import Placed, obey, with_answers
from .questions import Question, read_questions, refuse
from .spelling import Spelling

_TOKEN = attrgetter("token")


class FileAnswers:
    """The answers on one file. `source` names the answers file.

    `whole` is given where the file is all the text that is merged. Spelling is then checked as it is read.
    """

    def __init__(self, source: str, file: str, answers: Sequence[Question], whole: "Answers | None") -> None:
        self.source, self._file = source, file
        self._unchecked = whole if whole and whole.has_mistakes() else None
        self.answers = sorted(answers, key=_TOKEN)

    def placed(self, table: TokenTable, spell: Spell) -> Placed:
        if self._unchecked:
            self._unchecked.spelling.add(table)
        first = table.before + 1
        start, stop = (bisect_left(self.answers, n, key=_TOKEN) for n in (first, first + len(table.rows)))
        placed: Placed = {}
        for each in self.answers[start:stop]:
            row = table.start + each.token - first
            word = spell(table.words[row])
            if _plain(word) != _plain(each.word):
                self._refuse(each, f'token {each.token:,} of {self._file} is "{word}", not "{each.word}"')
            placed.setdefault(row, []).append(each)
        return placed

    def finish(self, tokens: int) -> None:
        """Refuse what only the end of the file shows to be wrong."""
        for each in self.answers:
            if each.token > tokens:
                self._refuse(each, f"{self._file} has no token {each.token:,}, since it ends at {tokens:,}")
        if self._unchecked:
            self._unchecked.check_spelling(for_writing=True)

    def obeyed(self, first: Cursor, engine: Engine, tagset: Tagset, decided: Decided) -> Decided:
        """What a merge writes into its first input."""
        placed = self.placed(decided.table, first.reader.spell)
        lacking = [each for answers in placed.values() for each in answers if each.layer not in first.layers]
        refuse(self.source, [(each.row, f"no {each.layer} is merged into {self._file}") for each in lacking])
        return obey(engine, tagset, decided, placed, self.source)

    def _refuse(self, answer: Question, problem: str) -> None:
        advice = "the text has changed, or the first input is not the one that was asked about"
        refuse(self.source, [(answer.row, f"{problem}; {advice}")])


def _plain(word: str) -> str:
    """A word without what a cell may lose: its kind of spaces, and an apostrophe before it."""
    return " ".join(normalize("NFC", word).split()).lstrip("'")


def as_gold(table: TokenTable, placed: Placed) -> Tokens:
    """The table's gold tokens with the answers over them. Without any, all but the answers are blank."""
    gold, blank = table.gold or Tokens.of(), [""] * len(table.words)
    tags, lemmas = list(gold.tags or blank), list(gold.lemmas or blank)
    for row, answers in placed.items():
        tags[row], lemmas[row] = with_answers(tags[row], lemmas[row], answers)
    return gold._replace(tags=tags, lemmas=lemmas)


class Answers:
    """An answers file, for some inputs: each tagger's file, or each one's folder.

    With `open_too`, questions without an answer are placed in the text as well.
    """

    def __init__(
        self, path: Pathname, inputs: Sequence[Pathname], tagset: Tagset, open_too: bool = False
    ) -> None:
        self.source = os.fspath(path)
        #: Those without an answer too.
        self.questions = read_questions(path)
        self.spelling = Spelling(tagset, self.questions)
        #: What the user should know about the answers.
        self.notes: list[str] = []
        #: The answered questions, by the name that they give their file.
        self._by_name: dict[str, list[Question]] = {each.file: [] for each in self.questions}
        for question in self.questions:
            if question.answer or open_too:
                self._by_name[question.file].append(question)
        files = self._in_folders(inputs) if any(map(os.path.isdir, inputs)) else self._in_file(inputs[0])
        #: What the questions call each file.
        self.names = {file: name for name, file in files.items()}
        self._by_file: dict[str, list[Question]] = {}
        for name, file in files.items():
            self._by_file.setdefault(file, []).extend(self._by_name[name])
        self.used = [each for answers in self._by_file.values() for each in answers]
        if not any(self._by_name.values()):
            self.notes.append(f"{self.source} holds no answers yet")

    def on(self, first_input: Pathname, is_whole_text: bool = False) -> FileAnswers:
        file = os.fspath(first_input)
        return FileAnswers(self.source, file, self._by_file.get(file, []), self if is_whole_text else None)

    def _in_folders(self, roots: Sequence[Pathname]) -> dict[str, str]:
        """A name is a path within the folders or, where one file was asked about, that file's."""
        files = {each.relative: each.paths[0] for each in pair_files(roots) if not each.missing}
        by_path = {os.path.abspath(file): file for file in files.values()}
        by_parts = {_parts(relative): file for relative, file in files.items()}
        found, lost = {}, []
        for name, answers in self._by_name.items():
            if file := files.get(name) or by_path.get(os.path.abspath(name)) or by_parts.get(_parts(name)):
                found[name] = file
            elif answers:
                lost.append((answers[0].row, f"the folders have no file {name}"))
        refuse(self.source, lost)
        return found

    def _in_file(self, path: Pathname) -> dict[str, str]:
        """Where the questions are all on one file, it may have been renamed."""
        file = os.fspath(path)
        fit = {name: _fit(name, file) for name in self._by_name}
        most = max(fit.values(), default=0)
        best = [name for name in fit if fit[name] == most]
        if len(set(map(os.path.abspath, best))) > 1:
            problem = f"the questions are on {len(fit):,} files, and it is unclear which is {file}"
            refuse(
                self.source, [(self.questions[0].row, f"{problem}; name the folders that were asked about")]
            )
        if others := sum(len(answers) for name, answers in self._by_name.items() if name not in best):
            self.notes.append(f"answers on other files than {file}, which are left out: {others:,}")
        return dict.fromkeys(best, file)

    def has_mistakes(self) -> bool:
        """Whether some answer seems mistyped, by the text that `spelling` has seen so far."""
        return any(map(self.spelling.mistake, self.used))

    def check_spelling(self, for_writing: bool = False) -> None:
        """Refuse mistyped tags. One that may be only rare gets a note, unless it is to be written."""
        found = [(each.row, mistake) for each in self.used if (mistake := self.spelling.mistake(each))]
        refuse(self.source, [(row, each.message) for row, each in found if each.is_certain or for_writing])
        self.notes += (f"{self.source}:{row}: {each.message}" for row, each in sorted(found))


def _parts(path: str) -> tuple[str, ...]:
    """A path without its format, whichever system wrote it."""
    return tuple(part for part in re.split(r"[/\\]", stem_of(_plain(path))) if part not in ("", "."))


def _fit(name: str, file: str) -> int:
    """How many parts of a file's whole path a name spells, or 0 where it is not that file's."""
    whole, ending = _parts(os.path.abspath(file)), _parts(name)
    if _parts(os.path.abspath(name)) == whole:
        return len(whole)
    return len(ending) if whole[-len(ending) :] == ending else 0
