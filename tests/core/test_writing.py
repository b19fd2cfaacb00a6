"""A write keeps the mode and owner of a file, and loses nothing if it fails or meets another."""

import errno
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.project import SEEIT, posix_only
from tests.support.settings import BLOCK, CLAUDE, claude


def test_two_runs_at_once_write_each_line_once(repo):
    repo.write({".env": "", CLAUDE: claude("a"), ".cursorignore": "a\n"})
    runs = [subprocess.Popen([*SEEIT, "protect", "--write"], stdout=subprocess.DEVNULL) for _ in range(3)]
    assert [run.wait() for run in runs] == [0] * 3
    assert [repo.read(file).count(".env") for file in (CLAUDE, ".cursorignore", "seeit.toml")] == [1] * 3


@posix_only
def test_a_request_to_stop_waits_until_the_files_are_written(repo):
    script = (
        "import os, sys; from seeit.cli.main import run; replace = os.replace;"
        "os.replace = lambda *paths: (os.kill(os.getpid(), 15), replace(*paths)); run(['protect', '--write'])"
    )
    repo.write({".env": "", CLAUDE: claude("a"), ".cursorignore": ""})
    assert subprocess.run([sys.executable, "-c", script]).returncode == -signal.SIGTERM
    assert (list(repo.root.rglob(".seeit-*")), ".env" in repo.read(CLAUDE)) == ([], True)


@posix_only
def test_the_mode_is_kept_and_no_link_is_written_through(repo):
    repo.write({BLOCK: "./a\n", "shared": "./b\n", "web/x": ""})
    Path(BLOCK).chmod(0o640)
    Path("web", BLOCK).symlink_to("../shared")
    assert repo.run("check", "--fix").code == 1
    assert (repo.read(BLOCK), Path(BLOCK).stat().st_mode & 0o777, repo.read("shared")) == (
        "/a\n",
        0o640,
        "./b\n",
    )


def test_a_full_disk_loses_nothing(repo, monkeypatch):
    files = {BLOCK: "./a\n", "web/.cursorignore.txt": "b\n"}
    repo.commit(files)
    calls = iter([None, OSError(errno.ENOSPC, "No space left on device")])

    def fsync(descriptor):
        if error := next(calls):
            raise error

    monkeypatch.setattr(os, "fsync", fsync)
    result = repo.run("check", "--fix")
    assert (result.code, "no space left" in result.err, repo.git("status", "--porcelain")) == (2, True, "")


def test_an_edit_made_while_it_runs_is_kept(repo, monkeypatch):
    repo.commit({BLOCK: "./a\n"})
    monkeypatch.setattr(os, "fsync", lambda descriptor: repo.write({BLOCK: "./a\nmine\n"}))
    result = repo.run("check", "--fix")
    assert (result.code, "was changed" in result.err, repo.read(BLOCK)) == (2, True, "./a\nmine\n")


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="only root can give a file away")
def test_the_owner_is_kept(repo):
    os.chown(repo.write({BLOCK: "./a\n"}).root / BLOCK, 1234, 1234)
    repo.run("check", "--fix")
    assert (repo.read(BLOCK), os.stat(BLOCK).st_uid, os.stat(BLOCK).st_gid) == ("/a\n", 1234, 1234)
