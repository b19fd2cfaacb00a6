"""`seeit PATH...` without options does without click, and has to give what `seeit explain` gives."""

import subprocess
import sys

import pytest


@pytest.fixture
def project(repo):
    repo.write({".cursorignore": ".env\n", ".gitignore": "out/\n"})
    return repo.touch("a.py", ".env", "out/b.js", "src/c.py", "sources", "help", "status", "-v")


@pytest.mark.parametrize(
    "paths",
    [
        ["a.py"],
        [".env"],
        ["out"],
        ["."],
        ["a.py", ".env", "out/b.js"],
        ["a.py", "c.py"],
        ["help"],
        ["status"],
    ],
)
@pytest.mark.parametrize("colour", ["", "1"])
def test_the_answer_is_that_of_the_command(project, paths, colour, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", colour)
    assert project.run(*paths) == project.run("explain", *paths)


def test_a_command_or_an_option_wins_over_a_file_of_that_name(project):
    assert project.run("sources").out.startswith("Found ")
    assert project.run("a.py", ".env", "-v") == project.run("explain", "a.py", ".env", "--verbose")


def test_click_is_not_imported(project):
    script = "import sys; from seeit.cli.main import run; run(['a.py']); print('click' in sys.modules)"
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert output.startswith("a.py  FINDABLE")
    assert output.endswith("False\n")
