import os
import random
import shutil
import signal
import subprocess
import sys
import time
from itertools import count
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def seeds():
    """`seeds(n)` yields 0 to n - 1. With METATAG_FUZZ=SECONDS, new seeds follow for that much CPU time."""

    def seeds(usual):
        yield from range(usual)
        if seconds := float(os.environ.get("METATAG_FUZZ") or 0):
            end, first = time.process_time() + seconds, random.SystemRandom().randrange(usual, 10**12)
            for seed in count(first):
                if time.process_time() > end:
                    print(f"{seed - first:,} more seeds, from {first}")
                    return
                yield seed

    return seeds


@pytest.fixture
def chunked(monkeypatch):
    """`chunked(seed)` has files read in pieces of a random size."""

    def chunked(seed):
        size = random.Random(seed).choice([1, 7, 60, 300, 50_000])
        monkeypatch.setattr("metatag.runtime.formats.tei.reader._SAMPLE", 1)
        monkeypatch.setattr("metatag.runtime.formats.reader.CHUNK", size)
        monkeypatch.setattr("metatag.runtime.formats.reader._FIRST_CHUNK", size)

    return chunked


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """`-m fuzz` selects the tests that METATAG_FUZZ prolongs."""
    for item in items:
        if "seeds" in item.fixturenames:
            item.add_marker("fuzz")


def pytest_configure(config):
    config.addinivalue_line("markers", "fuzz: a property test that METATAG_FUZZ prolongs")


@pytest.fixture(scope="session")
def data():
    """The folder of reference data, which docs/architecture.md describes."""
    if not os.environ.get("METATAG_DATA"):
        pytest.skip("METATAG_DATA does not name the reference data")
    return Path(os.environ["METATAG_DATA"]).resolve()


@pytest.fixture(scope="session")
def jos(data):
    """The published 2009 files."""

    class Published:
        tree = data / "jos/decision-tree.txt"
        table = data / "jos/josMSD-18-msd-canon-en.tbl"
        pair = (data / "jos/jos100k-en-test-amebis.xml", data / "jos/jos100k-en-test-tnt.xml")
        tagged = data / "jos/jos100k-en-test-tagged.xml"
        tg3 = data / "jos/jos100k-en.tg3"
        repaired = data / "jos/jos100k-en.repaired.tg3"

    return Published


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        assert os.environ.get("CI") != "true", "Chromium is not on PATH"
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])


@pytest.fixture
def write(tmp_path):
    """Write text or bytes to a file in the test's folder, and return its path."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def run(tmp_path):
    """Run an installed command in the test's folder, and check its exit status."""

    def run(*arguments, status=0, command="metatag", **options):
        line = [Path(sys.executable).with_name(command), *map(str, arguments)]
        result = subprocess.run(line, cwd=tmp_path, capture_output=True, encoding="utf-8", **options)
        assert "Traceback" not in result.stderr, result.stderr
        assert result.returncode == status, result.stderr
        return result

    return run


@pytest.fixture(autouse=True, scope="session")
def own_cache(tmp_path_factory):
    """Compiled rules stay out of the user's cache."""
    os.environ["METATAG_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(autouse=True, scope="session")
def interruptible():
    """A shell starts background jobs deaf to Ctrl-C, which the commands under test would inherit."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
