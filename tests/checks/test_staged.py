"""`check --staged`, and files that other clones will not have."""

import os

import pytest

from tests.support.exposures import BLOCK, EXPOSURES, OLD_WARNINGS
from tests.support.planted import GITHUB


@pytest.mark.parametrize("name", EXPOSURES)
def test_each_exposure_stops_the_commit(repo, name):
    expose, rule = EXPOSURES[name]
    expose(repo.commit(OLD_WARNINGS))
    assert (rule, "error") in repo.rules("--staged")
    assert GITHUB not in repo.run("check", "--staged").out


def test_old_warnings_do_not(repo):
    assert repo.commit(OLD_WARNINGS).run("check", "--strict").code == 1
    repo.write({"README.md": "x", "old.pem": "new", "old.txt": f"{GITHUB}\nmore\n"}).git("add", "-A")
    repo.write({BLOCK: repo.read(BLOCK) + "*.log\n"}).git("add", "-A")
    assert repo.rules("--staged") == []


def test_it_judges_the_index_and_not_the_disk(repo):
    repo.commit({BLOCK: "a\n"}).write({BLOCK: "a # b\n", "notes": GITHUB})
    assert repo.rules("--staged") == []
    repo.git("add", "-A")
    repo.write({BLOCK: "a\n", "notes": ""})
    assert sorted(repo.rules("--staged")) == [("exposed-secret", "error"), ("inline-comment", "error")]


def test_a_secret_may_come_with_its_block_or_be_deleted_with_it(repo):
    repo.write({"a.key": "", BLOCK: "a.key\n"}).git("add", "-A")
    assert repo.rules("--staged") == []
    repo.commit().git("rm", "-q", "a.key")
    repo.write({BLOCK: ""}).git("add", "-A")
    assert repo.rules("--staged") == []


@pytest.mark.parametrize(
    ("how", "why"),
    [
        ("untracked", "is not tracked"),
        ("removed", "has been removed from git"),
        ("ignored", "is git-ignored"),
    ],
)
@pytest.mark.parametrize("options", [[], ["--staged"]])
def test_a_file_that_other_clones_lack_meets_no_expectation(repo, how, why, options):
    repo.commit(
        {"seeit.toml": "[expect]\nblocked = ['vault/']\n", ".gitignore": BLOCK if how == "ignored" else ""}
    )
    repo.write({BLOCK: "vault/\n"})
    if how == "removed":
        repo.commit().git("rm", "-q", "--cached", BLOCK)
    (finding,) = (each for each in repo.findings(*options) if each["rule"] == "expectation")
    assert (finding["severity"], f"{BLOCK} {why}" in finding["message"]) == ("error", True)


def test_plain_check_reads_the_contents_of_changed_files_only(repo):
    repo.commit({"old": GITHUB})
    os.utime("old", (1, 1))
    assert repo.rules() == []
    assert [each["file"] for each in repo.write({"new": GITHUB}).findings()] == ["new"]
    assert [each["file"] for each in repo.commit().findings("--since", "HEAD~")] == ["new"]
