"""What to learn, as all the learners are told it."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from ..runtime.errors import InputError
from .kept_rules import Kept

MAX_RULES = 300

Model = Literal["rules", "tree", "best"]
Progress = Callable[[str], None]


def quiet(message: str) -> None:
    pass


class TooLittleData(InputError):
    pass


class Settings(NamedTuple):
    model: Model = "rules"
    #: None leaves it to the model. Kept rules do not count.
    max_rules: int | None = None
    seed: int = 0
    kept: Kept = Kept()


DEFAULTS = Settings()
