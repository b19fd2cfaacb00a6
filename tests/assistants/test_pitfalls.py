"""Which ways are open, and why a rule that was meant for a file does nothing."""

import json

import pytest

from tests.support.project import posix_only, write_files

CLAUDE, CODEX = ".claude/settings.json", ".codex/config.toml"
PROFILE = '[permissions.p.filesystem.":workspace_roots"]\n"key" = "deny"\n'
CHOSEN = f'default_permissions = "p"\n{PROFILE}'


def denying(*rules, **more):
    return json.dumps({"permissions": {"deny": rules}, **more})


@posix_only
@pytest.mark.parametrize(
    ("assistant", "in_project", "in_home", "cause"),
    [
        ("claude-code", {CLAUDE: denying("Read(ROOT/key)")}, {}, "write Read(/ROOT/key)"),
        (
            "claude-code",
            {},
            {CLAUDE: '{"permissions": {"read": {"deny": ["**/key"]}}}'},
            "permissions.read.deny",
        ),
        *(
            ("claude-code", {CLAUDE: denying(rule)}, {}, "write Read(key)")
            for rule in (
                "Grep(key)",
                "Read(key",
                " Read(key)",
                "read(key)",
                "Read( key)",
                "Read('key')",
                "Read({key,pin})",
                "Read(key, pin)",
            )
        ),
        ("claude-code", {CLAUDE: denying("./key")}, {}, "write Read(./key)"),
        ("claude-code", {}, {CLAUDE: denying("Read(/key)")}, "write Read(**/key)"),
        ("claude-code", {".claudeignore": "key\n"}, {}, "does not read that file"),
        ("claude-code", {}, {CLAUDE: denying("Read(key)", model=4)}, "model must be a string"),
        (
            "gemini-cli",
            {".geminiignore": "key\n"},
            {".gemini/settings.json": '{"context": {"fileFiltering": {"respectGeminiIgnore": false}}}'},
            "switches respectGeminiIgnore off",
        ),
        ("codex", {".codexignore": "key\n"}, {}, "does not read that file"),
        ("codex", {CODEX: CHOSEN}, {}, "trust_level"),
        ("codex", {}, {CODEX: f'default_permissions = ":workspace"\n{PROFILE}'}, "does not choose p"),
        (
            "codex",
            {CODEX: 'sandbox_mode = "read-only"\n'},
            {CODEX: f'{CHOSEN}[projects."ROOT"]\ntrust_level = "trusted"\n'},
            "sandbox_mode",
        ),
    ],
)
def test_a_rule_that_does_nothing_is_named_with_its_cause(repo, home, assistant, in_project, in_home, cause):
    for folder, files in ((repo.root, in_project), (home, in_home)):
        write_files(folder, {name: text.replace("ROOT", str(repo.root)) for name, text in files.items()})
    answer = repo.answer("key", "--assistant", assistant)
    assert (answer["access"], answer["reasons"][0]["applied"]) == ("findable", False)
    assert cause.replace("ROOT", str(repo.root)) in answer["reasons"][0]["message"]


def test_the_verdict_line_says_when_the_ordinary_search_gets_past_a_block(repo):
    repo.write({CLAUDE: denying("Read(.env)"), ".cursorignore": ".env\n", "api/.env": ""})
    assert "through a search" in repo.run("api/.env", "--assistant", "claude-code").out.split("\n")[0]
    assert "search" not in repo.run("api/.env", "--assistant", "cursor").out.split("\n")[0]
    assert repo.answer("api/.env", "--assistant", "cursor")["channels"] == {
        "read": "no",
        "search": "no",
        "mention": "no",
        "terminal": "yes",
    }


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


def test_cursors_read_boundary_is_named(repo):
    repo.write({".cursor/sandbox.json": '{"readBoundary": "workspace"}', "../notes.txt": ""})
    assert "makes a read ask first" in repo.answer("../notes.txt", "--root", ".")["reasons"][0]["message"]


@pytest.mark.parametrize("named", ['"all"', '"all", "codex"'])
def test_a_policy_for_all_binds_codex(repo, named):
    blocks = {".cursorignore": "key\n", ".geminiignore": "key\n", CLAUDE: denying("Read(key)")}
    repo.write(blocks | {"seeit.toml": f'[expect]\nblocked = ["key"]\nassistants = [{named}]\n'})
    assert (repo.rules(), repo.run("check", "--strict").code) == ([("expectation", "error")], 1)
    repo.write({CODEX: CHOSEN.replace('"key"', '"**/key"')})
    assert repo.rules() == []


def test_the_lines_of_the_advice_for_codex_block_the_file_when_pasted(repo, home):
    repo.write({".env": ""})
    (advice,) = repo.answer(".env", "--assistant", "codex")["advice"]
    write_files(home, {CODEX: "\n".join(advice["lines"])})
    assert repo.answer(".env", "--assistant", "codex")["access"] == "blocked"


def test_a_policy_says_when_text_gets_past_the_block(repo):
    policy = '[expect]\nblocked = [".env"]\nassistants = ["claude-code", "gemini-cli"]\n'
    repo.write({"seeit.toml": policy, CLAUDE: denying("Read(.env)"), ".cursorignore": ".env\n"})
    findings = repo.write({".env": "", "GEMINI.md": "@.env\n"}).findings()
    assert [each["severity"] for each in findings] == ["error", "note"]
    assert "imported by GEMINI.md" in findings[0]["message"]
    assert "grep -r still shows .env" in findings[1]["message"]
    repo.write({"seeit.toml": policy.replace(".env", "plan.md"), "GEMINI.md": "@plan.md\n", "plan.md": ""})
    repo.write({CLAUDE: denying("Read(plan.md)"), ".geminiignore": "plan.md\n", ".cursorignore": "plan.md\n"})
    assert any("sent although it is blocked" in each["message"] for each in repo.findings())


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ('default_permissions = "typo"\n', "no file defines"),
        ('default_permissions = "p"\n[permissions.p.filesystem]\nkey = "deny"\n', "a relative path"),
        ('project_doc_fallback_filenames = ["a\\u0000"]\ndefault_permissions = "q"\n', "no file defines"),
    ],
)
def test_a_configuration_on_which_codex_does_not_start_is_named(repo, home, config, cause):
    write_files(home, {CODEX: config})
    assert cause in repo.run("key", "--assistant", "codex").err
