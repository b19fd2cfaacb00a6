"""Chats that show the keys of one env file, and the keys that `seeit leaks` then lists."""

import json
from datetime import UTC, datetime

from tests.support.claude_chat import ClaudeChat
from tests.support.planted import PASSWORD, STRIPE

ENV = f"PORT=3000\nSTRIPE_KEY={STRIPE}\nDB_PASSWORD={PASSWORD}\n"
MARCH, JUNE = (datetime(2026, month, 1, 12, tzinfo=UTC) for month in (3, 6))


def printing(root, output, command="cat .env", when=MARCH):
    chat = ClaudeChat(root)
    chat.add("user", "look")
    chat.call("Bash", {"command": command}, output=output)
    chat.lines[-1]["timestamp"] = when.isoformat()
    return chat


def codex_chat(folder, output):
    call = {
        "type": "function_call",
        "call_id": "c",
        "name": "exec_command",
        "arguments": '{"cmd": "cat .env"}',
    }
    items = [call, {"type": "function_call_output", "call_id": "c", "output": output}]
    records = [{"type": "session_meta", "payload": {"id": "one", "cwd": str(folder)}}]
    return "".join(
        json.dumps(record) + "\n"
        for record in [*records, *({"type": "response_item", "payload": item} for item in items)]
    )


def gemini_files(folder, said):
    records = [
        {"sessionId": "s", "projectHash": "h"},
        {"id": "m", "type": "user", "content": [{"text": said}]},
    ]
    return {
        ".project_root": str(folder),
        "chats/s.jsonl": "".join(json.dumps(change) + "\n" for change in records),
    }


def swept(project, *options):
    result = project.run("leaks", "--format", "json", *options)
    return result.code, [(key["name"], key["path"], key["line"]) for key in result.json["keys"]]


BOTH = (1, [("STRIPE_KEY", ".env", 2), ("DB_PASSWORD", ".env", 3)])
