"""Tell from a sample of their tags whether taggers, and rules, use one code set."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import compress

from ..tags.layers import NO_FEATS, are_ud_feats
from ..tags.tagset import UPOS_TAGS


def codes_in(values: Sequence[str]) -> Counter[str]:
    """A mark that is its own tag says nothing about the code set."""
    return Counter({value: n for value, n in Counter(values).items() if value[:1].isalnum()})


def has_codes(values: Sequence[str]) -> bool:
    return any(value[:1].isalnum() for value in filter(None, values))


def differ(layer: str, ours: Sequence[str], theirs: Sequence[str]) -> bool:
    """Whether two taggers' values in one layer, on the same tokens, are of two code sets."""
    our_codes, their_codes = codes_in(ours), codes_in(theirs)
    if not our_codes or not their_codes:
        return False
    if layer == "UPOS":
        # A coarse code set may have some of UD's names, as the BNC's has, so a word or two tell nothing.
        others = [codes.keys() - UPOS_TAGS - {"CONJ"} for codes in (our_codes, their_codes)]
        if others[0] & others[1] or max(map(len, others)) < 2:
            return False
    if layer != "XPOS":
        return abs(_ud_share(our_codes) - _ud_share(their_codes)) > 0.35
    fewest, shared = min(len(our_codes), len(their_codes)), len(our_codes.keys() & their_codes)
    if fewest < 3 or 2 * shared >= fewest:
        return False
    pairs = [(a, b) for a, b in zip(ours, theirs) if a in our_codes and b in their_codes]
    # Two taggers of one code set share most codes, and mostly agree, at least on a tag's first letter.
    if len(pairs) >= 50 and 3 * sum(a == b for a, b in pairs) < len(pairs):
        return True
    return 4 * shared < fewest and (3 * sum(a[0] == b[0] for a, b in pairs) < len(pairs) or fewest >= 20)


def _ud_share(codes: Counter[str]) -> float:
    return sum(compress(codes.values(), map(_is_ud, codes))) / codes.total()


@lru_cache(maxsize=1 << 12)
def _is_ud(code: str) -> bool:
    return code in UPOS_TAGS or code in ("CONJ", NO_FEATS) or bool(are_ud_feats(code))


def is_foreign(tag: str, codes: Collection[str]) -> bool:
    """Whether a tag is spelt unlike all of some: Penn's are in capitals, and MULTEXT-East's are not."""
    longer = [code for code in codes if len(code) > 1 and code[0].isupper()]
    return (
        len(longer) >= 3
        and len(tag) > 1
        and tag[0].isupper()
        and tag.isupper() not in map(str.isupper, longer)
    )
