"""Choose among the `<ALT>` readings of a HAREM alignment file."""

from .blocks import select_alternatives

__all__ = ["select_alternatives"]
