"""What a reader makes of a file."""

from contextlib import ExitStack

from metatag.runtime.formats.detect import open_views
from metatag.runtime.formats.reader import Options


def read(path, *names, view=1, **options):
    """For each token, `word`, `start`, its `whole` tag, or a field's value, which is None without a place."""
    rows = []
    with ExitStack() as stack:
        views = open_views(path, Options(**options))
        for reader in views.values():
            stack.callback(reader.close)
        reader = views[view]
        for block in reader.blocks():
            columns = {name: reader.read(field, block.tokens) for name, field in reader.fields.items()}
            columns |= {
                "word": list(map(reader.spell, block.words)),
                "start": reader.starts(block.gaps, block.tokens, block.previous),
            }
            columns["whole"] = block.tags
            rows += zip(*(columns.get(name, [None] * len(block.tokens)) for name in names), strict=True)
    return [row[0] for row in rows] if len(names) == 1 else rows


def tabbed(*lines):
    """Lines with a tab for each space, and a space for each `~`."""
    return "".join(line.replace(" ", "\t").replace("~", " ") + "\n" for line in lines)
