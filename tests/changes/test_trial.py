"""Edits that would open something, and what seeit does instead."""

import os
import tomllib

import pytest

from tests.support.project import posix_only, write_files
from tests.support.settings import CODEX, CURSOR_USER, codex_profile, global_list, trusting

ENV = {".env": "A=b\n"}


def access(repo, path, assistant):
    return repo.answer(path, "--assistant", assistant)["access"]


OWN_CODEX = {"profile": codex_profile("~/.ssh", extends=":read-only"), "mode": 'sandbox_mode = "read-only"\n'}


@pytest.mark.parametrize("own", OWN_CODEX)
@pytest.mark.parametrize("is_trusted", [True, False])
@pytest.mark.parametrize("options", [(), ("--assistant", "codex"), ("--assistant", "all")])
def test_a_project_profile_never_replaces_the_users_own(repo, home, own, is_trusted, options):
    settings = OWN_CODEX[own] + trusting(repo.root) * is_trusted
    write_files(home, {CODEX: settings})
    report = repo.write(ENV | {CODEX: ""}).json("protect", "--write", *options)
    assert (repo.read(CODEX), (home / CODEX).read_text()) == ("", settings)
    assert ("would switch off Codex's read-only mode" in " ".join(report["problems"])) == bool(options)
    (shown,) = report["own_settings"]
    assert shown["lines"][-1] == '"**/.env" = "deny"'


def test_a_project_profile_is_written_when_asked_for_and_extended_once_it_is_there(repo, home):
    write_files(home, {CODEX: trusting(repo.root)})
    assert (
        "will replace the Codex profile of each user"
        in repo.write(ENV).run("protect", "--write", "--assistant", "codex").out
    )
    repo.touch("id_rsa").run("protect", "--write")
    assert [access(repo, path, "codex") for path in (".env", "id_rsa")] == ["blocked"] * 2


@pytest.mark.parametrize("options", [(), ("--assistant", "codex")])
def test_the_two_styles_of_codex_settings_are_never_mixed(repo, home, options):
    settings = 'sandbox_mode = "workspace-write"\n[sandbox_workspace_write]\nnetwork_access = true\n'
    write_files(home, {CODEX: trusting(repo.root)})
    assert (
        "[sandbox_workspace_write]"
        in repo.write(ENV | {CODEX: settings}).run("protect", "--write", *options).out
    )
    assert repo.read(CODEX) == settings


def test_a_lone_sandbox_mode_gives_way_to_the_profile_that_means_the_same(repo):
    repo.write(ENV | {CODEX: 'sandbox_mode = "read-only"\n'}).run(
        "protect", "--write", "--assistant", "codex"
    )
    written = tomllib.loads(repo.read(CODEX))
    assert ("sandbox_mode" in written, written["permissions"]["guarded"]["extends"]) == (False, ":read-only")


@posix_only
def test_advice_names_the_link_that_changes_too(repo):
    repo.write({".cursorignore": "data/\n", "data/a.txt": ""})
    os.symlink("data/a.txt", "link.txt")
    assert "except link.txt, which links to it" in repo.answer("data/a.txt")["advice"][0]["message"]


@pytest.mark.parametrize(
    ("files", "own_files"),
    [
        ({".env.example": ""}, {CURSOR_USER: global_list("**/.env.*")}),
        ({".cursorignore": ".env.*\n"}, {}),
        ({".env.example": "", "api/a": ""}, {CURSOR_USER: global_list("api/.env.e*")}),
    ],
)
def test_a_blocked_template_stays_blocked(repo, home, platform, files, own_files):
    platform("linux")
    write_files(home, own_files)
    template = "api/.env.example" if "api/a" in files else ".env.example"
    advised = str(repo.write(ENV | files).findings())
    repo.run("protect", "--write")
    assert (repo.access([".env", template]), "!" in advised) == (
        {".env": "blocked", template: "blocked"},
        False,
    )


def test_a_hidden_template_is_neither_blocked_nor_brought_into_search(repo):
    repo.write(ENV | {".env.example": ""}).run("protect", "--write")
    assert repo.access([".env.qa", ".env.example"]) == {".env.qa": "blocked", ".env.example": "hidden"}


def test_a_repair_does_not_lift_the_users_own_block(repo, home, platform):
    platform("linux")
    write_files(home, {CURSOR_USER: global_list("*.sql")})
    repo.write({".cursorignore": "!./dump.sql\n"})
    assert "would unblock a file such as dump.sql" in repo.run("check", "--fix").out
    assert repo.access(["dump.sql"]) == {"dump.sql": "blocked"}


def test_noise_is_not_hidden_at_the_cost_of_another_file(repo):
    repo.write({"a.min.js": "x", "CLAUDE.md": "", ".codex/config.toml": ""})
    assert repo.json("scan", "--noise")["noise"]["lines"] == ["*.min.js"]
