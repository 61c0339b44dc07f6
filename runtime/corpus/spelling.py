"""When two inputs' words count as the same."""

import re
from collections.abc import Iterator

#: Penn's spellings and typographic marks, each with a plain form. A double quote is two single ones.
_PLAIN = {
    **dict(zip(["-lrb-", "-rrb-", "-lsb-", "-rsb-", "-lcb-", "-rcb-"], "()[]{}")),
    **dict.fromkeys('"“”„‟«»', "''"),
    **dict.fromkeys("`‘’‚‛‹›", "'"),
    **dict.fromkeys("–—", "--"),
    "…": "...",
    "\\/": "/",
    "\\*": "*",
}
_MARKS = re.compile("|".join(map(re.escape, _PLAIN)))


def fold(word: str) -> str:
    """The word without its case, its white space and the style of its quotes and brackets.

    >>> fold("-LRB-"), fold("``") == fold("“"), fold("40 %")
    ('(', True, '40%')
    """
    word = word.casefold()
    if word.isalnum():
        return word
    return _MARKS.sub(lambda mark: _PLAIN[mark[0]], "".join(word.split()))


def same_text(ours: Iterator[str], theirs: Iterator[str]) -> tuple[int, int] | None:
    """The fewest tokens on each side that spell the same text.

    >>> same_text(iter(["22-", "x"]), iter(["22", "-", "x"]))
    (1, 2)
    """
    left, right = next(ours, None), next(theirs, None)
    if not left or not right:
        # A token without text stands alone.
        return (1, 0) if left == "" else (0, 1) if right == "" else None
    i = j = 1
    while left != right:
        if right.startswith(left) and (word := next(ours, None)) is not None:
            left, i = left + word, i + 1
        elif left.startswith(right) and (word := next(theirs, None)) is not None:
            right, j = right + word, j + 1
        else:
            return None
    return i, j
