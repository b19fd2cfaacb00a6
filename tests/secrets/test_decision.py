"""Which files count as secrets, and that no value is ever shown."""

import os
from operator import itemgetter

import pytest

from tests.support.planted import AWS, DB_PASSWORD, GITHUB, HARMLESS, PRIVATE_KEY, SECRETS, VALUES
from tests.support.project import needs_git, posix_only, scanned_secrets


@posix_only
def test_secrets_are_found_by_name_and_by_contents_as_the_options_say(folder):
    by_contents = scanned_secrets(folder.write(SECRETS | HARMLESS), "--contents")
    assert set(by_contents) == set(SECRETS)
    assert set(scanned_secrets(folder)) == {
        path for path in SECRETS if not path.endswith((".py", ".ts", ".js"))
    }
    assert set(scanned_secrets(folder, "--contents", "--names-only")) == set(list(SECRETS)[:11])
    methods = [
        itemgetter("judged_by", "only_small_files")(folder.json("scan", *content))
        for content in (["--names-only"], [], ["--contents"])
    ]
    assert methods == [("names", False), ("contents", True), ("contents", False)]
    for command in (["scan", "--contents"], ["explain", "-v", "--", *SECRETS]):
        printed = folder.run(*command).out
        assert not any(value in printed for value in VALUES)


@pytest.mark.parametrize(
    "saved",
    [
        PRIVATE_KEY.replace("\n", "\r\n"),
        PRIVATE_KEY.encode("utf-16"),
        "key: |\n  " + PRIVATE_KEY.replace("\n", "\n  "),
        PRIVATE_KEY.replace("PRIVATE KEY-----\n", "RSA PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\n\n"),
        f"caf\udce9 {GITHUB}",
        f"https://{GITHUB}@example.org",
    ],
    ids=["crlf", "utf-16", "yaml", "encrypted", "latin-1", "url"],
)
def test_a_key_as_people_save_it(folder, saved):
    assert folder.write({"notes": saved}).answer("notes")["secret_by"] == "contents"


@pytest.mark.parametrize(
    "text", [f"x{AWS}", "gh" + "p_" + "x" * 36, f"\0{GITHUB}x", "ghp_short"], ids=range(4)
)
def test_what_only_resembles_a_key(folder, text):
    assert not folder.write({"notes": text}).answer("notes")["secret"]


def test_the_configuration_adds_and_clears(repo):
    repo.touch("payroll/a.csv", "tests/a.key", "b.key").write({"tests/token": GITHUB})
    repo.write({"seeit.toml": "[secrets]\nadd = ['payroll/']\nclear = ['/tests/']\n"})
    assert scanned_secrets(repo, "--contents") == {"payroll/a.csv": "configuration", "b.key": "name"}
    assert {place["file"] for finding in repo.findings() for place in finding["places"]} == {
        "payroll/a.csv",
        "b.key",
    }


@pytest.mark.parametrize(
    ("path", "is_secret"),
    [("secrets/db.txt", True), ("secrets/README.md", False), ("src/secrets/load.py", False)],
)
def test_every_command_makes_the_same_decision(repo, path, is_secret):
    repo.commit({"a": ""}).write({path: "x"})
    found = (
        repo.json("scan")["secrets"],
        repo.json("diff")["new_secrets"],
        repo.json("protect")["secrets"],
        repo.findings(),
    )
    assert [repo.answer(path)["secret"], *map(bool, found)] == [is_secret] * 5


@needs_git
def test_a_password_in_the_url_of_a_remote(repo):
    repo.git("remote", "add", "origin", f"https://ci:{DB_PASSWORD}@git.acme.io/shop.git")
    plan = repo.json("protect")
    assert ([secret["path"] for secret in plan["left_readable"]], plan["edits"]) == ([".git/config"], [])
    assert [secret["path"] for secret in repo.json("overview")["secrets"]] == [".git/config"]


@posix_only
@needs_git
def test_a_link_to_a_template_is_no_secret_to_any_command(repo):
    repo.write({".env.example": "DB_PASSWORD=\n"})
    os.symlink(".env.example", ".env")
    assert not repo.answer(".env")["secret"]
    assert [repo.json(command)["secrets"] for command in ("scan", "protect", "overview")] == [[], [], []]
