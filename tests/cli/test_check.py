"""`seeit check DIR...`, and what a report says that it covered."""

import json

import pytest

from tests.support.project import Project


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
    rows = [(each["path"], each["errors"], bool(each["failure"])) for each in result.json["repositories"]]
    assert (result.code, rows) == (2, [(broken, 0, True), ("bad-one", 1, False)])
    assert "not checked" in several.run("check", broken, "clean", "--format", "markdown").out


def test_places_are_given_from_the_current_folder(several):
    (issue,) = json.loads(several.run("check", "clean", "bad-one", "--format", "gitlab").out)
    assert issue["location"]["path"] == "bad-one/.cursorignore"


def test_one_policy_serves_all(several):
    several.write({"policy.toml": "[expect]\nblocked = ['*.pem']\n"})
    findings = several.findings("clean", "odd", "--config", "policy.toml")
    assert [(each["repository"], each["rule"]) for each in findings] == [
        ("clean", "expectation"),
        ("odd", "expectation"),
    ]


def test_a_clean_report_names_what_it_covered(repo):
    repo.commit({"seeit.toml": "[expect]\nfindable = ['/a']\n", "CLAUDE.md": "x"})
    out = repo.run("check", "--format", "markdown").out
    for fact in (
        "No findings",
        "shop",
        repo.git("rev-parse", "HEAD").strip(),
        "seeit.toml",
        "Cursor and Claude Code",
    ):
        assert fact in out
    assert "with seeit.toml" in repo.run("check").out
