"""Join the layers that a reader finds in a token into its tag, once for each way of writing them."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

from ..cache import Cache
from ..tags.layers import NO_FEATS, tag_of

#: The fields that hold the layers of a tag, in their order.
TAG_FIELDS = ("upos", "feats", "tag")
#: What `--tag-attr` may say in place of an attribute, in any format, and the fields that are then read.
LAYER_OPTIONS = {"xpos": ("tag",), "upos": ("upos",), "feats": ("feats",), "ud": ("upos", "feats")}

#: A token's value in each of `TAG_FIELDS`. It is None where the file has no such field.
Found = tuple[str | None, ...]


class Tags:
    """A token without features has the empty list of them, but only in a file that gives features.

    The reader says whether the file's start has any. If not, the file gives them from its first one on.
    """

    def __init__(self, wanted: tuple[str, ...], decode: Callable[[Any], Found]) -> None:
        self._wanted = wanted
        self._decode = decode
        self.gives_features = False
        self._known: Cache[Any, str] = Cache(self.of)

    def each(self, written: Iterable[Any]) -> list[str]:
        return self._known.each(written)

    def of(self, written: Any) -> str:
        found = self._decode(written)
        if found[1] and not self.gives_features:
            self.gives_features = True
            self.forget()
        return _joined(found, self._wanted, self.gives_features)

    def forget(self) -> None:
        self._known.clear()

    def close(self) -> None:
        """The memo refers back to the reader, and the cycle would keep both until a collection."""
        self._decode = tuple
        self._known = Cache(str)


@lru_cache(maxsize=1 << 14)
def _joined(found: Found, wanted: tuple[str, ...], gives_features: bool) -> str:
    upos, feats, xpos = found
    is_tagged = bool(upos or xpos) or (upos is None and xpos is None)
    if feats == "" and gives_features and is_tagged:
        feats = NO_FEATS
    return tag_of(
        value if value and name in wanted else "" for name, value in zip(TAG_FIELDS, (upos, feats, xpos))
    )
