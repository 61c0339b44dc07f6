"""Find the file and the token that each answer is about, and refuse answers on another text."""

import os
import re
from bisect import bisect_left
from collections.abc import Sequence
from operator import attrgetter
from unicodedata import normalize

from ..corpus.folders import pair_files, stem_of
from ..corpus.tokens import Spell, Tokens, TokenTable
from ..errors import Pathname
from ..tags.layers import TAG_LAYERS, overlay, tag_of
from ..tags.tagset import Tagset
from .questions import Question, read_questions, refuse
from .spelling import Spelling

#: The answered questions of a table, by row.
Placed = dict[int, list[Question]]
_TOKEN = attrgetter("token")


class FileAnswers:
    """The answers on one file. `source` names the answers file."""

    def __init__(self, source: str, file: str, answers: Sequence[Question]) -> None:
        self.source, self._file = source, file
        self.answers = sorted(answers, key=_TOKEN)

    def placed(self, table: TokenTable, spell: Spell) -> Placed:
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

    def require_within(self, tokens: int) -> None:
        for each in self.answers:
            if each.token > tokens:
                self._refuse(each, f"{self._file} has no token {each.token:,}, since it ends at {tokens:,}")

    def _refuse(self, answer: Question, problem: str) -> None:
        advice = "the text has changed, or the first input is not the one that was asked about"
        refuse(self.source, [(answer.row, f"{problem}; {advice}")])


def _plain(word: str) -> str:
    """A word without what a cell may lose: its kind of spaces, and an apostrophe before it."""
    return " ".join(normalize("NFC", word).split()).lstrip("'")


def with_answers(tag: str, lemma: str, answers: Sequence[Question]) -> tuple[str, str]:
    given = {each.layer: each.answer for each in answers}
    return overlay(tag, tag_of(given.get(layer, "") for layer in TAG_LAYERS)), given.get("Lemma", lemma)


def as_gold(table: TokenTable, placed: Placed) -> Tokens:
    """The table's gold tokens with the answers over them. Without any, all but the answers are blank."""
    gold, blank = table.gold or Tokens.of(), [""] * len(table.words)
    tags, lemmas = list(gold.tags or blank), list(gold.lemmas or blank)
    for row, answers in placed.items():
        tags[row], lemmas[row] = with_answers(tags[row], lemmas[row], answers)
    return gold._replace(tags=tags, lemmas=lemmas)


class Answers:
    """An answers file, for some inputs: each tagger's file, or each one's folder."""

    def __init__(self, path: Pathname, inputs: Sequence[Pathname], tagset: Tagset) -> None:
        self.source = os.fspath(path)
        #: Those without an answer too.
        self.questions = read_questions(path)
        self.spelling = Spelling(tagset, self.questions)
        #: What the user should know about the answers.
        self.notes: list[str] = []
        by_name: dict[str, list[Question]] = {}
        for question in self.questions:
            if question.answer:
                by_name.setdefault(question.file, []).append(question)
        if not by_name:
            self.notes.append(f"{self.source} holds no answers yet")
        find = self._in_folders if any(map(os.path.isdir, inputs)) else self._in_file
        self._by_file: dict[str, list[Question]] = {}
        for name, file in find(by_name, inputs).items():
            self._by_file.setdefault(file, []).extend(by_name[name])
        self.used = [each for answers in self._by_file.values() for each in answers]

    def on(self, first_input: Pathname) -> FileAnswers:
        file = os.fspath(first_input)
        return FileAnswers(self.source, file, self._by_file.get(file, []))

    def _in_folders(self, by_name: dict[str, list[Question]], roots: Sequence[Pathname]) -> dict[str, str]:
        """A name is a path within the folders or, where one file was asked about, that file's."""
        pairings = [each for each in pair_files(roots) if not each.missing]
        files = {os.path.abspath(each.paths[0]): each.paths[0] for each in pairings}
        within = {_parts(each.relative): each.paths[0] for each in pairings}
        exact = {each.relative: each.paths[0] for each in pairings}
        found = {
            name: exact.get(name) or files.get(os.path.abspath(name)) or within.get(_parts(name), "")
            for name in by_name
        }
        lost = [name for name, file in found.items() if not file]
        refuse(self.source, [(by_name[name][0].row, f"the folders have no file {name}") for name in lost])
        return found

    def _in_file(self, by_name: dict[str, list[Question]], inputs: Sequence[Pathname]) -> dict[str, str]:
        """Where the questions are all on one file, it may have been renamed."""
        file = os.fspath(inputs[0])
        names = {question.file for question in self.questions}
        fit = {name: _fit(name, file) for name in names}
        best = [name for name in names if fit[name] == max(fit.values())]
        if by_name and len({os.path.abspath(name) for name in best}) > 1:
            problem = f"the questions are on {len(names):,} files, and it is unclear which is {file}"
            row = min(answers[0].row for answers in by_name.values())
            refuse(self.source, [(row, f"{problem}; name the folders that were asked about")])
        if others := sum(len(answers) for name, answers in by_name.items() if name not in best):
            self.notes.append(f"answers on other files than {file}, which are left out: {others:,}")
        return {name: file for name in best if name in by_name}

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
    return tuple(part for part in re.split(r"[/\\]", stem_of(path)) if part not in ("", "."))


def _fit(name: str, file: str) -> int:
    """How many parts of a file's whole path a name spells, or 0 where it is not that file's."""
    whole, ending = _parts(os.path.abspath(file)), _parts(name)
    if _parts(os.path.abspath(name)) == whole:
        return len(whole)
    return len(ending) if whole[-len(ending) :] == ending else 0
