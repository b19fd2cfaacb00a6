import json
import re

import pytest

from tests.support.editor_store import (
    EditorStore,
    user,
)
from tests.support.project import presence_and_lines, write_files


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
    assert [(leak["path"], leak["certainty"]) for leak in leaks["leaks"]] == [(".env", "possible")]
    assert [leak["path"] for leak in leaks["unproven"]] == ["vault/key"]


def test_a_transcript_is_only_a_fallback(repo, home):
    transcript(repo, home)
    EditorStore(repo.root).chat("t1", [user()])
    assert [chat["layout"] for chat in repo.json("chats")["chats"]] == ["editor"]


def test_in_a_transcript_a_prompt_that_repeats_within_its_turn_is_a_summary(repo, home):
    def said(text):
        return {"role": "user", "message": {"content": [{"type": "text", "text": text}]}}

    def reads(path):
        use = {"type": "tool_use", "name": "Read", "input": {"path": path}}
        return {"role": "assistant", "message": {"content": [use]}}

    go = said("<user_query>go</user_query>")
    lines = [go, reads("old.py"), said("<dynamic_tools>x"), go, reads("new.py"), {"type": "turn_ended"}, go]
    slug = re.sub("[^A-Za-z0-9]+", "-", str(repo.touch("my lib/x").root / "my lib")).strip("-")
    write_files(
        home / ".cursor/projects" / slug, {"agent-transcripts/t.jsonl": "\n".join(map(json.dumps, lines))}
    )
    assert [presence_and_lines(repo, f"my lib/{name}")[0] for name in ("old.py", "new.py")] == [
        "summarized",
        "read",
    ]
    assert repo.json("context")["turns"] == 2
