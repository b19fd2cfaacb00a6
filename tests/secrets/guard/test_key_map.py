"""The cache of where keys are never hides a change, and never holds a value."""

import os
import shutil

import pytest

from tests.support.guard import ENV, MASK, PASSWORD, filtered, reply
from tests.support.project import posix_only

OTHER = PASSWORD[::-1]


def cached(home):
    return [file for file in (home / ".cache/seeit").rglob("*") if file.is_file()]


@pytest.mark.parametrize(
    "path", [".env", "api/.env.local", "api/new/deep/prod.env", "dist/.env", "api/db.ini"]
)
def test_a_file_that_was_made_a_moment_ago_is_covered(repo, path):
    repo.write({"api/app.py": ""})
    assert filtered(repo, PASSWORD) == PASSWORD
    repo.write({path: ENV[".env"]})
    assert filtered(repo, PASSWORD) == MASK


def test_a_new_file_is_found_among_folders_that_several_cores_share(repo, monkeypatch):
    monkeypatch.setattr("seeit.secrets.guard.folders._SHARE_BYTES", 1)
    assert filtered(repo.touch(*(f"{number}/x" for number in range(30))), PASSWORD) == PASSWORD
    shutil.rmtree(repo.root / "3")
    assert filtered(repo.write({"17/.env": ENV[".env"]}), PASSWORD) == MASK


def test_a_key_that_is_replaced_in_place_is_covered(repo):
    repo.write(ENV)
    assert filtered(repo, f"{PASSWORD} {OTHER}") == f"{MASK} {OTHER}"
    before = (repo.root / ".env").stat()
    repo.write({".env": ENV[".env"].replace(PASSWORD, OTHER)})
    os.utime(repo.root / ".env", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert filtered(repo, f"{PASSWORD} {OTHER}") == f"{PASSWORD} {MASK}"


def test_a_secret_file_that_had_no_key_is_watched(repo):
    repo.write({".env": "NODE_VERSION=20.1\n"})
    reply(repo, "claude-code", "SessionStart")
    repo.write(ENV)
    assert filtered(repo, PASSWORD) == MASK


def test_a_folder_that_is_moved_or_deleted_is_followed(repo):
    repo.write({"old/api/.env": ENV[".env"]})
    assert filtered(repo, PASSWORD) == MASK
    (repo.root / "old").rename(repo.root / "new")
    assert filtered(repo, PASSWORD) == MASK
    shutil.rmtree(repo.root / "new")
    assert filtered(repo, PASSWORD) == PASSWORD


@pytest.mark.parametrize("starts_a_chat", [False, True])
def test_an_old_file_in_a_folder_that_is_renamed_is_covered(repo, monkeypatch, starts_a_chat):
    monkeypatch.setattr("seeit.secrets.guard.key_map._LAG", -(10**9))
    reply(repo.write({"config/app.ini": f"password = {PASSWORD}\n"}), "codex", "SessionStart")
    (repo.root / "config").rename(repo.root / "conf")
    if starts_a_chat:
        reply(repo, "codex", "SessionStart")
    assert filtered(repo, PASSWORD) == "[seeit:password]"


@pytest.mark.parametrize("path", ["dist/app.ini", "../other/app.ini"])
@pytest.mark.parametrize("field", ["file_path", "command"])
def test_a_file_that_no_sweep_takes_is_covered_when_a_call_names_it(repo, monkeypatch, path, field):
    monkeypatch.setattr("seeit.secrets.guard.key_map._LAG", -(10**9))
    reply(repo.write({path: f"password = {PASSWORD}\n"}), "codex", "SessionStart")
    written = {field: f"cut -c12- {path}" if field == "command" else path}
    assert (
        PASSWORD
        not in reply(repo, "codex", "PostToolUse", tool_input=written, tool_response=PASSWORD)["reason"]
    )


def test_a_change_of_the_configuration_counts_at_once(repo):
    repo.write({"data/login": f"{PASSWORD}\n"})
    assert filtered(repo, PASSWORD) == PASSWORD
    repo.write({"seeit.toml": '[secrets]\nadd = ["data/"]\n'})
    assert PASSWORD not in filtered(repo, PASSWORD)


def test_an_ordinary_file_that_gets_a_key_is_covered_when_it_is_read(repo):
    repo.write({"app.ini": "port = 1\n"})
    reply(repo, "claude-code", "SessionStart")
    text = f"password = {PASSWORD}\n"
    repo.write({"app.ini": text})
    fields = {"tool_input": {"file_path": "app.ini"}, "tool_response": {"llmContent": text}}
    assert "password = [seeit:password]" in reply(repo, "gemini-cli", "AfterTool", **fields)["reason"]


def test_what_a_sandbox_could_not_read_is_read_later(repo, close, monkeypatch):
    repo.write({".env": ENV[".env"], "api/.env": f"API_SECRET={OTHER}\n"})
    with monkeypatch.context() as sandbox:
        for name in ("open", "scandir", "listdir"):
            sandbox.setattr(os, name, getattr(os, name))
        close("/.env")
        close("/api")
        assert filtered(repo, f"{PASSWORD} {OTHER}") == f"{PASSWORD} {OTHER}"
    assert filtered(repo, f"{PASSWORD} {OTHER}") == f"{MASK} [seeit:API_SECRET]"


@posix_only
def test_no_value_is_on_the_disk(repo, home):
    repo.write(ENV)
    reply(repo, "claude-code", "SessionStart")
    reply(repo, "claude-code", "PostToolBatch", tool_calls=[{"tool_response": PASSWORD}])
    assert len(cached(home)) == 2
    assert [
        file
        for file in cached(home)
        if PASSWORD[:8].encode() in file.read_bytes() or file.stat().st_mode & 0o77
    ] == []


@pytest.mark.parametrize("damage", [b"", b"\0\xff", b"[]", b'{"for": 1}'])
def test_a_damaged_cache_is_made_again(repo, home, damage):
    filtered(repo.write(ENV), "first")
    for file in cached(home):
        file.write_bytes(damage)
    assert filtered(repo, PASSWORD) == MASK


def test_secret_files_are_covered_where_no_cache_can_be_kept(repo, home):
    (home / ".cache").write_text("")
    assert filtered(repo.write(ENV), PASSWORD) == MASK
    assert "cannot write to" in reply(repo, "codex", "SessionStart")["systemMessage"]
    assert reply(repo, "codex", "PreToolUse", tool_input={"command": "ls"}) is None
    assert (
        reply(repo, "claude-code", "PostToolUse", tool_name="Edit", tool_input={"file_path": ".env"}) is None
    )
    assert (
        reply(repo, "claude-code", "PostToolBatch", tool_calls=[{"tool_response": PASSWORD}])["continue"]
        is False
    )


def test_a_limit_that_is_reached_is_told(repo, monkeypatch):
    monkeypatch.setattr("seeit.core.limits.GUARDED_FOLDERS", 2)
    repo.touch("a/x", "b/x", "c/x")
    assert "in only 2 of the folders" in reply(repo, "codex", "SessionStart")["systemMessage"]
