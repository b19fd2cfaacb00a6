"""`seeit overview`, and `seeit` alone."""

import pytest

from tests.support.claude_chat import ClaudeChat
from tests.support.planted import GITHUB
from tests.support.project import write_files

FILES = {
    ".gitignore": ".env\n",
    ".cursorignore": ".env\nlogs/\n!logs/keep.txt\n",
    ".env": f"TOKEN={GITHUB}\n",
    ".cursor/rules/old.md": "Use tabs.\n",
    "CLAUDE.md": "x" * 1234,
    "logs/keep.txt": "",
}


@pytest.fixture
def repo(repo):
    return repo.write(FILES)


def test_seeit_alone_is_one_screen_with_every_part(repo, home):
    chat = ClaudeChat(repo.root)
    chat.add("user", "Fix it.")
    chat.save(home)
    result = repo.run()
    assert result == repo.run("overview")
    assert (result.code, len(result.out.splitlines()) <= 24) == (0, True)
    for part in (
        "1 secret file can be read by Claude Code",
        "Assistants in use: Cursor and Claude Code",
        "!logs/keep.txt",
        ".cursor/rules/old.md",
        "1,234 bytes",
        "The latest chat is",
        "not searched for leaks",
        "commit hook",
        "Next: `seeit protect --write`",
    ):
        assert part in result.out


def test_outside_a_project_it_prints_the_help(repo, home, monkeypatch):
    monkeypatch.chdir(home)
    assert repo.run().out == repo.run("--help").out


def test_its_records_are_those_of_the_other_commands(repo):
    report = repo.json("overview")
    (secret,) = report["secrets"]
    assert (secret["path"], secret["access"]) == (".env", {"cursor": "blocked", "claude-code": "hidden"})
    assert [finding["places"] for finding in report["findings"]] == [
        finding["places"] for finding in repo.findings()
    ]
    assert report["standing"] == repo.json("context", "--new-chat")["standing"]


def test_it_stays_one_screen_when_there_is_much_to_say(repo):
    repo.touch(*(f"app{n}/.env.local" for n in range(50)), *(f".cursor/rules/{n}.md" for n in range(50)))
    assert len(repo.run().out.splitlines()) <= 30
    assert len(repo.json("overview")["secrets"]) == 51


def test_a_key_in_a_plainly_named_file_is_no_all_clear(repo):
    (repo.root / ".env").rename(repo.root / "notes.txt")
    assert [secret["path"] for secret in repo.json("overview")["secrets"] if secret["exposed"]] == [
        "notes.txt"
    ]
    assert "by file name only" in repo.run("overview", "--names-only").out


def test_the_next_step_moves_on_once_it_is_taken(repo):
    repo.run("protect", "--write")
    assert repo.json("overview")["next"] == "seeit check --fix"


@pytest.mark.parametrize("form", ["text", "json", "markdown", "html"])
def test_with_leaks_it_searches_the_chats_and_prints_no_value(repo, home, form):
    chat = ClaudeChat(repo.root)
    chat.call("Bash", {"command": "cat .env"}, output=FILES[".env"])
    chat.save(home)
    result = repo.run("overview", "--leaks", "--format", form)
    assert "seeit leaks" in result.out
    assert "not searched" not in result.out
    assert GITHUB[4:14] not in result.out + result.err
    assert repo.json("overview")["leaks"] is None
    assert [key["name"] for key in repo.json("overview", "--leaks")["leaks"]["keys"]] == ["TOKEN"]


def test_several_folders_are_one_table(repo, monkeypatch):
    monkeypatch.chdir(repo.root.parent)
    write_files(repo.root.parent, {"blog/AGENTS.md": "Be brief.\n"})
    shown = repo.run("overview", "shop", "blog", "--format", "markdown").out
    rows = [line.strip("| ").split(" | ")[:2] for line in shown.splitlines() if line.startswith("|")]
    assert rows[2:] == [["shop", "1"], ["blog", "0"]]


def test_a_folder_that_cannot_be_read_is_not_shown_as_clean(repo, monkeypatch):
    monkeypatch.chdir(repo.root.parent)
    write_files(repo.root.parent, {"blog/seeit.toml": "[expect\n"})
    result = repo.run("overview", "shop", "blog", "--format", "json")
    assert result.code == 2
    assert [bool(repository["failure"]) for repository in result.json["repositories"]] == [False, True]


def test_the_policy_is_enforced_only_for_the_assistants_that_it_names(repo):
    repo.write({"seeit.toml": "[expect]\nblocked = ['.env']\nassistants = ['cursor']\n"})
    rules = [finding["rule"] for finding in repo.json("overview")["findings"]]
    assert rules == [rule for rule, _ in repo.rules()]
    assert "expectation" not in rules


@pytest.mark.parametrize("form", ["text", "markdown", "html"])
def test_a_table_says_whose_chats_could_not_be_read(repo, home, monkeypatch, form):
    chat = ClaudeChat(repo.root)
    chat.add("user", "Fix it.")
    chat.save(home)
    (file,) = home.rglob("*.jsonl")
    file.write_text("damaged\n")
    monkeypatch.chdir(repo.root.parent)
    write_files(repo.root.parent, {"blog/a.py": ""})
    shown = repo.run("overview", "blog", "shop", "--leaks", "--format", form).out
    assert "shop: No leak was found in the 0 chats read, but 1 could not be read at all" in shown
    assert "not searched for leaks" not in shown


@pytest.mark.parametrize("form", ["markdown", "html"])
def test_a_shared_table_names_what_is_not_covered(repo, monkeypatch, form):
    monkeypatch.chdir(repo.root.parent)
    write_files(repo.root.parent, {"blog/.windsurfrules": "Be brief.\n"})
    assert "Windsurf" in repo.run("overview", "shop", "blog", "--format", form).out


def test_with_no_chat_store_it_does_not_advise_the_option_that_was_given(repo):
    shown = repo.run("overview", "--leaks").out
    assert "no chat store to search" in shown
    assert "`seeit leaks` does that" not in shown
