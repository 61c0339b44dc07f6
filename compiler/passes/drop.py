"""Passes that drop whole rules."""

from ..analysis.regions import ANY, unsettled
from .draft import Draft


def drop_unreachable(draft: Draft) -> None:
    """Drop the rules that contradict themselves, or that earlier rules leave nothing to decide."""
    for number in draft.numbers():
        if not draft.reachable(number):
            draft.drop(number)


def drop_redundant(draft: Draft) -> None:
    """Drop the rules whose cases the later rules would decide the same way. An ELSE stays, for the reader."""
    for number in draft.numbers():
        box = draft.box(number)
        if box and draft.rival(box, number, draft.after(number)) is None:
            draft.unscore(box, number, draft.after(number))
            draft.drop(number)


def drop_exceptions(draft: Draft) -> None:
    """Drop a rule that only keeps some cases from a later one, which can say so itself with `!=`."""
    for number in draft.numbers():
        box = draft.box(number)
        general = draft.rival(box, number, draft.after(number))
        if general is None or not (broad := draft.box(general)):
            continue
        match unsettled(broad, box):
            case [key] if draft.rival(box, number, draft.after(general), ignoring=general) is None:
                draft.rewrite(general, {**broad, key: broad.get(key, ANY) & ~box[key]})
                draft.unscore(box, number, draft.after(number))
                draft.drop(number, general)
