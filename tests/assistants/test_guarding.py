"""What the other commands say about the guard."""

import pytest

from tests.support.guard import ENV, PASSWORD
from tests.support.project import claude_answer, needs_git, posix_only

pytestmark = [needs_git, posix_only]
DENIED = {".claude/settings.json": '{"permissions": {"deny": ["Read(.env)", "Read(*.p12)", "Read(*.csv)"]}}'}


def guards(answer):
    return {way["way"]: way.get("guard") for way in answer["open_ways"]}


def test_each_open_way_says_what_the_guard_does(repo):
    repo.commit(ENV | {"CLAUDE.md": "Use tabs.\n"})
    ways = guards(claude_answer(repo, ".env"))
    assert set(ways.values()) == {None}
    repo.run("guard", "--write")
    assert guards(claude_answer(repo, ".env")) == dict.fromkeys(ways, "masked") | {"mention": "stopped"}
    assert "The guard masks its keys in a read" in repo.run(".env").out
    assert guards(claude_answer(repo, ".env", "--isolated")) == ways


@pytest.mark.parametrize("file", ["store.p12", "customers.csv"])
def test_a_file_with_no_key_that_the_guard_knows_is_not_called_guarded(repo, file):
    repo.commit(DENIED | {"store.p12": b"\0\x01", "customers.csv": "name\nA Shop\n"})
    repo.run("guard", "--write")
    assert set(guards(claude_answer(repo, file)).values()) == {None}


def test_a_guard_that_is_off_or_does_not_cover_a_way_is_not_counted(repo):
    repo.commit(ENV).run("guard", "--write", "--assistant", "cursor", "--assistant", "codex")
    assert set(guards(repo.answer(".env", "--assistant", "codex")).values()) == {None}
    assert guards(repo.answer(".env", "--assistant", "cursor"))["git"] is None


def test_the_overview_offers_the_guard_where_no_block_can_help(repo, monkeypatch):
    repo.write(DENIED)
    assert repo.json("overview")["guard"] == {"on": [], "would_help": []}
    assert "guard" not in repo.run("overview").out
    monkeypatch.setenv("API_PASSWORD", PASSWORD)
    assert repo.json("overview")["guard"] == {"on": [], "would_help": ["claude-code"]}
    repo.commit(ENV)
    assert "`seeit guard` shows how" in repo.run("overview").out
    assert "`seeit guard` can mask its keys" in repo.run(".env").out
    repo.run("guard", "--write")
    assert repo.json("overview")["guard"] == {"on": ["claude-code"], "would_help": []}
    assert "blocked (guarded: search, terminal, git)" in repo.run("overview").out


def test_the_guard_s_hooks_get_no_notice_and_no_finding(repo):
    repo.commit(ENV)
    before = repo.run("scan", "--assistant", "all").err, repo.rules("--assistant", "all")
    repo.run("guard", "--write", "--assistant", "all")
    assert (repo.run("scan", "--assistant", "all").err, repo.rules("--assistant", "all")) == before
