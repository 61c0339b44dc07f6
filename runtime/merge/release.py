"""Which metatag this is. Two commits can have one version number, so the code is digested too."""

import hashlib
from functools import cache
from importlib.metadata import version
from pathlib import Path


@cache
def release() -> str:
    """As in "metatag 0.1.0, build 1a2b3c4d". Two installs with the same answer merge alike."""
    runtime = Path(__file__).parents[1]
    # Text mode evens out the line ends of a Windows checkout.
    sources = sorted(path.read_text("utf-8") for path in runtime.rglob("*.py"))
    build = hashlib.sha256("".join(sources).encode()).hexdigest()[:8]
    return f"metatag {version('metatag')}, build {build}"
