"""Cached rules are never stale, and a cache that fails changes no result."""

import os
import shutil
import threading
import time
from pathlib import Path

import pytest
from review_cases import PAIR, RULES, TABLE

import metatag
from metatag.compiler import build, cache
from metatag.compiler.load import load_rules
from metatag.grammar.diagnostics import RuleError

ONE, TWO = "ELSE Tagger = Tagger1\n", "ELSE Tagger = Tagger2\n"
ROW = "Sl Preposition Case=locative\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("METATAG_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "cache/compiled-rules"


@pytest.fixture
def compiled(monkeypatch):
    """The path of each file that has been compiled."""
    paths, to_program = [], build.to_program

    def counting(rules, *args, **options):
        paths.append(rules.path)
        return to_program(rules, *args, **options)

    monkeypatch.setattr(build, "to_program", counting)
    return paths


def winner(rules):
    return load_rules(rules).module["decide"]({}).tagger


def edit_unseen(path, old, new):
    """Change a file, but neither its size nor its date."""
    status = path.stat()
    path.write_text(path.read_text().replace(old, new))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert path.stat().st_size == status.st_size


def test_a_second_merge_gives_the_same_without_the_compiler(run):
    profiled = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    first, second = (run("merge", *PAIR, "--rules", RULES, env=profiled) for _ in range(2))
    assert first.stdout == second.stdout
    for library in ("lark", "jinja2"):
        assert f" {library}\n" in first.stderr and f" {library}\n" not in second.stderr


def test_an_edit_is_seen_whatever_the_date(write, compiled):
    rules = write("my.rules", ONE)
    assert [winner(rules), winner(rules), len(compiled)] == [1, 1, 1]
    edit_unseen(rules, "Tagger1", "Tagger2")
    assert [winner(rules), winner(rules), len(compiled)] == [2, 2, 2]


@pytest.mark.parametrize("given", [None, "t.tbl"])
def test_an_edit_of_the_tag_table_is_seen(write, compiled, given):
    table = write("t.tbl", ROW)
    rules = write("my.rules", "TAGSET t.tbl\nIF Case_1 = locative THEN Tagger = Tagger2\n" + ONE)
    assert load_rules(rules, given).files == load_rules(rules, given).files
    assert len(compiled) == 1
    edit_unseen(table, "locative", "genitive")
    with pytest.raises(RuleError, match="locative"):
        load_rules(rules, given)


@pytest.mark.parametrize(
    ("line", "content"),
    [
        ('INCLUDE "named"', "IF Word = old THEN Tagger = Tagger2"),
        ('INCLUDE "sub/outer"', "IF Word = old THEN Tagger = Tagger2"),
        ('SET Some FROM "named"\nIF Word IN Some THEN Tagger = Tagger2', "old"),
        ('LEXICON "named"\nIF Listed_2 = yes THEN Tagger = Tagger2', "old\told\tNN"),
    ],
)
def test_an_edit_of_any_named_file_is_seen(write, compiled, monkeypatch, line, content):
    write("sub/outer", 'INCLUDE "../named"\n')
    named, rules = write("named", content + "\n"), write("my.rules", f"{line}\n{ONE}")
    old = load_rules(rules).source
    assert (load_rules(rules).source, len(compiled)) == (old, 1)
    edit_unseen(named, "old", "new")
    new = load_rules(rules).source
    monkeypatch.setenv("METATAG_CACHE", "off")
    assert old != new == load_rules(rules).source


def test_a_link_that_now_leads_elsewhere_is_seen(write, tmp_path):
    first, second = write("a", "IF Word = a THEN XPOS = A\n"), write("b", "IF Word = a THEN XPOS = A\n")
    rules, link = write("my.rules", 'INCLUDE "a"\nINCLUDE "link"\n'), tmp_path / "link"
    for target, count in [(first, 1), (second, 2), (first, 1)]:
        link.unlink(missing_ok=True)
        link.symlink_to(target)
        assert len(load_rules(rules).corrections.rules) == count


@pytest.mark.parametrize(("name", "given"), [("UD", None), ("gone.tbl", TABLE)])
def test_rules_are_cached_whose_tagset_names_no_file(write, compiled, name, given):
    rules = write("my.rules", f"TAGSET {name}\n{ONE}")
    assert load_rules(rules, given).source == load_rules(rules, given).source
    assert len(compiled) == 1


def test_a_named_file_that_has_gone_is_an_error(write):
    table, rules = write("t.tbl", ROW), write("my.rules", "TAGSET t.tbl\n" + ONE)
    load_rules(rules)
    table.unlink()
    with pytest.raises(RuleError, match="cannot read"):
        load_rules(rules)


def test_equal_rules_in_two_folders_keep_their_own_tables(write, monkeypatch, tmp_path):
    for case in ("locative", "genitive"):
        write(f"{case}/t.tbl", ROW.replace("locative", case))
        monkeypatch.chdir(write(f"{case}/my.rules", "TAGSET t.tbl\n" + ONE).parent)
        assert load_rules("my.rules").tagset.describe("Sl")["Case"] == case


def test_cached_rules_still_protect_their_table(write):
    shutil.copy(TABLE, "t.tbl")
    rules = write("my.rules", "TAGSET t.tbl\n" + ONE)
    metatag.merge(PAIR, rules, "out.xml")
    with pytest.raises(metatag.Error, match="replace an input"):
        metatag.merge(PAIR, rules, "t.tbl")


def test_a_pruned_tree_does_not_stand_for_the_whole(write):
    tree = write("tree.txt", "POS_1 = N => Tagger1 (0.9)\n\tPOS_2 = V => Tagger1 (0.8)\n")
    assert len(load_rules(tree, every_rule=False).rules) < len(load_rules(tree).rules)


def test_a_file_saved_while_it_is_compiled_is_not_stored(write, monkeypatch):
    table, rules = write("t.tbl", ROW), write("my.rules", "TAGSET t.tbl\n" + ONE)
    to_program = build.to_program

    def then_save(*args, **options):
        program = to_program(*args, **options)
        # File times advance in ticks.
        time.sleep(0.02)
        table.write_text(ROW.replace("locative", "genitive"))
        return program

    monkeypatch.setattr(build, "to_program", then_save)
    assert [load_rules(rules).tagset.describe("Sl")["Case"] for _ in range(2)] == ["locative", "genitive"]


def test_another_build_of_metatag_has_its_own_entries(write, run, folder, tmp_path):
    root, copy = Path(metatag.__file__).parent, tmp_path / "metatag"
    for name in ("grammar", "compiler", "runtime"):
        shutil.copytree(root / name, copy / name)
    shutil.copy(root / "__init__.py", copy)
    write("my.rules", ONE)
    script = "from metatag.compiler.load import load_rules; print(load_rules('my.rules').source)"
    assert "# new" not in run("-c", script, command="python").stdout
    with (copy / "compiler/targets/templates/module.py.jinja").open("a") as template:
        template.write("# new\n")
    assert "# new" in run("-c", script, command="python").stdout


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-50], lambda data: data.replace(b"FORMAT", b"FORMAS")]
)
def test_a_damaged_entry_is_replaced(write, folder, compiled, damage):
    rules = write("my.rules", TWO)
    winner(rules)
    [entry] = folder.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert [winner(rules), winner(rules), len(compiled)] == [2, 2, 2]


def test_a_folder_that_cannot_be_made_changes_nothing(write):
    write("cache", "a file")
    assert winner(write("my.rules", TWO)) == 2


def test_an_entry_that_cannot_be_written_changes_nothing(write, folder):
    rules = write("my.rules", TWO)
    winner(rules)
    [entry] = folder.iterdir()
    entry.unlink()
    entry.mkdir()
    assert winner(rules) == 2


def test_only_a_private_folder_is_used(write, folder, compiled):
    rules = write("my.rules", ONE)
    winner(rules)
    assert folder.stat().st_mode & 0o777 == 0o700
    folder.chmod(0o777)
    assert [winner(rules), len(compiled)] == [1, 2]


def test_it_can_be_turned_off(write, monkeypatch, compiled, tmp_path):
    monkeypatch.setenv("METATAG_CACHE", "off")
    rules = write("my.rules", ONE)
    assert [winner(rules), winner(rules), len(compiled)] == [1, 1, 2]
    assert list(tmp_path.iterdir()) == [rules]


def test_by_default_it_is_in_the_users_cache_folder(write, monkeypatch, tmp_path):
    monkeypatch.delenv("METATAG_CACHE")
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    winner(write("my.rules", ONE))
    assert len(list(tmp_path.glob("home/**/metatag/compiled-rules/*"))) == 1


def test_rules_from_a_pipe_are_read_once(tmp_path):
    os.mkfifo(pipe := tmp_path / "my.rules")
    for text, expected in [(ONE, 1), (TWO, 2)]:
        threading.Thread(target=pipe.write_text, args=[text]).start()
        assert winner(pipe) == expected


@pytest.mark.parametrize("limit", ["MAX_ENTRIES", "MAX_BYTES"])
def test_the_entry_unused_for_longest_goes(write, folder, monkeypatch, compiled, limit):
    first, second, third = (write(f"{name}.rules", ONE) for name in "abc")
    winner(first), winner(second)
    for entry in folder.iterdir():
        os.utime(entry, (0, 0))
    monkeypatch.setattr(cache, limit, 2 if limit == "MAX_ENTRIES" else 2.5 * entry.stat().st_size)
    for rules in (first, third, first, third, second):
        winner(rules)
    assert compiled == [*map(str, (first, second, third, second))]
    assert len(list(folder.iterdir())) == 2
