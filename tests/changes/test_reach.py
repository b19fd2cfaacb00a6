"""The trial's two fast paths give what the slow ones give."""

import pytest

from tests.support.planted import ENV
from tests.support.project import write_files

PROJECT = {
    ".cursorignore": "*.log\nkeys/\n",
    ".gitignore": "*.tmp\n",
    "CLAUDE.md": "Use tabs.\n",
    **dict.fromkeys([".env", "a/b/.ENV.local", "a/.env.d/x", "node_modules/m/.env", "keys/a/.env"], ENV),
    **dict.fromkeys(["a/.env.example", "a/b/c.log", "c/d/e.tmp", "keys/a/b.txt"], "text\n"),
}
COMMANDS = [["protect"], ["check"], ["explain", ".env", "a/b/c.log", "c/d/e.tmp", "keys/a/", "keys/a/b.txt"]]


@pytest.mark.parametrize("own_settings", [{}, {".config/git/ignore": "c/\n*.txt\n"}], ids=["none", "some"])
def test_skipping_folders_and_equal_views_changes_no_output(repo, home, monkeypatch, own_settings):
    repo.write(PROJECT)
    write_files(home, own_settings)
    fast = [repo.json(*command) for command in COMMANDS]
    assert fast[0]["edits"]
    monkeypatch.setattr("seeit.changes.reach._folder_filter", lambda *_: lambda folder: True)
    monkeypatch.setattr("seeit.ignore.evaluator.Evaluator.stands_for", lambda *_: False)
    assert [repo.json(*command) for command in COMMANDS] == fast
