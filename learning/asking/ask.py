"""`metatag.ask`: write the questions that are most worth a person's time."""

import os
from collections.abc import Callable, Iterable

from ...compiler.load import first_tagger, load_rules
from ...review.asking.choose import Asking
from ...review.inputs import Inputs, Paths, Reading, Reviewed
from ...runtime.answers.questions import (
    Question,
    add_questions,
    read_questions,
    require_no_answers,
    write_questions,
)
from ...runtime.errors import InputError, Pathname, UsageError


class Questions(list[Question], Reviewed):
    """The new questions, in the order in which they were written."""

    def __init__(self, questions: Iterable[Question], texts: Inputs) -> None:
        super().__init__(questions)
        self.texts: Inputs = texts


def ask(
    inputs: Paths,
    output: Pathname | None = None,
    *,
    n: int = 200,
    rules: Pathname | None = None,
    gold: Pathname | None = None,
    answers: Pathname | None = None,
    seed: int = 0,
    tagset: Pathname | None = None,
    strict: bool = False,
    options: Reading | None = None,
    jobs: int | None = None,
    progress: Callable[[str], None] = lambda message: None,
) -> Questions:
    """Write `n` questions on the taggers' disagreements or, with `rules`, on what the merge is least sure of.

    With `gold`, they are on the gold values that are most likely wrong.
    With `answers`, the output is that file with `n` new questions below. No answer is ever overwritten.
    """
    if not isinstance(n, int) or n < 1:
        raise UsageError(f"n must be a whole number from 1, not {n!r}")
    if rules and gold:
        raise UsageError("--rules asks about a merge, and --gold about the gold tags; give one of them")
    program = load_rules(rules, tagset, every_rule=False) if rules else first_tagger(tagset)
    texts = Inputs(inputs, gold, options, strict=strict, rules=program.files, answers=answers, jobs=jobs)
    asked = {each.key for each in read_questions(answers)} if answers else set()
    in_place = answers and output and os.path.exists(output) and os.path.samefile(answers, output)
    if not in_place:
        texts.protect(output)
        require_no_answers(output)

    if gold:
        from .gold import gold_questions

        questions = gold_questions(texts, program, n, skip=asked, seed=seed, progress=progress)
    else:
        asking = Asking(texts, n, bool(rules), asked, seed)
        questions = asking.questions(texts.gather(asking.shortlists, program, lemmas=True, numbered=True))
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
