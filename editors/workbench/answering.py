"""The requests of the Answer screen. The answers file is the only record, so each request reads it."""

import os

from ...review.asking.choose import Asking
from ...review.asking.phrase import reading_of
from ...review.effects.resident import ResidentCorpus, Run
from ...runtime.answers.placing import Answers
from ...runtime.answers.questions import (
    INSIST,
    Question,
    add_questions,
    read_questions,
    save_answer,
    typed_answer,
    write_questions,
)
from ...runtime.answers.sheet import guarded
from ...runtime.errors import InputError
from ...runtime.tags.layers import TAG_LAYERS
from ...runtime.tags.tagset import UPOS_TAGS
from .listing import Json, sentence
from .session import Session

#: How many questions are chosen at a time.
_ROUND = 100
#: How many words on each side a question shows.
_REACH = 40


def _path(session: Session) -> str:
    if not session.answers:
        raise InputError("the workbench was started without --answers")
    return session.answers


def questions(session: Session, tab: str, text: str, more: bool = False) -> Json:
    """The file's questions on this text. Where it has none, or with `more`, new ones are added to it."""
    path = _path(session)
    with session.viewing(tab, text) as run:
        known = read_questions(path) if os.path.exists(path) else []
        may_have_more = True
        if more or not known:
            asking = Asking(session.texts, _ROUND, skip={each.key for each in known})
            new = asking.questions(asking.shortlists(run.batches))
            may_have_more = len(new) == _ROUND
            if os.path.exists(path):
                add_questions(path, path, new, run.corpus.names)
            elif new:
                write_questions(path, new, run.corpus.names)
        placed = _placed(run, path) if os.path.exists(path) else []
        return {
            "questions": [_described(run, question, token) for question, token in placed],
            "values": {layer: _known_values(run.corpus, layer) for layer in TAG_LAYERS},
            "mayHaveMore": may_have_more,
        }


def _placed(run: Run, path: str) -> list[tuple[Question, int]]:
    """Each question with its token's number, in the file's order. One that fits no token is refused."""
    answers = Answers(path, run.corpus.texts.inputs, run.corpus.tagset, open_too=True)
    found = [
        (question, row + shift)
        for batch, shift in run.numbered()
        for row, own in answers.on(batch.vocabulary.file)
        .placed(batch.table, batch.vocabulary.spelling.__getitem__)
        .items()
        for question in own
    ]
    return sorted(found, key=lambda pair: pair[0].row)


def _described(run: Run, question: Question, token: int) -> Json:
    batch, row = run.place(token)
    values = question.values
    offered = list(dict.fromkeys(filter(None, values)))
    tags = dict(zip(values[::-1], [each.tags[row] for each in batch.table.votes][::-1]))
    return {
        "key": question.key,
        "layer": question.layer,
        "answer": question.answer,
        "sentence": sentence(run, token, _REACH),
        "options": [
            {
                "value": value,
                "reading": reading_of(run.corpus.tagset, question.layer, value, offered, tags.get(value, "")),
                "taggers": [name for name, own in zip(run.corpus.names, values) if own == value],
            }
            for value in offered
        ],
    }


def _known_values(corpus: ResidentCorpus, layer: str) -> list[tuple[str, str]]:
    """What can be completed in a layer, each with its reading."""
    known = set(corpus.spelling.seen[layer])
    if layer == "XPOS" and corpus.table:
        known = set(corpus.table.tags)
    if layer == "UPOS" and known & UPOS_TAGS:
        known |= UPOS_TAGS
    if layer == "Feats":
        return [(value, "") for value in sorted(known)]
    return [(value, reading_of(corpus.tagset, layer, value, [value], value)) for value in sorted(known)]


def answer(session: Session, key: list[object], value: str, is_undo: bool = False) -> Json:
    """Save one answer, unless it seems mistyped. An undo puts back an earlier one as it was, or none."""
    path = _path(session)
    question = next((each for each in read_questions(path) if list(each.key) == key), None)
    if not question:
        raise InputError(f"{path} no longer holds this question; reload the page")
    if not is_undo:
        answered = typed_answer(question, guarded(value))
        if mistake := session.corpus.spelling.mistake(answered):
            raise InputError(mistake.message)
        value = answered.answer + INSIST * answered.insisted
    return {"earlier": save_answer(path, question, value), "saved": value}
