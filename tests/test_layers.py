"""Each folder imports only the folders below it."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
ALLOWED = {
    "grammar": set(),
    "runtime": set(),
    "compiler": {"grammar", "runtime"},
    "learning": {"grammar", "runtime", "compiler"},
}


@pytest.mark.parametrize("folder", ALLOWED)
def test_imports_point_down(folder):
    imported = set()
    for path in (ROOT / folder).rglob("*.py"):
        depth = len(path.relative_to(ROOT).parts)
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                assert not (node.module or "").startswith("metatag"), f"{path} must import relatively"
                if node.level == depth:
                    imported.add(node.module.partition(".")[0])
    assert imported == ALLOWED[folder]
