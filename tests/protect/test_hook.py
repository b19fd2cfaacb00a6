"""`seeit protect --hook`. Git itself runs the hooks."""

import os
import subprocess
import sys

import pytest
import yaml

from tests.support.project import needs_git, posix_only

pytestmark = [needs_git, posix_only]
HOOK, CONFIGURATION = ".git/hooks/pre-commit", ".pre-commit-config.yaml"
INSTALL = ("protect", "--write", "--hook")


@pytest.fixture
def repo(repo, monkeypatch):
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"])
    return repo.commit({".gitignore": ".env\n"}).write({".env": "A=1\n"})


def commit(repo, files=()):
    repo.write(dict(files)).git("add", "-A")
    command = ["git", "commit", "-qm", "change", "--allow-empty"]
    done = subprocess.run(command, cwd=repo.root, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def with_script(repo, name, text):
    (repo.write({name: text}).root / name).chmod(0o755)
    return repo


def stops_an_exposure(repo):
    code, said = commit(repo, {".cursorignore": ""})
    return code != 0 and ".env" in said


def test_a_clean_commit_prints_nothing_and_an_exposure_is_stopped(repo):
    assert repo.run(*INSTALL, "--assistant", "all").code == 0
    assert commit(repo) == commit(repo, {"src/a.ts": "export {}\n"}) == (0, "")
    assert stops_an_exposure(repo)


def test_it_is_written_only_when_asked_and_only_once(repo):
    assert repo.json("protect", "--hook")["hook"]["installed"] is False
    assert not (repo.root / HOOK).exists()
    for _ in range(2):
        assert repo.json(*INSTALL)["hook"]["installed"] is True
    assert repo.read(HOOK).count("--staged") == 1


@pytest.mark.parametrize(
    "script",
    [
        "#!/bin/sh\necho old hook\nexit 0\n",
        "#!/usr/bin/env bash\nexec echo old hook",
        "echo old hook\n",
        f"#!{sys.executable}\nprint('old hook')\n",
    ],
    ids=["sh", "exec", "no first line", "python"],
)
def test_a_hook_that_is_there_goes_on_running(repo, script):
    assert with_script(repo, HOOK, script).run(*INSTALL).code == 0
    assert commit(repo) == (0, "old hook\n")
    assert stops_an_exposure(repo)


@pytest.mark.parametrize("script", ["#!/bin/sh\nexit 3\n", f"#!{sys.executable}\nraise SystemExit(3)\n"])
def test_a_hook_that_is_there_can_still_stop_a_commit(repo, script):
    with_script(repo, HOOK, script).run(*INSTALL)
    assert commit(repo)[0] != 0


def test_a_hook_that_was_switched_off_is_not_switched_on(repo):
    result = repo.write({HOOK: "#!/bin/sh\nexit 3\n"}).run(*INSTALL)
    assert (result.code, "switched off" in result.out) == (1, True)
    assert (repo.read(HOOK), os.access(repo.root / HOOK, os.X_OK)) == ("#!/bin/sh\nexit 3\n", False)


def test_a_hook_that_is_committed_names_no_path_of_this_machine(repo):
    with_script(repo, ".husky/_/pre-commit", '#!/bin/sh\nsh -e "$(dirname "$0")/../pre-commit"\n')
    repo.write({".husky/pre-commit": "echo old hook\n"}).git("config", "core.hooksPath", ".husky/_")
    repo.run(*INSTALL)
    assert repo.read(".husky/pre-commit") == "seeit check --staged || exit $?\necho old hook\n"
    assert commit(repo) == (0, "old hook\n")
    assert stops_an_exposure(repo)


def test_hooks_that_other_repositories_share_are_left_alone(repo, home):
    repo.git("config", "--global", "core.hooksPath", str(home / "hooks"))
    result = repo.run(*INSTALL)
    assert (result.code, "core.hooksPath" in result.out, (home / "hooks").exists()) == (1, True, False)


def test_a_project_in_a_subfolder_is_the_one_that_is_checked(repo):
    repo.write({"web/.env": "A=1\n"}).run(*INSTALL, "--root", "web")
    assert commit(repo) == (0, "")
    assert commit(repo, {"web/.cursorignore": ""})[0] != 0


OWN = "- repo: local\n  hooks:\n  - {id: own, name: own, entry: 'true', language: system}\n"


@pytest.mark.parametrize(
    "text",
    [
        "repos: []\n",
        "repos:\n" + OWN,
        "# Our hooks\nrepos:  # in order\n\n  # first\n"
        + "".join(f"    {line}\n" for line in OWN.splitlines()),
        f"fail_fast: true\nrepos:\n{OWN}".replace("\n", "\r\n"),
        f"\ufeffrepos:\n{OWN}",
    ],
    ids=["empty", "flush", "comments", "crlf", "byte order mark"],
)
def test_it_goes_into_the_configuration_of_pre_commit(repo, text):
    repo.write({CONFIGURATION: text})
    assert "pre-commit install" in repo.run(*INSTALL).out
    repo.run(*INSTALL)
    edited = yaml.safe_load(repo.read(CONFIGURATION))
    assert edited["repos"].pop(0)["hooks"][0]["entry"] == "seeit check --staged"
    assert edited == yaml.safe_load(text)
    assert all(repo.read(CONFIGURATION).count(each) == text.count(each) for each in ("#", "\ufeff"))
    assert not (repo.root / HOOK).exists()


def test_the_real_pre_commit_runs_it(repo):
    repo.write({CONFIGURATION: "repos:\n" + OWN}).run(*INSTALL)
    subprocess.run([sys.executable, "-m", "pre_commit", "install"], check=True, capture_output=True)
    assert commit(repo)[0] == 0
    assert stops_an_exposure(repo)


def test_a_configuration_of_another_form_is_left_as_it_is(repo):
    text = "{repos: []}\n"
    result = repo.write({CONFIGURATION: text}).run(*INSTALL)
    assert (result.code, "`repos:`" in result.out, repo.read(CONFIGURATION)) == (1, True, text)
