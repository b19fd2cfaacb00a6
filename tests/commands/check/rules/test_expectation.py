import json

import pytest

from tests.support.project import needs_git, posix_only
from tests.support.settings import BLOCK, CLAUDE, CODEX, GIT, denying

PROFILE = '[permissions.p.filesystem.":workspace_roots"]\n"key" = "deny"\n'
CHOSEN = f'default_permissions = "p"\n{PROFILE}'
SEARCHED = {
    "seeit.toml": "[expect]\nblocked = ['/ops/']\nassistants = ['claude-code']\n",
    ".claude/settings.json": '{"permissions": {"deny": ["Read(/ops/**)"]}}',
    ".cursorignore": "/ops/\n",
}


@needs_git
@pytest.mark.parametrize(
    ("setting", "expected"),
    [
        ("", ("exposed-secret", "error")),
        ('disable = ["exposed-secret"]', ("expectation", "warning")),
        ('exclude = [".env"]', ("expectation", "warning")),
    ],
)
def test_an_import_of_a_file_that_should_be_blocked_is_always_one_finding(repo, setting, expected):
    policy = f'[expect]\nblocked = [".env"]\n[check]\n{setting}\n'
    repo.commit(
        {"seeit.toml": policy, ".gitignore": ".env\n", ".cursorignore": ".env\n", "GEMINI.md": "@.env\n"}
    )
    assert repo.write({".env": "A=b\n"}).rules() == [expected]


@pytest.mark.parametrize("named", ['"all"', '"all", "codex"'])
def test_a_policy_for_all_binds_codex(repo, named):
    blocks = {".cursorignore": "key\n", ".geminiignore": "key\n", CLAUDE: denying("Read(key)")}
    repo.write(blocks | {"seeit.toml": f'[expect]\nblocked = ["key"]\nassistants = [{named}]\n'})
    assert (repo.rules(), repo.run("check", "--strict").code) == ([("expectation", "error")], 1)
    repo.write({CODEX: CHOSEN.replace('"key"', '"**/key"')})
    assert repo.rules() == []


def test_a_policy_says_when_text_gets_past_the_block(repo):
    policy = '[expect]\nblocked = [".env"]\nassistants = ["claude-code", "gemini-cli"]\n'
    repo.write({"seeit.toml": policy, CLAUDE: denying("Read(.env)"), ".cursorignore": ".env\n"})
    findings = repo.write({".env": "", "GEMINI.md": "@.env\n"}).findings()
    assert [finding["severity"] for finding in findings] == ["error", "note"]
    assert "imported by GEMINI.md" in findings[0]["message"]
    assert "grep -r still shows .env" in findings[1]["message"]
    repo.write({"seeit.toml": policy.replace(".env", "plan.md"), "GEMINI.md": "@plan.md\n", "plan.md": ""})
    repo.write({CLAUDE: denying("Read(plan.md)"), ".geminiignore": "plan.md\n", ".cursorignore": "plan.md\n"})
    assert any("sent although it is blocked" in finding["message"] for finding in repo.findings())


def test_a_policy_holds_for_every_assistant_in_use(repo):
    repo.commit({"seeit.toml": "[expect]\nblocked = ['vault/']\n", ".cursorignore": "vault/\n"})
    assert repo.rules() == []
    assert repo.commit({"GEMINI.md": ""}).rules() == [("expectation", "error")]


@pytest.mark.parametrize(
    ("expect", "files", "shown"),
    [
        ("blocked = ['.env', 'vault/']", {BLOCK: ".env\nvault/\n"}, None),
        ("blocked = ['.env*', '!.env.example']", {BLOCK: ".env*\n!.env.example\n"}, None),
        ("blocked = ['.env']", {GIT: ".env\n"}, ".env is hidden"),
        ("blocked = ['.env']", {BLOCK: "/.env\n"}, "/.env is hidden"),
        ("blocked = ['*.crt']", {BLOCK: "*.crt\n!a/demo.crt\n"}, "a/demo.crt is findable"),
        ("blocked = ['key']", {BLOCK: "KEY\n"}, "disputed"),
        ("blocked = ['key']", {BLOCK: "key\n", f"a/{BLOCK}": "!key\n"}, "a/key"),
        (
            "findable = ['/lib/']\nblocked = ['key']",
            {BLOCK: "key\n", "lib/key": "", "lib/a.png": "", "lib/a.py": ""},
            None,
        ),
        ("findable = ['/lib/']", {BLOCK: "*.sql\n", "lib/a.sql": ""}, "lib/a.sql is blocked"),
        (
            "blocked = ['vault/']\nassistants = ['cursor', 'claude-code']",
            {BLOCK: "vault/\n"},
            '"Read(**/vault/**)"',
        ),
        (
            "blocked = ['vault/']\nassistants = ['gemini-cli']",
            {BLOCK: "vault/\n"},
            "`vault/` to .geminiignore",
        ),
        ("blocked = ['*.crt']", {BLOCK: "*.crt\n!test*\n"}, "is findable"),
        ("blocked = ['./key']", {}, "can match nothing"),
        ("blocked = ['key']\nassistants = ['cursor', 'gemini-cli']", {BLOCK: "key\n"}, "gemini-cli"),
    ],
)
def test_an_expectation_fails_only_if_it_is_not_met(repo, expect, files, shown):
    findings = repo.commit(files | {"seeit.toml": f"[expect]\n{expect}\n"}).findings()
    assert [shown in finding["message"] for finding in findings if finding["rule"] == "expectation"] == [
        True
    ] * bool(shown)


def test_the_line_that_an_expectation_asks_for_satisfies_it(repo):
    rules = ["Read(**/.env)", "Read(**/*.pem)", "Read(**/vault/**)", "Read(/a/b/**)"]
    repo.commit(
        {
            "seeit.toml": "[expect]\nblocked = ['.env', '*.pem', 'vault/', '/a/b/']\n"
            "assistants = ['claude-code']"
        }
    )
    message = repo.findings()[0]["message"]
    assert all(rule in message for rule in rules)
    assert (
        repo.commit({".claude/settings.json": json.dumps({"permissions": {"deny": rules}})}).findings() == []
    )


@pytest.mark.parametrize(
    ("how", "why"),
    [
        ("untracked", "is not tracked"),
        ("removed", "has been removed from git"),
        ("ignored", "is git-ignored"),
    ],
)
@pytest.mark.parametrize("options", [[], ["--staged"]])
def test_a_file_that_other_clones_lack_meets_no_expectation(repo, how, why, options):
    repo.commit(
        {"seeit.toml": "[expect]\nblocked = ['vault/']\n", ".gitignore": BLOCK if how == "ignored" else ""}
    )
    repo.write({BLOCK: "vault/\n"})
    if how == "removed":
        repo.commit().git("rm", "-q", "--cached", BLOCK)
    (finding,) = (finding for finding in repo.findings(*options) if finding["rule"] == "expectation")
    assert (finding["severity"], f"{BLOCK} {why}" in finding["message"]) == ("error", True)


def test_a_new_blocked_file_that_search_shows_is_named_though_the_note_is_old(repo):
    repo.commit(SEARCHED | {"ops/a.txt": "a"})
    assert repo.findings("--since", "HEAD") == []
    (finding,) = repo.commit({"ops/new.txt": "b"}).findings("--since", "HEAD~")
    assert (finding["severity"], "still shows ops/new.txt" in finding["message"]) == ("note", True)


@posix_only
def test_a_link_to_nothing_is_not_new_on_every_run(repo):
    (repo.write(SEARCHED).root / "ops").mkdir()
    (repo.root / "ops/link").symlink_to("gone")
    assert repo.commit().findings("--since", "HEAD") == []
