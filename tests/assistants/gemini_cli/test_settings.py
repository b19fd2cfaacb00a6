"""What the conformance suite cannot record of Gemini CLI 0.72.0: it needs root's files, or a terminal."""

import json

import pytest

from tests.support.project import needs_git, posix_only, write_files
from tests.support.settings import GEMINI

SANDBOX = json.dumps({"security": {"toolSandboxing": True}})
DEFAULTS = "system/etc/gemini-cli/system-defaults.json"
DENY = '[[rule]]\ntoolName = "read_file"\nargsPattern = "pin"\ndecision = "deny"\npriority = 500\n'
SKILL = "---\nname: a\ndescription: For a\n---\n"


@pytest.fixture(autouse=True)
def _on_linux(platform):
    platform("linux")


def report(repo, *arguments):
    return repo.json("explain", *arguments, "--assistant", "gemini-cli", "--chat", "none")


def ask(repo, path, *options):
    return report(repo, path, *options)["files"][0]


def respecting(value):
    return json.dumps({"context": {"fileFiltering": {"respectGeminiIgnore": value}}})


def write_as_root(home, name, text):
    write_files(home, {name: text})
    (home / name).chmod(0o644)
    for folder in (home / name).relative_to(home).parents:
        (home / folder).chmod(0o755)


def test_the_system_defaults_rank_below_the_user_s_settings(repo, home):
    write_as_root(home, DEFAULTS, respecting(False))
    assert ask(repo.write({".geminiignore": "pin"}), "pin")["access"] == "findable"
    write_files(home, {GEMINI: respecting(True)})
    assert ask(repo, "pin")["access"] == "blocked"


@pytest.mark.parametrize(
    ("variable", "name"),
    [
        ("GEMINI_CLI_SYSTEM_DEFAULTS_PATH", "system-defaults.json"),
        ("GEMINI_CLI_SYSTEM_SETTINGS_PATH", "settings.json"),
    ],
)
def test_a_variable_moves_the_system_defaults(repo, home, monkeypatch, variable, name):
    write_as_root(home, "system/opt/system-defaults.json", respecting(False))
    monkeypatch.setenv(variable, str(home / "system/opt" / name))
    assert ask(repo.write({".geminiignore": "pin"}), "pin")["access"] == "findable"


@posix_only
@pytest.mark.parametrize("writable", [DEFAULTS, "system/etc"])
def test_system_settings_that_others_can_change_are_skipped(repo, home, writable):
    write_as_root(home, DEFAULTS, respecting(False))
    (home / writable).chmod(0o775)
    found = report(repo.write({".geminiignore": "pin"}), "pin")
    assert found["files"][0]["access"] == "blocked"
    assert "others than root can change it" in str(found["notices"])


def test_restricted_mode_drops_the_project_s_files_but_not_its_geminiignore(repo, home, monkeypatch):
    monkeypatch.setenv("GEMINI_RESTRICTED_MODE", "true")
    monkeypatch.setenv("GEMINI_CLI_TRUST_WORKSPACE", "true")
    files = {"GEMINI.md": "Rules", ".gemini/skills/a/SKILL.md": SKILL}
    write_files(home, {".gemini/GEMINI.md": "Mine", ".gemini/skills/a/SKILL.md": SKILL})
    repo.write({**files, GEMINI: respecting(False), ".geminiignore": "pin"})
    standing = repo.json("context", "--new-chat", "--chat", "none", "--assistant", "gemini-cli")["standing"]
    assert {repo.root / item["path"] for item in standing} == {
        home / ".gemini/GEMINI.md",
        home / ".gemini/skills/a/SKILL.md",
    }
    assert ask(repo, "pin")["access"] == "blocked"


def test_a_mention_outside_the_root_is_attached_once_the_user_allows_it(repo):
    answer = ask(repo.touch("../next/a"), "../next/a")
    assert (answer["channels"]["read"], answer["channels"]["mention"]) == ("no", "unknown")


@pytest.mark.parametrize(
    ("system", "programs", "terminal", "notice"),
    [
        ("linux", ["bwrap"], "no", ""),
        ("linux", [], "unknown", "until bwrap is installed"),
        ("darwin", [], "unknown", "tested only on Linux"),
    ],
)
def test_the_sandbox_counts_only_where_it_was_seen_to_hold(
    repo, home, platform, system, programs, terminal, notice
):
    platform(system)
    write_files(home, {f"system/usr/bin/{name}": "" for name in programs})
    found = report(repo.write({GEMINI: SANDBOX, ".geminiignore": "pin"}), ".env", "pin")
    assert [answer["channels"]["terminal"] for answer in found["files"]] == [terminal, terminal]
    assert notice in str(found["notices"])


@posix_only
def test_the_sandbox_goes_by_where_a_linked_folder_leads(repo):
    repo.write({GEMINI: SANDBOX}).touch("releases/v1/old/.env")
    (repo.root / "current").symlink_to("releases/v1/old")
    assert ask(repo, "current/.env", "--isolated")["channels"]["terminal"] == "yes"


@pytest.mark.parametrize(
    ("files", "notice"),
    [
        ({"~/.gemini/policies/a.toml": DENY}, "a.toml may stop more reads"),
        ({"~/system/etc/gemini-cli/policies/a.toml": DENY}, "a.toml may stop more reads"),
        ({GEMINI: '{"policyPaths": ["conf"]}', "conf/a.toml": DENY}, "conf/a.toml may stop more reads"),
        ({GEMINI: '{"policyPaths": ["a.toml"]}', "a.toml": DENY}, "a.toml may stop more reads"),
        ({".gemini/policies/a.toml": DENY}, ".gemini/policies/a.toml do nothing"),
        ({"~/.gemini/policies/a.toml": "[[rule"}, "not valid TOML"),
    ],
)
def test_a_policy_that_denies_is_named_and_is_no_block(repo, home, files, notice):
    repo.write({name.replace("~", str(home)): text for name, text in files.items()})
    found = report(repo, "pin")
    assert found["files"][0]["access"] == "findable"
    assert [notice in message for message in found["notices"]] == [True]


def test_a_policy_that_only_allows_gets_no_notice(repo, home):
    write_files(home, {".gemini/policies/a.toml": DENY.replace("deny", "allow")})
    assert report(repo, "pin")["notices"] == []


@needs_git
def test_a_commit_that_lets_the_env_file_be_loaded_again_is_reported(repo):
    repo.commit({GEMINI: '{"advanced": {"ignoreLocalEnv": true}}'}).commit({GEMINI: "{}"})
    assert "advanced.ignoreLocalEnv" in str(repo.findings("--since", "HEAD~"))
