"""Read the answers that a merge is to obey."""

import os
from collections.abc import Sequence
from contextlib import closing

from ...runtime.answers.placing import Answers
from ...runtime.errors import Pathname
from ...runtime.program import Program
from ..inputs import Inputs, Reading


def checked_answers(
    path: Pathname, inputs: Sequence[Pathname], program: Program, options: Reading
) -> Answers:
    """Folders' files are merged apart, so a tag that is not yet known is first looked for in all of them."""
    answers = Answers(path, inputs, program.tagset)
    if any(map(os.path.isdir, inputs)) and answers.has_mistakes():
        with closing(Inputs(inputs, options=options).decide(program)) as batches:
            for (sentences,) in batches:
                answers.spelling.add(sentences.table)
                if not answers.has_mistakes():
                    break
        answers.check_spelling(for_writing=True)
    return answers
