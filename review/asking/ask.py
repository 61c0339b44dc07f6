"""`metatag.ask`: write the questions that are most worth a person's time."""

import os
from collections.abc import Iterable
from functools import partial

from ...runtime.answers.questions import (
    Question,
    add_questions,
    read_questions,
    require_no_answers,
    write_questions,
)
from ...runtime.errors import InputError, Pathname, UsageError
from ..inputs import Inputs, Paths, Reading, Reviewed
from ..rule_source import RuleSource, first_tagger
from .choose import choose_questions


class Questions(list[Question], Reviewed):
    """The new questions, in the order in which they were written."""

    def __init__(self, questions: Iterable[Question], texts: Inputs) -> None:
        super().__init__(questions)
        self.texts: Inputs = texts


def name_in_questions(texts: Inputs, file: str) -> str:
    """What questions call one of the first input's files."""
    own = os.path.relpath(file, texts.inputs[0]) if texts.are_folders else file
    return texts.answers.names.get(file, own) if texts.answers else own


def ask(
    inputs: Paths,
    output: Pathname | None = None,
    *,
    n: int = 200,
    rules: Pathname | None = None,
    answers: Pathname | None = None,
    seed: int = 0,
    tagset: Pathname | None = None,
    strict: bool = False,
    options: Reading | None = None,
) -> Questions:
    """Write `n` questions on the taggers' disagreements or, with `rules`, on what the merge is least sure of.

    With `answers`, the output is that file with `n` new questions below. No answer is ever overwritten.
    """
    if not isinstance(n, int) or n < 1:
        raise UsageError(f"n must be a whole number from 1, not {n!r}")
    program = RuleSource(rules, tagset, every_rule=False).program if rules else first_tagger(tagset)
    texts = Inputs(inputs, None, options, strict=strict, rules=program.files, answers=answers)
    asked = {each.key for each in read_questions(answers)} if answers else set()
    in_place = answers and output and os.path.exists(output) and os.path.samefile(answers, output)
    if not in_place:
        texts.protect(output)
        require_no_answers(output)

    name = partial(name_in_questions, texts)
    batches = (sentences for (sentences,) in texts.decide(program, lemmas=True))
    questions = choose_questions(batches, n, by_doubt=bool(rules), skip=asked, name=name, seed=seed)
    if not questions and len(texts.names) == 1:
        raise InputError(f"{texts.inputs[0]}: one tagger disagrees with nobody; name another's file too")
    if len(questions) < n:
        texts.summary.notes.append(f"the text gives only {len(questions):,} of the {n:,} questions")
    if not in_place:
        # A long text leaves a person time to save answers meanwhile.
        require_no_answers(output)
    if answers:
        add_questions(answers, output, questions, texts.names)
    else:
        write_questions(output, questions, texts.names)
    return Questions(questions, texts)
