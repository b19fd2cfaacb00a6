import pytest

from tests.support.project import claude_answer, write_files
from tests.support.settings import CLAUDE, LOCAL, deny


def test_claude_config_dir_moves_the_user_settings(repo, home, monkeypatch):
    write_files(home, {"elsewhere/settings.json": deny("Read(key)")})
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "elsewhere"))
    assert claude_answer(repo, "key")["access"] == "blocked"


@pytest.mark.parametrize(
    ("name", "managed"),
    [
        ("linux", "etc/claude-code"),
        ("darwin", "Library/Application Support/ClaudeCode"),
        ("win32", "Program Files/ClaudeCode"),
    ],
)
def test_managed_settings_are_read_on_each_platform(repo, home, platform, name, managed):
    platform(name)
    repo.write({CLAUDE: deny("Read(c)")})
    write_files(
        home / "system" / managed,
        {"managed-settings.json": deny("Read(a)"), "managed-settings.d/x.json": deny("Read(b)")},
    )
    assert [claude_answer(repo, path)["access"] for path in "abc"] == ["blocked"] * 3
    write_files(
        home / "system" / managed, {"managed-settings.d/y.json": '{"allowManagedPermissionRulesOnly": true}'}
    )
    assert [claude_answer(repo, path)["access"] for path in "abc"] == ["blocked", "blocked", "findable"]


def test_claude_started_in_a_subfolder_loads_local_settings_but_not_the_projects(repo):
    repo.write({CLAUDE: deny("Read(a)"), LOCAL: deny("Read(b)"), "web/x": ""})
    assert [claude_answer(repo, f"web/{name}", "--root", "web")["access"] for name in "ab"] == [
        "findable",
        "blocked",
    ]


def test_claude_ignores_a_file_that_is_not_strict_json_and_claudeignore(repo):
    repo.write({CLAUDE: '{"permissions": {"deny": ["Read(key)",]}}', ".claudeignore": "key\n"})
    result = repo.run("key", "--assistant", "claude-code")
    assert "would be findable" in result.out
    assert "ignores the whole file" in result.err
