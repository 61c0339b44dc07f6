"""A place where two inputs' tokens do not pair up, as the user is told of it."""

from collections.abc import Callable
from typing import NamedTuple

#: How many tokens of each side a gap shows.
SHOWN = 8


class Gap(NamedTuple):
    """Unpaired tokens: where they start in the first input, from 1, and what each side has there."""

    number: int
    places: tuple[str, str]
    #: Each side's first few tokens, and how many it has in all.
    tokens: tuple[tuple[str, ...], tuple[str, ...]]
    sizes: tuple[int, int]

    @property
    def words(self) -> tuple[str, str]:
        first, other = (
            " ".join(tokens) + " …" * (size > len(tokens)) for tokens, size in zip(self.tokens, self.sizes)
        )
        return first, other

    def __str__(self) -> str:
        first, other = self._side(0), self._side(1)
        return f"token {self.number:,}: {self.places[0]} has {first} where {self.places[1]} has {other}"

    def _side(self, side: int) -> str:
        tokens, size = self.tokens[side], self.sizes[side]
        if not size:
            return "nothing"
        if size == 1 and not tokens[0].strip():
            return "a token of white space"
        # Where a token holds a space, spaces cannot also show where tokens end.
        spaced = any(len(token.split()) != 1 for token in (*self.tokens[0], *self.tokens[1]))
        text = ('" "' if spaced else " ").join(map(_visible, tokens))
        return f'"{text}"' if size == len(tokens) else f'"{text} …" ({size:,} tokens)'


#: Is told of each gap: its number, and a function that describes it.
Report = Callable[[int, Callable[[], Gap]], None]


def _visible(token: str) -> str:
    return "".join(char if char.isprintable() else f"<U+{ord(char):04X}>" for char in token)
