"""What a tag's place holds, judged from most of its first values, so that an odd one changes nothing."""

import re
from collections.abc import Callable, Sequence

from ..tags.tagset import UPOS_TAGS, Tagset
from .fields import Features, Field, Keyed, keys_of

#: The first version of UD had CONJ.
_UPOS = UPOS_TAGS | {"CONJ"}
#: These are tags of many code sets, or no tags.
_UNTELLING = ("", "_", "X", "SYM")
_FEATURES = re.compile(r"[^\s|=(]++=[^|]*+(?:\|[^\s|=]++=[^|]*+)*+")
_MOST = 0.6


def _mostly(test: Callable[[str], object], values: Sequence[str]) -> bool:
    telling = [value for value in values if value not in _UNTELLING]
    fitting = {value for value in set(telling) if test(value)}
    return sum(map(fitting.__contains__, telling)) > _MOST * len(telling)


def are_upos(values: Sequence[str]) -> bool:
    return _mostly(_UPOS.__contains__, values)


def are_features(values: Sequence[str]) -> bool:
    """Whether they are lists of `Name=value`. The Prague tag `C=-------------` is none."""
    return _mostly(lambda value: _FEATURES.fullmatch(value) and not value.endswith("--"), values)


def are_ud_features(values: Sequence[str]) -> bool:
    return _mostly(Tagset().has, list(keys_of(values).values()))


def fields_of_list(place: str | int, label: str, values: Sequence[str]) -> dict[str, Field]:
    """The layers in lists such as `UPosTag=NOUN|Case=Nom|XPOS=Ncmsn`."""
    keys = keys_of(values)
    fields: dict[str, Field] = {"feats": Features(place, label, "_" if "_" in values else "")}
    for layer, names in (("upos", ("upostag", "upos")), ("tag", ("xpostag", "xpos"))):
        for name in filter(keys.__contains__, names):
            fields[layer] = Keyed(place, keys[name], label)
    return fields
