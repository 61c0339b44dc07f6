"""Refuse a reading option that applies to none of the inputs that it is given for."""

from collections.abc import Sequence

from ..errors import UsageError
from .reader import Reader

_NAMES = ("tag_attr", "lemma_attr", "columns", "encoding", "token_element", "word_attr")


def require_applicable(readers: Sequence[Reader]) -> None:
    """One value may be given for inputs of several formats. Each reader must have met its first tags."""
    for name in _NAMES:
        for value in dict.fromkeys(getattr(reader.options, name) for reader in readers):
            given = [reader for reader in readers if getattr(reader.options, name) == value]
            if value and all(reader.cannot_apply(name) for reader in given):
                option = f"--{name.replace('_', '-')} {value}"
                raise UsageError(f"{option} cannot apply to {given[0].name}: {given[0].cannot_apply(name)}")
