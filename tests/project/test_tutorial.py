"""Follow docs/tutorial.md from an empty folder: run its commands, make its edits, and compare the output."""

from manual import Reader


def test_the_tutorial(tmp_path):
    reader = Reader(tmp_path)
    reader.follow("docs/tutorial.md")
    assert [each for each in reader.statuses if each.endswith("1")] == ["metatag check: 1", "metatag diff: 1"]
    assert reader.statuses[-1] == "metatag eval: 0"
    assert "1 harmful rule" in (reader.folder / "report.html").read_text("utf-8")
