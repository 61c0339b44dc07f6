"""Questions, each on one layer of one token, and the file in which a person answers them."""

import os
import re
from collections.abc import Iterable, Sequence
from threading import Lock
from typing import NamedTuple

from ..errors import InputError, Pathname
from ..tags.layers import LAYERS, Layers, layers_of, tag_of
from .sheet import REQUIRED, Row, Sheet, guarded, unguarded

#: After a tag, it says that the tag is meant although it is not known.
INSIST = "!"
#: How many of a file's mistakes are listed at once.
_LISTED = 10

#: The first column. A program that takes the byte-order mark for text then still finds all the others.
_NUMBER = "question"
_BARE = (_NUMBER, *REQUIRED)
_LAYER_NAMED = {name.lower(): name for name in LAYERS}
_TAGGER_HEADING = re.compile(r"(\d+): .*")
_GROUPED_DIGITS = re.compile(r"\d{1,3}(?:[,.'\s]\d{3})+")
_WHOLE_NUMBER = re.compile(r"(\d{1,18})(?:[.,]00?)?")
_FAILED_FORMULA = re.compile(r"#(?:NAME\?|VALUE!|REF!|DIV/0!|N/A|NUM!|NULL!|ERROR!)|Err:\d{3}")
_SAVING = Lock()


class Question(NamedTuple):
    #: The first input as it was named or, of folders, the file's path within them.
    file: str
    #: The token's number in that file, from 1.
    token: int
    layer: str
    word: str
    #: Each tagger's value, or "" where it has none.
    values: tuple[str, ...] = ()
    #: With the word in brackets.
    sentence: str = ""
    #: What the values mean.
    readings: str = ""
    #: Why it is asked, where rules or gold tags are in doubt: their value, and how likely that is.
    doubt: str = ""
    #: The right value, or "" while nobody has given it.
    answer: str = ""
    #: Whether the answer needs no check of its spelling.
    insisted: bool = False
    #: Its row in the file that it was read from.
    row: int = 0

    @property
    def key(self) -> tuple[str, int, str]:
        return self.file, self.token, self.layer


class AnswerError(InputError):
    """The answers cannot be used, so there is no point in going on to another file."""


def refuse(path: Pathname, problems: Iterable[tuple[int, str]]) -> None:
    """Raise an error that lists the problems by row, if there are any."""
    lines = [f"{path}:{row}: {problem}" for row, problem in sorted(problems)]
    if len(lines) > _LISTED:
        lines[_LISTED:] = [f"and {len(lines) - _LISTED:,} more"]
    if lines:
        raise AnswerError("\n".join(lines))


def read_questions(path: Pathname) -> list[Question]:
    """Every question in a file, with its answer if it has one. The text is not looked at."""
    return _questions(path, Sheet.read(path))


def _questions(path: Pathname, sheet: Sheet) -> list[Question]:
    questions, problems = [], []
    answered: dict[tuple[str, int, str], Question] = {}
    for row in sheet.rows():
        try:
            question = _question(row)
        except InputError as error:
            if row.cells["answer"]:
                problems.append((row.number, str(error)))
            continue
        questions.append(question)
        if (
            question.answer
            and (other := answered.setdefault(question.key, question)).answer != question.answer
        ):
            problems.append((row.number, f'row {other.row} answers the same question with "{other.answer}"'))
    refuse(path, problems)
    return questions


def _question(row: Row) -> Question:
    cells = {name: unguarded(cell) for name, cell in row.cells.items()}
    if not (layer := _LAYER_NAMED.get(cells["layer"].lower())):
        raise InputError(f'"{cells["layer"]}" is no layer; they are {", ".join(LAYERS)}')
    offered = {int(found[1]): cells[name] for name in cells if (found := _TAGGER_HEADING.fullmatch(name))}
    question = Question(
        cells["file"],
        _token(cells["token"]),
        layer,
        cells["word"],
        tuple(offered.get(k, "") for k in range(1, len(offered) + 1)),
        cells.get("sentence", ""),
        cells.get("readings", ""),
        cells.get("doubt", ""),
        row=row.number,
    )
    return typed_answer(question, row.cells["answer"]) if row.cells["answer"] else question


def _token(cell: str) -> int:
    digits = re.sub(r"\D", "", cell) if _GROUPED_DIGITS.fullmatch(cell) else cell
    if not (found := _WHOLE_NUMBER.fullmatch(digits)) or not int(found[1]):
        raise InputError(f'"{cell}" is not the number of a token')
    return int(found[1])


def typed_answer(question: Question, cell: str) -> Question:
    """An answer is a value, or the number of the tagger that gave it."""
    is_lemma = question.layer == "Lemma"
    given = [*question.values, *[question.word] * is_lemma]
    value = cell if cell in given else unguarded(cell)
    if value in given:
        return question._replace(answer=value)
    if cell in map(str, range(1, len(question.values) + 1)):
        if is_lemma and cell in question.word:
            raise InputError(f"{cell} may be a tagger or the lemma; write the lemma with ' before it")
        if not question.values[int(cell) - 1]:
            raise InputError(f"tagger {cell} gave no {question.layer} here")
        return question._replace(answer=question.values[int(cell) - 1])
    if _FAILED_FORMULA.fullmatch(cell):
        raise InputError(f"a spreadsheet took the answer for a formula, and left {cell}; type ' before it")
    if re.search(r"[\x00-\x1f]", value):
        raise InputError("the answer holds a tab, a line break or another control character")
    if is_lemma:
        # A spreadsheet puts truth values into capitals.
        return question._replace(answer=value.lower() if cell in ("TRUE", "FALSE") else value)
    insisted = value.endswith(INSIST) and value != INSIST
    value = value.removesuffix(INSIST) if insisted else value
    if question.layer == "Feats":
        _require_pairs_once(value)
        value = layers_of(tag_of(Layers(feats=value))).feats
    return question._replace(answer=value, insisted=insisted)


def _require_pairs_once(feats: str) -> None:
    names = [pair.partition("=")[0] for pair in feats.split("|") if "=" in pair]
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"the answer has {name} twice; several values are written as {name}=One,Other")


def _cells(question: Question, names: Sequence[str]) -> dict[str, str]:
    names = names or [f"Tagger{k}" for k in range(1, len(question.values) + 1)]
    texts = {
        "file": question.file,
        "token": "",
        "layer": question.layer,
        "word": question.word,
        "answer": question.answer + INSIST * question.insisted,
        **{f"{k}: {name}": value for k, (name, value) in enumerate(zip(names, question.values), 1)},
        **({"doubt": question.doubt} if question.doubt else {}),
        "sentence": question.sentence,
        "readings": question.readings,
    }
    return {name: guarded(text) for name, text in texts.items()} | {"token": str(question.token)}


def write_questions(path: Pathname | None, questions: Iterable[Question], names: Sequence[str] = ()) -> None:
    """Write a new file. `names` are the taggers'."""
    rows = [{_NUMBER: str(n), **_cells(question, names)} for n, question in enumerate(questions, 1)]
    sheet = Sheet([list(max(rows, key=len, default=_BARE))])
    for cells in rows:
        sheet.add(cells)
    sheet.save(path)


def add_questions(
    path: Pathname, output: Pathname | None, questions: Iterable[Question], names: Sequence[str] = ()
) -> None:
    """Write all that a file holds, and more questions below."""
    with _SAVING:
        sheet = Sheet.read(path)
        for n, question in enumerate(questions, len(list(sheet.rows())) + 1):
            sheet.add({_NUMBER: str(n), **_cells(question, names)})
        sheet.save(output)


def require_no_answers(output: Pathname | None) -> None:
    """Refuse to replace a file that holds answers, or may do."""
    if not output or not os.path.isfile(output) or not os.path.getsize(output):
        return
    try:
        rows = Sheet.read(output).rows()
    except InputError as error:
        raise InputError(f"{error}\nit may hold answers, so it is not replaced; name another file") from None
    if any(row.cells["answer"] for row in rows):
        advice = f"name another file, or add questions to it with --answers {output}"
        raise InputError(f"{output}: it holds answers, which would be lost; {advice}")


def save_answer(path: Pathname, question: Question, answer: str, names: Sequence[str] = ()) -> str:
    """Save one answer at once, or with "" take it back. Returns the earlier one: to undo, save that.

    The file is read afresh and replaced atomically, so that all else in it stays as it was last saved. It is
    made if it is missing, and gets a row for a question that it lacks. `answer` is a value, never a tagger's
    number, and its spelling is not checked here.
    """
    with _SAVING:
        sheet = Sheet.read(path) if os.path.exists(path) else Sheet([list(_BARE)])
        same = [each for each in _questions(path, sheet) if each.key == question.key]
        for row in [each.row for each in same] or [sheet.add(_cells(question, names))]:
            sheet.change(row, {"word": guarded(question.word), "answer": guarded(answer)})
        # What could not be read again is not saved.
        _questions(path, sheet)
        sheet.save(path)
    return next((each.answer + INSIST * each.insisted for each in same if each.answer), "")
