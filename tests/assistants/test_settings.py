"""Settings that loosen or tighten a block, and settings that seeit does not know."""

import json

import pytest

from tests.support.project import disputed, write_files
from tests.support.settings import CLAUDE, CODEX, GEMINI, STRICT_SANDBOX, claude, codex_profile


def ask(repo, path, assistant="claude-code"):
    return repo.answer(path, "--assistant", assistant)


@pytest.fixture(autouse=True)
def _with_a_sandbox(platform):
    platform("darwin")


def test_a_command_may_be_retried_outside_the_sandbox_until_that_is_forbidden(repo):
    answer = ask(repo.write({".env": "", CLAUDE: claude("**/.env", sandbox={"enabled": True})}), ".env")
    assert answer["channels"]["terminal"] == "unknown"
    assert answer["advice"][0]["lines"] == ['"sandbox": {"allowUnsandboxedCommands": false}']
    repo.git("apply", stdin=answer["advice"][0]["edit"]["diff"].encode())
    assert ask(repo, ".env")["channels"]["terminal"] == "no"


def test_server_managed_settings_can_set_the_projects_rules_aside(repo, home):
    write_files(home, {".claude/remote-settings.json": claude("pin", allowManagedPermissionRulesOnly=True)})
    repo.write({CLAUDE: claude(".env")})
    assert (
        ask(repo, ".env")["access"],
        "remote-settings.json" in ask(repo, ".env")["reasons"][0]["message"],
    ) == ("findable", True)
    assert (ask(repo, "pin")["access"], disputed(ask(repo, "pin"))) == ("blocked", {"findable"})


def test_an_added_folder_is_read_without_asking(repo, home):
    write_files(home, {CLAUDE: claude(permissions={"additionalDirectories": ["~/notes"]})})
    assert "read without asking" in ask(repo, "~/notes/a")["reasons"][0]["message"]


@pytest.mark.parametrize(
    ("marks", "expected"),
    [
        ({"{root}": "DO_NOT_TRUST"}, "findable"),
        ({"{parent}": "DO_NOT_TRUST"}, "findable"),
        ({"{parent}": "DO_NOT_TRUST", "{root}": "TRUST_FOLDER"}, "blocked"),
        ({"{root}-old": "DO_NOT_TRUST"}, "blocked"),
    ],
)
def test_gemini_cli_loads_no_settings_of_an_untrusted_project(repo, home, marks, expected):
    marks = {folder.format(root=repo.root, parent=repo.root.parent): mark for folder, mark in marks.items()}
    write_files(home, {".gemini/trustedFolders.json": json.dumps(marks)})
    settings = {"context": {"fileFiltering": {"customIgnoreFilePaths": [".private"]}}}
    answer = ask(
        repo.write({GEMINI: json.dumps(settings), ".private": "payroll.csv\n"}), "payroll.csv", "gemini-cli"
    )
    assert (answer["access"], "untrusted" in answer["reasons"][0]["message"]) == (
        expected,
        expected == "findable",
    )


def test_an_absolute_path_with_one_slash_gets_its_cause(repo, home):
    write_files(home, {CLAUDE: claude("/mnt/c/**")})
    assert "write Read(//mnt/c/**)" in str(ask(repo, "/mnt/c/a.txt")["reasons"])


@pytest.mark.parametrize(
    ("assistant", "files", "key"),
    [
        ("claude-code", {CLAUDE: claude("pin", permissions={"overrides": []})}, "permissions.overrides"),
        ("claude-code", {CLAUDE: claude("pin", skipPermissionRules=True)}, "skipPermissionRules"),
        (
            "gemini-cli",
            {".geminiignore": "pin", GEMINI: '{"context": {"fileFiltering": {"off": true}}}'},
            "context.fileFiltering.off",
        ),
        ("codex", {CODEX: "sandbox_escape = true\n" + codex_profile("pin")}, "sandbox_escape"),
        (
            "cursor-cli",
            {".cursor/cli.json": claude("**/pin", permissions={"unless": []})},
            "permissions.unless",
        ),
    ],
)
def test_an_unknown_setting_is_named_and_puts_a_block_in_doubt(repo, assistant, files, key):
    report = repo.write(files).json("pin", "--assistant", assistant, "--isolated")
    (answer,) = report["files"]
    assert (answer["access"], key in str(answer["disputes"]), key in str(report["notices"])) == (
        "blocked",
        True,
        True,
    )


def test_an_unknown_sandbox_setting_puts_only_the_terminal_in_doubt(repo):
    answer = ask(repo.write({CLAUDE: claude("**/pin", sandbox=STRICT_SANDBOX | {"escape": True})}), "pin")
    assert (answer["channels"]["terminal"], disputed(answer)) == ("unknown", {"blocked"})


def test_codex_settings_in_latin_1_are_not_in_force(repo):
    report = repo.write({CODEX: b"# caf\xe9\n" + codex_profile("pin").encode()}).json(
        "pin", "--assistant", "codex", "--isolated"
    )
    assert (report["files"][0]["access"], "not valid TOML" in str(report["notices"])) == ("findable", True)


@pytest.mark.parametrize(
    ("assistant", "file"),
    [
        *((name, CLAUDE) for name in ("claude-code", "cursor")),
        ("cursor", "system/etc/cursor/hooks.json"),
        ("gemini-cli", ".gemini/settings.json"),
        ("codex", ".codex/hooks.json"),
    ],
)
def test_hook_scripts_are_named_wherever_they_are_loaded(folder, home, platform, assistant, file):
    platform("linux")
    write_files(home, {file: '{"hooks": {"Stop": []}}'})
    (notice,) = folder.json("a", "--assistant", assistant)["notices"]
    assert f"{file} may block" in notice
