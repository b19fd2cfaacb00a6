"""What `check --staged` and `check --since` stop, and what they let pass."""

import pytest

from tests.support.exposures import EXPOSURES, OLD_WARNINGS
from tests.support.planted import AWS, GITHUB
from tests.support.settings import BLOCK, CLAUDE, CODEX, GEMINI, STRICT_SANDBOX, claude


@pytest.mark.parametrize("name", EXPOSURES)
def test_each_exposure_stops_the_commit_and_fails_a_pull_request(repo, name):
    expose, rule = EXPOSURES[name]
    expose(repo.commit(OLD_WARNINGS))
    assert (rule, "error") in repo.rules("--staged")
    assert GITHUB not in repo.run("check", "--staged").out
    repo.git("commit", "-qm", "change")
    repo.git("clean", "-qfdx")
    assert repo.run("check", "--since", "HEAD~", "--strict").code == 1


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ({BLOCK: ".env*\n!.env.*\n"}, ".env.production"),
        ({"seeit.toml": "[expect]\nblocked = ['*.csv']\n"}, "pay.csv"),
    ],
)
def test_an_old_finding_does_not_hide_a_new_secret(repo, old, new):
    repo.commit(old).commit({new: "a=b\n"})
    assert [finding["file"] for finding in repo.findings("--since", "HEAD~")] == [new]


def test_a_policy_for_one_assistant_hides_no_key_from_another(repo):
    repo.commit(
        {
            "CLAUDE.md": "",
            BLOCK: "out/\n",
            "seeit.toml": "[expect]\nblocked = ['out/']\nassistants = ['cursor']\n",
        }
    )
    repo.write({"out/plain": "x"}).git("add", "-A")
    assert (repo.rules("--staged"), repo.json("diff")["new_secrets"]) == ([], [])
    repo.write({"out/a": AWS}).git("add", "-A")
    assert ("exposed-secret", "error") in repo.rules("--staged")


@pytest.mark.parametrize(("file", "place"), [(BLOCK, f"{BLOCK}:2"), (f"ops/{BLOCK}", f"ops/{BLOCK}:2")])
def test_a_negation_that_undoes_a_block_is_named(repo, file, place):
    repo.commit({BLOCK: "prod.env\n", "ops/prod.env": "", "seeit.toml": "[expect]\nblocked = ['prod.env']\n"})
    repo.write({file: "prod.env\n!prod.env\n"}).git("add", "-A")
    assert any(place in finding["message"] and not finding["add"] for finding in repo.findings("--staged"))


def test_old_warnings_do_not_stop_a_commit(repo):
    assert repo.commit(OLD_WARNINGS).run("check", "--strict").code == 1
    repo.write({"README.md": "x", "old.pem": "new", "old.txt": f"  '{GITHUB}'\nmore\n"}).git("add", "-A")
    repo.write({BLOCK: repo.read(BLOCK) + "*.log\n"}).git("add", "-A")
    assert repo.rules("--staged") == []


def test_it_judges_the_index_and_not_the_disk(repo):
    repo.commit({BLOCK: "a\n"}).write({BLOCK: "a # b\n", "notes": GITHUB})
    assert repo.rules("--staged") == []
    repo.git("add", "-A")
    repo.write({BLOCK: "a\n", "notes": ""})
    assert sorted(repo.rules("--staged")) == [("exposed-secret", "error"), ("inline-comment", "error")]


def test_a_secret_may_come_with_its_block_or_be_deleted_with_it(repo):
    repo.write({"a.key": "", BLOCK: "a.key\n"}).git("add", "-A")
    # Once it is committed, `git show` prints it.
    assert (repo.rules("--staged"), repo.run("check", "--staged").code) == ([("new-exposure", "warning")], 0)
    repo.commit().git("rm", "-q", "a.key")
    repo.write({BLOCK: ""}).git("add", "-A")
    assert repo.rules("--staged") == []


def test_since_reads_the_contents_of_changed_files_only(repo):
    repo.commit({"old": GITHUB}).write({"new": GITHUB})
    assert [finding["file"] for finding in repo.commit().findings("--since", "HEAD~")] == ["new"]


def test_a_move_that_is_meant_passes_as_the_advice_says(repo):
    repo.commit(OLD_WARNINGS).git("mv", "vault/plan.txt", "plan.txt")
    repo.write({"seeit.toml": repo.read("seeit.toml") + "[secrets]\nclear = ['/plan.txt']\n"}).git(
        "add", "-A"
    )
    assert repo.run("check", "--staged").code == 0


def test_one_more_key_in_a_file_is_new(repo):
    repo.commit({"a.py": f"{GITHUB}\n"}).commit({"a.py": f"{GITHUB}\n{AWS}\n"})
    assert repo.rules("--since", "HEAD~") == [("exposed-secret", "error")]


def test_importing_from_a_blocked_folder_of_secrets_fails(repo):
    repo.commit({".cursorignore": "secrets/\n", "CLAUDE.md": "Hello.\n", "secrets/db.txt": "a"})
    repo.write({"CLAUDE.md": "@secrets/db.txt\n"}).git("add", "-A")
    assert ("exposed-secret", "error") in repo.rules("--staged")


@pytest.mark.parametrize("options", [["--staged"], ["--since", "HEAD"]])
def test_a_tracked_file_that_loses_its_block_is_a_note(repo, options):
    repo.commit({".cursorignore": "customers/\n", "customers/a.csv": "a", "customers/a.py": "b"})
    repo.git("rm", ".cursorignore")
    (finding,) = repo.findings(*options)
    assert (finding["severity"], [place["file"] for place in finding["places"]]) == (
        "note",
        ["customers/a.csv"],
    )


def test_since_lets_the_hook_pass_an_old_error(repo):
    repo.commit({".cursorignore": "public/*\n!public/a/b.css\n"}).write({"README.md": "a"}).git("add", "-A")
    assert [repo.run("check", "--staged", *more).code for more in ([], ["--since", "HEAD"])] == [1, 0]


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
