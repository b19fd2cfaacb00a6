"""The Cursor CLI, Claude Code and Gemini CLI. tests/conformance has what the real programs did."""

import json
from pathlib import Path

import pytest

from tests.support.project import disputed, posix_only, write_files

PROJECT, LOCAL = ".claude/settings.json", ".claude/settings.local.json"


def deny(*rules, **more):
    return json.dumps({"permissions": {"deny": rules, **more}}, indent=1)


def claude(project, path, *options):
    return project.answer(path, "--assistant", "claude-code", *options)


@pytest.mark.parametrize(
    ("rules", "path", "access", "disputes"),
    [
        ([], ".env", "findable", ""),
        (["Read"], "lib/a.py", "blocked", ""),
        (["Read(.env)"], "a/b/.env", "blocked", ""),
        (["Read(./.env)"], ".env", "blocked", ""),
        (["Read(./.env)"], "a/.env", "blocked", ""),
        (["Read(/key)"], "key", "blocked", ""),
        (["Read(/key)"], "a/key", "findable", ""),
        (["Read(vault/**)"], "a/vault/key", "blocked", ""),
        (["Read(a/b/**)"], "a/b/key", "blocked", ""),
        (["Read(a/b/**)"], "x/a/b/key", "findable", ""),
        (["Read(vault/)"], "vault/key", "blocked", ""),
        (["Read(KEY)"], "key", "blocked", ""),
        (["Read(*.key)", "Read(!demo.key)"], "demo.key", "findable", ""),
        (["Read(!demo.key)", "Read(*.key)"], "demo.key", "blocked", ""),
        (["Read(/demo.key)", "Read(!demo.key)"], "demo.key", "blocked", ""),
        (["Read(vault/**)", "Read(!vault/a)"], "vault/a", "blocked", ""),
        (["Glob(key)", "Write(key)", "Bash(cat key)"], "key", "findable", ""),
    ],
)
def test_claude_deny_rules(repo, platform, rules, path, access, disputes):
    platform("linux")
    answer = claude(repo.write({PROJECT: deny(*rules)}), path)
    assert (answer["access"], disputed(answer)) == (access, set(disputes.split()))


def test_claude_cites_the_entry_and_its_line(repo):
    (reason,) = claude(repo.write({PROJECT: deny("Read(a)", "Read(key)")}), "key")["reasons"]
    assert (reason["file"], reason["pattern"]) == (PROJECT, "Read(key)")
    assert "Read(key)" in repo.read(PROJECT).splitlines()[reason["line"] - 1]


def test_claude_deny_beats_ask_and_allow_across_files_and_a_negation_stays_in_its_own(repo):
    repo.write(
        {
            PROJECT: deny("Read(a)", ask=["Read(b)"]),
            LOCAL: deny("Read(!a)", allow=["Read(a)"], ask=["Read(a)"]),
        }
    )
    assert claude(repo, "a")["access"] == "blocked"
    asked = claude(repo, "b")
    assert (asked["access"], asked["reasons"][0]["effect"]) == ("findable", "asks")


@posix_only
def test_claude_anchors_outside_the_root(repo, home):
    repo.write({PROJECT: deny(f"Read(/{repo.root}/key)", "Read(~/.ssh/**)")})
    write_files(home, {".claude/settings.json": deny("Read(/own)", "Read(everywhere)")})
    paths = ["key", home / ".ssh/id", home / ".claude/own", "everywhere", "own"]
    assert [claude(repo, path, "--root", ".")["access"] for path in paths] == [*["blocked"] * 4, "findable"]
    assert claude(repo, "everywhere", "--isolated")["access"] == "findable"


def test_claude_config_dir_moves_the_user_settings(repo, home, monkeypatch):
    write_files(home, {"elsewhere/settings.json": deny("Read(key)")})
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "elsewhere"))
    assert claude(repo, "key")["access"] == "blocked"


@pytest.mark.parametrize(
    ("name", "managed"),
    [
        ("linux", "etc/claude-code"),
        ("darwin", "Library/Application Support/ClaudeCode"),
        ("win32", "Program Files/ClaudeCode"),
    ],
)
def test_claude_managed_settings(repo, home, platform, name, managed):
    platform(name)
    repo.write({PROJECT: deny("Read(c)")})
    write_files(
        home / "system" / managed,
        {"managed-settings.json": deny("Read(a)"), "managed-settings.d/x.json": deny("Read(b)")},
    )
    assert [claude(repo, path)["access"] for path in "abc"] == ["blocked"] * 3
    write_files(
        home / "system" / managed, {"managed-settings.d/y.json": '{"allowManagedPermissionRulesOnly": true}'}
    )
    assert [claude(repo, path)["access"] for path in "abc"] == ["blocked", "blocked", "findable"]


def test_claude_started_in_a_subfolder_loads_local_settings_but_not_the_projects(repo):
    repo.write({PROJECT: deny("Read(a)"), LOCAL: deny("Read(b)"), "web/x": ""})
    assert [claude(repo, f"web/{name}", "--root", "web")["access"] for name in "ab"] == [
        "findable",
        "blocked",
    ]


def test_claude_ignores_a_file_that_is_not_strict_json_and_claudeignore(repo):
    repo.write({PROJECT: '{"permissions": {"deny": ["Read(key)",]}}', ".claudeignore": "key\n"})
    result = repo.run("key", "--assistant", "claude-code")
    assert "would be findable" in result.out
    assert "ignores the whole file" in result.err


def test_claude_gitignore_only_hides(repo):
    assert claude(repo.write({".gitignore": "key\n"}), "key")["access"] == "hidden"


@posix_only
@pytest.mark.parametrize("denied", ["link", "target"])
@pytest.mark.parametrize("assistant", ["claude-code", "gemini-cli"])
def test_a_link_is_blocked_if_it_or_its_target_is(repo, assistant, denied):
    repo.write({PROJECT: deny(f"Read({denied})"), ".geminiignore": denied, "target": ""})
    Path("link").symlink_to("target")
    answer = repo.answer("link", "--assistant", assistant)
    assert (answer["access"], answer["disputes"]) == ("blocked", [])


def test_claude_memory_and_its_imports(repo):
    sent = {
        "CLAUDE.md": "See @docs/1.md, not `@quoted.md`.\n```\n@fenced.md\n```\n",
        "../CLAUDE.md": "x",
        "CLAUDE.local.md": "x",
        ".claude/CLAUDE.md": "x",
        ".claude/rules/deep/a.md": "x",
        **{f"docs/{hop}.md": f"@{hop + 1}.md" for hop in range(1, 5)},
    }
    unsent = {"docs/5.md": "x", "quoted.md": "x", "fenced.md": "x", "AGENTS.md": "x", "lib/CLAUDE.md": "x"}
    repo.write(sent | unsent)
    assert [path for path in sent | unsent if claude(repo, path)["presence"] == "injected"] == list(sent)


@pytest.mark.parametrize(
    ("files", "path", "access"),
    [
        ({}, "a/.env", "blocked"),
        ({}, ".env.local", "blocked"),
        ({}, "a/node_modules/b.js", "blocked"),
        ({}, ".git/config", "blocked"),
        ({}, "gha-creds-1.json", "blocked"),
        ({".geminiignore": "!.env\n"}, ".env", "blocked"),
        ({".geminiignore": "  KEY \n"}, "key", "blocked"),
        ({"a/.geminiignore": "key\n"}, "a/key", "findable"),
        ({"a/.gitignore": "key\n"}, "a/key", "blocked"),
        ({".git/info/exclude": "key\n"}, "key", "blocked"),
        ({".gitignore": "key\n", ".geminiignore": "!key\n"}, "key", "hidden"),
        ({".cursorignore": "key\n"}, "key", "findable"),
    ],
)
def test_gemini(repo, files, path, access):
    assert repo.write(files).access([path], "--assistant", "gemini-cli") == {path: access}


def test_global_excludes_and_a_gitignore_above_its_start_only_hide_from_gemini(repo, home):
    write_files(home, {".config/git/ignore": "a\n"})
    repo.write({".gitignore": "b\n", "web/x": ""})
    assert set(repo.access(["web/a", "web/b"], "--root", "web", "--assistant", "gemini-cli").values()) == {
        "hidden"
    }


def test_gemini_reads_no_gitignore_outside_a_repository_and_says_what_stays_open(folder):
    folder.write({".gitignore": "a\n", ".geminiignore": "b\n"})
    assert folder.access(["a"], "--assistant", "gemini-cli") == {"a": "findable"}
    assert "switch the ignore files off" in folder.run("b", "--assistant", "gemini-cli").out


@pytest.mark.parametrize(
    ("rule", "path", "access", "disputes"),
    [
        ("Read(**/key)", "a/key", "blocked", ""),
        ("Read(key*)", "key.txt", "blocked", "findable"),
        ("Read(key*)", "a/key.txt", "findable", "blocked"),
        ("Shell(key)", "key", "findable", ""),
    ],
)
def test_cursor_cli_deny_rules(repo, rule, path, access, disputes):
    answer = repo.write({".cursor/cli.json": deny(rule)}).answer(path, "--assistant", "cursor-cli")
    assert (answer["access"], disputed(answer)) == (access, set(disputes.split()))


@pytest.mark.parametrize(
    ("variable", "below"), [(None, ".cursor"), ("XDG_CONFIG_HOME", "cursor"), ("CURSOR_CONFIG_DIR", ".")]
)
def test_cursor_cli_user_settings(repo, home, monkeypatch, variable, below):
    base = home / "set" if variable else home
    write_files(base / below, {"cli-config.json": deny("Read(**/key)")})
    if variable:
        monkeypatch.setenv(variable, str(base))
    assert repo.access(["key"], "--assistant", "cursor-cli") == {"key": "blocked"}


def test_cursor_cli_always_reads_parents_and_has_no_global_list(repo):
    repo.write({"../.cursorignore": "a\n"})
    assert repo.access(["a", "b"], "--assistant", "cursor-cli", "--global-ignore", "b") == {
        "a": "blocked",
        "b": "findable",
    }


def test_all_gives_one_record_for_each_file_and_assistant(repo):
    repo.write({".cursorignore": "vault/\n", "vault/key": "", "a.py": ""})
    expected = {
        "cursor": "blocked",
        "cursor-cli": "blocked",
        "claude-code": "findable",
        "gemini-cli": "findable",
        "codex": "findable",
    }
    for command in (["vault/key"], ["scan", "--all"]):
        files = repo.json(*command, "--assistant", "all")["files"]
        assert {
            each["assistant"]: each["access"] for each in files if each["path"] == "vault/key"
        } == expected
    row = next(
        line
        for line in repo.run("scan", "--all", "--assistant", "all").out.splitlines()
        if "vault/key" in line
    )
    assert (row.split()[0], row.split()[-2:]) == ("findable", ["blocked", "vault/key"])


def test_gemini_lifts_gitignore_for_reads_but_not_for_mentions(repo):
    repo.write({".gitignore": "a.log\n", ".geminiignore": "!a.log\n", "a.log": ""})
    answer = repo.answer("a.log", "--assistant", "gemini-cli", "--mention", "a.log")
    assert (answer["verdict"], answer["reasons"][-1]["effect"]) == ("hidden", "refused")


@posix_only
def test_the_target_of_a_linked_memory_file_is_sent(repo):
    repo.write({"AGENTS.md": "x"})
    Path("CLAUDE.md").symlink_to("AGENTS.md")
    assert claude(repo, "AGENTS.md")["presence"] == "injected"
