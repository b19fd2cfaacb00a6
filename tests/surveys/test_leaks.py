import json
import os

import pytest

from tests.support.claude_chat import ClaudeChat
from tests.support.editor_store import (
    EditorStore,
    attaching,
    called,
    cli_store,
    put,
    read,
    terminal,
    tool,
    typed,
    user,
)


@pytest.fixture
def store(repo):
    repo.write({".cursorignore": "vault/\n"}).touch("vault/plan.txt", ".env", ".env.example")
    return EditorStore(repo.root)


@pytest.mark.parametrize(
    ("bubble", "expected"),
    [
        (read("vault/plan.txt"), ("vault/plan.txt", "read", "certain")),
        (read(".env"), (".env", "read", "certain")),
        (terminal("cat vault/*"), ("vault/plan.txt", "terminal", "certain")),
        (
            tool("run_terminal_command_v2", {"command": "cat plan.txt", "cwd": "vault"}),
            ("vault/plan.txt", "terminal", "certain"),
        ),
        (terminal("grep -rn KEY .", output="./.env:1:KEY=1"), (".env", "terminal", "certain")),
        (
            tool("mcp_files_read", {"tools": [{"parameters": '{"path": "vault/plan.txt"}'}]}),
            ("vault/plan.txt", "mcp", "possible"),
        ),
        (read("vault/plan.txt", status="error"), None),
        (read(".env.example"), None),
        (terminal("ls .env && git add .env"), None),
        (terminal("cat .env", exitCode=1), None),
        (terminal("cat .env", exitCodeV2=1), None),
        (terminal("cat .env", rejected=True), None),
        (
            terminal("cd vault && rg KEY | head; ls -l", output="plan.txt\n3:KEY"),
            ("vault/plan.txt", "terminal", "certain"),
        ),
        (
            terminal("cat .env gone", output="cat: gone: No such file or directory", exitCode=1),
            (".env", "terminal", "possible"),
        ),
        (terminal("cat .env.local 2>/dev/null; ls"), (".env.local", "terminal", "possible")),
        (terminal("grep env Makefile", output=".env: .env.example"), None),
        (terminal("rg KEY", output="./.env: Operation not permitted"), None),
        (terminal("cat .env | sort", output="cat: .env: Operation not permitted"), None),
        (tool("mcp_write", {"file_text": "A=b.key"}), None),
    ],
)
def test_what_is_a_leak(repo, store, bubble, expected):
    store.chat("old", [user(), user(), bubble], updated=1).chat("new", [user()], updated=2)
    result = repo.run("leaks", "--format", "json")
    leaks = [
        (each["path"], each["via"], each["certainty"], each["chat"], each["turn"])
        for each in result.json["leaks"]
    ]
    assert (leaks, result.code) == (([(*expected, "old", 2)], 1) if expected else ([], 0))


def test_a_subagents_leak_counts_and_the_blind_spots_are_stated(repo, store):
    store.chat("main", [user()], subagentComposerIds=["agent"]).chat(
        "agent", [user(), read(".env")], index=None
    )
    result = repo.run("leaks")
    assert (result.code, "About agent" in result.out, "Tab" in result.out) == (1, True, True)


def test_an_attachment_leaked_only_if_it_may_be_older_than_the_rule(repo, store):
    store.chat("one", [attaching("vault/plan.txt", createdAt="2020-01-02T00:00:00Z")])
    assert repo.answer("vault/plan.txt")["verdict"] == "leaked"
    os.utime(".cursorignore", (0, 1_000_000))
    assert repo.answer("vault/plan.txt")["verdict"] == "blocked"


def test_no_store_is_not_a_pass(repo):
    assert repo.run("leaks").code == 2


def test_no_token_key_prompt_or_file_text_is_ever_printed(repo, store, home, tmp_path):
    secret = "MARKER"
    repo.write(
        {
            ".env": secret,
            "a.py": secret,
            "AGENTS.md": secret,
            ".cursor/rules/a.mdc": f"---\ndescription: {secret}\n---\n{secret}",
        }
    )
    put(store.path, "ItemTable", {"cursorAuth/accessToken": secret})
    bubbles = [
        user(f"{secret} @{secret}"),
        tool("read_file", {"targetFile": ".env"}, {"contents": secret}),
        terminal(f"grep {secret} .env && echo {secret}", output=f"{secret}: {secret}"),
        terminal(f"grep --unknown-option 3 {secret} a.py"),
        tool("mcp_x", {"query": secret}, {"text": secret}),
        tool("grep", {"pattern": secret}, {"error": secret}, status="error"),
        {
            "type": 2,
            "text": secret,
            "conversationSummary": {"summary": secret, "truncationLastBubbleIdInclusive": secret},
        },
    ]
    store.chat("one", bubbles, blobEncryptionKey=secret).put({"bubbleId:one:b5": "{" + secret})
    cli = cli_store(
        tmp_path / "cli/store.db",
        [typed(secret), *called("c", "Grep", f"{secret}\n 1:{secret}", pattern=secret)],
        key=secret,
    )
    claude = ClaudeChat(repo.root)
    claude.add("user", secret)
    claude.call("Grep", {"pattern": secret}, {"mode": "content", "content": f"{secret}:1:{secret}"})
    lines = [{"role": "user", "message": {"content": [{"type": "text", "text": f"@{secret}"}]}}]
    (tmp_path / "t.jsonl").write_text(json.dumps(lines[0]) + f"\n{secret}\n")
    stores = [[], *(["--chat-store", path] for path in (cli, claude.save(home), tmp_path / "t.jsonl"))]
    commands = [[".env", "a.py", ".cursor/rules/a.mdc", "-v"], ["context"], ["chats"], ["leaks"], ["sources"]]
    results = [
        repo.run(*command, *given, "--format", form)
        for command in commands
        for given in stores
        for form in ("text", "json")
    ]
    assert all(result.code < 2 and result.out for result in results)
    assert [result for result in results if secret in result.out + result.err] == []
