"""What a plain `check`, the hook and `diff` find, for every assistant in use."""

import pytest

from tests.support.planted import GITHUB, PRIVATE_KEY, STRIPE, noise
from tests.support.settings import CLAUDE, CODEX, GEMINI, STRICT_SANDBOX, claude


@pytest.mark.parametrize(
    ("lines", "rules"),
    [
        (["!schema.json", "*.json", "models/"], {"cancelled-negation", "swallowed-source"}),
        (["*.pem", "!*.pem"], {"reopened-secret"}),
        (["data/", "!data/a.txt"], {"dead-negation"}),
        (["*.md"], {"blocked-instructions"}),
    ],
)
@pytest.mark.parametrize("file", [".cursorignore", ".geminiignore", CLAUDE])
def test_the_general_rules_judge_each_assistants_own_lines(repo, file, lines, rules):
    repo.touch("schema.json", "models/a.bin", "src/models/user.py")
    repo.write(dict.fromkeys(["AGENTS.md", "GEMINI.md" if "gemini" in file else "a.md"], "Use tabs.\n"))
    repo.commit({file: claude(*lines) if file == CLAUDE else "\n".join(lines)})
    assert {each["rule"] for each in repo.findings() if each["file"] == file} == rules


def test_a_misnamed_file_of_gemini_cli_is_found(repo):
    repo.write({".gemini-ignore": "vault/\n"}).run("check", "--fix")
    assert repo.read(".geminiignore") == "vault/\n"


@pytest.mark.parametrize(
    ("path", "text", "severity"),
    [
        ("deploy.yaml", GITHUB, "error"),
        ("src/app.py", STRIPE, "error"),
        ("server.key", PRIVATE_KEY, "error"),
        ("auth_test.go", GITHUB, "error"),
        ("docs/setup.txt", GITHUB, "error"),
        ("app/google-services.json", "AI" + "za" + noise(35), "warning"),
        (".env", "PORT=80", "warning"),
    ],
)
def test_a_plain_check_reads_the_tracked_files(repo, path, text, severity):
    repo.commit({"a": ""}).commit({path: text})
    assert repo.rules() == repo.rules("--since", "HEAD~") == [("exposed-secret", severity)]
    assert [each["path"] for each in repo.json("diff", "HEAD~", "HEAD")["new_secrets"]] == [path]


def test_a_key_is_an_error_whichever_assistant_can_read_it(repo):
    repo.commit({"deploy.yaml": GITHUB, ".cursorignore": "deploy.yaml\n"})
    assert repo.rules() == []
    assert repo.commit({"CLAUDE.md": ""}).rules() == [("exposed-secret", "error")]


def test_a_policy_holds_for_every_assistant_in_use(repo):
    repo.commit({"seeit.toml": "[expect]\nblocked = ['vault/']\n", ".cursorignore": "vault/\n"})
    assert repo.rules() == []
    assert repo.commit({"GEMINI.md": ""}).rules() == [("expectation", "error")]


def test_a_scan_reads_small_files_that_are_not_source_even_in_a_hidden_folder(repo):
    repo.write({".gitignore": "local/\n", "local/a.yaml": GITHUB, "b.yaml": GITHUB, "c.py": GITHUB})
    assert [each["path"] for each in repo.json("scan")["secrets"]] == ["b.yaml", "local/a.yaml"]
    assert "small files that are not source" in repo.run("scan").out


@pytest.mark.parametrize(
    ("file", "before", "after", "name"),
    [
        (
            CLAUDE,
            claude("**/.env*", "!.env.example", sandbox={"enabled": True}),
            claude("**/.env*", "!.env.example", sandbox={"enabled": False}),
            "Claude Code's sandbox",
        ),
        (
            CLAUDE,
            claude(sandbox=STRICT_SANDBOX),
            claude(sandbox={"enabled": True}),
            "Claude Code's ban on commands",
        ),
        (CODEX, "", 'sandbox_mode = "danger-full-access"', "Codex's sandbox"),
        (GEMINI, '{"tools": {"sandbox": true}}', "{}", "Gemini CLI's sandbox"),
        (".cursor/sandbox.json", "{}", '{"type": "insecure_none"}', "Cursor's sandbox"),
    ],
)
def test_a_sandbox_that_is_switched_off_is_a_lost_protection(repo, file, before, after, name):
    repo.commit({file: before, ".env.example": ""}).write({file: after}).git("add", "-A")
    hook, diff = repo.run("check", "--staged"), repo.run("diff")
    assert (hook.code, f"Lost protection: {name}" in hook.out, f"Lost protection: {name}" in diff.out) == (
        1,
        True,
        True,
    )
    assert "(removed)" not in diff.out
