"""Which assistants a command answers for, and how it shows that they differ."""

import re

import pytest

import seeit
from tests.support.claude_chat import ClaudeChat
from tests.support.planted import GITHUB, PLAIN
from tests.support.project import write_files

ENV = {".env": f"PASSWORD={PLAIN}\n", ".cursorignore": ".env\n"}


def answered_for(repo, *options):
    return [each["assistant"] for each in repo.json("explain", ".env", *options)["files"]]


def test_a_block_for_cursor_does_not_hide_that_claude_code_can_read_the_file(repo):
    repo.write(ENV | {"CLAUDE.md": ""})
    first = repo.run(".env").out.splitlines()[0]
    differences = "findable for Claude Code; blocked (open: terminal) for Cursor"
    assert first == f".env  FINDABLE  The assistants differ: {differences}."
    assert (
        answered_for(repo)
        == [each.assistant for each in seeit.explain(".env").files]
        == ["cursor", "claude-code"]
    )
    assert [(each["path"], each["assistant"]) for each in repo.json("scan")["secrets"]] == [
        (".env", "claude-code")
    ]
    assert "Claude Code can read the most, including 1 secret" in repo.run("scan").out.splitlines()[0]
    assert repo.run(".env", "--fail-on", "findable").code == 1
    assert ".claude/settings.json" in [each["path"] for each in repo.json("sources")["sources"]]


def test_assistants_that_agree_get_one_answer(repo):
    repo.write({"a.py": "", "b.py": "", "CLAUDE.md": "", ".cursor/rules/a": ""})
    for command in (["a.py"], ["a.py", "b.py"], ["scan"]):
        out = repo.run(*command).out
        assert ("differ" in out, " the same for Cursor and Claude Code." in out) == (False, True)


def test_chats_alone_show_an_assistant_to_be_in_use(repo, home):
    chat = ClaudeChat(repo.write({".env": ENV[".env"]}).root)
    chat.add("user", "look")
    chat.call("Bash", {"command": "cat .env"}, output=ENV[".env"])
    chat.save(home)
    assert (repo.answer(".env")["assistant"], repo.answer(".env")["presence"]) == ("claude-code", "read")
    assert [each["layout"] for each in repo.json("chats")["chats"]] == ["claude-code"]
    assert [each["path"] for each in repo.json("context")["files"]] == [".env"]
    assert answered_for(repo, "--isolated") == ["cursor"]


@pytest.mark.parametrize(
    ("files", "own_files", "expected"),
    [
        ({}, {}, ["cursor"]),
        ({"AGENTS.md": ""}, {}, ["cursor"]),
        ({"GEMINI.md": ""}, {}, ["gemini-cli"]),
        ({"GEMINI.md": ""}, {".cursor/extensions/a": ""}, ["cursor", "gemini-cli"]),
        ({"seeit.toml": "[expect]\nassistants = ['codex']"}, {}, ["codex"]),
    ],
)
def test_cursor_counts_unless_it_is_plainly_not_used_and_another_is(repo, home, files, own_files, expected):
    write_files(home, own_files)
    assert answered_for(repo.write(files)) == expected


@pytest.mark.parametrize("command", ["check", "diff", "protect"])
def test_assistant_may_be_repeated(repo, command):
    repo.commit({"a": ""})
    assert repo.json(command, "--assistant", "codex", "--assistant", "cursor")["assistants"] == [
        "cursor",
        "codex",
    ]
    assert len(repo.json(command, "--assistant", "all")["assistants"]) == 5


@pytest.mark.parametrize("command", ["a", "scan", "check", "diff", "protect", "sources", "chats"])
def test_an_assistant_that_seeit_does_not_know_is_named(repo, command):
    repo.commit({"a": "", ".github/copilot-instructions.md": "x", "opencode.json": "{}"})
    assert re.search("not covered.*GitHub Copilot.*OpenCode", repo.run(command).err)


def test_an_assistant_has_the_same_counts_alone_and_beside_the_others(repo):
    repo.write({".cursorignore": "vault/\n*.key\n", "vault/a": "", "vault/b": "", "a.key": ""})
    together = repo.json("scan", "--assistant", "all")["counts_by_assistant"]
    assert together == {name: repo.json("scan", "--assistant", name)["counts"] for name in together}
    assert together["cursor"]["blocked"] == 1


def test_201_paths_get_the_answers_that_200_get(repo):
    files = {"deploy.yaml": GITHUB, "a.bin": b"\0", "vault/a": "", ".cursorignore": "vault/\n"}
    paths = [*repo.write(files).git("ls-files", "-o").split(), *(f"f{n}" for n in range(197))]
    few, many = (repo.touch(*paths[4:]).json("explain", *paths[:count])["files"] for count in (200, 201))
    assert many[:200] == few
    assert [each["path"] for each in many if each["secret"]] == ["deploy.yaml"]


@pytest.mark.parametrize("sign", ["api/CLAUDE.md", "apps/a/b/c/.claude/settings.json"])
@pytest.mark.parametrize("others", [0, 150])
def test_an_assistant_whose_files_are_only_in_a_subfolder_is_in_use(repo, sign, others):
    folders = {f"a{number}/file": "" for number in range(others)}
    repo.commit({".cursorignore": ".env\n", sign: "", **folders}).touch(".env")
    answers = repo.json("explain", ".env")["files"]
    assert [(one["assistant"], one["access"]) for one in answers] == [
        ("cursor", "blocked"),
        ("claude-code", "findable"),
    ]
    assert repo.json("check", "--staged")["assistants"] == ["cursor", "claude-code"]


@pytest.mark.parametrize("place", ["node_modules/a", "vendor/a", "tests/fixtures/a", "scratch"])
def test_other_peoples_files_in_a_subfolder_are_no_sign(repo, place):
    repo.write({".gitignore": "scratch/\n", f"{place}/CLAUDE.md": ""})
    assert repo.json("overview")["assistants"] == ["cursor"]


@pytest.mark.parametrize(
    ("shared", "own", "assistant"),
    [
        ("AGENTS.md", ".codex/config.toml", "codex"),
        (".agents/skills/a/SKILL.md", ".codex/config.toml", "codex"),
        (".agents/skills/a/SKILL.md", ".gemini/settings.json", "gemini-cli"),
        ("AGENTS.md", ".claude/settings.json", "claude-code"),
    ],
)
def test_a_shared_file_is_a_sign_of_each_installed_assistant_that_reads_it(
    repo, home, shared, own, assistant
):
    repo.touch(".cursorignore", shared)
    assert repo.json("overview")["assistants"] == ["cursor"]
    write_files(home, {own: ""})
    assert repo.json("overview")["assistants"] == ["cursor", assistant]
    assert repo.json("check")["assistants"] == ["cursor"]
