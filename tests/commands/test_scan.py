import io
import json
import os
import subprocess
import sys
from collections import Counter
from random import Random

import pytest

from seeit.cli import streams
from tests.support.project import SEEIT, linux_only
from tests.support.random_rules import NAMES, ODD_NAMES, folders_of, random_file, random_tree


@pytest.fixture
def shop(repo):
    repo.write({".cursorignore": "vault/\n*.sql\n", ".gitignore": "out/\n"})
    return repo.touch("vault/a", "vault/b", "out/a", "db/a.sql", "db/b.sql", "db/c.py", ".env", "lib/a.py")


@linux_only
@pytest.mark.parametrize("seed", range(25))
def test_scan_and_explain_agree_on_every_file(repo, seed, monkeypatch):
    monkeypatch.setattr("seeit.core.limits.ADVISED_PATHS", 5)
    random = Random(seed)
    paths = random_tree(
        random, [*random.sample(NAMES + ODD_NAMES, 5), "node_modules", "x.png"], size=40 if seed % 2 else 400
    )
    for name in (".cursorignore", ".gitignore", ".ignore", ".cursorindexingignore"):
        repo.write(
            {
                f"{folder}/{name}": random_file(random, odd=True)
                for folder in [".", *random.sample(sorted(folders_of(paths)), 2)]
            }
        )
    scanned = repo.touch(*paths).json("scan", "--all")["files"]
    explained = repo.json("--stdin", "-z", stdin="\0".join(each["path"] for each in scanned).encode())[
        "files"
    ]
    assert {each["path"] for each in scanned} >= set(paths)
    for entry, answer in zip(scanned, explained, strict=True):
        deciding = answer["reasons"][0] if answer["access"] != "findable" else {}
        assert entry["access"] == answer["access"]
        assert all(entry[key] == deciding.get(key) for key in ("stage", "file", "line", "pattern"))


def test_an_excluded_folder_is_one_entry_unless_all(shop):
    report = shop.json("scan")
    assert report["counts"] == {"blocked": 2, "hidden": 1, "findable": 4, "folders_not_entered": 2}
    assert [each["path"] for each in report["files"] if each["path"].endswith("/")] == ["out/", "vault/"]
    assert "The counts leave out 2 excluded folders" in shop.run("scan").out
    assert Counter(shop.everything().values()) == {"blocked": 4, "hidden": 2, "findable": 4}


def test_the_summary_has_the_heaviest_rule_the_secrets_and_each_dispute_once(shop):
    out = shop.write({".cursorindexingignore": "*.txt\n"}).touch("a.png", "a.txt", "b.txt").run("scan").out
    assert out.index("*.sql") < out.index("vault/")
    assert "hidden  .env" in out
    assert (out.count("no longer work."), out.count("default list.")) == (1, 0)


def test_list_tree_and_a_subfolder(shop):
    assert shop.run("scan", "db", "--list", "blocked").out == "db/a.sql\ndb/b.sql\n"
    assert shop.run("scan", "--list", "hidden", "-z").out == ".env\0out/\0"
    tree = shop.run("scan", "--tree", "--color", "always").out
    assert "2 blocked, 1 findable" in next(line for line in tree.splitlines() if "db/" in line)
    assert "\x1b[31ma.sql" in tree
    assert [shop.run("scan", folder, "--fail-on", "blocked").code for folder in ("db", "lib")] == [1, 0]


def test_sources_are_found_absent_or_unreadable(shop):
    shop.touch("lib/.gitignore", ".ignore/x")
    status = {each["path"]: each["status"] for each in shop.json("sources")["sources"]}
    assert [status[path] for path in ("lib/.gitignore", ".rgignore", ".ignore")] == [
        "found",
        "absent",
        "unreadable",
    ]
    assert any(path.endswith("state.vscdb") for path in status)


def test_progress_shows_on_a_terminal_and_is_wiped(monkeypatch):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr("sys.stderr", terminal)
    monkeypatch.setattr(streams, "_QUIET_SECONDS", 0)
    with streams.progress() as update:
        update("1,234 files")
    assert "1,234 files" in terminal.getvalue()
    assert terminal.getvalue().endswith(" \r")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux shares work among processes")
@pytest.mark.parametrize("options", [(), ("--all",), ("--assistant", "all")])
def test_sharing_the_walk_among_processes_changes_nothing(repo, options):
    repo.write({".cursorignore": "a*/\n", "b/.gitignore": "é\n"})
    folders = [f"{top}/{number}/" for top in ("a", "a-b", "b", "b-a") for number in range(150)]
    repo.touch(*(f"{folder}deep/{name}" for folder in folders for name in ("é", ".env")))
    # A notice must get back from whichever process meets its cause.
    repo.write({f"{folder}.gitignore": "one\rtwo\r" for folder in folders[-150::10]})
    command, one_core = [*SEEIT, "scan", *options, "--format", "json"], [min(os.sched_getaffinity(0))]
    shared = json.loads(subprocess.check_output(command))
    alone = json.loads(subprocess.check_output(command, preexec_fn=lambda: os.sched_setaffinity(0, one_core)))
    assert shared == alone
    assert sum("CR alone" in notice for notice in shared["notices"]) == 15
