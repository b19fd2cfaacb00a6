import errno
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.project import SEEIT, linux_only, needs_git
from tests.support.settings import BLOCK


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
    assert ([file["path"] for file in report["files"]], report["notices"]) == (
        ["open/a"],
        ["cannot read closed/: permission denied"],
    )
    untracked = repo.run("check")
    assert (untracked.code, "cannot read closed/" in untracked.err) == (0, True)
    repo.git("add", "closed")
    assert repo.run("check").code == 2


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
