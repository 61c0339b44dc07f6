"""What holds of each token. A *fact* is one answer to one question, and has a number."""

from collections.abc import Callable, Sequence

import numpy as np

from ...runtime.features.arrays import Codes
from ..feature_table import Question

#: What a test must earn, in tokens. One that was picked from many values is likelier to be a fluke, so it
#: costs `CHOICE_COST` more for each unit of their number's logarithm.
TEST_COST, CHOICE_COST = 0.7, 0.15
#: An answer that fewer tokens give is no fact, and one question has only its commonest answers.
_MIN_TOKENS, _MAX_ANSWERS = 3, 4_000

#: Facts of one question. It holds where a token has one of them.
Test = tuple[int, ...]


class Facts:
    """Each token's fact for each question. Fact 0 stands for all the answers that no rule may test."""

    def __init__(
        self,
        questions: Sequence[Question],
        answers: Callable[[Question], Codes],
        can_say: Callable[[Question, int], bool],
    ) -> None:
        self.questions = questions
        #: For each fact: the index of its question, its answer, and what testing it costs.
        self.columns, self.answers, costs = [0], [0], [0.0]
        self._numbers: list[Codes] = []
        found = []
        for column, question in enumerate(questions):
            given = answers(question)
            counts = np.bincount(given)
            common = np.flatnonzero(counts >= _MIN_TOKENS)
            common = common[np.argsort(-counts[common], kind="stable")[:_MAX_ANSWERS]]
            tested = [answer for answer in common.tolist() if can_say(question, answer)]
            self._numbers.append(np.zeros(len(counts) + 1, np.intp))
            self._numbers[-1][tested] = len(self.answers) + np.arange(len(tested))
            self.columns += [column] * len(tested)
            self.answers += tested
            costs += [TEST_COST + CHOICE_COST * np.log1p(len(tested))] * len(tested)
            found.append(self._numbers[-1].astype(np.min_scalar_type(len(costs))).take(given))
        self.costs = np.array(costs)
        # Counting reads all of a token's facts, and testing reads one question's.
        self.by_question = np.array(found)
        del found
        self.by_token = self.by_question.T.copy()

    def update(self, column: int, tokens: Codes, answers: Codes) -> None:
        facts = self._numbers[column].take(answers, mode="clip")
        self.by_token[tokens, column] = self.by_question[column, tokens] = facts

    def passing(self, tests: Sequence[Test], tokens: Codes | None = None) -> Codes:
        """Those of the tokens, or of all, at which the tests hold."""
        for first, *others in tests:
            column = self.by_question[self.columns[first]]
            given = column if tokens is None else column.take(tokens)
            holds = given == first
            for fact in others:
                holds |= given == fact
            tokens = holds.nonzero()[0] if tokens is None else tokens[holds]
        return np.arange(len(self.by_token)) if tokens is None else tokens
