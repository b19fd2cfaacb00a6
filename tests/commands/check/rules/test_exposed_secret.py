"""The secrets that a plain `check` finds, for every assistant in use."""

import pytest

from tests.support.planted import DB_ENV, GITHUB, PRIVATE_KEY, STRIPE, noise
from tests.support.project import needs_git
from tests.support.settings import BLOCK

USUAL_ENV_FILES = ".env\n.env.local\n.env.production\n"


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
    assert [secret["path"] for secret in repo.json("diff", "HEAD~", "HEAD")["new_secrets"]] == [path]


def test_a_key_is_an_error_whichever_assistant_can_read_it(repo):
    repo.commit({"deploy.yaml": GITHUB, ".cursorignore": "deploy.yaml\n"})
    assert repo.rules() == []
    assert repo.commit({"CLAUDE.md": ""}).rules() == [("exposed-secret", "error")]


@needs_git
def test_a_blocked_secret_that_is_imported_is_an_error(repo):
    repo.commit({"GEMINI.md": "@.env\n", ".gitignore": ".env\n", ".cursorignore": ".env\n"})
    repo.write({".env": DB_ENV})
    assert repo.rules() == [("exposed-secret", "error")]
    assert repo.json("overview")["secrets"][0]["exposed"]
    assert "sent unasked" in repo.run().out


@pytest.mark.parametrize(("blocks", "local"), [(".env\n.env.local\n", []), (USUAL_ENV_FILES, [".env.qa"])])
def test_blocking_some_env_files_is_no_all_clear(repo, blocks, local):
    repo.commit({".gitignore": ".env*\n", BLOCK: blocks}).touch(*local)
    (finding,) = repo.findings()
    assert (finding["rule"], finding["add"][0]["lines"][0]) == ("exposed-secret", ".env*")


def test_a_dependency_folder_that_a_negation_reopens_is_searched(repo):
    repo.commit({".cursorignore": "!.venv/\n"}).touch(".venv/.env")
    assert [finding["file"] for finding in repo.findings()] == [".venv/.env"]
    assert [secret["path"] for secret in repo.json("protect")["secrets"]] == [".venv/.env"]


def test_the_lines_to_paste_cover_all_that_a_gitignore_line_names(repo):
    (finding,) = repo.write({".gitignore": "*.env\n"}).json("check")["findings"]
    repo.write({paste["file"]: "\n".join(paste["lines"]) for paste in finding["add"]})
    assert [repo.answer(name)["access"] for name in ("local.env", "prod.env", "a/b.env")] == ["blocked"] * 3
