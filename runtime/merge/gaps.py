"""List every place where a merge's inputs do not pair up, one on each line."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ..corpus.gaps import Gap
from ..errors import Pathname
from ..output import open_output


@contextmanager
def listing_gaps(path: Pathname) -> Iterator[Callable[[Gap], object]]:
    """Gives the `on_gap` of `merge`. The list appears at `path` only when the block ends well."""
    with open_output(path) as file:
        yield lambda gap: file.write(f"{gap}\n".encode(errors="surrogateescape"))
