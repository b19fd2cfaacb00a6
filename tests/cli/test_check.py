"""`seeit check` with several folders, a subfolder or one assistant."""

import json

import pytest

from tests.support.project import Project, needs_git
from tests.support.settings import CLAUDE


@pytest.fixture
def several(folder):
    for name, files in {
        "clean": {"a": ""},
        "bad-one": {".cursorignore": "a # b\n"},
        "odd": {"seeit.toml": "["},
    }.items():
        (folder.root / name).mkdir()
        project = Project(folder.root / name)
        project.git("init", "-q")
        project.commit(files)
    return folder


def test_one_table_ends_the_output(several):
    result = several.run("check", "clean", "bad-one/")
    rows = [line.split()[:4] for line in result.out.splitlines()[-2:]]
    assert (result.code, rows) == (1, [["clean", "0", "0", "0"], ["bad-one", "1", "0", "0"]])
    assert several.run("check", "clean").code == 0


@pytest.mark.parametrize("broken", ["odd", "missing"])
def test_a_repository_that_cannot_be_read_is_no_pass_and_stops_no_other(several, broken):
    result = several.run("check", broken, "bad-one", "--format", "json")
    rows = [
        (repository["path"], repository["errors"], bool(repository["failure"]))
        for repository in result.json["repositories"]
    ]
    assert (result.code, rows) == (2, [(broken, 0, True), ("bad-one", 1, False)])
    assert "not checked" in several.run("check", broken, "clean", "--format", "markdown").out


def test_places_are_given_from_the_current_folder(several):
    (issue,) = json.loads(several.run("check", "clean", "bad-one", "--format", "gitlab").out)
    assert issue["location"]["path"] == "bad-one/.cursorignore"


def test_one_policy_serves_all(several):
    several.write({"policy.toml": "[expect]\nblocked = ['*.pem']\n"})
    findings = several.findings("clean", "odd", "--config", "policy.toml")
    assert [(finding["repository"], finding["rule"]) for finding in findings] == [
        ("clean", "expectation"),
        ("odd", "expectation"),
    ]


@needs_git
def test_the_hook_for_one_assistant_does_not_open_the_settings_of_another(repo):
    policy = '[expect]\nblocked = [".env"]\nassistants = ["claude-code"]\n'
    deny = json.dumps({"permissions": {"deny": ["Read(.env)"]}})
    repo.write({"seeit.toml": policy, CLAUDE: deny, ".cursor/sandbox.json": "{"}).commit()
    repo.write({"notes.txt": "hello\n"}).git("add", "notes.txt")
    assert repo.run("check", "--staged", "--assistant", "claude-code").code == 0


def test_a_folder_below_the_top_is_said_to_be_its_own_root(repo):
    assert "without the policy and blocks above it" in repo.touch("src/a.py").run("check", "src").err
