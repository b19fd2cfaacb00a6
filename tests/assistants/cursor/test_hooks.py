"""The guard's hooks in Cursor. The inputs and the answers are as its docs give them. It was not run."""

import json

import pytest

from seeit.assistants import hooks_of
from tests.support.guard import ENV, MASK, PASSWORD, raw_reply


def cursor_s(repo, assistant, event, **fields):
    sent = {"conversation_id": "c", "cursor_version": "3.0.0", "workspace_roots": [str(repo.root)], **fields}
    return raw_reply(repo.write(ENV), assistant, event, json.dumps(sent).encode())


def test_a_prompt_or_an_attachment_with_a_key_is_stopped(repo):
    attachments = [{"type": "file", "file_path": str(repo.root / ".env")}]
    for fields in ({"prompt": PASSWORD}, {"prompt": "Look", "attachments": attachments}):
        answer = cursor_s(repo, "cursor", "beforeSubmitPrompt", **fields)
        assert answer["continue"] is False
        assert "DB_PASSWORD" in answer["user_message"]
    assert cursor_s(repo, "cursor", "beforeSubmitPrompt", prompt="Look") == {"continue": True}


@pytest.mark.parametrize(
    ("event", "fields"),
    [("beforeReadFile", ["permission", "user_message"]), ("beforeTabFileRead", ["permission"])],
)
def test_a_read_with_a_key_is_stopped(repo, event, fields):
    answer = cursor_s(repo, "cursor", event, file_path=str(repo.root / ".env"), content=ENV[".env"])
    assert (answer["permission"], list(answer)) == ("deny", fields)
    assert cursor_s(repo, "cursor", event, file_path="a.py", content="print()") == {"permission": "allow"}


def test_an_mcp_tool_s_output_is_masked(repo):
    output = json.dumps({"content": [{"type": "text", "text": PASSWORD}]})
    answer = cursor_s(repo, "cursor", "postToolUse", tool_name="MCP:get", tool_output=output)
    assert answer["updated_mcp_tool_output"] == {"content": [{"type": "text", "text": MASK}]}


def test_a_call_is_refused_or_gets_no_decision(repo):
    assert (
        cursor_s(repo, "cursor", "preToolUse", tool_input={"command": f"echo {MASK}"})["permission"] == "deny"
    )
    assert cursor_s(repo, "cursor", "preToolUse", tool_input={"command": "ls"}) is None


@pytest.mark.parametrize("event", hooks_of("claude-code").events)
def test_the_hooks_that_it_borrows_do_nothing(repo, home, event):
    fields = {"prompt": PASSWORD, "tool_input": {"command": MASK}, "tool_output": PASSWORD}
    assert cursor_s(repo, "claude-code", event, **fields) is None
    assert not (home / ".cache").exists()
