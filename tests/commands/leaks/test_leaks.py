import hashlib
import json
import os
import shlex
import shutil
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

import pytest

from tests.support.claude_chat import ClaudeChat, started_chat
from tests.support.codex_chat import said, save_codex_chat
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
from tests.support.keys import kinds, random_text
from tests.support.leaks import ENV, printing
from tests.support.planted import DB_ENV, DB_PASSWORD, GITHUB
from tests.support.project import (
    SEEIT,
    linux_only,
    posix_only,
    unavailable,
    write_files,
)

if sys.version_info >= (3, 14):
    pass
else:
    pass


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
        (terminal("grep --color KEY .env.old"), (".env.old", "terminal", "possible")),
        (terminal("cat --number vault/gone.txt"), ("vault/gone.txt", "terminal", "certain")),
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
        (leak["path"], leak["via"], leak["certainty"], leak["chat"], leak["turn"])
        for leak in result.json["leaks"]
    ]
    assert (leaks, result.code) == (([(*expected, "old", 2)], 1) if expected else ([], 0))


def test_a_subagents_leak_counts_and_the_blind_spots_are_stated(repo, store):
    store.chat("main", [user()], subagentComposerIds=["agent"]).chat(
        "agent", [user(), read(".env")], index=None
    )
    result = repo.run("leaks", "--verbose")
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
    assert [result.err for result in results if result.code == 2 or not result.out] == []
    assert [result for result in results if secret in result.out + result.err] == []


def test_every_assistant_is_covered_unless_one_is_named(repo, store, home):
    store.chat("one", [user(), read(".env")])
    claude = ClaudeChat(repo.root)
    claude.read("id_rsa")
    claude.save(home)

    def found(*options):
        return [(leak["path"], leak["assistant"]) for leak in repo.json("leaks", *options)["leaks"]]

    assert found() == found("--assistant", "all") == [(".env", "cursor"), ("id_rsa", "claude-code")]
    assert found("--assistant", "cursor") == [(".env", "cursor")]


def test_a_clean_result_says_what_it_covered_and_is_withheld_if_a_chat_is_unreadable(repo, store):
    store.chat("whole", [user()])
    clean = repo.run("leaks")
    assert (clean.code, "1 chat read (Cursor; names and contents)" in clean.out) == (0, True)
    store.chat("holed", [user(), read("a.py")]).put({"bubbleId:holed:b1": None})
    holed = repo.run("leaks")
    assert (holed.code, "1 is incomplete" in holed.out.split("\n")[0]) == (2, True)
    store.chat("lost", [user()]).put({"composerData:lost": None})
    assert repo.run("leaks").code == 2
    store.chat("leaky", [user(), read(".env")])
    assert repo.run("leaks").code == 1


@posix_only
def test_many_chats_need_few_open_files_and_any_core_may_read_them(repo, home):
    stores = home / ".cursor/chats" / hashlib.md5(str(repo.root).encode()).hexdigest()
    for number in range(60):
        cli_store(stores / f"cli{number}/store.db", [typed("go"), *called("c", path=f"{number}.key")])
        claude = ClaudeChat(repo.root)
        claude.read(f"{number}.pem")
        claude.save(home, f"claude{number}")
    command = f"ulimit -n 40; {shlex.join(SEEIT)} leaks --format json"
    report = json.loads(subprocess.run(["sh", "-c", command], capture_output=True).stdout)
    assert {(leak["path"], leak["assistant"]) for leak in report["leaks"]} == {
        (f"{number}.{kind}", name)
        for number in range(60)
        for kind, name in (("key", "cursor-cli"), ("pem", "claude-code"))
    }


@pytest.mark.parametrize(("first", "expected"), [(1, []), (15, ["certain"])])
def test_a_key_in_source_leaks_only_with_its_line(repo, home, first, expected):
    repo.write({"app.py": "pass\n" * 19 + f"TOKEN = '{GITHUB}'\n"})
    os.utime("app.py", (1, 1))
    chat = ClaudeChat(repo.root)
    chat.add("user", "look")
    chat.read("app.py", first, timestamp="2026-01-01T00:00:00Z")
    chat.lines[-1]["timestamp"] = "2026-01-01T00:00:00Z"
    chat.save(home)
    assert [leak["certainty"] for leak in repo.json("leaks")["leaks"]] == expected
    assert repo.json("leaks", "--names-only")["leaks"] == []


@pytest.mark.parametrize("table", ["[expect]\nblocked", "[secrets]\nadd"])
def test_what_the_configuration_lists_counts(repo, home, table):
    chat = ClaudeChat(repo.touch("payroll/a.csv").root)
    chat.add("user", "look")
    chat.read("payroll/a.csv")
    chat.save(home)
    assert repo.json("leaks")["leaks"] == []
    assert len(repo.write({"seeit.toml": f"{table} = ['payroll/']"}).json("leaks")["leaks"]) == 1


@pytest.mark.parametrize(
    "command", ["rg --color never {} .env", "rg --max-depth 2 {} .", "grep --label x -n {} a.py"]
)
@pytest.mark.parametrize("pattern", ["Zq81/xT4mW7", "Zq81.live.xT4"])
def test_a_pattern_after_an_option_with_a_value_is_not_printed_as_a_file(repo, store, command, pattern):
    store.chat("one", [user(), terminal(command.format(pattern))])
    assert "Zq81" not in str([repo.run(command, "--format", "json") for command in ("context", "leaks")])


def gemini_chat(*said):
    messages = [{"id": "m", "type": "user", "content": [{"text": text}]} for text in said]
    return "".join(
        json.dumps(record) + "\n" for record in [{"sessionId": "s1", "projectHash": "h"}, *messages]
    )


@pytest.mark.parametrize(
    "closed",
    [
        ".claude/projects",
        "subagents",
        ".codex/sessions",
        ".codex/sessions/2026",
        ".gemini/tmp/shop/chats",
        ".cursor/projects",
        ".cursor/chats",
    ],
)
def test_a_folder_of_chats_that_cannot_be_listed_is_not_a_pass(repo, home, monkeypatch, closed):
    chat = ClaudeChat(repo.root)
    chat.add("user", "look")
    chat.save(home)
    write_files(home, {".gemini/tmp/shop/.project_root": str(repo.root), ".codex/sessions/2026/notes": ""})
    assert repo.run("leaks").code == 0
    real = os.listdir

    def listdir(path):
        # Permissions do not stop root, who may be running the tests.
        if Path(path).as_posix().endswith(closed):
            raise PermissionError(13, "Permission denied")
        return real(path)

    monkeypatch.setattr(os, "listdir", listdir)
    result = repo.run("leaks")
    assert (result.code, f"{closed}: permission denied" in result.err) == (2, True)


@pytest.mark.parametrize("options", [[], ["--chat", "s1"], ["--chat", "s"]])
@pytest.mark.parametrize("leaky", ["a", "b"])
def test_two_files_with_one_id_are_both_read(repo, home, leaky, options):
    repo.write({".env": f"TOKEN={GITHUB}\n"})
    chats = {f"chats/{name}.jsonl": gemini_chat(GITHUB if name == leaky else "hello") for name in "ab"}
    write_files(home / ".gemini/tmp/shop", chats | {".project_root": str(repo.root)})
    assert [leak["path"] for leak in repo.json("leaks", *options)["leaks"]] == [".env"]


def test_a_store_with_no_chat_of_this_project_says_so(repo, home):
    (home / ".codex/sessions").mkdir(parents=True)
    result = repo.run("leaks")
    assert (result.code, result.out.startswith("No chat of this workspace")) == (0, True)


def test_leaks_is_not_clean_if_a_folder_is_closed(repo, home, close):
    repo.write({"conf/.env": DB_ENV})
    save_codex_chat(home, ("session_meta", {"cwd": str(repo.root)}), said(f"try {DB_PASSWORD}"))
    assert repo.run("leaks").code == 1
    close("/conf")
    assert repo.run("leaks").code == 2


def test_reading_a_late_key_of_many_is_a_leak(repo, home):
    repo.write({"hosts.ini": "".join(f"password = {random_text(14, seed)}\n" for seed in range(1200))})
    chat = started_chat(repo.root)
    chat.read("hosts.ini", first=1150, count=5)
    chat.lines[-1]["timestamp"] = datetime.now(UTC).isoformat()
    chat.save(home)
    assert [leak["path"] for leak in repo.json("leaks")["leaks"]] == ["hosts.ini"]


@posix_only
def test_no_value_is_in_any_output_traceback_or_file(shop, home, rule_cache):
    planted = kinds(7).values()
    shop.write({name: text for name, text, _ in list(planted)[::2]})
    printing(shop.root, "\n".join(text for _, text, _ in planted), "./dump").save(home)
    results = [
        shop.run("leaks", *more, "--format", form)
        for more in ([], ["--all-projects"])
        for form in ("text", "json")
    ]
    assert len(results[1].json["keys"]) >= len(planted) - 3
    crash = (
        "import seeit.commands.leaks as m, seeit.cli.main as c; m.keys_to_rotate = lambda *a: "
        "{}[repr(a)]; c.run(['leaks'])"
    )
    traceback = subprocess.run([sys.executable, "-c", crash], capture_output=True, text=True).stderr
    assert "KeyError" in traceback
    files = [
        path for folder in (home / ".config", rule_cache) for path in folder.rglob("*") if path.is_file()
    ]
    shown = "".join(
        [
            traceback,
            *(result.out + result.err for result in results),
            *(file.read_text("latin-1") for file in files),
        ]
    )
    assert [
        name
        for name, _, value in planted
        if (value.split("\n")[2] if "\n" in value else value)[-10:] in shown
    ] == []


@linux_only
def test_no_socket_is_opened(shop, home, tmp_path):
    """The scanner is native code, so only the system's own record of calls can show this."""
    if not shutil.which("strace"):
        unavailable("needs strace")
    printing(shop.root, ENV + GITHUB).save(home)

    def calls(*command):
        subprocess.run(
            [
                "strace",
                "-fqq",
                "-e",
                "trace=socket,connect",
                "-e",
                "signal=none",
                "-o",
                tmp_path / "calls",
                *command,
            ],
            capture_output=True,
        )
        return (tmp_path / "calls").read_text()

    assert "socket(AF_INET" in calls(sys.executable, "-c", "import socket; socket.socket()")
    assert [calls(*SEEIT, command) for command in ("leaks", "protect", "check")] == ["", "", ""]
