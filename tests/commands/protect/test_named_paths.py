"""`seeit protect PATH...`"""

import pytest

from tests.support.project import posix_only, write_files
from tests.support.settings import FOR_ALL, trusting

FILES = ("exports/2026/orders.txt", "src/exports/index.ts", "exports.md", "notes/plan.txt", "notes/todo.txt")


def blocked(repo, paths, assistant):
    access = repo.access(paths, "--assistant", assistant)
    return {path for path, state in access.items() if state == "blocked"}


@pytest.mark.parametrize("typed", ["exports", "exports/", "./exports"])
def test_a_folder_is_blocked_whole_with_its_later_files(repo, home, typed):
    write_files(home, {".codex/config.toml": trusting(repo.root)})
    result = repo.touch(*FILES).run("protect", typed, "notes/plan.txt", "--write", *FOR_ALL)
    assert result.code == 0, result.out
    wanted = {"exports/2026/orders.txt", "exports/2027/later.bin", "notes/plan.txt"}
    for assistant in ("cursor", "cursor-cli", "claude-code", "gemini-cli", "codex"):
        assert blocked(repo, sorted({*FILES, *wanted}), assistant) == wanted


def test_the_policy_then_keeps_it_blocked(repo):
    repo.commit(dict.fromkeys(FILES, "")).run("protect", "exports", "--write")
    assert repo.run("check").code == 0
    assert ("expectation", "error") in repo.write({".cursorignore": ""}).rules()


def test_only_what_is_named_is_blocked(repo):
    repo.touch(".env", *FILES).run("protect", "notes/plan.txt", "--write")
    assert repo.read(".cursorignore") == "/notes/plan.txt\n"


def test_nothing_is_written_unless_asked_and_nothing_twice(repo):
    assert "+/exports/" in repo.touch(*FILES).run("protect", "exports").out
    assert not (repo.root / ".cursorignore").exists()
    for _ in range(2):
        assert repo.run("protect", "exports", "--write").code == 0
    assert repo.read(".cursorignore") == "/exports/\n"


def test_a_name_is_not_taken_as_a_pattern(repo):
    paths = ["app/[id]/page.tsx", "app/i/page.tsx", "#notes.txt"]
    repo.touch(*paths, ".claude/agents/a.md", ".cursorignore").run(
        "protect", "app/[id]", "#notes.txt", "--write"
    )
    for assistant in ("cursor", "claude-code"):
        assert blocked(repo, paths, assistant) == {"app/[id]/page.tsx", "#notes.txt"}


def test_a_path_is_taken_from_the_current_folder(repo, monkeypatch):
    monkeypatch.chdir(repo.touch(*FILES).root / "src")
    repo.run("protect", "exports", "--write")
    assert repo.read(".cursorignore") == "/src/exports/\n"


@posix_only
def test_a_links_target_is_blocked_with_it(repo):
    (repo.touch(*FILES).root / "plan").symlink_to("notes/plan.txt")
    repo.run("protect", "plan", "--write")
    assert blocked(repo, ["plan", "notes/plan.txt", "notes/todo.txt"], "cursor") == {"plan", "notes/plan.txt"}


def test_a_missing_path_is_pointed_out(repo):
    assert "There is no exprots" in repo.touch(*FILES).run("protect", "exprots").out


@pytest.mark.parametrize("path", [".", "../elsewhere"])
def test_the_root_and_what_lies_outside_are_refused(repo, path):
    result = repo.touch(*FILES).run("protect", path, "--write", "--root", repo.root)
    assert (result.code, "inside the project" in result.err) == (2, True)
    assert not (repo.root / ".cursorignore").exists()
