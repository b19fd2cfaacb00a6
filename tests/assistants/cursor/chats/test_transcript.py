import hashlib
import json
import re

import pytest

from tests.support.editor_store import EditorStore, called, cli_store, execute, typed, user
from tests.support.project import write_files


@pytest.fixture
def cli_path(repo, home):
    return home / ".cursor/chats" / hashlib.md5(str(repo.root).encode()).hexdigest() / "chat-1" / "store.db"


def presences(repo, *arguments):
    return [answer["presence"] for answer in repo.json(*arguments)["files"]]


@pytest.mark.parametrize("how", ["cursor", "cursor-cli", "given"])
def test_the_cli_store(repo, cli_path, how):
    summary = {"role": "user", "content": "so far", "providerOptions": {"cursor": {"isSummary": True}}}
    live = [
        summary,
        typed("two"),
        *called("c2", path="new.py", offset=3, limit=2),
        *called("c3", path="no.py", result="Error: denied"),
    ]
    archive = [
        {"role": "user", "content": "<user_info>x</user_info>"},
        typed("one"),
        *called("c1", path="old.py"),
    ]
    cli_store(cli_path, live, [archive], turns=[["first.py"], ["now.py"]])
    options = ["--chat-store", cli_path, "--assistant", "cursor"] if how == "given" else ["--assistant", how]
    paths = ["old.py", "first.py", "new.py", "now.py", "no.py"]
    assert presences(repo, *paths, *options) == ["summarized", "summarized", "read", "attached", "absent"]
    assert repo.answer("old.py", *options)["age"] == {"turns": 1, "summaries": 1}
    assert repo.answer("new.py", *options)["lines"] == [[3, 4]]


def test_a_missing_blob_gives_unknown(repo, cli_path):
    cli_store(cli_path, [typed("one"), *called("c1", path="a.py")])
    execute(cli_path, "DELETE FROM blobs WHERE instr(data, CAST('tool-result' AS BLOB))")
    assert presences(repo, "a.py", "--assistant", "cursor-cli") == ["unknown"]


def transcript(repo, home, name="t1/t1.jsonl"):
    uses = [
        ("Read", {"path": "a.py", "limit": 4}),
        ("Read", {"path": "vault/key"}),
        ("Shell", {"command": "cat .env"}),
    ]
    lines = [
        {
            "role": "user",
            "message": {"content": [{"type": "text", "text": "<user_query>see @b.py</user_query>"}]},
        },
        {
            "role": "assistant",
            "message": {
                "content": [{"type": "tool_use", "name": tool, "input": given} for tool, given in uses]
            },
        },
    ]
    slug = re.sub("[^A-Za-z0-9]+", "-", str(repo.root)).strip("-").upper()
    write_files(
        home / ".cursor/projects" / slug / "agent-transcripts", {name: "\n".join(map(json.dumps, lines))}
    )
    repo.write({".cursorignore": "vault/\n", "b.py": ""})


@pytest.mark.parametrize("name", ["t1/t1.jsonl", "t1.jsonl"])
def test_a_transcript_is_an_estimate_and_proves_no_leak(repo, home, name):
    transcript(repo, home, name)
    read, mentioned, blocked = repo.json("a.py", "b.py", "vault/key")["files"]
    assert (read["presence"], read["reasons"][0]["evidence"], mentioned["presence"]) == (
        "read",
        "estimated",
        "attached",
    )
    assert (blocked["verdict"], blocked["presence"]) == ("blocked", "unknown")
    assert "transcript" in repo.run("a.py").out
    leaks = repo.json("leaks")
    assert [(each["path"], each["certainty"]) for each in leaks["leaks"]] == [(".env", "possible")]
    assert [each["path"] for each in leaks["unproven"]] == ["vault/key"]


def test_a_transcript_is_only_a_fallback(repo, home):
    transcript(repo, home)
    EditorStore(repo.root).chat("t1", [user()])
    assert [chat["layout"] for chat in repo.json("chats")["chats"]] == ["editor"]
