import unicodedata

import pytest

from tests.support.project import needs_git


def test_wide_characters_line_up_and_fit(repo, monkeypatch):
    def width(text):
        return sum(1 + (unicodedata.east_asian_width(character) == "W") for character in text)

    monkeypatch.setenv("COLUMNS", "80")
    rows = repo.touch("設定/説明書.md", "a.py").run("設定/説明書.md", "a.py").out.splitlines()
    assert len({width(row.partition("findable")[0]) for row in rows[1:]}) == 1
    assert max(map(width, repo.run("設定/説明書.md").out.splitlines())) <= 80


@pytest.mark.parametrize(
    ("variables", "flag", "is_coloured"),
    [
        ({}, "auto", False),
        ({"FORCE_COLOR": "1", "NO_COLOR": "1"}, "auto", True),
        ({"NO_COLOR": "1"}, "always", True),
        ({"FORCE_COLOR": "1"}, "never", False),
    ],
)
def test_the_option_and_the_variables_decide_on_colour(repo, monkeypatch, variables, flag, is_coloured):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert ("\x1b[" in repo.run("a", "--color", flag).out) == is_coloured


@pytest.mark.parametrize(
    "command",
    [
        ["web/a/é.css"],
        [".env"],
        ["a", ".env"],
        ["scan"],
        ["scan", "--tree"],
        ["check"],
        pytest.param(["diff"], marks=needs_git),
    ],
)
def test_an_ascii_terminal_of_60_columns(repo, monkeypatch, command):
    monkeypatch.setenv("COLUMNS", "60")
    repo.write({".cursorignore": "web/*\n!web/a/é.css\n"}).touch("web/a/é.css", ".env")
    result = repo.run(*command, encoding="ascii")
    assert result.code < 2
    assert max(map(len, result.out.replace("\\xe9", "e").splitlines())) <= 60
    assert "\\u" not in result.out
