"""The env file that Gemini CLI loads into its shell. The expected values are from runs of version 0.72.0."""

import json

import pytest

from seeit.assistants.gemini_cli.environment import loaded_env_file
from seeit.core.environment import Environment
from seeit.core.tree import EditedTree
from seeit.core.workspace import Workspace
from tests.conformance.asking import asking
from tests.conformance.cases.gemini_cli import ENVIRONMENT
from tests.conformance.recordings import recording_of
from tests.conformance.suite import Check
from tests.support.project import posix_only, write_files
from tests.support.settings import GEMINI

IGNORING = json.dumps({"advanced": {"ignoreLocalEnv": True}})


def opened(root, **options):
    return Workspace(str(root), Environment.current(), **options)


@posix_only
@pytest.mark.parametrize("case", ENVIRONMENT, ids=lambda case: case.name)
def test_it_is_the_file_whose_value_the_real_program_printed(case):
    recording = recording_of(Check("gemini-cli", "cases", case))
    with asking("gemini-cli", case) as asker:
        workspace = opened(asker.start)
        printed = [str(asker.layout.path(name)) for name, ways in recording.items() if ways == "+env"]
        loaded = loaded_env_file(workspace)
    assert ([workspace.absolute(loaded)] if loaded else []) == printed


@pytest.mark.parametrize(
    "variables", [{"GEMINI_RESTRICTED_MODE": "true"}, {"GEMINI_CLI_TRUST_WORKSPACE": "false"}]
)
def test_nothing_is_loaded_in_an_untrusted_project(repo, home, monkeypatch, variables):
    write_files(home, {".gemini/.env": ""})
    repo.touch(".env")
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert loaded_env_file(opened(repo.root)) is None


@posix_only
def test_a_broken_link_is_passed_over(repo):
    (repo.root / ".env").symlink_to("gone")
    repo.touch("../.env")
    assert loaded_env_file(opened(repo.root)) == (repo.root.parent / ".env").as_posix()


def test_the_home_folder_moves_with_its_variable(repo, home, monkeypatch):
    write_files(home, {".env": "", "other/.env": ""})
    monkeypatch.setenv("GEMINI_CLI_HOME", str(home / "other"))
    assert loaded_env_file(opened(repo.root)) == (home / "other/.env").as_posix()


def test_what_other_clones_lack_is_left_out_when_isolated(repo, home):
    write_files(home, {GEMINI: IGNORING, ".env": ""})
    repo.touch("../.env")
    assert loaded_env_file(opened(repo.root, isolated=True)) is None
    assert loaded_env_file(opened(repo.touch(".env").root, isolated=True)) == ".env"


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ({}, ".env"),
        ({GEMINI: IGNORING.encode()}, None),
        ({".env": None}, None),
        ({".gemini/.env": b""}, ".gemini/.env"),
    ],
)
def test_an_edit_counts_before_it_is_written(repo, edits, expected):
    workspace = opened(repo.touch(".env").root)
    assert loaded_env_file(workspace.with_tree(EditedTree(workspace.tree, edits))) == expected
