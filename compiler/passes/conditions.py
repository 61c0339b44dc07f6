"""Passes that shorten a rule."""

from ..analysis.regions import ANY, NONE
from .draft import Draft


def join_conditions(draft: Draft) -> None:
    """Make one condition of those on one feature: `X IN {a, b} AND X != b` becomes `X = a`."""
    for number in draft.numbers():
        box = draft.box(number)
        if len(box) < len(draft.rules[number].conditions) and NONE not in box.values():
            draft.rewrite(number, box)


def drop_implied_conditions(draft: Draft) -> None:
    """Drop a condition where the cases that it keeps out are taken earlier, or get the same tagger anyway."""
    for number in draft.numbers():
        for key, values in draft.box(number).items():
            gained = {**draft.box(number), key: ~values}
            if (
                not draft.needs_a_condition(number)
                and draft.rival(gained, number, draft.after(number)) is None
            ):
                draft.unscore(gained, number, draft.after(number))
                draft.rewrite(number, {**gained, key: ANY})
