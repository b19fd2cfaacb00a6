"""Untrusted repositories, limits and faults. A regression shows as a hang; the benchmark has times."""

import errno
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.project import disputed, linux_only, needs_git, posix_only

BLOCK = ".cursorignore"


@posix_only
@pytest.mark.parametrize("place", [BLOCK, f"lib/{BLOCK}"])
@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (getattr(os, "mkfifo", None), "a pipe"),
        (os.mkdir, "a folder"),
        (lambda path: os.symlink("/dev/zero", path), "a device"),
        (lambda path: os.symlink(BLOCK, path), "a symlink loop"),
        (lambda path: os.symlink("nowhere", path), "a symlink to nothing"),
    ],
)
def test_something_else_in_an_ignore_files_place(repo, place, make, cause):
    repo.touch("lib/a")
    make(place)
    assert disputed(repo.answer("lib/a")) == {"blocked"}
    assert cause in repo.run("lib/a").out
    assert f"{place}: it is {cause}" in repo.run("scan").err
    assert repo.rules() == [("bad-encoding", "error")]


@posix_only
def test_a_pipe_as_the_file_itself_is_not_waited_for(repo):
    os.mkfifo("pipe")
    assert repo.answer("pipe", "--prompt", "find some_symbol", "--mention", "pipe")["access"] == "findable"


def test_utf_16_fails_as_it_does_in_cursor_and_the_cause_is_named(repo):
    result = repo.write({BLOCK: "key\n".encode("utf-16")}).run("key")
    assert ("would be findable" in result.out, "UTF-16" in result.err) == (True, True)


@pytest.mark.parametrize(
    ("text", "limit"),
    [("#" * (10 * 2**20 + 1), "10 MB"), ("a\n" * 100_001, "100,000 lines")],
    ids=["bytes", "lines"],
)
@pytest.mark.parametrize("command", ["a", "scan", "check"])
def test_an_ignore_file_past_a_limit_is_refused(repo, text, limit, command):
    result = repo.write({BLOCK: text}).run(command)
    assert (result.code, limit in result.err) == (2, True)


def test_a_path_past_the_limit_is_refused(repo):
    assert "2,000 levels" in repo.run("a/" * 2001).err


@pytest.mark.parametrize(
    ("text", "path", "access"),
    [
        ("*a" * 30 + "b", "a" * 200, "findable"),
        ("*[a]?" * 30 + "b", "a" * 200 + "b", "blocked"),
        ("**/a/" * 20 + "b", "a/" * 200 + "c", "findable"),
        ("".join(f"*x{number}?*\n" for number in range(50_000)), "x49999y", "blocked"),
        ("*\n!*/\n", "a/" * 1500 + "b", "blocked"),
    ],
    ids=["stars", "stars in a regex", "double stars", "lines", "levels"],
)
def test_hostile_patterns_below_the_limits(repo, text, path, access):
    assert repo.write({BLOCK: text}).access([path]) == {path: access}


@linux_only
def test_a_tree_1500_levels_deep(repo):
    deep = "a/" * 1500
    subprocess.run(["mkdir", "-p", deep], check=True)
    try:
        Path(deep, "key").touch()
        repo.write({BLOCK: "key\n"})
        assert repo.everything()[f"{deep}key"] == repo.answer(f"{deep}key")["access"] == "blocked"
        assert [
            repo.run(*command).code
            for command in (["scan", "--tree", "--depth", "2000"], ["check"], ["diff"])
        ] == [0] * 3
    finally:
        subprocess.run(["rm", "-rf", "a"], check=True)


@needs_git
def test_folders_that_vanish_or_close_in_mid_scan(repo, monkeypatch):
    repo.touch("closed/a", "gone/a", "open/a")
    scandir = os.scandir

    def unreliable(path):
        if str(path).endswith("closed/"):
            shutil.rmtree("gone", ignore_errors=True)
            raise PermissionError(errno.EACCES, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", unreliable)
    report = repo.json("scan")
    assert ([each["path"] for each in report["files"]], report["notices"]) == (
        ["open/a"],
        ["cannot read closed/: permission denied"],
    )
    untracked = repo.run("check")
    assert (untracked.code, "cannot read closed/" in untracked.err) == (0, True)
    repo.git("add", "closed")
    assert repo.run("check").code == 2


@pytest.mark.parametrize("command", ["a", "scan", "check", "diff", "protect"])
def test_a_bare_repository(folder, command):
    folder.git("init", "-q", "--bare")
    result = folder.run(command)
    assert (result.code, "bare repository" in result.err) == (2, True)


def test_a_corrupt_index_is_not_a_pass(repo):
    result = repo.commit({"a": ""}).write({".git/index": "garbage"}).run("check")
    assert (result.code, "git cannot read" in result.err) == (2, True)


@needs_git
def test_corrupt_git_configuration_is_named(repo):
    assert "not valid git configuration" in repo.write({".git/config": "[core\n"}).run("a").err


def test_other_surprises_in_an_ignore_file_are_named(repo):
    assert "CR alone" in repo.write({BLOCK: "a\rb\r"}).run("a").err
    assert "accents are encoded another way" in repo.write({BLOCK: "cafe\u0301\n"}).run("caf\u00e9").out
