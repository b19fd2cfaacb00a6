"""`check --staged`, and files that other clones will not have."""

import pytest

from tests.support.exposures import BLOCK, EXPOSURES, OLD_WARNINGS
from tests.support.planted import AWS, GITHUB
from tests.support.project import posix_only

USUAL_ENV_FILES = ".env\n.env.local\n.env.production\n"


@pytest.mark.parametrize("name", EXPOSURES)
def test_each_exposure_stops_the_commit(repo, name):
    expose, rule = EXPOSURES[name]
    expose(repo.commit(OLD_WARNINGS))
    assert (rule, "error") in repo.rules("--staged")
    assert GITHUB not in repo.run("check", "--staged").out


@pytest.mark.parametrize("name", EXPOSURES)
def test_each_exposure_fails_a_pull_request(repo, name):
    EXPOSURES[name][0](repo.commit(OLD_WARNINGS))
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
    assert [each["file"] for each in repo.findings("--since", "HEAD~")] == [new]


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


def test_a_copy_counts_only_if_its_text_was_not_to_be_had(repo):
    texts = {
        "old/licence": "the licence\n",
        "licence": "the licence\n",
        "old/a": "{}\n",
        "old/b": "the plan\n",
    }
    repo.commit({BLOCK: "/old/\n", **texts}).commit({"new/" + path: text for path, text in texts.items()})
    (change,) = repo.json("diff", "HEAD~", "HEAD")["changes"]
    assert (change["path"], change["from"], change["copied"]) == ("new/old/b", "old/b", True)


def test_diff_names_a_secret_that_is_now_imported(repo):
    repo.commit({"GEMINI.md": "", ".gitignore": ".env\n"}).commit({"GEMINI.md": "@.env\n"})
    assert [(each["path"], each["sent"]) for each in repo.json("diff", "HEAD~")["new_secrets"]] == [
        (".env", True)
    ]


@pytest.mark.parametrize(("file", "place"), [(BLOCK, f"{BLOCK}:2"), (f"ops/{BLOCK}", f"ops/{BLOCK}:2")])
def test_a_negation_that_undoes_a_block_is_named(repo, file, place):
    repo.commit({BLOCK: "prod.env\n", "ops/prod.env": "", "seeit.toml": "[expect]\nblocked = ['prod.env']\n"})
    repo.write({file: "prod.env\n!prod.env\n"}).git("add", "-A")
    assert any(place in each["message"] and not each["add"] for each in repo.findings("--staged"))


def test_old_warnings_do_not(repo):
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
    (finding,) = (each for each in repo.findings(*options) if each["rule"] == "expectation")
    assert (finding["severity"], f"{BLOCK} {why}" in finding["message"]) == ("error", True)


def test_since_reads_the_contents_of_changed_files_only(repo):
    repo.commit({"old": GITHUB}).write({"new": GITHUB})
    assert [each["file"] for each in repo.commit().findings("--since", "HEAD~")] == ["new"]


def test_a_move_that_is_meant_passes_as_the_advice_says(repo):
    repo.commit(OLD_WARNINGS).git("mv", "vault/plan.txt", "plan.txt")
    repo.write({"seeit.toml": repo.read("seeit.toml") + "[secrets]\nclear = ['/plan.txt']\n"}).git(
        "add", "-A"
    )
    assert repo.run("check", "--staged").code == 0


def test_one_more_key_in_a_file_is_new(repo):
    repo.commit({"a.py": f"{GITHUB}\n"}).commit({"a.py": f"{GITHUB}\n{AWS}\n"})
    assert repo.rules("--since", "HEAD~") == [("exposed-secret", "error")]


@pytest.mark.parametrize(("blocks", "local"), [(".env\n.env.local\n", []), (USUAL_ENV_FILES, [".env.qa"])])
def test_blocking_some_env_files_is_no_all_clear(repo, blocks, local):
    repo.commit({".gitignore": ".env*\n", BLOCK: blocks}).touch(*local)
    (finding,) = repo.findings()
    assert (finding["rule"], finding["add"][0]["lines"][0]) == ("exposed-secret", ".env*")


def test_a_folder_below_the_top_is_said_to_be_its_own_root(repo):
    assert "without the policy and blocks above it" in repo.touch("src/a.py").run("check", "src").err


SEARCHED = {
    "seeit.toml": "[expect]\nblocked = ['/ops/']\nassistants = ['claude-code']\n",
    ".claude/settings.json": '{"permissions": {"deny": ["Read(/ops/**)"]}}',
    ".cursorignore": "/ops/\n",
}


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


def test_a_nested_negation_that_may_reopen_a_secret(repo):
    repo.commit({".cursorignore": ".env*\n", ".gitignore": ".env*\n"})
    repo.write({"app/.cursorignore": "!.env*\n"}).git("add", "-A")
    messages = [each["message"] for each in repo.findings("--staged") if each["rule"] == "reopened-secret"]
    assert "may reopen app/.env" in str(messages)


def test_importing_from_a_blocked_folder_of_secrets_fails(repo):
    repo.commit({".cursorignore": "secrets/\n", "CLAUDE.md": "Hello.\n", "secrets/db.txt": "a"})
    repo.write({"CLAUDE.md": "@secrets/db.txt\n"}).git("add", "-A")
    assert ("exposed-secret", "error") in repo.rules("--staged")


@pytest.mark.parametrize("options", [["--staged"], ["--since", "HEAD"]])
def test_a_tracked_file_that_loses_its_block_is_a_note(repo, options):
    repo.commit({".cursorignore": "customers/\n", "customers/a.csv": "a", "customers/a.py": "b"})
    repo.git("rm", ".cursorignore")
    (finding,) = repo.findings(*options)
    assert (finding["severity"], [each["file"] for each in finding["places"]]) == (
        "note",
        ["customers/a.csv"],
    )


def test_since_lets_the_hook_pass_an_old_error(repo):
    repo.commit({".cursorignore": "public/*\n!public/a/b.css\n"}).write({"README.md": "a"}).git("add", "-A")
    assert [repo.run("check", "--staged", *more).code for more in ([], ["--since", "HEAD"])] == [1, 0]


def test_codex_settings_with_no_profile_bring_no_notice(repo):
    assert repo.commit({".codex/config.toml": "[features]\nfast = true\n"}).run("check").err == ""
